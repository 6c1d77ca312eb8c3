"""The screen of a check: which rows may break its schema or one of its rules."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.engine.columns.cells import Reader
from groundrules.engine.columns.expressions import Evaluator, Translator
from groundrules.engine.columns.needs import breach
from groundrules.engine.columns.query import Query
from groundrules.engine.columns.validity import is_valid
from groundrules.engine.columns.values import Known, Mask, Value, any_of, as_expr, negated
from groundrules.engine.language.types import Type
from groundrules.engine.program.model import TypedCheck


def opened(frame: Frame, type: Type, python: Evaluator) -> tuple[Translator, Value]:
    """A translator over a frame, and the frame's row. Rows that may not be of the type are in doubt."""
    reader = Reader(frame, Query(frame.data.lazy().with_row_index("row"), frame.data.height))
    row = reader.row()
    reader.query.doubt(negated(is_valid(reader, row, type)))
    return Translator(reader, python, {}), row


def give_inputs(translator: Translator, check: TypedCheck, inputs: Sequence[Any]) -> None:
    for variable, value in zip(check.variables.values(), inputs, strict=True):
        translator.bind(variable, Known(value))


def is_suspect(translator: Translator, masks: Sequence[Mask]) -> pl.Expr:
    return as_expr(any_of([*masks, translator.query.in_doubt])).fill_null(True)


def suspects(check: TypedCheck, inputs: Sequence[Any], frame: Frame, python: Evaluator) -> pl.Series:
    """Where each row is an artifact, whether a row may have a finding."""
    translator, row = opened(frame, check.doc.type, python)
    give_inputs(translator, check, inputs)
    translator.bind(check.doc, row)
    for variable, value in check.lets:
        translator.bind(variable, translator.value(value))
    masks = [translator.exists(rule.loops, breach(rule)) for rule in check.rules]
    for when, value in check.summary.values():
        # Only a failure matters here, since it is a finding.
        with translator.query.where(translator.truth(when)):
            translator.value(value)
    return translator.query.run(is_suspect(translator, masks))[0]
