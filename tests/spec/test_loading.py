import json
from pathlib import Path

import jsonschema
import pytest
import yaml

import groundrules
from groundrules.analysis.examples import examples
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Source
from groundrules.pack import load_from
from groundrules.spec.model import editor_schema
from groundrules.spec.roots import built_in_names, built_in_path

BASE = """
    params: {limit: 5, weights: {a: 1, b: 2}}
    schemas: {n: n.json}
    define: {big(n): n > params.limit}
    decisions:
      d:
        inputs: {n: n}
        outputs: {v: {type: string}}
        rules:
          - {id: zero, says: Zero., when: n == 0, then: {v: zero}}
          - {id: big, when: big(n), then: {v: big}}
          - {id: rest, then: {v: rest}}
    prompts:
      p: {user: p.j2}
"""


@pytest.fixture
def base(write, pack_file):
    write("schemas/n.json", {"type": "number"})
    write("templates/p.j2", "Up to\n{{ params.limit }}\n")
    return pack_file(BASE, "rules/base.yaml")


def test_every_fault_is_reported_in_one_run(faults):
    found = faults("""
        abuot: typo
        schemas:
          a: {type: object, requried: [x]}
        decisions:
          d:
            inputs: {n: {type: number}, m: nope}
            outputs: {v: {type: string}}
            rules:
              - {id: a, wen: n > 1, then: {v: x}}
              - {id: b, when: n > 'x', when: n > 2, then: {v: x}}
              - {id: b, when: m.anything and k, then: {w: x}}
          e: {inputs: {}, outputs: {}, hit: frist, rules: []}
        checks:
          c:
            schema: a
            rules: [{id: r, when: e().rule == 'x'}, {id: s, when: [x for x in doc]}]
        prompts:
          p: {user: {text: "{{ nothing }}"}, reply: cc}
    """)
    assert [(fault.line, fault.message) for fault in found] == [
        (4, "unknown key `abuot`"),
        (6, "unknown schema keyword `requried`"),
        (9, "unknown schema `nope`"),
        (12, "unknown key `wen`"),
        (13, "`>` is between a number and a string"),
        (13, "duplicate key `when`"),
        (14, "the id `b` is used twice"),
        (14, "unknown name `k`"),
        (14, "there is no output `w`"),
        (15, "expected `first`, `unique` or `all`"),
        (19, "YAML read this expression as a list or a mapping"),
        (21, "unknown variable `nothing`"),
        (21, "unknown check `cc`"),
    ]
    assert found[3].help == "did you mean `when`?"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 1\npack: p\nversion: 1.10\n", "`1.10` is not a semantic version"),
        ("format: 2\npack: p\nversion: 1.0.0\n", "this groundrules reads pack format 1, not `2`"),
        ("format: 1\npack: p\n", "`version` is missing"),
        ("", "the file is empty"),
        ("- a\n", "a pack is a mapping"),
        ("a: b: c\n", "invalid YAML"),
        ("#" * (16 << 20) + "\n", "this is larger than the limit of 16 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_files_that_are_no_pack(write, text, message):
    with pytest.raises(groundrules.PackError, match=message):
        groundrules.load(write("p.yaml", text))


def test_params_keep_their_types(base):
    assert groundrules.load(base, params={"weights": {"b": 0.5}}).params == {"limit": 5, "weights": {"a": 1, "b": 0.5}}
    for params in ({"limit": "5"}, {"limit": True}, {"limit": float("nan")}, {"limt": 1}, {"weights": {"a": "x"}}):
        with pytest.raises(groundrules.PackError, match="param"):
            groundrules.load(base, params=params)


def test_the_digest_follows_content_alone(base, write):
    before = groundrules.load(base)
    for file in (base, "templates/p.j2"):
        write(file, "\ufeff" + Path(file).read_text().replace("decisions:", "# note\ndecisions:").replace("\n", "\r\n"))
    after = groundrules.load(base)
    assert (after.digest, after.prompts["p"]()) == (before.digest, before.prompts["p"]())
    digests = {before.digest}
    for file, content in [("templates/p.j2", "Other"), ("schemas/n.json", {"type": "integer"})]:
        write(file, content)
        digests.add(groundrules.load(base).digest)
    assert len(digests) == 3


def test_extends_merges_by_name_and_id(base, pack_file):
    child = """
        extends: base.yaml
        params: {limit: 1}
        define: {big(x): x >= params.limit}
        decisions:
          d:
            rules:
              - {id: zero, then: {v: nothing}}
              - {id: negative, before: zero, when: n < 0, then: {v: negative}}
              - {id: rest, drop: true}
            otherwise: {then: {v: small}}
    """
    pack = groundrules.load(pack_file(child, "rules/child.yaml"))
    decision = pack.decisions["d"]
    assert [(rule.id, rule.says) for rule in decision.rules] == [("negative", None), ("zero", "Zero."), ("big", None)]
    assert [decision(n=n).out["v"] for n in (-1, 0, 0.5, 1)] == ["negative", "nothing", "small", "big"]
    assert pack.prompts["p"]().user == "Up to\n1"


def test_a_whole_rule_replaces_its_namesake(base, pack_file):
    child = "extends: base.yaml\ndecisions: {d: {rules: [{id: zero, when: n == 1, then: {v: one}}]}}"
    assert groundrules.load(pack_file(child, "rules/child.yaml")).decisions["d"].rules[0][:3] == (
        "zero",
        None,
        "n == 1",
    )


def test_a_built_in_pack_resolves_in_its_own_root(load):
    pack = load("extends: evidence\nchecks: {mine: {schema: {type: array, items: {$ref: 'evidence:fact'}}}}")
    assert pack.checks["case"]({"evidence": []}).ok
    assert not pack.checks["mine"]([{}]).ok


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("extends: child.yaml", "extends this pack in turn"),
        ("extends: evidenc", "did you mean `evidence`"),
        ("extends: ../../outside.yaml", "outside the pack's root"),
        ("extends: base.yaml\ndecisions: {d: {rules: [{id: zeor, drop: true}]}}", "did you mean `zero`"),
        ("extends: base.yaml\ndecisions: {d: {rules: [{id: big, before: zeor}]}}", "did you mean `zero`"),
        ("schemas: {s: ../../outside.json}", "outside the pack's `schemas/`"),
        ("schemas: {s: link.json}", "outside the pack's `schemas/`"),
        ("prompts: {p: {user: /outside.j2}}", "outside the pack's `templates/`"),
    ],
)
def test_references_that_lead_nowhere_or_outside(base, pack_file, tmp_path, body, message):
    (tmp_path.parent / "outside.json").write_text("{}")
    (tmp_path / "schemas/link.json").symlink_to(tmp_path.parent / "outside.json")
    with pytest.raises(groundrules.PackError, match=message):
        groundrules.load(pack_file(body, "rules/child.yaml"))


