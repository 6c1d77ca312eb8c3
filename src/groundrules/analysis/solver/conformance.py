"""Whether a value meets a schema, with the conditions that a type cannot hold: `if`, `not` and `oneOf`."""

from collections.abc import Iterator
from typing import Any

import z3

from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.limits import admits, meets
from groundrules.analysis.solver.lists import length_of
from groundrules.analysis.solver.logic import Truth, all_of, any_of, at_most_one, both, implies, no
from groundrules.analysis.solver.values import Number, Symbol, Value, as_items, as_object, kind, known
from groundrules.analysis.solver.world import World, real
from groundrules.schemas import keywords
from groundrules.schemas.keywords import OF_NUMBERS, OF_STRINGS

_DEEPEST = 4
_MOST_PARTS = 2000
_CONDITIONAL = {"if", "not", "oneOf", "dependentRequired", "dependentSchemas"}
_UNSEEN = {
    "string": set(OF_STRINGS),
    "array": {"contains", "prefixItems", "unevaluatedItems", "uniqueItems"},
    "object": {"maxProperties", "minProperties", "patternProperties", "propertyNames", "unevaluatedProperties"},
}


def is_conditional(schema: Any) -> bool:
    return any(inner.keys() & _CONDITIONAL for _, inner in keywords.subschemas(schema))


def conforms(world: World, schema: Any, value: Value) -> Truth:
    return _Conformance(world, schema).value(schema, value, 0)


class _Conformance:
    def __init__(self, world: World, root: Any) -> None:
        self.world, self.root, self.parts = world, root, 0

    def unseen(self) -> Truth:
        self.world.is_exact = False
        return self.world.flag()

    def value(self, schema: Any, value: Value, depth: int) -> Truth:
        if isinstance(schema, bool):
            return schema
        self.parts += 1
        if depth > _DEEPEST or self.parts > _MOST_PARTS:
            return self.unseen()
        return both(*self.combined(schema, value, depth), value.where(lambda a: all_of(self.atom(schema, a, depth))))

    def combined(self, schema: dict[str, Any], value: Value, depth: int) -> Iterator[Truth]:
        def holds(inner: Any) -> Truth:
            return self.value(inner, value, depth)

        yield from map(holds, schema.get("allOf", ()))
        if "$ref" in schema:
            yield holds(keywords.dereference(self.root, schema))
        if "anyOf" in schema:
            yield any_of(map(holds, schema["anyOf"]))
        if options := [*map(holds, schema.get("oneOf", ()))]:
            yield both(any_of(options), at_most_one(options))
        if "not" in schema:
            yield no(holds(schema["not"]))
        if "if" in schema:
            yield implies(test := holds(schema["if"]), holds(schema.get("then", True)))
            yield implies(no(test), holds(schema.get("else", True)))
        if "const" in schema:
            yield equal(self.world, value, known(schema["const"]))
        if "enum" in schema:
            yield any_of(equal(self.world, value, known(option)) for option in schema["enum"])

    def atom(self, schema: dict[str, Any], atom: Any, depth: int) -> Iterator[Truth]:
        named = schema.get("type", keywords.TYPES)
        if kind(atom) not in (types := [named] if isinstance(named, str) else named):
            yield kind(atom) == "number" and "integer" in types and z3.IsInt(real(self.world.term(atom)))
        if kind(atom) in ("string", "number") and not isinstance(atom, Symbol):
            yield admits(frozenset((key, schema[key]) for key in (*OF_NUMBERS, *OF_STRINGS) if key in schema), atom)
            return
        if schema.keys() & _UNSEEN.get(kind(atom), set()):
            yield self.unseen()
        if isinstance(atom, Number):
            yield from (meets(self.world, atom.term, key, schema[key]) for key in OF_NUMBERS if key in schema)
        elif kind(atom) == "array":
            yield from self.items(schema, atom, depth)
        elif kind(atom) == "object":
            yield from self.fields(schema, atom, depth)

    def items(self, schema: dict[str, Any], atom: Any, depth: int) -> Iterator[Truth]:
        items = as_items(atom)
        length = self.world.term(length_of(self.world, items))
        yield both(length >= schema.get("minItems", 0), "maxItems" not in schema or length <= schema["maxItems"])
        if "items" in schema and "prefixItems" not in schema:
            yield from (implies(guard, self.value(schema["items"], cell, depth + 2)) for guard, cell in items.cells)
            yield items.more is False or implies(items.more, self.unseen())

    def fields(self, schema: dict[str, Any], atom: Any, depth: int) -> Iterator[Truth]:
        record, properties = as_object(atom), schema.get("properties", {})
        other = True if "patternProperties" in schema else schema.get("additionalProperties", True)
        yield from (record[name].is_present for name in schema.get("required", ()))
        for name in dict.fromkeys([*properties, *(record.names if other is not True else ())]):
            if self.parts > _MOST_PARTS:
                yield self.unseen()
                break
            yield implies(record[name].is_present, self.value(properties.get(name, other), record[name], depth + 1))
        if other is not True and record.has_others is not False:
            yield implies(record.has_others, self.unseen())
        for name, needed in schema.get("dependentRequired", {}).items():
            yield implies(record[name].is_present, all_of(record[each].is_present for each in needed))
        for name, inner in schema.get("dependentSchemas", {}).items():
            yield implies(record[name].is_present, self.value(inner, known(atom), depth))
