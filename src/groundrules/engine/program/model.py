"""The Program: all that a pack means, typed and frozen. It holds no compiled code."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from groundrules.documents.values import Path
from groundrules.engine.language.effects import is_impure
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.tree import Comprehension, Loop, Node, Variable, nodes_in, walk
from groundrules.errors import Span
from groundrules.schemas.validator import Schema
from groundrules.spec.reader import Template


@dataclass(frozen=True, eq=False)
class TypedRule:
    id: str
    says: Node | None
    """Its sentence, which reads no input."""
    path: Path
    """Where it stands in the pack."""


class Branch(NamedTuple):
    """A condition and its outputs. A rule of a symmetric decision has two, one each way round."""

    when: Node
    out: Node


@dataclass(frozen=True, eq=False)
class DecisionRule(TypedRule):
    branches: tuple[Branch, ...]


@dataclass(frozen=True, eq=False)
class Invariant(TypedRule):
    when: Node
    always: Node


@dataclass(frozen=True, eq=False)
class TypedDecision:
    name: str
    hit: Literal["first", "unique", "all"]
    inputs: Mapping[str, Slot]
    outputs: Mapping[str, Slot]
    variables: Mapping[str, Variable]
    """The variable that stands for each input."""
    rules: tuple[DecisionRule, ...]
    otherwise: DecisionRule | None
    verdict: tuple[Variable, Variable]
    """`rule` and `out`, which invariants speak of."""
    invariants: tuple[Invariant, ...]

    @property
    def every_rule(self) -> tuple[DecisionRule, ...]:
        return (*self.rules, self.otherwise) if self.otherwise else self.rules

    @cached_property
    def calls_user_function(self) -> bool:
        parts = (part for rule in self.every_rule for branch in rule.branches for part in branch)
        return any(is_impure(node) for part in parts for node in walk(part))


class Binding(NamedTuple):
    """A `let` or a view."""

    variable: Variable
    value: Node


class FixStep(NamedTuple):
    """A place, and its new value or `None` to remove it."""

    place: Node
    to: Node | None


class RelatedPlace(NamedTuple):
    label: str
    place: Node


@dataclass(frozen=True, eq=False)
class CheckRule(TypedRule):
    loops: tuple[Loop, ...]
    before_when: tuple[Binding, ...]
    when: Node
    after_when: tuple[Binding, ...]
    require: Node
    at: Node | None
    related: tuple[RelatedPlace, ...]
    severity: Node
    message: Node | None
    """Without one, a finding gives the rule's sentence, or else its id."""
    data: Node
    fix: tuple[FixStep, ...]


class SummaryEntry(NamedTuple):
    when: Node
    value: Node


@dataclass(frozen=True, eq=False)
class TypedCheck:
    name: str
    schema: Schema
    by_row: bool
    doc: Variable
    inputs: Mapping[str, Slot]
    variables: Mapping[str, Variable]
    """The variable that stands for each input."""
    lets: tuple[Binding, ...]
    """The `let` values and the views, each after those that it reads."""
    rules: tuple[CheckRule, ...]
    summary: Mapping[str, SummaryEntry]


class Right(NamedTuple):
    """What a pack counts as a right answer."""

    holds: Node
    variables: tuple[Variable, ...]
    """`doc`, `expected`, and then the prompt's inputs."""
    expected: Schema


@dataclass(frozen=True, eq=False)
class TypedPrompt:
    name: str
    inputs: Mapping[str, Slot]
    variables: tuple[Variable, ...]
    """The variable that stands for each input."""
    lets: tuple[Binding, ...]
    """What the templates see beside the inputs, each after those that it reads."""
    templates: Mapping[str, Template]
    """By role: `system`, `user` or both."""
    reply: tuple[tuple[str, str], ...]
    """The checks that judge the answer: for each, the name of a borrowed pack or "" for this one, and its own."""
    right: Right | None


@dataclass(frozen=True, eq=False)
class Program:
    params: Mapping[str, Any]
    terms: Mapping[str, Mapping[str, Any]]
    schemas: Mapping[str, Schema]
    decisions: Mapping[str, TypedDecision]
    checks: Mapping[str, TypedCheck]
    prompts: Mapping[str, TypedPrompt]
    borrowed: Mapping[str, "Program"]
    """The built-in packs whose entries this one names."""
    used: frozenset[str]
    """What its expressions read, as labels such as `params.limit` and `define.small`."""
    span: Callable[[Path], Span | None] = field(repr=False)
    """Where a path of the pack was written."""

    def expressions(self) -> Iterator[tuple[Path, Node]]:
        """Every whole expression, with the path of the rule, the `let` or the summary entry that has it."""
        for rule in self.rules():
            yield from ((rule.path, node) for node in nodes_in(tuple(vars(rule).values())))
        for name, check in self.checks.items():
            for variable, value in check.lets:
                section = "views" if isinstance(value, Comprehension) and value.is_view else "let"
                yield ("checks", name, section, variable.name), value
            for key, entry in check.summary.items():
                yield from ((("checks", name, "summary", key), node) for node in entry)
        for name, prompt in self.prompts.items():
            yield from ((("prompts", name, "let", variable.name), value) for variable, value in prompt.lets)
            if prompt.right:
                yield ("prompts", name, "right"), prompt.right.holds

    def rules(self) -> Iterator[TypedRule]:
        for decision in self.decisions.values():
            yield from (*decision.every_rule, *decision.invariants)
        for check in self.checks.values():
            yield from check.rules
