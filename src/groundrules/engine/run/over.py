"""`over`: a decision or a check on a table of pandas, Polars or Arrow."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.frames.frame import Frame
from groundrules.documents.frames.libraries import like, to_polars
from groundrules.documents.values import pointer
from groundrules.engine.language.slots import InputsRow, accept_inputs
from groundrules.engine.run.check import BoundCheck
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.fixes import Fix
from groundrules.engine.run.report import Finding, Repair, Report
from groundrules.engine.run.screening import Screening, Selection
from groundrules.engine.run.verdicts import group_rows, spread, verdict_table
from groundrules.errors import Fault, InputError, listing

_ROWS_AT_ONCE = 10_000


def _frame(table: Any, shape: Shape) -> Frame:
    try:
        return Frame.of(to_polars(table, shape), shape)
    except Fault as fault:
        raise InputError(fault.sentence) from None


def check_over(bound: BoundCheck, table: Any) -> Report:
    shape = bound.check.doc_type
    report = _as_list(bound, _frame(table, shape.item)) if wants_array(shape) else _by_row(bound, _frame(table, shape))
    report.value = table
    return report


def _as_list(bound: BoundCheck, frame: Frame) -> Report:
    selection = Selection(Screening.of(bound))
    if selection.screen.plan.is_every_row:
        return bound.as_it_stands(Document(frame.rows()) if frame.is_json else frame.rows())
    positions = selection.add(frame).arg_true()
    rows = dict(zip(positions, frame.take(positions).rows(), strict=True))
    [is_new] = selection.more(list(rows.values()), frame.data.height)
    rows.update(zip(is_new.arg_true(), frame.take(is_new.arg_true()).rows(), strict=True))
    in_order = sorted(rows)
    picked = [rows[position] for position in in_order]
    report, has_fixes = selection.report(Document(picked) if frame.is_json else picked, in_order)
    if has_fixes:
        report._repair = lambda: bound.as_it_stands(frame.rows()).repair
    return report


def _by_row(bound: BoundCheck, frame: Frame) -> Report:
    positions = Screening.of(bound).suspects(frame).arg_true()
    report = Report([], {}, None)
    for row, own in _reports(bound, frame, positions):
        report.findings += _in_table(row, own)
        if own._repair and not report._repair:
            report._repair = partial(_repair, bound, frame, positions)
    return report


def _reports(bound: BoundCheck, frame: Frame, positions: pl.Series) -> Iterator[tuple[int, Report]]:
    for start in range(0, len(positions), _ROWS_AT_ONCE):
        picked = frame.take(some := positions.slice(start, _ROWS_AT_ONCE))
        # A document is taken as it is, where any other value is first copied to see that it is JSON.
        rows = map(Document, picked.rows()) if picked.is_json else picked.rows()
        yield from zip(some.to_list(), map(bound.as_it_stands, rows), strict=True)


def _in_table(row: int, report: Report) -> list[Finding]:
    return [finding.moved(lambda path: (row, *path)) for finding in report.findings]


def _repair(bound: BoundCheck, frame: Frame, positions: pl.Series) -> Repair | None:
    fixes, after = list[Fix](), Report([], {}, frame.rows())
    for row, report in _reports(bound, frame, positions):
        if repair := report.repair:
            fixes += [fix._replace(pointer=pointer((row,)) + fix.pointer) for fix in repair.fixes]
            after.value[row] = repair.report.value
        after.findings += _in_table(row, repair.report if repair else report)
    return Repair(fixes, after) if fixes else None


def decide_over(decision: Decision, table: Any, inputs: Mapping[str, Any]) -> Any:
    optional = {name: replace(slot, optional=True) for name, slot in decision.inputs.items() if name not in inputs}
    accepted = zip(decision.inputs, accept_inputs({**decision.inputs, **optional}, inputs), strict=True)
    shared = {name: value for name, value in accepted if name in inputs}
    frame = _frame(table, InputsRow(decision.inputs, shared))
    if twice := sorted(shared.keys() & {path[0] for path in frame.paths}):
        raise InputError(f"{listing(twice)} is both a column and an argument", twice[:1])
    groups = group_rows(decision, shared, frame, may_compute=True)
    results = []
    for position, row in zip(groups.firsts, frame.take(groups.firsts).rows(), strict=True):
        try:
            results.append(decision(**shared, **row))
        except InputError as error:
            raise InputError(f"row {position}: {error}", (position, *error.path), error.rule) from None
    return like(table, spread(verdict_table(decision, results), groups))
