"""The text that a browser shows of an HTML file, with no script run and nothing fetched."""

import re
from collections.abc import Iterator
from itertools import accumulate, chain, zip_longest
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from groundrules.documents.document import MB, decode, too_large
from groundrules.documents.extraction.html_lists import labels
from groundrules.documents.extraction.html_styles import Style, styles_of
from groundrules.documents.extraction.superscripts import DOWN, LEVEL, UP, on_the_line
from groundrules.errors import Fault

MAX_HTML_BYTES = 32 * MB
MAX_NESTING = 5000
"""Parsing HTML takes time by the square of its depth."""

# Until the text is whole, these stand for the edge of a box within a line, and for the end of an item's label.
_EDGE, _LABEL_END = "\ufdd3", "\ufdd4"

_UNSEEN = (
    "script, style, template, noscript, noembed, noframes, iframe, audio, video, canvas, datalist, rp, rt,"
    "del, s, strike,"
    "svg title, desc, metadata, annotation, annotation-xml, mphantom, [hidden], dialog:not([open]),"
    "input[type=hidden i], input[type=password i], input[type=checkbox i], input[type=radio i],"
    # The same formula again, drawn in pieces.
    ":has(> math) + [aria-hidden=true]"
)
_BLOCKS = frozenset(
    "address article aside blockquote br button caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu mtr nav ol option p pre search section summary "
    "table text textarea title tr ul".split()
)
_AROUND = {
    **dict.fromkeys(_BLOCKS, ("\n", "\n")),
    **dict.fromkeys(["td", "th", "mtd"], ("\t", "")),
    **dict.fromkeys(["img", "mspace"], (_EDGE, "")),
    "sup": (UP, LEVEL),
    "sub": (DOWN, LEVEL),
}
_AROUND_BY_ALIGNMENT = {"super": _AROUND["sup"], "sub": _AROUND["sub"]}
# What comes before each part of a formula.
_FORMULAS = {
    "mfrac": (_EDGE, "/", _EDGE),
    "msqrt": ("√",),
    "msup": ("", UP, LEVEL),
    "msub": ("", DOWN, LEVEL),
    "msubsup": ("", DOWN, LEVEL + UP, LEVEL),
    "mover": ("", _EDGE, _EDGE),
    "munder": ("", _EDGE, _EDGE),
    "munderover": ("", _EDGE, _EDGE, _EDGE),
    "mroot": ("√", _EDGE, _EDGE),
    "mrow": (),
}
_NESTING_TAG = re.compile(
    rb"<(/?)(?:article|aside|blockquote|center|div|dl|figure|main|nav|ol|section|ul)\b", re.IGNORECASE
)
_DECLARES_ENCODING = re.compile(rb"<meta[^<>]{0,200}charset\s*=\s*[\"']?(?!utf)\w", re.IGNORECASE)
_BLOCK_DISPLAY = re.compile("block|flex|grid|flow-root|list-item|table|-webkit-box")
_OTHER_SPACES = re.compile(r"[\t\r\n\f][ \t\r\n\f]*")
_BETWEEN_LINES = re.compile(r" ?\n[ \n]*")
# A box may hold only a part of a word, so its edge is a space only beside a figure, or where a new word plainly starts.
_PARTING_EDGE = re.compile(rf"{_EDGE}(?:(?<=\d.){_EDGE}*+(?=\w)|(?<=\w.){_EDGE}*+(?=\d)|(?<=[a-z].){_EDGE}*+(?=[A-Z]))")


class _Context(NamedTuple):
    """What an element passes down to its children."""

    is_visible: bool = True
    keeps_lines: bool = False
    sets_apart: bool = False
    """Each child of a flex or grid container is a block."""


def html_text(data: bytes, name: str) -> str:
    """A line for each block, and a tab between the cells of a row."""
    if len(data) > MAX_HTML_BYTES:
        raise too_large(name, MAX_HTML_BYTES)
    steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(data))
    if max(accumulate(steps), default=0) > MAX_NESTING:
        raise Fault(f"this page nests its elements deeper than the limit of {MAX_NESTING:,}")
    if _DECLARES_ENCODING.search(data, 0, 1024):
        page = LexborHTMLParser(data, encoding=True)
    else:
        page = LexborHTMLParser(decode(data, name).text)
    text = on_the_line(_PARTING_EDGE.sub(" ", "".join(_pieces(page))).replace(_EDGE, ""))
    text = re.sub("  +", " ", re.sub(rf"{_LABEL_END}\s*", " ", text)).replace(" \t", "\t")
    return _BETWEEN_LINES.sub("\n", text).replace("\n\t", "\n").strip()


