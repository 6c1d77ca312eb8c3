"""Numbers as on paper. Python's `decimal` and `fractions` are the oracles."""

import json
import math
import pickle
import random
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from operator import add, eq, floordiv, lt, mod, mul, sub, truediv

import pydantic
import pytest

from groundrules import InputError
from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint
from groundrules.documents.numbers import ratio
from groundrules.functions.operators import OPERATORS

NUMBER = {"type": "number"}
CENTS = {"type": "number", "minimum": 0, "maximum": 100000, "multipleOf": 0.01}


def computing(expression, **inputs):
    rules = [{"id": "it", "says": "It is so.", "then": {"value": f"${{{expression}}}"}}]
    return {"decisions": {"d": {"inputs": inputs, "outputs": {"value": {}}, "rules": rules}}}


def deciding(when, **inputs):
    rules = [{"id": "yes", "says": "It is so.", "when": when, "then": {}}]
    return {
        "decisions": {"d": {"inputs": inputs, "outputs": {}, "rules": rules, "otherwise": {"id": "no", "then": {}}}}
    }


@pytest.mark.parametrize(
    ("expression", "printed"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1.1 * 3 == 3.3", "true"),
        ("2 * 3.011e23 == 6.022e23 == sum([6e23, 2.2e21]) == round(6.022e23) == 6.022e24 / 10", "true"),
        ("1e23 - 0 == 100000000000000000000000", "true"),
        ("str(1e22) == str(10000000000000000000000) == str(1e22 + 0)", "true"),
        ("100000000000000000000000 * 1", "100000000000000000000000"),
        ("1 - 0.9", "0.1"),
        ("100 / 3 * 3", "100"),
        ("1 / 3", "0.3333333333333333"),
        ("1 / 3 == 0.3333333333333333", "false"),
        ("1 / 3 > 0.3333333333333333 and 0.33333333333333334 > 1 / 3", "true"),
        ("[0.3 // 0.1, 0.3 % 0.1, -7.5 // 2, -7.5 % 2]", "[3, 0, -4, 0.5]"),
        ("[round(1.5 * 0.15, 2), round(-2.5), round(1250, -2), round(2 / 3, 3)]", "[0.23, -3, 1300, 0.667]"),
        ("[floor(-0.5), ceil(0.1 * 3 * 10), int(-1.9), int(0.99999999999999999999)]", "[-1, 3, -1, 0]"),
        ("[abs(-1 / 3) * 3, sum([1 / 3, 1 / 6, 0.5]), sum([])]", "[1, 1, 0]"),
        ("12345678901234567.89 + 0.01 == 12345678901234567.9", "true"),
        ("12345678901234567.89 == 12345678901234567.9", "false"),
        ("1e16 + 1", "10000000000000001"),
        ("[2.0, str(2.0), str([2.0, 0.5 + 0.5]), float('2.50') * 2]", '[2, "2", "[2,1]", 5]'),
        ("[1 / 3 in [2 / 6], len(unique([1 / 3, 2 / 6, 0.3333333333333333]))]", "[true, 2]"),
    ],
)
def test_results(load, expression, printed):
    out = load(computing(expression)).decisions["d"]().out["value"]
    assert json.dumps(out) == printed
    assert type(out) in (int, float, bool, list)


@pytest.mark.parametrize(
    ("symbol", "exactly"),
    list(zip("+ - * / // % < ==".split(), [add, sub, mul, truediv, floordiv, mod, lt, eq], strict=True)),
)
def test_operators_agree_with_fractions(symbol, exactly):
    chance, body = random.Random(symbol), OPERATORS[symbol].body

    def number():
        text = f"{chance.choice('+-')}{chance.randrange(1, 10 ** chance.randint(1, 15))}e{chance.randint(-14, 3)}"
        if chance.random() < 0.5:
            text = f"{chance.randint(-(10**6), 10**6) * chance.choice([1, 997]) or 1}e-{chance.randint(0, 7)}"
        if chance.random() < 0.2:
            return OPERATORS["/"].body(float(text), 7), Fraction(text) / 7
        return float(text), Fraction(text)

    for _ in range(1500):
        (a, exact_a), (b, exact_b) = number(), number()
        result = body(a, b)
        assert (result if type(result) is bool else Fraction(*ratio(result))) == exactly(exact_a, exact_b)


