"""Why a decision gave its verdict. Every value comes from the same compiler as the verdict does."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from groundrules.documents.values import brief, to_json
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node, Variable
from groundrules.engine.language.unparse import spelt
from groundrules.engine.program.model import Row, Table
from groundrules.engine.python.expressions import evaluate
from groundrules.errors import InputError, printable


class Reason(NamedTuple):
    """One test in a condition, how it came out, and the values that it read."""

    test: str
    holds: bool
    values: dict[str, Any]

    def __str__(self) -> str:
        if self.test in self.values:
            return f"{self.test} is {brief(self.values[self.test])}"
        values = ", ".join(f"{name} = {brief(value)}" for name, value in self.values.items())
        return f"{self.test} is {to_json(self.holds)}{': ' * bool(values)}{values}"


class Step(NamedTuple):
    """A rule that was tried. `holds` is `None` if it failed."""

    rule: str
    says: str | None
    holds: bool | None
    reasons: list[Reason]

    def __str__(self) -> str:
        outcome = {True: "holds", False: "does not hold", None: "failed"}[self.holds]
        return "\n  ".join(printable(str(line)) for line in [f"{self.rule}: {outcome}", *self.reasons])

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "reasons": [reason._asdict() for reason in self.reasons]}


@dataclass(frozen=True)
class Explanation:
    """The rules in the order that they were tried, and what came of them."""

    steps: list[Step]
    outcome: Any
    """What the decision returned, or the `InputError` that it raised."""

    @property
    def verdict(self) -> Any:
        if isinstance(self.outcome, InputError):
            raise self.outcome
        return self.outcome

    def __str__(self) -> str:
        if isinstance(self.outcome, InputError):
            ending = [f"error: {self.outcome}"]
        else:
            verdicts = self.outcome if isinstance(self.outcome, list) else [self.outcome]
            ending = [f"verdict: {rule} {to_json(out)}" for rule, out in verdicts] or ["verdict: none"]
        return "\n".join([*map(str, self.steps), *map(printable, ending)])


def explain(table: Table, inputs: list[Any], decide: Callable[[], Any]) -> Explanation:
    trace, steps = _Trace(dict(zip(table.variables.values(), inputs, strict=True)), {}), list[Step]()
    for row in table.rows:
        steps.append(step := trace.step(row))
        if step.holds is None or (step.holds and table.spec.hit == "first"):
            break
    if table.otherwise and all(step.holds is False for step in steps):
        steps.append(Step(table.otherwise.id, table.otherwise.says, True, []))
    try:
        return Explanation(steps, decide())
    except InputError as error:
        return Explanation(steps, error)


class _Trace(NamedTuple):
    values: Mapping[Variable, Any]
    arguments: Mapping[Variable, Node]

    def step(self, row: Row) -> Step:
        reasons: list[Reason] = []
        for way in row.ways:
            try:
                holds = bool(evaluate(way.when, self.values))
            except Exception:
                return Step(row.id, row.says, None, reasons)
            if holds:
                return Step(row.id, row.says, True, _distinct(list(self.reasons(way.when))))
            reasons += self.reasons(way.when)
        return Step(row.id, row.says, False, _distinct(reasons))

    def reasons(self, node: Node) -> Iterator[Reason]:
        """The tests that settle whether a node is true: one false operand of `and` is enough."""
        match node:
            case Const(label=None):
                pass
            case tree.Logic(operator=operator, operands=operands):
                ends = (each for each in operands if bool(evaluate(each, self.values)) == (operator == "or"))
                for operand in [settling] if (settling := next(ends, None)) else operands:
                    yield from self.reasons(operand)
            case tree.Not(operand=operand) if not _is_spelt_as_one(operand):
                yield from self.reasons(operand)
            case tree.If(test=test, then=then, otherwise=otherwise):
                yield from self.reasons(test)
                yield from self.reasons(then if evaluate(test, self.values) else otherwise)
            case tree.Let(variable=variable, value=argument, body=body):
                values = {**self.values, variable: evaluate(argument, self.values)}
                yield from _Trace(values, {**self.arguments, variable: argument}).reasons(body)
            case _:
                yield Reason(spelt(node, self.arguments), bool(evaluate(node, self.values)), dict(self.read(node)))

    def read(self, node: Node) -> Iterator[tuple[str, Any]]:
        """What a test compares, then the fields and params that go into that."""
        is_test = isinstance(node, tree.Not | tree.Compare) or node.type.kinds == {"boolean"}
        is_leaf = tree.is_path(node) or isinstance(node, Const)
        is_named = not isinstance(node, Const) or (node.label or "").startswith(("params", "terms"))
        is_scalar = not node.type.kinds & {"array", "object", "opaque"}
        if is_named and (is_leaf or (is_scalar and not is_test)) and tree.free_variables(node) <= self.values.keys():
            # A part that the test itself skipped may have no value.
            with suppress(Exception):
                yield spelt(node, self.arguments), evaluate(node, self.values)
        for child in () if is_leaf else tree.children(node):
            yield from self.read(child)


def _is_spelt_as_one(negated: Node) -> bool:
    return isinstance(negated, tree.Compare) and negated.operator in ("==", "in")


def _distinct(reasons: list[Reason]) -> list[Reason]:
    return list({reason.test: reason for reason in reasons}.values())
