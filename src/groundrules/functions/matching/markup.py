"""Markdown and HTML in a text."""

import re
from collections.abc import Iterator

from groundrules.functions.matching.characters import RAISED

_INLINE = "a|abbr|b|cite|code|em|font|i|ins|kbd|mark|q|small|span|strong|sub|sup|tt|u|wbr"
# Struck text (`del`, `s`, `~~`) is not among these: without its marks it would say the opposite.
_BLOCKS = "blockquote|br|dd|div|dl|dt|h[1-6]|hr|li|ol|p|pre|section|table|tbody|td|th|thead|tr|ul"
_ATTRIBUTE = r"""\s++[\w:-]++=(?:"[^"<\0]*+"|'[^'<\0]*+'|[^\s"'<>\0]++)"""

TAG = rf"(?i)<sup>([-+−]?[0-9]++)</sup>|</?(?:({_BLOCKS})|{_INLINE})(?:{_ATTRIBUTE})*+\s*+/?>"
ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});"
ESCAPE = r"""\\(?=[-*_`#$%&.!()\[\]"'|\r\n])"""
STARS = r"\*\**+"
# In older manuals, a backtick opens what an apostrophe closes.
BACKTICKS = r"`(?!(?<![^\s\0(]`)[^`'’\0]{1,60}+['’](?![^\s\0.,;:)]))`*+"
# Those inside a name, as in `snake_case`, are no markup.
UNDERSCORES = "_(?<!__)(?!(?<=[A-Za-z0-9]_)_*+[A-Za-z0-9])_*+"

_ADDRESS = r"\((?:[^()\s]|\([^()\s]*+\)){0,2000}+(?: \"[^\"\n]*+\")?\)"
# A link's address may be given elsewhere, under a name. Numbers in two pairs of brackets are references or indexes.
_LINK = rf"(!?\[)[^\[\]\0]{{1,500}}+(\](?:{_ADDRESS}|(?<=[^\W\d]{{2}}.)\[[\w -]{{,50}}+\]))"
_BARE_LINK = r"(<)(?:https?:|[\w.+-]++@)[^<>\s]++(>)"
_UNSEEN = r"(?s)~~(?=\S)[^~\0]{1,1000}+~~|<(del|s|strike)>.{1,1000}?</\1>|<!--.{,1000}?-->"
# Before a number, `>` may be a comparison that a line's end put there.
_LINE_START = r"\n[ \t]*+(?:(?:#{1,6}|[-*+]|>++(?! *[\d.]))[ \t]++)++"
# Before a number, a dash may be a minus.
_LAYOUT = rf"{_LINE_START}(?<![-+] (?=\d))|(?<=[:;]) [-*] (?!\d)|(?<!\S)\|(?!\S)"
# The bars of empty cells go together or not at all, so that no value moves to another column.
_BARS = r"\|(?: *+(?::?-++:? *+)?\|)*+"
_TABLE_ROW = r"(?m)^[ \t]*+\|.*+"


def without_tag(tag: re.Match[str]) -> str:
    if tag[1]:
        return tag[1].translate(str.maketrans("0123456789-−+", f"{RAISED}⁻⁻⁺"))
    return " " if tag[2] else ""


def unescaped(entity: re.Match[str]) -> str:
    from html import entities, unescape

    is_known = entity[0][1] == "#" or entity[0][1:] in entities.html5
    return unescape(entity[0]) if is_known else entity[0]


def without_emphasis(marks: re.Match[str]) -> str:
    """Nothing, unless the marks are an operator: `2*3`, `a * b`."""
    text, (start, end) = marks.string, marks.span()
    before, after = text[start - 1 : start].strip("\0"), text[end : end + 1].strip("\0")
    if not before.strip() and not after.strip():
        return marks[0]
    if not ((around := before + after).isalnum() and len(around) == 2):
        return ""
    if around.isdecimal():
        return marks[0]
    if len(marks[0]) > 1 or not around.isascii():
        return ""
    # One mark in a word is emphasis only as one of a pair, as in `un*safe*` and `*un*safe`.
    opens = re.match(r"\w+[*`](?!\w)", text[end : end + 40])
    closes = re.search(r"(?<![\w*`])[*`]\w+$", text[max(start - 40, 0) : start])
    return "" if opens or closes else marks[0]


def optional_markup(text: str) -> Iterator[tuple[int, int]]:
    """What a copy may keep or drop: a link's marks and address, struck text, what opens a line, a table's bars."""
    for sign, pattern in ("]", _LINK), ("<", _BARE_LINK):
        for link in re.finditer(pattern, text) if sign in text else ():
            yield from (link.span(1), link.span(2))
    if "<" in text or "~~" in text:
        yield from (unseen.span() for unseen in re.finditer(_UNSEEN, text))
    if "\n" in text:
        yield from (marks.span() for marks in re.finditer(_LINE_START, text) if not _may_be_sign(marks))
    if "\n|" in text:
        for row in re.finditer(_TABLE_ROW, text):
            bars = re.finditer(_BARS, row[0])
            yield from ((row.start() + bar.start(), row.start() + bar.end()) for bar in bars)


def _may_be_sign(marks: re.Match[str]) -> bool:
    """A dash before a number is a bullet only if its line does not go on with a sentence."""
    text, (start, end) = marks.string, marks.span()
    if marks[0].strip() not in ("-", "+") or not text[end : end + 1].isdecimal():
        return False
    previous = text[text.rfind("\n", 0, start) + 1 : start].strip()
    return bool(previous) and previous[-1] not in ".:;" and previous[0] not in "-+*#"


def without_layout(quote: str) -> str:
    """Less the marks with which its writer has set out the items of a list, or the cells of a table."""
    # An empty cell says which column the next is in.
    if re.search(r"\| *\|", quote):
        return quote.strip()
    return re.sub(_LAYOUT, " ", f"\n{quote}").strip()
