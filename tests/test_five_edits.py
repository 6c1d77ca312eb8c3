"""Each edit of docs/policy.md is made in YAML alone, and the prompt, the verdict, the Python and `diff` follow it."""

import json
from pathlib import Path

import pytest
from careless_model import careless_model
from doc_pages import runnable
from evidence.items import CRIME, camera, case, seen, stay

import groundrules
from groundrules.analysis.changes import diff
from groundrules.llm import Asker
from groundrules.llm.resolver import generate_resolver
from groundrules.packs import built_in, evidence, hard_cases
from groundrules.packs.repair import Memory, Session

FILES = {file: code for _, file, code in runnable(Path(__file__).parent.parent / "docs/policy.md")}
SITES = {"components": {name: {"levels": {"floor": [1, n]}} for n, name in enumerate(["leeds", "porto", "osaka"], 2)}}
BADGES = [
    {"soldier_id": "e1", "label": "leeds", "text": "A floor 1 LDS"},
    {"soldier_id": "e2", "label": "porto", "text": "Rui floor 3"},
]
DISCOVERY = {"hierarchy": SITES, "records": BADGES, "target": "leeds"}


@pytest.fixture
def edited(write):
    return lambda file: groundrules.load(write(file, FILES[file]))


def new_rules(name, pack):
    """The rules that give the new verdicts which `diff` finds."""
    return {change.new["rule"] for change in diff(built_in(name), pack) if change.change == "verdict"}


def test_a_new_layer(edited):
    pack = edited("crowded.yaml")
    prompt = pack.prompts["patterns"](**DISCOVERY)
    assert "crowded_field: Three or more components fit.\n" in prompt.system
    assert "crowded_field" in pack.schemas["hard_case"]["properties"]["layer"]["enum"]

    report = pack.checks["assess"](BADGES, hierarchy=SITES)
    assert ([each.rule for each in report.findings], report.summary["by_layer"]["crowded_field"]) == (
        ["crowded_field"],
        1,
    )
    flags = {"hard_cases": [{"soldier_id": "e1", "layer": "crowded_field", "reason": "All have a floor 1."}]}
    report = pack.checks["flags"](flags, hierarchy=SITES, records=BADGES)
    assert (report.findings, report.summary["crowded_field_cases"]) == ([], ["e1"])

    cases = hard_cases.parse_hard_cases(flags, pack=pack)
    assert hard_cases.generate_reconciliation_summary(cases, pack=pack) == report.summary
    assert new_rules("hard_cases", pack) == {"crowded_field", "known", "first_known"}


def test_a_fifth_principle(edited, api):
    pack, sentence = edited("principled.yaml"), "5. Initials are not signals."
    assert sentence in pack.prompts["patterns"](**DISCOVERY).system
    assert "no pattern of a single letter" in pack.prompts["claims"](records="A text.").system

    claim = {"pattern": "A", "means": "component=leeds", "tier": "robust", "provenance": "inferred"}
    reply = {"patterns": [claim], "hard_cases": []}
    assert [each.rule for each in pack.checks["patterns"](reply, records=["A floor 1"]).errors] == ["initial"]

    api.say(json.dumps(reply), json.dumps(reply))
    api.model = careless_model
    with Asker(jobs=1) as asker:
        resolver = generate_resolver(SITES, BADGES, "leeds", asker=asker, pack=pack)
    assert "A" not in [each["pattern"] for each in resolver["patterns"]]
    systems = [json.dumps(request["system"]) for request in api.requests]
    assert all(sentence in system for system in systems)
    assert any("ambiguous_when" in system for system in systems)

    texts = {each.name: each.new for each in diff(built_in("hard_cases"), pack) if each.change == "prompt" and each.new}
    assert sentence in texts["vocabulary"]


def test_a_row_of_the_matrix(edited):
    pack, doc = edited("certain.yaml"), case(seen("hall", confidence=1), camera("yard"))
    assert "A witness who is certain" in pack.prompts["review"](case=doc).system
    assert [(each.rule, each.data["rule"]) for each in pack.checks["case"](doc).findings] == [
        ("hard_contradiction", "certain_witness")
    ]
    assert evidence.compare(doc, "e1", "e2", pack=pack).level == "HARD_CONTRADICTION"
    assert new_rules("evidence", pack) == {"certain_witness"}


def test_a_reordered_signal_hierarchy(edited):
    pack, doc = edited("reordered.yaml"), case(stay("hall"), camera("dock"), camera("yard"), crime=CRIME)
    system = pack.prompts["review"](case=doc).system
    assert "1. hard_presence_conflict" in system and "2. hard_claim_contradiction" in system
    reply = {"contradictions": [], "signal": "hard_presence_conflict"}
    assert {finding.rule for finding in pack.checks["review"](reply, case=doc).findings} == {"missed"}

    summaries = [each.checks["case"](doc).summary for each in (built_in("evidence"), pack)]
    assert [(each["signal"]["type"], each["keystone"]) for each in summaries] == [
        ("hard_claim_contradiction", ["e1", "e2"]),
        ("hard_presence_conflict", ["e2", "e3"]),
    ]
    assert new_rules("evidence", pack) == {"in_two_places"}


def test_injection_follows_the_signal_hierarchy(load):
    pack = load(
        {"extends": "evidence", "decisions": {"signal": {"rules": [{"id": "at_scene", "before": "broken_alibi"}]}}}
    )
    doc = case(stay("hall"), camera("kitchen"), crime=CRIME, places=[{"id": "kitchen", "adjacent": ["yard"]}])
    assert ("injected" in evidence.inject(doc)["crime"], "injected" in evidence.inject(doc, pack=pack)["crime"]) == (
        False,
        True,
    )


def test_a_new_reset_level_and_drift(edited):
    pack = edited("tone.yaml")
    assert pack.prompts["acknowledge"](level="L1b").user.startswith("I am sorry for my tone.")

    session = Session(Memory(goal="book a hotel", steps=["sighed"]), pack=pack)
    plan = session.drift("D6_tone", critical=True)
    assert (plan.rule, plan.level, session.memory) == ("reset_tone", "L1b", Memory(goal="book a hotel"))

    report = pack.checks["log"](session.events)
    assert (report.findings, report.summary["levels"]) == ([], {"L1b": 1})
    assert [each.rule for each in built_in("repair").checks["log"](session.events).findings] == [
        "scope_missing",
        "unknown_drift",
    ]
    assert any("L1b" in each.new for each in diff(built_in("repair"), pack) if each.change == "schema")


def test_a_critical_drift_that_has_no_rule_of_its_own_is_reset(load):
    pack = load("extends: repair\nterms: {drift: {D6_tone: The agent is rude.}}")
    assert Session(pack=pack).drift("D6_tone", critical=True).level == "L3"


def test_ask_takes_its_policy_from_a_pack_that_extends_repair(load, api):
    pack = load("extends: [grounding, repair]\nparams: {max_calls: 1}")
    api.say(json.dumps({"claims": [{"claim": "It is free.", "provenance": "observed", "quote": "Entry is free"}]}))
    with pytest.raises(groundrules.llm.AskError):
        groundrules.ask(pack, "claims", {"records": "The pool closes at six."})
    assert len(api.requests) == 1
