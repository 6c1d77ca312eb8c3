"""A decision, ready to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

from groundrules.documents.frames import require_polars
from groundrules.documents.frozen import frozen
from groundrules.documents.plain import as_result
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Const
from groundrules.engine.program.model import DecisionRule, TypedDecision
from groundrules.engine.python.backend import Backend
from groundrules.engine.run.entry import Entry, Rule
from groundrules.engine.run.explain import Explainer, Explanation
from groundrules.spec import model


class _Pair(NamedTuple):
    rule: str
    out: dict[str, Any]


class Verdict(_Pair):
    """The rule that held, and its outputs. It unpacks and compares as those two."""

    says: str | None = None
    """The rule's sentence."""

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a verdict cannot be changed")


def make_verdict(rule: str, says: str | None, out: dict[str, Any]) -> Verdict:
    verdict = tuple.__new__(Verdict, (rule, out))
    verdict.__dict__["says"] = says
    return verdict


class Decision(Entry):
    """Call it with its inputs by name for a `Verdict`, or under `hit: all` for a list of them."""

    section = "decisions"
    backend: Backend
    typed: TypedDecision
    rules: tuple[Rule, ...]
    otherwise: Rule | None

    def __call__(self, /, **inputs: Any) -> Any:
        # Python looks `__call__` up on the class, so each decision has a class of its own, and from the
        # second call on that leads straight into the compiled code.
        type(self).__call__ = staticmethod(self._compiled)  # type: ignore[method-assign]
        return self._compiled(**inputs)

    def over(self, frame: Any, /, **inputs: Any) -> Any:
        """For a pandas, Polars or Arrow table, one of the same kind with each row's `rule` and outputs.

        `inputs` are those that are the same for all rows. Raises `InputError` for the first row that has no verdict.
        """
        require_polars()
        from groundrules.engine.run.over import decide_over

        return decide_over(self, frame, inputs)

    def explain(self, /, **inputs: Any) -> Explanation:
        """Each rule that is tried on these inputs, and the values that settle it."""
        return self._explainer.explain(accept_inputs(self.inputs, inputs), partial(self, **inputs))

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.backend, self.typed)

    @cached_property
    def _compiled(self) -> Callable[..., Any]:
        return self.backend.decision(self.name, make_verdict)


def make_decision(pack: object, backend: Backend, name: str, spec: model.DecisionSpec) -> Decision:
    def shown(rule: DecisionRule, when: str | None, then: dict[str, Any]) -> Rule:
        out = rule.branches[0].out
        outputs = frozen(as_result(out.value)) if isinstance(out, Const) else frozen(then)
        return Rule(rule.id, backend.says(rule), when and when.strip(), outputs)

    typed = backend.program.decisions[name]
    own_class: type[Decision] = type(Decision.__name__, (Decision,), {"__doc__": Decision.__doc__})
    return own_class(
        pack,
        name=name,
        about=spec.about,
        inputs=typed.inputs,
        backend=backend,
        typed=typed,
        rules=tuple(shown(rule, own.when, own.then) for rule, own in zip(typed.rules, spec.rules, strict=True)),
        otherwise=shown(typed.otherwise, None, spec.otherwise.then) if typed.otherwise and spec.otherwise else None,
    )
