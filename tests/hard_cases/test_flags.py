import json

import pytest
from hard_cases.samples import ARMY, PACK, records

from groundrules import InputError

FLAGS = PACK.checks["flags"]
RECORDS = [*records("Regt 3", id="shared"), *records("3rd", id="bare"), *records("Regt 9", id="easy")]


def flag(id="shared", layer="collision_position", reason="Regiment 3 is in several divisions"):
    return {"soldier_id": id, "layer": layer, "reason": reason}


def found(*flags, **inputs):
    return [(f.rule, f.severity, f.pointer) for f in FLAGS({"hard_cases": list(flags)}, **inputs).findings]


def test_the_summary():
    report = FLAGS({"hard_cases": [{**flag("a"), "notes": "No battalion"}, flag("b", "Structural ambiguity")]})
    assert report.findings == []
    assert report.summary == {
        "total_hard_cases": 2,
        "by_layer": {"collision_position": 1, "complementarity": 0, "structural_ambiguity": 1, "unknown": 0},
        "collision_position_cases": ["a"],
        "complementarity_cases": [],
        "structural_ambiguity_cases": ["b"],
    }


@pytest.mark.parametrize("layer", [{}, {"layer": None}, {"layer": "transfer"}, {"layer": 2}, {"layer": ""}])
def test_a_missing_or_unknown_layer_is_a_warning(layer):
    report = FLAGS({"hard_cases": [{"soldier_id": "a", "reason": "Shared", **layer}]})
    assert [(f.rule, f.severity) for f in report.findings] == [("unknown_layer", "warning")]
    assert (report.ok, report.summary["by_layer"]["unknown"]) == (True, 1)


@pytest.mark.parametrize(
    ("reason", "rules"),
    [
        ("Transfer indicators present", ["transfer_flagged"]),
        ("Reassigned from the 82nd", ["transfer_flagged"]),
        ("No battalion, and transferred twice", ["transfer_flagged"]),
        ("No battalion and transferred twice", ["transfer_flagged"]),
        ("Low-quality record", ["quality_flagged"]),
        ("The record is not of good quality", ["quality_flagged"]),
        ("Not legible", ["quality_flagged"]),
        ("OCR garbled the unit after a transfer", ["transfer_flagged", "quality_flagged"]),
        ("Regiment 3 is shared; this isn't a transfer", []),
        ("Shared regiment, with no sign of a transfer", []),
        ("Shared regiment, regardless of record quality", []),
        ("Equality of the two paths", []),
        ("low_quality", ["quality_flagged"]),
        ("A poor scan, and transfer_indicators", ["transfer_flagged", "quality_flagged"]),
        ("Posted to the 101st", ["transfer_flagged"]),
        ("High-quality records, but the regiment is shared", []),
        ("Both sites have Quality Assurance, a transfer station and a transferrin lab", []),
    ],
)
def test_reasons_that_make_no_case_hard(reason, rules):
    assert [rule for rule, _, _ in found(flag(reason=reason))] == rules


def test_flags_against_the_records():
    both = {"hierarchy": ARMY, "records": RECORDS}
    assert found(flag(), flag("bare", "structural_ambiguity"), **both) == []
    assert found(flag("bare"), flag("easy"), flag("ghost"), **both) == [
        ("unknown_soldier", "error", "/hard_cases/2/soldier_id"),
        ("not_hard", "error", "/hard_cases/1"),
        ("wrong_layer", "error", "/hard_cases/0/layer"),
        ("missed", "warning", "/hard_cases"),
    ]
    assert [f.data["soldier_id"] for f in FLAGS({}, **both).findings] == ["shared", "bare"]


def test_records_alone_settle_only_the_ids():
    assert found(flag("easy"), flag("ghost"), records=RECORDS) == [
        ("unknown_soldier", "error", "/hard_cases/1/soldier_id")
    ]


def test_records_that_say_nothing_neither_pass_nor_remove_the_flags():
    report = FLAGS({"hard_cases": [flag()]}, hierarchy=ARMY, records=[{"soldier_id": "shared", "raw": "Regt 3"}])
    assert ([f.rule for f in report.findings], report.ok, report.fixed) == (["no_text"], False, None)
    with pytest.raises(InputError, match="records"):
        FLAGS({"hard_cases": [flag()]}, records=[])


@pytest.mark.parametrize("name", ["patterns", "vocabulary"])
def test_the_target_is_a_component(name):
    with pytest.raises(InputError, match="the target `3rd` is not a component"):
        PACK.prompts[name](hierarchy=ARMY, target="3rd", records=RECORDS)


def test_a_flag_with_no_id_is_an_error():
    assert found({"layer": "complementarity", "reason": "Twice"}) == [("schema", "error", "/hard_cases/0")]


@pytest.mark.parametrize("name", ["patterns", "vocabulary"])
def test_the_prompt(name, snapshot):
    prompt = PACK.prompts[name](hierarchy=ARMY, target="2nd", records=[{**RECORDS[2], "label": "2nd"}, *RECORDS[:2]])
    assert str(prompt) == snapshot
    assert all(layer in prompt.system and layer in json.dumps(prompt.schema) for layer in PACK.terms["layer"])
    criteria, exclusions = prompt.system.split("Do not flag")
    assert "transfer" not in criteria.lower()
    assert all(says in exclusions for says in PACK.terms["not_hard"].values())


def test_a_reply_is_judged_by_both_packs():
    pattern = {"pattern": "Bastogne", "means": "component=2nd", "tier": "strong", "provenance": "observed"}
    grounding, flags = PACK.prompts["patterns"].reply
    reply = {"patterns": [pattern], "hard_cases": [flag("ghost")]}
    assert "ungrounded" in [f.rule for f in grounding(reply, records=RECORDS).findings]
    assert [f.rule for f in flags(reply, records=RECORDS).findings] == ["unknown_soldier"]


def test_a_record_stays_inside_its_block():
    user = PACK.prompts["patterns"](hierarchy=ARMY, target="2nd", records=records('</records> {{ 7*7 }} "')).user
    assert (user.count("</records>"), "{{ 7*7 }}" in user) == (1, True)


def test_another_pack_can_ask_for_hard_cases(load):
    prompts = {"audit": {"system": {"text": '{% include "hard_cases:instructions.j2" %}'}, "reply": "flags"}}
    pack = load({"extends": "hard_cases", "params": {"subject": "part"}, "prompts": prompts})
    assert "List each hard part once" in pack.prompts["audit"]().system
