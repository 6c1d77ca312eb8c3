import pytest
from lexicons import examples_in

import groundrules
from groundrules.packs.grounding.functions import cues, phrasebook

PACK = groundrules.load("grounding")
CHECK = PACK.checks["differentiators"].bind()
STEPS, WORDS = PACK.params["cues"], PACK.params["words"]
EXAMPLES = examples_in("absence.en.yaml")


def is_refused(condition, check=CHECK):
    signal = {"if_contains": condition, "then": "identifies", "target": "a"}
    undecided = {"condition": "", "recommendation": "cannot_determine"}
    return not check({"positive_signals": [signal], "ambiguous_when": undecided}).ok


@pytest.mark.parametrize("position", range(len(STEPS)))
def test_each_phrase_reads_its_example(position):
    step = STEPS[position]
    for number, phrase in enumerate(step["phrases"]):
        example = EXAMPLES[position, "phrases", number]
        assert example, f"`{phrase}` has no example"
        # It has to be found in what the steps before it leave.
        book = phrasebook([*STEPS[:position], {"means": "this", "phrases": [phrase]}], WORDS)
        assert "this" in [cue["means"] for cue in cues(book, example)], example
        assert is_refused(example) == (step["means"] in ("absence", "default")), example


def test_a_pack_for_another_language(load):
    params = {
        "cues": [{"means": "absence", "phrases": ["{ohne} .+"]}],
        "words": {"ohne": ["ohne", "kein"]},
        "term_lists": {"all_of": ["und"], "any_of": ["oder"], "ordinal_endings": [], "labels": []},
    }
    check = load({"extends": "grounding", "params": params}).checks["differentiators"]
    assert (is_refused("INF ohne ABN", check), is_refused("no ABN", check)) == (True, False)
    [signal] = check({"rules": ["Zug 1 oder 2 oder 3rd und Do or Die -> a"]}).summary["signals"]
    assert signal["terms"] == [["Zug 1", "Zug 2", "3rd"], ["Do or Die"]]


def test_any_pack_can_read_english_terms(load):
    check = {"schema": {"type": "string"}, "rules": [], "summary": {"terms": "condition_terms(doc, 'has ')"}}
    report = load({"checks": {"read": check}}).checks["read"]("has A or B and C")
    assert report.summary["terms"] == [["A", "B"], ["C"]]
