"""Finding the few rules of a large table that can hold, by hashing what their equality tests read."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Any

from groundrules.engine.language import tree
from groundrules.engine.language.effects import may_fail
from groundrules.engine.language.tree import Const, Node

_MOST_ENTRIES_A_RULE = 256
_MOST_INDEXES = 16

Demands = list[tuple[Node, list[Any]]]
"""Fields, each with the values that a test allows it."""

Index = dict[tuple[Any, ...], list[int]]
"""For the values of some fields, the positions of the rules that want them."""


def build_indexes(conditions: Sequence[Sequence[Node]]) -> dict[tuple[Node, ...], Index]:
    """An index for each set of fields that rules test. Each rule has one or more conditions."""
    numbers: dict[Node, int] = {}
    demands: dict[int, Demands | None] = {}
    tested = [(at, _equalities(condition, demands)) for at, each in enumerate(conditions) for condition in each]
    uses: dict[frozenset[Node], int] = {}
    for _, equalities in tested:
        uses[frozenset(equalities)] = uses.get(frozenset(equalities), 0) + 1
        for field in equalities:
            numbers.setdefault(field, len(numbers))
    # Every index costs a lookup on every call, so rare sets of fields fall back on a common subset.
    kept = sorted(uses, key=lambda fields: -uses[fields])[:_MOST_INDEXES]
    kept = sorted({*kept, *(frozenset([field]) for field in list(numbers)[:_MOST_INDEXES]), frozenset()}, key=len)
    chosen = {fields: [each for each in kept if each <= fields][-1] for fields in uses}
    indexes: dict[tuple[Node, ...], Index] = {}
    for position, equalities in tested:
        fields = tuple(sorted(chosen[frozenset(equalities)], key=numbers.__getitem__))
        index = indexes.setdefault(fields, {})
        for key in product(*(equalities[field] for field in fields)):
            if position not in (positions := index.setdefault(key, []))[-1:]:
                positions.append(position)
    return indexes


def _equalities(condition: Node, demands: dict[int, Demands | None]) -> dict[Node, list[Any]]:
    """The values that a condition demands of fields, as far as skipping it cannot hide a failure.

    Rules share their tests, so `demands` remembers each by its id; `None` is for one that may fail.
    """
    found: dict[Node, list[Any]] = {}
    for part in tree.conjuncts(condition):
        if id(part) not in demands:
            demands[id(part)] = None if any(map(may_fail, tree.walk(part))) else list(_equality(part))
        if (demanded := demands[id(part)]) is None:
            break
        for field, values in demanded:
            if prod(map(len, found.values())) * len(values) <= _MOST_ENTRIES_A_RULE or not found:
                found.setdefault(field, values)
    return found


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
