"""Which components of a hierarchy have a path that fits what was mentioned.

A set of components is an integer with a bit for each. Levels, designators and terms are in normal form.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, islice
from typing import Any, NamedTuple

MAX_WAYS = 10_000
AND_SO_ON = "…"
"""`82…` stands for all the terms that start with that number."""

_TOO_MANY_WAYS = f"the bare designators of one path can be placed in over {MAX_WAYS:,} ways; name some levels"
_LEADING_NUMBER = re.compile(r"\d+")


class Mention(NamedTuple):
    """A designator, and the levels that a word beside it names: none if it stands bare."""

    designator: str
    levels: tuple[str, ...] = ()


Chain = tuple[Mention, ...]
"""Designators written in the order of their levels, upwards or downwards, as in `A/1/3`."""


class Reading(NamedTuple):
    """What one record says."""

    chains: tuple[Chain, ...]
    terms: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """The designators that no component has, as they were written."""

    @property
    def mentions(self) -> list[Mention]:
        return [mention for chain in self.chains for mention in chain]


class Way(NamedTuple):
    """A level for each of some mentions, and the components that have them all there.

    `levels` has a bit for each of those levels, and `places` one for each designator at its level.
    """

    components: int
    levels: int = 0
    places: int = 0
    each_at: tuple[str, ...] = ()


class Fit(NamedTuple):
    """`ways` has, for each reading, those that some of the components have."""

    components: int
    ways: list[list[Way]]


class Components:
    def __init__(self, components: Mapping[str, Any], key: Callable[[Any], str]) -> None:
        self.ids = list(components)
        self.holders: dict[str, dict[str, int]] = {}
        """By designator, and then by level."""
        self.terms: dict[str, int] = {}
        self.level_names: dict[str, str] = {}
        self.designator_names: dict[str, str] = {}
        self._by_order: dict[tuple[str, ...], int] = {}
        for position, component in enumerate(components.values()):
            bit = 1 << position
            _add(self._by_order, tuple(dict.fromkeys(map(key, component["levels"]))), bit)
            for term in component.get("terms") or ():
                _add(self.terms, key(term), bit)
                if number := _LEADING_NUMBER.match(key(term)):
                    _add(self.terms, number[0] + AND_SO_ON, bit)
            for level, designators in component["levels"].items():
                self.level_names.setdefault(key(level), level)
                for designator in designators:
                    self.designator_names.setdefault(key(designator), str(designator))
                    _add(self.holders.setdefault(key(designator), {}), key(level), bit)
        self.all = (1 << len(self.ids)) - 1
        self._level_bits = {level: 1 << position for position, level in enumerate(self.level_names)}
        places = ((level, designator) for designator, held in self.holders.items() for level in held)
        self._place_numbers = {place: number for number, place in enumerate(places)}
        self._ways_of_chain = lru_cache(1 << 16)(self._place_chain)
        self.ways = lru_cache(1 << 16)(self._place_record)
        self.named = lru_cache(1 << 12)(self._named)

    def _named(self, components: int) -> list[str]:
        return [id for id, bit in zip(self.ids, reversed(bin(components)), strict=False) if bit == "1"]

    def holding(self, mention: Mention) -> dict[str, int]:
        """For each level that a mention can stand at, the components that have it there."""
        held = self.holders.get(mention.designator, {})
        return {level: held[level] for level in mention.levels if level in held} if mention.levels else held

    def admits(self, reading: Reading) -> bool:
        return bool(self.ways(reading.chains, reading.terms))

    def fit(self, readings: Sequence[Reading], *, one_path: bool = True) -> Fit:
        """The components where every reading fits: all of them on one path, or else each on its own."""
        found, ways = self.all, [self.ways(reading.chains, reading.terms) for reading in readings]
        for of_record in ways:
            found &= _having_any(of_record)
        if len(ways) == 1:
            return Fit(found, ways)
        if not one_path:
            return Fit(found, [[way for way in of_record if way.components & found] for of_record in ways])
        paths = _common_paths(ways, found)
        return Fit(_having_any(paths), [_on_any(paths, of_record) for of_record in ways])

    def _place_record(self, chains: tuple[Chain, ...], terms: tuple[str, ...]) -> list[Way]:
        """Each way to give the mentions of one record a level apiece."""
        count, among = sum(map(len, chains)), 0
        for order, members in self._by_order.items():
            if count <= len(order):
                among |= members
        for term in terms:
            among &= self.terms[term]
        for chain in chains:
            among &= _having_any(self._ways_of_chain(chain))
        ways = [Way(among)] if among else []
        for chain in chains:
            ways = _bounded(
                Way(both, way.levels | more.levels, way.places | more.places, way.each_at + more.each_at)
                for way in ways
                for more in self._ways_of_chain(chain)
                if (both := way.components & more.components) and not way.levels & more.levels
            )
        return ways

    def _place_chain(self, chain: Chain) -> list[Way]:
        holdings, found = [self.holding(mention) for mention in chain], dict[tuple[str, ...], int]()
        held_at = {level for holding in holdings for level in holding}
        for order, members in self._by_order.items():
            for downwards in combinations([level for level in order if level in held_at], len(chain)):
                for levels in downwards, downwards[::-1]:
                    holders = members
                    for holding, level in zip(holdings, levels, strict=True):
                        holders &= holding.get(level, 0)
                    if holders:
                        _add(found, levels, holders)
        return [self._way(holders, chain, levels) for levels, holders in found.items()]

    def _way(self, components: int, chain: Chain, each_at: tuple[str, ...]) -> Way:
        levels = places = 0
        for mention, level in zip(chain, each_at, strict=True):
            levels |= self._level_bits[level]
            places |= 1 << self._place_numbers[level, mention.designator]
        return Way(components, levels, places, each_at)


def _add(sets: dict[Any, int], key: Any, bit: int) -> None:
    sets[key] = sets.get(key, 0) | bit


def _having_any(ways: list[Way]) -> int:
    components = 0
    for way in ways:
        components |= way.components
    return components


def _common_paths(ways: list[list[Way]], among: int) -> list[Way]:
    """The paths that have one way of each record."""
    paths = [Way(among)]
    for of_record in ways:
        longer: dict[tuple[int, int], int] = {}
        for path in paths:
            for way in of_record:
                both, levels, places = (
                    path.components & way.components,
                    path.levels | way.levels,
                    path.places | way.places,
                )
                # A path has one designator at each of its levels.
                if both and levels.bit_count() == places.bit_count():
                    _add(longer, (levels, places), both)
            if len(longer) > MAX_WAYS:
                raise ValueError(_TOO_MANY_WAYS)
        paths = [Way(components, *bits) for bits, components in longer.items()]
    return paths


def _on_any(paths: list[Way], ways: list[Way]) -> list[Way]:
    if paths and len(ways) == 1:
        return ways
    return [
        way for way in ways if any(way.components & path.components and not way.places & ~path.places for path in paths)
    ]


def _bounded(ways: Iterable[Way]) -> list[Way]:
    if len(taken := list(islice(ways, MAX_WAYS + 1))) > MAX_WAYS:
        raise ValueError(_TOO_MANY_WAYS)
    return taken
