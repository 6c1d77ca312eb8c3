"""Finding the few rules of a large table that can hold, by hashing what their equality tests read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from groundrules.engine.language import tree
from groundrules.engine.language.effects import may_fail
from groundrules.engine.language.tree import Const, Node

_MOST_ENTRIES_A_RULE = 256
_MOST_INDEXES = 16

Index = dict[tuple[Any, ...], list[int]]
"""For the values of some fields, the positions of the rules that want them."""


def build_indexes(conditions: Sequence[Sequence[Node]]) -> dict[tuple[Node, ...], Index]:
    """An index for each set of fields that rules test. Each rule has one or more conditions."""
    demands = _Demands()
    tested = [(position, demands.of(condition)) for position, each in enumerate(conditions) for condition in each]
    uses, fields = Counter(frozenset(wanted) for _, wanted in tested), list(demands.numbers)
    # Every index costs a lookup on every call, so rare sets of fields fall back on a common subset.
    commonest = [numbers for numbers, _ in uses.most_common(_MOST_INDEXES)]
    singles = [frozenset([number]) for number in range(min(len(fields), _MOST_INDEXES))]
    kept = sorted([*commonest, *singles, frozenset[int]()], key=len, reverse=True)
    chosen = {numbers: tuple(sorted(next(each for each in kept if each <= numbers))) for numbers in uses}
    indexes: dict[tuple[int, ...], Index] = {}
    for position, wanted in tested:
        index = indexes.setdefault(numbers := chosen[frozenset(wanted)], {})
        for key in product(*(wanted[number] for number in numbers)):
            if position not in (positions := index.setdefault(key, []))[-1:]:
                positions.append(position)
    return {tuple(fields[number] for number in numbers): index for numbers, index in indexes.items()}


class _Demands:
    """The values that conditions demand of fields. A field goes by a number, which is quicker to hash than a node."""

    def __init__(self) -> None:
        self.numbers: dict[Node, int] = {}
        self.by_test: dict[int, list[tuple[int, list[Any]]] | None] = {}
        """Rules share their tests, so each is remembered by its id. `None` is for one that may fail."""

    def of(self, condition: Node) -> dict[int, list[Any]]:
        """As far as skipping the condition cannot hide a failure."""
        found: dict[int, list[Any]] = {}
        for test in tree.conjuncts(condition):
            if id(test) not in self.by_test:
                self.by_test[id(test)] = None if any(map(may_fail, tree.walk(test))) else self.numbered(test)
            if (demanded := self.by_test[id(test)]) is None:
                break
            for number, values in demanded:
                if prod(map(len, found.values())) * len(values) <= _MOST_ENTRIES_A_RULE or not found:
                    found.setdefault(number, values)
        return found

    def numbered(self, test: Node) -> list[tuple[int, list[Any]]]:
        return [(self.numbers.setdefault(field, len(self.numbers)), values) for field, values in _equality(test)]


def _equality(test: Node) -> Iterator[tuple[Node, list[Any]]]:
    match test:
        case (
            tree.Compare(operator="==", left=field, right=Const(value=value))
            | tree.Compare(operator="==", left=Const(value=value), right=field)
        ):
            values = [value]
        case tree.Compare(operator="in", left=field, right=Const(value=list() as values)):
            pass
        case _:
            return
    is_hashable = field.type.declared.kinds <= {"null", "boolean", "number", "string"}
    if is_hashable and _needs_no_guard(field) and not any(isinstance(value, list | dict) for value in values):
        yield _unguarded(field), values


def _needs_no_guard(node: Node) -> bool:
    if isinstance(node, tree.Get):
        return _needs_no_guard(node.target) and _unguarded(node.target).type.kinds == {"object"}
    return isinstance(node, tree.Var)


def _unguarded(node: Node) -> Node:
    """A path with the types that it has before any test."""
    if isinstance(node, tree.Get):
        target = _unguarded(node.target)
        return tree.Get(target.type.read(node.key), target, node.key)
    assert isinstance(node, tree.Var)
    return tree.Var(node.variable.type, node.variable)
