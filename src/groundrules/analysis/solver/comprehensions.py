"""A comprehension, unrolled over the cells of its lists."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Protocol, Self

from groundrules.analysis.solver import lists
from groundrules.analysis.solver.logic import Truth, any_of, both
from groundrules.analysis.solver.values import FAILED, Items, Special, Value, as_items, failing, kind, known
from groundrules.analysis.solver.world import World
from groundrules.engine.language.tree import Comprehension, Loop, Node, Target, Variable

_MOST_CELLS = 20_000


class Scope(Protocol):
    @property
    def world(self) -> World: ...

    @property
    def is_nested(self) -> bool: ...

    def value(self, node: Node) -> Value: ...

    def binding(self, variable: Variable, value: Value) -> Self: ...

    def looping(self) -> Self: ...


def comprehension(scope: Scope, node: Comprehension) -> Value | None:
    """`None` if it is too large."""
    world, unrolling = scope.world, _Unrolling()
    rounds = list(islice(unrolling.rounds(scope, node.loops, True), _MOST_CELLS))
    if len(rounds) == _MOST_CELLS:
        return None
    cells = [(reached, inner.value(node.element)) for reached, inner in rounds]
    long = [(guard, items) for guard, items in unrolling.sources if items.more is not False]
    claims = long[0][1].claims if len(long) == 1 == len(node.loops) and not scope.is_nested else None
    result = Items(cells, any_of(both(guard, items.more) for guard, items in long), claims=claims)
    fails = any_of([*unrolling.failures, *(both(guard, cell.fails) for guard, cell in cells)])
    if fails is not False:
        # A function such as `any` may stop before the item that would fail, and that may be in no cell.
        fails = both(any_of([fails, result.more]), world.open_flag("fails", fails))
    if len(node.loops) > 1 or node.loops[0].conditions:
        found = any_of(guard for guard, _ in cells)
        result = replace(result, more=lists.beyond(world, result, found, is_nested=scope.is_nested))
    return failing(fails, known(result))


class _Unrolling:
    def __init__(self) -> None:
        self.failures: list[Truth] = []
        self.sources: list[tuple[Truth, Items]] = []

    def rounds(self, scope: Scope, loops: tuple[Loop, ...], reached: Truth) -> Iterator[tuple[Truth, Scope]]:
        if not loops:
            yield reached, scope
            return
        for is_there, cell in self.cells(scope.value(loops[0].source), reached):
            inner = _unpacking(scope.looping(), loops[0].target, cell)
            for condition in map(inner.value, loops[0].conditions):
                self.failures.append(both(is_there, condition.fails))
                is_there = both(is_there, condition.truthy)
            if is_there is not False:
                yield from self.rounds(inner, loops[1:], is_there)

    def cells(self, source: Value, reached: Truth) -> Iterator[tuple[Truth, Value]]:
        self.failures.append(both(reached, source.fails))
        for guard, atom in source:
            if _is_list(atom):
                self.sources.append((both(reached, guard), items := as_items(atom)))
                yield from ((both(reached, guard, is_there), cell) for is_there, cell in items.cells)


def _unpacking(scope: Scope, target: Target, value: Value) -> Scope:
    if isinstance(target, Variable):
        return scope.binding(target, value)
    for position, part in enumerate(target):
        scope = _unpacking(scope, part, value.then(partial(_part, scope.world, position)))
    return scope


def _part(world: World, position: int, atom: Any) -> Value:
    return (_is_list(atom) and lists.item_at(world, as_items(atom), position, FAILED)) or known(FAILED)


def _is_list(atom: Any) -> bool:
    return not isinstance(atom, Special) and kind(atom) == "array"
