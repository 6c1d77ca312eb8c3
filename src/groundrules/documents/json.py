"""Strict JSON. Positions are found only when something asks for one."""

import json
import math
import re
from contextlib import suppress
from functools import cached_property
from typing import Any

import jiter
import orjson

from groundrules.documents.document import UNREADABLE, Document, decode
from groundrules.documents.numbers import may_hold_long_number, read_number
from groundrules.documents.values import TOO_DEEP, Path, too_deep
from groundrules.errors import Fault, Source, Span

scan = json.JSONDecoder().raw_decode
"""The value that starts at an offset, and the offset after it."""

_LARGE = 100_000
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_ESCAPES = re.compile(rb"\\u[\da-fA-F]{4}(?:\\u[\da-fA-F]{4})*+")
_NOT_IN_OUTLINE = bytes(set(range(256)) - set(b"0123456789,:"))

_ERROR = re.compile(r"(.*) at line (\d+) column (\d+)", re.DOTALL)
_STRING_OR_FLOAT = re.compile(r'"(?:[^"\\]++|\\.)*+"|(?P<float>-?\d++[.eE][\d.eE+-]*+)|\d++')
_NOT_FINITE = re.compile(r"(?:NaN|-?Infinity)\b")
_SPACE = re.compile(r"\s*+")
_INSIDE_STRING = r'[^"\\]*+(?:\\.[^"\\]*+)*+'
# A scalar is matched whole. Of a list or an object only the start is, and the parser finds its end.
_VALUE = rf'("{_INSIDE_STRING}"|[-+.\w]++|(?=[\[{{]))'
_ITEM = re.compile(rf"[\s,]*+{_VALUE}")
_FIELD = re.compile(rf'[\s,]*+"({_INSIDE_STRING})"\s*+:\s*+{_VALUE}')
_SCALAR_FIELDS = re.compile(rf'\{{(?:\s*+"{_INSIDE_STRING}"\s*+:\s*+(?:"{_INSIDE_STRING}"|[-+.\w]++)\s*+,)*+\s*+')
_NEAR = 1000

Member = tuple[int, int, int]
"""A member of a container: its start, with its key; the start of its value; and its end."""
Members = dict[str | int, Member]


def parse_bytes(data: bytes) -> Any:
    """Raises `ValueError`. A parse can lose digits, or a repeated key, and writing the value back shows if it did.

    For a large text that is also quicker than to have jiter look for repeated keys.
    """
    is_large = len(data) > _LARGE and not (b"\\" in data and _ESCAPED_COLON.search(data))
    value = jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=not is_large)
    if too_deep(value, data):
        raise ValueError(TOO_DEEP)
    if not is_large and not may_hold_long_number(data):
        return value
    if (given := _outline(data)) == (kept := _outline_of(value)):
        return value
    if is_large and given.count(b":") != kept.count(b":"):
        value = jiter.from_json(data, catch_duplicate_keys=True)
    return json.loads(data.decode(), parse_float=_with_all_digits) if may_hold_long_number(data) else value


def parse_each(texts: list[bytes]) -> list[Any]:
    """`parse_bytes` for many short texts, which are looked over together."""
    if sum(map(len, texts)) > _LARGE:
        return list(map(parse_bytes, texts))
    values = [jiter.from_json(text, allow_inf_nan=False, catch_duplicate_keys=True) for text in texts]
    data = b"[%s]" % b",".join(texts)
    if too_deep(values, data):
        return list(map(parse_bytes, texts))
    if not may_hold_long_number(data) or _outline(data) == _outline_of(values):
        return values
    parsed = zip(texts, values, strict=True)
    return [parse_bytes(text) if may_hold_long_number(text) else value for text, value in parsed]


def _outline_of(value: Any) -> bytes:
    try:
        return _outline(orjson.dumps(value))
    except TypeError:
        return b""  # It has an integer of more than 64 bits.


def _outline(data: bytes) -> bytes:
    """The digits, a colon for each key, and the commas that keep one number from another."""
    return (_ESCAPES.sub(b"", data) if b"\\" in data else data).translate(None, _NOT_IN_OUTLINE)


class _TooLarge(ValueError):
    pass


def _with_all_digits(text: str) -> float:
    if math.isinf(number := read_number(text)):
        raise _TooLarge
    return number


def not_finite(number: str, span: Span) -> Fault:
    return Fault(f"`{number[:40]}` is not a number that JSON can hold", span)


def read_encoded_json(data: bytes, name: str) -> Document:
    with suppress(ValueError):
        return Document(parse_bytes(data), _EncodedLocator(data, name))
    return read_json(decode(data, name))


