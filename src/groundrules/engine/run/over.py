"""`over`: a decision or a check on a table of pandas, Polars or Arrow."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.frames.frame import Frame
from groundrules.documents.frames.libraries import like, to_polars
from groundrules.documents.values import Path, pointer
from groundrules.engine.language.slots import InputsRow, accept_inputs
from groundrules.engine.run.check import BoundCheck
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.report import Repair, Report
from groundrules.engine.run.screening import Screening, Selection
from groundrules.engine.run.verdicts import group_rows, spread, verdict_table
from groundrules.errors import Fault, InputError, listing


def _frame(table: Any, shape: Shape) -> Frame:
    try:
        return Frame.of(to_polars(table), shape)
    except Fault as fault:
        raise InputError(fault.sentence) from None


def check_over(bound: BoundCheck, table: Any) -> Report:
    shape = bound.check.doc_type
    report = _as_list(bound, _frame(table, shape.item)) if wants_array(shape) else _by_row(bound, _frame(table, shape))
    report.value = table
    return report


def _as_list(bound: BoundCheck, frame: Frame) -> Report:
    selection = Selection(Screening.of(bound))
    positions = selection.add(frame).arg_true()
    rows = dict(zip(positions, frame.take(positions).rows(), strict=True))
    [is_new] = selection.more(list(rows.values()), frame.data.height)
    rows.update(zip(is_new.arg_true(), frame.take(is_new.arg_true()).rows(), strict=True))
    in_order = sorted(rows)
    report, has_fixes = selection.report([rows[position] for position in in_order], in_order)
    if has_fixes:
        report._repair = lambda: bound.as_it_stands(frame.rows()).repair
    return report


def _by_row(bound: BoundCheck, frame: Frame) -> Report:
    positions = Screening.of(bound).suspects(frame).arg_true()
    picked = frame.take(positions)
    # A document is taken as it is, where any other value is first copied to see that it is JSON.
    rows = map(Document, picked.rows()) if picked.is_json else picked.rows()
    reports = dict(zip(positions.to_list(), map(bound.as_it_stands, rows), strict=True))
    report = _joined(reports)
    if any(each._repair for each in reports.values()):
        report._repair = partial(_repair, frame, reports)
    return report


def _joined(reports: Mapping[int, Report]) -> Report:
    findings = [each.moved(partial(_in_row, row)) for row, report in reports.items() for each in report.findings]
    return Report(findings, {}, None)


def _in_row(row: int, path: Path) -> Path:
    return (row, *path)


def _repair(frame: Frame, reports: Mapping[int, Report]) -> Repair | None:
    repairs = {row: report.repair for row, report in reports.items() if report.repair}
    after = _joined({**reports, **{row: repair.report for row, repair in repairs.items()}})
    after.value = [repairs[row].report.value if row in repairs else value for row, value in enumerate(frame.rows())]
    fixes = [fix._replace(pointer=pointer((row,)) + fix.pointer) for row in repairs for fix in repairs[row].fixes]
    return Repair(fixes, after) if repairs else None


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
