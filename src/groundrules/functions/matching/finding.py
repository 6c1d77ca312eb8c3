"""Finding many needles in a corpus at once, from one boundary to another."""

import re
from collections.abc import Sequence

from groundrules.functions.matching.boundaries import is_boundary, is_quote_boundary
from groundrules.functions.matching.canonical import canonical_all
from groundrules.functions.matching.characters import SEPARATOR
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.markup import may_have_optional_markup

_SINGLE, _DOUBLE = "'’′", '"”″'


def canonical_each(texts: Sequence[str]) -> list[str]:
    return canonical_all(texts).split(SEPARATOR)[1:-1]


def find(corpus: Corpus, needles: list[str], as_quotes: bool = False) -> list[list[Span]]:
    """For each needle, which is canonical and not empty, the spans that match it, in order."""
    found: list[list[Span]] = [[] for _ in needles]
    text, allows = corpus.joined, is_quote_boundary if as_quotes else is_boundary
    for number, start, end in corpus.occurrences(needles):
        # Nearly every match lies between spaces, where only two numbers can be tied.
        before, after = text[start - 1], text[end]
        if (
            before == "\0"
            or (before == " " and text[start - 2] >= "a" and text[start - 2] <= "z")
            or allows(corpus, start)
        ) and (after == "\0" or (after == " " and "a" <= text[end + 1] <= "z") or allows(corpus, end)):
            found[number].append((start, end))
    if as_quotes or may_have_optional_markup(corpus.all_written):
        _add_aligned(corpus, dict(zip(needles, found, strict=True)), as_quotes)
    return found


def _add_aligned(corpus: Corpus, found: dict[str, list[Span]], as_quotes: bool) -> None:
    from groundrules.functions.matching.alignment import aligned

    allows = is_quote_boundary if as_quotes else is_boundary
    more: dict[str, set[Span]] = {}
    for needle, start, end in aligned(corpus, [needle for needle in found if not needle.isalnum()], as_quotes):
        if allows(corpus, start) and allows(corpus, end):
            more.setdefault(needle, set()).add((start, end))
    for needle, spans in more.items():
        found[needle][:] = sorted(spans.union(found[needle]))


def may_differ_in_detail(corpus: Corpus, term: str, needle: str) -> bool:
    return corpus.has_dotless_i or "ı" in term or "'" in needle


def differs_in_detail(term: str, written: str) -> bool:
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
