"""From a program's own objects to private copies that hold only what JSON can."""

import gc
import json
import re
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date, datetime, time, timedelta
from decimal import Context, Decimal
from enum import Enum
from numbers import Rational, Real
from typing import Any
from uuid import UUID

import jiter
import orjson
import pydantic_core

from groundrules.documents.numbers import LongNumber, read_number, shortest
from groundrules.documents.python_times import StandIn, duration_text, stand_in_for
from groundrules.documents.values import MAX_DEPTH, OWN_IDENTITY, TOO_DEEP, Path, follow, too_deep

_PLAIN = OWN_IDENTITY | {bool, dict, list}
# Two patterns, since `re` is ten times as fast when one starts with a fixed character.
_WHOLE_FLOAT, _EXPONENT = re.compile(rb"\.0\b"), re.compile(rb"e[+\d](?<=\de.)")
_ONLY_PLAIN = orjson.OPT_PASSTHROUGH_SUBCLASS | orjson.OPT_PASSTHROUGH_DATETIME | orjson.OPT_PASSTHROUGH_DATACLASS
_DUMPED_AS_TEXT = (Decimal, datetime, time, timedelta)


class NotJson(ValueError):
    """A Python value that JSON cannot hold, and the path to it."""

    def __init__(self, message: str, path: Path = ()) -> None:
        super().__init__(message)
        self.path = path


def plain(value: Any, refused: Callable[[Any], Iterable[Path]] | None = None) -> Any:
    """A private copy made of dicts, lists and scalars alone. A `Decimal` or a NumPy scalar is a number.

    `refused` says where a schema does not take the copy. A Python object there gets its second form, if it has one.
    """
    copy, data, was_plain = _copied(value)
    if too_deep(copy, data):
        raise NotJson(TOO_DEEP)
    if was_plain:
        return copy
    forms = [_restored(copy, value, _first_form)]
    # Mending one alternative of a union can bring more of it to light.
    while refused and (paths := list(refused(forms[0]))):
        if not _take_over(forms, [_restored(copy, value, _second_form)], [(0, *path) for path in paths]):
            break
    return forms[0]


def _copied(value: Any) -> tuple[Any, bytes, bool]:
    """A copy made through JSON, that JSON, and whether the value held nothing that JSON loses."""
    try:
        data = orjson.dumps(value, option=_ONLY_PLAIN)
        # Strings cannot change, so a list of them, as records often are, needs no new ones.
        if type(value) is list and data.startswith(b'["') and {*map(type, value)} == {str}:
            return value.copy(), data, True
        copy = orjson.loads(data)
        # orjson writes NaN as null.
        if b"null" not in data or copy == value:
            return copy, data, True
    except (TypeError, ValueError):
        pass
    try:
        data = _encoded(value)
        return jiter.from_json(data), data, False
    except RecursionError:
        raise NotJson(TOO_DEEP) from None
    except ValueError as error:
        raise NotJson(TOO_DEEP) if "recursion limit" in str(error) else _not_json(value, ()) from None


def _take_over(target: Any, source: Any, paths: list[Path]) -> bool:
    """Copies the strings at some paths, and says whether that changed anything."""
    has_changed = False
    for path in paths:
        text, parent = follow(source, path), follow(target, path[:-1])
        if isinstance(text, str) and type(text) is not type(parent[path[-1]]):
            parent[path[-1]], has_changed = text, True
    return has_changed


def _is_plain(value: Any) -> bool:
    """Whether a value has only Python's own JSON types, and is nested within the limit."""
    level = [value]
    for _ in range(MAX_DEPTH):
        if not _PLAIN.issuperset(map(type, level)):
            return False
        if not (level := gc.get_referents(*level)):
            return True
    return False


def _restored(copy: Any, value: Any, form: Callable[[Any, Any], Any]) -> Any:
    """Put back what JSON lost. `form` takes the copy of a scalar and the Python object that it was made from."""
    if type(value) in OWN_IDENTITY:
        return copy
    if _is_model(value):
        return _restored(copy, value.model_dump(by_alias=True, warnings=False), form)
    if is_dataclass(value):
        value = _fields(value)
    if isinstance(value, Mapping) and type(copy) is dict and len(value) == len(copy):
        return {key: _restored(copy[key], item, form) for key, item in zip(copy, value.values(), strict=True)}
    if isinstance(value, list | tuple | deque) and type(copy) is list and len(value) == len(copy):
        return [_restored(each, item, form) for each, item in zip(copy, value, strict=True)]
    if isinstance(value, set | frozenset) and type(copy) is list:
        # A set's two dumps may differ in order.
        items = {pydantic_core.to_jsonable_python(item): item for item in value if isinstance(item, _DUMPED_AS_TEXT)}
        return [form(each, items.get(each)) if isinstance(each, str) else each for each in copy]
    return form(copy, value)


