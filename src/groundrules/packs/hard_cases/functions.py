"""Reading paths such as `Co. A, 3rd Regt` out of text, and finding the components of a hierarchy that they fit."""

from collections.abc import Mapping
from typing import Any

from groundrules.functions.registry import function
from groundrules.packs import built_in
from groundrules.packs.hard_cases.path_reader.components import Reading
from groundrules.packs.hard_cases.path_reader.index import Index, Location
from groundrules.packs.hard_cases.path_reader.params import Notation, PathReading
from groundrules.packs.hard_cases.path_reader.parsed import with_fields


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
    return list(reading.unknown)


@function()
def locate(index: Index, readings: list[Reading]) -> Location:
    """The components that fit everything which some records say."""
    return index.locate(frozenset(readings))
