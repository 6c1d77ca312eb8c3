"""What prose puts in quotation marks, or sets off with `>`."""

import re
from functools import cache
from typing import TypedDict

from groundrules.functions.prose_blocks import Block
from groundrules.functions.prose_wording import MARK, WORD_START, Wording

# Marks that open and close differently, and those that may be either.
_PAIRS = (("“", "”"), ("„", "“"), ("„", "”"), ("«", "»"), ("「", "」"), ("『", "』"))
_EITHER_WAY = (('"', '"'), ("”", "”"), ("＂", "＂"), ("»", "«"))
# A block quotation runs up to its author. One that starts with a word and a colon is a remark.
_SET_OFF = r"(?s)(?![^\w\"“]*+\w++[*_]*+:|[—–])((?:(?!(?<=[.!?]) [—–] ).)++)"
_DISCLAIMER_REACH = 100


class Quote(TypedDict):
    text: str
    start: int
    end: int
    is_disclaimed: bool
    """The words beside it say that it is not from a source, as in `the documents do not mention "…"`."""


@cache
def _quotation() -> re.Pattern[str]:
    """It may have another inside it. Its one group is what stands between its marks."""
    forms = [rf"{a}((?:[^{a}{b}]++|{a}[^{a}{b}]*+{b})++){b}" for a, b in _PAIRS]
    for a, b in _EITHER_WAY:
        # Such a mark opens if it has no letter before it, and no space after it.
        opening, inner = rf"{WORD_START}{a}(?! )", rf"(?<=[\s({a}]){a}(?=\w)[^{a}{b}]++{b}(?!\w)"
        forms += [rf"{opening}((?:[^{a}{b}]++|{inner})++){b}", rf"{opening}([^{a}{b}]++){b}"]
    # Writers close with the wrong mark, too.
    forms += [r'[“„]([^“„"]++)"', rf'{WORD_START}"(?! )([^“"”]++)”']
    # An apostrophe has a letter on both sides.
    forms.append(r"(?<![\w'’\"])['‘](?=[^\W\d])((?:[^'‘’\"]|(?<=\w)['’](?=\w)|\"[^\"]++\")++)(?<! )['’](?!\w)")
    openers = "".join(a for a, _ in (*_PAIRS, *_EITHER_WAY))
    return re.compile(rf"(?=[{openers}'‘])(?:{'|'.join(forms)})")


def quotations_in(masked: str, block: Block) -> list[re.Match[str]]:
    """What a block has in quotation marks; or all of it, if `>` sets it off and those are a small part inside it."""
    quotations = list(_quotation().finditer(masked, block.start, block.end))
    if not block.is_set_off or block.is_remark or block.kind not in ("paragraph", "heading"):
        return quotations
    if quotations:
        is_first = not re.search(r"\w", masked[block.start : quotations[0].start()])
        if is_first or 2 * sum(len(quotation[0]) for quotation in quotations) > block.end - block.start:
            return quotations
    whole = re.compile(_SET_OFF).match(masked, block.start, block.end)
    return [whole] if whole else quotations


def quotes_of(text: str, quotations: list[re.Match[str]], block: Block, wording: Wording) -> list[Quote]:
    """What is between the marks of each quotation, less any citation."""
    quotes: list[Quote] = []
    last_end, is_disclaimed = block.start, False
    for quotation in quotations:
        masked, (start, end) = quotation.string, quotation.span(quotation.lastindex or 0)
        pieces = re.compile(rf"[^{MARK}]+").finditer(masked, start, end)
        words = re.sub(r"\n[ \t]*+>", "\n", " ".join(text[slice(*piece.span())].strip() for piece in pieces)).strip()
        before = masked[max(last_end, quotation.start() - _DISCLAIMER_REACH) : quotation.start()]
        after = masked[quotation.end() : min(block.end, quotation.end() + _DISCLAIMER_REACH)]
        is_disclaimed = wording.disclaims(before, after) or (is_disclaimed and wording.only_joins(before))
        last_end = quotation.end()
        if words and not (block.kind in ("reference", "attribution") and _is_title(words)):
            quotes.append({"text": words, "start": start, "end": end, "is_disclaimed": is_disclaimed})
    return quotes


def _is_title(text: str) -> bool:
    """A list of sources may hold excerpts too, and most words of those have no capital."""
    words = re.findall(r"[^\W\d]\S*", text)
    return 2 * sum(word[0].isupper() for word in words) > len(words)
