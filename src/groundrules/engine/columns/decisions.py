"""The screen of a decision: which rows surely get the same verdict, so that Python need decide only one of them."""

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.engine.columns import MOST_RULES, numbers
from groundrules.engine.columns.checks import is_suspect, opened
from groundrules.engine.columns.expressions import Evaluator, Translator
from groundrules.engine.columns.values import (
    NOTHING,
    Cells,
    Estimate,
    Fields,
    Known,
    Mask,
    Untranslatable,
    all_of,
    as_expr,
    negated,
)
from groundrules.engine.language.tree import Const
from groundrules.engine.language.types import NEVER, Record, Type
from groundrules.engine.program.model import Branch, TypedDecision

_BITS = 16


class Computed(NamedTuple):
    """An output that a branch computes from the row."""

    name: str
    cells: pl.Series
    """Null wherever that branch is not taken."""
    is_taken: pl.Series


class Sorted(NamedTuple):
    is_in_doubt: pl.Series
    branches: list[pl.Series]
    """Rows that agree in these take the same branches."""
    computed: list[Computed]


def sort_rows(decision: TypedDecision, shared: Mapping[str, Any], frame: Frame, python: Evaluator) -> Sorted:
    """`shared` are valid inputs that are the same for all rows."""
    if len(decision.rules) > MOST_RULES:
        return Sorted(pl.repeat(True, frame.data.height, eager=True), [], [])
    slots = {name: slot for name, slot in decision.inputs.items() if name not in shared}
    required = frozenset(name for name, slot in slots.items() if not slot.optional)
    type = Type([Record({name: slot.type for name, slot in slots.items()}, required, NEVER)])
    translator, row = opened(frame, type, python)
    assert isinstance(row, Fields)
    for name, variable in decision.variables.items():
        translator.bind(variable, Known(shared[name]) if name in shared else row.members.get(name, NOTHING))
    taken = _taken(translator, decision)
    outputs = [each for branch, is_taken in taken for each in _outputs(translator, branch, is_taken)]
    masks = [as_expr(is_taken) for _, is_taken in taken]
    if decision.hit == "first":
        keys = [_first_of(masks)]
    else:
        keys = [_bits(masks[start : start + _BITS]) for start in range(0, len(masks), _BITS)]
    parts = [part for _, cells, is_taken in outputs for part in (pl.when(is_taken).then(cells), is_taken)]
    is_in_doubt, *columns = translator.query.run(
        is_suspect(translator, [each.is_null() for each in masks]), *keys, *parts
    )
    rest = columns[len(keys) :]
    computed = [Computed(name, *pair) for (name, *_), *pair in zip(outputs, rest[::2], rest[1::2], strict=True)]
    return Sorted(is_in_doubt, columns[: len(keys)], computed)


def _first_of(masks: Sequence[pl.Expr]) -> pl.Expr:
    position = pl.lit(len(masks), pl.UInt16)
    for number, mask in reversed(list(enumerate(masks))):
        position = pl.when(mask).then(pl.lit(number, pl.UInt16)).otherwise(position)
    return position


def _bits(masks: Sequence[pl.Expr]) -> pl.Expr:
    bits = (pl.when(mask).then(pl.lit(2**bit, pl.UInt16)).otherwise(0) for bit, mask in enumerate(masks))
    return reduce(operator.or_, bits)


def _taken(translator: Translator, decision: TypedDecision) -> Sequence[tuple[Branch, Mask]]:
    """Each branch, with the rows that take it."""
    query, taken = translator.query, list[tuple[Branch, Mask]]()
    is_open: Mask = True
    for rule in decision.every_rule:
        is_tried = is_open if decision.hit == "first" or rule is decision.otherwise else True
        for branch in rule.branches:
            with query.where(is_tried):
                is_taken = _held(translator, all_of([is_tried, translator.truth(branch.when)]))
            taken.append((branch, is_taken))
            is_tried = all_of([is_tried, negated(is_taken)])
            is_open = _held(translator, all_of([is_open, negated(is_taken)]))
    return taken


def _held(translator: Translator, mask: Mask) -> Mask:
    return mask if isinstance(mask, bool) else translator.query.held(mask)


def _outputs(translator: Translator, branch: Branch, is_taken: Mask) -> list[tuple[str, pl.Expr, pl.Expr]]:
    if isinstance(branch.out, Const):
        return []
    with translator.query.where(is_taken):
        out = translator.value(branch.out)
        with suppress(Untranslatable):
            if isinstance(out, Fields):
                exact = {k: numbers.settled(v) if isinstance(v, Estimate) else v for k, v in out.members.items()}
                if all(isinstance(value, Cells | Known) for value in exact.values()):
                    return [(k, v.expr, as_expr(is_taken)) for k, v in exact.items() if isinstance(v, Cells)]
        translator.query.doubt(not isinstance(out, Known))
    return []
