"""The pages of a record, which form feeds part."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TypedDict

from groundrules.functions.matching.corpus import Named
from groundrules.functions.memory import Memory, remembering
from groundrules.functions.registry import function


class Located(TypedDict):
    record: int
    span: list[int]


@function()
@remembering
def page_of(memory: Memory, records: Sequence[str | Named], passage: Located) -> int | None:
    """The page on which a passage starts, counted from 1, or `None` if its record has no pages."""
    return _page(memory, records, passage)


@function()
@remembering
def with_page(memory: Memory, records: Sequence[str | Named], passage: Located | None) -> dict[str, object] | None:
    """A passage with its `page` and its record's `id`, if that record has pages."""
    if passage is None:
        return None
    if (page := _page(memory, records, passage)) is None:
        return {**passage}
    return {"id": _text_and_id(records[passage["record"]])[1], "page": page, **passage}


def _page(memory: Memory, records: Sequence[str | Named], passage: Located) -> int | None:
    text, id = _text_and_id(records[passage["record"]])
    if "\f" in text:
        return bisect_left(memory.recall(_page_breaks, text), passage["span"][0]) + 1
    return 1 if str(id).lower().endswith(".pdf") else None


def _text_and_id(record: str | Named) -> tuple[str, str | int | None]:
    return (record, None) if isinstance(record, str) else (record["text"], record.get("id"))


def _page_breaks(text: str) -> list[int]:
    return [match.start() for match in re.finditer("\f", text)]
