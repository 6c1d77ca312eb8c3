"""Reading a condition that is written in words. Which words mean what is for a pack to say."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TypedDict
from unicodedata import normalize

from groundrules.functions.regex import Pattern, compiled
from groundrules.functions.registry import function
from groundrules.packs import built_in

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


@function()
def phrasebook(steps: Sequence[Step], words: Mapping[str, list[str]]) -> Phrasebook:
    return Phrasebook(steps, words)


@function()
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


_ASIDE = re.compile(r"\([^()'…]*+\)")
_LIST_MARK = r"\||;|(?<!\d),|,(?!\d)"


class TermLists(TypedDict):
    """How a list of terms is worded. `rules/grounding.yaml` says what each key is for."""

    all_of: list[str]
    any_of: list[str]
    ordinal_endings: list[str]
    labels: list[str]


@function()
def condition_terms(text: str, lead_in: Pattern, term_lists: TermLists | None = None) -> list[list[str]]:
    """`A or B and C` as `[[A, B], [C]]`: it holds where a term of every list does. Empty if it says more than that.

    Read this way round, a condition never holds where the other way round it would not.
    """
    words = term_lists or built_in("grounding").params["term_lists"]
    all_of, any_of, number = _patterns(tuple(words["all_of"]), tuple(words["any_of"]), tuple(words["ordinal_endings"]))
    one_quotation = _one_quotation(tuple(words["labels"]))
    masked, quoted = _masked(text)
    if quoted:
        masked = _ASIDE.sub(" ", masked)
    quotations, groups = iter(quoted), []
    for clause in all_of.split(masked):
        terms: list[str] = []
        for piece in any_of.split(clause):
            piece = " ".join(filter(None, (word.strip("()[]:") for word in piece.split())))
            if lead := compiled(lead_in).match(piece + " "):
                piece = piece[lead.end() :]
            if _MASK in piece:
                if not one_quotation.fullmatch(piece):
                    return []
                terms.append(next(quotations, ""))
            elif piece:
                terms.append(_completed(piece, terms[-1], number) if terms else piece)
        groups.append(terms)
    return groups if all(groups) else []


@lru_cache
def _patterns(all_of: tuple[str, ...], any_of: tuple[str, ...], endings: tuple[str, ...]) -> list[re.Pattern[str]]:
    """What parts two clauses, what parts two terms, and a number."""
    patterns = rf"(?<!\S){_one_of(all_of)}(?!\S)", rf"\s{_one_of(any_of)}\s|{_LIST_MARK}", rf"\d+{_one_of(endings)}?"
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


@lru_cache
def _one_quotation(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Any one word may say what the quotation is, as in `regiment '501st'`, and so may a few that end in a label."""
    return re.compile(rf"(?:\w+ |(?:[\w-]+ ){{1,3}}{_one_of(labels)}s? )?{_MASK}(?: \.)?", re.IGNORECASE)


def _one_of(words: tuple[str, ...]) -> str:
    """With no words, it matches nothing."""
    return "(?:{})".format("|".join(map(re.escape, words)) or "(?!)")


def _completed(term: str, previous: str, number: re.Pattern[str]) -> str:
    """The second term of `Regiment 1 or 3` is not any 3."""
    head, _, last = previous.rpartition(" ")
    return f"{head} {term}" if head and number.fullmatch(last) and number.fullmatch(term) else term
