"""A decision, with the three things that answer questions about it: its boxes, the solver and the real engine."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.logic import Truth, all_of
from groundrules.analysis.solver.search import Example, Search, is_valid
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.boxes import Boxes, Point
from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Node
from groundrules.engine.program.model import DecisionRule
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.errors import InputError

_LARGE = 200
"""Up to so many rules, the solver is quick. It makes better use of a schema than the boxes do."""


def verdicts(decision: Decision, example: Example) -> list[Verdict]:
    """What the real engine gives; nothing if that is an error."""
    with suppress(InputError):
        return result if isinstance(result := decision(**example), list) else [result]
    return []


class Table:
    def __init__(self, decision: Decision) -> None:
        self.decision, self.typed, self.path = decision, decision.typed, ("decisions", decision.name)
        self.search = Search(decision.inputs)
        self.outcomes = self.search.outcomes(decision)
        self.trial = self.outcomes.trial
        self.boxes = Boxes(self.typed, lambda test: self.search.is_impossible(self.truth([test])))
        self.rules = list(self.typed.rules)
        """Without those that have been reported as repeats."""
        self.positions = {rule.id: at for at, rule in enumerate(self.typed.every_rule)}
        self.dead: set[DecisionRule] = set()
        self._conditions: dict[DecisionRule, list[Callable[..., Any]]] = {}

    @property
    def is_large(self) -> bool:
        return len(self.rules) > _LARGE

    def truth(self, tests: Iterable[Node]) -> Truth:
        """When all of some tests hold."""
        return all_of(self.outcomes.value(test).truthy for test in tests)

    def remark(
        self, code: str, severity: str, rule: str | None, message: str, path: Path, example: Example | None = None
    ) -> Remark:
        return Remark(code, severity, rule, message, self.decision.backend.program.span(path), example, self.typed.name)

    def values(self, example: Example) -> dict[tree.Variable, Any]:
        return dict(zip(self.typed.variables.values(), accept_inputs(self.typed.inputs, example), strict=True))

    def holds(self, rule: DecisionRule, example: Example) -> bool:
        values = self.values(example)
        if rule not in self._conditions:
            self._conditions[rule] = [self.decision.backend.function_of(each.when, values) for each in rule.branches]
        with suppress(Exception):
            return any(condition(*values.values()) for condition in self._conditions[rule])
        return False

    def error(self, example: Example) -> InputError | None:
        try:
            self.decision(**example)
        except InputError as error:
            return error
        return None

    def is_idle(self, rule: DecisionRule) -> bool:
        """Whether a rule stops no input that earlier ones let through, so that it would only slow the solver."""
        return rule in self.dead and rule not in self.boxes.fallible

    @cached_property
    def any_input(self) -> Example | None:
        with suppress(Unproved):
            return self.search.confirmed(True, lambda _: True)
        return None

    def input_at(self, point: Point | None) -> Example | None:
        """A valid input with the values of a point, if that is simple to make."""
        if point is None or self.any_input is None:
            return None
        example = self.boxes.put(point, self.any_input)
        return example if is_valid(self.typed.inputs, example) else None
