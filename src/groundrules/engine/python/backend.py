"""The Python back end of one Program. Each part is compiled when it is first needed."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from groundrules.documents.frozen import FrozenDict
from groundrules.engine.language.tree import Const, Node, Text, Variable
from groundrules.engine.program.model import Program, TypedCheck, TypedRule
from groundrules.engine.python import runtime
from groundrules.engine.python.checks import CheckCompiler, Rules
from groundrules.engine.python.decisions import DecisionCompiler
from groundrules.engine.python.expressions import Compiler
from groundrules.errors import Fault


class Backend:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._called: dict[str, Callable[..., Any]] = {}
        self._sentences: dict[TypedRule, str] = {}

    def decision(self, name: str, verdict: Callable[[str, str | None, Any], Any]) -> Callable[..., Any]:
        """Takes any inputs by name, and validates them. `verdict` takes a rule's id, sentence and outputs."""

        def of_rule(rule: TypedRule) -> Callable[[Any], Any]:
            return partial(verdict, rule.id, self.says(rule))

        return DecisionCompiler(self.program.decisions[name], self.called, of_rule).entry()

    def called(self, name: str) -> Callable[..., Any]:
        """A decision as an expression calls it: with valid inputs in order, for an object like any other."""
        if name not in self._called:
            self._called[name] = DecisionCompiler(self.program.decisions[name], self.called, None).function()
        return self._called[name]

    def check(self, check: TypedCheck) -> Callable[..., Rules]:
        """Takes valid inputs in order."""
        return CheckCompiler(check, self.called, self.says).binder()

    def function_of(self, node: Node, variables: Iterable[Variable] = ()) -> Callable[..., Any]:
        """One expression on its own, as a function of its variables."""
        return Compiler(self.called).function_of(node, variables)

    def evaluate(self, node: Node, values: Mapping[Variable, Any] = {}) -> Any:
        return node.value if isinstance(node, Const) else self.function_of(node, values)(*values.values())

    def says(self, rule: TypedRule) -> str | None:
        """A rule's sentence. Raises `Fault` if it cannot be computed."""
        if rule.says is not None and rule not in self._sentences:
            parts = rule.says.parts if isinstance(rule.says, Text) else [rule.says]
            try:
                self._sentences[rule] = runtime.text(*map(self.evaluate, parts)).strip()
            except Exception as error:
                message = f"this sentence cannot be computed: {runtime.cause(error)}"
                raise Fault(message, self.program.span((*rule.path, "says"))) from None
        return self._sentences.get(rule)


def evaluate_constant(node: Node) -> Any:
    """The value of an expression that reads no input and calls no decision, and so needs no Program."""
    return node.value if isinstance(node, Const) else Compiler(FrozenDict().__getitem__).function_of(node, ())()
