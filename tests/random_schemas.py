"""Seeded schemas, and values that are valid under them or nearly so."""

import json
import math

import jsonschema

FIELDS = "abc"
WORDS = ["", "x", "y", "xy"]
NUMBERS = [0, 1, 2, -1, 1.0, 2.5, 0.1]
ODDITIES = [None, True, False, math.nan, math.inf, [], {}, *WORDS, *NUMBERS]


def schema(random, depth=2):
    def inner():
        return schema(random, depth - 1)

    def record(**fixed):
        properties = {name: inner() for name in FIELDS if random.random() < 0.8} | fixed
        required = [name for name in properties if name in fixed or random.random() < 0.6]
        closed = {"additionalProperties": False} if random.random() < 0.3 else {}
        return {"type": "object", "properties": properties, "required": required, **closed}

    scalars = [
        {"type": "string"},
        {"type": "string", "minLength": 1, "pattern": "x"},
        {"type": "number"},
        {"type": "number", "minimum": 0, "exclusiveMaximum": 2},
        {"type": "integer"},
        {"type": "integer", "multipleOf": 2},
        {"type": "boolean"},
        {"type": ["string", "null"]},
        {"type": ["number", "null"], "maximum": 1},
        {"type": ["number", "string"]},
        {"enum": ["x", "y"]},
        {"enum": [1, "x", None]},
        {"const": True},
        {"minimum": 1},
        {"type": "number", "not": {"const": 1}},
        {},
    ]
    if depth == 0 or (depth < 2 and random.random() < 0.5):
        return random.choice(scalars)
    return random.choice(
        [
            record,
            record,
            record,
            lambda: {"type": "array", "items": inner()},
            lambda: {"type": ["array", "null"], "items": inner(), "maxItems": 2},
            lambda: {"type": "array", "prefixItems": [inner(), inner()], "minItems": 2, "items": False},
            lambda: {"type": "object", "additionalProperties": inner()},
            lambda: {random.choice(["anyOf", "oneOf"]): [record(a={"const": "x"}), record(a={"const": "y"})]},
            lambda: {"anyOf": [inner(), inner()]},
            lambda: {"allOf": [record(), {"required": ["b"]}]},
        ]
    )()


def value(random, schema, slips=0.0):
    """A value that often meets the schema. `slips` is the chance that any one part is something else."""
    if random.random() < slips or not schema:
        return random.choice(ODDITIES)
    if options := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf", [])[:1]:
        return value(random, random.choice(options), slips)
    if "enum" in schema or "const" in schema:
        return random.choice(schema.get("enum") or [schema["const"]])
    kind = schema.get("type", ["string", "number", "null"])
    match kind if isinstance(kind, str) else random.choice(kind):
        case "object":
            fields, rest = schema.get("properties", {}), schema.get("additionalProperties", {})
            names = [name for name in FIELDS if name in schema.get("required", ()) or random.random() < 0.5]
            return {name: value(random, fields.get(name, rest), slips) for name in names}
        case "array":
            items = schema.get("prefixItems") or [schema["items"]] * random.randrange(4)
            return [value(random, item, slips) for item in items]
        case kind:
            return random.choice({"string": WORDS, "boolean": [True, False], "null": [None]}.get(kind, NUMBERS))


def is_valid(schema, value):
    try:
        json.dumps(value, allow_nan=False)
    except ValueError:
        return False
    return jsonschema.Draft202012Validator(schema).is_valid(value)
