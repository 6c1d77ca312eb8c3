"""Ordered events, many keys interleaved. Each function takes time in step with the list.

`marks` has a truth value for each item, as `[is_error(e) for e in events]` gives.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from groundrules.functions.collections import keys_by
from groundrules.functions.hints import Fields, T
from groundrules.functions.registry import function


@function()
def previous(items: list[T], marks: list[object] | None = None, by: Fields = ()) -> list[T | None]:
    """For each item, the nearest earlier one that agrees in the fields `by` and is marked."""
    _check_marks(items, marks)
    return _last_marked(items, keys_by(items, by), marks or repeat(True))


@function()
def next_(items: list[T], marks: list[object] | None = None, by: Fields = ()) -> list[T | None]:
    """For each item, the nearest later one that agrees in the fields `by` and is marked."""
    _check_marks(items, marks)
    found = _last_marked(reversed(items), reversed(keys_by(items, by)), reversed(marks) if marks else repeat(True))
    found.reverse()
    return found


def _last_marked(items: Iterable[T], keys: Iterable[Any], marks: Iterable[object]) -> list[T | None]:
    latest: dict[Any, T] = {}
    found = []
    for item, key, is_marked in zip(items, keys, marks, strict=False):
        found.append(latest.get(key))
        if is_marked:
            latest[key] = item
    return found


@function()
def runs(items: list[T], marks: list[object], by: Fields = ()) -> Iterator[list[T]]:
    """The items that agree in the fields `by`, cut into runs: each marked item starts a new one."""
    _check_marks(items, marks)
    # There may be nearly as many runs as items, so each is only a chain of positions until it is asked for.
    starts, following = array("I"), array("I", [0]) * len(items)
    ends: dict[Any, int] = {}
    for position, key, is_marked in zip(range(len(items)), keys_by(items, by), marks, strict=True):
        if is_marked or key not in ends:
            starts.append(position)
        else:
            following[ends[key]] = position
        ends[key] = position
    return _chains(items, starts, following)


def _chains(items: list[T], starts: Iterable[int], following: Sequence[int]) -> Iterator[list[T]]:
    for position in starts:
        chain = [items[position]]
        while position := following[position]:
            chain.append(items[position])
        yield chain


def _check_marks(items: list[Any], marks: list[object] | None) -> None:
    if marks is not None and len(marks) != len(items):
        raise ValueError(f"each item needs one mark, and there are {len(marks):,} for {len(items):,}")
