"""The few operations that compiled code does not leave to Python's operators."""

import gc
from collections.abc import Callable
from typing import Any

from groundrules.documents.values import identity
from groundrules.errors import InputError
from groundrules.functions.basics import str_
from groundrules.functions.collections import identities
from groundrules.functions.hints import T
from groundrules.functions.limits import check_length

_LARGEST = 1e308


def same(left: Any, right: Any) -> bool:
    return bool(identity(left) == identity(right))


def members(items: list[Any]) -> frozenset[Any]:
    return frozenset(identities(items))


def contains(item: Any, collection: Any) -> bool:
    if isinstance(collection, str):
        return item in collection
    return identity(item) in map(identity, collection)


def add(left: Any, right: Any) -> Any:
    if isinstance(left, str | list | tuple):
        check_length(len(left) + len(right))
    return [*left, *right] if isinstance(left, list | tuple) else left + right


def multiply(left: Any, right: Any) -> Any:
    if not (isinstance(left, int | float) and isinstance(right, int | float)):
        raise ValueError("`*` multiplies numbers only")
    if not -_LARGEST < (product := left * right) < _LARGEST:
        raise OverflowError
    return product


def remainder(left: Any, right: Any) -> Any:
    if isinstance(left, str):
        raise ValueError("`%` divides numbers only")
    return left % right


def item(target: Any, at: Any) -> Any:
    return target.get(at) if isinstance(target, dict) else target[at]


def text(*parts: Any) -> str:
    texts = [part if type(part) is str else str_(part) for part in parts]
    check_length(sum(map(len, texts)))
    return "".join(texts)


def remember(memo: list[Any], value: Any) -> Any:
    memo.append(value)
    return value


def uncollected(work: Callable[..., T], *arguments: Any) -> T:
    """Do some work with the cycle collector paused. On a large input it takes half the time, and finds nothing."""
    if not gc.isenabled():
        return work(*arguments)
    gc.disable()
    try:
        return work(*arguments)
    finally:
        gc.enable()


def cause(error: Exception) -> str:
    """Why an expression failed, in a user's words."""
    match error:
        case ZeroDivisionError():
            return "division by zero"
        case IndexError():
            return "a position is past the end of its list"
        case OverflowError():
            return "a number is too large"
        case InputError() | ValueError():
            return str(error)
        case _:
            return f"{type(error).__name__}: {error}"
