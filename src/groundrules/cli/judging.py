"""The job that `check` and `validate` run over each artifact."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from groundrules.cli import streaming
from groundrules.cli.output.reports import Format
from groundrules.cli.output.writer import emit
from groundrules.cli.streaming import ColumnJob, Tally
from groundrules.documents.document import Document, wants_array
from groundrules.documents.lines import Keep
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.types import Type
from groundrules.engine.run.check import BoundCheck
from groundrules.engine.run.report import Report
from groundrules.engine.run.slim import SlimCheck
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
        return "".join(self.rendered(file, document, self.judge(document), tally))

    def in_pieces(self, file: str, document: Document, tally: Tally) -> Iterable[str]:
        return self.rendered(file, document, self.judge(document), tally)

    def for_one_file(self) -> tuple[Self, Keep | None]:
        if self.format.shows_values or not isinstance(self.judge, BoundCheck) or not wants_array(self.shape):
            return self, None
        slim, job = SlimCheck(self.judge), copy(self)
        job.judge = slim
        return job, slim.keep

    def by_columns(self) -> ColumnJob | None:
        if not self.may_skip_rows():
            return None
        from groundrules.cli.columns import checking
        from groundrules.engine.run.screening import Screening

        screening = Screening.of(self.judge) if isinstance(self.judge, BoundCheck) else Screening.of_schema(self.schema)
        return checking(self, self.rendered, screening)

    def may_skip_rows(self) -> bool:
        """Whether the output can be written without judging every row. Polars is large, and slow to start."""
        if self.format.shows_values:
            return False
        if not isinstance(self.judge, BoundCheck):
            return True
        from groundrules.engine.columns.needs import ListNeeds

        check = self.judge.check.typed
        if wants_array(self.shape):
            return not ListNeeds(check).is_every_row
        return not (self.format.shows_summaries and check.summary)

    def rendered(self, file: str, document: Document, report: Report, tally: Tally) -> Iterable[str]:
        tally["artifacts"] += 1
        if document.line is not None:
            tally["rows"] += 1
        if report.findings:
            if not self.format.subject.passes(report):
                tally["not_ok"] += 1
            for finding in report.findings:
                tally[finding.severity] += 1
        return self.format.pieces(file, document, report)

    def print(self, files: tuple[str, ...], jobs: int) -> Tally:
        tally = Tally()
        emit(self.format.whole(streaming.run(self, files, jobs, tally), tally))
        return tally
