"""A pydantic model, its own schema, and the JSON that is written for it."""

import pickle
from datetime import datetime, time, timedelta
from decimal import Decimal

import pydantic
import pytest

from groundrules import InputError
from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint

OLD_PATTERN = {"type": "string", "pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"}
NEW_PATTERN = {"type": "string", "pattern": r"^-?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]{1,2}0*)?|0E[+-][1-9][0-9]*)$"}
NUMBER_OR_TEXT = {"anyOf": [{"type": "number"}, {"type": "string"}]}
DECIMALS = [
    NUMBER_OR_TEXT,
    {"anyOf": [{"type": "number"}, OLD_PATTERN]},
    OLD_PATTERN,
    NEW_PATTERN,
    {"type": "string", "format": "decimal"},
]


class Line(pydantic.BaseModel):
    amount: Decimal


class Bill(pydantic.BaseModel):
    lines: list[Line]
    fees: list[Decimal]
    total: Decimal
    zero: Decimal
    tip: Decimal | None = None


BILL = {"lines": [{"amount": "10.10"}, {"amount": "9.2"}], "fees": ["0.1", "0.20"], "total": "19.30", "zero": "0.00"}
SUMMARY = {
    "sum(l.amount for l in doc.lines) == doc.total": True,
    "[sum(doc.fees), doc.total * 2, -doc.total, doc.total + doc.total]": [0.3, 38.6, -19.3, 38.6],
    "[round(doc.total), int(doc.total), float(doc.total), abs(doc.total)]": [19, 19, 19.3, 19.3],
    "[doc.total == 19.3, doc.total == '19.3', doc.total in [19.3], 0.2 in doc.fees]": [True] * 4,
    "[doc.fees == [0.1, 0.2], doc.lines[0] == {'amount': 10.1}, doc.total != 'none']": [True] * 3,
    "[doc.lines[1].amount < doc.lines[0].amount, doc.total > '9', 5 < doc.total <= 19.3]": [True] * 3,
    "[float(l.amount) for l in sorted(doc.lines, by=['amount'])]": [9.2, 10.1],
    "[max(l.amount for l in doc.lines) + 0, min(doc.total, 100) + 0]": [10.1, 19.3],
    "len(unique([doc.total, 19.3]))": 1,
    "[not doc.zero, 1 if doc.zero else 2, (doc.zero or 5) + 1, (doc.tip or 0) + 1]": [True, 2, 6, 1],
    "[doc.tip is not None and doc.tip > 1, doc.tip == 0, not (doc.tip and doc.tip > 1)]": [False, False, True],
}


def bill_schema(decimal):
    line = {"type": "object", "required": ["amount"], "properties": {"amount": decimal}}
    lists = {"lines": {"type": "array", "items": line}, "fees": {"type": "array", "items": decimal}}
    tip = {"anyOf": [*decimal.get("anyOf", [decimal]), {"type": "null"}]}
    fields = {**lists, "total": decimal, "zero": decimal, "tip": tip}
    return {"type": "object", "required": list(BILL), "properties": fields}


def summing(schema, expressions, **more):
    summary = {f"n{number}": text for number, text in enumerate(expressions)}
    return {"checks": {"c": {"schema": schema, "summary": summary, **more}}}


@pytest.mark.parametrize("schema", [Bill.model_json_schema(), *map(bill_schema, DECIMALS)])
def test_a_decimal_is_a_number_however_it_arrives(load, schema):
    check = load(summing(schema, SUMMARY)).checks["c"]
    numbers = {"lines": [{"amount": 10.1}, {"amount": 9.2}], "fees": [0.1, 0.2], "total": 19.3, "zero": 0}
    for doc in [BILL, Bill(**BILL), *filter(check.schema.is_valid, [numbers])]:
        report = check(doc)
        assert report.findings == []
        assert list(report.summary.values()) == list(SUMMARY.values())


def test_text_that_is_no_number_fails_the_rule(load):
    rules = [{"id": "small", "require": "not doc > 5"}]
    [finding] = load({"checks": {"c": {"schema": NUMBER_OR_TEXT, "rules": rules}}}).checks["c"]("NaN").findings
    assert finding.message == "the rule `small` failed: `NaN` is not a finite number"


def test_a_decimal_is_still_the_text_that_was_written(load):
    texts = ["'$' + doc.total", "doc.total or 'free'", "len(doc.total)", "doc.total"]
    report = load(summing(bill_schema(OLD_PATTERN), texts)).checks["c"](BILL)
    assert list(report.summary.values()) == ["$19.30", "19.30", 5, "19.30"]


