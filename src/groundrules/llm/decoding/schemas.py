"""From a JSON Schema to shapes, and back."""

from collections.abc import Iterator
from dataclasses import replace
from math import isinf
from typing import Any

from groundrules.documents.values import kind_of
from groundrules.engine.program.residue import Cut, Matches
from groundrules.llm.decoding.shapes import (
    ABSENT,
    ANYTHING,
    HIGHEST,
    LOWEST,
    UNLIMITED,
    Choice,
    Shape,
    TextTest,
    intervals,
    union,
)
from groundrules.llm.wire.forms import Form, form_of
from groundrules.schemas.alternatives import WIDENED, Conjunction, alternatives
from groundrules.schemas.keywords import subschemas

Json = dict[str, Any]

_MOST_PARTS = 5000
_MOST_NESTINGS = 2
"""How often a schema that holds itself is written out. Further down, any value will do."""
_NUMBERS = ("integer", "number")
_LENGTHS = {"string": ("minLength", "maxLength"), "array": ("minItems", "maxItems")}
_PLAIN_NOTES = {
    "string": ["format"],
    "integer": ["multipleOf"],
    "number": ["multipleOf"],
    "array": ["uniqueItems"],
    "object": ["minProperties", "maxProperties"],
}
_CONDITIONS = frozenset("contains dependentRequired dependentSchemas else if maxContains minContains not then".split())


def shapes_of(schema: Any) -> Choice:
    """An object that declares fields has only those, as on the wire."""
    return _Reader(schema).choice([schema], ())


class _Reader:
    def __init__(self, root: Any) -> None:
        self.root, self.parts = root, 0

    def choice(self, schemas: list[Any], trail: tuple[int, ...]) -> Choice:
        self.parts += 1
        if self.parts > _MOST_PARTS or any(trail.count(id(each)) >= _MOST_NESTINGS for each in schemas):
            return ANYTHING
        trail += tuple(id(each) for each in schemas if isinstance(each, dict))
        conjunctions = alternatives(self.root, schemas, _MOST_PARTS)
        return union(shape for parts in conjunctions for shape in self.shapes(parts, trail))

    def shapes(self, parts: Conjunction, trail: tuple[int, ...]) -> Iterator[Shape]:
        parts = [part for part in parts if part is not WIDENED]
        form = form_of(parts)
        description = next((part["description"] for part in parts if "description" in part), None)
        for kind in _kinds(form):
            patterns = [part["pattern"] for part in parts if "pattern" in part and kind == "string"]
            tests: dict[TextTest, bool] = dict.fromkeys(map(Matches, patterns), True)
            whole = replace(UNLIMITED[kind], tests=tests, notes=_notes(parts, kind), description=description)
            for shape in _bounded(whole, parts):
                if kind == "object":
                    yield from self.object(shape, form, parts, trail)
                elif kind == "array" and form.items:
                    yield from replace(shape, inner=self.choice(form.items, trail)).with_parts(union)
                elif kind == "array" or form.enum is None:
                    yield shape
                else:
                    yield from shape.only(filter(shape.has, _scalars(form.enum)))

    def object(self, shape: Shape, form: Form, parts: Conjunction, trail: tuple[int, ...]) -> Choice:
        declared = form.declared
        rest = [part["additionalProperties"] for part in parts if "additionalProperties" in part]
        if any("patternProperties" in part for part in parts):
            inner: Choice | None = None
        elif form.allowed or (declared and not form.is_map):
            inner = ()
        else:
            inner = self.choice(rest, trail) if rest else None
        fields = {}
        for name in dict.fromkeys([*declared, *form.required]):
            is_allowed = inner is None or all(name in names for names in form.allowed)
            present = self.choice(declared.get(name, rest if inner else []), trail) if is_allowed else ()
            fields[name] = present if name in form.required else (*present, ABSENT)
        notes = {**shape.notes, "additionalProperties": False} if form.allowed and inner == () else shape.notes
        return (replace(shape, fields=fields, inner=inner, notes=notes),) if all(fields.values()) else ()


def _kinds(form: Form) -> list[str]:
    kinds = form.types if form.types is not None else form.implied_types or [shape.kind for shape in ANYTHING]
    listed = None if form.enum is None else {kind_of(option) for option in form.enum}
    return [kind for kind in kinds if listed is None or kind in listed or kind == "integer"]


