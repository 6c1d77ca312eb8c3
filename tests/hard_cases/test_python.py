import json

import pytest
from hard_cases.samples import ARMY, COLONIES, PACK
from hypothesis import given
from hypothesis import strategies as st

from groundrules import InputError
from groundrules.packs.hard_cases import (
    HardCase,
    Rival,
    Signals,
    analyze_hard_cases_by_layer,
    generate_reconciliation_summary,
    meta_counts,
    parse_hard_cases,
    reconcile_hard_cases,
    reconcile_patterns,
    rivals,
)

COLLISION, REPEATED, STRUCTURAL = "collision_position", "complementarity", "structural_ambiguity"
REPLY = {"hard_cases": [{"soldier_id": "s1", "layer": COLLISION, "reason": "Shared", "notes": "No battalion"}]}
TEXT = f"Here it is:\n```json\n{json.dumps(REPLY)}\n```"


@pytest.mark.parametrize("reply", [REPLY, TEXT, {"role": "assistant", "content": [{"type": "text", "text": TEXT}]}])
def test_parsing(reply):
    assert parse_hard_cases(reply, "patterns") == [HardCase("s1", COLLISION, "Shared", "No battalion", "patterns")]


def test_a_missing_layer_is_logged_and_unknown(caplog):
    assert parse_hard_cases({"hard_cases": [{"soldier_id": 7, "reason": "?"}]}) == [HardCase("7", "unknown", "?")]
    assert [(record.levelname, "has no layer" in record.message) for record in caplog.records] == [("WARNING", True)]
    assert parse_hard_cases({"patterns": []}) == []


@pytest.mark.parametrize(("reply", "cause"), [({"hard_cases": [{"reason": "?"}]}, "soldier_id"), (TEXT[:60], "ends")])
def test_a_broken_reply_is_an_error(reply, cause):
    with pytest.raises(InputError, match=cause):
        parse_hard_cases(reply)


def test_grouping_and_counting():
    a, b, c = HardCase("a", COLLISION, ""), HardCase("b", STRUCTURAL, ""), HardCase("c", "odd", "")
    assert analyze_hard_cases_by_layer([a, b, c, a]) == {COLLISION: [a], REPEATED: [], STRUCTURAL: [b], "unknown": [c]}
    counts = {COLLISION: 1, REPEATED: 0, STRUCTURAL: 1}
    assert meta_counts([a, b]) == {"hard_cases_flagged": 2, "hard_cases_by_layer": counts}
    assert meta_counts([a, b, c]) == {"hard_cases_flagged": 3, "hard_cases_by_layer": {**counts, "unknown": 1}}


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([COLLISION, REPEATED, STRUCTURAL, "odd", None]))))
def test_counts_of_soldiers_and_of_flags_agree(flags):
    reply = {"hard_cases": [{"soldier_id": id, "layer": layer, "reason": ""} for id, layer in flags]}
    cases = parse_hard_cases(reply)
    summary, meta = generate_reconciliation_summary(cases), meta_counts(cases)
    assert summary == PACK.checks["flags"](reply).summary
    totals = [summary["total_hard_cases"], sum(summary["by_layer"].values())]
    totals += [meta["hard_cases_flagged"], sum(meta["hard_cases_by_layer"].values())]
    assert {*totals, len(reconcile_hard_cases(cases, cases[::-1]))} == {len(dict(flags))}


def test_reconciling_hard_cases():
    def run(**layers):
        return [HardCase(id, layer, "", flagged_in="patterns") for id, layer in layers.items()]

    cases = reconcile_hard_cases(run(a=COLLISION, b="unknown", c=REPEATED), run(d=REPEATED, b=REPEATED, a=STRUCTURAL))
    assert [(c.soldier_id, c.layer, c.other_layers, c.agreement, c.runs) for c in cases] == [
        ("a", COLLISION, (STRUCTURAL,), "robust", ("forward", "reversed")),
        ("b", REPEATED, (), "robust", ("forward", "reversed")),
        ("c", REPEATED, (), "order_dependent", ("forward",)),
        ("d", REPEATED, (), "order_dependent", ("reversed",)),
    ]
    assert {case.flagged_in for case in cases} == {"patterns"}


def test_reconciling_patterns():
    def run(*pairs):
        return [{"pattern": pattern, "means": means} for pattern, means in pairs]

    forward = run(("101 AB", "component=north_team"), ("PIR", "north_team"))
    found = reconcile_patterns(forward, run(("PIR", "south_team"), ("101  ab", "North Team")))
    assert [tuple(pattern.values()) for pattern in found] == [
        ("101 AB", "component=north_team", ["forward", "reversed"], "robust"),
        ("PIR", "north_team", ["forward"], "order_dependent"),
        ("PIR", "south_team", ["reversed"], "order_dependent"),
    ]


def test_rivals():
    assert rivals(ARMY, "82nd")[0] == Rival(
        "101st",
        shared=Signals({"regiment": ["3"], "battalion": ["A", "B", "C"], "company": ["1", "2", "4"]}, ["Airborne"]),
        ours=Signals({"regiment": ["5", "505"]}, ["82nd"]),
        theirs=Signals({"regiment": ["6", "506"]}, ["101st"]),
    )
    assert [rival.component for rival in rivals(COLONIES, "mines")] == ["fleet", "towns"]
    assert rivals({"components": {"a": {"levels": {"floor": [1]}}, "b": {"levels": {"floor": [2]}}}}, "a") == []
    with pytest.raises(InputError, match="did you mean `101st`"):
        rivals(ARMY, "101")


def test_an_extension_is_followed(load):
    rule = {
        "id": "older",
        "before": "known",
        "says": "Older.",
        "when": "written == 'L3'",
        "then": {"layer": STRUCTURAL},
    }
    notation = json.loads(json.dumps(PACK.params["notation"])) | {"numbers": {"drei": 3}}
    pack = load(
        {"extends": "hard_cases", "params": {"notation": notation}, "decisions": {"layer_named": {"rules": [rule]}}}
    )
    [case] = parse_hard_cases({"hard_cases": [{"soldier_id": "a", "layer": "L3", "reason": ""}]}, pack=pack)
    assert case.layer == STRUCTURAL
    hierarchy = {"components": {"a": {"levels": {"floor": [3]}}, "b": {"levels": {"floor": ["drei"]}}}}
    assert (rivals(hierarchy, "a"), [rival.component for rival in rivals(hierarchy, "a", pack=pack)]) == ([], ["b"])
