"""A schema as it was written, with the address and the draft of each schema inside it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urljoin

from groundrules.documents.confined import File
from groundrules.documents.values import Path
from groundrules.errors import Span
from groundrules.schemas.drafts import UNDECLARED, Draft, draft_named, in_force, inner_schemas, upgraded

RECURSIVE_ANCHOR = ""
"""`$recursiveAnchor` is a dynamic anchor with no name."""


@dataclass(eq=False, slots=True)
class Scope:
    """A whole file, or a part of one with an `$id`: what `#` stands for, and relative references start from."""

    uri: str
    path: Path
    anchors: dict[str, "Part"] = field(default_factory=dict)
    dynamic_anchors: dict[str, "Part"] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Part:
    """One schema in a resource."""

    resource: "Resource"
    path: Path
    written: Any
    draft: Draft
    scope: Scope
    in_force: dict[str, Any] = field(default_factory=dict)
    upgraded: dict[str, Any] = field(default_factory=dict)
    targets: dict[str, "Part"] = field(default_factory=dict)
    """Where each of its references leads, by keyword, once it has been vetted."""

    def locate(self, *steps: str | int) -> Span | None:
        return self.resource.locate((*self.path, *steps))


class Resource:
    """A schema in a file of its own, or inline in a pack. It is in `draft` unless it names one."""

    def __init__(
        self,
        name: str,
        schema: Any,
        locate: Callable[[Path], Span | None],
        file: File | None = None,
        *,
        is_inline: bool = False,
        draft: Draft = UNDECLARED,
    ) -> None:
        self.name, self.schema, self.locate, self.file, self.is_inline = name, schema, locate, file, is_inline
        self.parts: list[Part] = []
        self.by_path: dict[Path, Part] = {}
        self.by_identity: dict[int, Part] = {}
        self.by_uri: dict[str, Part] = {}
        self.vetted = 0
        """How many of `parts` have been vetted. A reference into an unknown keyword adds more."""
        self.is_sound = True
        self.root = self._add((), schema, draft, Scope(file.path.absolute().as_uri() if file else "", ()))

    def at(self, start: Part, pointer: str) -> Part | None:
        """The schema that a JSON Pointer leads to. It may be under any keyword, such as OpenAPI's `components`."""
        path, value, nearest = start.path, start.written, start
        for token in pointer.split("/")[1:]:
            step: str | int = token.replace("~1", "/").replace("~0", "~")
            if isinstance(value, list) and token.isdecimal() and int(token) < len(value):
                step = int(token)
            elif not isinstance(value, dict) or step not in value:
                return None
            path, value = (*path, step), value[step]
            nearest = self.by_path.get(path, nearest)
        if nearest.path == path:
            return nearest
        # A mapping of schemas, such as `properties`, is not one itself.
        is_holder = path[:-1] == nearest.path and any(
            steps[0] == path[-1] for steps, _ in inner_schemas(nearest.in_force)
        )
        if is_holder or not isinstance(value, dict | bool):
            return None
        return self._add(path, value, nearest.draft, nearest.scope)

    def _add(self, path: Path, schema: Any, draft: Draft, scope: Scope) -> Part:
        if path in self.by_path:
            return self.by_path[path]
        part = self.by_path[path] = Part(self, path, schema, draft, scope)
        self.parts.append(part)
        if isinstance(schema, dict):
            self.by_identity[id(schema)] = part
            if "$schema" in schema:
                part.draft = draft_named(schema["$schema"]) or draft
            part.in_force = in_force(schema, part.draft)
            part.upgraded = upgraded(part.in_force, part.draft)
            self._address(part)
            for steps, inner in inner_schemas(part.in_force):
                self._add((*path, *steps), inner, part.draft, part.scope)
        return part

    def _address(self, part: Part) -> None:
        # A file is known by its `$id` even where a `$ref` stands beside that.
        said = part.in_force if part.path else part.written
        identifier = said.get("id" if "id" in part.draft.keywords else "$id")
        if isinstance(identifier, str):
            address, _, anchor = identifier.partition("#")
            if address and (uri := joined(part.scope.uri, address)) != (part.scope.uri if part.path else None):
                part.scope = Scope(uri, part.path)
                self.by_uri.setdefault(uri, part)
            if anchor:
                part.scope.anchors.setdefault(unquote(anchor), part)
        if isinstance(name := part.in_force.get("$anchor"), str):
            part.scope.anchors.setdefault(name, part)
        if isinstance(name := part.in_force.get("$dynamicAnchor"), str):
            part.scope.anchors.setdefault(name, part)
            part.scope.dynamic_anchors[name] = part
        if part.in_force.get("$recursiveAnchor") is True and part.path == part.scope.path:
            part.scope.dynamic_anchors[RECURSIVE_ANCHOR] = part


def joined(base: str, address: str) -> str:
    try:
        return urljoin(base, address)
    except ValueError:
        return address
