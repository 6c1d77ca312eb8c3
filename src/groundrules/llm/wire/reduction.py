"""A reply's schema, reduced to what a provider can hold a model to. The whole schema is still checked on return."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from groundrules.documents.plain import plain
from groundrules.documents.values import Path, identity, kind_of, pointer, to_json
from groundrules.errors import GroundrulesError
from groundrules.llm.wire.forms import Form, Note, form_of
from groundrules.llm.wire.profiles import BOUNDS_OF, LONG_ENUM, Profile, profile_of
from groundrules.schemas.alternatives import WIDENED, alternatives
from groundrules.schemas.keywords import dereference, map_subschemas, subschemas

WRAPPER = "value"
"""The field that holds a reply which is not an object itself."""

_MOST_PARTS = 5000
_SCALARS = ("string", "number", "integer", "boolean", "null")

Wire = dict[str, Any]


class WireError(GroundrulesError):
    """The provider cannot hold a reply to this schema."""


def wire_schema(schema: Any, provider: str = "anthropic") -> Wire:
    """The schema to send to a provider. A reply that is not an object is asked for as `{"value": …}`."""
    profile = profile_of(provider)
    return as_sent(reduced(schema, profile)[0], profile)


def reduced(schema: Any, profile: Profile) -> tuple[Wire, bool]:
    """The schema in the provider's keywords, with its fields still optional, and whether it wraps the reply."""
    reducer = _Reducer(current(schema), profile)
    wire = reducer.reduce(reducer.inlined(reducer.root, ()), ())
    if is_wrapped := wire.get("type") != "object":
        wire = {"type": "object", "properties": {WRAPPER: wire}, "required": [WRAPPER], "additionalProperties": False}
    return wire, is_wrapped


def as_sent(wire: Wire, profile: Profile) -> Wire:
    """A reduced schema as the provider takes it. Raises `WireError` if it is past one of the provider's limits."""
    if profile.requires_all_fields:
        wire = all_required(wire)
    limits = asdict(profile.limits)
    for name, count in _sizes(wire).items():
        if count > limits[name]:
            things = name.replace("_", " ")
            raise WireError(f"the schema has {count:,} {things}, and the provider takes only {limits[name]:,}")
    return wire


def _sizes(wire: Wire) -> dict[str, int]:
    """What `Limits` limits."""
    paths, parts = zip(*subschemas(wire), strict=True)
    names = [name for part in parts for name in part.get("properties", ())]
    enums = [[str(value) for value in part["enum"]] for part in parts if "enum" in part]
    return {
        "optional_fields": len(names) - sum(len(part.get("required", ())) for part in parts),
        "unions": sum("anyOf" in part for part in parts),
        "fields": len(names),
        "levels": max(path.count("properties") for path in paths),
        "enum_values": sum(map(len, enums)),
        "characters": sum(len("".join(words)) for words in [names, *enums]),
        "long_enum_characters": max((len("".join(enum)) for enum in enums if len(enum) > LONG_ENUM), default=0),
    }


def all_required(wire: Wire) -> Wire:
    """A reduced schema in which null stands for a field that is left out."""
    wire = map_subschemas(wire, lambda inner: all_required(inner) if inner else inner)
    if "properties" not in wire:
        return wire
    fields = {
        name: _or_null(field) if is_filled_with_null(wire, name) else field
        for name, field in wire["properties"].items()
    }
    return {**wire, "properties": fields, "required": list(fields)}


def is_filled_with_null(wire: Wire, name: str) -> bool:
    """Whether a field of a reduced object is optional, and null is not one of its own values."""
    if name in wire["required"] or name not in wire["properties"]:
        return False
    field = wire["properties"][name]
    return not any(each.get("type") == "null" or None in each.get("enum", ()) for each in field.get("anyOf", [field]))


