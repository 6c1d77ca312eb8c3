"""Carrying out the fixes of one round of findings."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from groundrules.documents.plain import plain
from groundrules.documents.values import Path, follow, identity, pointer

REMOVE: Any = object()


class Change(NamedTuple):
    rule: str
    path: Path
    value: Any
    """The new value, or `REMOVE`."""


class Fix(NamedTuple):
    """A change that was made. `pointer` is its place in the copy as it stood in that round."""

    rule: str
    action: str
    pointer: str
    value: Any = None


def removed_items(rounds: Iterable[Sequence[Fix]]) -> dict[str, list[int]]:
    """By the pointer of each list, the positions that it lost, in order. Both are as they were before any fix."""
    removed: dict[str, list[int]] = {}
    for fixes in rounds:
        places = [_as_at_first(fix.pointer, removed) for fix in fixes if fix.action == "remove"]
        for parent, _, key in (place.rpartition("/") for place in places):
            if key.isdecimal():
                removed.setdefault(parent, []).append(int(key))
        for positions in removed.values():
            positions.sort()
    return removed


def _as_at_first(place: str, removed: dict[str, list[int]]) -> str:
    first = ""
    for key in place.split("/")[1:]:
        first += f"/{_position_at_first(int(key), removed[first]) if first in removed and key.isdecimal() else key}"
    return first


def _position_at_first(position: int, gone: list[int]) -> int:
    # The nth item to go had `gone[n] - n` items before it that stayed.
    return position + bisect_right(range(len(gone)), position, key=lambda n: gone[n] - n)


def choose(fixes: Sequence[Sequence[Change]]) -> list[Change]:
    """The changes to make. A finding's fix is made whole or not at all, and the first wins a conflict."""
    if len(fixes) == 1 and len(fixes[0]) == 1:
        return list(fixes[0])
    chosen: dict[Path, Change] = {}
    above: set[Path] = set()

    def conflicts(change: Change) -> bool:
        path = change.path
        if path in chosen:
            # Many findings may set one place to one large value.
            return chosen[path].value is not change.value and identity(chosen[path].value) != identity(change.value)
        return path in above or any(path[:length] in chosen for length in range(len(path)))

    for changes in fixes:
        if not any(map(conflicts, changes)):
            for change in changes:
                if not conflicts(change):
                    chosen.setdefault(change.path, change)
                    above.update(change.path[:length] for length in range(len(change.path)))
    return list(chosen.values())


def apply(doc: Any, changes: Sequence[Change]) -> tuple[Any, list[Fix]]:
    """A changed copy, and the changes that made a difference."""
    root, made = [plain(doc)], []
    # Every parent is found before anything moves.
    parents = [follow(root, (0, *change.path)[:-1]) for change in changes]
    thinned = {}
    for parent, (rule, path, value) in zip(parents, changes, strict=True):
        key: Any = path[-1] if path else 0
        is_there = isinstance(parent, list) or key in parent
        if value is not REMOVE:
            if not is_there or identity(parent[key]) != identity(value):
                parent[key] = plain(value)
                made.append(Fix(rule, "set", pointer(path), plain(value)))
        elif is_there and path:
            if isinstance(parent, list):
                parent[key], thinned[id(parent)] = REMOVE, parent
            else:
                del parent[key]
            made.append(Fix(rule, "remove", pointer(path)))
    for items in thinned.values():
        items[:] = [item for item in items if item is not REMOVE]
    return root[0], made
