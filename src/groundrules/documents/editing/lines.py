"""Edits to JSON Lines, which is streamed."""

import io
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

from groundrules.documents.editing.changes import BYTE_ORDER_MARK, Change, additions, unfaithful
from groundrules.documents.editing.json import edited_json
from groundrules.documents.editing.texts import Repaired
from groundrules.documents.values import to_json

_LINES_A_PIECE = 500
_NO_MORE: Any = object()


class _Rewrite(NamedTuple):
    """What takes the place of a line: new values, the line itself if it stays, and more new values."""

    before: Sequence[Any]
    change: Change | None
    after: Sequence[Any]


def edited_lines(stream: BinaryIO, encoding: str, artifacts: Iterator[Repaired]) -> Iterator[bytes]:
    # This runs ahead of the reader, which will report a bad byte and so stop the copy.
    lines = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    rewrites, pieces = _rewrites(artifacts), []
    for line in lines:
        if line.lstrip(BYTE_ORDER_MARK).strip():
            if (rewrite := next(rewrites, _NO_MORE)) is _NO_MORE:
                raise unfaithful()
            if rewrite:
                line = _rewritten(line, rewrite, lines.newlines if isinstance(lines.newlines, str) else "\n")
        pieces.append(line)
        if len(pieces) == _LINES_A_PIECE:
            yield "".join(pieces).encode(encoding)
            pieces.clear()
    if next(rewrites, _NO_MORE) is not _NO_MORE:
        raise unfaithful()
    yield "".join(pieces).encode(encoding)


def _rewrites(artifacts: Iterator[Repaired]) -> Iterator[_Rewrite | None]:
    """For each line that is not blank, what becomes of it, or `None` if it stays as it is."""
    for document, change in artifacts:
        if document.is_reply:
            yield _Rewrite((), None, [change.new])
        elif document.line is not None:
            yield None if change.is_empty else _Rewrite((), change, ())
        elif isinstance(change.new, list):
            kept = change.survivors()
            changed, added = change.differences(kept), additions(kept, change.new)
            for old in range(len(change.old)):
                before, after = added.pop(-1, ()), added.get(old, ())
                if old not in kept:
                    yield _Rewrite(before, None, after)
                elif old in changed or before or after:
                    yield _Rewrite(before, change.inside(old, kept[old]), after)
                else:
                    yield None
        else:
            raise unfaithful()


def _rewritten(line: str, rewrite: _Rewrite, line_end: str) -> str:
    before, change, after = rewrite
    mark = BYTE_ORDER_MARK if line.startswith(BYTE_ORDER_MARK) else ""
    value = line.removeprefix(mark).rstrip("\r\n")
    ending = line[len(mark) + len(value) :]
    values = [edited_json(value, change)] if change else []
    if before or after:
        values = [*map(to_json, before), *values, *map(to_json, after)]
    return mark + line_end.join(values) + ending if values else mark
