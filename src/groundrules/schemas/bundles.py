"""Self-contained 2020-12 schemas: making one of a vetted schema and all that it refers to, and joining several."""

import math
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

from groundrules.errors import Fault
from groundrules.schemas import keywords
from groundrules.schemas.drafts import DRAFT_2019
from groundrules.schemas.resources import Part

DIALECT = "https://json-schema.org/draft/2020-12/schema"
_MOST_APPLIED = 10_000
_DEEPEST = 100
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
    counted: dict[int, _Applied] = {}
    try:
        applied = max((_applied(schema, inner, counted).total for _, inner in keywords.subschemas(schema)), default=0)
    except RecursionError:
        applied = None
    if applied is None or max((each.depth for each in counted.values()), default=0) > _DEEPEST:
        raise Fault(f"this schema's references go past the limit of {_DEEPEST} levels on one value", root.locate())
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


class _Applied(NamedTuple):
    total: float
    depth: int


def _applied(root: Any, schema: Any, counted: dict[int, _Applied]) -> _Applied:
    """How many schemas a validator applies to one value. A loop of references, which it takes as a pass, has no end."""
    if not isinstance(schema, dict):
        return _Applied(1, 1)
    if id(schema) not in counted:
        counted[id(schema)] = _Applied(math.inf, 0)
        inner = [keywords.dereference(root, schema)] if "$ref" in schema else []
        keywords.map_subschemas({key: schema[key] for key in _SAME_VALUE if key in schema}, inner.append)
        below = [_applied(root, each, counted) for each in inner]
        depth = max((each.depth for each in below), default=0)
        counted[id(schema)] = _Applied(1 + sum(each.total for each in below), 1 + depth)
    return counted[id(schema)]


def all_of(schemas: list[Any]) -> Any:
    """One self-contained schema that holds where all of these do."""
    if len(schemas) == 1:
        return schemas[0]
    definitions: dict[str, Any] = {}
    for number, schema in enumerate(schemas, 1):
        prefix = f"part{number}"
        own: dict[str, Any] = dict(schema) if isinstance(schema, dict) else {"allOf": [schema]}
        inner = own.pop("$defs", {})
        definitions[prefix] = _moved(own, prefix)
        definitions |= {f"{prefix}.{name}": _moved(each, prefix) for name, each in inner.items()}
    parts = [{"$ref": f"#/$defs/part{number}"} for number in range(1, len(schemas) + 1)]
    return {"allOf": parts, "$defs": definitions}


def _moved(schema: Any, prefix: str) -> Any:
    if not isinstance(schema, dict):
        return schema
    copy = keywords.map_subschemas(schema, lambda inner: _moved(inner, prefix))
    if "$ref" in copy:
        name = copy["$ref"].removeprefix("#").removeprefix("/$defs/")
        copy["$ref"] = f"#/$defs/{prefix}.{name}" if name else f"#/$defs/{prefix}"
    return copy
