"""Why a decision gave its verdict. Every value comes from the same compiler as the verdict does."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from groundrules.documents.values import as_result, brief, to_json
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node, Variable
from groundrules.engine.language.unparse import unparse
from groundrules.engine.program.model import DecisionRule, TypedDecision
from groundrules.engine.python.backend import Backend
from groundrules.errors import InputError, printable
from groundrules.functions.operators import OPERATORS


class Reason(NamedTuple):
    """One test in a condition, how it came out, and the values that it read."""

    test: str
    holds: bool
    values: dict[str, Any]

    def __str__(self) -> str:
        if self.test in self.values:
            return f"{self.test} is {brief(self.values[self.test])}"
        values = ", ".join(f"{name} = {brief(value)}" for name, value in self.values.items())
        outcome = f"{self.test} is {to_json(self.holds)}"
        return f"{outcome}: {values}" if values else outcome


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


def explain(backend: Backend, decision: TypedDecision, inputs: list[Any], decide: Callable[[], Any]) -> Explanation:
    trace, steps = _Trace(backend, dict(zip(decision.variables.values(), inputs, strict=True)), {}), list[Step]()
    for rule in decision.rules:
        steps.append(step := trace.step(rule))
        if step.holds is None or (step.holds and decision.hit == "first"):
            break
    if decision.otherwise and all(step.holds is False for step in steps):
        steps.append(Step(decision.otherwise.id, backend.says(decision.otherwise), True, []))
    try:
        return Explanation(steps, decide())
    except InputError as error:
        return Explanation(steps, error)


class _Trace(NamedTuple):
    backend: Backend
    values: Mapping[Variable, Any]
    arguments: Mapping[Variable, Node]

    def evaluate(self, node: Node) -> Any:
        return self.backend.evaluate(node, self.values)

    def step(self, rule: DecisionRule) -> Step:
        says, reasons = self.backend.says(rule), list[Reason]()
        for branch in rule.branches:
            try:
                holds = bool(self.evaluate(branch.when))
            except Exception:
                return Step(rule.id, says, None, reasons)
            if holds:
                return Step(rule.id, says, True, _distinct(list(self.reasons(branch.when))))
            reasons += self.reasons(branch.when)
        return Step(rule.id, says, False, _distinct(reasons))

    def reasons(self, node: Node) -> Iterator[Reason]:
        """The tests that settle whether a node is true: one false operand of `and` is enough."""
        match node:
            case Const(label=None):
                pass
            case tree.Logic(operator=operator, operands=operands):
                ends = (each for each in operands if bool(self.evaluate(each)) == (operator == "or"))
                for operand in [settling] if (settling := next(ends, None)) else operands:
                    yield from self.reasons(operand)
            case tree.Not(operand=operand) if not _has_opposite(operand):
                yield from self.reasons(operand)
            case tree.If(test=test, then=then, otherwise=otherwise):
                yield from self.reasons(test)
                yield from self.reasons(then if self.evaluate(test) else otherwise)
            case tree.Let(variable=variable, value=argument, body=body):
                values = {**self.values, variable: self.evaluate(argument)}
                yield from _Trace(self.backend, values, {**self.arguments, variable: argument}).reasons(body)
            case tree.Named(value=named) if named.type.kinds == {"boolean"}:
                yield from self.reasons(named)
            case _:
                yield Reason(unparse(node, self.arguments), bool(self.evaluate(node)), dict(self.read(node)))

    def read(self, node: Node) -> Iterator[tuple[str, Any]]:
        """What a test compares, then the fields and params that go into that."""
        if isinstance(node, tree.Convert):
            node = node.value
        is_test = isinstance(node, tree.Not | tree.Compare) or node.type.kinds == {"boolean"}
        is_leaf = tree.is_path(node) or isinstance(node, Const)
        is_named = not isinstance(node, Const) or (node.label or "").startswith(("params", "terms"))
        is_scalar = not node.type.kinds & {"array", "object", "opaque"}
        if is_named and (is_leaf or (is_scalar and not is_test)) and tree.free_variables(node) <= self.values.keys():
            # A part that the test itself skipped may have no value.
            with suppress(Exception):
                yield unparse(node, self.arguments), as_result(self.evaluate(node))
        for child in () if is_leaf else tree.children(node):
            yield from self.read(child)


def _has_opposite(negated: Node) -> bool:
    return isinstance(negated, tree.Compare) and OPERATORS[negated.operator].opposite is not None


def _distinct(reasons: list[Reason]) -> list[Reason]:
    return list({reason.test: reason for reason in reasons}.values())
