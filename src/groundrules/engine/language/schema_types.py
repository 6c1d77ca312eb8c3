"""The type that a JSON Schema gives its values.

A type admits every valid value. What its shape cannot say stays in its members' `limits`, so a member
with none admits valid values only.
"""

from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import identity, kind_of, to_json
from groundrules.engine.language.types import ANY, NEVER, UNCHECKED, Array, Limits, Member, Record, Scalar, Type, join
from groundrules.schemas import keywords
from groundrules.schemas.alternatives import WIDENED, Conjunction, alternatives

_MOST_ALTERNATIVES = 64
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
        builder.unfilled.pop()()
    return type


class _Builder:
    def __init__(self, root: Any) -> None:
        self.root = root
        self.types: dict[frozenset[int], Type] = {}
        self.unfilled: list[Callable[[], None]] = []

    def type(self, schemas: list[Any]) -> Type:
        schemas = [schema for schema in schemas if schema is not True and schema != {}]
        if not schemas:
            return ANY
        key = frozenset(map(id, schemas))
        if key not in self.types:
            conjunctions = alternatives(self.root, schemas, _MOST_ALTERNATIVES)
            members = (member for each in conjunctions for member in self.members(each))
            self.types[key] = join(Type([member]) for member in members)
        return self.types[key]

    def members(self, schemas: Conjunction) -> Iterator[Member]:
        types = set(keywords.TYPES)
        choices: dict[Any, Any] | None = None
        for schema in schemas:
            named = schema.get("type", keywords.TYPES)
            allowed = {named} if isinstance(named, str) else set(named)
            types &= allowed | ({"integer"} if "number" in allowed else set())
            if "enum" in schema:
                choices = _common(choices, schema["enum"])
            if "const" in schema:
                choices = _common(choices, [schema["const"]])
        for kind in _LIMITS:
            if kind not in types and not (kind == "number" and "integer" in types):
                continue
            values = None if choices is None else [each for each in choices.values() if kind_of(each) == kind]
            if values == []:
                continue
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
            is_closed = not positions[-1].members or ("maxItems", longest) in limits
            if longest and is_closed and ("minItems", longest) in limits:
                array.shape = tuple(positions[:-1])
            array.item = join(array.shape or positions)

        self.unfilled.append(fill)
        return array

    def record(self, schemas: Conjunction, limits: Limits) -> Record:
        required = [name for schema in schemas for name in schema.get("required", ())]
        record = Record({}, frozenset(required), NEVER, limits)

        def other(schema: dict[str, Any]) -> Any:
            return True if "patternProperties" in schema else schema.get("additionalProperties", True)

        def fill() -> None:
            for name in [*(name for schema in schemas for name in _declared_names(schema)), *required]:
                if name not in record.fields:
                    inner = [schema.get("properties", {}).get(name, other(schema)) for schema in schemas]
                    record.fields[name] = self.type(inner)
            record.rest = self.type([other(schema) for schema in schemas])
            for schema in schemas:
                if "patternProperties" in schema and record.rest is ANY:
                    options = [*schema["patternProperties"].values(), schema.get("additionalProperties", True)]
                    record.rest = join(self.type([option]) for option in options)

        self.unfilled.append(fill)
        return record


def _common(choices: dict[Any, Any] | None, listed: list[Any]) -> dict[Any, Any]:
    return {identity(value): value for value in listed if choices is None or identity(value) in choices}


def _declared_names(schema: Any) -> Iterator[str]:
    """A schema's properties, with those that it names only under a condition."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        for keyword in ("if", "then", "else"):
            yield from _declared_names(schema.get(keyword))


def _limits(kind: str, schemas: Conjunction, *, has_choices: bool) -> Limits:
    limits = {(key, schema[key]) for schema in schemas for key in _LIMITS[kind] if key in schema}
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
