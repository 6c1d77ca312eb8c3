"""The columns of a frame, as the values that its rows hold. A cell that they may not stand for is in doubt."""

from collections.abc import Mapping

import polars as pl

from groundrules.documents.columns import implied_objects
from groundrules.documents.document import Shape
from groundrules.documents.frames.frame import (
    Frame,
    fields_of,
    holds_days,
    holds_decimal_text,
    inner_type,
    is_null_when_empty,
    json_form,
)
from groundrules.documents.numbers import SURE_DIGITS
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.values import (
    NOTHING,
    Cells,
    Fields,
    Items,
    Mask,
    Rounded,
    Untyped,
    Value,
    any_of,
    is_present,
)

_MOST_DECIMALS = 6


class Reader:
    def __init__(self, frame: Frame, query: Query) -> None:
        self.frame, self.query = frame, query

    def row(self) -> Fields:
        columns = dict(zip(self.frame.paths, self.frame.data, strict=True))
        return self.group(columns, self.frame.shape, is_required=True, is_always=True)

    def group(
        self, columns: Mapping[tuple[str, ...], pl.Series], shape: Shape, *, is_required: bool, is_always: bool
    ) -> Fields:
        """The object that some columns make. Titles such as `claim.amount` make one only if it has a cell."""
        members: dict[str, Value] = {}
        implied = implied_objects(list(columns), shape)
        for name in dict.fromkeys([*implied, *(path[0] for path in columns)]):
            if (name,) in columns:
                members[name] = self.column(columns[name,], shape.field(name))
            else:
                inner = {path[1:]: series for path, series in columns.items() if path[0] == name}
                is_needed = is_required and shape.requires(name)
                members[name] = self.group(inner, shape.field(name), is_required=is_needed, is_always=name in implied)
        own = [name for name in members if (name,) in columns]
        nulls, absents = self.blanks(own, shape) if is_required else (frozenset[str](), frozenset(own))
        present = is_always or bool(nulls) or any_of(map(is_present, members.values()))
        return Fields(members, present, nulls, absents.union(members.keys() - own))

    def blanks(self, names: list[str], shape: Shape) -> tuple[frozenset[str], frozenset[str]]:
        """The fields whose empty cells may be `null`, and those whose empty cells may be absent."""
        if self.frame.keeps_nulls:
            nulls = frozenset(name for name in names if "null" in shape.field(name).kinds)
            return nulls, frozenset(name for name in names if not shape.requires(name))
        nulls = frozenset(name for name in names if is_null_when_empty(shape, name))
        return nulls, frozenset(names) - nulls

    def column(self, series: pl.Series, shape: Shape) -> Value:
        cells = pl.col(series.name)
        if series.null_count() == len(series):
            return NOTHING
        present: Mask = cells.is_not_null() if series.null_count() else True
        if series.name in self.frame.untyped:
            return Untyped(present)
        if series.name in self.frame.rounded:
            return self.cells(cells, series.dtype, shape, present, is_rounded=True)
        # One pass shows that there is no NaN and no infinity, as is usual.
        if series.dtype == pl.Float64 and abs(float(series.sum())) < float("inf"):
            return Cells("number", cells, present)
        return self.cells(cells, series.dtype, shape, present)

    def cells(
        self, cells: pl.Expr, dtype: pl.DataType, shape: Shape, present: Mask | None = None, *, is_rounded: bool = False
    ) -> Value:
        present = cells.is_not_null() if present is None else present
        written = json_form(cells, dtype, shape)
        match dtype:
            case pl.Null():
                return NOTHING
            case pl.Boolean():
                return Cells("boolean", cells, present)
            case pl.String() | pl.Categorical() | pl.Enum():
                return Cells("string", written, present)
            case pl.Decimal() if holds_decimal_text(shape):
                return Cells("string", written, present)
            case pl.Datetime() if holds_days(dtype, shape):
                self.query.doubt(present & (cells != cells.dt.truncate("1d")))
                return Cells("string", written, present, moments=(cells.cast(pl.Date), pl.Date()))
            case pl.Date() | pl.Datetime():
                return Cells("string", written, present, moments=(cells, dtype))
            case _ if dtype.is_integer():
                whole = cells.cast(pl.Int64, strict=False)
                if dtype not in (pl.Int8, pl.Int16, pl.Int32, pl.Int64):
                    self.query.doubt(present & whole.is_null())
                return Cells("number", whole, present, is_integer=True)
            case pl.Float64() if is_rounded:
                return Rounded(cells, present)
            case _ if dtype.is_float():
                written = self.query.held(written)
                self.query.doubt(written.is_infinite().fill_null(False))
                return Cells("number", written, written.is_not_null())
            case pl.Decimal():
                decimals = min(dtype.scale, _MOST_DECIMALS)
                nearest = self.query.held(cells.cast(pl.Float64).round(decimals))
                self.query.doubt(present & (nearest.abs() >= 10.0 ** (SURE_DIGITS - decimals)))
                if dtype.scale > decimals:
                    self.query.doubt(present & (cells.to_physical() % 10 ** (dtype.scale - decimals) != 0))
                return Cells("number", nearest, present)
            case pl.List() | pl.Array():
                lists = cells if isinstance(dtype, pl.List) else cells.arr.to_list()
                return Items(lists, present, inner_type(dtype), shape.item, is_rounded)
            case pl.Struct():
                members = {
                    name: self.cells(*field, shape.field(name), is_rounded=is_rounded)
                    for name, field in fields_of(cells, dtype).items()
                }
                return Fields(members, present, *self.blanks(list(members), shape))
        self.query.doubt(present)
        return NOTHING

    def inside(self, items: Items) -> tuple["Reader", Value, pl.Expr]:
        """A reader with a row for each item; that item; and the position of the row that has it."""
        query, item, owner = self.query.inside(items.expr)
        reader = Reader(self.frame, query)
        return reader, reader.cells(item, items.dtype, items.shape, is_rounded=items.is_rounded), owner
