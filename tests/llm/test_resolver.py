import json
import re
from pathlib import Path

import pytest
from careless_model import careless_model
from scripted_api import Stop, blocks_of

from groundrules import InputError
from groundrules.llm import Asker
from groundrules.llm.resolver import generate_resolver
from groundrules.packs.grounding import classify

HIERARCHY = {
    "components": {
        "north": {"terms": ["North", "Rifles"], "levels": {"regiment": [1, 3, 12, 501]}},
        "south": {"terms": ["South", "Southern Rifles"], "levels": {"regiment": [1, 7]}},
        "east": {"levels": {"regiment": [3, 22]}},
        "navy": {"levels": {"ship": ["Hood"]}},
    }
}
ROWS = [
    ("n1", "north", "Ahn NTH 501"),
    ("n2", "north", "Boe 1st Regiment"),
    ("n3", "north", "Cho INF"),
    ("n2", "north", "Boe Regiment 1"),
    ("s1", "south", "Dee STH INF"),
    ("s2", "south", "Eze INF, late of 12th Regiment"),
    ("v1", "navy", "Fox NTH"),
]
RECORDS = [{"soldier_id": id, "label": label, "text": text} for id, label, text in ROWS]


def shown(request):
    return re.findall(r'"text": "(\w+)', blocks_of(request["messages"][0]["content"])[0]["text"])


def kind(request):
    return next(iter(request["output_config"]["format"]["schema"]["properties"]))


def pattern(text, cited=None):
    claim = {"pattern": text, "means": "component=north", "tier": "robust", "provenance": "observed"}
    return {**claim, "example_records": [cited] if cited else []}


def flag(id, layer):
    return {"soldier_id": id, "layer": layer, "reason": "It fits two."}


@pytest.fixture
def generate(api):
    def generate(*replies, target="north", **options):
        api.say(*replies)
        api.model = careless_model
        with Asker(jobs=1) as asker:
            return generate_resolver(HIERARCHY, RECORDS, target, asker=asker, **options)

    return generate


def test_each_sample_is_asked_forward_and_reversed_and_keeps_a_soldier_whole(api, generate):
    generate(sample_size=4)
    firsts = [(kind(request), *shown(request)) for request in api.requests if len(request["messages"]) == 1]
    samples = [("Ahn", "Dee", "Eze"), ("Boe", "Boe"), ("Cho",)]
    assert firsts == [
        *(("patterns", *sample) for sample in samples),
        *(("patterns", *sample[::-1]) for sample in samples[::-1]),
        *(("vocabulary", *sample) for sample in samples),
        ("positive_signals", *samples[0]),
    ]


def test_the_runs_are_reconciled_and_measured_on_all_the_records(generate):
    made_up = {"patterns": [pattern("501", "Ahn NTH 501"), pattern("Bastogne")]}
    forward = {"patterns": [pattern("501", "Ahn NTH 501"), pattern("NTH", "Ahn NTH 501")]}
    resolver = generate(forward | {"hard_cases": [flag("n2", "complementarity")]}, made_up, made_up)
    assert [(each["pattern"], each["provenance"], each["runs"]) for each in resolver["patterns"]] == [
        ("501", "observed", ["forward", "reversed"]),
        ("Bastogne", "inferred", ["reversed"]),
    ]
    # No sample had the navy's record.
    assert [(each["pattern"], each["tier"]) for each in resolver["ambiguous_patterns"]] == [("NTH", "moderate")]
    assert [(each["soldier_id"], each["flagged_in"], each["agreement"]) for each in resolver["hard_cases"]] == [
        ("n2", "patterns", "order_dependent")
    ]
    meta = resolver["meta"]
    assert meta["hard_cases_by_layer"] == {"collision_position": 0, "complementarity": 1, "structural_ambiguity": 0}
    assert meta["patterns_by_agreement"] == {"robust": 1, "order_dependent": 1}
    assert (meta["component_id"], meta["usage"]["output_tokens"], meta["failed"]) == ("north", 100, [])


