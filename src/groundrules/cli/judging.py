"""The job that `check` and `validate` run over each artifact."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from groundrules.cli import streaming
from groundrules.cli.output.reports import Format
from groundrules.cli.output.writer import emit
from groundrules.cli.streaming import ColumnJob, Tally
from groundrules.documents.document import Document
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.types import Type
from groundrules.engine.run.check import BoundCheck
from groundrules.engine.run.report import Report
from groundrules.schemas.validator import Schema


@dataclass
class Judging:
    """Judges artifacts and renders their reports."""

    schema: Schema
    judge: Callable[[Document], Report]
    """A bound check, or what judges by the schema alone."""
    format: Format
    read_as: str | None
    reads_replies = True

    @cached_property
    def shape(self) -> Type:
        return schema_type(self.schema.json)

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        return self.rendered(file, document, self.judge(document), tally)

    def by_columns(self) -> ColumnJob | None:
        from groundrules.cli.columns import checking
        from groundrules.engine.run.screening import Screening

        screening = Screening.of(self.judge) if isinstance(self.judge, BoundCheck) else Screening.of_schema(self.schema)
        return checking(self, self.format, self.rendered, screening)

    def rendered(self, file: str, document: Document, report: Report, tally: Tally) -> str:
        tally["artifacts"] += 1
        if document.line is not None:
            tally["rows"] += 1
        if report.findings:
            if not self.format.subject.passes(report):
                tally["not_ok"] += 1
            for finding in report.findings:
                tally[finding.severity] += 1
        return self.format.piece(file, document, report)

    def print(self, files: tuple[str, ...], jobs: int) -> Tally:
        tally = Tally()
        emit(self.format.whole(streaming.run(self, files, jobs, tally), tally))
        return tally
