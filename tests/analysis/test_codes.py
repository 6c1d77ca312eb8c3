"""Ranges of codes, such as postcodes, whose schema has a pattern."""

from bisect import bisect
from itertools import combinations, product

import pytest

from groundrules.analysis.lint import lint
from groundrules.analysis.solver.codes import following, is_none_between
from groundrules.analysis.solver.limits import admits
from groundrules.analysis.tables import table

TEXTS = sorted("".join(each) for size in range(5) for each in product("-019AB", repeat=size))


@pytest.mark.parametrize(
    "pattern", [r"^[AB][01]$", r"^[A-B]{1,2}-?[019]$", r"^(A|AB|9)(?:-[0-1])?$", r"^(A?B?){2}$", r"^[9A-]\-1{0,2}$"]
)
def test_the_following_string_is_the_next_that_the_schema_accepts(pattern):
    limits, expected = frozenset([("pattern", pattern)]), None
    for text in reversed(TEXTS):
        assert following(limits, text) == expected
        expected = text if admits(limits, text) else expected


@pytest.mark.parametrize(
    "pattern",
    ["^A", "A$", "^A|B$", "^A+$", "^A{1,}$", "^[^A]$", "^(?i)a$", r"^\w$", "^.$", "^[[:alpha:]]$", "^(A|B|CD){99}$"],
)
def test_nothing_is_claimed_of_other_patterns(pattern):
    assert not is_none_between(frozenset([("pattern", pattern)]), "\U0010ffff", None)


def remarks(load, schema, conditions, **more):
    rules = [{"id": f"r{n}", "says": "So.", "when": when, "then": {}} for n, when in enumerate(conditions)]
    decision = {"inputs": {"zip": {"type": "string", **schema}}, "outputs": {}, "rules": rules, **more}
    return [(each.code, each.rule, each.example) for each in lint(load({"decisions": {"d": decision}}))]


@pytest.mark.parametrize("large", [0, 200])
@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (["'50000' <= zip <= '99999'"], []),
        (["'51000' <= zip <= '99999'"], [("gap", None, {"zip": "50000"})]),
        (["'50000' <= zip <= '99998'"], [("gap", None, {"zip": "99999"})]),
        (["starts_with(zip, 'A')", "zip >= '5'"], [("unreachable", "r2", None)]),
    ],
)
def test_ranges_of_postcodes(load, monkeypatch, large, last, expected):
    monkeypatch.setattr(table, "_LARGE", large)
    conditions = ["'00000' <= zip <= '19999'", "'20000' <= zip <= '49999'", *last]
    assert remarks(load, {"pattern": r"^\d{5}$"}, conditions) == expected


def test_a_gap_among_strings_of_one_length(load):
    [(code, _, example)] = remarks(load, {"minLength": 5, "maxLength": 5}, ["zip <= '49999'", "zip >= '51000'"])
    assert code == "gap" and "49999" < example["zip"] < "51000"


def test_no_string_goes_on_past_its_greatest_length(load):
    conditions = ["zip <= 'US'", "starts_with(zip, 'USA')", "zip >= 'UT'"]
    assert remarks(load, {"maxLength": 2}, conditions) == [("unreachable", "r1", None)]
    assert [code for code, _, _ in remarks(load, {"maxLength": 3}, conditions)] == ["gap"]


def test_an_unsettled_pair_does_not_hide_a_later_overlap(load):
    conditions = ["matches(zip, '^a')", "matches(zip, '^b')", "zip == 'z'", "zip in ['y', 'z']"]
    found = remarks(load, {}, conditions, hit="unique", otherwise={"then": {}})
    assert found == [("unproved", None, None), ("overlap", "r3", {"zip": "z"})]


@pytest.mark.parametrize("missing", list(combinations(["A", "A1", "A2", "B", "B1", "B2"], 3))[::3])
def test_every_gap_is_shown(load, missing):
    codes = [code for code in ["A", "A1", "A2", "B", "B1", "B2", "C", "C1", "C2"] if code not in missing]
    found = remarks(load, {"pattern": "^[A-C][12]?$"}, [f"'{code}' <= zip <= '{code}'" for code in codes])
    runs = {bisect(codes, code) for code in missing}
    assert sorted(bisect(codes, example["zip"]) for _, _, example in found) == sorted(runs)