def test_the_hierarchy_alone_places_only_what_one_component_has(generate):
    expected = {
        "Gil A/2/501": "north",
        "Gil, 7th Regiment": "south",
        "Gil, 22nd Regiment": "east",
        "Gil, Southern Rifles": "south",
        "Gil, Rifles": "cannot_determine",
        "Gil, 1st Regiment": "cannot_determine",
        "Gil, 3rd Regiment": "cannot_determine",
        "Gil, 12th Regiment": "cannot_determine",
        "Gil, 7 June": "cannot_determine",
    }
    placed = classify(generate(*[Stop("refusal")] * 4), list(expected))
    assert {text: each.target for text, each in zip(expected, placed, strict=True)} == expected


def test_structural_signals_keep_their_provenance_and_a_failed_call_is_listed(generate):
    resolver = generate(*[Stop("refusal")] * 4)
    signals = resolver["differentiators"]["south"]
    assert [
        (each["if_contains"], each["provenance"])
        for each in signals["structural_rules"]
        if "501" in each["if_contains"]
    ] == [
        ('"regiment 12" or "regiment 501" or "501st regiment" or "North"', "inferred"),
        ('"501"', "observed"),
    ]
    assert [(each["if_contains"], each["target"]) for each in signals["conflict_signals"]] == [
        ('"regiment 3" or "3rd regiment"', "south")
    ]
    assert [(each["prompt"], each["call"]) for each in resolver["meta"]["failed"]] == [
        ("patterns", "forward 1"),
        ("patterns", "reversed 1"),
        ("vocabulary", "forward 1"),
        ("differentiators", "south"),
    ]


def test_the_pack_says_how_a_designator_is_spelt(generate, load):
    rule = {"id": "number", "then": {"phrases": "${['Rgt ' + name]}"}}
    pack = load({"extends": "hard_cases", "decisions": {"spellings": {"rules": [rule]}}})
    placed = classify(generate(*[Stop("refusal")] * 4, pack=pack), ["Gil, Rgt 7", "Gil, 7th Regiment"])
    assert [each.target for each in placed] == ["south", "cannot_determine"]


@pytest.mark.parametrize(("target", "message"), [("nort", "did you mean `north`"), ("east", "no record has the label")])
def test_a_bad_target_costs_nothing(api, generate, target, message):
    with pytest.raises(InputError, match=message):
        generate(target=target)
    assert api.requests == []


def test_the_verb_works_in_batches_and_resumes(api, cli, write):
    api.model = careless_model
    command = ["resolver", write("h.json", HIERARCHY), write("r.json", RECORDS), "north", "--out", "north.json"]
    api.say(Stop("max_tokens"))
    cut = cli(*command, "--batch")
    assert (cut.exit_code, "`patterns` (forward 1) is left out" in cut.stderr) == (1, True)
    api.requests.clear()
    assert cli(*command, "--max-tokens", 20_000).exit_code == 0
    assert [kind(request) for request in api.requests] == ["patterns"] * 2
    assert list(json.loads(Path("north.json").read_text())["differentiators"]) == ["south", "east"]
    placed = cli("grounding", "classify", "north.json", write("new.txt", "Hu STH\nIto\n"), "--format", "json")
    assert [row["target"] for row in placed.rows] == ["south", "cannot_determine"]


def test_the_pack_says_how_to_sample_and_to_reconcile(api, generate, load):
    agreement = {"rules": [{"id": "both", "when": "False"}]}
    pack = load({"extends": "hard_cases", "params": {"sample_size": 4}, "decisions": {"run_agreement": agreement}})
    resolver = generate(pack=pack)
    assert shown(api.requests[0]) == ["Ahn", "Dee", "Eze"]
    assert list(resolver["meta"]["patterns_by_agreement"]) == ["order_dependent"]
