"""A decision, ready to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

from groundrules.documents.values import frozen
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Const
from groundrules.engine.program.model import Row, Table
from groundrules.engine.python.decisions import TableCompiler
from groundrules.engine.run.entry import Entry, Rule
from groundrules.engine.run.explain import Explanation, explain


class Verdict(NamedTuple):
    """The rule that held, and its outputs."""

    rule: str
    out: dict[str, Any]


class Decision(Entry):
    """Call it with its inputs by name for a `Verdict`, or under `hit: all` for a list of them."""

    section = "decisions"
    table: Table
    rules: tuple[Rule, ...]
    otherwise: Rule | None

    def __call__(self, /, **inputs: Any) -> Any:
        # Python looks `__call__` up on the class, so each decision has a class of its own, and from the
        # second call on that leads straight into the compiled code.
        type(self).__call__ = staticmethod(self._compiled)  # type: ignore[method-assign]
        return self._compiled(**inputs)

    def explain(self, /, **inputs: Any) -> Explanation:
        """Each rule that is tried on these inputs, and the values that settle it."""
        return explain(self.table, accept_inputs(self.inputs, inputs), partial(self, **inputs))

    @cached_property
    def _compiled(self) -> Callable[..., Any]:
        return TableCompiler(self.table, Verdict).entry(partial(accept_inputs, self.inputs))


def make_decision(pack: object, table: Table) -> Decision:
    def rule(row: Row, when: str | None, then: dict[str, Any]) -> Rule:
        out = row.ways[0].out
        return Rule(row.id, row.says, when and when.strip(), out.value if isinstance(out, Const) else frozen(then))

    spec = table.spec
    own_class: type[Decision] = type(Decision.__name__, (Decision,), {"__doc__": Decision.__doc__})
    return own_class(
        pack,
        name=table.name,
        about=spec.about,
        inputs=frozen(table.inputs),
        table=table,
        rules=tuple(rule(row, each.when, each.then) for row, each in zip(table.rows, spec.rules, strict=True)),
        otherwise=rule(table.otherwise, None, spec.otherwise.then) if table.otherwise and spec.otherwise else None,
    )
