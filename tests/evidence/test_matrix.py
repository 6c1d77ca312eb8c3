import shutil
from pathlib import Path

import pytest
from evidence.items import CRIME, camera, case, door, motive, present, seen, stay

import groundrules
from groundrules.analysis.examples import examples

PACK = groundrules.load("evidence")
CHECK = PACK.checks["case"]
CAKE = Path(__file__).parents[2] / "examples/evidence/missing-cake.yaml"
HARD, SOFT = "hard_contradiction", "soft_tension"


def clashes(*items, check=CHECK):
    return [(finding.rule, finding.data["rule"]) for finding in check(case(*items)).findings]


@pytest.mark.parametrize(
    ("a", "b", "level", "rule"),
    [
        (stay("den"), camera("hall", semantic="presence"), HARD, "stay_vs_device_presence"),
        (stay("den"), seen("hall", confidence=0.6), HARD, "stay_vs_witness"),
        (stay("den"), seen("hall", confidence=0.5), HARD, "stay_vs_witness"),
        (stay("den"), seen("hall", confidence=0.3), SOFT, "witness_disagree"),
        (stay("den"), seen("hall", confidence=0), SOFT, "witness_disagree"),
        (camera("den", slice="W3.a"), camera("hall", slice="W3.a"), HARD, "device_presence_conflict"),
        (stay("den"), door("hall", semantic="movement"), SOFT, "stay_vs_movement"),
        (seen("den", confidence=1), seen("hall", confidence=1), SOFT, "witness_disagree"),
        (seen("den"), camera("hall"), SOFT, "testimony_vs_device"),
        (camera("den"), door("hall"), SOFT, "presence_vs_movement"),
        # A STAY claim covers every slice, whichever it names.
        (stay("den"), camera("hall", slice="W3.b"), HARD, "stay_vs_device_presence"),
        (stay("den", slice="W3.a"), camera("hall", slice="W3.b"), HARD, "stay_vs_device_presence"),
        # Only a self-report is a STAY claim.
        (stay("den", subject="theo"), present("hall"), HARD, "stay_vs_witness"),
        (present("den", semantic="claim"), camera("hall"), HARD, "stay_vs_device_presence"),
        (seen("den", claimType="STAY"), seen("hall"), SOFT, "witness_disagree"),
        (seen("den", claimType="STAY"), camera("hall"), SOFT, "testimony_vs_device"),
        (stay("den"), seen("hall", claimType="STAY"), HARD, "stay_vs_witness"),
        (stay("den"), stay("hall"), SOFT, "witness_disagree"),
        (stay("den", claimType="PASSING", semantic="claim"), camera("hall"), SOFT, "testimony_vs_device"),
        # The device's type gives the semantic only where the item has none.
        (stay("den"), door("hall"), SOFT, "stay_vs_movement"),
        (stay("den"), door("hall", semantic="presence"), HARD, "stay_vs_device_presence"),
        (stay("den", subject="theo", semantic="movement"), camera("hall"), SOFT, "testimony_vs_device"),
    ],
)
def test_two_items_clash_in_either_order(a, b, level, rule):
    assert clashes(a, b) == clashes(b, a) == [(level, rule)]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (door("den"), door("hall")),
        (camera("den", slice="W3.a"), camera("hall", slice="W3.c")),
        (seen("den", claimType="STAY", slice="W3.a"), camera("hall", slice="W3.c")),
        (stay("den"), camera("hall", window="W4")),
        (stay("den"), camera("den")),
        (stay("den"), camera("hall", who="ines")),
        (stay("den"), camera("hall", who=None)),
        (stay("den"), seen("hall", who=None, witness="theo")),
        (stay("den"), {"kind": "physical", "window": "W3", "place": "hall"}),
    ],
)
def test_two_items_do_not_clash(a, b):
    assert clashes(a, b) == clashes(b, a) == []


@pytest.mark.parametrize("example", list(examples(PACK)), ids=lambda example: example.id)
def test_the_packs_example_holds(example):
    assert example.run().failures == []


def test_the_examples_reach_every_rule():
    reached = {(example.entry.name, rule) for example in examples(PACK) for rule in example.run().reached}
    rules = {
        (entry.name, rule.id) for entry in [*PACK.decisions.values(), *PACK.checks.values()] for rule in entry.rules
    }
    assert rules - reached == set()


def test_one_param_changes_the_prompt_and_the_verdict():
    wary = groundrules.load("evidence", params={"witness_confidence": 0.8})
    assert clashes(stay("den"), seen("hall", confidence=0.6), check=wary.checks["case"]) == [(SOFT, "witness_disagree")]
    assert "at least 0.8" in wary.prompts["review"](case=case()).system


def test_one_define_says_what_a_stay_claim_is(load):
    literal = load({"extends": "evidence", "define": {"is_stay(f)": "f.claimType == 'STAY'"}})
    found = clashes(seen("den", claimType="STAY"), seen("hall"), check=literal.checks["case"])
    assert found == [(HARD, "stay_vs_witness")]


ONE_HARD_EACH = [stay("den"), camera("hall"), stay("den", "ines"), camera("hall", "ines")]
THREE_SOFT = [seen(place, "ines") for place in ("den", "hall", "attic")]


