"""The layout of plain or Markdown prose: its code, paragraphs, lists, tables and lists of sources."""

import re
from dataclasses import dataclass
from typing import Literal

from groundrules.functions.prose_wording import MARK, STRUCK, Wording

_CODE = (
    r"(?m)^[ \t]*+(```|~~~)(?s:.*?)(?:^[ \t]*+\1|\Z)|`[^`\n]++`"
    # Lists and quotations are indented too, so an indented line is code only if it has an assignment, a call or a
    # lone index, and does not end as a sentence does.
    r"|^(?: {4}|\t)[ \t]*+(?![-*+•>\"“]|\d)(?=.*(?: = |[a-z]\((?!s\)))|(?:\w+ )?[\w.]+\[\w+\]\r?$)"
    r"(?!.*(?:[.。]| \[.{1,40}\])\r?$).*"
)
_FORMULA = r"\$\$[^$]++\$\$|(?<![\w$\\])\$(?![\s\d])[^$\n]++(?<!\s)\$(?!\d)|\\\(.{1,300}?\\\)|\\\[\s(?s:.{1,300}?)\\\]"
_ADDRESS = (
    r"(?<=\])\([^()\s]++(?: \"[^\"\n]*+\")?\)"
    rf"|(?<={MARK}: )https?://\S++ \"[^\"\n]*+\"|https?://[^\s\[\]<>\"]*[\w/]"
    r"|<[a-z]++(?: [a-z-]++=\"[^\"\n]*+\")++ ?/?>"
)
_LINE = (
    r"(?m)^(?P<margin>[ \t>]*+)(?:(?P<heading>#{1,6} |(?=\*\*[^*\n.!?]++\*\*:?[ \t\r]*+$))"
    rf"|(?P<item>[-*+•] |\d{{1,3}}[.)] |(?=\*\*{STRUCK}))|(?P<row>(?=\|)))?[ \t]*+(?P<text>.*)"
)
_AUTHOR = rf"[*_]*+(?:[—–]|--|\([^()]++\)[*_.{MARK}\s]*+\Z)"

Kind = Literal["paragraph", "heading", "item", "row", "reference", "attribution"]
"""A `reference` is an entry in a list of sources. An `attribution` names the sources of the block before it."""


@dataclass
class Block:
    start: int
    end: int
    kind: Kind
    depth: int
    """How far it is indented. A list, a table and what `>` sets off are deeper than the line that leads into them."""
    is_set_off: bool
    is_remark: bool


def without_code(text: str) -> str:
    """A formula keeps its figures, and loses only its brackets."""
    masked = re.sub(_CODE, _struck, text.replace(MARK, STRUCK))
    return re.sub(_FORMULA, lambda formula: formula[0].replace("[", STRUCK), masked)


def without_addresses(masked: str) -> str:
    return re.sub(_ADDRESS, _struck, masked)


def without_numbering(masked: str, wording: Wording) -> str:
    def struck_number(match: re.Match[str]) -> str:
        number = match[match.lastindex or 0]
        return match[0].removesuffix(number) + STRUCK * len(number)

    if "(1)" in masked and "(2)" in masked:
        masked = re.sub(r"(?<!\S)\(\d\)", _struck, masked)
    return wording.numbering.sub(struck_number, masked)


def _struck(match: re.Match[str]) -> str:
    return STRUCK * len(match[0])


def blocks_of(masked: str, wording: Wording) -> list[Block]:
    """Each paragraph, list item, row of a table and heading, without its bullet or number."""
    blocks: list[Block] = []
    is_open = in_sources = in_remark = False
    for line in re.finditer(_LINE, masked):
        words, is_set_off = line["text"].rstrip(), ">" in line["margin"]
        start, end = line.start("text"), line.start("text") + len(words)
        in_remark = is_set_off and (in_remark or bool(wording.remark.match(words)))
        label = wording.source_list.match(words)
        is_blank = not words.strip(f"{STRUCK}-=*_|: ")
        if is_blank and not (in_sources and line["item"]):
            # The row above a table's rule names its columns.
            if "|" in words and blocks:
                blocks[-1].kind = "heading"
            is_open = False
            continue
        follows_quotation = bool(blocks) and blocks[-1].is_set_off
        kind = _kind(line, in_sources=in_sources, follows_quotation=follows_quotation)
        in_sources = in_sources and kind == "reference"
        if label and label.end() == len(words):
            kind, in_sources = "heading", True
        elif label and kind in ("paragraph", "attribution"):
            kind, start = "attribution", start + label.end()
        if is_open and kind == "paragraph" and is_set_off == follows_quotation:
            blocks[-1].end = end
        else:
            depth = len(line["margin"]) + (0 if line["item"] is None and line["row"] is None else 1)
            blocks.append(Block(start, end, kind, depth, is_set_off, in_remark))
        is_open = kind in ("paragraph", "item") and not words.endswith((":", MARK))
    return blocks


def _kind(line: re.Match[str], *, in_sources: bool, follows_quotation: bool) -> Kind:
    words = line["text"]
    if line["heading"] is not None:
        return "heading"
    if re.match(rf"{MARK}++:", words) or (in_sources and (line["item"] or words.startswith(MARK))):
        return "reference"
    if line["item"] is not None:
        return "item"
    if line["row"] is not None:
        return "row"
    if (MARK in words and not re.search(r"\w", words)) or (follows_quotation and re.match(_AUTHOR, words)):
        return "attribution"
    return "paragraph"
