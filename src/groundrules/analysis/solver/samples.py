"""Strings that a pattern or a format may accept. They are guesses, for a validator to judge."""

import string
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from groundrules.analysis.patterns import without_warnings

_FORMATS = {
    "date": "2026-01-{:02}",
    "date-time": "2026-01-{:02}T12:00:00Z",
    "decimal": "{}",
    "duration": "P{}D",
    "email": "user{}@example.com",
    "idn-email": "user{}@example.com",
    "ipv4": "192.0.2.{}",
    "ipv6": "2001:db8::{}",
    "iri": "https://example.com/{}",
    "json-pointer": "/{}",
    "relative-json-pointer": "{}",
    "time": "12:00:{:02}Z",
    "uri": "https://example.com/{}",
    "uuid": "00000000-0000-4000-8000-{:012}",
}
_ALPHABET = string.ascii_letters + string.digits + string.punctuation + " "
_CATEGORIES = {"DIGIT": string.digits, "WORD": string.ascii_letters + string.digits + "_", "SPACE": " "}


def of_format(format: str, number: int) -> str:
    return _FORMATS.get(format, "example{}").format(number)


def of_moment(seconds: float) -> str:
    since_1970 = timedelta(seconds=max(-6e10, min(seconds, 2.5e11)))
    return (datetime.fromtimestamp(0, UTC) + since_1970).isoformat().replace("+00:00", "Z")


@lru_cache(maxsize=1024)
def of_pattern(pattern: str, number: int, repeats: int = 1) -> str:
    """Each `number` gives another string, where the pattern leaves room."""
    with suppress(Exception):
        return "".join(_written(_parser.parse(without_warnings(pattern)), number, repeats))
    return ""


def _written(parts: Any, number: int, repeats: int) -> Iterator[str]:
    for operation, argument in parts:
        match str(operation):
            case "LITERAL":
                yield chr(argument)
            case "ANY" | "NOT_LITERAL" | "IN":
                allowed = _allowed(argument) if str(operation) == "IN" else _ALPHABET.replace(chr(argument or 0), "")
                yield allowed[number % len(allowed)]
            case "BRANCH":
                yield from _written(argument[1][number % len(argument[1])], number, repeats)
            case "SUBPATTERN":
                yield from _written(argument[-1], number, repeats)
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, inner = argument
                yield "".join(_written(inner, number, 1)) * max(least, min(most, repeats))


def _allowed(members: Any) -> str:
    listed = ""
    for operation, argument in members:
        match str(operation):
            case "LITERAL":
                listed += chr(argument)
            case "RANGE":
                listed += "".join(map(chr, range(argument[0], argument[1] + 1)[:64]))
            case "CATEGORY":
                category = _CATEGORIES[str(argument).rpartition("_")[2]]
                listed += _without(category) if "NOT" in str(argument) else category
    return _without(listed) if str(members[0][0]) == "NEGATE" else listed


def _without(characters: str) -> str:
    return "".join(each for each in _ALPHABET if each not in characters)
