"""Reading a condition that is written in words. Which words mean what is for a pack to say."""

import re
from collections.abc import Mapping, Sequence
from typing import TypedDict
from unicodedata import normalize

from groundrules.functions.regex import compiled

_MASK = "'…'"
# A quotation mark has no letter on its outer side, and an apostrophe has one on both.
_QUOTED = re.compile(
    r"""(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))++)['’](?!\w)|"([^"]*+)"|“([^“”]*+)”|`([^`]*+)`|«([^«»]*+)»"""
)
_QUOTED_LIST = re.compile(r"""'(\[['"][^\[\]]*+\])'""")
_TOKEN = re.compile(rf"{_MASK}|\w+(?:[-/']\w+)*|[-=]>|[!=<>]=|\S")
_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")


class Step(TypedDict):
    means: str
    phrases: list[str]


class Cue(TypedDict):
    means: str
    phrase: str


class Phrasebook:
    """Patterns over words. Text is laid out a word to a line, so `.+` is one word and a match is whole words."""

    def __init__(self, steps: Sequence[Step], words: Mapping[str, list[str]]) -> None:
        lists: dict[str, str] = {}

        def choices(placeholder: re.Match[str]) -> str:
            if placeholder[1] not in lists:
                raise ValueError(f"`{placeholder[0]}` names no list of words that comes before it")
            return lists[placeholder[1]]

        def pattern(phrases: list[str]) -> str:
            return "(?:{})".format(_PLACEHOLDER.sub(choices, "|".join(phrases)).replace(" ", r"\n"))

        for name, entries in words.items():
            lists[name] = pattern(entries)
        self.steps = [(step["means"], compiled(f"(?im)^{pattern(step['phrases'])}$")) for step in steps]


def phrasebook(steps: Sequence[Step], words: Mapping[str, list[str]]) -> Phrasebook:
    return Phrasebook(steps, words)


def cues(book: Phrasebook, text: str) -> list[Cue]:
    """The first phrase of each step that is in a text. Quotations, and what earlier steps took, are masked."""
    lines = "\n".join(_TOKEN.findall(_masked(normalize("NFKC", text))[0].replace("’", "'")))
    found: list[Cue] = []
    for means, pattern in book.steps:
        if match := pattern.search(lines):
            found.append({"means": means, "phrase": match[0].replace("\n", " ")})
            lines = pattern.sub(_MASK, lines)
    return found


def _masked(text: str) -> tuple[str, list[str]]:
    """The text with a mask for each quotation, and what they held."""
    text = _QUOTED_LIST.sub(r"\1", text)
    return _QUOTED.sub(f" {_MASK} ", text), ["".join(groups) for groups in _QUOTED.findall(text)]


_AND = re.compile(r"(?<!\S)(?:and|&&)(?!\S)", re.IGNORECASE)
_OR = re.compile(r"(?<=\s)or(?=\s)|\||;|(?<!\d),|,(?!\d)", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()'…]*+\)")
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th|d)?", re.IGNORECASE)


def condition_terms(text: str, filler: list[str]) -> list[list[str]]:
    """`A or B and C` as `[[A, B], [C]]`: it holds where a term of every list does. Empty if it says more than that.

    Read this way round, a condition never holds where the other way round it would not.
    """
    masked, quoted = _masked(text)
    if quoted:
        masked = _ASIDE.sub(" ", masked)
    quotations, groups = iter(quoted), []
    for clause in _AND.split(masked):
        terms: list[str] = []
        for piece in _OR.split(clause):
            words = [word for written in piece.split() if (word := written.strip("()[]:"))]
            if _MASK in words:
                # One word may say what the quotation is, as in `regiment '501st'`.
                if sum(word.casefold() not in filler for word in words) > 2 or words.count(_MASK) > 1:
                    return []
                terms.append(next(quotations, ""))
            elif term := _bare_term(words, filler, terms[-1] if terms else ""):
                terms.append(term)
        groups.append(terms)
    return groups if all(groups) else []


def _bare_term(words: list[str], filler: list[str], previous: str) -> str:
    start = next((at for at, word in enumerate(words) if word.casefold() not in filler), len(words))
    term = " ".join(words[start:])
    # The second term of `Regiment 1 or 3` is not any 3.
    head, _, last = previous.rpartition(" ")
    return f"{head} {term}" if head and _NUMBER.fullmatch(last) and _NUMBER.fullmatch(term) else term
