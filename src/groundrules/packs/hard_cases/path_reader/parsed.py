"""A path that a record gives as fields."""

from collections.abc import Mapping

from groundrules.packs.hard_cases.path_reader.components import Chain, Mention, Reading
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon, written


def with_fields(lexicon: Lexicon, reading: Reading, path: Mapping[str, str | float | None]) -> Reading:
    """A parsed path has a designator, or nothing, for each level. The text adds what it says of other levels."""
    chains: list[Chain] = []
    unknown = []
    for name, value in path.items():
        if value is not None and (designator := lexicon.key(value)):
            mention = Mention(designator, lexicon.level_words.get(lexicon.key(name), (name,)))
            if lexicon.has(*mention):
                chains.append((mention,))
            elif designator not in lexicon.ignored:
                chains.append((mention,))
                unknown.append(f"{name} {written(value)}")
    if not chains:
        return reading
    parsed = [mention for [mention] in chains]
    more = [rest for chain in reading.chains if (rest := _beyond(parsed, chain))]
    if not all(lexicon.has(*mention) for chain in more for mention in chain):
        unknown += reading.unknown
    return Reading(tuple(sorted({*chains, *more})), reading.terms, tuple(unknown))


def _beyond(parsed: list[Mention], chain: Chain) -> Chain:
    """What a chain says that is not at a parsed level, and is not a parsed designator written bare."""
    levels = {level for mention in parsed for level in mention.levels}
    rest = [mention for mention in chain if levels.isdisjoint(mention.levels)]
    for mention in parsed:
        if (bare := Mention(mention.designator)) in rest:
            rest.remove(bare)
    return tuple(rest)
