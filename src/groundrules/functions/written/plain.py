"""A text without the markup that may stand inside a figure, as in `**$1.2** million`."""

import re
from itertools import pairwise

from groundrules.functions.matching import markup
from groundrules.functions.matching.characters import RAISED

Span = tuple[int, int]

_SIGN = re.compile(r"[<&\\*_`]")
_MARKUP = (
    rf"(?i)(?={_SIGN.pattern})(?:{markup.TAG.removeprefix('(?i)')}|{markup.ENTITY}|{markup.ESCAPE}"
    rf"|{markup.STARS}|{markup.UNDERSCORES}|{markup.BACKTICKS})"
)
_NEXT_ELEMENT = re.compile(r"(?i)<(?!su[bp])\w")
_PLAIN_MARKS = {"٫": ".", "٬": "'", "．": ".", "－": "-"}
_FOOTNOTE = re.compile(rf"[{RAISED}](?<![×x]10.)(?<![×x]\s10.)(?<![⁻{RAISED}].)[{RAISED}]*")


def plain(written: str) -> str:
    text = re.sub(_MARKUP, _shown, written) if _SIGN.search(written) else written
    return text if text.isascii() else _with_plain_marks(text)


def as_written(written: str, spans: list[Span]) -> list[Span]:
    """Where spans of the plain text are in the written one."""
    if not spans or not _SIGN.search(written):
        return spans
    origins, at = list[Span](), 0
    for match in re.finditer(_MARKUP, written):
        origins += [*pairwise(range(at, match.start() + 1)), *[match.span()] * len(_shown(match))]
        at = match.end()
    origins += pairwise(range(at, len(written) + 1))
    return [(origins[start][0], origins[end - 1][1]) for start, end in spans]


def _shown(match: re.Match[str]) -> str:
    if match[0][0] == "&":
        return markup.unescaped(match)
    if match[0][0] == "\\":
        return ""
    if match[0][0] != "<":
        return markup.without_emphasis(match)
    # A space would make one number of two cells, and nothing would make one of two elements side by side.
    shown = markup.without_tag(match)
    is_between = match[0][1] == "/" and _NEXT_ELEMENT.match(match.string, match.end())
    return "\t" if shown == " " or is_between else shown


def _with_plain_marks(text: str) -> str:
    for mark, plain in _PLAIN_MARKS.items():
        text = text.replace(mark, plain)
    text = re.sub(r"，(?<=\d.)(?=\d{3}(?!\d))", ",", text)
    return _FOOTNOTE.sub(lambda mark: "\0" * len(mark[0]), text)
