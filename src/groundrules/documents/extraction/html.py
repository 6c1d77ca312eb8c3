"""The text that a browser shows of an HTML file, with no script run and nothing fetched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from groundrules.documents.document import MB, decode, too_large
from groundrules.documents.extraction.superscripts import raised
from groundrules.errors import Fault

MAX_HTML_BYTES = 32 * MB
MAX_NESTING = 5000
"""Parsing HTML takes time by the square of its depth."""

_UNSEEN = (
    "script, style, template, noscript, noembed, noframes, iframe, audio, video, canvas, datalist, rp, rt,"
    "del, s, strike,"
    "svg title, desc, metadata, annotation, annotation-xml, [hidden], dialog:not([open]),"
    "input[type=hidden i], input[type=password i], input[type=checkbox i], input[type=radio i]"
)
_BLOCKS = frozenset(
    "address article aside blockquote br button caption center dd details dialog div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option p pre section summary table text "
    "textarea title tr ul".split()
)
_NESTING_TAG = re.compile(
    rb"<(/?)(?:article|aside|blockquote|center|div|dl|figure|main|nav|ol|section|ul)\b", re.IGNORECASE
)
_DECLARES_ENCODING = re.compile(rb"<meta[^<>]{0,200}charset\s*=\s*[\"']?(?!utf)\w", re.IGNORECASE)
_HIDES = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_STRIKES = re.compile(r"text-decoration(?:-line)?\s*:[\w\s]*line-through", re.IGNORECASE)
_SHOWS = re.compile(r"(?<![\w-])(?:display\s*:\s*+(?!none)|visibility\s*:\s*visible)", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BETWEEN_LINES = re.compile(r" ?\n[ \n]*")
_MOST_SELECTORS = 500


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
    text = re.sub("  +", " ", "".join(_pieces(page))).replace(" \t", "\t")
    return _BETWEEN_LINES.sub("\n", text).replace("\n\t", "\n").strip()


def _pieces(page: LexborHTMLParser) -> Iterator[str]:
    hidden = _hidden(page)
    preformatted = {node.mem_id for node in page.css("pre, pre *, textarea")}
    superscripts = {node.mem_id for node in page.css("sup, sup *")}
    numbers = _item_numbers(page, hidden)
    # A page may nest deeper than Python can recurse.
    stack: list[LexborNode | str] = [page.root or ""]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            yield node
            continue
        if (id := node.mem_id) in hidden:
            continue
        if (tag := node.tag) in _BLOCKS:
            yield "\n" + numbers.get(id, "")
            stack.append("\n")
        elif tag in ("td", "th"):
            yield "\t"
        elif tag == "input":
            yield f" {node.attributes.get('value') or ''} "
        for child in reversed(list(node.iter(include_text=True))):
            if (text := child.text_content) is None:
                stack.append(child)
            elif id in preformatted:
                stack.append(text)
            else:
                stack.append(_SPACES.sub(" ", raised(text) if id in superscripts else text))


def _item_numbers(page: LexborHTMLParser, hidden: set[int]) -> dict[int, str]:
    """The numbers that a browser puts before the items of ordered lists."""
    numbers = {}
    for ordered in page.css("ol:not([type]):not([reversed]), ol[type='1']"):
        number = _integer(ordered.attributes.get("start"), 1)
        for item in ordered.iter():
            if item.tag == "li" and item.mem_id not in hidden:
                number = _integer(item.attributes.get("value"), number)
                numbers[item.mem_id] = f"{number}. "
                number += 1
    return numbers


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else default


def _hidden(page: LexborHTMLParser) -> set[int]:
    """The elements that are struck or never shown. One that a rule hides and another may show is taken to be shown."""
    hiding, showing, striking = [], [], []
    for sheet in page.css("style"):
        for selector, declarations, is_conditional in _rules(sheet.text()):
            # A link may be struck only once it is visited or pointed at.
            if _STRIKES.search(declarations) and not is_conditional and ":" not in selector:
                striking.append(selector)
            elif _SHOWS.search(declarations):
                showing.append(selector)
            elif _HIDES.search(declarations) and not is_conditional and not sheet.attributes.get("media"):
                hiding.append(selector)
    hidden = _matching(page, hiding)
    if hidden:
        # A rule for all elements of a kind, such as `div {display: block}`, yields to any more particular one.
        hidden -= _matching(page, [selector for selector in showing if re.search(r"[.#\[:]", selector)])
    for node in page.css("[style]"):
        style = node.attributes["style"] or ""
        if _HIDES.search(style) or _STRIKES.search(style):
            hidden.add(node.mem_id)
        elif _SHOWS.search(style):
            hidden.discard(node.mem_id)
    # A page that hides itself whole is waiting for its script to show it.
    return (hidden - _matching(page, ["html, body"])) | _matching(page, [_UNSEEN, *striking])


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selector and declarations, and whether it is inside another, such as `@media`."""
    open_rules: list[str] = []
    for text, brace in _CSS_PIECE.findall(_CSS_COMMENT.sub("", sheet)):
        if brace == "{":
            open_rules.append(text.rpartition(";")[2].strip())
        elif brace and open_rules:
            yield open_rules.pop(), text, bool(open_rules)


def _matching(page: LexborHTMLParser, selectors: list[str]) -> set[int]:
    found: set[int] = set()
    for selector in selectors[:_MOST_SELECTORS]:
        # A browser skips a selector that it cannot read, too.
        with suppress(SelectolaxError):
            found.update(node.mem_id for node in page.css(selector))
    return found
