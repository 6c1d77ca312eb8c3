"""The order of the strings that a pattern such as `^[A-Z]{2}[0-9]$` accepts, to prove ranges of codes."""

import re
import string
from bisect import bisect_right
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from groundrules.analysis.solver.ranks import after_prefix
from groundrules.engine.language.types import Limits

_MOST_SHAPES = _LONGEST = 256
_PLAIN = re.compile(
    r"""(?x) \^ (?:
        [\w /:#@-] | \\[d./+*()-] | \[ (?: [0-9A-Za-z]-[0-9A-Za-z] | [\w ./+] | \\d )+ -? \]
        | \( (?:\?:)? (?![?+]) | [)|] | (?: \? | \{ \d{1,2} (?:,\d{1,2})? \} ) (?![?+{])
    )* \$"""
)
"""Anchored patterns with no open repetition, in the syntax that Python reads as a schema does."""

Shape = tuple[str, ...]
"""For each position, the characters that it may have, in order."""


def is_none_between(limits: Limits, low: str, high: str | None) -> bool:
    """Whether it is certain that no string after `low` and before `high`, if there is one, meets some limits."""
    longest = int(dict(limits).get("maxLength", -1))
    if 0 <= longest <= len(low) and high is not None and (after := after_prefix(low[:longest])) and high <= after:
        return True
    if _shapes(limits) is None:
        return False
    found = following(limits, low)
    return found is None or (high is not None and found >= high)


def following(limits: Limits, low: str) -> str | None:
    """The first string after `low` that the pattern accepts; `None` if there is none, or the pattern is not plain."""
    return min(filter(None, (_following(shape, low) for shape in _shapes(limits) or ())), default=None)


def _following(shape: Shape, low: str) -> str | None:
    shared = 0
    while shared < min(len(shape), len(low)) and low[shared] in shape[shared]:
        shared += 1
    for kept in reversed(range(min(shared + 1, len(shape)))):
        if later := shape[kept][bisect_right(shape[kept], low[kept : kept + 1]) :]:
            return low[:kept] + later[0] + "".join(characters[0] for characters in shape[kept + 1 :])
    return None


@lru_cache(maxsize=256)
def _shapes(limits: Limits) -> list[Shape] | None:
    pattern = min((limit for keyword, limit in limits if keyword == "pattern"), default="")
    if not _PLAIN.fullmatch(pattern):
        return None
    try:
        # In `^a|b$`, the anchors are inside the branches, and each branch is open at one end.
        first, *parts, last = _parser.parse(pattern)
        return _sequence(parts) if str(first[0]) == str(last[0]) == "AT" else None
    except (ValueError, re.error):
        return None


def _sequence(parts: Any) -> list[Shape]:
    return _joined([_options(operation, argument) for operation, argument in parts])


def _joined(parts: list[list[Shape]]) -> list[Shape]:
    """Each way to take one shape of every part. Raises a `ValueError` if they are too many or too long."""
    shapes: list[Shape] = [()]
    for options in parts:
        shapes = list(dict.fromkeys(shape + option for shape in shapes for option in options))
        if len(shapes) > _MOST_SHAPES or max(map(len, shapes)) > _LONGEST:
            raise ValueError
    return shapes


def _options(operation: Any, argument: Any) -> list[Shape]:
    match str(operation):
        case "LITERAL":
            return [(chr(argument),)]
        case "IN":
            return [("".join(sorted({each for member in argument for each in _characters(*member)})),)]
        case "BRANCH":
            return [shape for branch in argument[1] for shape in _sequence(branch)]
        case "SUBPATTERN":
            return _sequence(argument[-1])
        case "MAX_REPEAT":
            least, most, inner = argument
            once = _sequence(inner)
            return _joined([once] * least + [[(), *once]] * (most - least))
    raise ValueError


def _characters(operation: Any, argument: Any) -> str:
    if str(operation) == "RANGE":
        return "".join(map(chr, range(argument[0], argument[1] + 1)))
    return chr(argument) if str(operation) == "LITERAL" else string.digits
