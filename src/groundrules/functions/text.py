"""Text."""

from typing import Annotated

from groundrules.functions.hints import Vetted
from groundrules.functions.limits import check_length
from groundrules.functions.registry import function


@function(total=True, native=str.lower)
def lower(text: str) -> str:
    return text.lower()


@function(total=True)
def upper(text: str) -> str:
    return text.upper()


@function(total=True, native=str.strip)
def strip(text: str) -> str:
    return text.strip()


@function(total=True, native=str.startswith)
def starts_with(text: str, start: str) -> bool:
    return text.startswith(start)


@function(total=True)
def ends_with(text: str, end: str) -> bool:
    return text.endswith(end)


def _vet_separator(separator: str) -> None:
    if not separator:
        raise ValueError("the separator is empty; leave it out to split a text into words")


@function(total=True)
def split(text: str, separator: Annotated[str | None, Vetted(_vet_separator)] = None) -> list[str]:
    """The parts between separators, or the words if none is given."""
    return text.split(separator)


@function(total=True)
def join(parts: list[str], separator: str = ", ") -> str:
    check_length(sum(map(len, parts)) + len(separator) * len(parts))
    return separator.join(parts)


@function(total=True)
def replace(text: str, old: str, new: str) -> str:
    check_length(text.count(old) * len(new))
    return text.replace(old, new)
