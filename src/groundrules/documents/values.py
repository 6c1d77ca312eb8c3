"""JSON values, and paths into them."""

import gc
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import pydantic_core

Path = tuple[str | int, ...]

OWN_IDENTITY = frozenset({str, int, float, type(None)})
MAX_DEPTH = 100
TOO_DEEP = f"nesting goes past the limit of {MAX_DEPTH} levels"


def pointer(path: Path) -> str:
    """A path as a JSON Pointer."""
    return "".join([f"/{key}" if type(key) is int else f"/{_escaped(str(key))}" for key in path])


def _escaped(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


def dotted(path: Path) -> str:
    """A path as an expression writes it: `claims[0].amount`."""
    steps = (f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{key!r}]" for key in path)
    return "".join(steps).removeprefix(".")


def follow(value: Any, path: Path) -> Any:
    for key in path:
        value = value[key]
    return value


def walk(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """A value and everything in it, each with its path."""
    yield path, value
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        yield from walk(member, (*path, key))


def kind_of(value: Any) -> str:
    """The JSON Schema type of a value."""
    match value:
        case None:
            return "null"
        case bool():
            return "boolean"
        case int() | float() | Decimal():
            return "number"
        case str():
            return "string"
        case dict():
            return "object"
        case _:
            return "array"


def identity(value: Any) -> Any:
    """A hashable stand-in that is equal for equal JSON values. Python alone would take `True` for `1`."""
    if type(value) in OWN_IDENTITY:
        return value
    if isinstance(value, bool):
        return (bool, value)
    if isinstance(value, dict):
        return frozenset([(key, identity(item)) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return tuple([identity(item) for item in value])
    return value


def to_json(value: Any, indent: int | None = None) -> str:
    return pydantic_core.to_json(value, indent=indent).decode()


def flat(value: Any) -> str:
    """A value on one line, without quotes, for people to read."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {flat(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(flat, value))}]"
    return value if isinstance(value, str) else to_json(value)


def brief(value: Any) -> str:
    """A value as JSON, short enough for a message."""
    text = str(value) if isinstance(value, Decimal) else to_json(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def too_deep(value: Any, data: bytes) -> bool:
    """Whether a value, parsed from `data`, is nested past the limit."""
    if len(data) <= 2 * MAX_DEPTH or (len(data) < 10_000 and data.count(b"[") + data.count(b"{") <= MAX_DEPTH):
        return False
    if data.find(b"[", 1) < 0 and data.find(b"{", 1) < 0:
        return False
    level = [value]
    for _ in range(MAX_DEPTH):
        # What the dicts and lists of a level hold, without a loop in Python. An untracked dict holds only scalars.
        if not (level := gc.get_referents(*filter(gc.is_tracked, level))):
            return False
    return any(isinstance(each, dict | list) for each in level)
