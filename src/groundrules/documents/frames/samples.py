"""The first lines of a file, which show whether Polars is worth starting for it."""

from itertools import islice
from typing import Any, BinaryIO

from groundrules.documents.document import Shape
from groundrules.documents.lines import raw_lines, read_lines
from groundrules.documents.saved import may_hold_message

SAMPLE_LINES = 300


def first_objects(stream: BinaryIO, name: str, shape: Shape) -> list[dict[str, Any]]:
    """Those of JSON Lines, or none if they may be API messages."""
    stream.seek(0)
    rows = [row.value for row in read_lines(islice(raw_lines(stream), SAMPLE_LINES), name)]
    stream.seek(0)
    objects = [row for row in rows if type(row) is dict and row]
    return [] if may_hold_message(set().union(*objects), shape) else objects
