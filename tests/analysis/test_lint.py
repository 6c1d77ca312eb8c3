import os
from random import Random

import pytest

import groundrules
from groundrules.analysis.lint import lint
from groundrules.analysis.solver import search
from groundrules.analysis.tables import table
from groundrules.analysis.tables.conditions import Columns
from groundrules.spec.roots import built_in_names

NUMBER, INTEGER, STRING = {"type": "number"}, {"type": "integer"}, {"type": "string"}
DATE = {"type": "string", "format": "date"}
TIME = {"type": "string", "format": "date-time"}
COUNTS = {"type": "array", "minItems": 1, "items": {**INTEGER, "minimum": 0}}
LINES = {"type": "array", "items": {"type": "object", "required": ["price"], "properties": {"price": NUMBER}}}


@pytest.fixture
def remarks(load):
    def remarks(schema, conditions, params={}, **more):  # noqa: B006
        rules = [{"id": f"r{n}", "says": "So.", "when": when, "then": {"v": n}} for n, when in enumerate(conditions)]
        decision = {"inputs": {"x": schema}, "outputs": {"v": NUMBER}, "rules": rules, **more}
        return lint(load({"params": params, "decisions": {"d": decision}}))

    return remarks


def summary(remarks):
    return [(each.code, each.rule, each.example and each.example["x"]) for each in remarks]


@pytest.mark.parametrize(
    ("schema", "conditions", "gap"),
    [
        (INTEGER, ["x < 5", "x > 5"], 5),
        (INTEGER, ["x <= 5", "x >= 6"], None),
        (NUMBER, ["x <= 5", "x >= 6"], 5.5),
        (NUMBER, ["x < 0.1", "x > 0.1"], 0.1),
        ({**NUMBER, "multipleOf": 0.01}, ["x <= 9.99", "x >= 10"], None),
        (NUMBER, ["x + 10 <= 100", "x > 90"], None),
        (NUMBER, ["x * 0.1 <= 0.3", "x > 3"], None),
        (NUMBER, ["x * 0.1 < 0.3", "x > 3"], 3),
        (DATE, ["x <= '2026-01-31'", "x >= '2026-02-01'"], None),
        (DATE, ["x <= '2028-02-28'", "x >= '2028-03-01'"], "2028-02-29"),
        ({"type": ["boolean", "null"]}, ["x", "x == False", "x is None"], None),
        (LINES, ["any(l.price > 5 for l in x)", "all(l.price <= 5 for l in x)"], None),
        (TIME, ["x < '2026-01-01T00:00:00Z'", "x == '2026-01-01T01:00:00+01:00'", "x > '2026-01-01'"], None),
        (LINES, ["len(x) < 9", "len(x) > 9"], [{"price": 0}] * 9),
        ({**STRING, "pattern": "^(A|B)-0{3}$"}, ["starts_with(x, 'B')"], "A-000"),
    ],
)
def test_gaps(remarks, schema, conditions, gap):
    assert summary(remarks(schema, conditions)) == ([] if gap is None else [("gap", None, gap)])


def test_an_overlap_names_both_rules(remarks):
    [overlap] = remarks(NUMBER, ["x <= 2", "x >= 2"], hit="unique")
    assert (overlap.severity, overlap.example) == ("error", {"x": 2})
    assert overlap.message == "the rules `r0` and `r1` both hold for some inputs"


@pytest.mark.parametrize(
    ("schema", "conditions"),
    [
        (NUMBER, ["x > 5", "x > 9"]),
        (STRING, ["starts_with(x, 'A')", "starts_with(x, 'AB')"]),
        (LINES, ["any(l.price > 5 for l in x)", "len([l for l in x if l.price > 9]) > 0"]),
        (DATE, ["days_between(x, '2026-01-31') > 30", "x < '2025-06-01'"]),
    ],
)
def test_a_shadowed_rule_comes_with_an_input_that_another_takes(remarks, schema, conditions):
    [dead] = remarks(schema, conditions, otherwise={"then": {"v": 9}})
    assert (dead.code, dead.severity, dead.rule) == ("unreachable", "error", "r1")
    assert dead.message.endswith("as `r0` takes this one") and dead.example


