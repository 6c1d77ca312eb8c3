"""Which components of a hierarchy have a path that fits what was mentioned.

A set of components is an integer with a bit for each. Levels, designators and terms are in normal form.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import combinations, islice
from operator import or_
from typing import Any, NamedTuple

MAX_WAYS = 10_000
AND_SO_ON = "…"
"""`82…` stands for all the terms that start with that number."""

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


class Fit(NamedTuple):
    """`levels` has, for each mention of each reading, the levels that it can stand at in those components."""

    components: int
    levels: list[list[set[str]]]


Way = tuple[tuple[str, str], ...]
"""A level and a designator for each mention of a reading."""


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
        self._ways = lru_cache(1 << 16)(self._find_ways)
        self.admits = lru_cache(1 << 16)(self._admits)

    def named(self, components: int) -> list[str]:
        return [id for id, bit in zip(self.ids, reversed(bin(components)), strict=False) if bit == "1"]

    def holding(self, mention: Mention) -> dict[str, int]:
        """For each level that a mention can stand at, the components that have it there."""
        held = self.holders.get(mention.designator, {})
        return {level: held[level] for level in mention.levels if level in held} if mention.levels else held

    def _admits(self, reading: Reading) -> bool:
        return self.fit([reading]).components != 0

    def fit(self, readings: Sequence[Reading], *, one_path: bool = True) -> Fit:
        """The components where every reading fits: all of them on one path, or else each on its own."""
        found, levels = 0, [[set[str]() for _ in reading.mentions] for reading in readings]
        for order, alike in self._alike(readings):
            ways = [self._ways(reading.chains, order, alike) for reading in readings]
            if one_path and len(readings) > 1:
                ways = _compatible(ways)
            if all(ways):
                found |= alike
                for of_reading, its_ways in zip(levels, ways, strict=True):
                    for of_mention, places in zip(of_reading, zip(*its_ways, strict=True), strict=True):
                        of_mention.update(level for level, _ in places)
        return Fit(found, levels)

    def _alike(self, readings: Sequence[Reading]) -> list[tuple[tuple[str, ...], int]]:
        """The components that have everything mentioned, in sets that have it at the same levels."""
        holdings = [self.holding(mention) for mention in {m for reading in readings for m in reading.mentions}]
        among = -1
        for holding in holdings:
            among &= reduce(or_, holding.values(), 0)
        for term in {term for reading in readings for term in reading.terms}:
            among &= self.terms[term]
        sets = [(order, members & among) for order, members in self._by_order.items() if members & among]
        for holders in {holders for holding in holdings for holders in holding.values()}:
            sets = [(order, part) for order, each in sets for part in (each & holders, each & ~holders) if part]
        return sets

    def _find_ways(self, chains: tuple[Chain, ...], order: tuple[str, ...], alike: int) -> list[Way]:
        """Each way to give the mentions of one record a level apiece."""
        ways: list[Way] = [()] if sum(map(len, chains)) <= len(order) else []
        for chain in chains:
            holdings = [self.holding(mention) for mention in chain]
            of_chain = {
                tuple(zip(levels, (mention.designator for mention in chain), strict=True))
                for downwards in combinations(order, len(chain))
                for levels in (downwards, downwards[::-1])
                if all(holding.get(level, 0) & alike for holding, level in zip(holdings, levels, strict=True))
            }
            ways = _bounded(way + more for way in ways for more in of_chain if _is_path(way + more))
        return ways


def _add(sets: dict[Any, int], key: Any, bit: int) -> None:
    sets[key] = sets.get(key, 0) | bit


def _is_path(places: Way | frozenset[tuple[str, str]]) -> bool:
    return len(dict(places)) == len(places)


def _compatible(ways: list[list[Way]]) -> list[list[Way]]:
    """Of each record's ways, those that lie on a path which all the records fit."""
    paths = {frozenset[tuple[str, str]]()}
    for of_record in ways:
        paths = set(_bounded(both for path in paths for way in of_record if _is_path(both := path.union(way))))
    return [[way for way in of_record if any(path.issuperset(way) for path in paths)] for of_record in ways]


def _bounded(ways: Iterable[Any]) -> list[Any]:
    if len(taken := list(islice(ways, MAX_WAYS + 1))) > MAX_WAYS:
        raise ValueError(f"the bare designators of one path can be placed in over {MAX_WAYS:,} ways; name some levels")
    return taken
