"""Prose that cites its sources with marks such as `[1]`: its sentences, their marks and their quotations."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import TypedDict, final

from groundrules.functions.citation_marks import MARK, Mark, MarkWords, marks_in
from groundrules.functions.figures import Excerpt
from groundrules.functions.registry import function

_STRUCK = "\0"


@final
class Prose(MarkWords):
    """`rules/lexicons/prose.yaml` says what each list is for."""

    abbreviations: list[str]


class Sentence(TypedDict):
    words: str
    """Its text, with blanks for marks, code and addresses."""
    start: int
    end: int
    is_heading: bool
    marks: list[Mark]
    quotes: list[Excerpt]


class _Patterns:
    def __init__(self) -> None:
        self.code = re.compile(r"^[ \t]*+(```|~~~).*?(?:^[ \t]*+\1|\Z)|`[^`\n]++`", re.MULTILINE | re.DOTALL)
        self.address = re.compile(r"(?<=\])\([^()\s]++\)|https?://[^\s\[\]<>\"]*[\w/]")
        self.line = re.compile(
            r"^[ \t>]*+(?:(?P<heading>#{1,6} |(?=\*\*[^*\n.!?]++\*\*:?[ \t]*+$))"
            r"|(?P<item>[-*+•] |\d{1,3}[.)] |(?=\|)))?[ \t]*+(?P<text>.*)",
            re.MULTILINE,
        )
        # A quotation mark has no letter on its outer side, and an apostrophe has one on both.
        self.quotation = re.compile(
            r'(?<![^\W\u3000-\u9fff])"(?! )([^"]++)"|“([^“”]++)”|„([^„“”]++)[“”]|«([^«»]++)»|「([^「」]++)」'
            r"|(?<![\w'’\"])['‘](?=[^\W\d])((?:[^'‘’\"]|(?<=\w)['’](?=\w))++)(?<! )['’](?!\w)"
        )
        # A block quotation, up to its author. One with a label, such as `> **Note:**` or `> [!TIP]`, is a remark.
        self.block_quotation = re.compile(
            r"(?!\[!|[*_]*+\w++[*_]*+:|[—–])((?:(?!\n[> \t]*+(?:[—–]|--)).)++)", re.DOTALL
        )
        closers = rf"[\"'”’»」)*_]*+(?:[ \t]*+{MARK}++\.?)*+"
        self.stop = re.compile(rf"[.!?](?<![.!?]{{2}})[.!?]*+{closers}(?=\s|(?<={MARK}))|[。！？।؟]{closers}")
        self.last_word = re.compile(r"(?<![\w.'’°])[^\W\d_][\w.]*\Z")
        self.next_letter = re.compile(r"\s*+(.?)")


_patterns = lru_cache(_Patterns)


@function(total=True)
def sentences(text: str, names: Sequence[str], lexicon: Prose) -> list[Sentence]:
    """The sentences of plain or Markdown prose. A mark holds numbers, or what looks like one of the `names`."""
    patterns = _patterns()
    masked = patterns.code.sub(_struck, text.replace(MARK, _STRUCK))
    masked, marks = marks_in(masked, names, lexicon)
    masked = patterns.address.sub(_struck, masked)
    starts = [mark["start"] for mark in marks]
    found: list[Sentence] = []
    for block_start, block_end, is_heading in _blocks(masked):
        quotations = _quotations(masked, block_start, block_end)
        openings = [quotation.start() for quotation in quotations]
        for start, end in _cut(masked, block_start, block_end, quotations, lexicon["abbreviations"]):
            quoted = quotations[bisect_left(openings, start) : bisect_left(openings, end)]
            sentence: Sentence = {
                "words": masked[start:end].replace(MARK, " ").replace(_STRUCK, " "),
                "start": start,
                "end": end,
                "is_heading": is_heading,
                "marks": marks[bisect_left(starts, start) : bisect_left(starts, end)],
                "quotes": [quote for quotation in quoted if (quote := _quote(text, quotation))["text"]],
            }
            found.append(sentence)
    return found


def _quotations(text: str, start: int, end: int) -> list[re.Match[str]]:
    """Those of a block: what it has in quotation marks, or else all of it if `>` sets it off."""
    patterns = _patterns()
    if quotations := list(patterns.quotation.finditer(text, start, end)):
        return quotations
    is_set_off = text[text.rfind("\n", 0, start) + 1 : start].strip() == ">"
    whole = is_set_off and patterns.block_quotation.match(text, start, end)
    return [whole] if whole else []


def _struck(match: re.Match[str]) -> str:
    return _STRUCK * len(match[0])


def _blocks(text: str) -> list[tuple[int, int, bool]]:
    """Each paragraph, list item, row of a table and heading, without its bullet or number."""
    blocks: list[tuple[int, int, bool]] = []
    is_open = False
    for line in _patterns().line.finditer(text):
        words, is_heading = line["text"].rstrip(), line["heading"] is not None
        start, end = line.start("text"), line.start("text") + len(words)
        if not words.strip(f"{_STRUCK}-=*_|: "):
            # The row above a table's rule names its columns.
            if "|" in words and blocks:
                blocks[-1] = (*blocks[-1][:2], True)
            is_open = False
            continue
        if is_open and not is_heading and line["item"] is None:
            blocks[-1] = (blocks[-1][0], end, False)
        else:
            blocks.append((start, end, is_heading))
        is_open = not is_heading and not words.endswith((":", MARK))
    return blocks


def _cut(
    text: str, start: int, end: int, quotations: list[re.Match[str]], abbreviations: Collection[str]
) -> Iterator[tuple[int, int]]:
    """The sentences of one block. None ends inside a quotation."""
    patterns, openings = _patterns(), [quotation.start() for quotation in quotations]
    for stop in patterns.stop.finditer(text, start, end):
        opened = bisect_left(openings, stop.start())
        if opened and stop.end() < quotations[opened - 1].end():
            continue
        following = patterns.next_letter.match(text, stop.end(), end)
        if following is None or not following[1] or following[1].islower():
            continue
        word = patterns.last_word.search(text, max(start, stop.start() - 20), stop.start())
        if stop[0] == "." and word and _is_abbreviation(word[0], abbreviations):
            continue
        yield start, stop.end()
        start = following.start(1)
    yield start, end


def _is_abbreviation(word: str, abbreviations: Collection[str]) -> bool:
    """Initials, as in `J. Doe` and `U.S.`, need no list."""
    if word in abbreviations or word.lower() in abbreviations:
        return True
    return all(len(part) == 1 for part in word.split(".")) and (word.isupper() or "." in word)


def _quote(text: str, quotation: re.Match[str]) -> Excerpt:
    """What is between the quotation marks, less any citation."""
    start, end = quotation.span(quotation.lastindex or 0)
    pieces = re.finditer(rf"[^{MARK}]+", quotation.string[start:end])
    words = " ".join(text[start + piece.start() : start + piece.end()].strip() for piece in pieces)
    return {"text": re.sub(r"\n[ \t]*+>", "\n", words).strip(), "start": start, "end": end}
