"""Reading paths such as `Co. A, 3rd Regt` out of text, and finding the components of a hierarchy that they fit."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypedDict

from groundrules.functions.registry import function
from groundrules.packs import built_in
from groundrules.packs.hard_cases.path_reader.components import Reading, Way
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon
from groundrules.packs.hard_cases.path_reader.params import Notation, PathReading
from groundrules.packs.hard_cases.path_reader.reading import TextReader, with_fields

Path = frozenset[tuple[str, frozenset[str]]]
"""Designators, each with the levels that it can stand at."""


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
        if fit.components:
            paths, may_be_clutter = set(map(self._path, records, map(tuple, fit.ways))), False
        else:
            # No one path fits. A move within a component still leaves that component.
            parts = [[reading] if components.admits(reading) else _apart(reading) for reading in records]
            fit = components.fit([part for of_record in parts for part in of_record], one_path=False)
            ways = map(tuple, fit.ways)
            paths = {Path().union(*(self._path(part, next(ways)) for part in of_record)) for of_record in parts}
            may_be_clutter = self._may_be_clutter(sorted(records))
        return {
            "candidates": components.named(fit.components),
            "designators": self._named(Path().union(*paths)),
            "paths": len(paths),
            "may_be_clutter": may_be_clutter,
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


@function()
def index_hierarchy(hierarchy: Mapping[str, Any], notation: Notation, path_reading: PathReading | None = None) -> Index:
    return Index(hierarchy, notation, path_reading or built_in("hard_cases").params["path_reading"])


@function()
def normal_form(index: Index, name: str | int) -> str:
    """The same text for all the ways to write one designator, level or term."""
    return index.lexicon.key(name)


@function()
def read_path(index: Index, text: str, path: Mapping[str, str | int | None] | None = None) -> Reading:
    """What a record says. A `path` that is already parsed overrules the text at its levels."""
    reading = index.reader.read(text)
    return with_fields(index.lexicon, reading, path) if path else reading


@function()
def level_fields(index: Index, record: Mapping[str, Any]) -> dict[str, str | int]:
    """The fields of a record that are named for a level, as the columns of a table may be."""
    names = index.levels_among(*record)
    return {name: record[name] for name in names if type(record[name]) in (str, int, float)} if names else {}


@function()
def unknown_designators(reading: Reading) -> list[str]:
    return [*reading.unknown]


@function()
def locate(index: Index, readings: list[Reading]) -> Location:
    """The components that fit everything which some records say."""
    return index.locate(frozenset(readings))
