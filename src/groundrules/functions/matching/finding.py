"""Finding many needles in a corpus at once, from one boundary to another."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable
from unicodedata import normalize

from groundrules.functions.matching.boundaries import are_sure_at_spaces, is_boundary, is_quote_boundary
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.substrings import occurrences

_SINGLE, _DOUBLE = "'’′", '"”″'
_AFTER_NUMBER = r"[\s*_-]*+([^\W\d_]{2,4})(?![^\W\d_])"
_UNIT, _MEASURE = re.compile(rf"\d{_AFTER_NUMBER}"), rf"(\d){_AFTER_NUMBER}"
# A text with none of these has no broken word, link, list or struck text, which is all that a term can skip.
_SKIPPED_BY_TERMS = frozenset("\n\r\f\x02\ufffe\xad]<~")


class Found(dict[int, int]):
    """The matches of one needle: by the position of each text that has any, where the first starts."""

    __slots__ = ("ends",)

    def __init__(self) -> None:
        self.ends: dict[int, int] = {}
        """The end of every match by its start, in order."""

    @property
    def spans(self) -> list[Span]:
        return list(self.ends.items())


def by_text(corpus: Corpus, spans: Iterable[Span]) -> Found:
    found = Found()
    found.ends.update(sorted(spans))
    for start in found.ends:
        found.setdefault(corpus.position(start), start)
    return found


def find(corpus: Corpus, canonical: Collection[str]) -> dict[str, Found]:
    """The matches of each of some distinct canonical terms. An empty one has none."""
    return with_aligned(corpus, find_whole(corpus, canonical, as_quotes=False), as_quotes=False)


def find_whole(corpus: Corpus, canonical: Collection[str], as_quotes: bool) -> dict[str, Found]:
    """Only the matches that leave nothing out."""
    needles = list(filter(None, canonical))
    matches = [Found() for _ in needles]
    text, starts, allows = corpus.joined, corpus.starts, is_quote_boundary if as_quotes else is_boundary
    are_plain = are_sure_at_spaces(corpus, needles) if as_quotes else [True] * len(needles)
    for number, start, end in occurrences(text, needles):
        # Most matches lie at a text's edge or a space away from a letter, where there is nothing to look into.
        before, after, is_plain = text[start - 1], text[end], are_plain[number]
        if (before == "\0" or (before == " " and is_plain and text[start - 2].islower()) or allows(corpus, start)) and (
            after == "\0" or (after == " " and is_plain and text[end + 1].islower()) or allows(corpus, end)
        ):
            each = matches[number]
            each.ends[start] = end
            each.setdefault(bisect_right(starts, start) - 1, start)
    found = dict(zip(needles, matches, strict=True))
    if "" in canonical:
        found[""] = Found()
    return found


def with_aligned(corpus: Corpus, found: dict[str, Found], as_quotes: bool) -> dict[str, Found]:
    """With the matches that leave something out, in the texts that have no other."""
    if not as_quotes and (corpus.signs.isdisjoint(_SKIPPED_BY_TERMS) or _are_everywhere(corpus, found)):
        return found
    if not (found and corpus.irregular):
        return found
    from groundrules.functions.matching.alignment import aligned
    from groundrules.functions.matching.omissions import continues_word

    allows, irregular = is_quote_boundary if as_quotes else is_boundary, set(corpus.irregular)
    needles = {
        needle: set(matches)
        for needle, matches in found.items()
        if needle and not irregular <= matches.keys() and (as_quotes or not (needle.isascii() and needle.isalpha()))
    }
    more: dict[str, list[Span]] = {}
    for needle, start, end in aligned(corpus, needles, as_quotes) if needles else ():
        if allows(corpus, start) and allows(corpus, end):
            more.setdefault(needle, []).append((start, end))
    found |= {needle: by_text(corpus, spans + found[needle].spans) for needle, spans in more.items()}
    if as_quotes and "-" in corpus.signs and not corpus.signs.isdisjoint("\n\f"):
        for needle, matches in found.items():
            found[needle] = by_text(corpus, (span for span in matches.spans if not continues_word(corpus, span[0])))
    return found


def _are_everywhere(corpus: Corpus, found: dict[str, Found]) -> bool:
    return all(len(matches) == len(corpus.texts) for matches in found.values())


def agreeing(corpus: Corpus, term: str, whole: str, needle: str, matches: Found) -> Found:
    """The matches of a needle that are matches of its term, with as much of the `whole` term as the text has."""
    if not matches:
        return matches
    if whole != needle:
        lead, _, tail = whole.partition(needle)
        matches = by_text(corpus, (_widened(corpus.joined, *span, lead, tail) for span in matches.spans))
    if "'" in whole or "ı" in term or "ı" in corpus.signs:
        kept = (span for span in matches.spans if not _differs_in_detail(term, corpus.written(*span)))
        matches = by_text(corpus, kept)
    if (units := _UNIT.findall(whole)) and not corpus.words["cased_units"].isdisjoint(units):
        kept = (span for span in matches.spans if not other_units(corpus, term, corpus.written(*span)))
        matches = by_text(corpus, kept)
    return matches


def _widened(text: str, start: int, end: int, lead: str, tail: str) -> Span:
    for sign in reversed(lead):
        if text[start - 1] == sign:
            start -= 1
    for sign in tail:
        if text[end] == sign:
            end += 1
    return start, end


def other_units(corpus: Corpus, term: str, written: str) -> list[tuple[str, str]]:
    """Each unit of a term for which the text has another with the same letters, as `MW` for `mW`; and that other."""
    ours, theirs = _measures(corpus, term), _measures(corpus, written)
    return sorted(
        (unit, other)
        for digit, unit in ours - theirs
        for other_digit, other in theirs
        if digit == other_digit and unit.lower() == other.lower()
    )


def _measures(corpus: Corpus, text: str) -> set[tuple[str, str]]:
    """The last digit and the unit of each. In a title, a unit's capital says nothing."""
    if text.istitle() and len(text.split()) > 2:
        return set()
    return {each for each in re.findall(_MEASURE, normalize("NFKC", text)) if each[1] in corpus.words.cased_units}


def _differs_in_detail(term: str, written: str) -> bool:
    """What one canonical form cannot tell apart, though it changes the sense."""
    # `I` is the capital of both `i` and the dotless letter of Turkish, but those two differ.
    ours, theirs = (re.findall("[iıIİ]", text) for text in (term, written))
    if len(ours) == len(theirs) and any({a, b} in ({"ı", "i"}, {"ı", "İ"}) for a, b in zip(ours, theirs, strict=True)):
        return True
    return any(a != b for a, b in zip(_feet_and_inches(term), _feet_and_inches(written), strict=False))


def _feet_and_inches(text: str) -> list[bool]:
    """For each mark after a number that closes no quotation, whether it is a single one."""
    unquoted = re.split(r"""(?<!\w)['"‘“„«](?=\w)""", text, maxsplit=1)[0]
    return [mark in _SINGLE for mark in re.findall(rf"(?<=\d)[{_SINGLE}{_DOUBLE}](?![^\W\d])", unquoted)]
