"""Rules as boxes: for each column, the cells that a rule's comparisons with constants leave.

A rule holds only inside its boxes, and a plain one holds in all of them. In a large table that answers most
questions far sooner than the solver can, and the solver gets the rest.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from math import log
from operator import xor
from typing import Any

from groundrules.analysis.solver.findings import can_fail
from groundrules.analysis.tables.cells import UNSAMPLED, Cells, runs
from groundrules.analysis.tables.conditions import Column, Columns, Condition, Test, Tests
from groundrules.documents.values import kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.language.types import BOOLEAN, NULL, NUMBER, Type, join
from groundrules.engine.program.model import DecisionRule, TypedDecision

_MOST_BOXES = 32
"""For one rule."""

Box = dict[Column, int]
"""A column that is left out may have any value."""
Point = dict[Column, Any]


class Boxes:
    """The boxes of a table's rules. A set of boxes is an integer's bits, and larger boxes have the higher ones."""

    def __init__(self, decision: TypedDecision, is_impossible: Callable[[Node], bool]) -> None:
        """`is_impossible` proves that no input passes a test."""
        self.decision, self.columns = decision, Columns()
        conditions = {rule: self.condition("or", [branch.when for branch in rule.branches]) for rule in decision.rules}
        self.cells = {each: Cells(self.type_at(each.path), each.constants) for each in self.columns.fields.values()}
        self.cells |= {each: _computed_cells(each, is_impossible) for each in self.columns.computed.values()}
        self.of_rule: dict[DecisionRule, list[Box]] = {}
        self.plain: set[DecisionRule] = set()
        """The rules that hold wherever their boxes are."""
        for rule, condition in conditions.items():
            self.of_rule[rule], is_plain = self.boxes(condition)
            if is_plain:
                self.plain.add(rule)
        self.fallible = {rule for rule in decision.rules if self.can_fail(rule)}
        self.is_whole = not self.fallible and len(self.plain) == len(decision.rules)
        """Whether the boxes tell all that the rules do."""
        owned = [(rule, box) for rule, boxes in self.of_rule.items() for box in boxes]
        self.ranked = sorted(owned, key=lambda each: self.size(each[1]))
        self.bits = dict.fromkeys(decision.rules, 0)
        parts: dict[Column, dict[int, int]] = {column: {} for column in self.cells}
        for at, (rule, box) in enumerate(self.ranked):
            self.bits[rule] |= 1 << at
            for column, cells in box.items():
                parts[column][at] = cells
        self.holders = {column: _Holders(self.cells[column], own, len(owned)) for column, own in parts.items()}
        self.everything = {column: cells.possible for column, cells in self.cells.items()}
        self.origin = self.corner(self.everything)

    def condition(self, operator: str, tests: Sequence[Node]) -> Condition:
        parts = [*map(self.columns.condition, tests)]
        return parts[0] if len(parts) == 1 else Tests(operator, parts)

    def type_at(self, path: Sequence[str]) -> Type:
        type = self.decision.inputs[path[0]].type
        for key in path[1:]:
            type = type.read(key) if type.kinds == {"object"} else join([type.read(key), NULL])
        return type

    def can_fail(self, rule: DecisionRule) -> bool:
        return can_fail(tuple(branch.out for branch in rule.branches) if rule in self.plain else rule.branches)

    def size(self, box: Box) -> float:
        return sum(log(cells.bit_count() / self.cells[column].possible.bit_count()) for column, cells in box.items())

    def boxes(self, condition: Condition, holds: bool = True) -> tuple[list[Box], bool]:
        """Boxes around where a condition holds, or where it does not; and whether they have nothing else."""
        match condition:
            case Test(column, sign, constant) if column in self.cells and self.cells[column].knows(sign, constant):
                found = self.cells[column].where(sign, constant)
                cells = self.cells[column].possible & (found if holds else ~found)
                return [{column: cells}] if cells else [], True
            case Tests("not", [part]):
                return self.boxes(part, not holds)
            case Tests(operator, parts):
                inner = [self.boxes(part, holds) for part in parts]
                combine = _intersection if (operator == "and") == holds else _union
                if (boxes := combine(each for each, _ in inner)) is not None:
                    return boxes, all(is_exact for _, is_exact in inner)
        return [{}], False

    def around(self, tests: Sequence[Node]) -> list[Box]:
        """Boxes around where all of some tests hold."""
        return self.boxes(self.condition("and", tests))[0]

    def meeting(self, boxes: Iterable[Box], rivals: int = -1) -> int:
        """Those of the `rivals` that share a value with one of some boxes."""
        found = 0
        for box in boxes:
            left = rivals & ((1 << len(self.ranked)) - 1)
            for column, cells in box.items():
                left = left and left & self.holders[column].of_any(cells)
            found |= left
        return found

    def owners(self, bits: int) -> set[DecisionRule]:
        return {rule for start, stop in runs(bits) for rule, _ in self.ranked[start:stop]}

    def uncovered(self, boxes: list[Box], rivals: int, steps: int, shown: Sequence[Box] = ()) -> Iterator[Point | None]:
        """Points of some boxes that lie in none of the `rivals`. If it gives nothing, they are all covered.

        It gives `None` where it knows no value, and last of all if its steps run out. A point's surroundings
        are searched further only if they have meanwhile been added to the boxes that are `shown`.
        """
        pending = [(self.everything | box, self.origin | self.corner(box)) for box in boxes]
        for _ in range(steps):
            if not pending:
                return
            (region, corner), takers = pending.pop(), rivals
            for column, cell in corner.items():
                takers &= self.holders[column].of_cell[cell]
            taker = self.ranked[takers.bit_length() - 1][1] if takers else _holder(shown, corner)
            if taker is None:
                point = {column: self.cells[column].samples[cell] for column, cell in corner.items()}
                yield None if UNSAMPLED in point.values() else point
                taker = _holder(shown, corner)
            for column, cells in (taker or {}).items():
                if outside := region[column] & ~cells:
                    pending.append((region | {column: outside}, corner | {column: self.cells[column].first(outside)}))
                    region = region | {column: region[column] & cells}
        yield None

    def corner(self, box: Box) -> dict[Column, int]:
        return {column: self.cells[column].first(cells) for column, cells in box.items()}


def _computed_cells(column: Column, is_impossible: Callable[[Node], bool]) -> Cells:
    """The type of a sum or a length does not say how small or large it can be, but the solver may know."""
    cells = Cells(type := join(column.types), column.constants)
    if type.kinds == {"number"}:
        limits = sorted({0, *(each for each in column.constants if kind_of(each) == "number")})
        subject = tree.Named(type, column.node, "")
        for sign, inwards in ("<", limits), (">", limits[::-1]):
            tests = [tree.Compare(BOOLEAN, sign, subject, Const(NUMBER, limit)) for limit in inwards]
            if ruled_out := bisect_left(tests, True, key=lambda test: not is_impossible(test)):
                beyond = cells.where(sign, inwards[ruled_out - 1])
                # Guards may keep every input from the column, which must still have a cell for them.
                cells.rule_out(beyond if cells.possible & ~beyond else 0)
    return cells


class _Holders:
    """The boxes that have each cell of one column."""

    def __init__(self, cells: Cells, parts: dict[int, int], count: int) -> None:
        """`parts` has the cells of each box, among `count`, that limits the column."""
        edges = [(1 << count) - 1, *[0] * len(cells.samples)]
        for at, own in parts.items():
            edges[0] ^= 1 << at
            for start, stop in runs(_bridged(own, cells.possible)):
                edges[start] ^= 1 << at
                edges[stop] ^= 1 << at
        self.possible, self.of_cell = cells.possible, list(accumulate(edges[:-1], xor))

    @cached_property
    def levels(self) -> list[list[int]]:
        """For each cell, each pair of cells, each pair of those, and so on: a segment tree."""
        levels = [self.of_cell]
        while len(last := levels[-1]) > 1:
            levels.append([one | other for one, other in zip(last[::2], last[1::2], strict=False)])
        return levels

    def of_any(self, cells: int) -> int:
        found = 0
        for start, stop in runs(_bridged(cells, self.possible)):
            for level in self.levels:
                if start >= stop:
                    break
                found |= (level[start] if start % 2 else 0) | (level[stop - 1] if stop % 2 else 0)
                start, stop = (start + 1) // 2, stop // 2
        return found


def _bridged(cells: int, possible: int) -> int:
    """With the empty cells that follow one of these, so that a range of whole numbers is one run."""
    return cells | ((cells << 1) & ~possible & ((1 << possible.bit_length()) - 1))


def _intersection(parts: Iterable[list[Box]]) -> list[Box] | None:
    boxes: list[Box] = [{}]
    for part in parts:
        pairs = (one | {c: cells & one.get(c, cells) for c, cells in other.items()} for one in boxes for other in part)
        if len(boxes := [box for box in pairs if all(box.values())]) > _MOST_BOXES:
            return None
    return boxes


def _union(parts: Iterable[list[Box]]) -> list[Box] | None:
    of_one_column: Box = defaultdict(int)
    others = []
    for box in (box for part in parts for box in part):
        if len(box) == 1:
            [(column, cells)] = box.items()
            of_one_column[column] |= cells
        else:
            others.append(box)
    return (
        [*others, *({column: cells} for column, cells in of_one_column.items())] if len(others) <= _MOST_BOXES else None
    )


def _holder(boxes: Sequence[Box], corner: dict[Column, int]) -> Box | None:
    return next((box for box in boxes if all(cells >> corner[column] & 1 for column, cells in box.items())), None)
