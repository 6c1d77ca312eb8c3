import pytest

import groundrules
from groundrules.prompts import budget

# A long text and a long list, each well inside the limit, and a loop round something.
TEXT = "{% set text = 'x\\n' %}" + "{% set text = text ~ text %}" * 14
LIST = "{% set list = range(5000) %}"


def often(body):
    return "{% set n = range(3000) %}{% for i in n %}{% for j in n %}" + body + "{% endfor %}{% endfor %}"


def repeated(body):
    """So few times that only the body's own price can pass the limit."""
    return TEXT + LIST + "{% for i in range(400) %}" + body + "{% endfor %}"


ENDLESS = {
    "empty loops": often(""),
    "filtered loops": "{% set n = range(3000) %}{% for i in n %}{% for j in n if false %}{% endfor %}{% endfor %}",
    "range": "{{ range(999999999999) | length }}",
    "block set": "{% set a %}xx{% endset %}" + "{% set a %}{{ a }}{{ a }}{% endset %}" * 40,
    "literal text": repeated("{% set a %}" + "x" * 9000 + "{% endset %}"),
    "concatenation": "{% set a = 'xy' %}" + "{% set a = a ~ a %}" * 40,
    "addition": "{% set a = [1] %}" + "{% set a = a + a %}" * 40,
    "nested lists": "{% set a = [1] %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}",
    "nested objects": "{% set a = 1 %}" + "{% set a = {'l': a, 'r': (a, a)} %}" * 60,
    "shared items": LIST + "{{ range(2000) | map('round', -9) | map('default', list, true) }}",
    "macros": "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
    "recursion": "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
    "recursive loop": "{% for i in [1, 2] recursive %}{{ loop([1, 2]) if loop.depth < 50 }}{% endfor %}",
    "includes": often("{% include 'empty.j2' without context %}"),
    "join": TEXT + "{{ range(9000) | join(text) }}",
    "replace": TEXT + "{{ text | replace('', text) }}",
    "indent": TEXT + "{{ text" + " | indent(80)" * 9 + " }}",
    "json": "{{ '\"'" + " | json" * 40 + " }}",
    "format": repeated("{% set a = '%999s%999s%999s%999s%999s%999s' | format(1, 2, 3, 4, 5, 6) %}"),
    "filter block": repeated("{% filter replace('x', text) %}x{% endfilter %}"),
    "sort": repeated("{% set a = list | sort %}"),
    "map": repeated("{% set a = list | map('abs') %}"),
    "default": TEXT + "{% set a = range(9000) | groupby('x', default=text) %}",
    "spread": TEXT + "{{ range(*(text ~ text)) }}",
    "slice": repeated("{% set a = list[1:] %}"),
    "in": repeated("{% if -1 in list %}{% endif %}"),
    "comparison": repeated("{% if list == list %}{% endif %}"),
    "test": repeated("{% if text is lower %}{% endif %}"),
    "key": repeated("{% set a = params[text] %}"),
}


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(budget, "FREE_STEPS", 400_000)


def prompt(load, text):
    return load({"prompts": {"p": {"inputs": {"rows": {"type": "array"}}, "user": {"text": text}}}}).prompts["p"]


@pytest.mark.parametrize("name", ENDLESS)
def test_a_template_that_runs_or_grows_without_end_is_refused(load, write, small_budget, name):
    write("templates/empty.j2", "")
    with pytest.raises(groundrules.InputError, match=r"failed at pack.yaml:\d+: .*past the limit"):
        prompt(load, ENDLESS[name])(rows=[])


def test_what_those_templates_start_from_is_within_the_limit(load, small_budget):
    assert prompt(load, repeated("{{ list | length if loop.last }}"))(rows=[]).user == "5000"


def test_the_limit_is_the_one_in_the_docs(load):
    with pytest.raises(groundrules.InputError, match=r"past the limit of 25,00\d,\d00 steps"):
        prompt(load, ENDLESS["range"])(rows=[])


def test_the_limit_grows_with_the_inputs_and_is_new_for_each_call(load, small_budget):
    line = "{{ loop.index }}/{{ rows | length }} {{ row | json }}{% if row.id in [1, 2] %}!{% endif %}\n"
    render = prompt(load, "{% for row in rows | sort(attribute='id') %}\n" + line + "{% endfor %}")
    for _ in range(2):
        assert render(rows=[{"id": n} for n in range(10_000)]).user.endswith('10000/10000 {"id": 9999}')


@pytest.mark.parametrize(
    "template",
    [
        "{{ '%999999999d' is odd }}",
        "{{ '%999999999d' | format(1) }}",
        TEXT + "{{ text | replace('x\\n', 'f') | int(base=16) }}",
    ],
)
def test_one_operation_cannot_make_a_huge_value(load, template):
    with pytest.raises(groundrules.InputError, match=r"numbers only|not allowed|too large"):
        prompt(load, template)(rows=[])
