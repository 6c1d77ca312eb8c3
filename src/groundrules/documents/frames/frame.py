"""A table of typed columns, and the objects that its rows stand for."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial, reduce
from typing import Any

import polars as pl

from groundrules.documents.columns import columns_for, implied_objects
from groundrules.documents.document import Shape
from groundrules.documents.numbers import read_number
from groundrules.documents.python_times import StandIn, duration_text, stand_in_for
from groundrules.errors import Fault, Span

TICKS = {"ms": 10**3, "us": 10**6, "ns": 10**9}
"""How many of each unit make a second."""
_FURTHEST_DAY = 40_000_000
_MOMENT = "%Y-%m-%dT%H:%M:%S%.f"


@dataclass(frozen=True)
class Frame:
    data: pl.DataFrame
    """Its columns are named by position, since Polars reads a name such as `*` as a pattern."""
    paths: Sequence[tuple[str, ...]]
    """The field that each column holds."""
    shape: Shape
    keeps_nulls: bool = False
    """Whether a null cell may have been written as `null`, as in JSON."""
    rounded: frozenset[str] = frozenset()
    """The columns whose floats are only the nearest to what was written."""
    untyped: frozenset[str] = frozenset()
    """The columns of text that may stand for any JSON value."""

    @classmethod
    def of(cls, data: pl.DataFrame, shape: Shape, span: Span | None = None) -> "Frame":
        """Titles name fields as those of a CSV file do."""
        columns = columns_for([title.strip() for title in data.columns], shape, span)
        if None in columns:
            raise Fault("a column has no name", span)
        return cls(by_position(data), [column.path for column in columns if column], shape)

    def take(self, positions: pl.Series) -> "Frame":
        return replace(self, data=self.data[positions])

    @property
    def is_json(self) -> bool:
        """Whether `rows` surely gives nothing but JSON values."""
        return all(map(_is_json, self.data))

    def rows(self) -> list[dict[str, Any]]:
        """What JSON cannot hold, such as an infinity, is left as it is."""
        shapes = [reduce(lambda shape, name: shape.field(name), path, self.shape) for path in self.paths]
        typed = zip(self.data, shapes, strict=True)
        written = self.data.select(
            json_form(pl.col(each.name), each.dtype, shape).alias(each.name) for each, shape in typed
        )
        columns = dict(zip(self.paths, map(_values, written, self.data.dtypes, shapes), strict=True))
        return _objects(
            columns, self.shape, self.data.height, implied_objects(self.paths, self.shape), is_required=True
        )


def _objects(
    columns: Mapping[tuple[str, ...], list[Any]],
    shape: Shape,
    height: int,
    implied: Sequence[str],
    *,
    is_required: bool,
) -> list[dict[str, Any]]:
    """The object that some columns make in each row. One inside it is there if it is implied, or has a field."""
    members, kept = dict[str, list[Any]](), set[str]()
    for name in dict.fromkeys([*implied, *(path[0] for path in columns)]):
        if (name,) in columns:
            members[name] = columns[name,]
            if is_required and is_null_when_empty(shape, name):
                kept.add(name)
        else:
            inner = {path[1:]: cells for path, cells in columns.items() if path[0] == name}
            objects = _objects(inner, shape.field(name), height, (), is_required=is_required and shape.requires(name))
            members[name] = objects if name in implied else [each or None for each in objects]
    rows: list[dict[str, Any]] = [{} for _ in range(height)]
    for name, cells in members.items():
        keeps_null = name in kept
        for row, cell in zip(rows, cells, strict=True):
            if cell is not None or keeps_null:
                row[name] = cell
    return rows


def _is_json(column: pl.Series) -> bool:
    if (dtype := column.dtype).is_float():
        return not column.is_infinite().any()
    return dtype.is_numeric() or dtype.is_temporal() or dtype in (pl.String, pl.Boolean, pl.Categorical, pl.Enum)


def by_position(data: pl.DataFrame) -> pl.DataFrame:
    return data.rename({title: str(position) for position, title in enumerate(data.columns)})


def is_null_when_empty(parent: Shape, name: str) -> bool:
    """An empty cell is an absent field, unless the field is required and may be null."""
    return parent.requires(name) and "null" in parent.field(name).kinds


def holds_days(dtype: pl.DataType, shape: Shape) -> bool:
    """pandas keeps a date as its midnight."""
    return isinstance(dtype, pl.Datetime) and dtype.time_zone is None and "date" in shape.formats


def holds_decimal_text(shape: Shape) -> bool:
    return "decimal" in shape.formats and "number" not in shape.kinds


def json_form(cells: pl.Expr, dtype: pl.DataType, shape: Shape) -> pl.Expr:
    """Cells as the JSON that they stand for: a time is ISO 8601 text, and NaN is null."""
    if dtype == pl.Date or (isinstance(dtype, pl.Datetime) and dtype.time_unit != "ns"):
        # Polars cannot print the `infinity` of a database. A year of six digits is no valid date either.
        furthest = _FURTHEST_DAY * (86_400 * TICKS[dtype.time_unit] if isinstance(dtype, pl.Datetime) else 1)
        cells = cells.to_physical().clip(-furthest, furthest).cast(dtype)
    match dtype:
        case pl.Float64():
            return cells.fill_nan(None)
        case _ if dtype.is_float():
            # It stands for the decimal that it prints, and widening it would add digits.
            return cells.cast(pl.String).cast(pl.Float64).fill_nan(None)
        case pl.Categorical() | pl.Enum() | pl.Date():
            return cells.cast(pl.String)
        case pl.Datetime() if holds_days(dtype, shape):
            return cells.dt.to_string(_MOMENT).str.strip_suffix("T00:00:00")
        case pl.Datetime(time_zone=zone):
            return cells.dt.to_string(_MOMENT + ("" if zone is None else "Z" if zone == "UTC" else "%:z"))
        case pl.Time():
            return cells.dt.to_string("%H:%M:%S%.f")
        case pl.Decimal() if holds_decimal_text(shape):
            return cells.cast(pl.String)
        case pl.Array():
            return json_form(cells.arr.to_list(), pl.List(dtype.inner), shape)
        case pl.List():
            return cells.list.eval(json_form(pl.element(), inner_type(dtype), shape.item))
        case pl.Struct() if dtype.fields:
            fields = [
                json_form(*field, shape.field(name)).alias(name) for name, field in fields_of(cells, dtype).items()
            ]
            return pl.when(cells.is_not_null()).then(pl.struct(fields))
    return cells


def inner_type(dtype: pl.List | pl.Array) -> pl.DataType:
    return dtype.inner() if isinstance(dtype.inner, type) else dtype.inner


def fields_of(cells: pl.Expr, dtype: pl.Struct) -> dict[str, tuple[pl.Expr, pl.DataType]]:
    """Each is reached by its position, as the columns are."""
    types = pl.Schema(dtype.to_schema())
    numbered = cells.struct.rename_fields([str(position) for position in range(len(types))])
    return {name: (numbered.struct.field(str(position)), types[name]) for position, name in enumerate(types)}


def _values(written: pl.Series, dtype: pl.DataType, shape: Shape) -> list[Any]:
    cells, convert = written.to_list(), _converter(dtype, shape)
    return cells if convert is None else [None if cell is None else convert(cell) for cell in cells]


def _converter(dtype: pl.DataType, shape: Shape) -> Callable[[Any], Any] | None:
    """What is left to do to a cell that is not null, once it is in Python."""
    match dtype:
        case pl.Decimal() if not holds_decimal_text(shape):
            return _from_decimal
        # These pass for RFC 3339's, as Python's own do.
        case pl.Datetime(time_zone=None) if "date-time" in shape.formats:
            return lambda text: StandIn(text, f"{text}Z") if "T" in text else text
        case pl.Time() if "time" in shape.formats:
            return lambda text: StandIn(text, f"{text}Z")
        case pl.Duration():
            return stand_in_for if "duration" in shape.formats else duration_text
        case pl.Object():
            return partial(_from_object, wants_text=holds_decimal_text(shape))
        case pl.List() | pl.Array():
            item = _converter(inner_type(dtype), shape.item)
            return item and (lambda cells: [None if cell is None else item(cell) for cell in cells])
        case pl.Struct():
            inner = {name: _converter(each, shape.field(name)) for name, each in pl.Schema(dtype.to_schema()).items()}
            kept = {name for name in inner if is_null_when_empty(shape, name)}
            return lambda cells: {
                name: convert(cell) if (convert := inner[name]) and cell is not None else cell
                for name, cell in cells.items()
                if cell is not None or name in kept
            }
    return None


def _from_decimal(number: Decimal) -> float:
    return int(number) if number == int(number) else read_number(f"{number:f}")


def _from_object(value: Any, *, wants_text: bool) -> Any:
    if wants_text and isinstance(value, Decimal):
        return f"{value:f}"
    return None if isinstance(value, float) and math.isnan(value) else value
