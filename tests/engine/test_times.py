import pytest

from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint

AT, TIME, WAIT = ({"type": "string", "format": name} for name in ("date-time", "time", "duration"))
EVENT = {"type": "object", "required": ["at", "wait"], "properties": {"at": AT, "wait": WAIT, "until": AT}}
DAY = {"type": "string", "format": "date"}
FIELDS = {"day": DAY, "time": TIME, "text": {"type": "string"}, "events": {"type": "array", "items": EVENT}}
SCHEMA = {"type": "object", "required": list(FIELDS), "properties": FIELDS}
DOC = {
    "day": "2026-03-01",
    "time": "10:00:00+02:00",
    "text": "soon",
    "events": [
        {"at": "2026-03-01T08:00:00Z", "wait": "P1D"},
        {"at": "2026-03-01T10:00:00.000+02:00", "wait": "PT24H"},
        {"at": "2026-03-01T09:00:00+05:00", "wait": "P2W"},
    ],
}
LETS = {"a": "doc.events[0]", "b": "doc.events[1]", "c": "doc.events[2]", "events": "doc.events"}


def summing(expression):
    return {"checks": {"c": {"schema": SCHEMA, "let": LETS, "summary": {"it": expression}}}}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("[a.at == b.at, a.at != c.at, c.at < a.at, a.at <= b.at, a.at < b.at]", [True, True, True, True, False]),
        ("[a.at in [b.at], a.at in [e.at for e in events[1:]], b.at in ['2026-03-01T08:00:00Z']]", [True] * 3),
        ("[a == b, a in events[1:], [a.at] == [b.at], {'x': a.wait} == {'x': b.wait}]", [True] * 4),
        ("[a.until == b.at, a.until == b.until, a.until is None, a.at == doc.text]", [False, True, True, False]),
        ("[doc.day == '2026-03-01T00:00:00Z', doc.day > '2026-03-01T01:00:00+05:00', doc.day < '2026-04']", [True] * 3),
        ("[doc.day in ['2026-03-01T02:00:00+02:00'], doc.day < '2026-03-01T00:00:00Z']", [True, False]),
        ("(a.until or b.at) == a.at", True),
        ("[len(unique(events)), len(unique([e.at for e in events])), len(unique(events, by=['wait']))]", [2, 2, 2]),
        ("[len(pairs(events, by=['at'])), len(group(events, by=['at', 'wait', 'until']))]", [1, 2]),
        ("[e is None for e in previous(events, by=['at'])]", [True, False, True]),
        ("[min(e.at for e in events), max(e.wait for e in events)]", ["2026-03-01T09:00:00+05:00", "P2W"]),
        ("[e.wait for e in sorted(events, by=['-wait'])]", ["P2W", "P1D", "PT24H"]),
        ("[doc.time == '08:00:00Z', doc.time < '09:00:00Z', doc.time > '07:59']", [True] * 3),
        ("[c.wait <= 'P7D', c.wait == 'P14D', c.wait < 'P1M', c.wait < 'PT337H']", [False, True, True, True]),
        ("a.at < '2026-03-01T08:00:00.000000001Z'", True),
        ("[a.at > '0000-01-01T00:00:00Z', a.at > '2016-12-31T23:59:60Z', a.at > '2026-03-01']", [True] * 3),
        ("seconds_between('2026-03-01T08:00:00.1Z', '2026-03-01T08:00:00.3Z')", 0.2),
        ("[year(c.at), month(c.at), day('2026-03-31T23:00:00-05:00')]", [2026, 3, 31]),
    ],
)
def test_times_are_times(load, expression, value):
    report = load(summing(expression)).checks["c"](DOC)
    assert (report.findings, report.summary) == ([], {"it": value})


@pytest.mark.parametrize(
    "expression", ["c.wait < doc.text", "max(c.wait, 'P1M') <= 'P30D'", "max(c.wait, 'P1M', 'P30D')"]
)
def test_what_has_no_order_is_an_error(load, expression):
    [finding] = load(summing(expression)).checks["c"](DOC).findings
    assert finding.is_failure


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("a.wait <= '7 days'", "`7 days` is not an ISO 8601 duration"),
        ("doc.time in ['9am']", "`9am` is not an ISO 8601 time of day"),
        ("a.at < doc.time", "a `date-time` cannot be compared with a `time`"),
        ("a.at == a.wait", "a `date-time` cannot be compared with a `duration`"),
    ],
)
def test_what_can_never_be_compared_does_not_load(faults, expression, message):
    assert [fault.message for fault in faults(summing(expression))] == [message]


