"""Canonical forms of the parts of a Program: equal where the parts are the same, whatever their variables are called.

Every field of every part counts unless `_IGNORED` names it, so a field that is added later is compared too.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

from groundrules.documents.values import OWN_IDENTITY
from groundrules.engine.language import tree
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.tree import Variable
from groundrules.engine.program.model import Binding, CheckRule, Program, TypedDecision, TypedRule
from groundrules.engine.program.places import counted_variable, keyed_variables
from groundrules.schemas.validator import Schema

_IGNORED: dict[type, set[str]] = {
    # Types follow from the schemas, which `diff` compares as text, as it does the sentences.
    tree.Node: {"type"},
    tree.Call: {"tests"},
    TypedRule: {"path", "says"},
    # An invariant is a claim about the verdicts, and changes none.
    TypedDecision: {"name", "inputs", "outputs", "verdict", "invariants"},
    # These only name something in a message.
    tree.Const: {"label"},
    Slot: {"name"},
}

Numbering = dict[Hashable, int]
"""Gives each form a number, so that one which many others hold is compared at once. Forms that meet must share it."""


class Canonical:
    """Call it with a part of a program for that part's form."""

    def __init__(self, program: Program, numbering: Numbering) -> None:
        self.program, self.numbering = program, numbering
        self.outer: dict[Variable, Hashable] = {}
        self.decisions: dict[str, int] = {}
        self.constants: dict[int, tuple[Any, Hashable]] = {}
        """By the value's `id`, which is its own for as long as the value is kept here."""

    def __call__(self, part: Any, bound: Sequence[Variable] = ()) -> int:
        return self.numbering.setdefault(self.form(part, tuple(bound)), len(self.numbering))

    def enter(self, inputs: Iterable[Variable], lets: Iterable[Binding] = ()) -> None:
        """From now on, each of these inputs stands for its name, and each `let` for what it computes."""
        self.outer |= {variable: variable.name for variable in inputs}
        for variable, value in lets:
            self.outer[variable] = self.form(value, ())

    def decision(self, name: str) -> int:
        if name not in self.decisions:
            decision = self.program.decisions[name]
            self.enter(decision.variables.values())
            self.decisions[name] = self(decision)
        return self.decisions[name]

    def lets(self, prompt: str) -> dict[str, int]:
        """What a prompt's templates see beside its inputs."""
        typed = self.program.prompts[prompt]
        self.enter(typed.variables, typed.lets)
        return {variable.name: self(value) for variable, value in typed.lets}

    def right(self, prompt: str) -> int:
        """What counts as a right answer to a prompt."""
        right = self.program.prompts[prompt].right
        self.enter(right.variables if right else ())
        return self(right and right.holds)

    def constant(self, value: Any) -> Hashable:
        """A list of words may be long, and stand in many expressions."""
        if id(value) not in self.constants:
            self.constants[id(value)] = value, ("constant", self(value))
        return self.constants[id(value)][1]

    def form(self, part: Any, bound: tuple[Variable, ...]) -> Hashable:
        kind: Any = type(part)
        if kind in OWN_IDENTITY:
            return kind, part
        match part:
            case Variable():
                # A bound variable stands for the distance to where it is bound: its de Bruijn index.
                return bound[::-1].index(part) if part in bound else self.outer[part]
            case tree.Var():
                return self.form(part.variable, bound)
            case tree.Named():
                return self.form(part.value, bound)
            case tree.Const(value=dict() | list() as value):
                return self.constant(value)
            case tree.Compare(operator="in", right=tree.Const(value=list(values))):
                # Nothing can tell in which order the values are tried.
                return "among", self.form(part.left, bound), frozenset(self.form(each, ()) for each in values)
            case tree.Decide():
                return tree.Decide, self.decision(part.name), self.form(part.arguments, bound)
            case tree.Loop():
                # Naming a list can give its items a place.
                places = counted_variable(part) is not None, len(keyed_variables(part))
                return places, self.form(tuple(part), bound)
            case Schema():
                return self.form(part.json, bound)
            case Mapping():
                # A loop over a mapping shows its order.
                return dict, self.form(list(part.items()), bound)
            case list() | tuple():
                return list, *(self.form(each, bound) for each in part)
            case _ if is_dataclass(part):
                inner = (*bound, *_bound_by(part))
                whole = kind, *(self.form(getattr(part, name), inner) for name in _compared(kind))
                return "form", self.numbering.setdefault(whole, len(self.numbering))
        return kind, part


def canonical_pair(one: Program, other: Program) -> tuple[Canonical, Canonical]:
    numbering: Numbering = {}
    return Canonical(one, numbering), Canonical(other, numbering)


@cache
def _compared(kind: type) -> list[str]:
    ignored = {name for base in kind.__mro__ for name in _IGNORED.get(base, ())}
    return [field.name for field in fields(kind) if field.name not in ignored]


def _bound_by(part: Any) -> list[Variable]:
    if isinstance(part, tree.Let):
        return [part.variable]
    loops = part.loops if isinstance(part, tree.Comprehension | CheckRule) else ()
    lets = (*part.before_when, *part.after_when) if isinstance(part, CheckRule) else ()
    return [*(each for loop in loops for each in tree.variables(loop.target)), *(let.variable for let in lets)]
