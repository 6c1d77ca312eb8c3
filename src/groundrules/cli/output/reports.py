"""How `check` and `validate` print their reports."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from groundrules.cli.output.annotations import Annotation, sarif_log
from groundrules.cli.output.terminal import Painter
from groundrules.cli.streaming import Tally
from groundrules.documents.document import Document
from groundrules.documents.values import dotted, flat, to_json
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import counted, printable
from groundrules.spec.model import SEVERITIES

_SUMMARY_WIDTH = 100
_SUMMARY_ROWS = 8


class Subject(NamedTuple):
    """What the artifacts are judged by. `says` is by rule."""

    name: str
    revision: Mapping[str, Any]
    about: str | None = None
    says: Mapping[str, str | None] = {}
    inputs: Mapping[str, Any] = {}


class Format:
    """Renders each report on its own, perhaps in another process, and then puts the pieces together."""

    def __init__(self, subject: Subject, verbose: bool) -> None:
        self.subject, self.verbose = subject, verbose

    def piece(self, file: str, document: Document, report: Report) -> str:
        raise NotImplementedError

    def whole(self, pieces: Iterator[str], tally: Tally) -> Iterator[str]:
        return pieces


class Json(Format):
    def piece(self, file: str, document: Document, report: Report) -> str:
        result = {
            "file": file if file.isascii() else printable(file),
            **self.subject.revision,
            "ok": report.ok,
            "findings": [finding.as_json() for finding in report.findings],
            "summary": report.summary,
        }
        if document.line is not None:
            result["line"] = document.line
        return to_json(result) + "\n"


class Text(Format):
    def __init__(self, subject: Subject, verbose: bool) -> None:
        super().__init__(subject, verbose)
        self.paint = Painter.of(sys.stdout)

    def piece(self, file: str, document: Document, report: Report) -> str:
        shown = [finding for finding in report.findings if self.verbose or finding.severity != "info"]
        if document.line is not None and not shown:
            return ""
        lines = []
        # Findings come rule by rule, and a stable sort keeps each rule's together.
        for finding in sorted(shown, key=lambda finding: SEVERITIES.index(finding.severity)):
            lines.append(
                self.paint.diagnostic(finding.severity, message_of(finding), finding.span or file, finding.rule)
            )
        if document.line is None:
            counts = Counter(finding.severity for finding in report.findings)
            lines.append(f"{self.paint(printable(file), 'bold')}: {self.verdict(report.ok)}{self.counts(counts)}\n")
            lines += [f"  {printable(line)}\n" for line in self.summary(report.summary)]
        return "".join(lines) + "\n" * (len(lines) > 1)

    def whole(self, pieces: Iterator[str], tally: Tally) -> Iterator[str]:
        yield from pieces
        if tally["artifacts"] > 1 or tally["rows"]:
            failed = f"{tally['not_ok']:,} of " * bool(tally["not_ok"])
            yield f"{failed}{counted(tally['artifacts'], 'artifact')}: {self.verdict(not failed)}{self.counts(tally)}\n"

    def verdict(self, ok: bool) -> str:
        return self.paint("ok", "ok") if ok else self.paint("failed", "error")

    def counts(self, counts: Counter[str]) -> str:
        parts = [counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
        if counts["info"]:
            parts.append(f"{counts['info']:,} info{'' if self.verbose else ' (-v shows them)'}")
        return "".join(f", {part}" for part in parts)

    def summary(self, summary: Mapping[str, Any]) -> Iterator[str]:
        for key, value in summary.items():
            rows = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            if not rows or len(f"{key}: {flat(value)}") <= _SUMMARY_WIDTH:
                yield self.cut(f"{key}: {flat(value)}")
                continue
            lines = [self.cut(f"  {f'{name}:' if isinstance(name, str) else '-'} {flat(row)}") for name, row in rows]
            yield f"{key}:"
            yield from lines if self.verbose else lines[:_SUMMARY_ROWS]
            if not self.verbose and len(lines) > _SUMMARY_ROWS:
                yield f"  … and {len(lines) - _SUMMARY_ROWS:,} more"

    def cut(self, line: str) -> str:
        return line if self.verbose or len(line) <= _SUMMARY_WIDTH else f"{line[: _SUMMARY_WIDTH - 1]}…"


def message_of(finding: Finding) -> str:
    return f"`{dotted(finding.path)}`: " * bool(finding.rule == "schema" and finding.path) + finding.message


def _annotations(file: str, report: Report, verbose: bool) -> Iterator[Annotation]:
    shown = (finding for finding in report.findings if verbose or finding.severity != "info")
    return (Annotation(each.rule, each.severity, message_of(each), file, each.span) for each in shown)


class Github(Format):
    def piece(self, file: str, document: Document, report: Report) -> str:
        return "".join(map(Annotation.github, _annotations(file, report, self.verbose)))


class Sarif(Format):
    def piece(self, file: str, document: Document, report: Report) -> str:
        return "".join(map(Annotation.sarif, _annotations(file, report, self.verbose)))

    def whole(self, pieces: Iterator[str], tally: Tally) -> Iterator[str]:
        return sarif_log(pieces)


class Html(Format):
    def __init__(self, subject: Subject, verbose: bool) -> None:
        from groundrules.cli.page.page import Page  # Only this format waits for Jinja.

        super().__init__(subject, verbose)
        self.page = Page(subject.inputs)

    def piece(self, file: str, document: Document, report: Report) -> str:
        return self.page.piece(file, document, report)

    def whole(self, pieces: Iterator[str], tally: Tally) -> Iterator[str]:
        yield self.page.whole(pieces, tally=tally, **self.subject._asdict())


FORMATS: dict[str, type[Format]] = {"text": Text, "json": Json, "github": Github, "sarif": Sarif, "html": Html}
