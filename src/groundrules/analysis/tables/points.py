"""From the values that a table's columns should have, to inputs that may give them."""

from collections.abc import Iterator, Sequence
from typing import Any

from groundrules.analysis.solver import samples
from groundrules.analysis.solver.search import Example, is_valid
from groundrules.analysis.tables.boxes import Boxes, Point
from groundrules.analysis.tables.cells import CONTAINER
from groundrules.analysis.tables.conditions import SCALARS, FieldPath, paths_read
from groundrules.documents.plain import plain
from groundrules.documents.values import kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Node
from groundrules.engine.language.types import Type

_MOST_GUESSES = 3


def inputs_at(boxes: Boxes, point: Point, start: Example, tests: Sequence[Node] = ()) -> Iterator[Example]:
    """Valid variants of `start` that have the point's fields. The rest is guessed, for the caller to confirm.

    A field that a computed column reads gets that column's value, and one that the `tests` read gets their constant.
    """
    scalars = [(column, value) for column, value in point.items() if value is not CONTAINER]
    fields = {column.path: value for column, value in scalars if column.path}
    wanted = [(column.node, value) for column, value in scalars if not column.path and not isinstance(value, bool)]
    wanted += [(test, node.value) for test in tests for node in tree.walk(test) if isinstance(node, tree.Const)]
    options: dict[FieldPath, list[Any]] = {}
    for node, value in wanted:
        for number, path in enumerate(path for path in paths_read(node) if path not in fields):
            type = boxes.type_at(path)
            # The first field carries the value, and the others are what leaves a sum or a product unchanged.
            values = _as_field(type, value) if number == 0 else [0, 1] if "number" in type.kinds else []
            own = options.setdefault(path, [])
            own += [each for each in values if each not in own]
    for number in range(min(_MOST_GUESSES, max([1, *map(len, options.values())]))):
        guessed = {path: values[number % len(values)] for path, values in options.items() if values}
        example = _with(boxes, start, fields | guessed)
        if is_valid(boxes.decision.inputs, example):
            yield example


def _as_field(type: Type, value: Any) -> list[Any]:
    """The ways in which a field of some type may stand for a value."""
    if "array" in type.kinds and kind_of(value) not in type.kinds:
        return [[value]] if kind_of(value) in SCALARS else []
    if kind_of(value) == "number" and "date-time" in type.formats:
        return [samples.of_moment(value)]
    if kind_of(value) == "number" and "decimal" in type.formats:
        return [str(value)]
    if kind_of(value) not in type.kinds & SCALARS:
        return []
    return list(dict.fromkeys([samples.of_pattern(value, 0), value])) if isinstance(value, str) else [value]


def _with(boxes: Boxes, start: Example, fields: dict[FieldPath, Any]) -> Example:
    example: Example = plain(start)
    # An object that is to be absent has the last word on its fields.
    for (*outer, key), value in sorted(fields.items(), key=lambda each: len(each[0]), reverse=True):
        owner = example
        for step in outer:
            if not isinstance(owner.get(step), dict):
                owner[step] = {}
            owner = owner[step]
        owner[key] = value
        if value is None and outer and not boxes.type_at(outer).requires(key):
            del owner[key]
    return example
