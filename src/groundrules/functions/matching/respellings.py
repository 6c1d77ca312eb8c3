"""Other ways to write a quote, which are tried if it is not found as it stands."""

import re
from functools import partial
from itertools import islice

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.characters import COMMA, RAISED
from groundrules.functions.matching.lexicon import Words
from groundrules.functions.matching.markup import without_layout

_MOST_PLACES, _MOST_SPELLINGS = 6, 32
_BEFORE_UNIT = re.compile(r"\d( ?)(?=[a-zμ]{1,3}\b)")
# After less than this, or after a negation, a hyphen may tell two words apart: `re-sign`, `not-able`.
_FIRST_HALF = r"\b[^\W\d]{3,}+(?=-[^\W\d]{2})"
# What a keyboard has for a sign, where it can be nothing else.
_TYPED = {r"(?<=\d)x(?=\d)| x (?=\d)": "×", "<->": "↔", "->": "→"}
_LIST_OF_REFERENCES = rf"(?<=[a-z.()\[])(?:\d\d?[-,{COMMA}])++\d\d?(?!\d)"
_TYPED_MICRO = r"u(?:(?<=\du)|(?<=\d u))(?=[A-Za-z]\b|mol)"
_BRACKETED_MARK = r"(?<=[^\W\d][^\s\d])\[(\d{1,3}(?:[,–-] ?\d{1,3})*)\]"


def as_typeset(quote: str, words: Words) -> str:
    """Less its layout and notes such as `[sic]`, and with `⁶` for `[6]` and `5 μg` for `5 ug`."""

    def unless_note(brackets: re.Match[str]) -> str:
        return "" if fold_letters(brackets[1]) in words["editorial_marks"] else brackets[0]

    if "[" in quote:
        quote = re.sub(r"\[([\w ]++)\]", unless_note, quote)
        raising = str.maketrans("0123456789", RAISED, " ")
        quote = re.sub(_BRACKETED_MARK, lambda mark: mark[1].translate(raising), quote)
    return without_layout(re.sub(_TYPED_MICRO, "μ", quote))


def respellings(needle: str, words: Words) -> set[str]:
    spellings = [needle]
    for way in (_with_signs, _unbracketed, _relisted, _repunctuated, _respaced, partial(_unhyphened, words=words)):
        more = sorted({spelling for each in spellings for spelling in way(each)}.difference(spellings))
        spellings = [*spellings, *more][:_MOST_SPELLINGS]
    return set(spellings[1:])


def _repunctuated(needle: str) -> set[str]:
    """With a stop or a comma on the other side of a closing quotation mark, as American and British styles differ."""
    return {re.sub(r"([.,])'", r"'\1", needle), re.sub(r"'([.,])", r"\1'", needle)} if "'" in needle else set()


def _respaced(needle: str) -> set[str]:
    """With `5mg` for `5 mg` or the reverse: in any one place; and with no such space at all."""
    gaps = islice(_BEFORE_UNIT.finditer(needle), _MOST_PLACES)
    spellings = {needle[: gap.start(1)] + ("" if gap[1] else " ") + needle[gap.end(1) :] for gap in gaps}
    return spellings | {_BEFORE_UNIT.sub(lambda gap: gap[0][0], needle)}


def _unhyphened(needle: str, words: Words) -> set[str]:
    """With any one compound as one word. Some readers of PDFs drop every hyphen at a line's end, and the break too."""
    if "-" not in needle:
        return set()
    halves = islice(re.finditer(_FIRST_HALF, needle), _MOST_PLACES)
    ends = (half.end() for half in halves if half[0] not in words["negations"])
    return {needle[:end] + needle[end + 1 :] for end in ends}


def _unbracketed(needle: str) -> set[str]:
    """With `the` for `[t]he`, by which a writer shows that a letter's case was changed."""
    if "[" not in needle:
        return set()
    spaced = re.sub(r"(?<=\w)(?=\[[^\W\d]\]\w)", " ", needle)
    return {re.sub(r"\[([^\W\d])\](?=\w)", r"\1", spaced)}


def _with_signs(needle: str) -> set[str]:
    for typed, sign in _TYPED.items():
        needle = re.sub(typed, sign, needle)
    return {needle}


def _relisted(needle: str) -> set[str]:
    """With `[4,5]` for `[4, 5]` or the reverse, and `mice4,5` for raised numbers."""
    swap = str.maketrans({",": COMMA, COMMA: ","})
    return {re.sub(_LIST_OF_REFERENCES, lambda marks: marks[0].translate(swap), needle)}
