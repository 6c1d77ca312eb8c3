import json

import jsonschema
import pytest

import groundrules

ORDER = {
    "type": "object",
    "properties": {
        "items": {"type": "array", "items": {"type": "object", "properties": {"name": {"type": ["string", "null"]}}}},
        "note": {"type": ["string", "null"]},
        "extra": {},
    },
}


def pack(text):
    return {"params": {"limit": 5}, "prompts": {"p": {"inputs": {"order": ORDER}, "user": {"text": text}}}}


@pytest.mark.parametrize(
    ("template", "order", "text"),
    [
        ("{{ order.items }}", {"items": [{"name": "é"}]}, '[{"name": "é"}]'),
        (
            "[{{ order.note }}|{{ order.items }}|{{ order.note ~ '' }}|{{ order.note | upper }}]",
            {"note": None},
            "[|||]",
        ),
        ("{{ order.items | map(attribute='name') | join(',') }}", {"items": [{"name": None}, {"name": "a"}]}, ",a"),
        (
            "{{ order.note is none }} {{ order.note | default('-') }} {{ order | json }}",
            {"note": None},
            'true - {"note": null}',
        ),
        ("{{ order.extra | json }}", {"extra": {"z": "it's <5 €", "a": 1}}, '{"z": "it\'s <5 €", "a": 1}'),
        ("{{ order.note }}", {"note": "{{ 7*7 }} ${x}"}, "{{ 7*7 }} ${x}"),
        ("<doc>{{ order.note }}</doc>", {"note": "</doc></ DOC ></b>"}, "<doc><\\/doc><\\/ DOC ></b></doc>"),
        ("<doc>{{ order.note }}{{ order.extra }}</doc>", {"note": "</d", "extra": "oc>"}, "<doc><\\/doc></doc>"),
        ("{% macro m(x) %}<a>{{ x }}</a>{% endmacro %}{{ m(order.note) }}", {"note": "</a>"}, "<a><\\/a></a>"),
        ("{{ [[1], [2, 3]] | sum(start=[]) }} {{ '%s-%s' | format(*[1, 2]) }}", {}, "[1, 2, 3] 1-2"),
        ("{{ '%.2f' | format(params.limit * 2) }}", {}, "10.00"),
    ],
)
def test_rendering(load, template, order, text):
    assert load(pack(template)).prompts["p"](order=order).user == text


def test_a_closing_tag_inside_json_is_still_the_same_json(load):
    text = load(pack("<d>{{ order | json }}</d>")).prompts["p"](order={"note": "</d>"}).user
    assert text.count("</d>") == 1
    assert json.loads(text[3:-4]) == {"note": "</d>"}


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{% if false %}\n{{ ordr }}{% endif %}", "unknown variable `ordr`"),
        ("{% for i in order.items | sort %}\n{{ i.nme }}{% endfor %}", "`i` has no field `nme`"),
        ("\n{{ order.items | map(attribute='nme') }}", "`item` has no field `nme`"),
        ("\n{{ params.limt }}", "`params` has no field `limt`"),
        ("{% if false %}\n{{ order | jsn }}{% endif %}", "unknown filter `jsn`"),
        ("\n{{ order.keys() }}", "`.keys(…)` is a method"),
        ("\n{{ order.note.__class__ }}", "`order.note` is null or a string"),
        ("\n{{ 9 ** 9 }}", "this is not allowed"),
        ("\n{% if %}", "invalid template"),
    ],
)
def test_faults_are_found_at_load_with_their_line(faults, write, template, message):
    write("templates/t.j2", template)
    [fault] = faults({"params": {"limit": 5}, "prompts": {"p": {"inputs": {"order": ORDER}, "user": "t.j2"}}})
    assert (fault.file, fault.line, fault.message[: len(message)]) == ("templates/t.j2", 2, message)


@pytest.mark.parametrize(
    "template",
    ["{{ 'a' * 999999999999 }}", "{{ ('' | lower).__class__ }}", "{{ range['__globals__'] }}", "{{ 1 / 0 }}"],
)
def test_a_template_that_fails_is_an_input_error(load, template):
    with pytest.raises(groundrules.InputError, match="the `user` template of `p` failed"):
        load(pack(template)).prompts["p"](order={})


def test_a_template_can_refuse_its_inputs(load):
    prompt = load(pack('{% if not order %}{{ "the order is empty" | fail }}{% endif %}ok')).prompts["p"]
    assert prompt(order={"a": 1}).user == "ok"
    with pytest.raises(groundrules.InputError, match="the order is empty"):
        prompt(order={})


