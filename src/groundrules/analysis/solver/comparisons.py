"""Equality and order."""

import operator
from collections.abc import Callable, Iterator
from itertools import accumulate, zip_longest
from typing import Any

from groundrules.analysis.solver.logic import Truth, all_of, any_of, both, either, implies, no, same
from groundrules.analysis.solver.values import (
    ABSENT,
    Case,
    Items,
    Number,
    Object,
    Special,
    Symbol,
    Text,
    Value,
    as_items,
    as_object,
    atom_key,
    kind,
    known,
)
from groundrules.analysis.solver.world import World
from groundrules.documents.values import identity

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_DEEPEST = 3
_MOST_PAIRS = 2000


def equal(world: World, one: Value, other: Value, depth: int = 0) -> Truth:
    def ways(few: Value, many: Value) -> Iterator[Truth]:
        for guard, atom in few:
            if isinstance(atom, Special):
                continue
            is_scalar = not isinstance(atom, Symbol | dict | list)
            if is_scalar:
                yield both(guard, many.exactly(atom))
            for its_guard, its in many.symbols if is_scalar else many:
                if not isinstance(its, Special) and kind(atom) == kind(its):
                    yield both(guard, its_guard, _equal_atoms(world, atom, its, depth))

    return any_of(ways(*sorted([one, other], key=lambda value: len(value.by_key))))


def _equal_atoms(world: World, one: Any, other: Any, depth: int) -> Truth:
    world.take_steps(1)
    if atom_key(one) == atom_key(other):
        return True
    if not isinstance(one, Symbol) and not isinstance(other, Symbol):
        return identity(one) == identity(other)
    if isinstance(one, Number | Text) or isinstance(other, Number | Text):
        return world.term(one) == world.term(other)

    def unknown() -> Truth:
        return world.open_flag("==", frozenset([atom_key(one), atom_key(other)]))

    if depth >= _DEEPEST or kind(one) == "opaque":
        return unknown()
    if kind(one) == "array":
        return _equal_lists(world, as_items(one), as_items(other), depth + 1, unknown)
    return _equal_objects(world, as_object(one), as_object(other), depth + 1, unknown)


def _equal_lists(world: World, one: Items, other: Items, depth: int, unknown: Callable[[], Truth]) -> Truth:
    if any(map(_may_be_anything, (*one.cells, *other.cells))):
        # Level by level, such items would unfold into thousands of cells.
        depth = _DEEPEST
    if not (one.is_dense and other.is_dense):
        if one.more is False and other.more is False and len(one.cells) * len(other.cells) <= _MOST_PAIRS:
            return _equal_sparse_lists(world, one, other, depth)
        return either(both(no(one.truthy), no(other.truthy)), both(one.truthy, other.truthy, unknown()))
    cells = zip_longest(one.cells, other.cells, fillvalue=(False, known(None)))
    alike = all_of(both(same(g, h), implies(g, equal(world, x, y, depth))) for (g, x), (h, y) in cells)
    if (is_long := either(one.more, other.more)) is False:
        return alike
    return either(both(no(is_long), alike), both(is_long, one.truthy, other.truthy, unknown()))


def _may_be_anything(cell: Case) -> bool:
    return {"array", "object"} <= {kind(atom) for _, atom in cell[1].symbols}


def _equal_sparse_lists(world: World, one: Items, other: Items, depth: int) -> Truth:
    (*ours, our_length), (*theirs, their_length) = positions(world, one), positions(world, other)
    alike = (
        implies(both(guard, its_guard, at == its_at), equal(world, cell, its, depth))
        for (guard, cell), at in zip(one.cells, ours, strict=True)
        for (its_guard, its), its_at in zip(other.cells, theirs, strict=True)
    )
    return both(our_length == their_length, *alike)


def positions(world: World, items: Items) -> list[Any]:
    """How many items come before each cell of a short list, and then how many there are."""
    return list(accumulate((world.if_so(guard, 1) for guard, _ in items.cells), initial=world.term(0)))


def _equal_objects(world: World, one: Object, other: Object, depth: int, unknown: Callable[[], Truth]) -> Truth:
    fields = [(one[name], other[name]) for name in dict.fromkeys([*one.names, *other.names])]
    alike = all_of(either(both(x.exactly(ABSENT), y.exactly(ABSENT)), equal(world, x, y, depth)) for x, y in fields)
    has_others = either(one.has_others, other.has_others)
    return alike if has_others is False else both(alike, implies(has_others, unknown()))


def ordered(world: World, sign: str, left: Any, right: Any) -> Truth:
    if not isinstance(left, Symbol) and not isinstance(right, Symbol):
        return ORDERS[sign](left, right)
    for side in (left, right):
        if isinstance(side, Text):
            side.is_ordered = True
            world.is_exact &= side.term.is_int()
    return ORDERS[sign](world.term(left), world.term(right))
