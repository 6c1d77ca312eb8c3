"""A table of typed columns, and the objects that its rows stand for."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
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

    def rows(self, positions: pl.Series | None = None) -> list[dict[str, Any]]:
        """What JSON cannot hold, such as an infinity, is left as it is."""
        data = self.data if positions is None else self.data[positions]
        implied = implied_objects(self.paths, self.shape)
        rows: list[dict[str, Any]] = [{name: {} for name in implied} for _ in range(data.height)]
        for series, (*outer, name) in zip(data, self.paths, strict=True):
            parent, is_required = self.shape, True
            for step in outer:
                parent, is_required = parent.field(step), is_required and parent.requires(step)
            keeps_null = is_required and is_null_when_empty(parent, name)
            for row, value in zip(rows, _values(series, parent.field(name)), strict=True):
                if value is not None or keeps_null:
                    for step in outer:
                        row = row.setdefault(step, {})
                    row[name] = value
        return rows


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


def _values(series: pl.Series, shape: Shape) -> list[Any]:
    cells = series.to_frame().select(json_form(pl.first(), series.dtype, shape)).to_series().to_list()
    convert = _converter(series.dtype, shape)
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
            return _from_object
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


def _from_object(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value
