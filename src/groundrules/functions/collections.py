"""Lists and mappings. Whatever goes by fields does so through a hash table, in input order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from operator import itemgetter
from typing import Any

from groundrules.documents.values import OWN_IDENTITY, identity
from groundrules.functions.hints import Fields, Identity, Key, Order, T, U
from groundrules.functions.registry import function

_REQUIRED: Any = object()


def identities(values: list[Any]) -> list[Any]:
    """Seeing that a list needs none made is much faster than making them."""
    return values if OWN_IDENTITY.issuperset(map(type, values)) else list(map(identity, values))


def _column(items: Sequence[Any], key: Key) -> list[Any]:
    field = key.field
    values = list(items) if field is None else list(map(dict.get, items, repeat(field)))
    return identities(list(map(key.conversion, values)) if key.conversion else values)


def keys_by(items: Sequence[Any], by: Sequence[Key]) -> list[Any]:
    """For each item, something hashable that is equal where the keys are. Absent equals null."""
    if by and all(key.is_plain for key in by):
        return list(map(itemgetter(*(key.field for key in by)), items))
    if len(by) == 1:
        return _column(items, by[0])
    return list(zip(*(_column(items, key) for key in by), strict=True)) if by else [()] * len(items)


@function(total=True)
def pairs(items: list[T], by: Fields = ()) -> Iterator[tuple[T, T]]:
    """Each two items that agree in the fields `by`, once."""
    keys = keys_by(items, by)
    if len(set(keys)) == len(keys):
        return iter(())
    # Each group is a stack with its first item on top. An item leaves it, and is paired with all that remain.
    groups: dict[Any, list[T]] = defaultdict(list)
    stacks = list(map(groups.__getitem__, keys))
    for item, stack in zip(reversed(items), reversed(stacks), strict=True):
        stack.append(item)
    return chain.from_iterable(map(zip, map(repeat, map(list.pop, stacks)), map(reversed, stacks)))


@function(total=True)
def group(items: list[T], by: Fields) -> list[list[T]]:
    """The items that agree in the fields `by`, a list for each such group."""
    groups: dict[Any, list[T]] = defaultdict(list)
    for item, key in zip(items, keys_by(items, by), strict=True):
        groups[key].append(item)
    return list(groups.values())


@function(total=True)
def unique(items: list[T], by: Identity = ()) -> list[T]:
    """The first of each set of items that are equal, or that agree in the fields `by`."""
    firsts: dict[Any, T] = {}
    for item, key in zip(items, keys_by(items, by), strict=True):
        firsts.setdefault(key, item)
    return list(firsts.values())


@function(total=True)
def counts(items: Iterable[str]) -> Mapping[str, int]:
    found: dict[str, int] = {}
    for item in items:
        found[item] = found.get(item, 0) + 1
    return found


def _sort_key(key: Key) -> Callable[[Any], Any] | None:
    field, conversion = key.field, key.conversion
    if field is None:
        return conversion
    return (lambda item: conversion(item[field])) if conversion else itemgetter(field)


@function(total=True)
def sorted_(items: Iterable[T], by: Order = (), reverse: bool = False) -> list[T]:
    ordered: list[Any] = list(items)
    for key in reversed(by):
        ordered.sort(key=_sort_key(key), reverse=key.descending != reverse)
    return ordered


@function()
def min_(items: Iterable[T], by: Order = (), default: U = _REQUIRED) -> T | U:
    return _extreme(list(items), by, default, largest=False)


@function()
def max_(items: Iterable[T], by: Order = (), default: U = _REQUIRED) -> T | U:
    return _extreme(list(items), by, default, largest=True)


def _extreme(items: list[Any], by: Order, default: U, *, largest: bool) -> Any | U:
    if not items:
        if default is _REQUIRED:
            raise ValueError(f"`{'max' if largest else 'min'}` of an empty list has no value; give it a `default`")
        return default
    if len(by) > 1:
        return sorted_(items, by, reverse=largest)[0]
    if by[0].descending:
        largest = not largest
    return max(items, key=_sort_key(by[0])) if largest else min(items, key=_sort_key(by[0]))


@function(total=True)
def first(items: Iterable[T]) -> T | None:
    return next(iter(items), None)


@function(total=True)
def last(items: list[T]) -> T | None:
    return items[-1] if items else None


@function(total=True)
def enumerate_(items: Iterable[T]) -> Iterator[tuple[int, T]]:
    return enumerate(items)


@function(total=True)
def zip_(left: list[T], right: list[U]) -> Iterator[tuple[T, U]]:
    """The items of two lists side by side, as far as the shorter one goes."""
    return zip(left, right, strict=False)


@function(total=True)
def keys(mapping: Mapping[str, object]) -> list[str]:
    return list(mapping)


@function(total=True)
def values(mapping: Mapping[str, T]) -> list[T]:
    return list(mapping.values())


@function(total=True)
def items(mapping: Mapping[str, T]) -> list[tuple[str, T]]:
    return list(mapping.items())
