"""A reply's schema, reduced to what the API can hold a model to. The whole schema is still checked on return."""

from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import Any

from groundrules.documents.values import Path, identity, kind_of, plain, pointer
from groundrules.errors import GroundrulesError
from groundrules.llm.forms import Form
from groundrules.schemas.alternatives import WIDENED, alternatives
from groundrules.schemas.keywords import dereference, map_subschemas, subschemas

WRAPPER = "value"
"""The field that holds a reply which is not an object itself."""

_MOST_OPTIONAL, _MOST_UNIONS, _MOST_PARTS = 24, 16, 5000
_FORMATS = frozenset("date date-time duration email hostname ipv4 ipv6 time uri uuid".split())
_SCALARS = ("string", "number", "integer", "boolean", "null")


class WireError(GroundrulesError):
    """The API cannot hold a reply to this schema."""


def wire_schema(schema: Any) -> dict[str, Any]:
    """What to send as `output_config.format.schema`. A reply that is not an object is asked for as `{"value": …}`."""
    return reduced(schema)[0]


def reduced(schema: Any) -> tuple[dict[str, Any], bool]:
    """The wire schema, and whether it wraps the reply."""
    reducer = _Reducer(current(schema))
    wire = reducer.reduce(reducer.inlined(reducer.root, ()), ())
    if is_wrapped := wire.get("type") != "object":
        wire = {"type": "object", "properties": {WRAPPER: wire}, "required": [WRAPPER], "additionalProperties": False}
    parts = [part for _, part in subschemas(wire)]
    if (count := sum(len(p.get("properties", ())) - len(p.get("required", ())) for p in parts)) > _MOST_OPTIONAL:
        raise WireError(f"the schema has {count} optional fields, and some models take only {_MOST_OPTIONAL}")
    if (count := sum("anyOf" in part for part in parts)) > _MOST_UNIONS:
        raise WireError(f"the schema has {count} unions, and some models take only {_MOST_UNIONS}")
    return wire, is_wrapped


def current(schema: Any) -> Any:
    """A self-contained schema without the optional fields and the alternatives that are `deprecated`."""
    root = plain(schema)

    def is_old(part: Any) -> bool:
        parts = [part, dereference(root, part)] if isinstance(part, dict) and "$ref" in part else [part]
        return any(isinstance(each, dict) and each.get("deprecated") for each in parts)

    def pruned(part: Any) -> Any:
        if not isinstance(part, dict):
            return part
        kept = dict(part)
        for union in part.keys() & {"anyOf", "oneOf"}:
            kept[union] = [branch for branch in part[union] if not is_old(branch)] or part[union]
        if "properties" in part:
            required = part.get("required", ())
            kept["properties"] = {k: v for k, v in part["properties"].items() if k in required or not is_old(v)}
        return map_subschemas(kept, pruned)

    return pruned(root)


class _Reducer:
    def __init__(self, root: Any) -> None:
        self.root, self.parts = root, 0

    def spend(self, parts: int) -> None:
        """References and unions multiply when they are written out."""
        self.parts += parts
        if self.parts > _MOST_PARTS:
            raise WireError(f"written out, the schema has more than {_MOST_PARTS:,} parts")

    def inlined(self, schema: Any, trail: tuple[str, ...]) -> Any:
        if not isinstance(schema, dict):
            return schema
        self.spend(1)
        own = {keyword: value for keyword, value in schema.items() if keyword not in ("$ref", "$defs")}
        own = map_subschemas(own, lambda inner: self.inlined(inner, trail))
        if "$ref" not in schema:
            return own
        if schema["$ref"] in trail:
            raise WireError(f"the schema is recursive, through `{schema['$ref']}`")
        target = self.inlined(dereference(self.root, schema), (*trail, schema["$ref"]))
        return {**own, "allOf": [target, *own.get("allOf", ())]}

    def forms(self, schema: Any) -> list[Form]:
        conjunctions = alternatives(self.root, [schema], _MOST_PARTS - self.parts)
        self.spend(_MOST_PARTS if any(part is WIDENED for each in conjunctions for part in each) else len(conjunctions))
        return [reduce(and_, map(Form.of, each), Form.of({})) for each in conjunctions]

    def reduce(self, schema: Any, path: Path) -> dict[str, Any]:
        """An empty result stands for a schema that nothing meets."""
        choices = [(shape, form.notes + told) for form in self.forms(schema) for shape, told in self.shapes(form, path)]
        choices = list({identity(choice): choice for choice in choices}.values())
        if not choices and not path:
            raise WireError("no value meets the schema")
        if len(choices) <= 1:
            return _described(*choices[0]) if choices else {}
        shared = [note for note in choices[0][1] if all(note in notes for _, notes in choices)]
        branches = [_described(shape, [note for note in notes if note not in shared]) for shape, notes in choices]
        return _described({"anyOf": branches}, shared)

    def shapes(self, form: Form, path: Path) -> Iterator[tuple[dict[str, Any], list[str]]]:
        """A wire schema for each type that a form allows, with what it leaves unsaid."""
        if form.enum is not None:
            options = [each for each in form.enum if form.types is None or _types_of(each) & {*form.types}]
            if any(isinstance(option, dict | list) for option in options):
                raise _unsendable(path, "has an `enum` or `const` that holds an object or a list")
            yield from [({"enum": options}, [])] if options else []
            return
        types = form.types
        if types is None and not (types := ["object"] * bool(form.properties) + ["array"] * bool(form.items)):
            raise _unsendable(path, "may be any value")
        for type in types:
            if type == "string" and (name := form.format):
                yield (
                    ({"type": type, "format": name}, []) if name in _FORMATS else ({"type": type}, [f"format: {name}"])
                )
            elif type in _SCALARS:
                yield {"type": type}, []
            elif type == "array":
                yield self.array(form, path), [f"minItems: {form.min_items}"] * (form.min_items > 1)
            elif shape := self.object(form, path):
                yield shape, []

    def array(self, form: Form, path: Path) -> dict[str, Any]:
        if not (items := self.reduce({"allOf": form.items}, (*path, "*"))):
            raise _unsendable(path, "is a list that can hold nothing")
        return {"type": "array", "items": items} | ({"minItems": 1} if form.min_items else {})

    def object(self, form: Form, path: Path) -> dict[str, Any] | None:
        # A field that only a condition declares must still be possible in a closed object.
        declared = form.properties | {
            name: [{"anyOf": parts}] for name, parts in form.conditional.items() if name not in form.properties
        }
        if form.is_map or not (declared or form.allowed):
            raise _unsendable(path, "is an open map")
        names = [name for name in [*declared, *form.required] if all(name in each for each in form.allowed)]
        fields = {name: self.reduce({"allOf": declared.get(name, [])}, (*path, name)) for name in dict.fromkeys(names)}
        fields = {name: field for name, field in fields.items() if field}
        if not fields.keys() >= set(form.required):
            return None
        required = [name for name in fields if name in form.required]
        return {"type": "object", "properties": fields, "required": required, "additionalProperties": False}


def _types_of(value: Any) -> set[str]:
    kind = kind_of(value)
    return {kind, "integer"} if kind == "number" and value == int(value) else {kind}


def _described(shape: dict[str, Any], notes: list[str]) -> dict[str, Any]:
    return {**shape, "description": "\n".join(dict.fromkeys(notes))} if notes else shape


def _unsendable(path: Path, what: str) -> WireError:
    return WireError(f"{f'`{pointer(path)}`' if path else 'the reply'} {what}")
