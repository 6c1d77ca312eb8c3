"""Rules as boxes: for each field, the interval that a rule's plain comparisons leave.

A rule holds only inside its box. In a large table that answers most questions sooner than the solver can.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import or_
from random import Random
from typing import Any, NamedTuple

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.program.model import DecisionRule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}

Field = tuple[str, ...]


class End(NamedTuple):
    """An end of an interval. Numbers come before strings, and an open end is just beside its value."""

    rank: int
    value: Any = 0
    side: int = 0


_NUMBERS, _STRINGS = 1, 2
_LOWEST, _HIGHEST = End(0), End(3)
_ANYTHING = _LOWEST, _HIGHEST

Box = dict[Field, tuple[End, End]]


def box_of(rule: DecisionRule) -> Box:
    box: Box = {}
    for test in tree.conjuncts(rule.branches[0].when) if len(rule.branches) == 1 else ():
        if found := _interval(test):
            field, low, high = found
            before = box.get(field, _ANYTHING)
            box[field] = max(before[0], low), min(before[1], high)
    return box


def _interval(test: Node) -> tuple[Field, End, End] | None:
    match test:
        case tree.Compare(operator="in", left=subject, right=Const(value=list(values))):
            sign = "=="
        case tree.Compare(operator=sign, left=subject, right=Const(value=value)) if sign in _MIRRORED:
            values = [value]
        case tree.Compare(operator=sign, left=Const(value=value), right=subject) if sign in _MIRRORED:
            sign, values = _MIRRORED[sign], [value]
        case _:
            return None
    if not tree.is_path(subject) or not values or any(type(each) not in (int, float, str) for each in values):
        return None
    side = {">": 1, "<": -1}.get(sign, 0)
    ends = [End(_STRINGS if isinstance(each, str) else _NUMBERS, each, side) for each in values]
    return _field(subject), _LOWEST if "<" in sign else min(ends), _HIGHEST if ">" in sign else max(ends)


def _field(path: Node) -> Field:
    if isinstance(path, tree.Get):
        return (*_field(path.target), path.key)
    assert isinstance(path, tree.Var)
    return (path.variable.name,)


def earlier_neighbours(boxes: Sequence[Box]) -> Iterator[list[int]]:
    """For each box, the positions of the earlier ones that it meets. Sets of boxes are the bits of an integer."""
    apart = [0] * len(boxes)
    for field in {field for box in boxes for field in box}:
        intervals = {at: box[field] for at, box in enumerate(boxes) if field in box}
        highs = sorted((high, at) for at, (_, high) in intervals.items())
        lows = sorted((low, at) for at, (low, _) in intervals.items())
        ending_first = [0, *accumulate((1 << at for _, at in highs), or_)]
        starting_last = [0, *accumulate((1 << at for _, at in reversed(lows)), or_)]
        for at, (low, high) in intervals.items():
            apart[at] |= ending_first[bisect_left(highs, (low, 0))]
            apart[at] |= starting_last[len(lows) - bisect_right(lows, (high, len(boxes)))]
    for at, others in enumerate(apart):
        bits = bin(~others & ((1 << at) - 1))[:1:-1]
        yield [other for other, bit in enumerate(bits) if bit == "1"] if "1" in bits else []


def inputs_inside(box: Box, last: dict[str, Any], random: Random) -> dict[str, Any]:
    """A guess at an input inside a box. What the box leaves free stays as it was in the `last`."""
    for field, (low, high) in box.items():
        ends = [end for end in (low, high) if end not in _ANYTHING]
        if len(ends) == 2 and type(low.value) is type(high.value) is int and high.value - low.value > 2:
            value = random.randint(low.value + low.side, high.value + high.side)
        elif (end := random.choice(ends)).rank == _NUMBERS and end.side:
            value = end.value + end.side
        else:
            value = end.value
        last = _with(last, field, value)
    return last


def _with(owner: Any, field: Field, value: Any) -> Any:
    if not field:
        return value
    owner = owner if isinstance(owner, dict) else {}
    return {**owner, field[0]: _with(owner.get(field[0]), field[1:], value)}