def read_json(source: Source) -> Document:
    try:
        return Document(parse_json(source), JsonLocator(source))
    except Fault as fault:
        document = Document(UNREADABLE, faults=[fault])
    with suppress(ValueError):
        document.with_nan = jiter.from_json(source.text.encode(), catch_duplicate_keys=True)
        document.locate = JsonLocator(source)
    return document


def parse_json(source: Source, start: int = 0, end: int | None = None) -> Any:
    """The JSON value that fills a source, or a range of it."""
    data = source.text[start:end].encode(errors="surrogatepass")
    try:
        return parse_bytes(data)
    except _TooLarge:
        floats = (match for match in _STRING_OR_FLOAT.finditer(source.text, start) if match["float"])
        number = next(match for match in floats if math.isinf(float(match[0])))
        raise not_finite(number[0], Span(source, *number.span())) from None
    except ValueError as error:
        raise _fault(str(error), data, source, start) from None


def _fault(error: str, data: bytes, source: Source, start: int) -> Fault:
    if not (match := _ERROR.fullmatch(error)):
        return Fault(error, Span(source, start, start + 1))
    cause, line, column = match[1], int(match[2]), int(match[3])
    # jiter counts columns in bytes.
    *above, rest = data.split(b"\n", line - 1)
    before = b"\n".join([*above, rest[: max(column - 1, 0)]]).decode(errors="ignore")
    span = Span(source, start + len(before), start + len(before) + 1)
    if not data.strip():
        return Fault("the file is empty", Span(source, start, start))
    if cause.startswith("EOF"):
        last = start + len(data.rstrip().decode(errors="ignore"))
        return Fault("the JSON ends early", Span(source, last - 1, last), "it may have been cut off")
    if cause.startswith("recursion"):
        return Fault(TOO_DEEP, span)
    if key := re.fullmatch(r'Detected duplicate key "(.*)"', cause, re.DOTALL):
        return Fault(f"duplicate key `{key[1]}`", span)
    if cause == "trailing characters":
        return Fault("more text follows the JSON value", span, "for one value a line, name the file `.jsonl`")
    if number := _NOT_FINITE.match(source.text, span.start):
        return not_finite(number[0], span)
    if source.text.startswith(("//", "/*", "#"), span.start):
        return Fault("invalid JSON: it cannot hold comments", span)
    if not start and source.text.startswith(("```", "<think"), span.start):
        return Fault("this is a model's reply, not JSON", span, "give `--as reply`")
    return Fault(f"invalid JSON: {cause}", span)


class JsonLocator:
    """Finds paths in valid JSON text. A container is scanned at most once."""

    def __init__(self, source: Source, start: int = 0) -> None:
        self.source = source
        self.start = start
        self.members: dict[int, Members] = {}

    def __call__(self, path: Path) -> Span:
        space = _SPACE.match(self.source.text, self.start)
        start = offset = space.end() if space else self.start
        end = start + 1
        for key in path:
            if (member := member_at(self.source.text, offset, key, self.members)) is None:
                break
            start, offset, end = member
        return Span(self.source, start, end)


def member_at(text: str, offset: int, key: str | int, scanned: dict[int, Members]) -> Member | None:
    """One member of the value at an offset. `scanned` keeps those of the containers that had to be scanned whole."""
    if offset not in scanned:
        # Most often a scalar is wanted, and only a few other scalars come before it.
        start = text.find(f'"{key}"', offset, offset + _NEAR)
        field = start > 0 and _SCALAR_FIELDS.fullmatch(text, offset, start) and _FIELD.match(text, start)
        if field and field[2] and field[1] == key and "\\" not in field[1]:
            return start, field.start(2), field.end()
        scanned[offset] = members_at(text, offset)
    return scanned[offset].get(key)


class _EncodedLocator(JsonLocator):
    """The bytes become text only if a place in it is needed."""

    def __init__(self, data: bytes, name: str) -> None:
        self.data, self.name, self.start, self.members = data, name, 0, {}

    @cached_property
    def source(self) -> Source:  # type: ignore[override]
        data, self.data = self.data, b""
        return decode(data, self.name)


def members_at(text: str, offset: int) -> Members:
    """The members of the value that starts at an offset of valid JSON."""
    members: Members = {}
    end = offset + 1
    if text[offset] == "{":
        while field := _FIELD.match(text, end):
            key, start, (value_start, end) = field[1], field.start(1) - 1, field.span(2)
            if end == value_start:
                end = scan(text, value_start)[1]
            members[scan(text, start)[0] if "\\" in key else key] = start, value_start, end
    elif text[offset] == "[":
        while item := _ITEM.match(text, end):
            start, end = item.span(1)
            if end == start:
                end = scan(text, start)[1]
            members[len(members)] = start, start, end
    return members
