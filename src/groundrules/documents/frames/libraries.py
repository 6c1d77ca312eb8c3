"""The tables of pandas, Polars and Arrow, to and from Polars."""

from contextlib import suppress
from datetime import date
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import polars as pl

_SCALARS = {str: pl.String, bool: pl.Boolean, int: pl.Int64, float: pl.Float64, date: pl.Date}


def _library(table: Any) -> str | None:
    roots = (each.__module__.partition(".")[0] for each in type(table).__mro__)
    return next((root for root in roots if root in ("pandas", "polars", "pyarrow")), None)


def to_polars(table: Any) -> pl.DataFrame:
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if isinstance(table, pl.DataFrame):
        return table
    if _library(table) == "pandas" and hasattr(table, "columns"):
        return _joined([_from_pandas(column).alias(str(title)) for title, column in table.items()], len(table))
    if _library(table) == "pyarrow" and hasattr(table, "column_names"):
        columns = zip(table.column_names, table.columns, strict=True)
        return _joined([_from_arrow(column).alias(title) for title, column in columns], len(table))
    raise TypeError(f"expected a pandas, Polars or Arrow table, got a `{type(table).__name__}`")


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
    if column.dtype != object and not column.dtype.name.startswith("period"):
        try:
            return pl.Series(pl.from_pandas(column))
        except (ImportError, ValueError, TypeError, NotImplementedError, pl.exceptions.PolarsError):
            pass  # Without PyArrow, or of a type that Arrow lacks.
    values = [None if is_missing else value for value, is_missing in zip(column, column.isna(), strict=True)]
    classes = set(map(type, values)) - {type(None)}
    if len(classes) == 1 and (dtype := _SCALARS.get(classes.pop())):
        try:
            return pl.Series(values, dtype=dtype)
        except (OverflowError, TypeError, UnicodeError):
            pass  # An integer past 64 bits, or half of a surrogate pair.
    return pl.Series(values, dtype=pl.Object)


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
