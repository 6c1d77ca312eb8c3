"""The part of CSS that decides what text a page shows, and where one piece of it ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

Style = dict[str, str]

_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|float|position|vertical-align|white-space|list-style|text-decoration|margin|padding)"
    r"(?:-type|-line|(-left|-right|-inline[\w-]*+))?\s*+:\s*+([^;!]*+)(!\s*important)?"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_PIECE = re.compile(r"([^{}]*+)([{}]|\Z)")
_FROM_A_BRACKET = re.compile(r"[(\[].*", re.DOTALL)
_CLASS_OR_ID = re.compile(r"(?<!\\)[.#]([\w-]++)(?!\\)")
_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_MOST_SELECTORS = 1500
"""Of each effect, so that those which only place text never crowd out one that hides it."""


class _Rule(NamedTuple):
    weight: tuple[int, ...]
    """Whether it is important, whether it is in a `style` attribute, and its specificity."""
    elements: Iterable[int]
    style: Style


def styles_of(page: LexborHTMLParser) -> dict[int, Style]:
    """What the page's own style sheets and attributes declare for each element, by its `mem_id`.

    A margin or padding at either side is given as `spacing`.
    """
    rules = list(_rules_of_sheets(page))
    elements: dict[str, list[int]] = defaultdict(list)
    for node in page.css("[style]"):
        elements[node.attrs.get("style") or ""].append(node.mem_id)
    for text, alike in elements.items():
        rules += (_Rule((is_important, True), alike, style) for is_important, style in _declared(text).items())
    styles: dict[int, Style] = defaultdict(dict)
    for rule in sorted(rules, key=lambda rule: rule.weight):
        for element in rule.elements:
            styles[element].update(rule.style)
    # A page that hides itself whole is waiting for its script to show it.
    for node in page.css("html, body"):
        styles[node.mem_id] = {name: value for name, value in styles[node.mem_id].items() if not _hides(name, value)}
    return styles


def _rules_of_sheets(page: LexborHTMLParser) -> Iterator[_Rule]:
    @cache
    def names() -> set[str]:
        values = {node.attrs.get(name) or "" for name in ("class", "id") for node in page.css(f"[{name}]")}
        return set(" ".join(values).lower().split())

    tried: Counter[str] = Counter()
    for selectors, declarations, is_conditional in _blocks(page):
        declared = _declared(declarations)
        if is_conditional:
            # What some screen or printer shows is taken to be shown.
            declared = {weight: shown for weight, style in declared.items() if (shown := _showing(style))}
        for selector in _each_of(selectors) if declared else ():
            # Most of a framework's selectors are for classes that the page does not have.
            if any(name not in names() for name in _CLASS_OR_ID.findall(_FROM_A_BRACKET.sub("", selector).lower())):
                continue
            tried[effect := _effect(declared.values())] += 1
            if tried[effect] > _MOST_SELECTORS:
                continue
            for is_important, style in declared.items():
                yield _Rule((is_important, False, *_specificity(selector)), _matching(page, selector), style)


def _effect(styles: Iterable[Style]) -> str:
    declarations = [declaration for style in styles for declaration in style.items()]
    if any(_hides(name, value) or "line-through" in value for name, value in declarations):
        return "hides"
    return "shows" if any(name in _HIDING for name, _ in declarations) else "places"


def _matching(page: LexborHTMLParser, selector: str) -> Iterator[int]:
    # A browser skips a selector that it cannot read, too.
    with suppress(SelectolaxError):
        yield from (node.mem_id for node in page.css(selector))


def _blocks(page: LexborHTMLParser) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it holds only sometimes, as inside `@media`."""
    for sheet in page.css("style:not(noscript *)"):
        is_for_some_media = (sheet.attrs.get("media") or "all").lower() not in ("all", "screen")
        # For each open block: its selectors or at-rule, and the innermost of those around it that is not a layer.
        open_blocks = [("@layer", "")]
        for text, brace in _PIECE.findall(_COMMENT.sub("", sheet.text()).replace("<!--", "")):
            if brace == "{":
                parent, outer = open_blocks[-1]
                open_blocks.append((text.rpartition(";")[2].strip(), outer if parent.startswith("@layer") else parent))
            elif brace and len(open_blocks) > 1:
                selectors, outer = open_blocks.pop()
                if not outer or outer.startswith("@"):
                    yield selectors, text, is_for_some_media or bool(outer)


def _each_of(selectors: str) -> Iterator[str]:
    """A comma inside brackets parts no selectors."""
    parts, depth = [], 0
    for part in selectors.split(","):
        parts.append(part)
        depth += part.count("(") + part.count("[") - part.count(")") - part.count("]")
        if not depth:
            yield ",".join(parts).strip()
            parts.clear()


def _declared(declarations: str) -> dict[bool, Style]:
    """The important declarations, and the others. A longhand such as `list-style-type` has its shorthand's name."""
    styles: dict[bool, Style] = {}
    for name, side, value, important in _DECLARATION.findall(declarations.lower()):
        if name in ("margin", "padding"):
            lengths = value.split()
            at_the_sides = lengths if side or len(lengths) == 1 else lengths[1::2]
            if not any(map(_is_positive, at_the_sides)):
                continue
            name = "spacing"
        styles.setdefault(bool(important), {})[name] = value.strip()
    return styles


def _is_positive(length: str) -> bool:
    return not length.startswith("-") and re.search("[1-9]", length) is not None


def _showing(style: Style) -> Style:
    return {name: value for name, value in style.items() if name in _HIDING and not _hides(name, value)}


def _hides(name: str, value: str) -> bool:
    return value in _HIDING.get(name, ())


def _specificity(selector: str) -> tuple[int, int, int]:
    """Its ids; its classes, attributes and states; and its tags."""
    plain = re.sub(r"\\.|:where\([^()]*+\)|:(?:not|is|has)(?=\()|(?<=\[)[^\[\]]*+", "", selector)
    return plain.count("#"), sum(map(plain.count, ".[:")), len(re.findall(r"(?:^|[\s>+~(])[a-zA-Z]", plain))
