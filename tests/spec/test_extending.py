"""Several parents, and vocabularies that reach all that is bound to them."""

import json
from pathlib import Path

import pytest

import groundrules
from groundrules.analysis.style import style_remarks
from groundrules.schemas import keywords
from groundrules.spec.roots import BUILT_IN_ROOT

BASE = """
    params: {limit: 1, unit: kg}
    terms: {size: {small: It fits., large: It does not.}}
    schemas: {parcel: parcel.json}
    decisions:
      d:
        inputs: {n: {type: integer}}
        outputs: {v: {type: string}}
        rules:
          - {id: zero, when: n == 0, then: {v: zero}}
          - {id: one, when: n == 1, then: {v: one}}
        otherwise: {then: {v: many}}
    checks:
      c:
        schema: {type: array, items: {$ref: parcel}}
        rules:
          - {id: is_<size>, says: "${terms.size['<size>']}", each: p in doc, when: p.size == '<size>', severity: info}
        summary:
          <size>_parcels: len([p for p in doc if p.size == '<size>'])
"""
HUGE = "extends: base.yaml\nterms: {size: {huge: It needs a van.}}\n"


@pytest.fixture(autouse=True)
def base(write, pack_file):
    size = {"enum": ["small", "large", None], "x-terms": "size"}
    write("schemas/parcel.json", {"type": "object", "required": ["size"], "properties": {"size": size}})
    pack_file(BASE, "base.yaml")


def ids(entry):
    return [rule.id for rule in entry.rules]


def test_a_later_parent_wins_and_a_shared_one_is_merged_once(load, pack_file):
    pack_file("extends: base.yaml\nparams: {limit: 2, unit: lb}", "left.yaml")
    pack_file("extends: base.yaml\nparams: {limit: 3}", "right.yaml")
    assert load("extends: [left.yaml, right.yaml]").params == {"limit": 3, "unit": "lb"}
    assert load("extends: [right.yaml, left.yaml, base.yaml]").params == {"limit": 2, "unit": "lb"}


def test_each_side_of_a_diamond_keeps_its_changes_to_the_rules(load, pack_file):
    drop, two = {"id": "zero", "drop": True}, {"id": "two", "before": "one", "when": "n == 2", "then": {"v": "two"}}
    pack_file({"extends": "base.yaml", "decisions": {"d": {"rules": [drop, two]}}}, "left.yaml")
    pack_file({"extends": "base.yaml", "decisions": {"d": {"rules": [drop, {"id": "one", "when": "n < 2"}]}}}, "r.yaml")
    decision = load("extends: [left.yaml, r.yaml]").decisions["d"]
    assert (ids(decision), decision(n=0).rule) == (["two", "one"], "one")


def test_a_ladder_of_diamonds_is_read_once(load, pack_file):
    parents = ["base.yaml"]
    for step in range(30):
        parents = [pack_file({"extends": parents}, f"{side}{step}.yaml") for side in "ab"]
    assert load({"extends": parents}).params["limit"] == 1


@pytest.mark.parametrize(
    ("parents", "said"),
    [
        ("[base.yaml, pack.yaml]", "`pack.yaml` extends this pack in turn"),
        ("[base.yaml, 3]", "expected a built-in pack's name or a path"),
        ("{base: 1}", "expected a built-in pack's name or a path"),
        ("[evidence, repair]", "`evidence` and `repair` each have a vocabulary `level` of their own"),
    ],
)
def test_parents_that_cannot_be_merged(faults, parents, said):
    [fault] = faults(f"extends: {parents}")
    assert (fault.message, fault.line) == (said, 4)


@pytest.mark.parametrize("parents", [["hard_cases", "grounding", "repair"], ["repair", "grounding", "hard_cases"]])
def test_built_in_packs_keep_their_meanings_side_by_side(parents, pack_file, cli):
    file = pack_file({"extends": parents})
    assert cli("test", file).exit_code == 0
    pack = groundrules.load(file)
    assert "hierarchy" in pack.prompts["patterns"].inputs
    assert pack.checks["patterns"]({"patterns": []}, records=["a bare text"]).ok


@pytest.mark.parametrize("parents", [["evidence", "hard_cases"], ["hard_cases", "evidence"]])
def test_no_view_of_one_built_in_pack_is_named_for_a_define_of_another(parents, pack_file):
    assert {"case", "assess"} <= groundrules.load(pack_file({"extends": parents})).checks.keys()


