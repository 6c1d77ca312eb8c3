"""Which column of a table names which field of a schema."""

import difflib
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from groundrules.documents.document import Shape
from groundrules.errors import Fault, Span

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"[(\[].*")
_LONGEST_NAME = 200


class Column(NamedTuple):
    title: str
    path: tuple[str, ...]
    shape: Shape
    known: bool
    """Whether the schema names this field."""
    required: bool


def columns_for(titles: Sequence[str], shape: Shape, span: Span | None = None) -> list[Column | None]:
    """The field that each title names, or `None` for an empty title.

    It is a fault if two name one field, or if one nearly names a field that has no column: rules would find it absent.
    """
    columns = [column_for(title, shape) if title else None for title in titles]
    named = [column for column in columns if column]
    for path, following in pairwise(sorted(column.path for column in named)):
        if following[: len(path)] == path:
            raise Fault(f"two columns are named `{'.'.join(path)}`", span)
    for title, field in _near_misses(named, shape):
        help = f"rename it `{field}`; if it is something else, add an empty column `{field}`"
        raise Fault(f"the column `{title}` nearly names the field `{field}`", span, help)
    return columns


def column_for(title: str, shape: Shape) -> Column:
    """Letter case and spacing do not count, and `claim.amount` names a field inside another."""
    name, implied = _field(title, shape), shape.implied
    if implied and name == implied and _field(title, shape.field(implied)):
        return _inside(implied, title, title, shape)
    if name is not None:
        return Column(title, (name,), shape.field(name), True, shape.requires(name))
    outer, dot, rest = title.partition(".")
    if dot and len(title) <= _LONGEST_NAME and (name := _field(outer, shape)) is not None:
        return _inside(name, rest, title, shape)
    if implied:
        return _inside(implied, title, title, shape)
    return Column(title, (title,), shape.field(title), False, False)


def _inside(name: str, rest: str, title: str, shape: Shape) -> Column:
    inner = column_for(rest, shape.field(name))
    return Column(title, (name, *inner.path), inner.shape, inner.known, inner.required and shape.requires(name))


def implied_objects(paths: Sequence[tuple[str, ...]], shape: Shape) -> list[str]:
    """The objects that a row has even if all their cells are empty."""
    name = shape.implied
    return [name] if name and shape.requires(name) and any(path[0] == name and path[1:] for path in paths) else []


def _field(title: str, shape: Shape) -> str | None:
    if title in (names := shape.names):
        return title
    wanted = _folded(title)
    return next((name for name in names if _folded(name) == wanted), None)


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def _near_misses(columns: list[Column], shape: Shape) -> Iterator[tuple[str, str]]:
    taken = {column.path[:length] for column in columns for length in range(1, len(column.path) + 1)}
    for column in columns:
        if column.known:
            continue
        *outer, title = column.path
        parent = shape
        for name in outer:
            parent = parent.field(name)
        for name in parent.names:
            if (*outer, name) not in taken and _is_near(title[:_LONGEST_NAME], name):
                yield column.title, ".".join([*outer, name])
        if outer == [shape.implied]:
            missing = (name for name in shape.names if (name,) not in taken)
            yield from ((column.title, name) for name in missing if _is_near(title[:_LONGEST_NAME], name))


def _is_near(title: str, name: str) -> bool:
    """Whether a title is a name with a unit or a mark, with more words, or with a slip of the hand."""
    words, wanted = _words(title), _words(name)
    bare, whole = "".join(_words(_ASIDE.sub("", title))), "".join(wanted)
    if whole and whole in (bare, "".join(words)):
        return True
    # Short names are part of too many others, `note_id` is not a `note`, and `line2` is no slip for `line1`.
    if len(whole) < 3 or (words[-1:] == ["id"] and wanted[-1] != "id"):
        return False
    if set(wanted) <= set(words):
        return True
    if len(whole) < 4 or re.findall(r"\d+", bare) != re.findall(r"\d+", whole):
        return False
    return sorted(bare) == sorted(whole) or difflib.SequenceMatcher(None, bare, whole).ratio() > 0.82


def _words(name: str) -> list[str]:
    return _WORD.findall(_HUMP.sub(" ", name).casefold())
