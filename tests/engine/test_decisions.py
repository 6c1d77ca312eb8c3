import json
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pydantic
import pytest

from groundrules import InputError

PAYMENTS = """
    params: {limit: 1000}
    terms: {action: {allow: Go on., deny: Stop.}}
    decisions:
      pay:
        inputs:
          order: {type: object, required: [amount], properties: {amount: {type: number}}}
          note: {schema: {type: string}, optional: true}
        outputs: {action: action}
        rules:
          - id: large
            says: Over ${params.limit} is denied.
            when: order.amount > params.limit
            then: {action: deny}
        otherwise: {then: {action: allow}}
"""


def table(load, *conditions, **more):
    rules = [{"id": f"r{number}", "when": when, "then": {"v": number}} for number, when in enumerate(conditions)]
    body = {"inputs": {"n": {"type": "number"}}, "outputs": {"v": {"type": "integer"}}, "rules": rules, **more}
    return load({"decisions": {"d": body}}).decisions["d"]


@pytest.mark.parametrize("order", [{"amount": "5000"}, {"amount": True}, {"amount": math.nan}, {"amount": None}, {}])
def test_a_bad_input_is_an_error_that_names_the_field(load, order):
    with pytest.raises(InputError, match="amount"):
        load(PAYMENTS).decisions["pay"](order=order)


def test_inputs_are_checked_by_name(load):
    pay = load(PAYMENTS).decisions["pay"]
    with pytest.raises(InputError, match="missing input: `order`"):
        pay(note="x")
    with pytest.raises(InputError, match="did you mean `note`"):
        pay(order={"amount": 1}, nte="x")


def test_models_and_decimals_are_read_as_json(load):
    pay = load(PAYMENTS).decisions["pay"]
    assert pay(order=pydantic.create_model("Order", amount=float)(amount=1001)).rule == "large"
    assert pay(order={"amount": Decimal("1000.01")}) == ("large", {"action": "deny"})


def test_a_param_moves_the_verdict_the_sentence_and_the_digest(load):
    usual, strict = load(PAYMENTS), load(PAYMENTS, params={"limit": 50})
    assert [pack.decisions["pay"](order={"amount": 60}).rule for pack in (usual, strict)] == ["otherwise", "large"]
    assert strict.decisions["pay"].rules[0].says == "Over 50 is denied."
    assert usual.digest != strict.digest


def test_hit_policies(load):
    assert table(load, "n <= 2", "n >= 2")(n=2).rule == "r0"
    every = table(load, "n <= 2", "n == 2", hit="all")
    assert [verdict.rule for verdict in every(n=2)] == ["r0", "r1"]
    assert every(n=3) == []
    unique = table(load, "n <= 2", "n >= 2", hit="unique")
    assert unique(n=3).out == {"v": 1}
    with pytest.raises(InputError, match="`r0` and `r1` all hold"):
        unique(n=2)
    with pytest.raises(InputError, match="no rule of `d` holds"):
        table(load, "n < 5", "n > 5")(n=5)


@pytest.mark.parametrize("padding", [0, 40])
def test_a_rule_that_fails_is_never_no_match(load, padding):
    decision = table(load, "1 / n > 0 and n == 7", *(f"n == {k}" for k in range(padding)), "True")
    with pytest.raises(InputError, match="the rule `r0` of `d` failed: division by zero") as raised:
        decision(n=0)
    assert raised.value.rule == "r0"


def test_symmetric_tries_each_rule_both_ways_before_the_next(load):
    decision = load("""
        decisions:
          d:
            inputs: {a: {type: integer}, b: {type: integer}}
            outputs: {winner: {type: integer}}
            symmetric: [a, b]
            rules:
              - {id: far, when: a > b + 5, then: {winner: "${a}"}}
              - {id: near, when: a <= b, then: {winner: "${b}"}}
    """).decisions["d"]
    assert decision(a=1, b=9) == decision(a=9, b=1) == ("far", {"winner": 9})
    assert decision(a=2, b=1) == ("near", {"winner": 2})


def test_outputs_are_checked_at_load_where_they_can_be_and_else_when_computed(load, faults):
    assert faults(PAYMENTS.replace("action: deny", "action: denny"))[0].help == "did you mean `deny`?"
    assert "may be absent or null" in faults(PAYMENTS.replace("action: deny", "action: '${note}'"))[0].message
    pay = load(PAYMENTS.replace("action: deny", """action: "${note or 'deny'}" """)).decisions["pay"]
    with pytest.raises(InputError, match=r"`large` of `pay` failed: `action`: expected `allow` or `deny`"):
        pay(order={"amount": 5000}, note="shrug")


