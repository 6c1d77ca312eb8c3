"""Why a decision gave its verdict. Every value comes from the same compiler as the verdict does."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from groundrules.documents.numbers import shortest
from groundrules.documents.plain import as_result
from groundrules.documents.values import brief, to_json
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


Values = dict[Variable, Any]
Reasons = Callable[[Values], list[Reason]]
"""Gives the tests that settle whether one node is true, for the values of its variables."""


class Explainer:
    """Explains one decision. What does not depend on the inputs is worked out once, when a rule is first tried."""

    def __init__(self, backend: Backend, decision: TypedDecision) -> None:
        self.backend, self.decision = backend, decision
        self.plans: dict[DecisionRule, list[tuple[Callable[[Values], Any], Reasons]]] = {}

    def explain(self, inputs: list[Any], decide: Callable[[], Any]) -> Explanation:
        decision, steps = self.decision, list[Step]()
        values = dict(zip(decision.variables.values(), inputs, strict=True))
        for rule in decision.rules:
            steps.append(step := self.step(rule, values))
            if step.holds is None or (step.holds and decision.hit == "first"):
                break
        if decision.otherwise and all(step.holds is False for step in steps):
            steps.append(Step(decision.otherwise.id, self.backend.says(decision.otherwise), True, []))
        try:
            return Explanation(steps, decide())
        except InputError as error:
            return Explanation(steps, error)

    def step(self, rule: DecisionRule, values: Values) -> Step:
        if rule not in self.plans:
            planner = _Planner(self.backend, tuple(values), {})
            self.plans[rule] = [(planner.value(when), planner.reasons(when)) for when, _ in rule.branches]
        says, against = self.backend.says(rule), list[Reason]()
        for when, reasons in self.plans[rule]:
            try:
                holds = when(values)
            except Exception:
                return Step(rule.id, says, None, against)
            if holds:
                return Step(rule.id, says, True, _distinct(reasons(values)))
            against += reasons(values)
        return Step(rule.id, says, False, _distinct(against))


class _Planner(NamedTuple):
    backend: Backend
    variables: tuple[Variable, ...]
    arguments: Mapping[Variable, Node]
    """What the defines around the node were called with."""

    def value(self, node: Node) -> Callable[[Values], Any]:
        function = cache(lambda: self.backend.function_of(node, self.variables))
        return lambda values: function()(*values.values())

    def reasons(self, node: Node) -> Reasons:
        match node:
            case Const(label=None):
                return lambda _: []
            case tree.Logic():
                return self.logic(node)
            case tree.Not(operand=operand) if not _has_opposite(operand):
                return self.reasons(operand)
            case tree.Named(value=named) if named.type.kinds == {"boolean"}:
                return self.reasons(named)
            case tree.If():
                holds, (test, then, otherwise) = self.value(node.test), map(self.reasons, tree.children(node))
                return lambda values: test(values) + (then if holds(values) else otherwise)(values)
            case tree.Let(variable=variable, value=argument, body=body):
                inner = _Planner(self.backend, (*self.variables, variable), {**self.arguments, variable: argument})
                given, reasons = self.value(argument), inner.reasons(body)
                return lambda values: reasons({**values, variable: given(values)})
        return self.test(node)

    def logic(self, node: tree.Logic) -> Reasons:
        """One false operand settles `and`, and one true operand `or`. Otherwise it takes them all."""
        operands, is_or = [(self.value(each), self.reasons(each)) for each in node.operands], node.operator == "or"

        def reasons(values: Values) -> list[Reason]:
            for value, its_reasons in operands:
                if bool(value(values)) == is_or:
                    return its_reasons(values)
            return [reason for _, its_reasons in operands for reason in its_reasons(values)]

        return reasons

    def test(self, node: Node) -> Reasons:
        text, holds = unparse(node, self.arguments), self.value(node)
        parts = {unparse(part, self.arguments): self.value(part) for part in self.shown(node)}

        def reasons(values: Values) -> list[Reason]:
            read = {}
            for name, part in parts.items():
                try:
                    value = part(values)
                except Exception:
                    # A part that the test itself skipped may have no value.
                    continue
                read[name] = as_result(value) if isinstance(value, dict | list) else shortest(value)
            return [Reason(text, bool(holds(values)), read)]

        return reasons

    def shown(self, node: Node) -> Iterator[Node]:
        """What a test compares, then the fields and params that go into that."""
        if isinstance(node, tree.Convert):
            node = node.value
        is_test = isinstance(node, tree.Not | tree.Compare) or node.type.kinds == {"boolean"}
        is_leaf = tree.is_path(node) or isinstance(node, Const)
        is_named = not isinstance(node, Const) or (node.label or "").startswith(("params", "terms"))
        is_scalar = not node.type.kinds & {"array", "object", "opaque"}
        if is_named and (is_leaf or (is_scalar and not is_test)) and tree.free_variables(node) <= {*self.variables}:
            yield node
        for child in () if is_leaf else tree.children(node):
            yield from self.shown(child)


def _has_opposite(negated: Node) -> bool:
    return isinstance(negated, tree.Compare) and OPERATORS[negated.operator].opposite is not None


def _distinct(reasons: list[Reason]) -> list[Reason]:
    return reasons if len(reasons) < 2 else list({reason.test: reason for reason in reasons}.values())