def test_the_conditions_of_a_schema_count(remarks):
    schema = {"type": "object", "properties": {"a": INTEGER, "b": INTEGER}, "dependentRequired": {"a": ["b"]}}
    found = remarks(schema, ["x.a is not None and x.b is None"], otherwise={"then": {"v": 9}})
    assert summary(found) == [("unreachable", "r0", None)]


def test_a_key_that_is_an_input(remarks):
    schema = {
        "type": "object",
        "required": ["k", "m"],
        "properties": {"k": STRING, "m": {"additionalProperties": INTEGER, "type": "object"}},
    }
    found = remarks(schema, ["x.k in x.m", "x.m[x.k] == 3", "True"])
    assert summary(found) == [("unreachable", "r1", {"k": "k", "m": {"k": 3}})]


def test_a_whole_number_is_written_in_one_way(remarks):
    assert [each.code for each in remarks({"enum": [0, 1]}, ["str(x) == '0.0'", "True"])] == ["unreachable"]


def test_a_rule_that_a_param_turns_off_is_only_a_warning(remarks):
    [off] = remarks(NUMBER, ["params.strict and x > 1", "True"], params={"strict": False})
    assert (off.code, off.severity) == ("unreachable", "warning")


def test_a_rule_that_can_fail(remarks):
    assert summary(remarks(INTEGER, ["10 / x > 1", "True"])) == [("failure", "r0", 0)]
    assert ("failure", "r0", 0) in summary(remarks(NUMBER, ["10 // x > 1", "True"]))
    cheapest = "[line.price for line in sorted(x, by=['price'])][0] > 0"
    assert any("whether `r0` never fails" in each.message for each in remarks(LINES, [cheapest, "True"]))


@pytest.mark.parametrize(
    ("schema", "rule", "when", "expected"),
    [
        (NUMBER, "x > 5", "x > 9", []),
        (COUNTS, "max(x) > 5", "any(n > 5 for n in x)", []),
        (COUNTS, "sum(x) > 5", "any(n > 5 for n in x)", []),
        ({"enum": ["SE-1", "DK-1"]}, "x[:2] == 'SE'", "True", [("invariant", "error", {"x": "DK-1"})]),
        (NUMBER, "x > 5", "x >= 5", [("invariant", "error", {"x": 5})]),
        (NUMBER, "x > 5", "x > 9 and x < 3", [("vacuous", "warning", None)]),
        (STRING, "not matches(x, '^a[0-9]+z')", "True", [("invariant", "error", {"x": "a0z"})]),
        # It is true, but only a solver that knew regular expressions could tell.
        (STRING, "matches(x, 'a')", "matches(x, 'ab')", [("unproved", "error", None)]),
    ],
)
def test_invariants(remarks, schema, rule, when, expected):
    found = remarks(schema, [rule, "True"], invariants=[{"id": "i", "when": when, "always": "rule == 'r0'"}])
    assert [(each.code, each.severity, each.example) for each in found] == expected


def test_an_invariant_that_runs_out_of_time_fails(remarks, monkeypatch):
    monkeypatch.setattr(search, "SECONDS_A_QUESTION", 0.05)
    schema = {"type": "object", "required": [*"abc"], "properties": {n: {**INTEGER, "minimum": 1} for n in "abc"}}
    invariant = {"id": "fermat", "always": "x.a * x.a * x.a + x.b * x.b * x.b != x.c * x.c * x.c"}
    assert [(each.code, each.severity) for each in remarks(schema, ["True"], invariants=[invariant])] == [
        ("unproved", "error")
    ]


