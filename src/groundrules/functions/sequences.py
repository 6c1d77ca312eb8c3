"""Ordered events, many keys interleaved. Each function goes through the list once.

`marks` has a truth value for each item, as `[is_error(e) for e in events]` gives.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from groundrules.functions.collections import keys_by
from groundrules.functions.hints import Fields, T
from groundrules.functions.registry import function


@function()
def previous(items: list[T], marks: list[object] | None = None, by: Fields = ()) -> list[T | None]:
    """For each item, the nearest earlier one that agrees in the fields `by` and is marked."""
    latest: dict[Any, T] = {}
    found = []
    for item, key, is_marked in _marked(items, marks, by):
        found.append(latest.get(key))
        if is_marked:
            latest[key] = item
    return found


@function()
def next_(items: list[T], marks: list[object] | None = None, by: Fields = ()) -> list[T | None]:
    """For each item, the nearest later one that agrees in the fields `by` and is marked."""
    return previous(items[::-1], marks and marks[::-1], by)[::-1]


@function()
def runs(items: list[T], marks: list[object], by: Fields = ()) -> list[list[T]]:
    """The items that agree in the fields `by`, cut into runs: each marked item starts a new one."""
    current: dict[Any, list[T]] = {}
    found = []
    for item, key, is_marked in _marked(items, marks, by):
        if is_marked or key not in current:
            current[key] = []
            found.append(current[key])
        current[key].append(item)
    return found


def _marked(items: list[T], marks: Sequence[object] | None, by: Fields) -> Iterable[tuple[T, Any, object]]:
    if marks is None:
        marks = [True] * len(items)
    if len(marks) != len(items):
        raise ValueError(f"each item needs one mark, and there are {len(marks):,} for {len(items):,}")
    return zip(items, keys_by(items, by), marks, strict=True)
