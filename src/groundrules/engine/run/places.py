"""Places in an artifact.

Compiled rules work on plain values, so a place is a container and a key in it. A container is known by its
identity, and its path is worked out only when a finding needs it.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from groundrules.documents.substrings import narrowed, substring
from groundrules.documents.values import Path
from groundrules.engine.run.report import Related, Where, where_in
from groundrules.errors import Source, Span

Place = tuple[Any, str | int | None]
"""A member of a container, or with the key `None` the container itself."""

_MOST_REMEMBERED = 10_000
_CONTAINERS = frozenset({dict, list})


def _value_at(place: Place) -> Any:
    container, key = place
    try:
        return container if key is None else container[key]
    except (LookupError, TypeError):
        return None


class _Notes:
    """Finds the note on a computed value.

    Rules take far more notes than findings ask for, so they write them one after another into a flat list, which
    leaves the cycle collector nothing to visit. A note has its own length, the value, where each field of a view that
    is a plain path came from, and then the container and the key of each item that it was made from, likeliest first.
    """

    def __init__(self, flat: list[Any]) -> None:
        self.flat = flat
        self.starts: dict[int, int] = {}
        """By the id of the value."""
        start = 0
        while start < len(flat):
            self.starts.setdefault(id(flat[start + 1]), start)
            start += flat[start]

    def __contains__(self, value: Any) -> bool:
        return id(value) in self.starts

    def field_sources(self, value: Any) -> dict[str, tuple[int, tuple[str, ...]]]:
        sources: dict[str, tuple[int, tuple[str, ...]]] = self.flat[self.starts[id(value)] + 2]
        return sources

    def item_places(self, value: Any) -> list[Place]:
        flat, start = self.flat, self.starts[id(value)]
        return [(flat[at], flat[at + 1]) for at in range(start + 3, start + flat[start], 2)]


class Places:
    """The paths of one artifact's containers, indexed a level at a time and only as deep as is needed."""

    is_whole = True
    """Whether `doc` is all of the artifact."""

    def __init__(self, doc: Any, locate: Callable[[Path], Span | None]) -> None:
        self.doc, self.locate = doc, locate
        self.paths: dict[int, Path] = {id(doc): ()}
        self.frontier: list[Any] = [doc] if isinstance(doc, dict | list) else []
        self.derived: list[Any] = []
        """Notes on the values that were computed from items; see `_Notes`."""
        self.viewed: list[Any] = []
        """The same for the items of views."""
        self.found: dict[tuple[int, Any], Where] = {}

    @cached_property
    def origins(self) -> _Notes:
        return _Notes(self.derived)

    @cached_property
    def views(self) -> _Notes:
        return _Notes(self.viewed)

    def where(self, place: Place) -> Where:
        """Call this only once the rules have run. A finding keeps its container alive, so the id holds."""
        if (found := self.found.get(key := (id(place[0]), place[1]))) is None:
            if len(self.found) == _MOST_REMEMBERED:
                self.found.clear()
            found = self.found[key] = where_in(self.locate, self.nearest(place) or ())
        return found

    def where_inside(self, at: tuple[Place, str, int | None, int | None]) -> Where:
        """A slice of the string at a place. It has the string's path, and a span of its own."""
        place, value, first, last = at
        path, pointer, span = self.where(place)
        start, end, _ = slice(first, last).indices(len(value))
        end = max(start, end)
        if span is None and value is self.doc:
            return path, pointer, substring(self.own_text, start, end, (start, end))
        return path, pointer, span and narrowed(span, value, start, end)

    def related(self, named: tuple[Any, ...]) -> list[Related]:
        """`named` has labels and places in turn."""
        labelled = zip(named[::2], named[1::2], strict=True)
        return [Related(label, *where) for label, place in labelled for where in self.each_where(place)]

    def each_where(self, place: Any) -> list[Where]:
        """A list that a rule computed stands for its items. What is null, or is not in the artifact, has no place."""
        if isinstance(place[0], tuple):
            return [self.where_inside(place)] if self.nearest(place[0]) is not None else []
        if (value := _value_at(place)) is None:
            return []
        if isinstance(value, list) and self.exact((value, None)) is None:
            return [where for item in value if isinstance(item, dict | list) for where in self.each_where((item, None))]
        return [] if self.nearest(place) is None else [self.where(place)]

    @cached_property
    def own_text(self) -> Source:
        """An artifact that is a string, and came from no file, has lines of its own."""
        return Source("doc", self.doc)

    def exact(self, place: Place) -> Path | None:
        """The path of a place that is in the artifact."""
        if self.viewed and id(place[0]) not in self.paths and place[0] in self.views:
            source = self.source(place)
            return None if source is None else self.exact(source)
        return self.path_of(place)

    def path_of(self, place: Place) -> Path | None:
        """`exact`, for a place that is not in a view."""
        container, key = place
        if (path := self.paths.get(id(container))) is None and (path := self.search(container)) is None:
            return None
        if key is None:
            return path
        if isinstance(container, list):
            return (*path, int(key) % len(container)) if -len(container) <= int(key) < len(container) else None
        return (*path, key) if isinstance(container, dict) else path

    def nearest(self, place: Place) -> Path | None:
        """The path of a place, or else of the item that it was computed from."""
        origins: Sequence[Place | None] = ()
        if self.derived and place[0] in self.origins:
            origins = self.origins.item_places(place[0])
        elif self.viewed and place[0] in self.views:
            origins = self.source(place), *self.views.item_places(place[0])
        for origin in filter(None, origins):
            if (path := self.nearest(origin)) is not None:
                return path
        return self.exact(place)

    def source(self, place: Place) -> Place | None:
        """What an item of a view, or a field of one, stands for. A computed field stands for nothing."""
        item, field = place
        sources, origins = self.views.field_sources(item), self.views.item_places(item)
        if field is not None and field not in sources:
            return None
        number, keys = (0, ()) if field is None else sources[field]
        container, key = origins[number]
        for next_key in keys:
            if key is not None:
                container = container.get(key) if isinstance(container, dict) else container[key]
            # A step of a `maybe` may be absent.
            if not isinstance(container, dict):
                return None
            key = next_key
        return container, key

    def search(self, container: Any) -> Path | None:
        """Index one level after another, until the container turns up."""
        paths = self.paths
        while isinstance(container, (dict, list)) and id(container) not in paths and self.frontier:
            level = []
            for parent in self.frontier:
                path = paths[id(parent)]
                for key, child in parent.items() if type(parent) is dict else enumerate(parent):
                    if type(child) in _CONTAINERS:
                        paths[id(child)] = (*path, key)
                        level.append(child)
            self.frontier = level
        return paths.get(id(container))
