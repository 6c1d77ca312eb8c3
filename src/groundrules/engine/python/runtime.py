"""The few operations that compiled code does not leave to Python's operators."""

from typing import Any

from groundrules.errors import InputError
from groundrules.functions.basics import str_
from groundrules.functions.collections import identities
from groundrules.functions.limits import check_length


def members(items: list[Any]) -> frozenset[Any]:
    return frozenset(identities(items))


def item(target: Any, at: Any) -> Any:
    return target.get(at) if isinstance(target, dict) else target[at]


def text(*parts: Any) -> str:
    texts = [part if type(part) is str else str_(part) for part in parts]
    check_length(sum(map(len, texts)))
    return "".join(texts)


def remember(memo: list[Any], value: Any) -> Any:
    memo.append(value)
    return value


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
