"""Lengths, truth, and telling the kinds of values apart."""

from collections.abc import Iterable, Mapping
from typing import TypeGuard

from groundrules.documents.numbers import ratio
from groundrules.documents.plain import as_result
from groundrules.documents.values import to_json
from groundrules.functions.registry import function


@function(total=True, native=len)
def len_(value: str | list[object] | Mapping[str, object]) -> int:
    return len(value)


@function(total=True, native=any)
def any_(items: Iterable[object]) -> bool:
    return any(items)


@function(total=True, native=all)
def all_(items: Iterable[object]) -> bool:
    return all(items)


@function(total=True)
def str_(value: object) -> str:
    """Text as it is, and anything else as JSON."""
    if type(value) is int:
        return str(value)
    # A result keeps a float's exponent from here on, but the text of a number must not depend on its form.
    if isinstance(value, float) and abs(value) >= 1e21:
        return str(ratio(float(value))[0])
    return value if isinstance(value, str) else to_json(as_result(value))


@function(total=True)
def is_boolean(value: object) -> TypeGuard[bool]:
    return isinstance(value, bool)


@function(total=True)
def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


@function(total=True)
def is_string(value: object) -> TypeGuard[str]:
    return isinstance(value, str)


@function(total=True)
def is_list(value: object) -> TypeGuard[list[object]]:
    return isinstance(value, list | tuple)


@function(total=True)
def is_object(value: object) -> TypeGuard[Mapping[str, object]]:
    return isinstance(value, dict)