def _scalars(options: list[Any]) -> list[Any]:
    return [option for option in options if not isinstance(option, list | dict)]


def _bounded(shape: Shape, parts: Conjunction) -> Choice:
    # For each keyword, whether its cut is past its number.
    if shape.kind in _LENGTHS:
        least, most = _LENGTHS[shape.kind]
        lower, upper = {least: False}, {most: True}
    elif shape.kind in _NUMBERS:
        lower, upper = {"minimum": False, "exclusiveMinimum": True}, {"maximum": True, "exclusiveMaximum": False}
    else:
        return (shape,)
    lows, highs = (
        [Cut(part[keyword], is_past) for part in parts for keyword, is_past in side.items() if keyword in part]
        for side in (lower, upper)
    )
    return shape.between(max(lows, default=LOWEST), min(highs, default=HIGHEST))


def _notes(parts: Conjunction, kind: str) -> Json:
    keywords = _PLAIN_NOTES.get(kind, ())
    notes = {keyword: part[keyword] for part in reversed(parts) for keyword in keywords if keyword in part}
    conditions = [{keyword: value for keyword, value in part.items() if keyword in _CONDITIONS} for part in parts]
    # What a reference points to is not carried over.
    if kept := [each for each in conditions if each and not any("$ref" in inner for _, inner in subschemas(each))]:
        notes["allOf"] = kept
    return notes


def writable(choice: Choice, with_negations: bool = True) -> Choice:
    """The shapes, widened to what JSON Schema can say. No provider takes `not`."""
    shapes = list[Shape]()
    for shape in choice:
        patterns = {test: answer for test, answer in shape.tests.items() if isinstance(test, Matches)}
        kept: dict[TextTest, bool] = {test: answer for test, answer in patterns.items() if answer or with_negations}
        shapes += replace(shape, tests=kept).with_parts(lambda part: writable(part, with_negations))
    return union(shapes)


def schema_of(choice: Choice) -> Any:
    if choice == ANYTHING:
        return {}
    shapes = list[Shape]()
    for shape in choice:
        shapes += intervals(shape) if shape.kind in _NUMBERS else [shape]
    branches = [_written(shape) for shape in shapes if shape.kind != "absent"]
    if len(branches) < 2:
        return branches[0] if branches else False
    descriptions = {branch.get("description") for branch in branches}
    if len(descriptions) > 1 or None in descriptions:
        return {"anyOf": branches}
    bare = [{keyword: value for keyword, value in branch.items() if keyword != "description"} for branch in branches]
    return {"anyOf": bare, "description": descriptions.pop()}


def _written(shape: Shape) -> Json:
    schema: Json = {"type": shape.kind, **shape.notes}
    if shape.description:
        schema["description"] = shape.description
    if shape.options is not None:
        return schema if shape.options == UNLIMITED[shape.kind].options else {**schema, "enum": list(shape.options)}
    if shape.kind == "object":
        schema["properties"] = {name: schema_of(each) for name, each in shape.fields.items()}
        schema["required"] = [name for name, each in shape.fields.items() if ABSENT not in each]
        return {**schema, "additionalProperties": schema_of(shape.inner)} if shape.inner else schema
    if shape.inner:
        schema["items"] = schema_of(shape.inner)
    if shape.excluded.keys() == {""}:
        shape = replace(shape, excluded={}, low=max(shape.low, Cut(1)))
    more: list[Json] = [{"not": {"enum": list(shape.excluded)}}] if shape.excluded else []
    for test, answer in shape.tests.items():
        if isinstance(test, Matches):
            more.append({"pattern": test.pattern} if answer else {"not": {"pattern": test.pattern}})
    for part in more:
        schema |= part if schema.keys().isdisjoint(part) else {"allOf": [*schema.get("allOf", ()), part]}
    return schema | _bounds(shape)


def _bounds(shape: Shape) -> Json:
    low, high = shape.low, shape.high
    if shape.kind == "number":
        bounds = {
            "exclusiveMinimum" if low.is_past else "minimum": low.number,
            "maximum" if high.is_past else "exclusiveMaximum": high.number,
        }
    else:
        least, most = _LENGTHS.get(shape.kind, ("minimum", "maximum"))
        bounds = {least: low.number, most: high.number - 1}
        if shape.kind in _LENGTHS and not low.number:
            del bounds[least]
    return {keyword: number for keyword, number in bounds.items() if not isinf(number)}