def test_the_published_schema_is_current():
    published = Path(__file__).parents[2] / "schemas/pack.schema.json"
    assert json.loads(published.read_text()) == editor_schema(), "run `make schema`"


@pytest.mark.parametrize("name", built_in_names())
def test_built_in_packs_meet_the_published_schema(name):
    tree = load_yaml(Source(name, built_in_path(name).read_text()), [])
    assert list(jsonschema.Draft202012Validator(editor_schema()).iter_errors(tree)) == []


def doubling(first, next):
    return {"x0": first, **{f"x{n + 1}": next(f"x{n}") for n in range(30)}}


@pytest.mark.parametrize(
    "body",
    [
        {"schemas": doubling({"type": "string"}, lambda x: {"allOf": [{"$ref": x}, {"$ref": x}]})},
        {"checks": {"c": {"schema": {}, "let": doubling("[doc]", lambda x: f"[{x}, {x}]")}}},
        {"checks": {"c": {"schema": {}, "let": doubling("1", lambda x: f"[{x}, {x}]")}}},
        {"prompts": {"p": {"user": "x30.j2"}}},
        {"prompts": {"p": {"user": {"text": "{% if true %}" * 17 + "{% endif %}" * 17}}}},
        f"params: {{a: &a {'x' * 100_000}, b: [{'*a, ' * 1000}]}}",
    ],
    ids=["schemas", "lets", "constants", "includes", "blocks", "aliases"],
)
def test_a_small_pack_that_would_grow_huge_is_refused(faults, write, body):
    for name, text in doubling("x", lambda x: f"{{% include '{x}.j2' %}}" * 2).items():
        write(f"templates/{name}.j2", text)
    assert "the limit of" in faults(body)[0].message


@pytest.mark.parametrize(("name", "only"), [("evidence", ("checks", "case")), ("repair", ("decisions", "plan"))])
def test_one_entry_of_a_built_in_pack_loads_with_the_decisions_that_it_calls(name, only):
    part, whole = load_from(name, {}, {}, will_render=False, only=only), groundrules.load(name)
    assert part.digest == whole.digest and len(part.checks) <= 1 and len(part.decisions) < len(whole.decisions)
    outcomes = [example.run() for example in examples(part)]
    assert outcomes and [failure for outcome in outcomes for failure in outcome.failures] == []


def test_a_pack_loads_alike_without_libyaml(monkeypatch):
    digest = groundrules.load("repair").digest
    monkeypatch.setattr(yaml, "__with_libyaml__", False)
    monkeypatch.delattr(yaml, "CBaseLoader")
    assert groundrules.load("repair").digest == digest
