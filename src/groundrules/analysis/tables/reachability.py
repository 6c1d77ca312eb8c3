"""The rules of a table that can never fire."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from groundrules.analysis.remarks import Remark, switches
from groundrules.analysis.solver.logic import both, no
from groundrules.analysis.solver.search import Example
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.boxes import Point
from groundrules.analysis.tables.cells import CONTAINER
from groundrules.analysis.tables.table import Table, verdicts
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const
from groundrules.engine.language.types import ANY, BOOLEAN
from groundrules.engine.program.model import DecisionRule
from groundrules.errors import listing

_MOST_EXPLAINED = 200
"""Dead rules that get a cause and an example."""
_FEW_REPEATS = 10
_STEPS_A_RULE = 5000


def dead_rules(table: Table, examples: list[Example]) -> Iterator[Remark]:
    """A rule that one of the `examples` reaches needs no proof that it can fire."""
    reached = {verdict.rule for example in examples for verdict in verdicts(table.decision, example)}
    yield from _repeats(table)
    yield from _settle_by_solver(table, _settle_by_boxes(table, reached))
    for number, rule in enumerate(rule for rule in table.rules if rule in table.dead):
        yield _unreachable(table, rule, is_explained=number < _MOST_EXPLAINED)


def _repeats(table: Table) -> Iterator[Remark]:
    """One remark for all the rules that have the very condition of an earlier one, unless they are few."""
    if table.typed.hit == "all" or len(table.rules) <= _FEW_REPEATS:
        return
    firsts: dict[Hashable, DecisionRule] = {}
    pairs = ((rule, firsts.setdefault(key, rule)) for rule in table.rules if (key := _condition_key(table, rule)))
    repeats = {rule: first for rule, first in pairs if rule is not first}
    if len(repeats) <= _FEW_REPEATS:
        return
    table.rules = [rule for rule in table.rules if rule not in repeats]
    rule, first = next(iter(repeats.items()))
    code, result = ("unreachable", "can never fire") if table.typed.hit == "first" else ("overlap", "overlap it")
    message = f"{len(repeats):,} rules repeat the condition of an earlier rule, and so {result}"
    message += f": `{rule.id}` repeats `{first.id}`, for one"
    example = None
    with suppress(Unproved):
        example = table.search.example(table.trial(rule).holds, partial(table.holds, rule))
    remark = table.remark(code, "error", rule.id, message, rule.path, example)
    yield replace(remark, rules=tuple(each.id for each in repeats))


def _condition_key(table: Table, rule: DecisionRule) -> Hashable:
    """Equal for rules with the same condition, and false for one that plainly never holds."""
    boxes = frozenset(frozenset(box.items()) for box in table.boxes.of_rule[rule])
    if rule in table.boxes.plain or not boxes:
        return boxes
    return tuple(table.canonical(branch.when) for branch in rule.branches)


def _fires(table: Table, rule: DecisionRule, example: Example) -> bool:
    if table.typed.hit != "first":
        # Another rule may hold as well, which is an error under `unique`, but none before it may fail.
        failed = getattr(table.error(example), "rule", None) if table.boxes.fallible else None
        is_stopped = failed is not None and table.positions[failed] <= table.positions[rule.id]
        return table.holds(rule, example) and not is_stopped
    return any(verdict.rule == rule.id for verdict in verdicts(table.decision, example))


def _settle_by_boxes(table: Table, reached: set[str]) -> list[DecisionRule]:
    """Finds the rules that plain earlier ones cover. Gives those for which it has found no input either."""
    boxes, rivals, unsettled = table.boxes, 0, []
    for rule in table.rules:
        if rule.id not in reached:
            points = list(islice(boxes.uncovered(boxes.of_rule[rule], rivals, _STEPS_A_RULE), 1))
            if not points:
                table.dead.add(rule)
            elif points[0] is None or not _is_reached_at(table, rule, points[0]):
                unsettled.append(rule)
        if table.typed.hit == "first" and rule in boxes.plain and rule not in table.dead:
            rivals |= boxes.bits[rule]
    return unsettled


def _is_reached_at(table: Table, rule: DecisionRule, point: Point) -> bool:
    """Whether an input turns up that has the values of a point, and for which a rule fires."""
    boxes, search = table.boxes, table.search
    tests = [] if rule in boxes.plain and not boxes.columns.computed else tree.conjuncts(rule.branches[0].when)
    guesses = list(table.inputs_at(point, tests))
    if boxes.is_whole and any(table.is_at(point, example) for example in guesses):
        return True
    # The engine may go through every earlier rule, which in a large table takes longer than the solver.
    if not (table.is_large and boxes.is_whole and search.world.is_exact) or CONTAINER in point.values():
        return any(_fires(table, rule, example) for example in guesses)
    # Only the solver can work back from a computed column to the fields.
    tests = [tree.Compare(BOOLEAN, "==", column.node, Const(ANY, value)) for column, value in point.items()]
    with search.world.supposing() as suppose, suppress(Unproved):
        suppose(table.truth(tests))
        return search.is_possible(True, partial(table.is_at, point))
    return False


def _settle_by_solver(table: Table, unsettled: list[DecisionRule]) -> Iterator[Remark]:
    if not unsettled:
        return
    boxes, asked = table.boxes, set(unsettled)
    near = boxes.owners(boxes.meeting(box for rule in unsettled for box in boxes.of_rule[rule])) | boxes.fallible
    with table.search.world.supposing() as suppose:
        for rule in table.rules[: table.rules.index(unsettled[-1]) + 1]:
            if rule in asked:
                trial = table.trial(rule)
                try:
                    if not table.search.is_possible(both(trial.holds, no(trial.fails)), partial(_fires, table, rule)):
                        table.dead.add(rule)
                except Unproved as reason:
                    message = f"cannot tell whether `{rule.id}` can fire: {reason}"
                    yield table.remark("unproved", "info", rule.id, message, rule.path)
            if rule in near and not table.is_idle(rule):
                suppose(no(table.outcomes.stops(table.trial(rule))))


def _unreachable(table: Table, rule: DecisionRule, *, is_explained: bool) -> Remark:
    example, severity, message = None, "error", f"`{rule.id}` can never fire"
    names = switches([rule.branches[0].when])
    if names and table.search.is_impossible(table.trial(rule).holds):
        severity = "warning"
        message += f": no valid input meets its condition, with {listing(names)} as set"
    elif is_explained:
        cause = "no input gets as far as its verdict"
        with suppress(Unproved):
            if (example := table.search.example(table.trial(rule).holds, partial(table.holds, rule))) is None:
                cause = "no valid input meets its condition"
            elif winners := verdicts(table.decision, example):
                cause = f"earlier rules take all its inputs, as `{winners[0].rule}` takes this one"
        message += f": {cause}"
    return table.remark("unreachable", severity, rule.id, message, rule.path, example)
