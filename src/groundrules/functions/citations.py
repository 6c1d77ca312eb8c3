"""Prose that cites its sources with marks such as `[1]`: its sentences, their marks and their quotations."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import TypedDict, TypeVar

from groundrules.functions.citation_marks import Mark, MarkReader
from groundrules.functions.prose_blocks import Block, blocks_of, without_addresses, without_code, without_numbering
from groundrules.functions.prose_wording import MARK, STRUCK, Prose, Wording, wording_of
from groundrules.functions.quotations import Quote, quotations_in, quotes_of
from groundrules.functions.registry import function

_CLOSERS = rf"[\"'”’»」』＂)*_]*+(?:[ \t]*+{MARK}++\.?)*+"
# `“` and `«` close a German quotation, and open a Chinese one.
_STOP = rf"[.!?](?<![.!?]{{2}})[.!?]*+[“«]?{_CLOSERS}(?=\s|(?<={MARK}))|[。！？।؟]{_CLOSERS}"
_LAST_WORD = r"(?<![\w.'’°])[^\W\d_][\w.]*\Z"
# Marks with only punctuation or a short word between them, as in `[1], [2] and [3]`, are cited together.
_RUN_OF_MARKS = rf"{MARK}++(?:[^\w{MARK}]{{0,12}}+(?:[^\W\d]{{1,3}} )?{MARK}++)*+"

_Placed = TypeVar("_Placed", Mark, Quote)


class Clause(TypedDict):
    words: str
    """Its text, with blanks for marks, code, addresses and numbering."""
    start: int
    cites: list[str]
    quotes: list[Quote]


class Sentence(TypedDict):
    words: str
    start: int
    end: int
    is_heading: bool
    is_reference: bool
    """It is in a list of sources, or names the author of a quotation."""
    marks: list[Mark]
    cites: list[str]
    """The names in its marks. With none, those of the line that gives its source, or that leads into it."""
    quotes: list[Quote]
    clauses: list[Clause]
    """Its parts, each up to the marks that speak for it."""


@function(total=True)
def sentences(text: str, names: Sequence[str], lexicon: Prose) -> list[Sentence]:
    """The sentences of plain or Markdown prose. A mark holds numbers, or what looks like one of the `names`."""
    wording = wording_of(lexicon)
    reader = MarkReader(names, wording)
    masked, marks = reader.marks_in(text, without_code(text))
    masked = without_numbering(without_addresses(masked), wording)
    blocks = blocks_of(masked, wording)
    by_block = []
    for block in blocks:
        in_block = _within(marks, block.start, block.end)
        if _is_reference(block):
            in_block = _with_listed(in_block, text, block, reader)
        by_block.append(list(_sentences(text, masked, block, in_block, wording)))
    _share_marks(blocks, by_block)
    return [sentence for in_block in by_block for sentence in in_block]


def _is_reference(block: Block) -> bool:
    return block.kind in ("reference", "attribution")


def _within(placed: list[_Placed], start: int, end: int) -> list[_Placed]:
    key = itemgetter("start")
    return placed[bisect_left(placed, start, key=key) : bisect_left(placed, end, key=key)]


def _with_listed(marks: list[Mark], text: str, block: Block, reader: MarkReader) -> list[Mark]:
    """A list of sources needs no brackets round a name."""
    start = marks[-1]["end"] if marks else block.start
    return marks + reader.listed(text[start : block.end], start)


def _sentences(text: str, masked: str, block: Block, marks: list[Mark], wording: Wording) -> Iterator[Sentence]:
    quotations = quotations_in(masked, block)
    quotes = quotes_of(text, quotations, block, wording)
    is_whole = block.kind == "row" or _is_reference(block)
    for start, end in [(block.start, block.end)] if is_whole else _cut(masked, block, quotations, wording):
        clauses: list[Clause] = [
            {
                "words": masked[first:last].replace(MARK, " ").replace(STRUCK, " "),
                "start": first,
                "cites": [mark["name"] for mark in _within(marks, first, last)],
                "quotes": _within(quotes, first, last),
            }
            for first, last in pairwise([start, *_clause_ends(masked, start, end, quotes), end])
        ]
        yield {
            "words": "".join(clause["words"] for clause in clauses),
            "start": start,
            "end": end,
            "is_heading": block.kind == "heading",
            "is_reference": _is_reference(block),
            "marks": _within(marks, start, end),
            "cites": list(dict.fromkeys(name for clause in clauses for name in clause["cites"])),
            "quotes": _within(quotes, start, end),
            "clauses": clauses,
        }


def _clause_ends(masked: str, start: int, end: int, quotes: list[Quote]) -> Iterator[int]:
    """Marks end a clause that has a figure or a quotation. Others may speak for what follows: `according to [1], …`."""
    for run in list(re.compile(_RUN_OF_MARKS).finditer(masked, start, end))[:-1]:
        if re.search(r"\d", masked[start : run.start()]) or _within(quotes, start, run.start()):
            yield run.end()
        start = run.end()


def _share_marks(blocks: list[Block], by_block: list[list[Sentence]]) -> None:
    """Gives a sentence with no mark those of the attribution below it, or else of the line that leads into it."""
    below: list[str] = []
    for block, in_block in zip(reversed(blocks), reversed(by_block), strict=True):
        if block.kind == "attribution":
            below = in_block[0]["cites"] or below
            continue
        _share(below, in_block)
        if block.kind not in ("item", "row"):
            below = []
    leads: list[tuple[Block, list[str]]] = []
    for previous, block, in_block in zip([None, *blocks], blocks, by_block, strict=False):
        # A line leads into what is deeper than it, and a paragraph also into the next one.
        if leads and leads[-1][0] is previous and previous.kind == block.kind == "paragraph":
            _share(leads[-1][1], in_block)
        while leads and block.depth <= leads[-1][0].depth:
            leads.pop()
        if leads:
            _share(leads[-1][1], in_block)
        if in_block[-1]["words"].rstrip("*_ ").endswith((":", "：")):
            leads.append((block, in_block[-1]["cites"]))


def _share(names: list[str], with_sentences: list[Sentence]) -> None:
    for sentence in with_sentences:
        sentence["cites"] = sentence["cites"] or names


def _cut(masked: str, block: Block, quotations: list[re.Match[str]], wording: Wording) -> Iterator[tuple[int, int]]:
    """The sentences of one block. None ends inside a quotation, or between one and its author."""
    start, openings = block.start, [quotation.start() for quotation in quotations]
    for stop in re.compile(_STOP).finditer(masked, start, block.end):
        following = re.compile(r"\s*+(.?)").match(masked, stop.end(), block.end)
        if following is None or not following[1] or following[1].islower():
            continue
        if opened := bisect_left(openings, stop.start()):
            closing = quotations[opened - 1].end()
            if stop.end() < closing or (stop.end() == closing and following[1] in "—–-("):
                continue
        if stop[0] == "." and _is_within_phrase(masked, start, stop.start(), wording):
            continue
        yield start, stop.end()
        start = following.start(1)
    yield start, block.end


def _is_within_phrase(masked: str, start: int, stop: int, wording: Wording) -> bool:
    """Whether a full stop is that of an ordinal number or an abbreviation."""
    if masked[stop - 1].isdecimal():
        return bool(wording.after_ordinal.match(masked, stop))
    word = re.compile(_LAST_WORD).search(masked, max(start, stop - 20), stop)
    if word is None:
        return False
    # The first half of `z. B.`
    if len(word[0]) == 1 and re.match(r"\.\s[^\W\d]\.", masked[stop : stop + 4]):
        return True
    return _is_abbreviation(word[0], wording.abbreviations)


def _is_abbreviation(word: str, abbreviations: Collection[str]) -> bool:
    """Initials, as in `J. Doe` and `U.S.`, need no list."""
    if word in abbreviations or word.lower() in abbreviations:
        return True
    return all(len(part) == 1 for part in word.split(".")) and (word.isupper() or "." in word)