def _first_form(copy: Any, value: Any) -> Any:
    """A number keeps all its digits, though a model dumps a decimal as text."""
    if isinstance(value, LongNumber | StandIn):
        return value
    # A model's own serializer may have written it in another way, such as with a currency.
    if isinstance(value, timedelta) and isinstance(copy, str) and copy.startswith(("P", "-P")):
        return duration_text(value)
    if isinstance(value, Decimal):
        is_number = not isinstance(copy, str) or (copy == str(value) and value.is_finite() and value.adjusted() < 308)
        if is_number:
            return int(value) if str(value).lstrip("-").isdigit() else read_number(str(value))
    return copy


def _second_form(copy: Any, value: Any) -> Any:
    """A model's decimal stays text, and a time that RFC 3339 cannot write passes for one that it can."""
    if isinstance(value, datetime | time) and value.tzinfo is None and isinstance(copy, str):
        return StandIn(copy, f"{copy}Z")
    if isinstance(value, timedelta) and _first_form(copy, value) == duration_text(value):
        return stand_in_for(value)
    return value if isinstance(value, StandIn) else copy


def for_validator(value: Any) -> Any:
    """A value for a library that knows `Decimal`, and neither `LongNumber` nor `StandIn`."""
    if isinstance(value, StandIn):
        return value.valid
    if isinstance(value, LongNumber):
        return Context(prec=100).divide(value.numerator, value.denominator)
    if _is_plain(value):
        return value
    if isinstance(value, dict):
        return {key: for_validator(item) for key, item in value.items()}
    return list(map(for_validator, value)) if isinstance(value, list) else value


def as_result(value: Any) -> Any:
    """A private copy for a caller to keep, with each number in its shortest form."""
    copy, data, _ = _copied(value)
    if _WHOLE_FLOAT.search(data) or _EXPONENT.search(data):
        return json.loads(data, parse_float=lambda text: shortest(float(text)))
    return copy


def _encoded(value: Any) -> bytes:
    try:
        return json.dumps(value, ensure_ascii=False, check_circular=False, allow_nan=False, default=_dumped).encode()
    except TypeError as error:
        raise ValueError(error) from None


def _not_json(value: Any, path: Path) -> NotJson:
    if _is_model(value):
        with suppress(ValueError):
            value = _dumped(value)
    members = value.items() if isinstance(value, Mapping) else ()
    for key, member in enumerate(value) if isinstance(value, list | tuple) else members:
        try:
            _encoded(member)
        except ValueError:
            return _not_json(member, (*path, key))
    is_number = isinstance(value, Real | Decimal) and not isinstance(value, Rational)
    what = f"`{value}`" if is_number else f"this Python `{type(value).__name__}`"
    return NotJson(f"{what} is not a JSON value", path)


def _is_model(value: Any) -> bool:
    return hasattr(value, "model_dump") and not isinstance(value, type)


def _dumped(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if _is_model(value):
        try:
            return value.model_dump(mode="json", by_alias=True, fallback=_dumped)
        except Exception as error:
            raise ValueError(type(value)) from error
    if isinstance(value, timedelta):
        return duration_text(value)
    if isinstance(value, Decimal):
        return int(value) if str(value).lstrip("-").isdigit() else float(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, date | time | UUID):
        return pydantic_core.to_jsonable_python(value)
    if is_dataclass(value) and not isinstance(value, type):
        return _fields(value)
    if type(value).__module__ == "numpy":
        return _from_numpy(value)
    raise ValueError(type(value))


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def _from_numpy(value: Any) -> Any:
    if value.ndim:
        return list(value)
    if value.dtype.kind in "mM":
        # For nanoseconds, or a length in months, `item` gives a bare count.
        moment = (value.astype(f"{value.dtype.kind}8[us]") if "ns" in value.dtype.name else value).item()
        if isinstance(moment, int):
            raise ValueError(type(value))
        return moment
    # A `float32` stands for the decimal that it prints, and widening it would add digits.
    return float(str(value)) if value.dtype.kind == "f" else value.item()
