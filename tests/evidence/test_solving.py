import json
from itertools import permutations
from pathlib import Path

import pytest
from evidence.items import CRIME, camera, case, door, motive, seen, stay

import groundrules
from groundrules.packs.evidence import CaseError, compare, solve

TIMESHEETS = Path(__file__).parents[2] / "examples/evidence/timesheets.yaml"
FOUR = case(stay("den"), camera("hall"), door("attic"), door("loft"), motive("theo"))


def clue(item="cake", methodTag="grabbed", **more):
    return {"kind": "physical", "item": item, "methodTag": methodTag, **more}


@pytest.mark.parametrize(
    ("a", "b", "contradiction", "level", "rule"),
    [
        ("e1", "e2", True, "HARD_CONTRADICTION", "stay_vs_device_presence"),
        ("e3", "e1", True, "SOFT_TENSION", "stay_vs_movement"),
        ("e3", "e4", False, "NO_CONTRADICTION", "movement_vs_movement"),
        ("e1", "e5", False, "NO_CONTRADICTION", "places_nobody"),
    ],
)
def test_two_items_are_compared_by_id(a, b, contradiction, level, rule):
    assert compare(FOUR, a, b)[:4] == compare(FOUR, b, a)[:4] == (True, contradiction, level, rule)


@pytest.mark.parametrize(
    ("a", "b", "message"), [("e1", "e1", "cannot compare `e1` with itself"), ("e1", "e9", "no item has the id `e9`")]
)
def test_a_comparison_can_fail(a, b, message):
    assert compare(FOUR, a, b) == (False, False, None, None, message)


def test_items_of_a_bad_case_are_not_compared():
    with pytest.raises(CaseError, match=r"`case.evidence\[1\].slice`: the slice `W2.a`"):
        compare(case(stay("den"), camera("hall", slice="W2.a")), "e1", "e2")


def test_no_verdict_lacks_a_level(faults):
    rules = [{"id": "old", "when": "a.place == 'den'", "then": {}}]
    [fault] = faults({"extends": "evidence", "decisions": {"compare": {"rules": rules}}})
    assert "level" in fault.message


CAKE = [
    stay("den"),
    camera("hall", slice="W3.a"),
    camera("hall", slice="W3.b"),
    *(seen(place, "ines") for place in ("den", "hall", "attic")),
    clue("clock", "broke", place="hall", window="W1"),
    clue(place="attic", window="W3", found=True),
    clue(place="kitchen"),
    motive("ines", "revenge"),
    motive("theo", "envy"),
    motive("theo", "greed"),
    motive("theo", "greed"),
]
ANSWERS = ("theo", "theft", "W3", "kitchen", "greed")


def test_a_case_is_solved_without_its_crime():
    solution = solve(case(*CAKE))
    assert (solution[:5], solution.correct, solution.metrics) == (ANSWERS, None, None)


@pytest.mark.parametrize(
    ("change", "correct", "metrics"),
    [
        ({"type": "theft"}, True, (2, 0, True)),
        ({}, True, (2, 0, True)),
        ({"type": "prank"}, False, (2, 0, True)),
        ({"window": "W1"}, False, (2, 0, True)),
        ({"place": "hall"}, False, (2, 0, True)),
        ({"culprit": "ines"}, False, (0, 2, False)),
    ],
)
def test_the_crime_only_scores_the_answers(change, correct, metrics):
    solution = solve(case(*CAKE, crime=CRIME | change))
    assert (solution[:5], solution.correct) == (ANSWERS, correct)
    names = ["culpritHardContradictions", "maxInnocentHardContradictions", "culpritIsMostCaught"]
    assert solution.metrics == dict(zip(names, metrics, strict=True))


def test_a_tie_is_not_most_caught():
    tied = case(stay("den"), camera("hall"), stay("den", "ines"), camera("hall", "ines"), motive("theo"), crime=CRIME)
    solution = solve(tied)
    assert (solution.who, solution.metrics["culpritIsMostCaught"]) == ("theo", False)


def test_free_text_is_not_read():
    gossip = dict.fromkeys(["detail", "hint", "observable"], "ines broke the clock in the hall in W1, out of revenge")
    assert solve(case(*(item | gossip for item in CAKE)))[:5] == ANSWERS


