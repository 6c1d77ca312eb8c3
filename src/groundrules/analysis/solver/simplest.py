"""Making an example easy to read, as far as it still shows what it should."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import Path, follow, identity, plain

_MOST_TRIES = 2000


def simplest(example: dict[str, Any], shows: Callable[[dict[str, Any]], bool]) -> dict[str, Any]:
    tries, settled = 0, set[Any]()
    while True:
        for change in _changes(example):
            if (tries := tries + 1) > _MOST_TRIES:
                return example
            if (key := identity(change)) not in settled and key != identity(example):
                settled.add(key)
                if shows(change):
                    example = change
                    break
        else:
            return example


def _changes(example: dict[str, Any]) -> Iterator[dict[str, Any]]:
    places = list(_places(example, ()))
    for path, _ in places:
        copy = plain(example)
        del follow(copy, path[:-1])[path[-1]]
        yield copy
    for path, value in places:
        if type(value) is str and value != (name := next(step for step in reversed(path) if isinstance(step, str))):
            alike = [other for other, its in places if its == value and other[-1] == path[-1]]
            yield from [_with(example, dict.fromkeys(alike, name))] * (not value.startswith(name))
        elif type(value) is float or (type(value) is int and abs(value) > 10**6):
            yield from (_with(example, {path: rounder}) for rounder in _rounder(value))


def _places(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    members = value.items() if isinstance(value, dict) else enumerate(value[:8]) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key), member
        yield from _places(member, (*path, key))


def _with(example: dict[str, Any], values: dict[Path, Any]) -> dict[str, Any]:
    copy: dict[str, Any] = plain(example)
    for path, value in values.items():
        follow(copy, path[:-1])[path[-1]] = value
    return copy


def _rounder(number: float) -> Iterator[float]:
    """Numbers near one that are shorter to write."""
    near = [0, 1, math.floor(number), math.ceil(number)]
    near += [round(number + step * 10**-digits, digits) for digits in range(1, 7) for step in (0, 1, -1)]
    return (each for each in near if len(repr(each)) < len(repr(number)))
