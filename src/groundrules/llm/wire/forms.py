"""One alternative of a schema, with its `allOf` parts merged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import Any, Self

from groundrules.documents.values import identity

# What of these a provider cannot enforce, the model is told in a description.
_TOLD = frozenset(
    "contains dependentRequired dependentSchemas else exclusiveMaximum exclusiveMinimum if maxContains maximum "
    "maxItems maxLength maxProperties minContains minimum minLength minProperties multipleOf not pattern "
    "prefixItems then uniqueItems".split()
)

Fields = dict[str, list[Any]]
Note = tuple[str, Any]
"""A keyword and its value."""


@dataclass(frozen=True)
class Form:
    """`None` allows anything. `items`, and each of `properties`, is a list of schemas that all apply."""

    types: list[str] | None
    enum: list[Any] | None
    format: str | None
    min_items: int
    items: list[Any]
    properties: Fields
    conditional: Fields
    """The fields that `then`, `else` and `dependentSchemas` declare."""
    required: list[str]
    allowed: list[set[str]]
    """The fields of each part that allows no others."""
    is_map: bool
    notes: list[Note]

    @classmethod
    def of(cls, schema: dict[str, Any]) -> Self:
        """What a schema's own keywords say, leaving aside its `allOf`, `anyOf` and `oneOf`."""
        types, properties = schema.get("type"), schema.get("properties", {})
        items = [schema["items"]] if "items" in schema else []
        rest = schema.get("additionalProperties", schema.get("unevaluatedProperties"))
        conditional: Fields = {}
        for branch in _conditionals(schema):
            for name, field in _fields(branch):
                conditional.setdefault(name, []).append(field)
        told = [(keyword, value) for keyword, value in schema.items() if keyword in _TOLD]
        return cls(
            types=[types] if isinstance(types, str) else types,
            enum=[schema["const"]] if "const" in schema else schema.get("enum"),
            format=schema.get("format"),
            min_items=schema.get("minItems", 0),
            items=[{"anyOf": schema["prefixItems"] + items}] if "prefixItems" in schema else items,
            properties={name: [field] for name, field in properties.items()},
            conditional=conditional,
            required=schema.get("required", []),
            allowed=[set(properties)] if schema.get("additionalProperties") is False else [],
            is_map="patternProperties" in schema or (isinstance(rest, dict) and bool(rest)),
            notes=[("description", schema["description"]), *told] if schema.get("description") else told,
        )

    @property
    def declared(self) -> Fields:
        """All its fields. One that only a condition declares must still be possible in a closed object."""
        others = {name: [{"anyOf": parts}] for name, parts in self.conditional.items() if name not in self.properties}
        return self.properties | others

    @property
    def implied_types(self) -> list[str]:
        """What a schema with no `type` is meant for."""
        return [type for type, parts in [("object", self.properties), ("array", self.items)] if parts]

    def __and__(self, other: "Form") -> "Form":
        return Form(
            types=_common_types(self.types, other.types),
            enum=_common_options(self.enum, other.enum),
            format=self.format or other.format,
            min_items=max(self.min_items, other.min_items),
            items=self.items + other.items,
            properties=_merged(self.properties, other.properties),
            conditional=_merged(self.conditional, other.conditional),
            required=self.required + other.required,
            allowed=self.allowed + other.allowed,
            is_map=self.is_map or other.is_map,
            notes=self.notes + other.notes,
        )


def form_of(parts: Iterable[dict[str, Any]]) -> Form:
    """Of schemas that all apply."""
    return reduce(and_, [Form.of(part) for part in parts] or [Form.of({})])


def _conditionals(schema: dict[str, Any]) -> list[Any]:
    return [schema.get("then"), schema.get("else"), *schema.get("dependentSchemas", {}).values()]


def _fields(schema: Any) -> Iterator[tuple[str, Any]]:
    """Every field that a schema, or any branch of it, declares."""
    if isinstance(schema, dict):
        yield from schema.get("properties", {}).items()
        branches = [branch for keyword in ("allOf", "anyOf", "oneOf") for branch in schema.get(keyword, ())]
        for branch in branches + _conditionals(schema):
            yield from _fields(branch)


def _merged(a: Fields, b: Fields) -> Fields:
    return {name: a.get(name, []) + b.get(name, []) for name in a | b}


def _common_types(a: list[str] | None, b: list[str] | None) -> list[str] | None:
    if a is None or b is None:
        return b if a is None else a
    return [
        type
        for type in dict.fromkeys(a + b)
        if all(type in side or (type == "integer" and "number" in side) for side in (a, b))
    ]


def _common_options(a: list[Any] | None, b: list[Any] | None) -> list[Any] | None:
    if a is None or b is None:
        return b if a is None else a
    others = set(map(identity, b))
    return [option for option in a if identity(option) in others]