def test_what_no_item_shows_is_not_guessed():
    assert solve(case(stay("den"), camera("hall"), crime=CRIME))[:5] == ("theo", None, None, None, None)


@pytest.mark.parametrize(
    ("items", "answers"),
    [
        ([clue(place="attic", window="W3"), clue(place="den", window="W3")], ("theft", "W3", None)),
        ([clue(place="attic", window="W4"), clue(place="den", window="W3"), door("den", None)], ("theft", "W3", "den")),
        ([clue(place="attic", window="W4", found=True), clue(place="den", window="W3")], ("theft", "W3", "den")),
        ([clue("clock", "broke", place="attic", window="W1"), clue(place="den", window="W3")], (None, None, None)),
    ],
)
def test_the_order_of_the_items_decides_nothing(items, answers):
    items = [*items, motive("theo", "greed"), motive("theo", "envy")]
    assert {solve(case(*order, suspects=["theo"]))[1:5] for order in permutations(items)} == {(*answers, "envy")}


def test_the_alphabet_has_no_letter_case():
    assert solve(case(suspects=["Bo", "ana"])).who == "ana"


def test_the_kind_of_crime_is_a_param():
    pack = groundrules.load("evidence", params={"methods": {"grabbed": "snacking"}})
    assert solve(case(*CAKE), pack=pack).what == "snacking"


def test_time_sheets_are_checked_against_badge_logs(cli):
    [report] = cli("check", "evidence:case", TIMESHEETS, "--format", "json").rows
    assert [(each["severity"], each["data"]["a"], each["data"]["b"]) for each in report["findings"]] == [
        ("warning", "sheet-3", "badge-3"),
        ("warning", "badge-6", "badge-7"),
        ("info", "sheet-2", "badge-2"),
        ("info", "sheet-4", "badge-7"),
    ]


def test_compare_on_the_command_line(cli, write):
    file = write("case.json", FOUR)
    hard = cli("evidence", "compare", file, "e1", "e2", "--format", "json")
    assert hard.exit_code == 0
    assert hard.rows[0].items() >= {"success": True, "contradiction": True, "level": "HARD_CONTRADICTION"}.items()
    unknown = cli("evidence", "compare", file, "e1", "e9", "--format", "json")
    assert (unknown.exit_code, unknown.rows[0]["success"]) == (1, False)
    same = cli("evidence", "compare", file, "e1", "e1")
    assert (same.exit_code, same.stdout, same.stderr) == (1, "", "case.json: error: cannot compare `e1` with itself\n")


def test_a_bad_case_is_reported_and_the_rest_are_solved(cli, write):
    repeated = json.dumps(case(motive("ines"), {**motive("theo"), "id": "e1"}))
    lines = repeated + '\n{"evi\n{"evidence": []}\n'
    text = cli("evidence", "solve", write("cases.jsonl", lines))
    assert text.exit_code == 1
    assert "cases.jsonl:1:" in text.stderr and "[repeated_id]" in text.stderr and "cases.jsonl:2:" in text.stderr
    assert text.stdout == "cases.jsonl:3: who ?, what ?, when ?, where ?, why ?\n"
    rows = cli("evidence", "solve", "cases.jsonl", "--format", "json").rows
    assert [(row["line"], "who" in row) for row in rows] == [(1, False), (2, False), (3, True)]
    assert rows[0]["findings"][0]["pointer"] == "/evidence/1/id"


def test_names_cannot_steer_the_terminal(cli, write):
    result = cli("evidence", "solve", write("case.json", case(suspects=["\x1b[2J"])))
    assert "who \\x1b[2J" in result.stdout


def test_where_no_device_shows_the_scene_witnesses_do():
    marks = [{"kind": "physical", "methodTag": "hid", "window": "W3", "place": place} for place in ("attic", "hall")]
    stranger = seen("hall", None, semantic="presence")
    assert solve(case(*marks)).where is None
    assert solve(case(*marks, stranger)).where == "hall"
    assert solve(case(*marks, stranger, camera("attic", None))).where == "attic"
