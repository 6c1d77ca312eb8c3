"""The keywords of a schema that no type can stand for, such as `if`.

The validator itself is asked, once for each distinct combination of the cells that those keywords look at.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import polars as pl

from groundrules.engine.columns import operators
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import Cells, Fields, Mask, Untranslatable, Value, is_present
from groundrules.schemas.keywords import ANNOTATIONS
from groundrules.schemas.validator import Schema

_ONE = ("if", "then", "else", "not")
_SEVERAL = ("allOf", "anyOf", "oneOf")
_CONDITIONAL = {*_ONE, "oneOf", "dependentRequired", "dependentSchemas"}
_UNDERSTOOD = {*_CONDITIONAL, *_SEVERAL, *ANNOTATIONS, "properties", "required", "type"}
_ONLY_AT_THE_TOP = {"additionalProperties", "minProperties", "maxProperties", "$defs", "$schema"}
_MOST_EITHER_WAY = 4
"""In JSON Lines an empty cell may be `null` or absent, and each combination is tried."""


def holds(query: Query, value: Value, schema: dict[str, Any]) -> Mask:
    """Whether a value that is of the schema's type meets the rest of it too."""
    if isinstance(value, Fields):
        return _of_object(query, value, schema)
    return operators.truth(query, operators.for_each_distinct(query, Schema(schema).is_valid, [_exact(value)]))


def _of_object(query: Query, value: Fields, schema: dict[str, Any]) -> Mask:
    if not schema.keys() <= _UNDERSTOOD | _ONLY_AT_THE_TOP:
        raise Untranslatable
    conditions = {keyword: schema[keyword] for keyword in schema.keys() & _CONDITIONAL}
    parts = list(_in_place(conditions))
    read = {name for part in parts for name in part.get("properties", ())}
    names = sorted(read.union(*map(_asked_for, parts)) & value.members.keys())
    nulls = value.nulls.intersection(names)
    either_way = nulls & value.absents
    if len(either_way) > _MOST_EITHER_WAY:
        raise Untranslatable
    is_valid = Schema(conditions).is_valid

    def is_surely_valid(*cells: Any) -> bool:
        given = {name: cell for name, cell in zip(names, cells, strict=False) if cell is not None}
        return all(is_valid(dict.fromkeys(nulls - absent) | given) for absent in _subsets(either_way - given.keys()))

    def column(name: str) -> pl.Expr:
        present = is_present(member := value.members[name])
        return _exact(member) if name in read and present is not False else pl.when(present).then(0)

    columns = [column(name) for name in names] or [pl.lit(0)]
    return operators.truth(query, operators.for_each_distinct(query, is_surely_valid, columns))


def _in_place(schema: Any) -> Iterator[dict[str, Any]]:
    """A schema, and those inside it that are about the same value."""
    if isinstance(schema, bool):
        return
    if not schema.keys() <= _UNDERSTOOD:
        raise Untranslatable
    yield schema
    inner = [schema[keyword] for keyword in _ONE if keyword in schema]
    inner += [each for keyword in _SEVERAL for each in schema.get(keyword, ())]
    for each in *inner, *schema.get("dependentSchemas", {}).values():
        yield from _in_place(each)


def _asked_for(schema: dict[str, Any]) -> set[str]:
    """The fields of which a schema's own keywords ask whether they are there."""
    dependent = schema.get("dependentRequired", {})
    return set(schema.get("required", ())).union(schema.get("dependentSchemas", ()), dependent, *dependent.values())


def _subsets(names: frozenset[str]) -> list[set[str]]:
    return [set(some) for size in range(len(names) + 1) for some in combinations(names, size)]


def _exact(value: Value) -> pl.Expr:
    if not isinstance(value, Cells) or value.is_naive_time:
        raise Untranslatable
    return value.expr