def test_a_parents_changes_to_a_built_in_pack_outlast_a_name_that_another_takes(load, pack_file):
    records = {"type": "array", "maxItems": 1, "items": {"type": "string"}}
    ours = {
        "define": {"id_of(record)": "'ours'"},
        "schemas": {"records": {"allOf": [{"$ref": "grounding:records"}, records]}},
    }
    pack_file({"extends": "grounding", **ours}, "ours.yaml")
    pack = load("extends: [hard_cases, ours.yaml]")
    reply = {"patterns": [{"pattern": "A1", "means": "x", "tier": "strong", "provenance": "inferred"}]}
    assert pack.checks["patterns"](reply, records=["A1"]).summary["terms"][0]["id"] == "ours"
    with pytest.raises(groundrules.InputError, match="at most 1"):
        pack.checks["patterns"](reply, records=["A1", "B2"])
    assert pack.decisions["record_owner"](record={"soldier_id": 7}).out["subject"] == "7"


def test_a_new_term_reaches_its_enum_its_rule_and_its_summary(load):
    pack = load(HUGE)
    assert pack.schemas["parcel"]["properties"]["size"]["enum"] == ["small", "large", None, "huge"]
    report = pack.checks["c"]([{"size": "huge"}])
    assert [(each.rule, each.message) for each in report.findings] == [("is_huge", "It needs a van.")]
    assert report.summary == {"small_parcels": 0, "large_parcels": 0, "huge_parcels": 1}
    assert not groundrules.load("base.yaml").checks["c"]([{"size": "huge"}]).ok


def test_a_rule_for_each_term_is_changed_for_all_or_for_one(load):
    rules = "checks: {c: {rules: [{id: is_<size>, severity: warning}, {id: is_large, drop: true}]}}"
    assert [(rule.id, rule.severity) for rule in load(HUGE + rules).checks["c"].rules] == [
        ("is_small", "warning"),
        ("is_huge", "warning"),
    ]


def test_an_enum_need_not_repeat_its_vocabulary(load):
    schemas = {"bare": {"x-terms": "floor"}, "floor": {"enum": [1]}}
    pack = load({"terms": {"floor": {"1": "Low.", "2": "High."}}, "schemas": schemas})
    assert (pack.schemas["bare"]["enum"], pack.schemas["floor"]["enum"]) == (["1", "2"], [1, 2])


def test_a_built_in_schema_follows_the_pack_even_under_its_replacement(load):
    signal = {"$ref": "repair:signal", "required": ["turn"]}
    pack = load({"extends": "repair", "terms": {"drift": {"D6_tone": "Rude."}}, "schemas": {"signal": signal}})
    drift = {"code": "D6_tone", "confidence": 1, "critical": False, "repeats": 1}
    state = {"soft_repairs": 0, "hard_repairs": 0, "reset_requested": False}
    assert pack.decisions["plan"](drift=drift | {"turn": 3}, state=state).out["action"] == "soft"
    with pytest.raises(groundrules.InputError, match="`turn` is missing"):
        pack.decisions["plan"](drift=drift, state=state)


def test_each_term_meets_the_schema_of_its_vocabulary(faults):
    [fault] = faults("""
        schemas: {terms.size: {properties: {by: {enum: [post, van]}}}}
        terms:
          size:
            small: It fits.
            huge: {says: It does not., by: vna}
    """)
    assert (fault.message, fault.line) == ('the term `huge`: expected `post` or `van`, got `"vna"`', 8)


@pytest.mark.parametrize("name", ["evidence", "grounding", "hard_cases", "repair"])
def test_the_files_of_a_built_in_pack_list_whole_vocabularies(name):
    """Other tools read these files as plain JSON Schema."""
    terms = groundrules.load(name).terms
    schemas = [json.loads(path.read_text()) for path in (BUILT_IN_ROOT / "schemas" / name).glob("*.json")]
    bound = [inner for schema in schemas for _, inner in keywords.subschemas(schema) if "x-terms" in inner]
    assert bound
    assert [set(each["enum"]) - {None} for each in bound] == [set(terms[each["x-terms"]]) for each in bound]


def test_an_example_that_a_built_in_pack_gained_fails_no_stored_snapshots(pack_file, cli):
    own = {"prompts": {"hello": {"user": {"text": "Hello."}, "examples": [{"name": "own"}]}}}
    file = pack_file({"extends": "repair", **own})
    assert cli("test", file, "-k", "hello", "--update").exit_code == 0
    result = cli("test", file)
    assert (result.exit_code, "inherited examples; run --update" in result.output) == (0, True)

    Path("snapshots/pack.yaml").write_text("{format: 1, snapshots: {}}")
    assert "1 failed" in cli("test", file).output


def test_lint_says_how_to_change_a_borrowed_vocabulary(load):
    [remark] = style_remarks(load("extends: hard_cases\nterms: {principle: {fifth: Be brief.}}"))
    assert remark.message.endswith("to change that of `grounding`, add `grounding` to `extends`")


def test_an_inherited_example_that_fails_says_how_to_replace_it(pack_file, cli):
    pack = pack_file({"extends": "grounding", "checks": {"answer": {"rules": [{"id": "uncited", "drop": True}]}}})
    result = cli("test", f"{pack}:answer")
    assert (result.exit_code, "replace it by giving `examples` under `checks.answer`" in result.output) == (1, True)
