"""A decision over many rows: Python decides one row of each group that the column back end finds alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.documents.values import to_json
from groundrules.engine.columns.decisions import Computed, sort_rows
from groundrules.engine.columns.query import groups
from groundrules.engine.language.types import Type
from groundrules.engine.run.decision import Decision, Verdict

_SCALARS = {"string": pl.String(), "boolean": pl.Boolean(), "number": pl.Float64()}
_DEEPEST = 8


class Groups(NamedTuple):
    firsts: pl.Series
    """The first row of each group, in order. A row in doubt is a group of its own."""
    of_row: pl.Series
    computed: list[Computed]
    """The outputs that differ within a group."""


def group_rows(decision: Decision, shared: Mapping[str, Any], frame: Frame, *, may_compute: bool) -> Groups:
    is_in_doubt, keys, computed = sort_rows(decision.typed, shared, frame, decision.backend)
    own = []
    for output in computed:
        dtype = _dtype(decision.typed.outputs[output.name].type, [])
        if may_compute and decision.typed.hit != "all" and dtype is not None and not dtype.is_nested():
            own.append(output._replace(is_taken=output.is_taken & ~is_in_doubt))
        else:
            keys.append(output.cells)
    return Groups(*groups(keys, is_in_doubt), own)


def verdict_table(decision: Decision, results: Sequence[Verdict | list[Verdict] | None]) -> pl.DataFrame:
    """A row for each result, with `rule` and the outputs. Under `hit: all` each cell is a list."""
    gives_lists = decision.typed.hit == "all"
    verdicts = [each for result in results if result for each in (result if isinstance(result, list) else [result])]

    def column(name: str, values: list[Any], dtype: pl.DataType) -> pl.Series:
        cells = iter(values)
        if gives_lists:
            lists = [None if result is None else [next(cells) for _ in result] for result in results]
            return pl.Series(name, lists, dtype=pl.List(dtype))
        return pl.Series(name, [None if result is None else next(cells) for result in results], dtype=dtype)

    columns = [column("rule", [verdict.rule for verdict in verdicts], pl.String())]
    for name, slot in decision.typed.outputs.items():
        values = [verdict.out.get(name) for verdict in verdicts]
        if (dtype := _dtype(slot.type, values)) is None:
            values, dtype = [None if value is None else to_json(value) for value in values], pl.String()
        columns.append(column(title_of(name), values, dtype))
    return pl.DataFrame(columns)


def title_of(output: str) -> str:
    return "out.rule" if output == "rule" else output


def spread(table: pl.DataFrame, groups: Groups) -> pl.DataFrame:
    """From a row for each group to one for each row."""
    table = table[groups.of_row]
    for name, cells, is_taken in groups.computed:
        column = table[title_of(name)]
        if column.dtype == pl.String and cells.dtype != pl.String:
            cells = cells.cast(pl.Int64)  # Beside integers too large for a column.
        table = table.with_columns(cells.cast(column.dtype).zip_with(is_taken, column).alias(column.name))
    return table


def _dtype(type: Type, values: list[Any], depth: int = 0) -> pl.DataType | None:
    """The type of a column that holds values whole, if there is one."""
    values = [value for value in values if value is not None]
    if len(kinds := type.kinds - {"null"}) != 1 or depth > _DEEPEST:
        return None
    [kind] = kinds
    if kind == "number" and not type.has_fractions:
        return pl.Int64() if all(abs(value) < 2**63 for value in values) else None
    if kind == "array":
        item = _dtype(type.item, [each for value in values for each in value], depth + 1)
        return item and pl.List(item)
    if kind == "object":
        fields = {name: _dtype(type.field(name), [each.get(name) for each in values], depth + 1) for name in type.names}
        known = {name: dtype for name, dtype in fields.items() if dtype is not None}
        return pl.Struct(known) if known and all(value.keys() <= known.keys() for value in values) else None
    return _SCALARS.get(kind)
