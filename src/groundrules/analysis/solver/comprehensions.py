"""Loops, unrolled over the cells of their lists."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from groundrules.analysis.solver import lists
from groundrules.analysis.solver.alignment import merged
from groundrules.analysis.solver.inputs import InputList
from groundrules.analysis.solver.logic import Truth, any_of, both, either, no
from groundrules.analysis.solver.values import (
    FAILED,
    Items,
    Object,
    Special,
    Step,
    Trail,
    Value,
    as_items,
    failing,
    kind,
    known,
    place_of,
)
from groundrules.analysis.solver.world import World
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Comprehension, Loop, Target, Variable
from groundrules.engine.program.places import counted_variable, is_container, keyed_variables

if TYPE_CHECKING:
    from groundrules.analysis.solver.encoder import Encoder

_MOST_ROUNDS = 20_000

Stops = Callable[[Value], Truth]
"""Whether a function such as `any` may read no further after this item."""


class Round(NamedTuple):
    """One pass through the body of some loops; or, with no `scope`, a failure that ends them."""

    reached: Truth
    trail: Trail
    scope: "Encoder | None" = None
    origin: Hashable = None
    """Equal for rounds whose items have the same places."""


class Unrolling:
    def __init__(self, scope: "Encoder", loops: tuple[Loop, ...]) -> None:
        self.long_lists: list[tuple[Truth, Items]] = []
        rounds = (each for each in self.unrolled(scope, loops, True, (), ()) if each.reached is not False)
        self.rounds = list(islice(rounds, _MOST_ROUNDS))
        self.is_whole = len(self.rounds) < _MOST_ROUNDS
        self.more = any_of(both(guard, items.more) for guard, items in self.long_lists)

    def unrolled(
        self, scope: "Encoder", loops: tuple[Loop, ...], reached: Truth, trail: Trail, places: tuple[Hashable, ...]
    ) -> Iterator[Round]:
        if not loops:
            yield Round(reached, trail, scope, places[0] if len(places) == 1 else places)
            return
        loop, source = loops[0], scope.streamed(loops[0].source)
        yield Round(both(reached, source.fails), (*trail, Step(None, ("source", len(loops)))))
        cases = [(guard, items) for guard, atom in source if _is_list(atom) and (items := as_items(atom)).cells]
        for case, (guard, items) in enumerate(cases):
            if items.more is not False:
                self.long_lists.append((both(reached, guard), items))
            for steps, (is_there, cell) in zip(items.trails, items.cells, strict=True):
                if loop.is_field:
                    steps = ()
                elif len(cases) > 1:
                    steps = (Step(None, ("case", case)), *steps)
                inner = _unpacking(scope.looping(steps), loop.target, cell)
                is_there, fails = both(reached, guard, is_there), False
                for condition in map(inner.value, loop.conditions):
                    fails = either(fails, both(is_there, condition.fails))
                    is_there = both(is_there, condition.truthy)
                yield Round(fails, (*trail, *steps, Step(None, ("condition", len(loops)))))
                if is_there is not False:
                    own = _places(loop, inner, (items.key, steps))
                    inner = replace(inner, places={**inner.places, **own})
                    yield from self.unrolled(inner, loops[1:], is_there, trail + steps, (*places, *own.values()))


def _places(loop: Loop, scope: "Encoder", position: Hashable) -> dict[Variable, Hashable]:
    """A container is its own place. Any other item has one only in a list or a mapping that has a name."""
    placed, found = [counted_variable(loop), *keyed_variables(loop)], {}
    for variable in () if loop.is_field else tree.variables(loop.target):
        if variable in placed and not variable.type.kinds <= {"object", "array"}:
            found[variable] = position
        elif is_container(variable.type):
            found[variable] = place_of(scope.values[variable])
    return found


def comprehension(scope: "Encoder", node: Comprehension, stops: Stops) -> Value | None:
    """`None` if it is too large."""
    world, unrolling = scope.world, Unrolling(scope, node.loops)
    if not unrolling.is_whole:
        return None
    cells, trails = [], []
    may_fail, must_fail, has_stopped = False, False, False
    for reached, trail, inner, origin in unrolling.rounds:
        cell = _with_origin(inner.value(node.element), origin) if inner else known(FAILED)
        may_fail = either(may_fail, both(reached, cell.fails))
        must_fail = either(must_fail, both(reached, cell.fails, no(has_stopped)))
        if inner:
            cells.append((reached, cell))
            trails.append(trail)
            has_stopped = either(has_stopped, both(reached, stops(cell)))
    long, loops = unrolling.long_lists, [loop for loop in node.loops if not loop.is_field]
    source = long[0][1] if len(long) == 1 == len(loops) else None
    claims = source.claims if source and not scope.is_nested else None
    keeps_all = len(loops) <= 1 and not any(loop.conditions for loop in node.loops)
    result = Items(cells, unrolling.more, claims=claims, own_trails=trails, source=source, keeps_all=keeps_all)
    if not keeps_all:
        found = any_of(guard for guard, _ in cells)
        result = replace(result, more=lists.beyond(world, result, found, is_nested=scope.is_nested))
    fails = False
    if may_fail is not False:
        # The item that fails may be in no cell, and whether one after a stop is computed is the back end's choice.
        is_open = world.open_flag("fails", may_fail, has_stopped, scope.is_nested)
        is_sure = both(must_fail, has_stopped is False or no(unrolling.more))
        fails = either(is_sure, both(either(may_fail, unrolling.more), is_open))
    return failing(fails, known(merged(world, result, scope.trail)))


def _with_origin(value: Value, origin: Hashable) -> Value:
    """An object that is built from an item keeps that item's place."""

    def placed(atom: Any) -> Any:
        is_new = isinstance(atom, Object) and not atom.make and atom.origin is None
        return replace(atom, origin=origin) if is_new else atom

    return Value((guard, placed(atom)) for guard, atom in value) if value.symbols else value


def _unpacking(scope: "Encoder", target: Target, value: Value) -> "Encoder":
    if isinstance(target, Variable):
        return scope.binding(target, value)
    for position, part in enumerate(target):
        scope = _unpacking(scope, part, value.then(partial(_part, scope.world, position)))
    return scope


def _part(world: World, position: int, atom: Any) -> Value:
    if not _is_list(atom):
        return known(FAILED)
    items = as_items(atom)
    is_fixed = items.array.shape if isinstance(items, InputList) else items.length is None and items.is_dense
    if is_fixed and items.more is False and position < len(items.cells):
        return items.cells[position][1]
    return lists.item_at(world, items, position, FAILED) or known(FAILED)


def _is_list(atom: Any) -> bool:
    return not isinstance(atom, Special) and kind(atom) == "array"
