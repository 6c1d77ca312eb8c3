"""Names that were mistyped. Each different name is judged once, however often it comes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from groundrules.documents.spelling import is_within
from groundrules.functions.folding import fold
from groundrules.functions.registry import function

_GAP = r"[\s_\-\u00ad\u200b-\u200d\u2010-\u2015\u2060\ufeff]+"
_SHORTEST_WITH_SLIPS = 4


@function(total=True)
def respellings(names: Iterable[str | None], known: list[str]) -> Mapping[str, str]:
    """Each name that differs from another only in case or spacing, with the known or else the commonest spelling."""
    texts = [name for name in names if name is not None]
    unknown = set(texts).difference(known)
    # Only names that clash need counting.
    if not unknown or len(set(map(_letters, unknown)).difference(map(_letters, known))) == len(unknown):
        return {}
    spellings = {_letters(name): name for name in reversed(known)}
    others = [name for name, _ in Counter(texts).most_common() if name in unknown]
    meant = {name: spellings.setdefault(_letters(name), name) for name in others}
    return {name: spelling for name, spelling in meant.items() if name != spelling}


@function(total=True)
def slips(names: Iterable[str | None], known: list[str], words: Sequence[str] = ()) -> Mapping[str, str]:
    """Each unknown name that is a known one but for case, spacing and one letter, with the name that it was meant for.

    Short names are one letter from too many others, and a word with a digit, such as `D0` or `line2`, is an identifier.
    `words` are meant as they stand, in any letter case.
    """
    choices, exempt, slipped = tuple(known), set(known), {}
    for name in dict.fromkeys(names):
        if name is None or name in exempt:
            continue
        if (meant := _meant(name, choices)) and _letters(name) not in map(_letters, words):
            slipped[name] = meant
    return slipped


@function(total=True)
def field_names(objects: Iterable[Mapping[str, object] | None]) -> list[str]:
    """The names of the fields that any of them has, in the order of the alphabet."""
    names: set[str] = set()
    return sorted(names.union(*filter(None, objects)))


@function(total=True)
def field_values(objects: list[Mapping[str, object]], fields: list[str]) -> list[str]:
    """The texts that they have in any of these fields."""
    return [value for field in fields for each in objects if field in each and type(value := each[field]) is str]


@lru_cache(maxsize=1024)
def _letters(name: str) -> str:
    """A gap between two digits is kept, since `1-2` is not `12`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", re.sub(_GAP, " ", fold(name)))


@lru_cache(maxsize=1024)
def _meant(name: str, known: tuple[str, ...]) -> str | None:
    letters = _letters(name)
    same = (other for other in known if _letters(other) == letters)
    near = (
        other
        for other in known
        if len(other) >= _SHORTEST_WITH_SLIPS
        and is_within(letters, _letters(other), 1)
        and _identifiers(name) == _identifiers(other)
    )
    return next(same, None) or next(near, None)


def _identifiers(name: str) -> list[str]:
    return [word for word in re.split(_GAP, fold(name)) if any(map(str.isdigit, word))]
