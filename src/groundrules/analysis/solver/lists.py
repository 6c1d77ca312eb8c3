"""Searching, counting and adding up lists of any length, from their few cells."""

from collections.abc import Callable
from typing import Any

import z3

from groundrules.analysis.solver.comparisons import positions
from groundrules.analysis.solver.inputs import CELLS, InputList
from groundrules.analysis.solver.logic import Truth, any_of, both, either, implies, key_of, no, same
from groundrules.analysis.solver.values import Items, Number, Special, Step, Value, choice, kind, known, may_be_negative
from groundrules.analysis.solver.world import World


def exists(world: World, items: Items, test: Callable[[Value], Truth], *, is_nested: bool) -> Truth:
    found = any_of(both(guard, test(cell)) for guard, cell in items.cells)
    return either(found, beyond(world, items, found, is_nested=is_nested))


def beyond(world: World, items: Items, found: Truth, *, is_nested: bool) -> Truth:
    """Whether an item that is not in a cell passes the test that some cell passes if `found`.

    The cells of a long list may be any of its items, so they can be chosen to hold a find for each of the
    first few searches. That is not so for a search that itself depends on a cell.
    """
    if items.more is False:
        return False
    further = both(items.more, world.open_flag("beyond", items.more, found))
    room = CELLS - world.spare_cells
    if items.claims is not None and not is_nested and len(items.claims | {key_of(found)}) <= room:
        items.claims.add(key_of(found))
        world.learn(implies(further, found))
    return further


def length_of(world: World, items: Items) -> Number | int:
    if items.length is not None:
        return Number(items.length, may_be_negative=False)
    if items.is_dense and items.more is False:
        return len(items.cells)
    in_cells = (world.if_so(guard, 1) for guard, _ in items.cells)
    return Number(z3.Sum(_further(world, items), *in_cells), may_be_negative=False)


def _further(world: World, items: Items) -> Any:
    """How many items are in no cell."""
    if items.length is not None:
        return items.length - len(items.cells)

    def make() -> Any:
        rest = world.number(is_integer=True)
        world.assume(both(rest >= 0, same(items.more, rest > 0)))
        return rest

    guards = (key_of(guard) for guard, _ in items.cells)
    rest = world.once(("len", *guards, key_of(items.more), *items.trails), make)
    if items.source:
        most = _further(world, items.source)
        world.learn(implies(items.more, rest == most if items.keeps_all else rest <= most))
    return rest


def sliced(world: World, items: Items, start: int | None, stop: int | None, *, is_nested: bool) -> Items:
    length = world.term(length_of(world, items))

    def offset(bound: int) -> Any:
        inside = length + bound if bound < 0 else world.term(bound)
        return z3.If(inside < 0, 0, z3.If(inside > length, length, inside))

    low, high = offset(start or 0), length if stop is None else offset(stop)
    size, cells = z3.If(high > low, high - low, 0), []
    for (guard, cell), trail, at in zip(items.cells, items.trails, positions(world, items), strict=False):
        # A cell of a long list may stand anywhere in it.
        is_far_in = items.more is not False and world.open_flag("sliced", items.key, trail, start or 0, stop)
        is_in = either(size == length, both(items.more, is_far_in), both(no(items.more), low <= at, at < high))
        cells.append((both(guard, is_in), cell))
    result = Items(cells, items.more, claims=None if is_nested else items.claims, own_trails=items.trails, source=items)
    result.more = beyond(world, result, any_of(guard for guard, _ in cells), is_nested=is_nested)
    world.learn(world.term(length_of(world, result)) == size)
    return result


def total(world: World, items: Items) -> Number:
    """What holds of every cell by the way that it was computed holds of the other items, too."""
    cases = [
        (both(guard, its_guard), atom)
        for guard, cell in items.cells
        for its_guard, atom in cell
        if not isinstance(atom, Special) and kind(atom) == "number"
    ]
    is_signed = may_be_negative(*(atom for _, atom in cases))

    def make() -> Number:
        terms = [world.if_so(guard, atom) for guard, atom in cases]
        if items.more is not False:
            rest = world.number(is_integer=all(term.is_int() for term in terms))
            terms.append(world.if_so(items.more, Number(rest)))
            if {cell.key for _, cell in items.cells} == {known(1).key}:
                world.assume(implies(items.more, rest == _further(world, items)))
            else:
                world.soft_constraints.append(rest == 0)
            world.assume(is_signed or rest >= 0)
        return Number(z3.Sum(world.term(0), *terms), may_be_negative=is_signed)

    return world.once(("sum", items.key, is_signed), make)


def item_at(world: World, items: Items, position: Any, missing: Any) -> Value | None:
    """The item at a position, which counts from the end if negative; `None` if that cannot be told."""
    if items.more is not False and not isinstance(items, InputList):
        return None
    length, at = world.term(length_of(world, items)), world.term(position)
    offset = z3.If(at < 0, at + length, at)
    options, before = [], world.term(0)
    for guard, cell in items.cells:
        options.append((both(no(items.more), guard, _folded(offset == before)), cell))
        before = z3.simplify(before + world.if_so(items.is_dense or guard, 1))
    is_inside = _folded(z3.And(offset >= 0, offset < length))
    if isinstance(items, InputList) and items.more is not False:
        options.append(
            (both(items.more, is_inside), items.far_item(position.key if isinstance(position, Number) else position))
        )
    return choice([*options, (no(is_inside), known(missing))])


def joined(one: Items, other: Items) -> Items:
    trails = [(Step(None, side), *trail) for side, items in enumerate((one, other)) for trail in items.trails]
    return Items(one.cells + other.cells, either(one.more, other.more), own_trails=trails)


def _folded(formula: Any) -> Truth:
    formula = z3.simplify(formula)
    return True if z3.is_true(formula) else False if z3.is_false(formula) else formula
