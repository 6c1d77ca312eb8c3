"""What `check` and `validate` say of each artifact, and of them all."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Styled, verdict
from groundrules.cli.output.json import json_text
from groundrules.cli.output.writer import Writer
from groundrules.documents.document import Document
from groundrules.documents.values import dotted, flat
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import Span, counted, shortened
from groundrules.spec.model import SEVERITIES

_SEVERITY = attrgetter("severity")
_FINDINGS_A_PIECE = 1000
_SUMMARY_WIDTH = 100
_SUMMARY_ROWS = 8
_OF_FORM = {
    "syntax": "The artifact can be read.",
    "schema": "The artifact meets its schema.",
    "enum_case": "A value of an `enum` has the schema's letter case.",
}


class Subject(NamedTuple):
    """What the artifacts are judged by. `says` is by rule."""

    name: str
    revision: Mapping[str, Any]
    about: str | None = None
    says: Mapping[str, str | None] = {}
    inputs: Mapping[str, Any] = {}
    fail_on: Set[str] = frozenset({"error"})

    def passes(self, report: Report) -> bool:
        return self.fail_on.isdisjoint(map(_SEVERITY, report.findings))


class Format:
    """Renders each report on its own, perhaps in another process, and then puts the pieces together."""

    shows_values = False
    """Whether it shows more of an artifact than the places of its findings."""
    shows_summaries = False
    """Whether it shows the summary of each row of a file."""

    def __init__(self, subject: Subject) -> None:
        self.subject = subject

    def pieces(self, file: str, document: Document, report: Report) -> Iterable[str]:
        """A long report comes a piece at a time, so that its text is never held whole."""
        raise NotImplementedError

    def whole(self, pieces: Iterator[str], tally: Counter[str]) -> Iterator[str]:
        return pieces


def report_format(format: str, subject: Subject, verbose: bool) -> Format:
    if format == "html":
        from groundrules.cli.output.page.page import Page  # Only this format waits for Jinja.

        return Page(subject)
    if format == "json":
        return _Data(writer_for(format), subject)
    return (_Reading if format == "text" else _Annotations)(writer_for(format), subject, verbose)


def fault_in_answer(document: Document) -> Span | None:
    """For a saved API message, the place in the model's own text that could not be read."""
    return document.answer.faults[0].span if document.answer and document.answer.faults else None


def diagnostic_of(finding: Finding, where: str, document: Document | None = None) -> Diagnostic:
    rule, message, (path, _, span) = finding.rule, finding.message, finding.where
    in_answer = fault_in_answer(document) if rule == "syntax" and document else None
    if rule == "schema" and path:
        message = f"`{dotted(path)}`: {message}"
    related = [(each.label, each.span) for each in others if each.span] if (others := finding.related) else ()
    return Diagnostic(finding.severity, message, span, where, rule, None, None, related, in_answer)


def _in_batches(findings: list[Finding]) -> Iterator[list[Finding]]:
    return (findings[start : start + _FINDINGS_A_PIECE] for start in range(0, len(findings), _FINDINGS_A_PIECE))


class _Data(Format):
    shows_summaries = True

    def __init__(self, writer: Writer, subject: Subject) -> None:
        super().__init__(subject)
        self.writer, self.revision = writer, subject.revision

    def pieces(self, file: str, document: Document, report: Report) -> Iterable[str]:
        is_long = len(report.findings) > _FINDINGS_A_PIECE
        findings = [] if is_long else [finding.as_json() for finding in report.findings]
        result = {"file": file, **self.revision, "ok": report.ok, "findings": findings, "summary": report.summary}
        if document.line is not None:
            result["line"] = document.line
        line = self.writer.render(result)
        return self.with_findings(line, report.findings) if is_long else [line]

    def with_findings(self, line: str, findings: list[Finding]) -> Iterator[str]:
        before, opening, after = line.partition('"findings":[')
        for number, batch in enumerate(_in_batches(findings)):
            yield "," if number else before + opening
            yield json_text([finding.as_json() for finding in batch])[1:-1]
        yield after


class _Annotations(Format):
    """Only the findings."""

    def __init__(self, writer: Writer, subject: Subject, verbose: bool) -> None:
        super().__init__(subject)
        self.writer, self.verbose = writer, verbose
        self.shown = SEVERITIES if verbose else ("error", "warning")

    def pieces(self, file: str, document: Document, report: Report) -> Iterable[str]:
        shown = [each for each in report.findings if each.severity in self.shown]
        return self.rendered(file, document, shown) if shown else ()

    def whole(self, pieces: Iterator[str], tally: Counter[str]) -> Iterator[str]:
        return self.writer.whole(pieces, {**self.subject.says, **_OF_FORM})

    def rendered(
        self, file: str, document: Document, findings: list[Finding], ending: Sequence[Block] = ()
    ) -> Iterable[str]:
        if len(findings) <= _FINDINGS_A_PIECE:
            return [self.writer.render(None, [*[diagnostic_of(each, file, document) for each in findings], *ending])]
        pieces = chain.from_iterable(self.rendered(file, document, batch) for batch in _in_batches(findings))
        return chain(pieces, [self.writer.render(None, ending)])


class _Reading(_Annotations):
    """The findings, worst first, then each file's verdict and summary, and at the end the totals."""

    def pieces(self, file: str, document: Document, report: Report) -> Iterable[str]:
        if document.line is not None and not report.findings:
            return ()
        shown = [each for each in report.findings if each.severity in self.shown]
        ending: list[Block] = []
        if len(shown) > 1:
            # Findings come rule by rule, and a stable sort keeps each rule's together.
            shown.sort(key=lambda each: SEVERITIES.index(each.severity))
        if document.line is None:
            counts = Counter(finding.severity for finding in report.findings)
            ending.append([Styled(file, "bold"), ": ", verdict(self.subject.passes(report)), self.counts(counts)])
            ending += [f"  {line}" for line in self.summary(report.summary)]
        if len(shown) + len(ending) > 1:
            ending.append("")
        return self.rendered(file, document, shown, ending)

    def whole(self, pieces: Iterator[str], tally: Counter[str]) -> Iterator[str]:
        yield from pieces
        if tally["artifacts"] > 1 or tally["rows"]:
            artifacts = counted(tally["artifacts"], "artifact")
            if tally["not_ok"]:
                artifacts = f"{tally['not_ok']:,} of {artifacts}"
            yield self.writer.render(None, [[f"{artifacts}: ", verdict(not tally["not_ok"]), self.counts(tally)]])

    def counts(self, counts: Counter[str]) -> str:
        parts = [counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
        if counts["info"]:
            parts.append(f"{counts['info']:,} info{'' if self.verbose else ' (-v shows them)'}")
        return "".join(f", {part}" for part in parts)

    def summary(self, summary: Mapping[str, Any]) -> Iterator[str]:
        for key, value in summary.items():
            line = f"{key}: {flat(value)}"
            if len(line) <= _SUMMARY_WIDTH or not value or not isinstance(value, dict | list):
                yield self.cut(line)
                continue
            if isinstance(value, dict):
                rows = [f"  {name}: {flat(item)}" for name, item in value.items()]
            else:
                rows = [f"  - {flat(item)}" for item in value]
            shown = rows if self.verbose else rows[:_SUMMARY_ROWS]
            yield f"{key}:"
            yield from map(self.cut, shown)
            if len(shown) < len(rows):
                yield f"  … and {len(rows) - len(shown):,} more"

    def cut(self, line: str) -> str:
        return line if self.verbose else shortened(line, _SUMMARY_WIDTH)
