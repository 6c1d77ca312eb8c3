"""From what some records say to where their subject may be."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypedDict

from groundrules.packs.hard_cases.path_reader.components import Reading, Way
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon
from groundrules.packs.hard_cases.path_reader.masking import TextReader
from groundrules.packs.hard_cases.path_reader.params import Notation, PathReading

Path = frozenset[tuple[str, frozenset[str]]]
"""Designators, each with the levels that it can stand at."""

_NO_PATH: Path = frozenset()


class Placed(TypedDict):
    """A designator, and each level that it can stand at."""

    designator: str
    levels: list[str]


class Location(TypedDict):
    """`paths` is how many different ones the records give, counting the empty one.

    `may_be_clutter` is whether the parts of one record lie on no one path, and without one part several components fit.
    """

    candidates: list[str]
    designators: list[Placed]
    paths: int
    may_be_clutter: bool


class Index:
    """A hierarchy, prepared for any number of records."""

    def __init__(self, hierarchy: Mapping[str, Any], notation: Notation, path_reading: PathReading) -> None:
        self.lexicon = Lexicon(hierarchy, notation, path_reading)
        self.components = self.lexicon.components
        self.reader = TextReader(self.lexicon)
        self.locate = lru_cache(1 << 16)(self._locate)
        self._path = lru_cache(1 << 16)(self._path_by)
        self._named = lru_cache(1 << 16)(self._names_in)
        self.levels_among = lru_cache(self._levels_among)

    def _levels_among(self, *names: str) -> list[str]:
        return [name for name in names if self.lexicon.key(name) in self.lexicon.level_words]

    def _locate(self, readings: frozenset[Reading]) -> Location:
        components, records = self.components, list(readings)
        fit = components.fit(records)
        if is_one_path := bool(fit.components):
            paths = set(map(self._path, records, map(tuple, fit.ways)))
        else:
            # A move within a component still leaves that component.
            parts = [[reading] if components.admits(reading) else _apart(reading) for reading in records]
            fit = components.fit([part for of_record in parts for part in of_record], one_path=False)
            ways = map(tuple, fit.ways)
            paths = {_NO_PATH.union(*(self._path(part, next(ways)) for part in of_record)) for of_record in parts}
        return {
            "candidates": components.named(fit.components),
            "designators": self._named(_NO_PATH.union(*paths)),
            "paths": len(paths),
            "may_be_clutter": not is_one_path and self._may_be_clutter(sorted(records)),
        }

    def _path_by(self, reading: Reading, ways: tuple[Way, ...]) -> Path:
        """With no way, a designator keeps all the levels that it may have."""
        path = set()
        for position, mention in enumerate(reading.mentions):
            levels = [way.each_at[position] for way in ways] or mention.levels or self.components.holding(mention)
            path.add((mention.designator, frozenset(levels)))
        return frozenset(path)

    def _may_be_clutter(self, records: list[Reading]) -> bool:
        components = self.components
        odd = next((reading for reading in records if not components.admits(reading)), None)
        # A path has at most one part a level.
        if odd is None or len(odd.chains) - 1 > len(components.level_names):
            return False
        others = [reading for reading in records if reading is not odd]
        shorter = (odd._replace(chains=odd.chains[:at] + odd.chains[at + 1 :]) for at in range(len(odd.chains)))
        return any(components.fit([*others, each]).components.bit_count() > 1 for each in shorter if each.chains)

    def _names_in(self, places: Path) -> list[Placed]:
        """As the hierarchy writes them, from the top level down."""
        names, order = self.components.designator_names, list(self.components.level_names.items())
        ranked = sorted(([n for n, (key, _) in enumerate(order) if key in levels], each) for each, levels in places)
        return [{"designator": names.get(each, each), "levels": [order[n][1] for n in ranks]} for ranks, each in ranked]


def _apart(reading: Reading) -> list[Reading]:
    return [Reading((chain,), reading.terms) for chain in reading.chains] or [reading]
