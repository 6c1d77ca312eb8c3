"""A decision, with the three things that answer questions about it: its boxes, the solver and the real engine."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from groundrules.analysis.canonical import Canonical
from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.logic import Truth, all_of, no
from groundrules.analysis.solver.search import Example, Search
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.boxes import Boxes, Point
from groundrules.analysis.tables.cells import CONTAINER
from groundrules.analysis.tables.points import inputs_at
from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Node
from groundrules.engine.program.model import DecisionRule
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.errors import InputError
from groundrules.functions.operators import same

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
        self.canonical = Canonical(decision.backend.program, {})
        self.canonical.enter(self.typed.variables.values())
        self._functions: dict[int, tuple[Node, Callable[..., Any]]] = {}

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

    def function(self, node: Node) -> Callable[..., Any]:
        """An expression on the decision's inputs, compiled. It is kept, so that its `id` stays its own."""
        if id(node) not in self._functions:
            self._functions[id(node)] = node, self.decision.backend.function_of(node, self.typed.variables.values())
        return self._functions[id(node)][1]

    def holds(self, rule: DecisionRule, example: Example) -> bool:
        values = self.values(example).values()
        with suppress(Exception):
            return any(self.function(branch.when)(*values) for branch in rule.branches)
        return False

    def passes(self, tests: Iterable[Node], example: Example) -> bool:
        values = self.values(example).values()
        with suppress(Exception):
            return all(self.function(test)(*values) for test in tests)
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
        """If possible, one in which no list or object that the rules test is missing."""
        containers = (column for column, cells in self.boxes.cells.items() if cells.samples[0] is CONTAINER)
        are_there = all_of(no(self.outcomes.value(column.node).exactly(None)) for column in containers)
        for goal in are_there, True:
            with suppress(Unproved):
                if (example := self.search.confirmed(goal, lambda _: True)) is not None:
                    return example
        return None

    def inputs_at(self, point: Point | None, tests: Sequence[Node] = ()) -> Iterable[Example]:
        return () if point is None or self.any_input is None else inputs_at(self.boxes, point, self.any_input, tests)

    def is_at(self, point: Point, example: Example) -> bool:
        """Whether the engine gives each column the value that a point has."""
        values = self.values(example).values()
        with suppress(Exception):
            pairs = ((self.function(column.node)(*values), wanted) for column, wanted in point.items())
            return all(
                isinstance(own, dict | list) if wanted is CONTAINER else same(own, wanted) for own, wanted in pairs
            )
        return False
