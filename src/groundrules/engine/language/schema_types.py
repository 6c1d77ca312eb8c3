"""The type that a JSON Schema gives its values.

A type admits every valid value. What its shape cannot say stays in its members' `limits`, so a member
with none admits valid values only.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from groundrules.documents.values import identity, kind_of, to_json
from groundrules.engine.language.types import (
    ANY,
    DECIMAL,
    NEVER,
    UNCHECKED,
    Array,
    Limits,
    Member,
    Record,
    Scalar,
    Type,
    join,
)
from groundrules.schemas import keywords
from groundrules.schemas.alternatives import WIDENED, Conjunction, alternatives
from groundrules.schemas.decimals import describes_decimal

_MOST_ALTERNATIVES = 64
_MOST_EXPANDED = 1_000_000
_LIMITS = {
    "null": (),
    "boolean": (),
    "number": keywords.OF_NUMBERS,
    "string": keywords.OF_STRINGS,
    "array": ("minItems", "maxItems", "uniqueItems"),
    "object": ("minProperties", "maxProperties"),
}
_UNMODELLED = {
    "array": ("contains", "prefixItems", "unevaluatedItems"),
    "object": ("dependentRequired", "dependentSchemas", "patternProperties", "propertyNames", "unevaluatedProperties"),
}
_ALL_VALUES: dict[str, list[Any]] = {"null": [None], "boolean": [False, True]}


def schema_type(schema: Any) -> Type:
    """The type of a self-contained schema. A recursive schema gives a cyclic type. `None` is a schema at fault."""
    if schema is None:
        return UNCHECKED
    builder = _Builder(schema)
    type = builder.type([schema])
    while builder.unfilled:
        builder.unfilled.popleft()()
    return type


class _Builder:
    def __init__(self, root: Any) -> None:
        self.root = root
        self.types: dict[frozenset[int], Type] = {}
        # Taken in order, so that the fields nearest the top are typed before `_MOST_EXPANDED` is reached.
        self.unfilled: deque[Callable[[], None]] = deque()
        self.expanded = 0

    def type(self, schemas: list[Any]) -> Type:
        schemas = [schema for schema in schemas if schema is not True and schema != {}]
        if not schemas:
            return ANY
        key = frozenset(map(id, schemas))
        if key not in self.types:
            if self.expanded > _MOST_EXPANDED:
                limits = frozenset([("unmodelled", object())])
                return Type(replace(member, limits=limits) for member in ANY.members)
            conjunctions = alternatives(self.root, schemas, _MOST_ALTERNATIVES)
            self.expanded += sum(map(len, conjunctions))
            members = (member for each in conjunctions for member in self.members(each))
            self.types[key] = join(Type([member]) for member in members)
        return self.types[key]

    def members(self, schemas: Conjunction) -> Iterator[Member]:
        types = set(keywords.TYPES)
        choices: dict[Any, Any] | None = None
        for schema in schemas:
            if named := schema.get("type"):
                allowed = {named} if isinstance(named, str) else set(named)
                types &= allowed | ({"integer"} if "number" in allowed else set())
            if "enum" in schema:
                choices = _common(choices, schema["enum"])
            if "const" in schema:
                choices = _common(choices, [schema["const"]])
        by_kind: dict[str, list[Any]] = {}
        for choice in (choices or {}).values():
            by_kind.setdefault(kind_of(choice), []).append(choice)
        for kind in _LIMITS:
            if choices is not None and kind not in by_kind:
                continue
            if kind not in types and not (kind == "number" and "integer" in types):
                continue
            values = by_kind.get(kind)
            limits = _limits(kind, schemas, has_choices=values is not None)
            if kind == "array":
                yield self.array(schemas, limits)
            elif kind == "object":
                yield self.record(schemas, limits)
            else:
                yield from _scalar(kind, values, limits, is_integer=kind == "number" and kind not in types)

    def array(self, schemas: Conjunction, limits: Limits) -> Array:
        array = Array(NEVER, limits=limits)

        def fill() -> None:
            def at(index: int) -> Type:
                prefixes = [(schema, schema.get("prefixItems", ())) for schema in schemas]
                return self.type([p[index] if index < len(p) else s.get("items", True) for s, p in prefixes])

            longest = max(len(schema.get("prefixItems", ())) for schema in schemas)
            positions = [at(index) for index in range(longest + 1)]
            is_closed = not positions[-1].members or (longest and ("maxItems", longest) in limits)
            if longest and is_closed and ("minItems", longest) in limits:
                array.shape = tuple(positions[:-1])
            else:
                array.prefix = tuple(positions[:-1])
            array.item = join(positions[:-1] if is_closed else positions)

        self.unfilled.append(fill)
        return array

    def record(self, schemas: Conjunction, limits: Limits) -> Record:
        required = [name for schema in schemas for name in schema.get("required", ())]
        record = Record({}, frozenset(required), NEVER, limits)

        def other(schema: dict[str, Any]) -> Any:
            return True if "patternProperties" in schema else schema.get("additionalProperties", True)

        def fill() -> None:
            for name in [*self.declared_names(schemas), *required]:
                if name not in record.fields:
                    self.expanded += len(schemas)
                    inner = [schema.get("properties", {}).get(name, other(schema)) for schema in schemas]
                    record.fields[name] = self.type(inner)
            record.rest = self.type([other(schema) for schema in schemas])
            for schema in schemas:
                if "patternProperties" in schema and record.rest is ANY:
                    options = [*schema["patternProperties"].values(), schema.get("additionalProperties", True)]
                    record.rest = join(self.type([option]) for option in options)

        self.unfilled.append(fill)
        return record

    def declared_names(self, schemas: Conjunction) -> Iterator[str]:
        """The properties of these schemas, with those that they name only under a condition or in a union left out."""
        is_widened = any(schema is WIDENED for schema in schemas)
        seen = set(map(id, schemas))
        for schema in schemas:
            yield from schema.get("properties", ())
            pending = _conditional(schema) + (self.combined(schema) if is_widened else [])
            for inner in pending:
                if isinstance(inner, dict) and id(inner) not in seen:
                    seen.add(id(inner))
                    yield from inner.get("properties", ())
                    pending += _conditional(inner) + self.combined(inner)

    def combined(self, schema: dict[str, Any]) -> list[Any]:
        referred = [keywords.dereference(self.root, schema)] if "$ref" in schema else []
        return referred + [inner for keyword in ("allOf", "anyOf", "oneOf") for inner in schema.get(keyword, ())]


def _common(choices: dict[Any, Any] | None, listed: list[Any]) -> dict[Any, Any]:
    return {identity(value): value for value in listed if choices is None or identity(value) in choices}


def _conditional(schema: dict[str, Any]) -> list[Any]:
    return [
        *(schema[key] for key in ("if", "then", "else") if key in schema),
        *schema.get("dependentSchemas", {}).values(),
    ]


def _limits(kind: str, schemas: Conjunction, *, has_choices: bool) -> Limits:
    limits = {(key, schema[key]) for schema in schemas for key in _LIMITS[kind] if key in schema}
    if kind == "string" and not has_choices and describes_decimal(schemas):
        limits.add(DECIMAL)
    unmodelled = ("not", "if", "oneOf", *_UNMODELLED.get(kind, ()))
    for schema in schemas:
        if any(key in schema for key in unmodelled) or (has_choices and kind in _UNMODELLED):
            # The same text means the same in two schemas, unless it refers to their own definitions.
            text = to_json(schema)
            limits.add(("unmodelled", object() if '"$ref"' in text or schema is WIDENED else text))
    return frozenset(limits)


def _scalar(kind: str, values: list[Any] | None, limits: Limits, *, is_integer: bool) -> Iterator[Scalar]:
    if values is None:
        values = _ALL_VALUES.get(kind)
    elif kind == "number":
        values = [value for value in values if not is_integer or value == int(value)]
        is_integer = all(value == int(value) for value in values)
    if values != []:
        yield Scalar(kind, None if values is None else frozenset(values), limits, is_integer)