def deciding(*whens, **inputs):
    rules = [{"id": f"r{n}", "says": "So.", "when": when, "then": {}} for n, when in enumerate(whens)]
    return {"decisions": {"d": {"inputs": inputs, "outputs": {}, "rules": rules, "otherwise": {"then": {}}}}}


@pytest.mark.parametrize(
    ("schema", "first", "second"),
    [
        (AT, "x <= '2026-03-01T08:00:00Z'", "x in ['2026-03-01T10:00:00+02:00']"),
        (TIME, "x < '09:00Z'", "x == '10:00+02:00'"),
    ],
)
def test_the_solver_has_the_same_times(load, schema, first, second):
    [remark] = lint(load(deciding(first, second, x=schema)))
    assert (remark.code, remark.rule) == ("unreachable", "r1") and remark.example


def test_the_solver_finds_durations_that_differ_or_have_no_order(load):
    old, new = (load(deciding(when, x=WAIT)) for when in ("x <= 'P7D'", "x <= 'P30D'"))
    assert {"x": "P30D"} in [change.example for change in diff(old, new)]
    assert [remark.example for remark in lint(new) if remark.code == "failure"] == [{"x": "P1M"}]


def test_a_large_table_finds_a_time_however_it_is_written(load):
    table = load(deciding(*(f"x == '2026-03-{day:02}T08:00:00Z'" for day in range(1, 31)), x=AT)).decisions["d"]
    assert table(x="2026-03-30T10:00:00+02:00").rule == "r29"


ANY_TIME = {"anyOf": [AT, DAY, TIME, WAIT]}


def comparing(expression, item=ANY_TIME):
    return {"checks": {"c": {"schema": {"type": "array", "items": item}, "summary": {"it": expression}}}}


@pytest.mark.parametrize(
    ("one", "other", "are_equal"),
    [
        ("2026-03-01T10:00:00+02:00", "2026-03-01T08:00:00Z", True),
        ("2026-03-01", "2026-03-01T00:00:00Z", True),
        ("10:00:00+02:00", "08:00:00Z", True),
        ("P1D", "PT24H", True),
        ("P1D", "P2D", False),
        ("1970-01-01T08:00:00Z", "08:00:00Z", False),
        ("PT8H", "08:00:00Z", False),
    ],
)
def test_each_of_several_formats_is_compared_as_what_it_is(load, one, other, are_equal):
    tests = f"[doc[0] == doc[1], doc[0] in doc[1:], doc[:1] == doc[1:], len(unique(doc)) == 1, doc[0] == '{other}']"
    assert load(comparing(tests)).checks["c"]([one, other]).summary == {"it": [are_equal] * 5}


def test_several_formats_have_an_order_only_within_a_kind(load, faults):
    check = load(comparing("[doc[0] <= 'P7D', sorted(doc)]")).checks["c"]
    assert check(["P30D", "P7D"]).summary == {"it": [False, ["P7D", "P30D"]]}
    assert "the time `08:00:00Z` and the duration `P7D` have no order" in check(["08:00:00Z"]).findings[0].message
    assert "`soon` is not an ISO 8601" in faults(comparing("doc[0] == 'soon'"))[0].message


def test_a_decimal_beside_a_duration_is_still_a_number(load):
    check = load(comparing("len(unique(doc))", {"anyOf": [WAIT, {"type": "string", "format": "decimal"}]})).checks["c"]
    assert check(["1.0", "1.00", "P1D", "PT24H"]).summary == {"it": 2}


@pytest.mark.parametrize("schema", [ANY_TIME, {"anyOf": [AT, TIME]}])
def test_the_solver_calls_no_rule_unreachable_that_another_format_reaches(load, schema):
    pack = load(deciding("x == '1970-01-01T08:00:00Z'", "x == '08:00:00Z'", x=schema))
    assert pack.decisions["d"](x="10:00:00+02:00").rule == "r1"
    assert "unreachable" not in [remark.code for remark in lint(pack)]
