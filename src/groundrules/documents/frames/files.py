"""A table file of any format, in batches."""

from collections.abc import Iterator
from typing import BinaryIO

from groundrules.documents.csv import AS_ONE_LIST, ROW_BY_ROW
from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.frames import parquet, plain_csv, plain_lines
from groundrules.documents.frames.batches import Batch
from groundrules.errors import Fault


def read_batches(stream: BinaryIO, name: str, shape: Shape, format: str) -> Iterator[Batch]:
    """Together they have just the rows that `read_stream` gives. There are none if only that can read the file."""
    row_shape = shape.item if wants_array(shape) else shape
    if "object" not in row_shape.kinds:
        return iter(())
    if format == "jsonl":
        return plain_lines.read_batches(stream, name, shape)
    if format in ("csv", "tsv"):
        return plain_csv.read_batches(stream, name, row_shape, AS_ONE_LIST if wants_array(shape) else ROW_BY_ROW)
    return _ending_in_fault(parquet.read_batches(stream, name, format, row_shape), row_shape)


def _ending_in_fault(batches: Iterator[Batch], shape: Shape) -> Iterator[Batch]:
    try:
        yield from batches
    except Fault as fault:
        yield Batch.of_documents([Document.unreadable(fault)], shape)
