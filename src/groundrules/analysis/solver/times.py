"""Moments and times of day, which are numbers to the solver. Durations are left to the real engine."""

from typing import Any

from groundrules.analysis.solver.values import FAILED, Items, Number, Special, Symbol, Text, Value, choice, known
from groundrules.functions.conversions import Conversion


def moment(atom: Any, kind: str = "date-time") -> Number | None:
    """What an unknown string stands for, if its schema makes it a time of this kind."""
    if isinstance(atom, Text) and atom.moment is not None and (("format", "time") in atom.limits) == (kind == "time"):
        return Number(atom.moment)
    return None


def converted(conversion: Conversion, atom: Any) -> Value | None:
    """`None` if it cannot be told."""
    if not isinstance(atom, Symbol):
        try:
            return known(atom if isinstance(atom, Special) else conversion(atom))
        except ValueError:
            return known(FAILED)
    shape = conversion.shapes[conversion.top]
    if isinstance(atom, Text) and shape.kind:
        number = moment(atom, shape.kind)
        return None if number is None else known(number)
    if isinstance(atom, Items) and shape.item is not None:
        of_item, cells = Conversion(conversion.shapes, conversion.is_strict, shape.item), []
        for guard, cell in atom.cells:
            cases = [(inner, converted(of_item, each)) for inner, each in cell]
            if any(value is None for _, value in cases):
                return None
            cells.append((guard, choice((inner, value) for inner, value in cases if value)))
        return known(Items(cells, atom.more, atom.length, atom.claims, atom.trails))
    return known(atom) if isinstance(atom, Number) else None
