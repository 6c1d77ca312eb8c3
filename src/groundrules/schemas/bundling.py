"""Making one self-contained 2020-12 schema of a vetted one and all that it refers to."""

import math
import re
from typing import Any
from urllib.parse import unquote

from groundrules.errors import Fault
from groundrules.schemas import keywords
from groundrules.schemas.drafts import DRAFT_2019
from groundrules.schemas.resources import Part

_MOST_APPLIED = 10_000
_MOST_PARTS = 500_000
_SAME_VALUE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")

Anchors = frozenset[tuple[str, Part]]
"""For each dynamic anchor, the outermost schema that has declared it on the way to a part."""


def bundled(root: Part) -> Any:
    """Its references are `#` and `#/$defs/NAME`. A dynamic one becomes static, in a copy for each way to reach it."""
    bundler = _Bundler(root)
    schema = bundler.copied(root, frozenset())
    for name, part, anchors in bundler.pending:
        bundler.definitions[name] = bundler.copied(part, anchors)
    if bundler.definitions:
        schema["$defs"] = bundler.definitions
    if bundler.has_unevaluated_items:
        for each in bundler.with_old_contains:
            _hide_contains(each)
    counted: dict[int, float] = {}
    try:
        applied = max((_applied(schema, inner, counted) for _, inner in keywords.subschemas(schema)), default=0)
    except RecursionError:
        raise Fault("this schema's references lead through too many others", root.locate()) from None
    if applied == math.inf:
        raise Fault("this schema refers to itself without going inside the value", root.locate())
    if applied > _MOST_APPLIED:
        raise Fault(f"this applies more than the limit of {_MOST_APPLIED:,} schemas to a value", root.locate())
    return schema


class _Bundler:
    def __init__(self, root: Part) -> None:
        self.root = root
        self.names = {_key(root, _entered(root, frozenset())): "#"}
        self.definitions: dict[str, Any] = {}
        self.pending: list[tuple[str, Part, Anchors]] = []
        self.parts = 0
        self.has_unevaluated_items = False
        self.with_old_contains: list[dict[str, Any]] = []

    def copied(self, part: Part, anchors: Anchors) -> Any:
        if isinstance(part.written, bool):
            return part.written
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise Fault(f"this schema has more than the limit of {_MOST_PARTS:,} parts", self.root.locate())
        anchors, parts = _entered(part, anchors), part.resource.by_identity
        copy = keywords.map_subschemas(
            part.upgraded, lambda inner: inner if isinstance(inner, bool) else self.copied(parts[id(inner)], anchors)
        )
        for keyword, target in part.targets.items():
            fragment = unquote(copy[keyword].partition("#")[2])
            if keyword == "$ref":
                copy["$ref"] = self.reference(target, anchors, fragment)
                continue
            if target.scope.dynamic_anchors.get(fragment) is target:
                target = dict(anchors).get(fragment, target)
            del copy[keyword]
            copy["allOf"] = [*copy.get("allOf", ()), {"$ref": self.reference(target, anchors, fragment)}]
        self.has_unevaluated_items |= "unevaluatedItems" in copy
        if part.draft is DRAFT_2019 and "contains" in copy:
            self.with_old_contains.append(copy)
        return copy

    def reference(self, target: Part, anchors: Anchors, fragment: str) -> str:
        key = _key(target, _entered(target, anchors))
        if key not in self.names:
            name = re.sub(r"[^A-Za-z0-9_.-]", "_", fragment.rpartition("/")[2] or target.resource.name)
            while name in self.definitions:
                name += f"_{len(self.names)}"
            self.names[key], self.definitions[name] = f"#/$defs/{name}", True
            self.pending.append((name, target, anchors))
        return self.names[key]


def _key(part: Part, anchors: Anchors) -> tuple[int, Anchors]:
    return id(part.written), anchors


def _entered(part: Part, anchors: Anchors) -> Anchors:
    declared = part.scope.dynamic_anchors
    return frozenset((declared | dict(anchors)).items()) if declared else anchors


def _hide_contains(schema: dict[str, Any]) -> None:
    """In 2019-09 the items that `contains` finds are still unevaluated, as is all that is found under a `not`."""
    test = {key: schema.pop(key) for key in ("contains", "minContains", "maxContains") if key in schema}
    schema["allOf"] = [*schema.get("allOf", ()), {"not": {"not": test}}]


def _applied(root: Any, schema: Any, counted: dict[int, float]) -> float:
    """How many schemas a validator applies to one value. A loop of references, which it takes as a pass, has no end."""
    if not isinstance(schema, dict):
        return 1
    if id(schema) not in counted:
        counted[id(schema)] = math.inf
        inner = [keywords.dereference(root, schema)] if "$ref" in schema else []
        keywords.map_subschemas({key: schema[key] for key in _SAME_VALUE if key in schema}, inner.append)
        counted[id(schema)] = 1 + sum(_applied(root, each, counted) for each in inner)
    return counted[id(schema)]
