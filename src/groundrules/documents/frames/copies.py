"""A table file's own columns, and writing them out again."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl

from groundrules.documents.csv import find_layout, rows_of
from groundrules.documents.document import Document, Shape
from groundrules.documents.frames.batches import Batch
from groundrules.documents.python_times import duration_text
from groundrules.documents.table import Row
from groundrules.documents.writing import replacing
from groundrules.errors import Fault, Source

FORMATS = ("csv", "tsv", "parquet", "arrow")
_ROWS_A_BATCH = 10_000


def text_columns(rows: Sequence[Row], width: int) -> pl.DataFrame:
    """The cells of a CSV file stay the text that they are."""
    return pl.DataFrame(
        pl.Series(str(at), [row.cells[at] or None if at < len(row.cells) else None for row in rows], pl.String)
        for at in range(width)
    )


def titled(columns: pl.DataFrame, titles: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame(column.alias(title) for column, title in zip(columns, titles, strict=True) if title)


def in_batches(documents: Iterator[Document], shape: Shape) -> Iterator[Batch]:
    """The rows of a CSV file that Polars cannot be given."""
    while some := list(islice(documents, _ROWS_A_BATCH)):
        yield Batch.of_documents(some, shape)._replace(own_columns=partial(_own_columns, some, shape))


def _own_columns(documents: list[Document], shape: Shape) -> pl.DataFrame:
    spans = list(filter(None, (document.locate(()) for document in documents)))
    separator, header = find_layout(spans[0].source, shape)
    rows = [row for span in spans for row in rows_of(Source("", span.text), separator)]
    return titled(text_columns(rows, len(header.cells)), header.cells)


def write_table(parts: Iterable[pl.DataFrame], name: str, format: str) -> None:
    """One table, of which only a part is in memory at a time."""
    with replacing(name) as text:
        try:
            if format in ("csv", "tsv"):
                separator = "\t" if format == "tsv" else ","
                for number, part in enumerate(parts):
                    flat = pl.DataFrame(map(_flat, part))
                    flat.write_csv(text.buffer, separator=separator, include_header=number == 0)
            else:
                with TemporaryDirectory(prefix=".", dir=Path(name).resolve().parent) as folder:
                    _write_columnar(parts, Path(folder), text.buffer, format)
        except pl.exceptions.PolarsError as error:
            raise Fault(f"`{name}` cannot be written: {str(error).partition(chr(10))[0]}") from None


def _write_columnar(parts: Iterable[pl.DataFrame], folder: Path, stream: BinaryIO, format: str) -> None:
    """The parts wait in a folder, since a column whose type differs among them has to be JSON text in all."""
    files, types = list[Path](), set[tuple[str, pl.DataType]]()
    for part in parts:
        files.append(folder / str(len(files)))
        part.write_parquet(files[-1], compression="lz4", statistics=False)
        types.update(part.schema.items())
    mixed = {title for title, count in Counter(title for title, _ in types).items() if count > 1}
    for file in files if mixed else ():
        columns = pl.read_parquet(file.read_bytes())
        pl.DataFrame(_flat(each).cast(pl.String) if each.name in mixed else each for each in columns).write_parquet(
            file
        )
    table = pl.scan_parquet(files, glob=False, hive_partitioning=False)
    if format == "parquet":
        table.sink_parquet(stream)
    else:
        table.sink_ipc(stream, compression="uncompressed")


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