def test_a_called_decision_still_gets_valid_inputs(load):
    outer = load("""
        decisions:
          outer:
            inputs: {n: {type: number}}
            outputs: {rule: {type: string}}
            rules: [{id: r, then: {rule: "${inner(n - 1).rule}"}}]
          inner:
            inputs: {n: {type: number, minimum: 0}}
            outputs: {}
            rules: [{id: fine, then: {}}]
    """).decisions["outer"]
    assert outer(n=1).out == {"rule": "fine"}
    with pytest.raises(InputError, match="at least 0"):
        outer(n=0)


def test_a_pack_cannot_be_changed_and_can_be_shared(load, tmp_path):
    pack = load(PAYMENTS, params={"limit": 5})
    verdict = pack.decisions["pay"](order={"amount": 9})
    for change in (lambda: verdict.out.update(action="allow"), pack.params.clear, pack.decisions.clear):
        with pytest.raises(TypeError):
            change()
    with pytest.raises(AttributeError):
        pack.name = "other"
    assert json.dumps(verdict.out) == '{"action": "deny"}'
    (tmp_path / "pack.yaml").unlink()
    copy, pay = pickle.loads(pickle.dumps((pack, pack.decisions["pay"])))
    assert copy.digest == pack.digest
    with ThreadPoolExecutor(4) as pool:
        rules = list(pool.map(lambda amount: pay(order={"amount": amount}).rule, range(200)))
    assert rules == ["otherwise"] * 6 + ["large"] * 194


def test_an_input_may_have_any_name(load):
    names = ["type", "len", "others", "v0", "t1", "hits", "error", "self"]
    when = f"any(n == {' + '.join(names)} for n in [7, 8])"
    rules = [{"id": "r", "when": when, "then": {}}]
    inputs = {name: {"type": "integer"} for name in names}
    decision = load({"decisions": {"d": {"inputs": inputs, "outputs": {}, "hit": "all", "rules": rules}}}).decisions[
        "d"
    ]
    assert [len(decision(**dict.fromkeys(names, n))) for n in (1, 2, 1.0)] == [1, 0, 1]
    with pytest.raises(InputError, match="there is no input `extra`"):
        decision(**dict.fromkeys(names, 1), extra=1)


def dated(format, when):
    slot = {"schema": {"type": "string", "format": format}, "optional": True}
    rules = [{"id": "r", "when": when, "then": {}}]
    return {"decisions": {"d": {"inputs": {"a": slot, "b": slot}, "outputs": {}, "hit": "all", "rules": rules}}}


def test_times_are_equal_across_zones(load):
    decision = load(dated("date-time", "a == b")).decisions["d"]
    utc, paris, later = "2026-01-01T00:00:00Z", "2026-01-01T01:00:00+01:00", "2026-01-01T01:00:00Z"
    pairs = [(utc, paris), (utc, later), (utc, None), (None, None)]
    assert [bool(decision(a=a, b=b)) for a, b in pairs] == [True, False, False, True]


@pytest.mark.parametrize(
    "when", ["a and a >= '31/12/2024'", "a and '2024-2-1' < a", "a in ['20240201']", "a == '2024-02'"]
)
def test_a_date_that_is_written_another_way_does_not_load(faults, load, when):
    assert "is not an ISO 8601 date" in faults(dated("date", when))[0].message
    assert load(dated("date", "a and a >= '2024-02'")).decisions["d"](a="2024-02-01")


def test_rules_that_open_alike_are_each_judged_as_written(load):
    def table(*conditions, **options):
        rules = [{"id": f"r{n}", "when": when, "then": {}} for n, when in enumerate(conditions)]
        decision = {"inputs": {"x": True, "n": {"type": "number"}}, "outputs": {}, "hit": "all", "rules": rules}
        decide = load({"decisions": {"table": decision}}, **options).decisions["table"]
        return lambda **inputs: [verdict.rule for verdict in decide(**inputs)]

    held = table("x == 1 and n > 0", "x == 1", "x == True and n > 0", "x == True and 1 / n > 2")
    assert [held(x=1, n=1), held(x=1, n=0), held(x=True, n=0.25)] == [["r0", "r1"], ["r1"], ["r2", "r3"]]
    with pytest.raises(InputError, match="`r3`"):
        held(x=True, n=0)
    with pytest.raises(InputError, match="`r0`"):
        table("1 / n > 1 and x == 1", "1 / n > 1")(x=1, n=0)
    answers = iter([True, False])
    assert table("ready() and n > 0", "ready()", functions={"ready": lambda: next(answers)})(x=1, n=1) == ["r0"]