@pytest.mark.parametrize(
    ("items", "accused"),
    [
        (
            [stay("den"), camera("hall", slice="W3.a"), camera("hall", slice="W3.b"), *THREE_SOFT, motive("ines")],
            "theo",
        ),
        ([*ONE_HARD_EACH, door("attic"), motive("ines")], "theo"),
        ([*ONE_HARD_EACH, motive("theo")], "theo"),
        ([*ONE_HARD_EACH, motive("theo"), motive("theo"), motive("ines")], "ines"),
        ([seen("den"), seen("hall"), seen("den", "ines"), motive("ines")], "theo"),
        ([seen("den"), seen("den", "ines"), motive("theo")], "theo"),
        ([], None),
    ],
    ids=["hard", "then soft", "then motive", "then name", "no hard", "no clash", "nobody"],
)
def test_who_is_accused(items, accused):
    assert CHECK(case(*items)).summary["accused"] == accused


def test_the_ranking_is_a_param():
    check = groundrules.load("evidence", params={"ranking": ["-soft", "name"]}).checks["case"]
    assert check(case(stay("den"), camera("hall"), *THREE_SOFT)).summary["accused"] == "ines"


@pytest.mark.parametrize(
    ("items", "type", "strength", "keystone"),
    [
        ([camera("hall"), camera("attic"), stay("hall")], "hard_claim_contradiction", "strong", ["e2", "e3"]),
        ([stay("den"), present("hall")], "hard_claim_contradiction", "strong", ["e1", "e2"]),
        ([camera("kitchen"), camera("hall")], "hard_presence_conflict", "strong", ["e1", "e2"]),
        ([seen("kitchen"), seen("hall")], "scene_presence", "medium", None),
        ([stay("den"), door("kitchen", semantic="movement")], "opportunity_only", "weak", None),
        ([stay("den"), door("hall")], "opportunity_only", "weak", None),
        ([stay("den", window="W2"), camera("kitchen", window="W2")], "opportunity_only", "weak", None),
        ([stay("den", "ines"), camera("kitchen", "ines")], "opportunity_only", "weak", None),
    ],
)
def test_the_signal_is_the_strongest_that_holds(items, type, strength, keystone):
    summary = CHECK(case(*items, crime=CRIME)).summary
    assert (summary["signal"], summary.get("keystone")) == ({"type": type, "strength": strength}, keystone)


def test_there_is_no_signal_without_a_crime():
    assert set(CHECK(case(stay("den"), camera("hall"))).summary) == {"suspects", "accused"}


@pytest.mark.parametrize(
    ("doc", "rule", "pointer"),
    [
        (case(stay("den"), motive("ines"), camera("den", id="e1")), "repeated_id", "/evidence/2/id"),
        (case(camera("den", slice="W2.a")), "foreign_slice", "/evidence/0/slice"),
        (case(camera("den", slice="W30.a")), "foreign_slice", "/evidence/0/slice"),
        (case(suspects=["ines"], crime=CRIME), "culprit_not_suspect", "/crime/culprit"),
        (case(crime={"place": "den", "window": "W3"}), "schema", "/crime"),
        (case(camera("den", semantic="Presence")), "schema", "/evidence/0/semantic"),
        (case(stay("den", claimType="SAT")), "schema", "/evidence/0/claimType"),
    ],
)
def test_bad_input_is_an_error_with_its_place(doc, rule, pointer):
    assert [(f.rule, f.severity, f.pointer) for f in CHECK(doc).findings] == [(rule, "error", pointer)]


def test_the_prompt(snapshot):
    assert str(PACK.prompts["review"](case=case(stay("den"), camera("hall")))) == snapshot


def test_the_verdicts_as_text(cli, write, snapshot):
    shutil.copy(CAKE, "case.yaml")
    result = cli("check", "evidence:case", "case.yaml", "-v")
    assert result.exit_code == 0
    assert result.stdout == snapshot


def test_to_have_seen_someone_unnamed_stay_is_no_alibi_of_the_witness():
    assert clashes(seen("den", None, claimType="STAY", semantic="presence"), camera("porch", "omar")) == []


def test_null_is_absent_and_a_sighting_needs_only_one_place():
    sighting = seen("hall", semantic=None, claimType=None, confidence=None)
    del sighting["place"]
    assert clashes(stay("den"), sighting) == [(HARD, "stay_vs_witness")]
    [finding] = CHECK(case(sighting | {"subjectPlace": None})).findings
    assert finding.message.startswith("the field `place` is missing")


def test_a_review_is_held_to_the_verdicts_of_the_engine():
    doc = case(stay("den"), camera("hall"), camera("yard"))
    hard = [dict(each.data) for each in PACK.checks["case"](doc).findings if each.rule == "hard_contradiction"]

    def broken(contradictions, signal=None):
        report = PACK.checks["review"]({"contradictions": contradictions, "signal": signal}, case=doc)
        return [finding.rule for finding in report.findings]

    assert len(hard) == 3
    assert broken(hard) == broken([{**each, "a": each["b"], "b": each["a"]} for each in hard]) == []
    assert broken(hard[1:]) == ["missed"]
    assert broken([*hard, {**hard[0], "b": hard[0]["a"]}]) == ["not_hard"]
    assert broken(hard, "opportunity_only") == ["wrong_signal"]
