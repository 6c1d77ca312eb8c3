"""Comparing dates and times, which are strings with a `format`."""

from dataclasses import replace

from groundrules.engine.language.tree import Compare, Const, Logic, Node, Not
from groundrules.engine.language.types import BOOLEAN, NULL, Type
from groundrules.functions.dates import is_iso


def miswritten(type: Type, literal: Node, *, is_ordered: bool) -> str | None:
    """Dates are compared as text, so one that is written another way would silently give the wrong answer."""
    formats = {limit for member in type.declared.scalars for keyword, limit in member.limits if keyword == "format"}
    if isinstance(literal, Const) and formats in ({"date"}, {"date-time"}):
        for text in literal.value if isinstance(literal.value, list) else [literal.value]:
            # The start of a date, such as `2026-03`, sorts rightly among dates.
            endings = ["", "-01", "-01-01"] if is_ordered and formats == {"date"} else [""]
            if isinstance(text, str) and text and not any(is_iso(text + ending) for ending in endings):
                return text
    return None


def same_moment(left: Node, right: Node) -> Node | None:
    """Two times are equal where they are in order both ways, whatever their time zones."""
    sides = left, right
    others = [side for side in sides if not side.type.is_instant]
    if len(others) == 2 or any(side.type.kinds - {"null"} != {"string"} for side in sides):
        return None
    if others and not (isinstance(others[0], Const) and others[0].value):
        return None
    nulls = [Compare(BOOLEAN, "==", side, Const(NULL, None)) for side in sides if "null" in side.type.kinds]
    a, b = (replace(side, type=side.type.narrowed(lambda m: None if m.kind == "null" else m)) for side in sides)
    tests = *(Not(BOOLEAN, null) for null in nulls), Compare(BOOLEAN, "<=", a, b), Compare(BOOLEAN, ">=", a, b)
    same = Logic(BOOLEAN, "and", tests)
    return Logic(BOOLEAN, "or", (same, Logic(BOOLEAN, "and", tuple(nulls)))) if len(nulls) == 2 else same
