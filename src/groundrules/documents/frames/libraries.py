"""The tables of pandas, Polars and Arrow, to and from Polars."""

import math
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from typing import Any

import polars as pl

from groundrules.documents.columns import column_for
from groundrules.documents.document import Shape

_SCALARS = {str: pl.String, bool: pl.Boolean, int: pl.Int64, float: pl.Float64, date: pl.Date}
_LISTS = {"list", "ndarray"}
"""Arrow gives pandas each list as an array."""
_DEEPEST = 6
_HALF_THE_DIGITS = 19
"""Of those that a column of decimals has."""


def _library(table: Any) -> str | None:
    roots = (each.__module__.partition(".")[0] for each in type(table).__mro__)
    return next((root for root in roots if root in ("pandas", "polars", "pyarrow")), None)


def to_polars(table: Any, shape: Shape) -> pl.DataFrame:
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if isinstance(table, pl.DataFrame):
        return table
    if _library(table) == "pandas" and hasattr(table, "columns"):
        titled = [*table.items(), *_index_fields(table, shape)]
        return _joined([_from_pandas(column).alias(str(title)) for title, column in titled], len(table))
    if _library(table) == "pyarrow" and hasattr(table, "column_names"):
        columns = zip(table.column_names, table.columns, strict=True)
        return _joined([_from_arrow(column).alias(title) for title, column in columns], len(table))
    raise TypeError(f"expected a pandas, Polars or Arrow table, got a `{type(table).__name__}`")


def _index_fields(table: Any, shape: Shape) -> Iterator[tuple[str, Any]]:
    """The levels of a pandas index that hold a field. Left out, it would be absent to every rule."""
    taken = {column_for(str(title).strip(), shape).path for title in table.columns}
    for level, title in enumerate(table.index.names):
        if isinstance(title, str) and (column := column_for(title, shape)).known and column.path not in taken:
            yield title, table.index.get_level_values(level).to_series()


def _joined(columns: list[pl.Series], height: int) -> pl.DataFrame:
    """Polars holds no two columns of one name. A title is read without its spaces, so that the two are reported."""
    titles: set[str] = set()
    for position, column in enumerate(columns):
        while column.name in titles:
            column = columns[position] = column.alias(f"{column.name} ")
        titles.add(column.name)
    return pl.DataFrame(columns) if columns else pl.DataFrame(height=height)


def _from_arrow(column: Any) -> pl.Series:
    if "decimal256" not in str(column.type):
        with suppress(pl.exceptions.PolarsError):
            return pl.Series(column)
    return pl.Series(column.to_pylist(), dtype=pl.Object)


def _from_pandas(column: Any) -> pl.Series:
    # Arrow would make one type of a column of objects, such as a number of `True`, and a number of a period.
    is_typed = column.dtype != object and not column.dtype.name.startswith("period")
    # It may lack the type, or PyArrow may not be installed.
    with suppress(ImportError, ValueError, TypeError, OverflowError, NotImplementedError, pl.exceptions.PolarsError):
        if is_typed or _are_alike_containers(column.dropna().tolist()):
            return pl.Series(pl.from_pandas(column))
    values = [None if is_missing else value for value, is_missing in zip(column.tolist(), column.isna(), strict=True)]
    # An integer may be past 64 bits, and a text may have half of a surrogate pair.
    with suppress(OverflowError, TypeError, UnicodeError):
        return pl.Series(values, dtype=_scalar_type([value for value in values if value is not None]))
    return pl.Series(values, dtype=pl.Object)


def _scalar_type(values: list[Any]) -> Any:
    """The type of a column that holds each of some Python objects as it is."""
    if len(classes := set(map(type, values))) != 1:
        return pl.Object
    if classes == {Decimal} and len(exponents := {value.as_tuple().exponent for value in values}) == 1:
        [exponent] = exponents
        if exponent in range(-_HALF_THE_DIGITS, 1) and max(map(abs, values)) < 10**_HALF_THE_DIGITS:
            return pl.Decimal(scale=-exponent)
    return _SCALARS.get(classes.pop(), pl.Object)


def _are_alike_containers(values: list[Any]) -> bool:
    return bool(values) and type(values[0]).__name__ in ("dict", *_LISTS) and _are_alike(values, _DEEPEST)


def _are_alike(values: list[Any], depth: int) -> bool:
    """Whether some values have one layout, one type at each place in it, and no gaps."""
    names = {each.__name__ for each in set(map(type, values))}
    if not names or not depth:
        return not names
    if names <= _LISTS:
        return _are_alike(list(chain.from_iterable(values)), depth - 1)
    if names == {"dict"}:
        keys = values[0].keys()
        has_same_keys = set(map(type, keys)) == {str} and all(value.keys() == keys for value in values)
        return has_same_keys and all(_are_alike([value[key] for value in values], depth - 1) for key in keys)
    if names <= {"float", "float64"}:
        return all(map(math.isfinite, values))
    return names in ({"str"}, {"bool"}, {"int"}, {"int64"})


def like(table: Any, data: pl.DataFrame) -> Any:
    """Data as a table of the same library, with the same index if it has one."""
    if isinstance(table, pl.LazyFrame):
        return data.lazy()
    if _library(table) == "pyarrow":
        return data.to_arrow()
    if _library(table) != "pandas":
        return data
    if find_spec("pyarrow"):
        return data.to_pandas().set_axis(table.index)
    return import_module("pandas").DataFrame(data.to_dict(as_series=False), index=table.index)
