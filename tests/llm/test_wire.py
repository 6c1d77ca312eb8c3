import json
from itertools import islice, product
from random import Random

import pytest
import random_schemas
from scripted_api import Refused, vet_schema
from scripted_chat import vet_chat_schema

from groundrules.llm import WireError, wire_schema
from groundrules.llm.wire import profiles
from groundrules.llm.wire.patterns import anchored_pattern, simple_pattern
from groundrules.llm.wire.reply_schema import ReplySchema

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
OLD = {"deprecated": True}


def closed(required="", **fields):
    return {"type": "object", "properties": fields, "required": required.split(), "additionalProperties": False}


def holding(field, **more):
    return {"type": "object", "properties": {"x": field}, "required": ["x"], **more}


def tagged(kind, **fields):
    return {"properties": {"kind": {"const": kind}, **fields}, "required": ["kind"]}


REDUCED = {
    "a bound is told": ({**WHOLE, "minimum": 1, "description": "Days."}, {**WHOLE, "description": "Days.\nminimum: 1"}),
    "a simple pattern is sent": ({**TEXT, "pattern": r"\S"}, {**TEXT, "pattern": r"\S"}),
    "any other is told": ({**TEXT, "pattern": r"\bx"}, {**TEXT, "description": r'pattern: "\\bx"'}),
    "a common format": ({**TEXT, "format": "date", "title": "Day", "x-mine": 1}, {**TEXT, "format": "date"}),
    "a rare format": ({**TEXT, "format": "iri"}, {**TEXT, "description": "format: iri"}),
    "a length": (
        {"type": "array", "items": TEXT, "minItems": 2},
        {"type": "array", "items": TEXT, "minItems": 1, "description": "minItems: 2"},
    ),
    "two types": (
        {"type": ["string", "null"], "description": "A name."},
        {"anyOf": [TEXT, {"type": "null"}], "description": "A name."},
    ),
    "oneOf": ({"oneOf": [TEXT, WHOLE]}, {"anyOf": [TEXT, WHOLE]}),
    "a type narrows an enum": ({**WHOLE, "enum": [1, 1.5, True, "a"]}, {"enum": [1]}),
    "allOf narrows types": ({"allOf": [{"type": ["number", "string"]}, {"type": ["integer", "null"]}]}, WHOLE),
    "allOf narrows enums": ({"allOf": [{"enum": [1, 2, "a"]}, {"enum": [True, 2, "a"]}]}, {"enum": [2, "a"]}),
    "allOf joins fields": (
        {"allOf": [{"properties": {"a": TEXT}, "required": ["a"]}, {"properties": {"b": WHOLE}}]},
        closed("a", a=TEXT, b=WHOLE),
    ),
    "a closed part stays closed": ({"allOf": [closed(a=TEXT), {"properties": {"b": TEXT}}]}, closed(a=TEXT)),
    "anyOf beside type": (
        {"type": "object", "properties": {"id": WHOLE}, "anyOf": [tagged("a", n=WHOLE), tagged("b")]},
        {
            "anyOf": [
                closed("kind", id=WHOLE, kind={"enum": ["a"]}, n=WHOLE),
                closed("kind", id=WHOLE, kind={"enum": ["b"]}),
            ]
        },
    ),
    "a field that only a condition declares": (
        {"properties": {"a": TEXT}, "dependentSchemas": {"a": {"properties": {"b": WHOLE}}}},
        closed(a=TEXT, b=WHOLE) | {"description": 'dependentSchemas: {"a":{"properties":{"b":{"type":"integer"}}}}'},
    ),
    "a forbidden field": ({"properties": {"a": TEXT, "b": False}}, closed(a=TEXT)),
    "an old branch": ({"anyOf": [WHOLE, {**TEXT, **OLD}]}, WHOLE),
    "an old field": ({"properties": {"a": TEXT, "b": {"type": "object", **OLD}}}, closed(a=TEXT)),
    "an old field that is required": ({"properties": {"a": {**TEXT, **OLD}}, "required": ["a"]}, closed("a", a=TEXT)),
    "what only an old branch lets go": (
        {"properties": {"a": TEXT}, "anyOf": [{"required": ["a"]}, OLD]},
        closed("a", a=TEXT),
    ),
    "fields named as keywords": (
        {"properties": {"$ref": TEXT, "deprecated": TEXT}},
        closed(**{"$ref": TEXT, "deprecated": TEXT}),
    ),
}


