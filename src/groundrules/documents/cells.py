"""The value of a cell, whose text does not say what type it has."""

import math
import re
from collections.abc import Callable
from typing import Any

from groundrules.documents.columns import Column
from groundrules.documents.numbers import read_number
from groundrules.errors import Fault

_TRUTHS = {"true": True, "false": False}
_ANSWERS = {**_TRUTHS, "yes": True, "no": False}
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(\.[0-9]+)?")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+([.,][0-9]+)?|(\.[0-9]+))([eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"([-+]?[1-9][0-9]{0,2}([.,'’ \xa0\u202f])[0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_CODE = re.compile(r"\+|-?0[0-9]")
_CONTINENTAL = re.compile(r"[-+−]?(?:[0-9. \xa0\u202f]+,[0-9]+|[0-9]{1,3}(?:\.[0-9]{3}){2,})")
_MOST_DIGITS = 1000


class Number(str):
    """The digits of a cell that a workbook holds as a number, so that its point is not in doubt."""


def is_number(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_continental(cell: str) -> bool:
    """Whether a number may come from where the comma marks decimals, and the point thousands."""
    return bool(_CONTINENTAL.fullmatch(cell))


def cell_reader(column: Column, points_may_group: Callable[[], bool]) -> Callable[[str], Any]:
    """Reads a column's cells as the type that it wants. One that does not fit stays text, for the schema to report.

    Where text is only one of the choices, a cell that reads as a number or as `true` is that, as it would be in JSON.
    """
    shape = column.shape
    takes_text, takes_numbers = "string" in shape.kinds, "number" in shape.kinds
    takes_fractions = takes_numbers and shape.has_fractions
    words = {} if "boolean" not in shape.kinds else _TRUTHS if takes_text else _ANSWERS
    if not takes_numbers and not words:
        return str

    def number(cell: str) -> float | None:
        plain = _PLAIN.fullmatch(cell)
        if plain and not plain[1]:
            return int(cell)
        if takes_text and (not takes_fractions or _CODE.match(cell)):
            return None
        if takes_text and not column.known:
            # The schema asks nothing of this column, so nothing in it is an error.
            return read_number(cell) if plain else None
        if plain and (len(plain[1]) != len(".500") or isinstance(cell, Number)):
            return read_number(cell)
        ambiguous = _AMBIGUOUS.fullmatch(cell := cell.replace("−", "-"))
        if ambiguous and (ambiguous[1] == "," or not takes_fractions or points_may_group()):
            message = f"`{cell}` is ambiguous: `{ambiguous[1]}` may mark thousands or decimals"
            raise Fault(message, help="remove the mark, or add a fourth decimal")
        return read_number(cell) if ambiguous else _written_number(cell)

    def read(cell: str) -> Any:
        if takes_numbers and not cell[:1].isalpha() and (value := number(cell)) is not None:
            return value
        return words.get(cell.lower(), cell)

    return read


def _written_number(cell: str) -> float | None:
    grouped = _GROUPED.fullmatch(cell)
    digits = grouped[1].replace(grouped[2], "") + (grouped[3] or "") if grouped else cell
    if not (decimal := _DECIMAL.fullmatch(digits)):
        return None
    if not decimal.lastindex and len(digits) < _MOST_DIGITS:
        return int(digits)
    if decimal.lastindex and math.isfinite(value := read_number(digits.replace(",", "."))):
        return value
    raise Fault(f"`{cell[:40]}` is not a number that JSON can hold")