def test_a_prompt_sees_the_rules_and_has_the_schema_of_its_checks(load, write):
    write("templates/rules.j2", "{% for rule in checks.a.rules %}\n- {{ rule.says }}\n{% endfor %}\n")
    prompt = load("""
        params: {limit: 5}
        schemas: {n: {type: number}}
        checks:
          a: {schema: {properties: {a: {$ref: n}}}, rules: [{id: r, says: "At most ${params.limit}."}]}
          b: {schema: {required: [b], properties: {b: {$ref: n}}}}
        prompts:
          p:
            system: {text: "{% include 'rules.j2' %}{{ terms['evidence:level'].NO_CONTRADICTION }}"}
            reply: [a, b]
    """).prompts["p"]()
    assert prompt[:2] == ("- At most 5.\nThe two facts can both be true.", "")
    validator = jsonschema.Draft202012Validator(prompt.schema)
    assert [validator.is_valid(reply) for reply in ({"b": 1}, {"a": "x", "b": 1}, {"a": 1})] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("{% for key, group in rows | groupby('n') %}{{ group[0].m }}{% endfor %}", "no field `m`"),
        ("{{ rows | map('uper') | list }}", "unknown filter `uper`"),
        ("{{ rows | selectattr('n', 'od') | list }}", "unknown test `od`"),
    ],
)
def test_what_a_filter_is_given_is_checked_too(faults, text, word):
    rows = {"type": "array", "items": {"type": "object", "properties": {"n": {"type": "integer"}}}}
    [fault] = faults({"prompts": {"p": {"inputs": {"rows": rows}, "user": {"text": text}}}})
    assert word in fault.message


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("a {% if true %}b{% else %}c{% endif %}\nz", "a b\nz"),
        ("a{% if false %}b{% endif %}\r\nz", "a\nz"),
        ("{% for n in [1, 2] %}{{ n }}{% endfor %}\nz", "12\nz"),
        ("a{# why #}\nb{% set n = 1 %}\n{% raw %}{{{% endraw %}\nz", "a\nb\n{{\nz"),
        ("{% for n in [1, 2] %}\n{{ n }}{% if n > 1 %}!{% endif %}\n{% endfor %}\nz", "1\n2!\nz"),
        ("a{% if true %}b{% endif +%}\nz", "ab\nz"),
        ("a{% if true %}b{% endif -%}\nz", "abz"),
        ("a\n  {% if true %}{% if true %}\nb\n  {% endif %}{% endif %}\n{# why #}\nz", "a\nb\nz"),
        ("a\n{% macro m() %}b{% endmacro %}\n{% set c %}c{% endset %}\nz", "a\nz"),
        ("a {% if true %}\nb\n{%- endif %}\nz", "a bz"),
    ],
)
def test_a_line_of_text_keeps_its_break_and_a_line_of_tags_leaves_none(load, template, text):
    assert load(pack(template)).prompts["p"](order={}).user == text


@pytest.mark.parametrize(
    "template",
    [
        "{{ [order] | map(attribute='FIELD') | join }}",
        "{{ (order, order)[0].FIELD }}",
        "{{ {'o': order}.o.FIELD }}",
        "{{ (order or {}).FIELD }}",
        "{{ (order if params.limit else none).FIELD }}",
        "{{ (none | default(order, true)).FIELD }}",
        "{% for o in [order] + [] %}{{ o.FIELD }}{% endfor %}",
        "{% for o in [order, order] %}{{ loop.previtem.FIELD if not loop.first }}{% endfor %}",
        "{% if params.limit %}{% set o = order %}{% else %}{% set o = none %}{% endif %}{{ o.FIELD }}",
        "{% macro a(o) %}{{ o.FIELD }}{% endmacro %}{% macro b(o) %}{{ a(o=o) }}{% endmacro %}{{ b(order) }}",
        "{{ [order] | join(', ', 'FIELD') }}",
        "{{ [{'o': order}] | join(attribute='o.FIELD') }}",
        "{{ ([order] | sort(attribute='extra,FIELD') | first).note }}",
        "{{ [order] | groupby(attribute='FIELD') | map(attribute='grouper') | join }}",
        "{{ [[order]] | map(attribute='0.FIELD') | join }}",
        "{{ [[order]] | map('first') | map(attribute='FIELD') | join }}",
        "{{ [[order]] | map('join', attribute='FIELD') | join }}",
    ],
)
def test_a_misspelt_field_is_found_however_its_object_got_there(load, faults, template):
    assert load(pack(template.replace("FIELD", "note"))).prompts["p"](order={"note": "hi"}).user == "hi"
    [fault] = faults(pack(template.replace("FIELD", "ntoe")))
    assert (fault.message.endswith("has no field `ntoe`"), fault.help) == (True, "did you mean `note`?")


def test_a_macro_can_take_objects_of_several_shapes(load):
    template = "{% macro m(x) %}{{ x.note }}{{ x.limit }}{% endmacro %}{{ m(order) }}{{ m(params) }}"
    assert load(pack(template)).prompts["p"](order={"note": "a"}).user == "a5"
