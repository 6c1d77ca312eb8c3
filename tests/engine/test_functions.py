"""Proofs take a function's word that it cannot fail, so each that gives it is called with all manner of arguments."""

import inspect
import random
from contextlib import suppress

import pytest

from groundrules.engine.language import tree
from groundrules.engine.language.effects import may_fail
from groundrules.engine.language.faults import Mistyped
from groundrules.engine.language.operators import arithmetic, compare, constant
from groundrules.engine.language.signatures import Signature
from groundrules.engine.python.backend import evaluate_constant
from groundrules.functions.limits import TooLong
from groundrules.functions.operators import COMPARISON, OPERATORS
from groundrules.functions.registry import Function, built_ins

TEXTS = ["", " ", "a", "A b", "(", "\\", "[a-", "a*", "(a)|b", "\0", "İß\u0301ﬁ", "五百", "😀", "1", "1.5", "nan", "\n"]
DATES = ["0001-01-01", "9999-12-31", "2026-02-28T23:59:59+14:00", "0001-01-01T00:00:00+14:00"]
NUMBERS = [0, 1, -1, 2, 2.0, -0.5, 0.1, 1e-300, 1e308, -1e308, 10**30]
ROWS = [{"a": 1, "b": "x"}, {"a": 1.5, "b": ""}, {"a": 1, "b": "x"}]
LISTS = [[], TEXTS, NUMBERS, [1e308, 1e308], ROWS, [{"a": [1]}, {}], [None, True, 1, "a", [], {}], ["a"], ["-b", "a"]]
VALUES = [None, True, False, {}, {"a": 1, "b": [None]}, *TEXTS, *DATES, *NUMBERS, *LISTS]
CONSTANTS = [constant(value) for value in VALUES]


def calls(function, rounds):
    """Calls that load, and that the engine takes as unable to fail."""
    signature, chance = Signature(function), random.Random(function.name)
    parameters = inspect.signature(function.body).parameters.values()
    least = sum(parameter.default is inspect.Parameter.empty for parameter in parameters)
    # Once a call loads, the next changes one of its arguments, so that most of them load too.
    last = []
    for _ in range(rounds):
        arguments = [*last, *chance.choices(CONSTANTS, k=len(parameters))][: chance.randint(least, len(parameters))]
        arguments[chance.randrange(len(arguments))] = chance.choice(CONSTANTS)
        with suppress(Mistyped):
            call, last = signature.call(arguments, {}), arguments
            if not may_fail(call):
                yield call


def failures(nodes):
    found = []
    for node in nodes:
        try:
            evaluate_constant(node)
        except (TooLong, OverflowError):
            pass
        except Exception as error:
            found.append(([child.value for child in tree.children(node)], error))
    return found


@pytest.mark.parametrize("name", [name for name, function in built_ins().items() if function.total])
def test_a_total_function_never_fails(name):
    tried = list(calls(built_ins()[name], 250))
    assert tried, "no call could be made from the values above; add some that this function takes"
    assert failures(tried) == []


def test_a_false_claim_is_caught():
    def initial(text: str) -> str:
        return text[0]

    assert failures(calls(Function("initial", initial, total=True), 250))[0][0] == [""]


@pytest.mark.parametrize("symbol", [symbol for symbol, operator in OPERATORS.items() if operator.total])
def test_a_total_operator_never_fails(symbol):
    typed, tried = compare if OPERATORS[symbol].precedence == COMPARISON else arithmetic, []
    for left in CONSTANTS[::2]:
        for right in CONSTANTS[1::3]:
            with suppress(Mistyped):
                tried.append(typed(symbol, left, right))
    assert tried and failures(tried) == []
