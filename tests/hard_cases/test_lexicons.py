import pytest
from hard_cases.samples import PACK, component, reading
from lexicons import examples_in

import groundrules
from groundrules.documents.plain import plain
from groundrules.functions.regex import matches
from groundrules.spec.params import overridden

# It has every level that the notation names.
HIERARCHY = {
    "components": {
        "foot": component(regiment=[2, 3, 21, 101], battalion=[1, 2, 3], company=["A", "E"]),
        "horse": component(division=[1], brigade=[2], squadron=[2], platoon=[3]),
        "office": component(department=[2], building=[1, "North"], floor=[3], room=[21]),
    }
}


@pytest.mark.parametrize("name", ["notation.en.yaml", "path_reading.en.yaml"])
def test_each_entry_reads_its_example(name):
    for path, example in examples_in(name).items():
        assert example, f"{path} has no example"
        text, expected = example.split(" -> ")
        assert reading(HIERARCHY, text) == expected, path


@pytest.mark.parametrize("topic", ["transfer", "quality"])
def test_each_word_catches_its_reason(topic):
    for (position,), reason in examples_in(f"{topic}.en.yaml").items():
        word = PACK.params[f"{topic}_words"][position]
        assert reason and matches(reason.lower(), rf"\b(?:{word})"), word
        report = PACK.checks["flags"]({"hard_cases": [{"soldier_id": 1, "layer": "complementarity", "reason": reason}]})
        assert [finding.rule for finding in report.findings] == [f"{topic}_flagged"], reason


@pytest.mark.parametrize(
    ("change", "text", "usual", "changed"),
    [
        ({"adjustments": {"word_first": -1}}, "Regt 3 Bn", "regiment 3", "battalion 3"),
        ({"digits": {"chained": 5}}, "3-A-12345", "", "? 12345"),
        ({"digits": {"chained": 20}}, "3-A-36123456", "", "? 36123456"),
        ({"words_between": 0}, "3rd Parachute Regiment", "regiment 3", "regiment|battalion|platoon|floor 3"),
        ({"number_joiners": ["und"]}, "Regiment Twenty und One", "? Regiment Twenty", "regiment 21"),
        ({"vowels": ""}, "Regement 21", "regiment 21", "regiment|room 21"),
    ],
)
def test_how_a_path_is_read_is_a_param(change, text, usual, changed):
    policy = overridden("path_reading", plain(PACK.params["path_reading"]), change)
    assert (reading(HIERARCHY, text), reading(HIERARCHY, text, policy)) == (usual, changed)


def test_the_checks_go_by_that_param():
    pack = groundrules.load("hard_cases", params={"path_reading": {"weights": {"unknown": -30}}})
    records = [{"soldier_id": 1, "text": "Regt 9"}]
    assert [len(each.checks["assess"](records, hierarchy=HIERARCHY).findings) for each in (PACK, pack)] == [1, 0]
