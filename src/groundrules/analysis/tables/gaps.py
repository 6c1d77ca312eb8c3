"""The inputs that no rule of a table holds for."""

from collections.abc import Iterator
from functools import cache

from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.logic import Truth, any_of, both, either, no
from groundrules.analysis.solver.search import Example
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.boxes import Box
from groundrules.analysis.tables.ranges import Range, Ranges
from groundrules.analysis.tables.table import Table
from groundrules.engine.language.tree import Node
from groundrules.engine.python.decisions import gap_error

_MOST_GAPS = 20
_STEPS_A_BOX = 50
_EFFORT = 300_000
"""Questions to the solver, times rules. Past this a range is still all gap, but may not be the widest."""


def gaps(table: Table) -> Iterator[Remark]:
    if table.typed.hit == "all" or table.typed.otherwise:
        return
    shown: list[Range] = []
    for example, found in _gaps_by_boxes(table, shown) if table.is_large else _gaps_by_solver(table, shown):
        if len(shown) == _MOST_GAPS:
            raise Unproved(f"the search stopped at the first {_MOST_GAPS} gaps")
        where = "for some inputs" if not found else f"when `{found.text}`" if found.text else "for any input"
        message = f"no rule of `{table.typed.name}` holds {where}, and it has no `otherwise`"
        yield table.remark("gap", "error", None, message, table.path, example)
        if not found:
            return
        shown.append(found)


def _is_in_a_gap(table: Table, example: Example) -> bool:
    return str(table.error(example)) == str(gap_error(table.typed.name))


def _gaps_by_boxes(table: Table, shown: list[Range]) -> Iterator[tuple[Example, Range | None]]:
    """An input outside the ranges that are `shown` by then, and the range around it."""
    boxes, around_shown = table.boxes, list[Box]()
    ranges = cache(lambda: Ranges(table.decision, lambda tests: not boxes.meeting(boxes.around(tests))))
    every = sum(boxes.bits[rule] for rule in table.rules if rule in boxes.plain and rule not in table.dead)
    for point in boxes.uncovered([{}], every, _STEPS_A_BOX * (1 + len(boxes.ranked)), around_shown):
        guesses = table.inputs_at(point) if len(boxes.plain) == len(table.typed.rules) else ()
        confirmed = (each for each in guesses if point and table.is_at(point, each) and _is_in_a_gap(table, each))
        example = next(confirmed, None)
        if example is None or not (found := ranges().around(list(table.values(example).values()))):
            yield from _gaps_by_solver(table, shown)
            return
        yield example, found
        around_shown += boxes.around(found.tests)


def _gaps_by_solver(table: Table, shown: list[Range]) -> Iterator[tuple[Example, Range | None]]:
    trials = (table.trial(rule) for rule in table.rules if not table.is_idle(rule))
    is_covered = table.search.world.named(any_of(either(trial.holds, trial.fails) for trial in trials))

    truths: dict[int, tuple[Node, Truth]] = {}
    """A range is widened one test at a time, so most tests come again. Each is kept, so that its `id` stays its own."""

    def is_all_gap(tests: list[Node]) -> bool:
        for test in (test for test in tests if id(test) not in truths):
            truths[id(test)] = test, table.truth([test])
        return table.search.is_impossible(is_covered, *(truths[id(test)][1] for test in tests))

    def is_in_a_new_gap(example: Example) -> bool:
        """A string that is guessed for a solution, or a shrunk example, may stray into a range that is shown."""
        return _is_in_a_gap(table, example) and not any(table.passes(each.tests, example) for each in shown)

    ranges = cache(lambda: Ranges(table.decision, is_all_gap, _EFFORT // max(1, len(table.typed.rules))))
    while True:
        goal = both(no(is_covered), *(no(table.truth(each.tests)) for each in shown))
        if (example := table.search.example(goal, is_in_a_new_gap)) is None:
            return
        yield example, ranges().around(list(table.values(example).values()))
