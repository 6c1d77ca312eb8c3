"""Searching, counting and adding up lists of any length, from their few cells."""

from collections.abc import Callable
from typing import Any

import z3

from groundrules.analysis.solver.inputs import CELLS, InputList
from groundrules.analysis.solver.logic import Truth, any_of, both, either, implies, key_of, no
from groundrules.analysis.solver.values import Items, Number, Special, Step, Value, choice, kind, known
from groundrules.analysis.solver.world import World
from groundrules.engine.language.types import Type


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
        return Number(items.length)
    if items.is_dense and items.more is False:
        return len(items.cells)

    def make() -> Number:
        rest = world.number(is_integer=True)
        world.assume(both(rest >= 0, implies(items.more, rest > 0), implies(rest > 0, items.more)))
        return Number(z3.Sum(rest, *(world.if_so(guard, 1) for guard, _ in items.cells)))

    return world.once(("len", items.key), make)


def total(world: World, items: Items, item: Type) -> Number:
    limits = [dict(member.limits) for member in item.members]
    is_rising = all(each.get("minimum", each.get("exclusiveMinimum", -1)) >= 0 for each in limits)

    def make() -> Number:
        terms = [
            world.if_so(both(guard, its_guard), atom)
            for guard, cell in items.cells
            for its_guard, atom in cell
            if not isinstance(atom, Special) and kind(atom) == "number"
        ]
        is_integer = all(term.is_int() for term in terms)
        if items.more is not False:
            rest = world.number(is_integer=is_integer)
            terms.append(world.if_so(items.more, Number(rest)))
            world.soft_constraints.append(rest == 0)
            world.assume(not is_rising or rest >= 0)
        return Number(z3.Sum(world.term(0), *terms))

    return world.once(("sum", items.key, is_rising), make)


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
