"""From one input that no rule holds for, to the widest range of such inputs around it."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import ceil, floor, inf
from typing import Any, NamedTuple

from groundrules.analysis.tables.conditions import compared
from groundrules.documents.values import identity, kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.language.types import ANY, BOOLEAN, NUMBER, STRING
from groundrules.engine.language.unparse import unparse
from groundrules.engine.run.decision import Decision
from groundrules.functions.operators import COMPARISON

_MOST_LISTED = 12
_MOST_TRIED = 32

Allows = Callable[[Node], bool]


class Range(NamedTuple):
    tests: list[Node]
    text: str


class Bound(NamedTuple):
    sign: str
    limit: Any


@dataclass
class Subject:
    """Something that rules compare with constants; or, with none, that they take as true or false."""

    node: Node
    compute: Callable[..., Any]
    constants: dict[Any, Any] = field(default_factory=dict)
    written: dict[Any, Any] = field(default_factory=dict)
    is_ordered: bool = False

    @property
    def name(self) -> str:
        return unparse(self.node, least=COMPARISON + 1)

    @cached_property
    def limits(self) -> dict[str, list[Any]]:
        """The constants in order, by their kind."""
        kinds = ("number", "string") if self.is_ordered else ()
        return {kind: sorted(each for each in self.constants.values() if kind_of(each) == kind) for kind in kinds}

    def shown(self, constant: Any) -> str:
        return repr(self.written.get(identity(constant), constant))

    def among(self, values: list[Any], *, is_refused: bool = False) -> Node:
        test = tree.Compare(BOOLEAN, "in", self.node, Const(ANY, values))
        return tree.Not(BOOLEAN, test) if is_refused else test

    def within(self, kind: str, *ends: Bound | None) -> Node:
        """A value of another kind is not within any bounds."""
        type = self.node.type.narrowed(lambda member: member if member.kind == kind else None)
        narrowed, of_limit = tree.Named(type, self.node, ""), NUMBER if kind == "number" else STRING
        bounds, operator = [end for end in ends if end], "and"
        if not bounds:
            bounds, operator = [Bound(sign, self.limits[kind][0]) for sign in ("<", ">=")], "or"
        tests = (tree.Compare(BOOLEAN, sign, narrowed, Const(of_limit, limit)) for sign, limit in bounds)
        return tree.Logic(BOOLEAN, operator, tuple(tests))


class Ranges:
    def __init__(self, decision: Decision, is_all_gap: Callable[[list[Node]], bool], questions: float = inf) -> None:
        """`is_all_gap` proves that no rule holds where some tests do. Past `questions`, a range is not widened."""
        self.is_all_gap, self.questions = is_all_gap, questions
        variables, subjects = decision.typed.variables.values(), dict[Any, Subject]()
        conditions = (branch.when for rule in decision.typed.rules for branch in rule.branches)
        for test in (test for when in conditions for test in _tests(when)):
            node, sign, constant, written = compared(test) or (test, "in", [], [])
            constants, written = (constant, written) if sign == "in" else ([constant], [written])
            if (subject := subjects.get(key := (node, bool(constants)))) is None:
                subject = subjects[key] = Subject(node, decision.backend.function_of(node, variables))
            for each, its_text in zip(constants, written, strict=True):
                subject.constants[identity(each)], subject.written[identity(each)] = each, its_text
            subject.is_ordered |= sign != "in"
        self.subjects = list(subjects.values())

    def around(self, inputs: list[Any]) -> Range | None:
        """A range that holds these inputs, and that is proved to be all gap."""
        samples = dict(self.samples(inputs))
        box = {at: _widest(self.subjects[at], sample, None) for at, sample in samples.items()}
        if not self.is_all_gap([test for test, _ in box.values()]):
            return None

        def allows(at: int, *tests: Node) -> bool:
            self.questions -= 1
            others = (test for other, (test, _) in box.items() if other != at)
            return self.questions >= 0 and self.is_all_gap([*tests, *others])

        for at in reversed(samples):
            if allows(at):
                del box[at]
        for at in list(box):
            box[at] = _widest(self.subjects[at], samples[at], partial(allows, at))
        return Range([test for test, _ in box.values()], " and ".join(text for _, text in box.values()))

    def samples(self, inputs: list[Any]) -> Iterator[tuple[int, Any]]:
        for at, subject in enumerate(self.subjects):
            try:
                yield at, subject.compute(*inputs)
            except Exception:
                continue  # A guard keeps the rules from reading it.


def _tests(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        if isinstance(node := pending.pop(), tree.Logic):
            pending += reversed(node.operands)
        elif isinstance(node, tree.Not):
            pending.append(node.operand)
        elif not isinstance(node, Const):
            yield node


def _widest(subject: Subject, sample: Any, allows: Allows | None) -> tuple[Node, str]:
    """A test for the values of a subject around a sample, as far as it `allows`, and that test in words."""
    if not subject.constants:
        test = subject.node if sample else tree.Not(BOOLEAN, subject.node)
        return test, unparse(test, least=COMPARISON - 1)
    return (_interval if subject.limits.get(kind_of(sample)) else _choices)(subject, sample, allows)


def _interval(subject: Subject, sample: Any, allows: Allows | None) -> tuple[Node, str]:
    limits = subject.limits[kind := kind_of(sample)]
    below, above = bisect_left(limits, sample), bisect_right(limits, sample)
    lows = _Bounds(limits[:below], limits[below:above], ">=", ">")
    highs = _Bounds(limits[above:][::-1], limits[below:above], "<=", "<")

    def loosest(bounds: _Bounds, other: Bound | None) -> Bound | None:
        def is_allowed(at: int) -> bool:
            return allows is not None and allows(subject.within(kind, bounds.at(at), other))

        return bounds.at(bisect_left(range(bounds.tightest), True, key=is_allowed))

    low = loosest(lows, highs.at(highs.tightest))
    high = loosest(highs, low)
    return subject.within(kind, low, high), _interval_text(subject, kind, low, high)


class _Bounds:
    """Those on one side that a sample meets, numbered from no bound at all to the tightest."""

    def __init__(self, beyond: Sequence[Any], equal: Sequence[Any], closed: str, open: str) -> None:
        self.limits, self.signs = [*beyond, *equal], (closed, open)
        self.tightest = 2 * len(beyond) + len(equal)

    def at(self, number: int) -> Bound | None:
        position, is_open = divmod(number - 1, 2)
        return Bound(self.signs[is_open], self.limits[position]) if number else None


def _choices(subject: Subject, sample: Any, allows: Allows | None) -> tuple[Node, str]:
    """Each constant is a choice, and so is being none of them."""
    constants, own = subject.constants, identity(sample)

    def is_allowed(test: Node) -> bool:
        return allows is not None and len(constants) < _MOST_TRIED and allows(test)

    chosen = {key: each for key, each in constants.items() if key == own or is_allowed(subject.among([each]))}
    if own in constants and not is_allowed(subject.among([*constants.values()], is_refused=True)):
        return subject.among([*chosen.values()]), _listed(subject, [*chosen.values()])
    refused = {key: each for key, each in constants.items() if key not in chosen}
    test = subject.among([*refused.values()], is_refused=True)
    left = sorted((each for each in subject.node.type.declared.values or () if identity(each) not in refused), key=str)
    if left and len(left) <= max(len(refused), _MOST_LISTED):
        return test, _listed(subject, left)
    return test, _listed(subject, [*refused.values()], is_refused=True)


def _interval_text(subject: Subject, kind: str, low: Bound | None, high: Bound | None) -> str:
    name, members = subject.name, subject.node.type.declared.scalars
    if low and high and kind == "number" and all(each.is_integer for each in members if each.kind == kind):
        low = Bound(">=", ceil(low.limit) if low.sign == ">=" else floor(low.limit) + 1)
        high = Bound("<=", floor(high.limit) if high.sign == "<=" else ceil(high.limit) - 1)
    if low and high:
        if low.limit == high.limit:
            return f"{name} == {subject.shown(low.limit)}"
        return f"{subject.shown(low.limit)} {low.sign.replace('>', '<')} {name} {high.sign} {subject.shown(high.limit)}"
    bound = low or high
    return f"{name} {bound.sign} {subject.shown(bound.limit)}" if bound else f"is_{kind}({unparse(subject.node)})"


def _listed(subject: Subject, values: list[Any], *, is_refused: bool = False) -> str:
    if values == [None]:
        return f"{subject.name} is not None" if is_refused else f"{subject.name} is None"
    if len(values) == 1:
        return f"{subject.name} {'!=' if is_refused else '=='} {subject.shown(values[0])}"
    shown = [*map(subject.shown, values[:_MOST_LISTED]), *(["…"] if values[_MOST_LISTED:] else [])]
    return f"{subject.name} {'not in' if is_refused else 'in'} [{', '.join(shown)}]"
