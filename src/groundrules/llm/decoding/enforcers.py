"""Which of a check's rules a model can be held to, told before there are any inputs."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from groundrules.engine.language.types import Array, Record, Scalar, Type
from groundrules.engine.run.check import BoundCheck, Check
from groundrules.errors import InputError
from groundrules.llm.decoding.narrowing import Narrowing
from groundrules.llm.judging import is_prose

_DEEPEST = 4
_STAND_INS = {"string": "text", "number": 10, "date": "2026-01-31", "date-time": "2026-01-31T09:30:00Z"}


def enforcers(check: Check, examples: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """For each such rule, `schema` or else `grammar`. It goes by an example's inputs, or by stand-ins for them."""
    if is_prose(check.schema.json):
        return {}
    narrowing = Narrowing(check.schema.json, [_bound(check, examples)])
    held: dict[str, str] = {}
    with suppress(InputError):
        held = dict.fromkeys(narrowing.in_grammar()[1], "grammar")
    return held | dict.fromkeys(narrowing.in_schema()[1], "schema")


def _bound(check: Check, examples: Sequence[Mapping[str, Any]]) -> BoundCheck:
    for given in examples:
        if given.keys() == check.inputs.keys():
            with suppress(InputError):
                return check.bind(**given)
    return BoundCheck(check, [_stand_in(slot.given_type, _DEEPEST) for slot in check.inputs.values()])


def _stand_in(type: Type, depth: int) -> Any:
    match next((member for member in type.members if member.kind != "null"), None):
        case Scalar(values=values) if values:
            return max(values)
        case Scalar(kind=kind, limits=limits):
            formats = (value for keyword, value in limits if keyword == "format" and value in _STAND_INS)
            return _STAND_INS[next(formats, kind)]
        case Array(item=item):
            return [_stand_in(item, depth - 1)] if depth else []
        case Record(fields=fields) if depth:
            return {name: _stand_in(field, depth - 1) for name, field in fields.items()}
    return None
