"""Arithmetic. Integers are exact; any other result is only known to be within a rounding error of exact."""

import math
import operator
from collections.abc import Callable
from typing import Any

import z3

from groundrules.analysis.solver.logic import both, either, implies, key_of, same
from groundrules.analysis.solver.values import FAILED, Number, Value, failing, known
from groundrules.analysis.solver.world import Reader, World, real

_ERROR = 2**-50
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


def size(term: Any) -> Any:
    return z3.If(term < 0, -term, term)


def close_to(world: World, exact: Any, magnitude: Any) -> Any:
    world.is_exact = False
    rounded = world.number(is_integer=False)
    world.assume(size(rounded - exact) <= magnitude * world.term(_ERROR))
    world.soft_constraints.append(rounded == exact)
    return rounded


def arithmetic(world: World, sign: str, left: Any, right: Any) -> Value | None:
    """The result for two numbers, of which one at least is a symbol; `None` if that cannot be told."""
    a, b = world.term(left), world.term(right)
    divides_by_zero = sign in ("/", "//", "%") and (b == 0 if isinstance(right, Number) else right == 0)
    if divides_by_zero is True:
        return known(FAILED)
    if sign in ("//", "%"):
        if not (a.is_int() and b.is_int()):
            return None
        # For a positive divisor z3 rounds down, as Python does.
        floor = z3.If(b > 0, a / b, -a / -b)
        result = floor if sign == "//" else a - b * floor
    elif sign != "/" and a.is_int() and b.is_int():
        result = _OPERATORS[sign](a, b)
    else:
        operands = (frozenset if sign in "+*" else tuple)([key_of(a), key_of(b)])
        result = world.once((sign, operands), lambda: _rounded(world, sign, left, right))
    return failing(divides_by_zero, known(Number(result)))


def _rounded(world: World, sign: str, left: Any, right: Any) -> Any:
    a, b = real(world.term(left)), real(world.term(right))
    exact = _OPERATORS[sign](a, b)
    result = close_to(world, exact, size(a) + size(b) if sign in "+-" else size(exact))
    if sign in "+-":
        # Rounding keeps a sum's sign, and never carries it past one of its parts.
        added = b if sign == "+" else -b
        world.assume(both(same(result > 0, exact > 0), same(result < 0, exact < 0)))
        for part, other in ((a, added), (added, a)):
            world.assume(both(implies(other >= 0, result >= part), implies(other <= 0, result <= part)))

    def refine(read: Reader) -> None:
        x, y = read(left), read(right)
        if isinstance(left, Number) and not isinstance(right, Number):
            _learn_steps(world, a, x, result, lambda each: _OPERATORS[sign](each, y))
        elif not isinstance(left, Number) and sign != "/":
            _learn_steps(world, b, y, result, lambda each: _OPERATORS[sign](x, each))
        elif (y or sign != "/") and math.isfinite(computed := _OPERATORS[sign](x, y)):
            world.learn(implies(both(a == world.term(x), b == world.term(y)), result == world.term(computed)))

    world.refinements.append(refine)
    return result


def _learn_steps(world: World, term: Any, near: float, result: Any, function: Callable[[float], float]) -> None:
    """What a monotonic function really gives for the floats near one, between which there are no others."""
    sign, steps = 1 if function(1e100) >= function(-1e100) else -1, [float(near)]
    for _ in range(8 * bool(near)):
        steps = [math.nextafter(steps[0], -math.inf), *steps, math.nextafter(steps[-1], math.inf)]
    for step in filter(lambda step: math.isfinite(function(step)), steps):
        at, gives, following = world.term(step), world.term(function(step)), math.nextafter(step, math.inf)
        world.learn(
            both(implies(term <= at, sign * result <= sign * gives), implies(term >= at, sign * result >= sign * gives))
        )
        world.learn(not near or either(term <= at, term >= world.term(following)))
