"""JSON Lines in batches. Polars reads only the lines that are laid out as the first ones are.

The pattern of such a line has each key once, so that no line that our own reader would refuse can match it.
"""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import polars as pl

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.frames import chunks
from groundrules.documents.frames.batches import Batch
from groundrules.documents.frames.chunks import Chunks, kept_lines, tested
from groundrules.documents.frames.frame import Frame, by_position
from groundrules.documents.frames.patterns import INTEGER, LONG_DECIMAL, SHORT_DECIMAL
from groundrules.documents.frames.samples import first_objects
from groundrules.documents.lines import raw_lines, read_lines
from groundrules.documents.saved import opened
from groundrules.documents.values import kind_of, to_json

_MOST_KEYS = 200
_DEEPEST = 6
_HEX = "[0-9a-fA-F]"
_SURROGATE_PAIR = rf"[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}"
_ESCAPE = rf'\\(?:["\\/bfnrt]|u(?:[0-9a-cefA-CEF]{_HEX}{{3}}|[dD][0-7]{_HEX}{{2}}|{_SURROGATE_PAIR}))'
_STRING = rf'"(?:[^"\\\x00-\x1f]|{_ESCAPE})*"'


class _Layout(NamedTuple):
    pattern: str
    dtype: Any
    is_rounded: bool = False


def read_batches(stream: BinaryIO, name: str, shape: Shape) -> Iterator[Batch]:
    """None at all unless the first lines are objects that cannot be API messages. `shape` is the artifact's."""
    row_shape = shape.item if wants_array(shape) else shape
    if not (objects := first_objects(stream, name, shape)):
        return
    members = _members(objects, row_shape, 0)
    pattern = f"^{_object_pattern(members, objects, row_shape)}$"
    if pattern.count('": ?') > _MOST_KEYS or not members:
        return
    schema = {key: layout.dtype for key, layout in members.items()}
    rounded = frozenset(str(position) for position, layout in enumerate(members.values()) if layout.is_rounded)
    text, start, first_line = Chunks(stream), 0, 1

    def as_read(rows: Iterable[Document]) -> list[Document]:
        return list(rows) if wants_array(shape) else [opened(row, shape) for row in rows]

    def documents(start: int, first_line: int, lines: pl.Series) -> list[Document]:
        texts = text.at(start, chunks.CHUNK_BYTES).lines
        assert texts is not None
        numbered = zip(texts.gather(lines - first_line), lines, strict=True)
        return as_read(row for line, number in numbered for row in read_lines([f"{line}\n".encode()], name, number))

    while start < text.size:
        chunk = text.at(start, chunks.CHUNK_BYTES)
        if chunk.lines is None:
            rows = read_lines(raw_lines(io.BytesIO(chunk.data[1:])), name, first_line)
            yield Batch.of_documents(as_read(rows), row_shape)
        else:
            is_plain = tested(chunk.lines, pl.first().str.contains(pattern))
            data = pl.DataFrame(schema=schema)
            if is_plain.any():
                data = pl.read_ndjson(kept_lines(chunk, is_plain), schema=schema)
            frame = Frame(by_position(data), [(key,) for key in members], row_shape, keeps_nulls=True, rounded=rounded)
            lines, others = (mask.arg_true().cast(pl.Int64) + first_line for mask in (is_plain, ~is_plain))
            yield Batch(frame, lines, partial(documents, start, first_line), documents(start, first_line, others))
        start = chunk.end
        first_line += chunk.data.count(b"\n", 1) if chunk.lines is None else len(chunk.lines)


def _members(objects: Sequence[dict[str, Any]], shape: Shape, depth: int) -> dict[str, _Layout]:
    """The keys in the order that most objects have them in. One that Polars would read as a pattern is left out."""
    order: list[str] = []
    for keys, _ in Counter(map(tuple, objects)).most_common(_MOST_KEYS):
        position = 0
        for key in keys[:_MOST_KEYS]:
            if key not in order:
                order.insert(position, key)
            position = order.index(key) + 1
    usable = (key for key in order[: _MOST_KEYS + 1] if key != "*" and not key.startswith("^"))
    return {key: _layout([row.get(key) for row in objects], shape.field(key), depth) for key in usable}


def _object_pattern(members: dict[str, _Layout], objects: Sequence[dict[str, Any]], shape: Shape) -> str:
    """The commonest key must be there, which settles on which side of each other key its comma stands."""
    if not members:
        return r"\{\}"
    counts = Counter(key for row in objects for key in row)
    anchor, parts, is_before = max(members, key=counts.__getitem__), [], True
    for key, layout in members.items():
        member = f"{pl.escape_regex(to_json(key))}: ?{layout.pattern}"
        if key == anchor:
            is_before = False
        else:
            member = f"{member}, ?" if is_before else f", ?{member}"
        parts.append(member if key == anchor or shape.requires(key) else f"(?:{member})?")
    return rf"\{{{''.join(parts)}\}}"


def _layout(values: list[Any], shape: Shape, depth: int) -> _Layout:
    """That of the commonest kind among some values."""
    kinds = Counter(kind_of(value) for value in values if value is not None)
    kind = kinds.most_common(1)[0][0] if kinds else "string"
    layout = _layout_of_kind(kind, [value for value in values if kind_of(value) == kind], shape, depth)
    return layout._replace(pattern=f"(?:{layout.pattern}{'|null' if 'null' in shape.kinds else ''})")


def _layout_of_kind(kind: str, values: list[Any], shape: Shape, depth: int) -> _Layout:
    if kind == "boolean":
        return _Layout("true|false", pl.Boolean)
    if kind == "number":
        if not shape.has_fractions and all(type(value) is int for value in values):
            return _Layout(INTEGER, pl.Int64)
        if sum(not re.fullmatch(SHORT_DECIMAL, repr(value)) for value in values) <= len(values) // 100:
            return _Layout(SHORT_DECIMAL, pl.Float64)
        if all(type(value) is int for value in values):
            return _Layout(INTEGER, pl.Int64)
        return _Layout(f"{SHORT_DECIMAL}|{LONG_DECIMAL}", pl.Float64, is_rounded=True)
    if kind == "array" and depth < _DEEPEST:
        item = _layout([each for value in values for each in value[:10]], shape.item, depth + 1)
        return _Layout(rf"\[(?:{item.pattern}(?:, ?{item.pattern})*)?\]", pl.List(item.dtype), item.is_rounded)
    if kind == "object" and depth < _DEEPEST and (members := _members(values, shape, depth + 1)):
        dtype = pl.Struct({key: layout.dtype for key, layout in members.items()})
        is_rounded = any(layout.is_rounded for layout in members.values())
        return _Layout(_object_pattern(members, values, shape), dtype, is_rounded)
    return _Layout(_STRING, pl.String)