def _or_null(field: Wire) -> Wire:
    shape = {keyword: value for keyword, value in field.items() if keyword != "description"}
    union = {"anyOf": [*shape.get("anyOf", [shape]), {"type": "null"}]}
    return _described(union, [field["description"]] if "description" in field else [])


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
    def __init__(self, root: Any, profile: Profile) -> None:
        self.root, self.profile, self.parts = root, profile, 0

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
        return [form_of(parts) for parts in conjunctions]

    def reduce(self, schema: Any, path: Path) -> Wire:
        """An empty result stands for a schema that nothing meets."""
        choices = [choice for form in self.forms(schema) for choice in self.choices(form, path)]
        if len(choices) > 1:
            choices = list({identity(choice): choice for choice in choices}.values())
        if not choices and not path:
            raise WireError("no value meets the schema")
        if len(choices) <= 1:
            return _described(*choices[0]) if choices else {}
        shared = [note for note in choices[0][1] if all(note in notes for _, notes in choices)]
        branches = [_described(shape, [note for note in notes if note not in shared]) for shape, notes in choices]
        return _described({"anyOf": branches}, shared)

    def choices(self, form: Form, path: Path) -> list[tuple[Wire, list[str]]]:
        """A wire schema for each type that a form allows, with the notes on what it leaves unsaid."""
        shapes = list(self.enums(form, path) if form.enum is not None else self.shapes(form, path))
        notes = [_worded(note) for note in form.notes if not any(self.enforces(shape, note) for shape, _ in shapes)]
        return [(shape, notes + unsaid) for shape, unsaid in shapes]

    def enforces(self, shape: Wire, note: Note) -> bool:
        keyword, value = note
        return keyword in shape and (keyword != "pattern" or shape[keyword] == self.profile.pattern(value))

    def enums(self, form: Form, path: Path) -> Iterator[tuple[Wire, list[str]]]:
        options = [each for each in form.enum or () if form.types is None or _types_of(each) & {*form.types}]
        if any(isinstance(option, dict | list) for option in options):
            raise _unsendable(path, "has an `enum` or `const` that holds an object or a list")
        if options and not self.profile.needs_enum_type:
            yield {"enum": options}, []
            return
        for kind in dict.fromkeys(map(kind_of, options)):
            alike = [option for option in options if kind_of(option) == kind]
            if kind == "null":
                yield {"type": kind}, []
            elif kind == "string" and not set(self.profile.not_in_enums).isdisjoint("".join(alike)):
                yield {"type": kind}, [_worded(("enum", alike))]
            else:
                yield {"type": "integer" if all(type(each) is int for each in alike) else kind, "enum": alike}, []

    def shapes(self, form: Form, path: Path) -> Iterator[tuple[Wire, list[str]]]:
        if form.types is None and not form.implied_types:
            raise _unsendable(path, "may be any value")
        for type in form.implied_types if form.types is None else form.types:
            if type == "string":
                yield self.string(form)
            elif type in _SCALARS:
                yield {"type": type, **self.bounds(form, type)}, []
            elif type == "array":
                yield self.array(form, path)
            elif shape := self.object(form, path):
                yield shape, []

    def bounds(self, form: Form, type: str) -> Wire:
        """The tightest bound of each kind that the provider takes for a type."""
        bounds = {}
        for keyword in BOUNDS_OF[type] if type in self.profile.bounded_types else ():
            if values := [value for name, value in form.notes if name == keyword]:
                bounds[keyword] = max(values) if "min" in keyword.lower() else min(values)
        return bounds

    def string(self, form: Form) -> tuple[Wire, list[str]]:
        # Decoders apply a format or a pattern, and not both.
        if form.format in self.profile.formats:
            return {"type": "string", "format": form.format}, []
        unsaid = [f"format: {form.format}"] if form.format else []
        for keyword, value in form.notes:
            if keyword == "pattern" and (pattern := self.profile.pattern(value)):
                return {"type": "string", "pattern": pattern}, unsaid
        return {"type": "string"}, unsaid

    def array(self, form: Form, path: Path) -> tuple[Wire, list[str]]:
        if not (items := self.reduce({"allOf": form.items}, (*path, "*"))):
            raise _unsendable(path, "is a list that can hold nothing")
        least = form.min_items if "array" in self.profile.bounded_types else min(form.min_items, 1)
        shape = {"type": "array", "items": items} | ({"minItems": least} if least else {}) | self.bounds(form, "array")
        return shape, [f"minItems: {form.min_items}"] if least < form.min_items else []

    def object(self, form: Form, path: Path) -> Wire | None:
        declared = form.declared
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


def _worded(note: Note) -> str:
    keyword, value = note
    return str(value) if keyword == "description" else f"{keyword}: {to_json(value)}"


def _described(shape: Wire, notes: list[str]) -> Wire:
    return {**shape, "description": "\n".join(dict.fromkeys(notes))} if notes else shape


def _unsendable(path: Path, what: str) -> WireError:
    return WireError(f"{f'`{pointer(path)}`' if path else 'the reply'} {what}")
