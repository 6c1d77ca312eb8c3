"""The rules of a `unique` table that hold at once."""

from collections.abc import Iterator
from functools import partial

from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.logic import any_of, both
from groundrules.analysis.solver.search import Example
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.table import Table
from groundrules.engine.program.model import DecisionRule
from groundrules.errors import listing

_MOST_OVERLAPS = 100


def overlaps(table: Table) -> Iterator[Remark]:
    for number, (earlier, rule, example) in enumerate(_overlapping(table) if table.typed.hit == "unique" else (), 1):
        message = f"the rules {listing([earlier.id, rule.id])} both hold for some inputs"
        yield table.remark("overlap", "error", rule.id, message, rule.path, example)
        if number == _MOST_OVERLAPS:
            raise Unproved(f"the search stopped at the first {number}")


def _overlapping(table: Table) -> Iterator[tuple[DecisionRule, DecisionRule, Example]]:
    """A rule that cannot be settled does not hide the overlaps of later ones."""
    boxes, earlier, doubts = table.boxes, 0, list[Unproved]()

    def rivals(rule: DecisionRule, others: list[DecisionRule], example: Example) -> list[DecisionRule]:
        return [other for other in others if table.holds(other, example)] if table.holds(rule, example) else []

    for rule in table.rules:
        near = boxes.owners(boxes.meeting(boxes.of_rule[rule], earlier))
        others = sorted(near, key=lambda other: table.positions[other.id])
        while others:
            clash = both(table.trial(rule).holds, any_of(table.trial(other).holds for other in others))
            try:
                example = table.search.example(clash, partial(rivals, rule, others))
            except Unproved as reason:
                doubts.append(reason)
                break
            if example is None:
                break
            for rival in rivals(rule, others, example):
                yield rival, rule, example
                others.remove(rival)
        earlier |= boxes.bits[rule]
    if doubts:
        raise doubts[0]
