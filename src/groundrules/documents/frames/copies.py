"""A table file's own columns, and writing them out again."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, NamedTuple

import polars as pl

from groundrules.documents.cells import is_continental
from groundrules.documents.csv import Numbers, find_layout, rows_of
from groundrules.documents.document import UTF16_MARKS, Document, Shape, decode
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.samples import SAMPLE_LINES
from groundrules.documents.python_times import duration_text
from groundrules.documents.table import Row
from groundrules.documents.writing import replacing
from groundrules.errors import Fault, Source

FORMATS = ("csv", "tsv", "parquet", "arrow")
_ROWS_A_BATCH = 10_000
_HEAD_BYTES = 1_000_000


class Dialect(NamedTuple):
    """How a CSV file is written, in the words of Polars' `write_csv`."""

    separator: str = ","
    line_terminator: str = "\n"
    decimal_comma: bool = False
    include_bom: bool = False


def dialect_of(stream: BinaryIO, name: str, shape: Shape) -> Dialect:
    """That of the file's start. A spreadsheet program that saved a file may misread a copy in any other."""
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    encoding = "utf-16" if head.startswith(UTF16_MARKS) else "utf-8-sig"
    text = head.decode(encoding, errors="replace")
    source = decode(text.encode(), name)
    try:
        separator, header = find_layout(source, shape)
    except Fault:
        return Dialect()  # The reader reports it.
    positions = Numbers(separator, header, shape).positions
    rows = islice(rows_of(source, separator), SAMPLE_LINES)
    numbers = [cell for row in rows for position, cell in enumerate(row.cells) if position in positions]
    # Where no number shows it, semicolons do: they are used where the comma marks decimals.
    has_comma = any(map(is_continental, numbers)) or (separator == ";" and "." not in "".join(numbers))
    return Dialect(separator, "\r\n" if "\r\n" in text else "\n", has_comma, head.startswith((BOM_UTF8, *UTF16_MARKS)))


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


def write_table(parts: Iterable[pl.DataFrame], name: str, format: str, dialect: Dialect | None = None) -> None:
    """One table, of which only a part is in memory at a time."""
    with replacing(name) as text:
        try:
            if format in ("csv", "tsv"):
                _write_csv(parts, text.buffer, dialect or Dialect("\t" if format == "tsv" else ","))
            else:
                with TemporaryDirectory(prefix=".", dir=Path(name).resolve().parent) as folder:
                    _write_columnar(parts, Path(folder), text.buffer, format)
        except pl.exceptions.PolarsError as error:
            raise Fault(f"`{name}` cannot be written: {str(error).partition(chr(10))[0]}") from None


def _write_csv(parts: Iterable[pl.DataFrame], stream: BinaryIO, dialect: Dialect) -> None:
    for number, part in enumerate(parts):
        pl.DataFrame(map(_flat, part)).write_csv(stream, include_header=number == 0, **dialect._asdict())
        dialect = dialect._replace(include_bom=False)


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