@pytest.mark.parametrize(("whole", "expected"), REDUCED.values(), ids=REDUCED)
def test_a_schema_is_reduced_to_what_the_api_takes(whole, expected):
    wire = wire_schema(holding(whole))
    assert wire == closed("x", x=expected)
    vet_schema(wire)


def test_references_are_written_out_and_old_ones_dropped():
    definitions = {"name": TEXT, "old": {"properties": {"next": {"$ref": "#/$defs/old"}}, **OLD}}
    fields = {"a": {"$ref": "#/$defs/name", "description": "Who."}, "b": {"$ref": "#/$defs/old"}}
    assert wire_schema({"properties": fields, "$defs": definitions}) == closed(a={**TEXT, "description": "Who."})


@pytest.mark.parametrize("root", [{"type": "array", "items": TEXT}, WHOLE, {"anyOf": [closed(a=TEXT), closed(b=TEXT)]}])
def test_a_root_that_is_not_one_object_is_wrapped(root):
    assert wire_schema(root) == closed("value", value=root)


def test_any_wire_schema_is_taken_and_shuts_out_only_undeclared_fields():
    random, tried = Random(8), 0
    for _ in range(600):
        schema = holding(random_schemas.schema(random))
        try:
            wire = wire_schema(schema)
        except WireError:
            continue
        vet_schema(wire)
        opened = json.loads(json.dumps(wire).replace('"additionalProperties": false', '"additionalProperties": true'))
        value = {"x": random_schemas.value(random, schema["properties"]["x"])}
        if random_schemas.is_valid(schema, value):
            assert random_schemas.is_valid(opened, value), (schema, value)
            tried += 1
    assert tried > 150


def doubling(depth):
    levels = {f"d{n}": closed("a b", **{name: {"$ref": f"#/$defs/d{n + 1}"} for name in "ab"}) for n in range(depth)}
    return {"$ref": "#/$defs/d0", "$defs": {**levels, f"d{depth}": TEXT}}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (holding({"type": "object", "additionalProperties": WHOLE}), "`/x` is an open map"),
        (holding({"type": "array", "items": {"type": "object"}}), r"`/x/\*` is an open map"),
        (holding({"properties": {"a": TEXT}, "patternProperties": {"^n": TEXT}}), "`/x` is an open map"),
        (holding({"type": "array"}), r"`/x/\*` may be any value"),
        ({"properties": {"a": TEXT}, "required": ["b"]}, "`/b` may be any value"),
        (True, "the reply may be any value"),
        (holding({"const": [1]}), "holds an object or a list"),
        (holding(False), "no value meets"),
        (holding({"type": "array", "items": {"$ref": "#"}}), "recursive"),
        (closed(**{f"f{n}": TEXT for n in range(25)}), "25 optional fields"),
        (closed(**{f"f{n}": {"type": ["string", "null"]} for n in range(17)}), "17 unions"),
        (doubling(40), "more than 5,000 parts"),
        ({"allOf": [{"anyOf": [TEXT, WHOLE]}] * 40}, "more than 5,000 parts"),
    ],
)
def test_what_cannot_be_sent_is_refused_with_its_cause(schema, message):
    with pytest.raises(WireError, match=message):
        wire_schema(schema)


@pytest.mark.parametrize(
    "field",
    [
        {**WHOLE, "minimum": 0},
        {**TEXT, "maxLength": 3},
        {"oneOf": [TEXT, WHOLE]},
        {**TEXT, "anyOf": [TEXT]},
        {"type": "array", "items": TEXT, "minItems": 2},
        {"type": "object", "properties": {}},
        {"$ref": "#"},
        {},
    ],
)
def test_the_scripted_server_refuses_what_the_api_does(field):
    with pytest.raises(Refused):
        vet_schema(closed(x=field))