def bills(count):
    chance = random.Random(count)
    for _ in range(count):
        lines = [Decimal(chance.randrange(100_000)) / 100 for _ in range(3)]
        tax = (sum(lines) * Decimal("0.15")).quantize(Decimal("0.01"), ROUND_HALF_UP)
        yield [*map(float, lines)], float(sum(lines) + tax)


BILL = {"lines": {"type": "array", "items": CENTS}, "total": NUMBER}


def test_bills_agree_with_decimal_and_so_do_their_explanations(load):
    adds_up = load(deciding("sum(lines) + round(sum(lines) * 0.15, 2) == total", **BILL)).decisions["d"]
    for lines, total in bills(2000):
        assert adds_up(lines=lines, total=total).rule == "yes"
        assert adds_up(lines=lines, total=round(total + 0.01, 2)).rule == "no"
    for lines, total in bills(20):
        assert total in adds_up.explain(lines=lines, total=0).steps[0].reasons[0].values.values()


def test_the_solver_has_the_same_numbers(load):
    def pack(when):
        return load(deciding(when, a=CENTS, b=CENTS))

    assert [remark.code for remark in lint(pack("a == 0.1 and a * 3 > 0.3"))] == ["unreachable"]
    assert diff(pack("(a + b) * 1.15 > 100"), pack("a * 1.15 + b * 1.15 > 100")) == []
    assert diff(pack("a / 3 * 3 == b"), pack("a == b")) == []
    [change] = diff(pack("a + b > 0.3"), pack("a + b >= 0.3"))
    assert Decimal(str(change.example["a"])) + Decimal(str(change.example["b"])) == Decimal("0.3")


def test_an_example_is_a_number_that_can_be_written(load):
    old, new = (load(deciding(when, a=NUMBER, b=NUMBER)) for when in ("a * 3 == b + 1 and b >= 0 and b < 1", "False"))
    [change] = diff(old, new)
    assert Decimal(str(change.example["a"])) * 3 == Decimal(str(change.example["b"])) + 1


def test_decimals_and_numpy_scalars_are_numbers(load):
    numpy = pytest.importorskip("numpy")

    class Bill(pydantic.BaseModel):
        lines: list[Decimal]
        extra: dict

    schema = {"type": "object", "required": ["lines"], "properties": {"lines": {"type": "array", "items": NUMBER}}}
    total = load(computing("sum(bill.lines) * 10", bill=schema)).decisions["d"]
    for lines in [Decimal("0.1"), Decimal("0.20")], [numpy.float32(0.1), numpy.float64(0.2), numpy.int8(0)]:
        assert total(bill={"lines": lines}).out == {"value": 3}
    assert total(bill=Bill(lines=["0.1", "0.2"], extra={"n": numpy.int64(1)})).out == {"value": 3}


LONG = """
checks:
  sum:
    schema: {type: array, items: {type: object, required: [n], properties: {n: {type: number, maximum: 1e17}}}}
    rules: [{id: adds_up, require: "doc[0].n + 0.01 == doc[1].n"}]
"""


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.json", '[{{"n": {}}}, {{"n": {}}}]'), ("a.yaml", "- n: {}\n- n: {}"), ("a.csv", "n\n{}\n{}\n")],
)
def test_digits_past_a_floats_are_kept(cli, pack_file, write, name, form):
    def status(*numbers):
        return cli("check", pack_file(LONG), write(name, form.format(*numbers))).exit_code

    assert status("12345678901234567.88", "12345678901234567.89") == 0
    assert status("12345678901234567.88", "12345678901234567.88") == 1
    assert status("100000000000000000.01", "100000000000000000.02") == 1


