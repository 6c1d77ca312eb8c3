"""Arithmetic. The engine's is exact, so a number is simply a rational."""

from contextlib import suppress
from typing import Any

import z3

from groundrules.analysis.solver.values import FAILED, Number, Value, failing, known, may_be_negative
from groundrules.analysis.solver.world import World, real
from groundrules.engine.language.tree import Arithmetic, Const
from groundrules.functions.operators import OPERATORS


def size(term: Any) -> Any:
    return z3.If(term < 0, -term, term)


def floor(term: Any) -> Any:
    return term if term.is_int() else z3.ToInt(term)


def is_linear(node: Arithmetic) -> bool:
    """Whether a number is only shifted or scaled, which is quicker to encode than a table of its few values."""
    by_constant = isinstance(node.right, Const) or (isinstance(node.left, Const) and node.operator != "/")
    return by_constant and node.operator in ("+", "-", "*", "/") and node.type.kinds == {"number"}


def _domain(sign: str, left: Any, right: Any) -> list[float] | None:
    """The few values of a result, if one operand has few and the other is known."""
    compute = OPERATORS[sign].body
    with suppress(ArithmeticError, ValueError):
        if not isinstance(right, Number) and left.domain is not None:
            return list(dict.fromkeys(compute(each, right) for each in left.domain))
        if not isinstance(left, Number) and right.domain is not None:
            return list(dict.fromkeys(compute(left, each) for each in right.domain))
    return None


def arithmetic(world: World, sign: str, left: Any, right: Any) -> Value:
    """The result for two numbers, of which one at least is a symbol."""
    a, b = world.term(left), world.term(right)
    # The only solution may be a third, which no input can be.
    world.is_exact &= a.is_int() and b.is_int()
    domain = _domain(sign, left, right)
    if sign == "-":
        return known(Number(a - b, domain))
    is_signed = may_be_negative(left, right)
    if sign in "+*":
        return known(Number(a + b if sign == "+" else a * b, domain, may_be_negative=is_signed))
    if not isinstance(right, Number) and right == 0:
        return known(FAILED)
    if sign == "/":
        result = real(a) / real(b)
    else:
        # For a positive divisor z3 rounds integers down, as Python does.
        quotient = z3.If(b > 0, a / b, -a / -b) if a.is_int() and b.is_int() else floor(real(a) / real(b))
        result = quotient if sign == "//" else a - b * quotient
    return failing(isinstance(right, Number) and b == 0, known(Number(result, domain, may_be_negative=is_signed)))
