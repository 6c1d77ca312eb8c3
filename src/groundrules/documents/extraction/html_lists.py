"""The numbers and letters that a browser puts before the items of a list."""

import re

from selectolax.lexbor import LexborNode

from groundrules.documents.extraction.html_styles import Style
from groundrules.documents.numerals import LARGEST_LETTERED, roman

_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_COUNTER_STYLE = re.compile(r"(?<![\w-])(?:decimal(?:-leading-zero)?|(?:lower|upper)-(?:alpha|latin|roman))(?![\w-])")


def labels(parent: LexborNode, items: list[LexborNode], styles: dict[int, Style]) -> dict[int, str]:
    """Such as `4.` or `b.`, by each item's `mem_id`. A bullet says nothing, and has none."""
    usual = _counter_style(parent, styles, "decimal" if parent.tag == "ol" else "")
    step = -1 if "reversed" in parent.attributes else 1
    number = _integer(parent.attrs.get("start"), 1 if step == 1 else len(items))
    found = {}
    for item in items:
        number = _integer(item.attrs.get("value"), number)
        if counter_style := _counter_style(item, styles, usual):
            found[item.mem_id] = f"{_formatted(number, counter_style)}."
        number += step
    return found


def _counter_style(node: LexborNode, styles: dict[int, Style], default: str) -> str:
    declared = styles.get(node.mem_id, {}).get("list-style", "revert")
    if declared in ("inherit", "revert", "unset"):
        return _TYPES.get(node.attrs.get("type") or "", default)
    return named[0] if (named := _COUNTER_STYLE.search(declared)) else ""


def _formatted(number: int, counter_style: str) -> str:
    if counter_style == "decimal-leading-zero":
        return f"{number:02}"
    if counter_style == "decimal" or not 0 < number <= LARGEST_LETTERED:
        return str(number)
    text = roman(number) if counter_style.endswith("roman") else _letters(number)
    return text.upper() if counter_style.startswith("upper") else text


def _letters(number: int) -> str:
    """After `z` come `aa` and `ab`."""
    rounds, letter = divmod(number - 1, 26)
    return (_letters(rounds) if rounds else "") + chr(ord("a") + letter)


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?\d{1,9}", text) else default
