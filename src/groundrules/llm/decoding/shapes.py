"""Sets of JSON values, in a form that can be cut in two by a test and joined again."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from math import ceil, floor, inf, isinf
from typing import Any

from groundrules.engine.program.residue import Cut, Matches
from groundrules.functions.lookups import Names, Spans
from groundrules.functions.regex import matches

TextTest = Matches | Spans | Names

Choice = tuple["Shape", ...]
"""The values of any of these shapes."""

LOWEST, HIGHEST = Cut(-inf), Cut(inf)

_KINDS = ("object", "array", "string", "integer", "number", "boolean", "null", "absent")


@dataclass(frozen=True)
class Shape:
    """Some values of one kind. The kind `absent` stands for a field that is left out."""

    kind: str
    options: Mapping[Any, None] | None = None
    """All its values, in order, if they are listed. Nothing else then limits them."""
    excluded: Mapping[Any, None] = field(default_factory=dict)
    low: Cut = LOWEST
    high: Cut = HIGHEST
    """A number, or the length of a string or a list, lies between the two."""
    tests: Mapping[TextTest, bool] = field(default_factory=dict)
    """Each with the answer that it must give."""
    fields: Mapping[str, Choice] = field(default_factory=dict)
    inner: Choice | None = None
    """The items of a list, or an object's values under other keys than its `fields`. `None` allows any value."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """The keywords of its schema that no rule bears on."""
    description: str | None = field(default=None, compare=False)

    @property
    def contents(self) -> Choice:
        return ANYTHING if self.inner is None else self.inner

    @property
    def is_empty_list(self) -> bool:
        return self.kind == "array" and self.high <= Cut(1)

    def under(self, name: str) -> Choice:
        return self.fields.get(name, (*self.contents, ABSENT))

    def only(self, values: Iterable[Any]) -> Choice:
        options = dict.fromkeys(values)
        return (Shape(self.kind, options, notes=self.notes, description=self.description),) if options else ()

    def between(self, low: Cut, high: Cut) -> Choice:
        if self.kind != "number":
            low, high = _before_whole(low), _before_whole(high)
        low, high = max(low, self.low), min(high, self.high)
        return (replace(self, low=low, high=high),) if low < high else ()

    def has(self, value: Any) -> bool:
        """Whether a scalar is one of its values."""
        if isinstance(value, bool) != (self.kind == "boolean"):
            return False
        if self.options is not None:
            return value in self.options
        if self.kind == "string" and isinstance(value, str):
            measure: float = len(value)
        elif isinstance(value, int | float) and (self.kind == "number" or (self.kind == "integer" and value % 1 == 0)):
            measure = value
        else:
            return False
        return (
            value not in self.excluded
            and self.low <= Cut(measure) < self.high
            and all(passes(value, test) == answer for test, answer in self.tests.items())
        )

    def with_parts(self, change: Callable[[Choice], Choice]) -> Choice:
        """The shape with its fields and its contents changed. It has no values left if a field has none."""
        fields = {name: change(each) for name, each in self.fields.items()}
        if not all(fields.values()):
            return ()
        inner = self.inner and change(self.inner)
        if self.kind == "array" and inner == ():
            return self.between(Cut(0), Cut(1))
        return (replace(self, fields=fields, inner=inner),)


ABSENT = Shape("absent", {None: None})
UNLIMITED = {
    "object": Shape("object"),
    "array": Shape("array", low=Cut(0)),
    "string": Shape("string", low=Cut(0)),
    "integer": Shape("integer"),
    "number": Shape("number"),
    "boolean": Shape("boolean", dict.fromkeys([True, False])),
    "null": Shape("null", {None: None}),
}
ANYTHING = tuple(shape for kind, shape in UNLIMITED.items() if kind != "integer")


def passes(value: Any, test: TextTest) -> bool:
    if isinstance(test, Names):
        return isinstance(value, str | int) and test.finds(value)
    return isinstance(value, str) and (matches(value, test.pattern) if isinstance(test, Matches) else test.finds(value))


def _before_whole(cut: Cut) -> Cut:
    """The same cut of the whole numbers."""
    if isinf(cut.number):
        return cut
    return Cut(floor(cut.number) + 1 if cut.is_past else ceil(cut.number))


def union(shapes: Iterable[Shape]) -> Choice:
    """The same values, in as few shapes as joining them two at a time gives."""
    kept: list[Shape] = []
    for shape in shapes:
        position = 0
        while position < len(kept):
            if both := _joined(kept[position], shape):
                del kept[position]
                shape, position = both, 0
            else:
                position += 1
        kept.append(shape)
    return tuple(sorted(kept, key=lambda shape: _KINDS.index(shape.kind)))


def _joined(a: Shape, b: Shape) -> Shape | None:
    if a.kind != b.kind or a.notes != b.notes:
        return None
    if a.kind == "object":
        return _joined_objects(a, b)
    if a.options is not None and b.options is not None:
        return replace(a, options={**a.options, **b.options})
    return _absorbed(a, b) or _absorbed(b, a)


def _joined_objects(a: Shape, b: Shape) -> Shape | None:
    if a.inner != b.inner or a.fields.keys() != b.fields.keys():
        return None
    differing = [name for name in a.fields if a.fields[name] != b.fields[name]]
    if len(differing) > 1:
        return None
    return replace(a, fields={**a.fields, **{name: union(a.fields[name] + b.fields[name]) for name in differing}})


def _absorbed(large: Shape, small: Shape) -> Shape | None:
    """One shape for the values of both, if widening the first gives that."""
    if large.options is not None:
        return None
    if small.options is not None:
        widened = replace(large, excluded=dict.fromkeys(each for each in large.excluded if each not in small.options))
        return widened if all(map(widened.has, small.options)) else None
    spanning = replace(large, low=min(large.low, small.low), high=max(large.high, small.high))
    is_alike = (large.excluded, large.tests, large.inner) == (small.excluded, small.tests, small.inner)
    if (is_alike or small.is_empty_list) and max(large.low, small.low) <= min(large.high, small.high):
        return spanning
    if spanning != large or large.inner != small.inner or not large.excluded.keys() <= small.excluded.keys():
        return None
    shared = {test: answer for test, answer in large.tests.items() if small.tests.get(test) == answer}
    opposite = {test: not answer for test, answer in large.tests.items() if test not in shared}
    if not opposite or (len(opposite) == 1 and small == replace(large, tests=shared | opposite)):
        return replace(large, tests=shared)
    return None


def intervals(shape: Shape) -> Choice:
    """A shape of numbers as the stretches between those that it leaves out."""
    whole, low, pieces = replace(shape, excluded={}), shape.low, list[Shape]()
    for number in sorted(shape.excluded):
        pieces += whole.between(low, Cut(number))
        low = Cut(number, is_past=True)
    return (*pieces, *whole.between(low, shape.high))