def test_slack(load):
    pack = load("""
        params: {spare: 1, shown: 2}
        terms:
          idle: {a: Unused.}
          kind: {a: Used by a schema.}
        define:
          unasked(x): x > 1
        checks:
          c:
            schema: {type: array, items: {$ref: kind}}
            rules:
              - {id: silent, require: len(doc) > 0}
              - id: late
                says: Ticket #4 is late
              - id: remarked
                says: This one is whole. # A comment.
        prompts:
          p: {user: {text: "{{ params.shown }}"}}
    """)
    assert [(each.code, each.rule, each.span.line) for each in lint(pack)] == [
        ("unused", "spare", 4),
        ("unused", "idle", 6),
        ("unused", "unasked", 9),
        ("no_says", "silent", 14),
        ("unsatisfiable", "late", 15),
        ("cut_sentence", "late", 16),
    ]


def test_a_schema_that_the_jsonschema_package_refuses(load):
    [remark] = lint(load({"schemas": {"word": {"type": "string", "pattern": r"^\p{L}+$"}}}))
    assert (remark.code, remark.severity) == ("schema", "error")


@pytest.mark.parametrize("name", built_in_names())
def test_the_built_in_packs_are_proved(name):
    assert lint(groundrules.load(name)) == []


def test_counting_a_sighting_as_a_claim_makes_two_witnesses_hard(load):
    pack = load({"extends": "evidence", "define": {"is_stay(f)": "f.claimType == 'STAY'"}})
    [broken] = [remark for remark in lint(pack) if remark.rule == "two_witnesses_never_hard"]
    a, b = broken.example["a"], broken.example["b"]
    assert (broken.code, a["source"], b["source"]) == ("invariant", "testimony", "testimony")
    assert not a.get("ownWord") and not b.get("ownWord")
    assert pack.decisions["compare"](a=a, b=b).out == {"level": "HARD_CONTRADICTION"}
    assert groundrules.load("evidence").decisions["compare"](a=a, b=b).out == {"level": "SOFT_TENSION"}


@pytest.mark.parametrize(
    ("schema", "conditions", "ranges"),
    [
        (INTEGER, ["x < 5", "5 < x < 20", "x > 22"], {"x == 5", "20 <= x <= 22"}),
        (NUMBER, ["0 <= x <= 5", "6 <= x < 9"], {"x < 0", "5 < x < 6", "x >= 9"}),
        (TIME, ["x < '2026-01-01'", "x > '2026-02-01T09:00:00Z'"], {"'2026-01-01' <= x <= '2026-02-01T09:00:00Z'"}),
        ({"enum": ["a", "b", "c"]}, ["x == 'a'"], {"x in ['b', 'c']"}),
        (STRING, ["x in ['a', 'b']"], {"x not in ['a', 'b']"}),
        (COUNTS, ["x[0] < len(x)", "len(x) > 3"], {"not x[0] < len(x) and len(x) <= 3"}),
        (
            {"type": "object", "required": ["n"], "properties": {"n": INTEGER, "vip": {"type": "boolean"}}},
            ["x.vip", "x.n > 10"],
            {"not x.vip and x.n <= 10"},
        ),
    ],
)
def test_every_gap_is_a_range(remarks, schema, conditions, ranges):
    assert {each.message.split("`")[3] for each in remarks(schema, conditions)} == ranges


def test_gaps_stop_at_twenty(remarks):
    found = remarks(INTEGER, [f"{3 * n} <= x < {3 * n + 2}" for n in range(30)])
    assert [each.code for each in found] == ["gap"] * 20 + ["unproved"]


@pytest.mark.parametrize(("hit", "code"), [("first", "unreachable"), ("unique", "overlap")])
def test_many_repeated_rules_are_one_remark(remarks, hit, code):
    [remark] = remarks(INTEGER, ["x < 0", "x >= 0"] * 20, hit=hit)
    assert (remark.code, remark.rule, len(remark.rules)) == (code, "r2", 38)


