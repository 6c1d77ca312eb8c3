"""Comparing two lists of any length, item by item.

Lists that loops made from the same long list are equal if they are for each of its items. Its cells may be any of
its items, so it is enough to compare what was made from each cell.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.logic import Truth, all_of, any_of, both, implies, no, same
from groundrules.analysis.solver.values import Items, Object, Special, Trail, Value, atom_key, kind, known
from groundrules.analysis.solver.world import World

_MOST_CANDIDATES = 24
_STEPS_A_QUESTION = 50


def stands_for_all(world: World, trail: Trail) -> bool:
    """Whether there are cells enough for the items on a trail to be any at all."""
    taken = Counter(step.long_list for step in set(trail) if step.long_list is not None)
    return all(count <= world.spare_cells for count in taken.values())


def aligned(one: Items, other: Items, is_same: Callable[[Value, Value], Truth]) -> Truth:
    """Whether the cells with the same trail hold the same. If that is always so, the lists are equal."""
    ours, theirs = (dict(zip(items.trails, items.cells, strict=True)) for items in (one, other))
    missing = False, known(None)
    pairs = [(ours.get(trail, missing), theirs.get(trail, missing)) for trail in ours | theirs]
    return all_of(
        both(same(guard, its_guard), both(guard, its_guard) is False or implies(guard, is_same(cell, its)))
        for (guard, cell), (its_guard, its) in pairs
    )


def merged(world: World, items: Items, outer: Trail) -> Items:
    """The list of the earlier version that is proved to be this one, or else this one.

    A function that the solver cannot see into then has the same argument in both versions, and so the same result.
    """
    if not items.cells or not all(stands_for_all(world, outer + trail) for trail in items.trails):
        return items
    if world.is_impossible is None:
        world.lists.setdefault(items.trails[0], []).append(items)
        return items
    candidates = world.lists.get(items.trails[0], [])
    if any(each.key == items.key for each in candidates):
        return items
    for candidate in candidates[:_MOST_CANDIDATES]:
        world.take_steps(_STEPS_A_QUESTION)
        if world.is_impossible(no(aligned(items, candidate, partial(_interchangeable, world)))):
            found: Items = candidate
            return found
    return items


def _interchangeable(world: World, one: Value, other: Value) -> Truth:
    """Stricter than `==`: the order of fields counts, and so does the place in the artifact."""

    def of_atoms(ours: Any, theirs: Any) -> Truth:
        if atom_key(ours) == atom_key(theirs):
            return True
        if isinstance(ours, Object) and isinstance(theirs, Object):
            is_alike = not (ours.make or theirs.make) and (ours.names, ours.origin) == (theirs.names, theirs.origin)
            return is_alike and all_of(_interchangeable(world, ours[name], theirs[name]) for name in ours.names)
        if isinstance(ours, Items) and isinstance(theirs, Items):
            is_written_out = ours.more is False and theirs.more is False and ours.length is theirs.length is None
            return is_written_out and aligned(ours, theirs, partial(_interchangeable, world))
        is_scalar = not isinstance(ours, Special) and kind(ours) in ("number", "string")
        return is_scalar and equal(world, known(ours), known(theirs))

    if one.key == other.key:
        return True
    return any_of(both(guard, its_guard, of_atoms(atom, its)) for guard, atom in one for its_guard, its in other)
