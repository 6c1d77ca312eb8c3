"""Rules as boxes: for each field, the interval that a rule's plain comparisons leave.

A rule holds only inside its box. In a large table that answers most questions sooner than the solver can.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from operator import or_
from random import Random
from typing import Any, NamedTuple

from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.program.model import DecisionRule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_FEW_INTERVALS = 3
"""How many of the other boxes lend their values to a field that a box leaves free."""

Field = tuple[str, ...]


class End(NamedTuple):
    """An end of an interval. Numbers come before strings, and an open end is just beside its value."""

    rank: int
    value: Any = 0
    side: int = 0


_NUMBERS, _STRINGS = 1, 2
_LOWEST, _HIGHEST = End(0), End(3)
_ANYTHING = _LOWEST, _HIGHEST

Interval = tuple[End, End]
Box = dict[Field, Interval]


def _end(value: Any, side: int = 0) -> End:
    return End(_STRINGS if isinstance(value, str) else _NUMBERS, value, side)


def _box_of(rule: DecisionRule) -> Box:
    box: Box = {}
    for test in tree.conjuncts(rule.branches[0].when) if len(rule.branches) == 1 else ():
        if found := _interval(test):
            field, low, high = found
            before = box.get(field, _ANYTHING)
            box[field] = max(before[0], low), min(before[1], high)
    return box


def _fills_its_box(rule: DecisionRule) -> bool:
    """Whether a rule asks for nothing but its intervals. A list of values leaves holes in one."""
    return len(rule.branches) == 1 and all(
        _interval(test) and getattr(test, "operator", None) != "in" for test in tree.conjuncts(rule.branches[0].when)
    )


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
    ends = [_end(each, side) for each in values]
    return _field(subject), _LOWEST if "<" in sign else min(ends), _HIGHEST if ">" in sign else max(ends)


def _field(path: Node) -> Field:
    if isinstance(path, tree.Get):
        return (*_field(path.target), path.key)
    assert isinstance(path, tree.Var)
    return (path.variable.name,)


class _Intervals:
    """What the boxes leave of one field. Sets of boxes are the bits of an integer."""

    def __init__(self, intervals: dict[int, Interval]) -> None:
        self.all = list(intervals.values())
        highs = sorted((high, at) for at, (_, high) in intervals.items())
        lows = sorted((low, at) for at, (low, _) in intervals.items())
        self.highs, self.lows = [high for high, _ in highs], [low for low, _ in lows]
        self.ending_first = [0, *accumulate((1 << at for _, at in highs), or_)]
        self.starting_last = [0, *accumulate((1 << at for _, at in reversed(lows)), or_)]
        self.members = self.ending_first[-1]
        """The boxes that limit the field."""
        self._holding: dict[Any, int] = {}

    def apart_from(self, low: End, high: End) -> int:
        later = len(self.lows) - bisect_right(self.lows, high)
        return self.ending_first[bisect_left(self.highs, low)] | self.starting_last[later]

    def around(self, low: End, high: End) -> int:
        return ~(self.apart_from(low, low) | self.apart_from(high, high))

    def holding(self, value: Any) -> int:
        if value not in self._holding:
            self._holding[value] = ~self.apart_from(_end(value), _end(value))
        return self._holding[value]


class Boxes:
    """The boxes of a table's rules, by position."""

    def __init__(self, rules: Sequence[DecisionRule]) -> None:
        self.boxes = [_box_of(rule) for rule in rules]
        self.filled = sum(1 << at for at, rule in enumerate(rules) if _fills_its_box(rule))
        by_field: dict[Field, dict[int, Interval]] = defaultdict(dict)
        for at, box in enumerate(self.boxes):
            for field, interval in box.items():
                by_field[field][at] = interval
        self.fields = {field: _Intervals(intervals) for field, intervals in by_field.items()}

    def earlier_neighbours(self, at: int) -> list[int]:
        """The positions of the earlier boxes that one meets."""
        bits = bin(self._rivals(at))[:1:-1]
        return [other for other, bit in enumerate(bits) if bit == "1"] if "1" in bits else []

    def _rivals(self, at: int) -> int:
        rivals = (1 << at) - 1
        for field, interval in self.boxes[at].items():
            rivals &= ~self.fields[field].apart_from(*interval)
        return rivals

    def looks_covered(self, at: int) -> bool:
        """Whether one earlier rule seems to take the whole of a box. That is no proof."""
        box, covers = self.boxes[at], self.filled & ((1 << at) - 1)
        for field, intervals in self.fields.items():
            covers &= intervals.around(*box[field]) if field in box else ~intervals.members
        return bool(covers)

    def guess(self, at: int, last: dict[str, Any], random: Random) -> dict[str, Any] | None:
        """An input inside a box that no earlier rule is sure to take, if one turns up. It starts from the `last`."""
        box, rivals = self.boxes[at], self._rivals(at)
        for field in random.sample(list(self.fields), len(self.fields)) if rivals else box:
            intervals = self.fields[field]
            if field in box:
                values = _values_inside(*box[field], random)
            elif rivals & intervals.members:
                others = random.choices(intervals.all, k=_FEW_INTERVALS)
                values = [value for other in others for value in _values_inside(*other, random)]
            else:
                continue
            left = {value: rivals & intervals.holding(value) for value in values}
            value, rivals = min(left.items(), key=lambda each: each[1].bit_count())
            last = _with(last, field, value)
        return None if rivals & self.filled else last


def _values_inside(low: End, high: End, random: Random) -> list[Any]:
    """Those at the ends of an interval, after one between them if there is room."""
    ends = [end for end in (low, high) if end not in _ANYTHING]
    values = [end.value + end.side if end.rank == _NUMBERS else end.value for end in ends]
    if len(values) == 2 and type(values[0]) is type(values[1]) is int and values[0] < values[1]:
        return [random.randint(*values), *values]
    return values


def _with(owner: Any, field: Field, value: Any) -> Any:
    if not field:
        return value
    owner = owner if isinstance(owner, dict) else {}
    return {**owner, field[0]: _with(owner.get(field[0]), field[1:], value)}
