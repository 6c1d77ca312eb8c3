"""What a schema's `minimum`, `pattern` and the like ask of a number or a string."""

from functools import lru_cache
from typing import Any

import z3

from groundrules.analysis.solver.comparisons import ORDERS
from groundrules.analysis.solver.logic import Truth
from groundrules.analysis.solver.world import World, real
from groundrules.engine.language.types import Limits
from groundrules.schemas.keywords import BOUNDS
from groundrules.schemas.validator import Schema


def meets(world: World, number: Any, keyword: str, limit: float) -> Truth:
    if keyword in BOUNDS:
        return ORDERS[BOUNDS[keyword]](number, world.term(limit))
    return z3.IsInt(real(number) / real(world.term(limit)))


def admits(limits: Limits, value: Any) -> bool:
    return not limits or _schema(limits).is_valid(value)


@lru_cache(maxsize=256)
def _schema(limits: Limits) -> Schema:
    return Schema({"allOf": [True, *({keyword: limit} for keyword, limit in limits if keyword != "unmodelled")]})
