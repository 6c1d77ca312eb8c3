"""The keywords of a schema once it has been read, which are 2020-12's, and where it holds further schemas."""

from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import Path

HOLDS_ONE = frozenset(
    "additionalProperties contains contentSchema else if items not propertyNames then "
    "unevaluatedItems unevaluatedProperties".split()
)
HOLDS_LIST = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
HOLDS_MAP = frozenset({"$defs", "dependentSchemas", "patternProperties", "properties"})
ANNOTATIONS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(["$comment", "contentEncoding", "contentMediaType", "description", "title"], str),
    **dict.fromkeys(["deprecated", "readOnly", "writeOnly"], bool),
    **dict.fromkeys(["default", "discriminator"], object),
    "examples": list,
}
"""The keywords that only describe a value, each with what it takes."""
ASSERTIONS = frozenset(
    "$ref const dependentRequired enum exclusiveMaximum exclusiveMinimum format maxContains maximum maxItems "
    "maxLength maxProperties minContains minimum minItems minLength minProperties multipleOf pattern required "
    "type uniqueItems".split()
)
FORMATS = frozenset(
    "date date-time duration email hostname idn-email idn-hostname ipv4 ipv6 iri iri-reference json-pointer "
    "regex relative-json-pointer time uri uri-reference uri-template uuid".split()
)
BOUNDS = {"minimum": ">=", "maximum": "<=", "exclusiveMinimum": ">", "exclusiveMaximum": "<"}
OF_NUMBERS = (*BOUNDS, "multipleOf")
OF_STRINGS = ("minLength", "maxLength", "pattern", "format")
TYPES = ("null", "boolean", "integer", "number", "string", "array", "object")
WORDS = {
    "null": "null",
    "boolean": "a boolean",
    "integer": "an integer",
    "number": "a number",
    "string": "a string",
    "array": "a list",
    "object": "an object",
}


def subschemas(schema: Any, path: Path = ()) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A schema and every schema inside it, each with its path."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for keyword, value in schema.items():
        if keyword in HOLDS_ONE:
            yield from subschemas(value, (*path, keyword))
        elif keyword in HOLDS_LIST and isinstance(value, list):
            for index, inner in enumerate(value):
                yield from subschemas(inner, (*path, keyword, index))
        elif keyword in HOLDS_MAP and isinstance(value, dict):
            for name, inner in value.items():
                yield from subschemas(inner, (*path, keyword, name))


def map_subschemas(schema: dict[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    """A copy of a valid schema, with `change` applied to the schemas directly inside it."""

    def changed(keyword: str, value: Any) -> Any:
        if keyword in HOLDS_LIST:
            return [change(inner) for inner in value]
        if keyword in HOLDS_MAP:
            return {name: change(inner) for name, inner in value.items()}
        return change(value) if keyword in HOLDS_ONE else value

    return {keyword: changed(keyword, value) for keyword, value in schema.items()}


def patterns_of(schema: dict[str, Any]) -> Iterator[tuple[Path, str]]:
    """A schema's own patterns, each with its path."""
    if "pattern" in schema:
        yield ("pattern",), schema["pattern"]
    for pattern in schema.get("patternProperties", ()):
        yield ("patternProperties", pattern), pattern


def dereference(root: Any, schema: dict[str, Any]) -> Any:
    """What the `$ref` of a schema points to, inside the self-contained schema `root`."""
    return root if schema["$ref"] == "#" else root["$defs"][schema["$ref"].removeprefix("#/$defs/")]
