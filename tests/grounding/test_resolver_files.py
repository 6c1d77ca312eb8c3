"""Resolvers whose sections have a `status`, and rules in the words that models write them in."""

import pytest

import groundrules
from groundrules.packs.grounding import CANNOT_DETERMINE, Classifier

PACK = groundrules.load("grounding")
RESOLVER = {
    "meta": {"component_id": "north_depot", "tier": "sparse"},
    "structure": {"status": "complete", "valid_bays": [1, 2]},
    "patterns": {
        "status": "complete",
        "entries": {
            "NTH | N-DEP": {"means": "site=North Depot", "tier": "robust"},
            "SD": {"means": "A suffix that the South Depot uses.", "tier": "strong"},
            "Bay": {"means": "Bay/Shelf/Bin", "tier": "robust"},
        },
    },
    "vocabulary": {"status": "complete", "moderate": ["frost"], "discovered_aliases": ["Icebox"], "reason": "x"},
    "exclusions": {
        "structural": {"status": "complete", "rules": [{"if": "contains 'ferry' or 'quay'", "then": "exclude"}]},
        "value_based": {"status": "not_generated"},
        "rules": [{"if_contains": "tram", "then": "exclude"}, {"if_depth": 3, "then": "exclude"}],
    },
    "differentiators": {
        "vs_south_depot": {"status": "complete", "rules": ["Contains 'palm' -> South Depot"], "notes": "Few."},
        "vs_east_depot": {"status": "rival_undersampled", "not_generated": ["rules"]},
    },
}
CLASSIFIER = Classifier(RESOLVER, pack=PACK)


@pytest.mark.parametrize(
    ("record", "target", "scores"),
    [
        ("N-DEP bay 1", "north_depot", {"north_depot": 2.5}),
        ("Icebox frost", "north_depot", {"north_depot": 3.5}),
        ("palm SD", "south_depot", {"south_depot": 3.5}),
        ("Icebox quay", CANNOT_DETERMINE, {"north_depot": 0}),
        ("Icebox tram", CANNOT_DETERMINE, {"north_depot": 0}),
        ("Bay 2", CANNOT_DETERMINE, {}),
    ],
)
def test_each_section_scores(record, target, scores):
    [placed] = CLASSIFIER([record])
    assert (placed.target, placed.scores) == (target, scores)


def test_a_pattern_that_names_no_component_is_reported():
    assert [each.condition for each in CLASSIFIER.unscored] == ["Bay"]


def test_sections_that_were_not_generated_are_read():
    empty = {"status": "not_generated", "reason": "too few records"}
    rivals = {"generation_mode": "hierarchy_only", "note": "It has no rivals."}
    resolver = RESOLVER | {"patterns": empty, "vocabulary": empty | {"known_aliases": ["North"]}, "exclusions": empty}
    assert [each.condition for each in Classifier(resolver | {"differentiators": rivals}, pack=PACK).signals] == [
        "North"
    ]


@pytest.mark.parametrize(
    "change",
    [
        {"vocabulary": {"storng": ["Icebox"]}},
        {"patterns": {"status": "complete", "entries": {"NTH": {"means": "north"}}}},
        {"differentiators": {"vs_south": {"rule": []}}},
        {"differentiators": {"vs_south": {"status": "complete", "rules": "palm -> south"}}},
    ],
)
def test_a_damaged_section_is_refused(change):
    with pytest.raises(groundrules.InputError):
        Classifier(RESOLVER | change, pack=PACK)


@pytest.mark.parametrize(
    ("rule", "terms", "target"),
    [
        ("Contains the abbreviation 'ND' or the old nickname 'Icebox' -> north", [["ND", "Icebox"]], "north"),
        ("Text contains a cold-store term like 'frost', or 'ice' -> north", [["frost", "ice"]], "north"),
        ("the shelf number 5 -> north", [["the shelf number 5"]], "north"),
        ("The code 'ND' belongs to the North Depot, not a Southern one.", [["ND"]], "North Depot"),
        ("If text contains the word 'palm', it is the South Depot.", [["palm"]], "South Depot"),
        ("'ND' indicates north, while 'SD' indicates south.", [], "south"),
        ("Contains a term near to 'ice' -> north", [], "north"),
    ],
)
def test_how_a_rule_is_worded(rule, terms, target):
    report = PACK.checks["differentiators"]({"rules": [rule]})
    [signal] = report.summary["signals"]
    assert (report.ok, signal["terms"], signal["target"]) == (True, terms, target)


@pytest.mark.parametrize(
    "rule", ["A record without 'ND' belongs to the South Depot, not the North.", "No 'ND' indicates south."]
)
def test_a_sentence_that_turns_on_absence_is_still_refused(rule):
    assert [each.rule for each in PACK.checks["differentiators"]({"rules": [rule]}).findings] == ["absence_rule"]
