"""The built-in functions that the solver can see into. Each gives `None` for arguments that it cannot follow."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import Any

import z3

from groundrules.analysis.solver import lists, numbers
from groundrules.analysis.solver.comparisons import equal, ordered, positions
from groundrules.analysis.solver.logic import Truth, all_of, any_of, both, either, implies, key_of, no
from groundrules.analysis.solver.ranks import LAST_DAY, after_prefix
from groundrules.analysis.solver.times import moment
from groundrules.analysis.solver.values import (
    FAILED,
    Items,
    Number,
    Step,
    Text,
    Value,
    as_items,
    boolean,
    choice,
    failing,
    kind,
    known,
    may_be_negative,
    read,
)
from groundrules.analysis.solver.world import World
from groundrules.functions.hints import Key
from groundrules.functions.times import instant

_MOST_PAIRED = 16


def _len(world: World, value: Any) -> Value | None:
    return known(lists.length_of(world, as_items(value))) if kind(value) == "array" else None


def _end(position: int, world: World, items: Any) -> Value | None:
    return lists.item_at(world, as_items(items), position, None)


def _agree(world: World, one: Value, other: Value, by: Sequence[Key]) -> Truth:
    def column(item: Value, field: str | None) -> Value:
        return item if field is None else item.then(lambda atom: read(atom, field))

    return all_of(equal(world, column(one, key.field), column(other, key.field)) for key in by)


def _pairs(world: World, items: Any, by: Sequence[Key] = ()) -> Value | None:
    """The cells of a long list are taken to be in its order, which nothing else relies on."""
    items = as_items(items)
    if any(key.conversion for key in by) or len(items.cells) > _MOST_PAIRED:
        return None
    cells = [
        (both(guard, its_guard, _agree(world, one, other, by)), known(Items([(True, one), (True, other)])))
        for (guard, one), (its_guard, other) in combinations(items.cells, 2)
    ]
    trails = [(*one, *other, Step(None, "pair")) for one, other in combinations(items.trails, 2)]
    more = items.more is not False and both(items.more, world.open_flag("pairs", items.key, tuple(by)))
    return known(Items(cells, more, own_trails=trails))


def _unique(world: World, items: Any, by: Sequence[Key] = ()) -> Value | None:
    items, by = as_items(items), by or [Key(None)]
    if any(key.conversion for key in by) or items.more is not False or len(items.cells) > _MOST_PAIRED:
        return None
    cells = [
        (both(guard, no(any_of(both(g, _agree(world, cell, each, by)) for g, each in items.cells[:at]))), cell)
        for at, (guard, cell) in enumerate(items.cells)
    ]
    return known(Items(cells, own_trails=items.trails))


def _enumerate(world: World, items: Any) -> Value:
    items = as_items(items)

    def make() -> Value:
        cells = []
        for (guard, cell), before in zip(items.cells, positions(world, items), strict=False):
            position = world.number(is_integer=True)
            world.assume(both(position >= 0, implies(no(items.more), position == before)))
            cells.append((guard, known(Items([(True, known(Number(position))), (True, cell)]))))
        return known(Items(cells, items.more, own_trails=items.trails, source=items, keeps_all=True))

    return world.once(("enumerate", items.key), make)


def _abs(world: World, number: Any) -> Value:
    return known(Number(numbers.size(world.term(number)), may_be_negative=False))


def _int(world: World, value: Any) -> Value | None:
    if not isinstance(value, Number):
        return None
    term = value.term
    return known(value if term.is_int() else Number(z3.If(term < 0, -z3.ToInt(-term), z3.ToInt(term))))


def _floor(world: World, number: Any) -> Value:
    return known(Number(numbers.floor(world.term(number)), may_be_negative=may_be_negative(number)))


def _ceil(world: World, number: Any) -> Value:
    return known(Number(-numbers.floor(-world.term(number)), may_be_negative=may_be_negative(number)))


def _round(world: World, number: Any, digits: Any = 0) -> Value | None:
    if not isinstance(number, Number) or isinstance(digits, Number) or abs(digits) > 15:
        return None
    term, unit = number.term, Fraction(10) ** -int(digits)
    steps = z3.ToInt(numbers.size(term) * z3.RealVal(1 / unit, world.context) + z3.RealVal("1/2", world.context))
    return known(Number(z3.If(term < 0, -steps, steps) * world.term(unit), may_be_negative=number.may_be_negative))


def _extreme(sign: str, world: World, items: Any, by: Any, default: Any = FAILED) -> Value | None:
    items = as_items(items)
    if by != (Key(None),):
        return None
    if items.more is not False:
        is_integer = all(a.term.is_int() for _, cell in items.cells for _, a in cell.symbols if isinstance(a, Number))
        is_integer &= all(isinstance(a, Number) for _, cell in items.cells for _, a in cell)
        further = world.once((sign, items.key), lambda: known(Number(world.number(is_integer=is_integer))))
        items = Items([*items.cells, (items.more, further)])
    best, has_best = world.term(0), False
    for guard, atom in ((both(guard, inner), atom) for guard, cell in items.cells for inner, atom in cell):
        if atom is not None and atom is not FAILED:
            if kind(atom) != "number":
                return None
            wins = both(guard, implies(has_best, ordered(world, sign, atom, Number(best))))
            best = world.term(atom) if wins is True else z3.If(wins, world.term(atom), best)
            has_best = either(has_best, guard)
    return choice([(has_best, known(Number(best))), (no(has_best), known(default))])


def _starts_with(world: World, text: Any, start: Any) -> Value | None:
    if not (isinstance(start, str) and (following := after_prefix(start))):
        return None
    return boolean(both(ordered(world, ">=", text, start), ordered(world, "<", text, following)))


def _day(world: World, text: Any) -> Any:
    """A date's number, or `None` for any other string."""
    return term if kind(text) == "string" and text != "" and (term := world.term(text)).is_int() else None


def _days_between(world: World, start: Any, end: Any) -> Value | None:
    first, last = _day(world, start), _day(world, end)
    return None if first is None or last is None else known(Number(last - first))


def _weekday(world: World, day: Any) -> Value | None:
    return None if (number := _day(world, day)) is None else known(Number((number - 1) % 7 + 1, range(1, 8)))


def _add_days(world: World, day: Any, days: Any) -> Value | None:
    if (number := _day(world, day)) is None or not world.term(days).is_int():
        return None
    later = number + world.term(days)
    return failing(z3.Or(later < 1, later > LAST_DAY), known(world.once(("day", key_of(later)), lambda: Text(later))))


def _seconds(text: Any) -> Any:
    with suppress(ValueError):
        return instant(text) if isinstance(text, str) else moment(text)
    return None


def _seconds_between(world: World, start: Any, end: Any) -> Value | None:
    first, last = _seconds(start), _seconds(end)
    return None if first is None or last is None else known(Number(world.term(last) - world.term(first)))


MODELS: dict[str, Callable[..., Value | None]] = {
    "abs": _abs,
    "add_days": _add_days,
    "ceil": _ceil,
    "days_between": _days_between,
    "enumerate": _enumerate,
    "first": partial(_end, 0),
    "floor": _floor,
    "int": _int,
    "last": partial(_end, -1),
    "len": _len,
    "max": partial(_extreme, ">"),
    "min": partial(_extreme, "<"),
    "pairs": _pairs,
    "round": _round,
    "seconds_between": _seconds_between,
    "starts_with": _starts_with,
    "unique": _unique,
    "weekday": _weekday,
}