def _pieces(page: LexborHTMLParser) -> Iterator[str]:
    styles = styles_of(page)
    hidden = {node.mem_id for node in page.css(_UNSEEN)} | {id for id, style in styles.items() if _is_unseen(style)}
    item_labels = _item_labels(page, styles, hidden)
    # A page may nest deeper than Python can recurse.
    stack: list[tuple[LexborNode, _Context] | str] = [(page.root, _Context())] if page.root else []
    while stack:
        if isinstance(top := stack.pop(), str):
            yield top
            continue
        node, context = top
        if (id := node.mem_id) in hidden:
            continue
        tag = node.tag or ""
        if (style := styles.get(id)) or context.sets_apart or tag in ("pre", "textarea"):
            before, after = _around(tag, style or {}, context)
            context = _inner_context(tag, style or {}, context)
        else:
            before, after = _AROUND.get(tag, ("", ""))
        yield before
        stack.append(after)
        if id in item_labels and context.is_visible:
            yield item_labels[id] + _LABEL_END
        elif tag == "input" and context.is_visible:
            yield f" {node.attributes.get('value') or ''} "
        elif tag in _FORMULAS:
            parts = zip_longest(_FORMULAS[tag], ((part, context) for part in node.iter()), fillvalue="")
            stack += reversed(list(chain.from_iterable(parts)))
            continue
        for child in reversed(list(node.iter(include_text=True))):
            if (text := child.text_content) is None:
                stack.append((child, context))
            elif not context.is_visible:
                stack.append(_EDGE)
            else:
                stack.append(text if context.keeps_lines else _OTHER_SPACES.sub(" ", text))


def _is_unseen(style: Style) -> bool:
    return style.get("display") == "none" or "line-through" in style.get("text-decoration", "")


def _item_labels(page: LexborHTMLParser, styles: dict[int, Style], hidden: set[int]) -> dict[int, str]:
    def has_label(node: LexborNode) -> bool:
        display = styles.get(node.mem_id, {}).get("display", "list-item")
        return node.tag == "li" and node.mem_id not in hidden and display == "list-item"

    found: dict[int, str] = {}
    for parent in page.css("ol, ul"):
        if parent.tag == "ol" or "list-style" in styles.get(parent.mem_id, ()):
            found |= labels(parent, list(filter(has_label, parent.iter())), styles)
    return found


def _around(tag: str, style: Style, context: _Context) -> tuple[str, str]:
    """What stands before an element's text, and after it."""
    display = style.get("display", "")
    if display == "table-cell":
        return _AROUND["td"]
    if tag in ("sup", "sub", "br", "td", "th"):
        return _AROUND[tag]
    if context.sets_apart or _BLOCK_DISPLAY.match(display):
        return _AROUND["div"]
    # A dropped capital floats, and a converter may place each piece of a word by itself.
    is_placed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_box = is_placed or display.startswith("inline-") or "spacing" in style
    if tag in _BLOCKS:
        if not display.startswith("inline"):
            return _AROUND[tag]
        return (" ", " ") if is_box else ("", "")
    if aligned := _AROUND_BY_ALIGNMENT.get(style.get("vertical-align", "")):
        return aligned
    return (_EDGE, _EDGE) if is_box else _AROUND.get(tag, ("", ""))


def _inner_context(tag: str, style: Style, outer: _Context) -> _Context:
    visibility, display = style.get("visibility"), style.get("display", "")
    white_space = style.get("white-space", "pre" if tag in ("pre", "textarea") else "")
    return _Context(
        is_visible=visibility == "visible" or (outer.is_visible and visibility not in ("hidden", "collapse")),
        keeps_lines=white_space.startswith(("pre", "break-spaces")) if white_space else outer.keeps_lines,
        sets_apart=display.endswith(("flex", "grid")) or (display == "contents" and outer.sets_apart),
    )
