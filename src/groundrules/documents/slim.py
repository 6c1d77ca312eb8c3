"""Rows with only the values that are wanted of them, in a fraction of the memory.

Every field keeps its name and its order, and one that is not wanted has the value `None`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from groundrules.documents.document import Shape
from groundrules.documents.saved import may_hold_message

_MOST_REMEMBERED = 1 << 14
_MOST_LAYOUTS = 256
_MOST_SHARED_NAMES = 30

Object = dict[str, Any]


@dataclass
class Wanted:
    """What is wanted of a value: all of it or, if it is an object, the names of its fields and some of their values."""

    is_whole: bool = False
    fields: dict[str, "Wanted"] = field(default_factory=dict)

    def add(self, keys: Iterable[str | None], *, is_whole: bool) -> None:
        """`None` stands for any key."""
        wanted = self
        for key in keys:
            if key is None:
                wanted.is_whole = True
                return
            if key not in wanted.fields:
                wanted.fields[key] = Wanted()
            wanted = wanted.fields[key]
        wanted.is_whole |= is_whole


class Shared(Object):
    """An object that is a field of many rows, so its identity says nothing of its place. It holds only scalars."""

    __slots__ = ()


def slimmer(wanted: Wanted, shape: Shape) -> Callable[[Any], Any]:
    """A function from a row of a list with some shape to its slim form."""
    # Whether the list holds a saved API message is yet to be seen, and the roles of all its rows bear on that.
    wanted.add(["role"], is_whole=True)
    may_be_message = lru_cache(_MOST_LAYOUTS)(lambda names: may_hold_message(set(names), shape))
    slim = _Objects(wanted, lru_cache(_MOST_REMEMBERED)(str), may_share_fields=True).slim
    return lambda row: slim(row) if type(row) is dict and not may_be_message(tuple(row)) else row


def unshare(rows: Iterable[Any], ids: set[int]) -> None:
    """Give each row its own copy of some shared objects."""
    for row in rows:
        for name, value in row.items() if type(row) is dict else ():
            if id(value) in ids:
                row[name] = dict(value)


class _Objects:
    """Slims the objects at one place of a row. `first_of` gives the first string that it saw with some text."""

    def __init__(self, wanted: Wanted, first_of: Callable[[str], str], *, may_share_fields: bool = False) -> None:
        self.wanted, self.first_of, self.may_share_fields = wanted, first_of, may_share_fields
        self.inner = {name: _Objects(each, first_of) for name, each in wanted.fields.items() if not each.is_whole}
        self.layouts: dict[tuple[str, ...], tuple[Object, list[str]]] = {}
        self.seen: dict[tuple[Any, ...], Shared | None] = {}

    def layout(self, names: tuple[str, ...]) -> tuple[Object, list[str]]:
        """An object with these names and no values, and those of them whose values are wanted."""
        wanted = [name for name in names if name in self.wanted.fields]
        if len(self.layouts) == _MOST_LAYOUTS or len(names) >= _MOST_SHARED_NAMES:
            return dict.fromkeys(names), wanted
        self.layouts[names] = _blank(names), wanted
        return self.layouts[names]

    def slim(self, whole: Object) -> Object:
        blank, wanted = self.layouts.get(names := tuple(whole)) or self.layout(names)
        slim = blank.copy()
        for name in wanted:
            value = whole[name]
            if type(value) is str:
                value = self.first_of(value)
            elif type(value) is dict and (inner := self.inner.get(name)):
                value = inner.shared(value) if self.may_share_fields else inner.slim(value)
            slim[name] = value
        return slim

    def shared(self, whole: Object) -> Object:
        """From the second time that an object comes, all that are like it are one."""
        key: tuple[Any, ...] = tuple(whole)
        for name in (self.layouts.get(key) or self.layout(key))[1]:
            # To Python, `True` is `1`.
            key += (value := whole[name]), type(value)
        try:
            shared = self.seen.get(key)
        except TypeError:  # It holds a list or an object.
            return self.slim(whole)
        if shared is not None:
            return shared
        if key in self.seen:
            shared = self.seen[key] = Shared(self.slim(whole))
            return shared
        if len(self.seen) == _MOST_REMEMBERED:
            self.seen.clear()
        self.seen[key] = None
        return self.slim(whole)


def _blank(names: tuple[str, ...]) -> Object:
    """The attributes of a class's objects, and copies of them, share one table of names (PEP 412): half a dict's size.

    CPython leaves room for more names in the first objects of a class.
    """
    with_names = type("Row", (), {})
    for _ in range(_MOST_SHARED_NAMES):
        blank: Object = vars(with_names())
        for name in names:
            blank[name] = None
    return blank