def test_a_long_decimal_from_python_is_kept_and_the_report_is_still_json(load):
    report = load(LONG).checks["sum"]([{"n": Decimal("12345678901234567.88")}, {"n": Decimal("12345678901234567.89")}])
    assert report.ok and pickle.loads(pickle.dumps(report)).value == report.value
    assert json.loads(json.dumps(report.value))[0]["n"] == 12345678901234568


def test_a_long_sum_of_quotients_stays_small(load):
    mean = load(computing("sum(1 / n for n in ns)", ns={"type": "array", "items": NUMBER})).decisions["d"]
    assert mean(ns=list(range(1, 3000))).out["value"] == pytest.approx(math.fsum(1 / n for n in range(1, 3000)), 1e-15)


def test_templates_have_the_same_numbers(load):
    text = "{{ a + 0.2 }} {{ b }} {{ [b] | json }} {{ [a, a, a] | sum }} {{ (1.5 * 0.15) | round(2) }} {{ b / 1 }}"
    prompt = load({"prompts": {"p": {"inputs": {"a": NUMBER, "b": NUMBER}, "user": {"text": text}}}}).prompts["p"]
    assert prompt(a=0.1, b=2.0).user == "0.3 2 [2] 0.3 0.23 2"


def test_lint_warns_of_a_param_that_prints_in_another_way(load):
    def codes(written, text):
        pack = load(f"params: {{python: {written}}}\nprompts: {{p: {{user: {{text: '{text}'}}}}}}")
        return [remark.code for remark in lint(pack)]

    assert codes("3.10", "{{ params.python }}") == codes("007", "{{ params.python }}") == ["reprinted"]
    assert codes("3.11", "{{ params.python }}") == codes("'3.10'", "{{ params.python }}") == []


def test_what_only_looks_like_a_number_or_a_time_is_refused(load):
    numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    check = load({"checks": {"c": {"schema": {}}}}).checks["c"]
    for value in pandas.NaT, numpy.timedelta64(5, "M"), numpy.float32("inf"):
        [finding] = check({"it": value}).findings
        assert finding.pointer == "/it" and "is not a JSON value" in finding.message
    assert check(numpy.datetime64("2026-03-01T10:00", "ns")).value == "2026-03-01T10:00:00"


@pytest.mark.parametrize("is_annotated", [True, False])
@pytest.mark.parametrize("kind", ["Decimal", "Fraction", "float32"])
def test_a_users_function_may_give_any_kind_of_number(load, kind, is_annotated):
    make = {"Decimal": Decimal, "Fraction": Fraction}.get(kind) or pytest.importorskip("numpy").float32

    def rate() -> float:
        return make("0.3")

    def rates() -> list[float]:
        return [rate()]

    functions = {"rate": rate, "rates": rates} if is_annotated else {"rate": lambda: rate(), "rates": lambda: rates()}
    tests = "[rate() == 0.3, rate() <= 0.3, rate() >= 0.3, 0.3 in rates(), rate() in [0.3], rate() * 10 == 3]"
    assert load(computing(tests), functions=functions).decisions["d"]().out == {"value": [True] * 6}


def test_a_function_that_gives_nan_fails_its_rule(load):
    decision = load(deciding("score() > 5"), functions={"score": lambda: float("nan")}).decisions["d"]
    with pytest.raises(InputError, match="NaN"):
        decision()


def test_a_schema_may_have_a_bound_with_many_digits(load):
    check = load("checks: {c: {schema: {type: number, maximum: 12345678901234567.895}}}").checks["c"]
    assert [check(Decimal(f"12345678901234567.{end}")).ok for end in (895, 896)] == [True, False]


def test_diff_finds_the_half_that_rounds_up(load):
    old, new = (load(deciding(when, n=NUMBER)) for when in ("round(n * 0.15, 2) >= 0.23", "n > 1.5"))
    assert [change.example for change in diff(old, new)] == [{"n": 1.5}]
