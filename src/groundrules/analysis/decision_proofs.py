"""What can be proved of one decision: that each rule can fire, that every input has one verdict, and its invariants."""

from collections.abc import Iterator

from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.logic import any_of
from groundrules.analysis.solver.search import Example
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.gaps import gaps
from groundrules.analysis.tables.invariants import broken
from groundrules.analysis.tables.overlaps import overlaps
from groundrules.analysis.tables.reachability import dead_rules
from groundrules.analysis.tables.table import Table
from groundrules.engine.program.model import DecisionRule, TypedRule
from groundrules.engine.run.decision import Decision


def prove_decision(decision: Decision, examples: list[Example]) -> Iterator[Remark]:
    table, name = Table(decision), decision.name

    def asking(answers: Iterator[Remark], claim: str, severity: str, rule: TypedRule | None = None) -> Iterator[Remark]:
        try:
            yield from answers
        except Unproved as reason:
            id, path = (rule.id, rule.path) if rule else (None, table.path)
            yield table.remark("unproved", severity, id, f"cannot tell whether {claim}: {reason}", path)

    yield from dead_rules(table, examples)
    for rule in _suspects(table):
        yield from asking(_failure(table, rule), f"`{rule.id}` never fails", "info", rule)
    yield from asking(overlaps(table), f"no two rules of `{name}` overlap", "warning")
    yield from asking(gaps(table), f"`{name}` has a rule for every input", "warning")
    for invariant in decision.typed.invariants:
        yield from asking(broken(table, invariant), f"the invariant `{invariant.id}` holds", "error", invariant)


def _suspects(table: Table) -> list[DecisionRule]:
    """The rules that may fail if they are tried. To ask whether one is tried would slow every later question."""
    rules = (rule for rule in table.typed.every_rule if rule in table.boxes.fallible or rule is table.typed.otherwise)
    return [rule for rule in rules if not _never_fails(table, rule)]


def _never_fails(table: Table, rule: DecisionRule) -> bool:
    with table.search.world.supposing():
        # The outputs alone are far less to encode, and mostly cannot fail for any input.
        of_outputs = (table.outcomes.value(branch.out).fails for branch in rule.branches)
        if rule in table.boxes.plain and table.search.is_impossible(any_of(of_outputs)):
            return True
        return table.search.is_impossible(table.trial(rule).fails)


def _failure(table: Table, rule: DecisionRule) -> Iterator[Remark]:
    fails = table.outcomes.failures[table.positions[rule.id]]
    example = table.search.example(fails, lambda each: getattr(table.error(each), "rule", None) == rule.id)
    if example is not None:
        yield table.remark("failure", "warning", rule.id, str(table.error(example)), rule.path, example)
