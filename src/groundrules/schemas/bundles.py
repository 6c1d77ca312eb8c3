"""Putting self-contained schemas together."""

from typing import Any

from groundrules.schemas.keywords import map_subschemas

DIALECT = "https://json-schema.org/draft/2020-12/schema"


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
    copy = map_subschemas(schema, lambda inner: _moved(inner, prefix))
    if "$ref" in copy:
        name = copy["$ref"].removeprefix("#").removeprefix("/$defs/")
        copy["$ref"] = f"#/$defs/{prefix}.{name}" if name else f"#/$defs/{prefix}"
    return copy
