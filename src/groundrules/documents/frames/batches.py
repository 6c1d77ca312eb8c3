"""A file's rows, some at a time: as columns where they are plain, and otherwise as the file's own reader gives them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from groundrules.documents.document import Document, Shape
from groundrules.documents.frames.frame import Frame


class Batch(NamedTuple):
    frame: Frame
    lines: pl.Series
    """The line of each row of the frame."""
    documents: Callable[[pl.Series], list[Document]]
    """The rows on some of those lines, as the file's own reader gives them. It keeps no text and no columns alive."""
    others: Sequence[Document] = ()
    """The rows that are not in the frame."""
    own_columns: Callable[[], pl.DataFrame] = pl.DataFrame
    """Of a CSV, Parquet or Arrow file: all the rows that could be read, in order, as the file holds them."""

    @classmethod
    def of_documents(cls, documents: Sequence[Document], shape: Shape) -> "Batch":
        return cls(Frame(pl.DataFrame(), [], shape), pl.Series(dtype=pl.Int64), lambda _: [], documents)