NULL = {"type": "null"}
AGE = {**WHOLE, "minimum": 0, "allOf": [{"minimum": 1}]}
BY_PROVIDER = {
    "openai: the tightest bound": ("openai", AGE, {**WHOLE, "minimum": 1}),
    "openai: a bound beside null": (
        "openai",
        {"type": ["integer", "null"], "maximum": 9},
        {"anyOf": [{**WHOLE, "maximum": 9}, NULL]},
    ),
    "openai: counts": (
        "openai",
        {"type": "array", "items": TEXT, "minItems": 2, "maxItems": 3},
        {"type": "array", "items": TEXT, "minItems": 2, "maxItems": 3},
    ),
    "openai: an optional field": (
        "openai",
        closed(a={**TEXT, "description": "Who."}, b={"type": ["string", "null"]}),
        closed("a b", a={"anyOf": [TEXT, NULL], "description": "Who."}, b={"anyOf": [TEXT, NULL]}),
    ),
    "openai: an enum has types": (
        "openai",
        {"enum": ["a", 1, None]},
        {"anyOf": [{**TEXT, "enum": ["a"]}, {**WHOLE, "enum": [1]}, NULL]},
    ),
    "openai: a quote in an enum": ("openai", {"enum": ['5"']}, {**TEXT, "description": r'enum: ["5\""]'}),
    "openai: no uri": ("openai", {**TEXT, "format": "uri"}, {**TEXT, "description": "format: uri"}),
    "gemini: no pattern": ("gemini", {**TEXT, "pattern": "^a$"}, {**TEXT, "description": 'pattern: "^a$"'}),
    "gemini: a field stays optional": ("gemini", closed(a=AGE), closed(a={**WHOLE, "minimum": 1})),
    "llamacpp: no bound on a number": (
        "llamacpp",
        {"type": "number", "maximum": 1},
        {"type": "number", "description": "maximum: 1"},
    ),
    "vllm: one pattern of two": (
        "vllm",
        {**TEXT, "pattern": "a", "allOf": [{"pattern": r"^\d$"}]},
        {**TEXT, "pattern": "^[0-9]$", "description": 'pattern: "a"'},
    ),
}


@pytest.mark.parametrize(("provider", "whole", "expected"), BY_PROVIDER.values(), ids=BY_PROVIDER)
def test_each_provider_is_sent_its_own_subset(provider, whole, expected):
    wire = wire_schema(holding(whole), provider)
    assert wire == closed("x", x=expected)
    vet_chat_schema(provider, wire)


@pytest.mark.parametrize(
    ("pattern", "is_simple", "anchored"),
    [
        (r"^[A-Z]{3}-\d{1,4}$", True, "^[A-Z]{3}-[0-9]{1,4}$"),
        (r"^(?:a|[\w.-]+)\\d$", True, r"^(?:a|[A-Za-z0-9_.-]+)\\d$"),
        (r"^a|b$", True, None),
        (r"^a\$", True, None),
        (r"^\S+$", True, None),
        (r"^a{100}$", False, None),
        (r"^(?i)a$", False, None),
        (r"^\p{L}$", False, None),
        (r"^a+?$", False, None),
        (r"^[[:alpha:]]$", False, None),
        ("", False, None),
    ],
)
def test_a_pattern_is_sent_only_in_a_form_that_the_provider_takes(pattern, is_simple, anchored):
    assert (simple_pattern(pattern), anchored_pattern(pattern)) == (pattern if is_simple else None, anchored)


def nested(depth):
    return holding(nested(depth - 1)) if depth else TEXT


@pytest.mark.parametrize(
    ("provider", "within", "past", "message"),
    [
        ("openai", nested(10), nested(11), "11 levels"),
        ("openai", holding({"enum": [*range(1000)]}), holding({"enum": [*range(1001)]}), "1,001 enum values"),
        ("gemini", holding({"enum": [*range(100)]}), holding({"enum": [*range(101)]}), "101 enum values"),
    ],
)
def test_each_provider_has_its_own_limits(provider, within, past, message):
    vet_chat_schema(provider, wire_schema(within, provider))
    with pytest.raises(WireError, match=message):
        wire_schema(past, provider)


def filled(value, wire):
    """Each way in which a model that must give every field could write a value."""
    for branch in wire.get("anyOf", [wire]):
        if isinstance(value, dict) and "properties" in branch:
            if value.keys() <= branch["properties"].keys():
                fields = [filled(value.get(name), field) for name, field in branch["properties"].items()]
                yield from (dict(zip(branch["properties"], each, strict=True)) for each in product(*fields))
        elif isinstance(value, list) and "items" in branch:
            yield from map(list, product(*(filled(item, branch["items"]) for item in value)))
        elif random_schemas.is_valid(branch, value):
            yield value


def test_a_valid_value_can_be_written_with_every_field_and_is_read_back_valid():
    random, changed = Random(16), 0
    for _ in range(400):
        schema = {"type": "object", "properties": {name: random_schemas.schema(random) for name in "xy"}}
        value = {"x": random_schemas.value(random, schema["properties"]["x"])}
        asked = ReplySchema(schema, profiles.OPENAI)
        if asked.wire and random_schemas.is_valid(schema, value):
            vet_chat_schema("openai", asked.wire)
            for written in islice(filled(value, asked.wire), 1):
                read = asked.read(json.dumps(written)).value
                assert random_schemas.is_valid(schema, read), (schema, written, read)
                changed += read != written
    assert changed > 40