def test_a_large_table_has_the_same_faults_as_a_small_one(remarks):
    bands = [f"{10 * n} <= x < {10 * n + 10}" for n in range(210)]
    assert summary(remarks(INTEGER, [*bands, "x == 55", "True"])) == [("unreachable", "r210", 55)]
    found = remarks(INTEGER, [*bands, "2099 <= x"], hit="unique", otherwise={"then": {"v": 0}})
    assert summary(found) == [("overlap", "r210", 2099)]


FIELDS = {
    "e": ({"enum": ["a", "b", "c", None]}, ["x.e == 'a'", "x.e != 'b'", "x.e in ['a', 'c']", "x.e"]),
    "n": ({**INTEGER, "minimum": 1, "maximum": 9}, ["x.n < {i}", "x.n >= {i}", "{i} < x.n", "x.n == {i}.5"]),
    "c": ({**NUMBER, "multipleOf": 0.5}, ["x.c <= {i}", "x.c >= {i}.5", "x.c not in [{i}, 0]"]),
    "w": ({"type": ["number", "null"]}, ["x.w is None", "(x.w is not None and x.w > {i})", "(x.w or 0) <= {i}"]),
    "s": (STRING, ["x.s == 'k{i}'", "starts_with(x.s, 'k')", "x.s < 'k{i}'", "not x.s"]),
    "d": (DATE, ["x.d <= '2026-01-0{i}'", "x.d >= '2026-01-0{i}'"]),
    "t": (TIME, ["x.t <= '2026-01-0{i}'", "x.t > '2026-01-0{i}T01:00:00+01:00'", "x.t == '2026-01-0{i}'"]),
    "m": ({**INTEGER, "minimum": 0, "maximum": 4}, ["x.m * 2 > {i}", "x.m + 1 <= {i}", "x.m < 2"]),
    "o": (
        {"type": ["object", "null"], "properties": {"f": {"type": "boolean"}}},
        ["x.o is None", "(x.o is not None and x.o.f)", "(x.o is not None and x.o.f == False)"],
    ),
}


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 6))))
def test_the_boxes_agree_with_the_solver(seed, remarks, monkeypatch):
    random = Random(seed)
    names = random.sample(sorted(FIELDS), 2)
    schema = {"type": "object", "required": names, "properties": {name: FIELDS[name][0] for name in names}}

    def test():
        return random.choice(["{}", "{}", "not ({})"]).format(
            random.choice(FIELDS[random.choice(names)][1]).format(i=random.randint(1, 9))
        )

    def faults():
        found = remarks(schema, conditions, hit=hit)
        return {(each.code, each.rule) for each in found if each.code != "unproved"}

    conditions = [random.choice(["{} and {}", "{} and {} and {}", "{} and ({} or {})"]) for _ in range(10)]
    conditions = [each.format(test(), test(), test()) for each in conditions]
    hit = random.choice(["first", "first", "unique"])
    monkeypatch.setattr(table, "_LARGE", 0)
    by_boxes = faults()
    monkeypatch.setattr(Columns, "condition", lambda *_: None)
    assert by_boxes == faults()


def test_a_length_is_bounded_only_where_it_is_of_a_list(remarks):
    schema = {"type": ["array", "string"], "maxItems": 2}
    assert remarks(schema, ["is_list(x) and len(x) > 1", "is_string(x) and len(x) > 5", "True"]) == []


def test_a_large_table_of_overlapping_rules(remarks):
    random = Random(0)
    bands = [range(low, low + random.randint(1, 9)) for low in random.sample(range(300), 210)]
    found = remarks(INTEGER, [f"{band.start} <= x < {band.stop}" for band in bands])
    dead = [f"r{n}" for n, band in enumerate(bands) if set(band) <= set().union(*bands[:n])]
    assert [remark.rule for remark in found if remark.code == "unreachable"] == dead
    uncovered = set(range(-1, 310)).difference(*bands)
    gaps = [remark.example["x"] for remark in found if remark.code == "gap"]
    assert len(gaps) == sum(x - 1 not in uncovered for x in uncovered)
    assert not any(x in band for x in gaps for band in bands)
