"""Places in an artifact.

Compiled rules work on plain values, so a place is a container and a key in it. A container is known by its
identity, and its path is worked out only when a finding needs it.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.types import Type
from groundrules.engine.run.report import Where, where_in
from groundrules.errors import Span

Place = tuple[Any, str | int | None]
"""A member of a container, or with the key `None` the container itself."""


def is_container(type: Type) -> bool:
    return type.only("object", "array", "null") and type.kinds != {"null"}


def counted_variable(loop: Loop) -> Variable | None:
    """A loop's variable, if its values can only be placed by their positions in a list that has a name."""
    if _is_named(loop.source) and isinstance(loop.target, Variable):
        return None if loop.target.type.kinds <= {"object", "array"} else loop.target
    return None


def keyed_variables(loop: Loop) -> list[Variable]:
    """The `key, value` of a loop over `items(mapping)`, if they can be placed by that key."""
    match loop:
        case Loop((Variable() as key, Variable() as value), tree.Call(name="items", is_built_in=True) as call):
            return [key, value] if _is_named(call.arguments[0].value) else []
    return []


def _is_named(source: Node) -> bool:
    """Whether reading it again gives the very same container."""
    if isinstance(source, tree.Logic) and isinstance(source.operands[-1], tree.Const):
        return all(map(tree.is_path, source.operands[:-1]))
    return tree.is_path(source) or isinstance(source, tree.Index)


def has_place(node: Node, loops: Iterable[Loop]) -> bool:
    if isinstance(node, tree.If):
        return has_place(node.then, loops) and has_place(node.otherwise, loops)
    placed = [variable for loop in loops for variable in (counted_variable(loop), *keyed_variables(loop))]
    if isinstance(node, tree.Var) and (node.variable.name == "doc" or node.variable in placed):
        return True
    return isinstance(node, tree.Get | tree.Index) or is_container(node.type)


class Places:
    """The paths of one artifact's containers, indexed a level at a time and only as deep as is needed."""

    def __init__(self, doc: Any, locate: Callable[[Path], Span | None]) -> None:
        self.doc, self.locate = doc, locate
        self.paths: dict[int, Path] = {id(doc): ()}
        self.frontier: list[Any] = [doc] if isinstance(doc, dict | list) else []
        self.derived: list[tuple[Any, ...]] = []
        """Each value that was computed from items, then their places, the likeliest first."""
        self.found: dict[tuple[int, Any], Where] = {}

    @cached_property
    def origins(self) -> dict[int, tuple[Any, ...]]:
        return {id(entry[0]): entry for entry in reversed(self.derived)}

    def where(self, place: Place) -> Where:
        """Call this only once the rules have run. A finding keeps its container alive, so the id holds."""
        if (found := self.found.get(key := (id(place[0]), place[1]))) is None:
            found = self.found[key] = where_in(self.locate, self.nearest(place) or ())
        return found

    def exact(self, place: Place) -> Path | None:
        """The path of a place that is in the artifact."""
        container, key = place
        if container is not self.doc and not isinstance(container, dict | list):
            return None
        while (path := self.paths.get(id(container))) is None and self.frontier:
            self.descend()
        if path is None or key is None:
            return path
        if isinstance(container, list):
            return (*path, int(key) % len(container)) if -len(container) <= int(key) < len(container) else None
        return (*path, key) if isinstance(container, dict) else path

    def nearest(self, place: Place) -> Path | None:
        """The path of a place, or else of the item that it was computed from."""
        if derived := self.origins.get(id(place[0])):
            for origin in derived[1:]:
                if (path := self.nearest(origin)) is not None:
                    return path
        return self.exact(place)

    def descend(self) -> None:
        paths, level = self.paths, []
        for parent in self.frontier:
            path = paths[id(parent)]
            for key, child in parent.items() if type(parent) is dict else enumerate(parent):
                if type(child) is dict or type(child) is list:
                    paths[id(child)] = (*path, key)
                    level.append(child)
        self.frontier = level
