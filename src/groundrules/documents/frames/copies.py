"""A table file's own columns, and writing them out again."""

from typing import BinaryIO

import polars as pl

from groundrules.documents.csv import find_layout, rows_of
from groundrules.documents.document import Shape, read_source
from groundrules.documents.frames.parquet import slices
from groundrules.documents.python_times import duration_text
from groundrules.documents.writing import replacing
from groundrules.errors import Fault

FORMATS = ("csv", "tsv", "parquet", "arrow")


def own_columns(stream: BinaryIO, name: str, format: str, shape: Shape, lines: pl.Series) -> pl.DataFrame:
    """The rows on some lines, under the file's titles. The cells of a CSV file stay the text that they are."""
    if format in ("parquet", "arrow"):
        return pl.concat([data for _, data in slices(stream, name, format)])
    stream.seek(0)
    source, wanted = read_source(stream, name), set(lines)
    separator, header = find_layout(source, shape)
    rows = [row.cells for row in rows_of(source, separator) if row.line in wanted]
    return pl.DataFrame(
        pl.Series(title, [cells[position] or None if position < len(cells) else None for cells in rows], pl.String)
        for position, title in enumerate(header.cells)
        if title
    )


def write_table(table: pl.DataFrame, name: str, format: str) -> None:
    with replacing(name) as text:
        try:
            if format == "parquet":
                table.write_parquet(text.buffer)
            elif format == "arrow":
                table.write_ipc(text.buffer)
            else:
                pl.DataFrame(map(_flat, table)).write_csv(text.buffer, separator="\t" if format == "tsv" else ",")
        except pl.exceptions.PolarsError as error:
            raise Fault(f"`{name}` cannot be written: {str(error).partition(chr(10))[0]}") from None


def _flat(column: pl.Series) -> pl.Series:
    """A column as CSV can hold it: a list or an object is JSON, and a time is ISO 8601."""
    if isinstance(dtype := column.dtype, pl.Duration):
        return pl.Series(column.name, [None if each is None else duration_text(each) for each in column], pl.String)
    if isinstance(dtype, pl.Datetime):
        return column.dt.to_string("iso:strict")
    if not dtype.is_nested():
        return column
    boxed = column.alias("v").to_frame().to_struct().struct.json_encode()
    texts = boxed.str.strip_prefix('{"v":').str.strip_suffix("}")
    return texts.set(column.is_null(), None).alias(column.name)