@pytest.mark.parametrize("schema", [{"type": "string"}, {"type": "string", "pattern": r"^\d+\.\d+$"}])
def test_other_text_is_no_number(load, schema):
    with pytest.raises(Exception, match="format: decimal"):
        load(summing(schema, ["doc * 2"]))


def test_a_decimal_goes_into_an_output_and_lint_finds_the_text_that_fails(load):
    rules = [{"id": "large", "says": "It is large.", "when": "n > 5", "then": {"same": "${n}"}}]
    decision = {"inputs": {"n": NUMBER_OR_TEXT}, "outputs": {"same": {"type": "number"}}, "rules": rules}
    pack = load({"decisions": {"d": {**decision, "otherwise": {"id": "small", "says": "No.", "then": {"same": 0}}}}})
    assert pack.decisions["d"](n="10.50").out == {"same": 10.5}
    assert 'n > 5 is true: n = "10.50"' in str(pack.decisions["d"].explain(n="10.50"))
    assert any("is not a finite number" in remark.message for remark in lint(pack))


class Stay(pydantic.BaseModel):
    start: datetime
    meal: time | None
    length: timedelta
    price: Decimal | None = Decimal("1.50")
    calls: frozenset[time] = frozenset([time(7), time(8)])
    deposit: int | Decimal = Decimal("0.5")


@pytest.mark.parametrize("mode", ["validation", "serialization"])
@pytest.mark.parametrize(
    ("length", "same"),
    [
        (timedelta(days=1, seconds=1.5), "PT86401.50S"),
        (timedelta(seconds=-0.25), "-PT0.25S"),
        (timedelta(days=365), "P365D"),
        (timedelta(hours=1, seconds=5), "PT3605S"),
        (timedelta(seconds=10), "PT10S"),
        (timedelta(0), "P0D"),
    ],
)
def test_an_instance_passes_its_own_schema(load, mode, length, same):
    stay, schema = Stay(start="2026-03-01T10:00", meal="12:00", length=length), Stay.model_json_schema(mode=mode)
    tests = ["doc.start == '2026-03-01T10:00:00Z'", f"'-P1D' < doc.length == '{same}'", "doc.start"]
    rules = [{"id": "no_meal", "when": "doc.meal is not None", "fix": [{"set": "doc.meal", "to": None}]}]
    check = load(summing(schema, tests, rules=rules)).checks["c"]
    report = check(stay)
    assert [finding.rule for finding in report.findings] == ["no_meal"]
    assert list(report.summary.values()) == [True, True, "2026-03-01T10:00:00"]
    assert check(pickle.loads(pickle.dumps(report.fixed))).ok


def test_a_decimal_may_be_one_of_several_kinds_of_number(load):
    check = load(summing(Stay.model_json_schema(), ["(doc.deposit or 0) + (doc.price or 0)"])).checks["c"]
    assert (
        check({"start": "2026-03-01T10:00:00Z", "meal": None, "length": "P1D", "deposit": "0.1"}).summary["n0"] == 0.1
    )


def test_instances_pass_as_rows_and_as_inputs(load):
    stay, schema = Stay(start="2026-03-01T10:00", meal=None, length=-1), Stay.model_json_schema(mode="serialization")
    body = summing({"type": "array", "items": schema}, ["len(doc)"], by_row=True, inputs={"other": schema})
    check = load(body).checks["c"]
    assert [check(doc, other=stay).summary["n0"] for doc in (stay, [stay, stay], [stay, float("nan")])] == [1, 2, 1]
    with pytest.raises(InputError, match="needs an offset"):
        check([], other=stay.model_dump(mode="json"))


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("date-time", "2026-03-01T10:00:00.5", "needs an offset"),
        ("date-time", "2026-03-01 10:00:00", "needs a `T`"),
        ("time", "10:00:00", "needs an offset"),
        ("duration", "P1DT1.5S", "whole numbers only"),
        ("duration", "-P1D", "no negative"),
        ("duration", "PT1H5S", "skips no unit"),
    ],
)
def test_text_must_be_rfc_3339_and_the_error_says_why(load, format, text, cause):
    [finding] = load(summing({"type": "string", "format": format}, [])).checks["c"](text).findings
    assert cause in finding.message


@pytest.mark.parametrize("schema", [NUMBER_OR_TEXT, {"type": "string", "format": "decimal"}])
def test_diff_finds_the_decimal_on_a_bound(load, schema):
    def deciding(when):
        rules = [{"id": "large", "when": when, "then": {}}]
        return load({"decisions": {"d": {"inputs": {"n": schema}, "outputs": {}, "rules": rules, "hit": "all"}}})

    changes = diff(deciding("n > 5"), deciding("n >= 5"))
    assert {float(change.example["n"]) for change in changes if change.example} == {5}
