"""An unknown value of a type. Its parts are made when first read, since a schema may hold itself."""

import math
from collections.abc import Hashable
from datetime import date
from functools import cached_property, partial
from itertools import combinations, pairwise
from typing import Any

import z3

from groundrules.analysis.solver.codes import is_none_between
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.limits import admits, meets
from groundrules.analysis.solver.logic import Truth, all_of, any_of, at_most_one, both, implies, no
from groundrules.analysis.solver.ranks import LAST_DAY
from groundrules.analysis.solver.values import ABSENT, Items, Number, Object, Symbol, Text, Value
from groundrules.analysis.solver.world import Reader, World
from groundrules.engine.language.types import ANY, DECIMAL, Array, Member, Opaque, Record, Scalar, Type
from groundrules.schemas.keywords import BOUNDS, OF_NUMBERS

CELLS = 4
_MOST_LISTED = 256
_EPOCH, _DAY = date(1970, 1, 1).toordinal(), 86_400
_RECENT = range(date(2025, 1, 1).toordinal(), date(2035, 1, 1).toordinal())


def unknown(world: World, type: Type, name: str, there: Truth = True, *, may_be_absent: bool = False) -> Value:
    """A value that meets its type wherever `there` holds."""
    # Comparing values of any type makes their parts, level by level, and those multiply.
    world.take_steps(2 * len(type.members))
    options: list[Any] = [ABSENT] if may_be_absent else []
    for member in ANY.members if type.is_unchecked else type.members:
        world.is_exact &= "unmodelled" not in dict(member.limits)
        if isinstance(member, Scalar) and member.values is not None:
            options += [value for value in sorted(member.values, key=str) if admits(member.limits, value)]
        else:
            options.append(member)
    flags = [True] if len(options) == 1 else [world.flag() for _ in options]
    world.assume(both(at_most_one(flags), any_of(flags) if flags else no(there)))
    return Value(
        (flag, _symbol(world, option, name, both(there, flag)) if isinstance(option, Member) else option)
        for flag, option in zip(flags, options, strict=True)
    )


def _symbol(world: World, member: Member, name: str, there: Truth) -> Symbol:
    match member:
        case Scalar(kind="number"):
            return _number(world, member, there)
        case Scalar():
            return _text(world, member, name, there)
        case Array():
            return InputList(world, member, name, there)
        case Record():
            return _object(world, member, there)
        case Opaque():
            return Symbol()


def _number(world: World, scalar: Scalar, there: Truth) -> Number:
    term, limits = world.number(is_integer=scalar.is_integer), dict(scalar.limits)
    world.is_exact &= limits.keys() <= BOUNDS.keys()
    held = (meets(world, term, *limit) for limit in sorted(scalar.limits, key=repr) if limit[0] in OF_NUMBERS)
    world.assume(implies(there, all_of(held)))
    if not scalar.is_integer:
        world.real_inputs.append(term)
    low = limits.get("minimum", limits.get("exclusiveMinimum", -math.inf))
    high = limits.get("maximum", limits.get("exclusiveMaximum", math.inf))
    is_few = scalar.is_integer and high - low <= _MOST_LISTED
    return Number(term, range(math.ceil(low), math.floor(high) + 1) if is_few else None, low < 0)


def _text(world: World, scalar: Scalar, name: str, there: Truth) -> Text:
    limits = scalar.limits
    world.is_exact &= limits <= {("format", "date")}
    if ("format", "date") in limits:
        day = world.number(is_integer=True)
        world.assume(both(day >= 1, day <= LAST_DAY))
        world.soft_constraints.append(both(day >= _RECENT.start, day < _RECENT.stop))
        return Text(day, name, limits, moment=(day - _EPOCH) * _DAY)
    rank = world.number(is_integer=False)
    world.assume(rank >= 0)
    # Unless a rule needs otherwise, it is a string of its own, after all the known ones.
    world.soft_constraints.append(rank == LAST_DAY + 2 + len(world.soft_constraints))

    def refine(_: Reader) -> None:
        for refused in [text for text in world.ranks.texts if not admits(limits, text)]:
            world.learn(implies(there, rank != world.term(refused)))
        for low, high in pairwise([*world.ranks.texts, None]):
            if low is not None and is_none_between(limits, low, high):
                is_between = both(rank > world.term(low), high is None or rank < world.term(high))
                world.learn(implies(there, no(is_between)))

    if limits:
        world.refinements.append(refine)
    if DECIMAL in limits:
        # Where the value may also be a number, the solver can tell more of that.
        world.soft_constraints.append(no(there))
    moment = None
    if ("format", "time") in limits:
        moment = world.number(is_integer=False)
        world.assume(both(moment > -_DAY, moment < 2 * _DAY))
        world.soft_constraints += [both(moment >= 0, moment < _DAY), z3.IsInt(moment)]
    elif ("format", "date-time") in limits:
        moment = world.number(is_integer=False)
        world.soft_constraints.append(
            both(moment >= (_RECENT.start - _EPOCH) * _DAY, moment < (_RECENT.stop - _EPOCH) * _DAY)
        )
    return Text(rank, name, limits, moment)


def _object(world: World, record: Record, there: Truth) -> Object:
    world.is_exact &= not record.limits
    has_others = bool(record.rest.members) and world.flag()

    def field(name: str | None) -> Value:
        type = record.rest if name is None else record.under(name)
        value = unknown(world, type, name or "value", there, may_be_absent=name not in record.required)
        if name not in record.fields:
            world.assume(implies(value.is_present, has_others))
        return value

    return Object({}, field, list(record.fields), record.required, has_others)


class InputList(Items):
    def __init__(self, world: World, array: Array, name: str, there: Truth) -> None:
        limits = dict(array.limits)
        most = len(array.shape) if array.shape else limits.get("maxItems", math.inf) if array.item.members else 0
        size = int(most) if most <= 2 * CELLS else CELLS
        self.world, self.array, self.there, self.size = world, array, there, size
        self.unknown = partial(unknown, world, name=name)
        self.length, self.claims = world.number(is_integer=True), set()
        self.more = most > size and self.length > size
        world.is_exact = False
        world.soft_constraints += [self.length <= 1, self.length <= size]
        least = len(array.shape) if array.shape else limits.get("minItems", 0)
        fits = both(self.length >= least, most == math.inf or self.length <= most)
        world.assume(both(self.length >= 0, implies(there, fits)))

    @cached_property
    def cells(self) -> list[tuple[Truth, Value]]:  # type: ignore[override]
        types = (self.array.shape or [self.array.item] * self.size)[: self.size]
        guards = [self.length > position for position in range(self.size)]
        cells = [(g, self.unknown(type, there=both(self.there, g))) for g, type in zip(guards, types, strict=True)]
        for (_, one), (guard, other) in combinations(cells, 2) if ("uniqueItems", True) in self.array.limits else ():
            self.world.assume(implies(both(self.there, guard), no(equal(self.world, one, other))))
        return cells

    def far_item(self, position: Hashable) -> Value:
        """The item at a position, in a list with more items than cells."""
        there = both(self.there, self.more)
        return self.world.once((self, position), lambda: self.unknown(self.array.item, there=there))

    @property
    def key(self) -> Hashable:
        return self

    @property
    def truthy(self) -> Truth:
        return self.length > 0
