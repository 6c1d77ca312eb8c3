"""From one input that no rule holds for, to the widest range of such inputs around it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import ceil, floor
from typing import Any, NamedTuple

from groundrules.analysis.solver.comparisons import ORDERS, equal, ordered
from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.logic import Truth, all_of, any_of, both, no
from groundrules.analysis.solver.search import Search
from groundrules.analysis.solver.values import Value, kind, known
from groundrules.documents.values import identity, kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node
from groundrules.engine.language.unparse import unparse
from groundrules.engine.run.decision import Decision
from groundrules.functions.operators import COMPARISON

_MOST_LISTED = 12
_MOST_TRIED = 32
_EFFORT = 300_000
"""Questions times rules. Past this a range is still all gap, but may not be the widest."""


class Condition(NamedTuple):
    truth: Truth
    text: str


class Bound(NamedTuple):
    sign: str
    limit: Any


@dataclass
class Column:
    """Something that rules compare with constants; or, with none, that they take as true or false."""

    node: Node
    value: Value
    compute: Callable[..., Any]
    constants: dict[Any, Any] = field(default_factory=dict)
    is_ordered: bool = False

    @property
    def name(self) -> str:
        return unparse(self.node, least=COMPARISON + 1)


class Ranges:
    def __init__(self, decision: Decision, search: Search, gap: Truth) -> None:
        self.search, self.world, self.is_covered = search, search.world, search.world.named(no(gap))
        self.questions = _EFFORT // max(1, len(decision.typed.rules))
        variables = {variable: search.inputs[name] for name, variable in decision.typed.variables.items()}
        encoder, columns = Encoder(self.world, decision.backend, variables), dict[Any, Column]()
        conditions = (branch.when for rule in decision.typed.rules for branch in rule.branches)
        for node, constants, is_ordered in (_split(test) for when in conditions for test in _tests(when)):
            if (column := columns.get(key := (node, bool(constants)))) is None:
                column = columns[key] = Column(node, encoder.value(node), decision.backend.function_of(node, variables))
            column.constants.update((identity(each), each) for each in constants)
            column.is_ordered |= is_ordered
        self.columns = list(columns.values())

    def around(self, inputs: list[Any]) -> Condition | None:
        """A range that holds these inputs, and that is proved to be all gap."""
        samples = dict(self.samples(inputs))
        box = {at: self.narrowest(self.columns[at], sample) for at, sample in samples.items()}
        if not self.search.is_impossible(self.is_covered, *(each.truth for each in box.values())):
            return None

        def allows(at: int, truth: Truth) -> bool:
            self.questions -= 1
            others = (each.truth for other, each in box.items() if other != at)
            return self.questions >= 0 and self.search.is_impossible(self.is_covered, truth, *others)

        for at in reversed(samples):
            if allows(at, True):
                del box[at]
        for at in list(box):
            box[at] = self.widest(self.columns[at], samples[at], lambda truth, at=at: allows(at, truth))  # type: ignore[misc]
        return Condition(all_of(each.truth for each in box.values()), " and ".join(each.text for each in box.values()))

    def samples(self, inputs: list[Any]) -> Iterator[tuple[int, Any]]:
        for at, column in enumerate(self.columns):
            try:
                yield at, column.compute(*inputs)
            except Exception:
                continue  # A guard keeps the rules from reading it.

    def narrowest(self, column: Column, sample: Any) -> Condition:
        return self.widest(column, sample, None)

    def widest(self, column: Column, sample: Any, allows: Callable[[Truth], bool] | None) -> Condition:
        """The values of a column around a sample, as far as it `allows`."""
        if not column.constants:
            test = column.node if sample else tree.Not(column.node.type, column.node)
            return Condition(column.value.truthy if sample else column.value.falsy, unparse(test, least=COMPARISON - 1))
        limits = sorted(each for each in column.constants.values() if column.is_ordered and _is_like(each, sample))
        return self.interval(column, sample, limits, allows) if limits else self.choices(column, sample, allows)

    def interval(
        self, column: Column, sample: Any, limits: list[Any], allows: Callable[[Truth], bool] | None
    ) -> Condition:
        def within(*bounds: Bound | None) -> Truth:
            def test(atom: Any) -> Truth:
                is_like = kind(atom) == kind_of(sample)
                return is_like and all_of(ordered(self.world, b.sign, atom, b.limit) for b in bounds if b)

            return column.value.where(test)

        def loosest(bounds: list[Bound | None], other: Bound | None) -> Bound | None:
            if allows is None:
                return bounds[-1]
            return bounds[bisect_left(bounds, True, hi=len(bounds) - 1, key=lambda each: allows(within(each, other)))]

        lows, highs = _bounds(sample, limits, ">=", ">"), _bounds(sample, limits[::-1], "<=", "<")
        low = loosest(lows, highs[-1])
        high = loosest(highs, low)
        return Condition(within(low, high), _interval_text(column, kind_of(sample), low, high))

    def choices(self, column: Column, sample: Any, allows: Callable[[Truth], bool] | None) -> Condition:
        """Each constant is a choice, and so is being none of them, which is `others`."""
        tests = {key: equal(self.world, column.value, known(each)) for key, each in column.constants.items()}
        others = object()
        tests[others] = both(no(column.value.fails), no(any_of(tests.values())))
        chosen = {identity(sample) if identity(sample) in tests else others}
        if allows and len(tests) <= _MOST_TRIED:
            chosen |= {key for key in tests if key not in chosen and allows(tests[key])}
        truth, every = any_of(test for key, test in tests.items() if key in chosen), column.node.type.declared.values
        if others not in chosen:
            return Condition(truth, _listed(column, [each for key, each in column.constants.items() if key in chosen]))
        refused = [each for key, each in column.constants.items() if key not in chosen]
        left = sorted((each for each in every or () if identity(each) not in map(identity, refused)), key=str)
        if left and (len(left) <= max(len(refused), _MOST_LISTED)):
            return Condition(truth, _listed(column, left))
        return Condition(truth, _listed(column, refused, is_refused=True))


def _tests(node: Node) -> Iterator[Node]:
    if isinstance(node, tree.Logic | tree.Not):
        for operand in tree.children(node):
            yield from _tests(operand)
    elif not isinstance(node, Const):
        yield node


def _split(test: Node) -> tuple[Node, list[Any], bool]:
    """What a test is about, the constants that it compares that with, and whether it does so by order."""
    match test:
        case tree.Compare(operator="in", left=subject, right=Const(value=list(constants))) if constants:
            return subject, constants, False
        case tree.Compare(operator=sign, left=subject, right=Const(value=constant)) if sign != "in":
            return subject, [constant], sign in ORDERS
        case tree.Compare(operator=sign, left=Const(value=constant), right=subject) if sign != "in":
            return subject, [constant], sign in ORDERS
    return test, [], False


def _is_like(constant: Any, sample: Any) -> bool:
    return kind_of(constant) == kind_of(sample) and kind_of(sample) in ("number", "string")


def _bounds(sample: Any, limits: list[Any], closed: str, open: str) -> list[Bound | None]:
    """Those that a sample meets, from none at all to the tightest."""
    return [None, *(Bound(sign, limit) for limit in limits for sign in (closed, open) if ORDERS[sign](sample, limit))]


def _interval_text(column: Column, kind: str, low: Bound | None, high: Bound | None) -> str:
    name, members = column.name, column.node.type.declared.scalars
    if low and high and kind == "number" and all(each.is_integer for each in members if each.kind == kind):
        low = Bound(">=", ceil(low.limit) if low.sign == ">=" else floor(low.limit) + 1)
        high = Bound("<=", floor(high.limit) if high.sign == "<=" else ceil(high.limit) - 1)
    if low and high:
        if low.limit == high.limit:
            return f"{name} == {low.limit!r}"
        return f"{low.limit!r} {low.sign.replace('>', '<')} {name} {high.sign} {high.limit!r}"
    bound = low or high
    return f"{name} {bound.sign} {bound.limit!r}" if bound else f"is_{kind}({unparse(column.node)})"


def _listed(column: Column, values: list[Any], *, is_refused: bool = False) -> str:
    if values == [None]:
        return f"{column.name} is not None" if is_refused else f"{column.name} is None"
    if len(values) == 1:
        return f"{column.name} {'!=' if is_refused else '=='} {values[0]!r}"
    shown = [*map(repr, values[:_MOST_LISTED]), *(["…"] if values[_MOST_LISTED:] else [])]
    return f"{column.name} {'not in' if is_refused else 'in'} [{', '.join(shown)}]"
