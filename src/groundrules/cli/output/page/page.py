"""Choosing what fits on the page, and writing it."""

import json
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from groundrules.cli.output.page import markup
from groundrules.cli.output.page.quota import MOST_OF_A_KIND, Kind, Quota, ranks
from groundrules.cli.output.page.sections import Section
from groundrules.cli.output.reports import Format, Subject
from groundrules.cli.output.writer import without_commands
from groundrules.documents.document import MB, Document
from groundrules.engine.run.report import Report
from groundrules.errors import counted
from groundrules.spec.model import SEVERITIES

_MOST_ROWS_LISTED = 1000
_MOST_FINDINGS_UNFOLDED = 20
_ROOM_FOR_DETAILS = 2 * MB


@dataclass
class _Entry:
    """A line of the index: one artifact, or all the other `rows` of a file."""

    file: str
    line: int | None = None
    rows: int = 0
    counts: Counter[Kind] = field(default_factory=Counter)
    position: int = 0
    findings: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] | None = None
    has_section: bool = False
    is_open: bool = False

    @property
    def severities(self) -> Counter[str]:
        severities = Counter[str]()
        for (_, severity), count in self.counts.items():
            severities[severity] += count
        return severities

    @property
    def worst(self) -> int:
        return min((SEVERITIES.index(severity) for _, severity in self.counts), default=len(SEVERITIES))


class Page(Format):
    shows_values = True

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.quota, self.artifacts = Quota(), 0

    def pieces(self, file: str, document: Document, report: Report) -> list[str]:
        """A line of JSON: how many findings of each kind there are, and what may be shown."""
        self.artifacts += 1
        is_shown_clean = not report.findings and self.quota.admits_clean()
        if document.line is not None and not report.findings and not is_shown_clean:
            return [_clean_row(file)]
        kinds = [(finding.rule, finding.severity) for finding in report.findings]
        ranked = zip(report.findings, kinds, ranks(kinds), strict=True)
        shown = [(finding, rank) for finding, kind, rank in ranked if self.quota.admits(kind, rank, self.artifacts)]
        piece: list[Any] = [file, document.line, list(Counter(kinds).items()), [], None]
        if shown or is_shown_clean:
            section = Section(document, report, self.subject.inputs)
            piece[3:] = [section.finding(finding) | {"rank": rank} for finding, rank in shown], section.details()
        return [json.dumps(piece) + "\n"]

    def whole(self, pieces: Iterator[str], tally: Counter[str]) -> Iterator[str]:
        entries = sorted(_entries(pieces), key=lambda entry: (entry.worst, entry.rows > 0))
        sections = [entry for entry in entries if entry.has_section]
        room, findings = _ROOM_FOR_DETAILS, 0
        for entry in sections:
            entry.findings.sort(key=lambda each: (SEVERITIES.index(each["severity"]), each["line"] or 0))
            if room <= 0:
                entry.details = None
            room -= len(json.dumps(entry.details))
            findings += len(entry.findings)
            entry.is_open = entry is sections[0] or (bool(entry.findings) and findings <= _MOST_FINDINGS_UNFOLDED)
        rules = Counter[str]()
        for entry in entries:
            for (rule, _), count in entry.counts.items():
                rules[rule] += count
        facts = self.subject._asdict()
        yield _rendered(index=entries, artifacts=sections, shown=findings, rules=rules, tally=tally, **facts)


@lru_cache(maxsize=1)
def _clean_row(file: str) -> str:
    """Most rows have no finding, and are only counted. Their piece is the file's name."""
    return json.dumps(file) + "\n"


def _entries(pieces: Iterator[str]) -> list[_Entry]:
    """One for each file, and for the first rows of files that have an artifact a row."""
    quota, listed, rows_listed = Quota(), list[_Entry](), 0
    other_rows, other_counts = Counter[str](), defaultdict[str, Counter[Kind]](Counter)
    read = lru_cache(maxsize=1)(json.loads)
    for position, artifact in enumerate((read(line) for piece in pieces for line in piece.splitlines()), 1):
        if isinstance(artifact, str):
            other_rows[artifact] += 1
            continue
        file, line, counted_kinds, findings, details = artifact
        counts = {tuple(kind): count for kind, count in counted_kinds}
        findings = [each for each in findings if quota.admits(_kind(each), each["rank"], position)]
        has_section = bool(findings) if counts else quota.admits_clean()
        if has_section or line is None or (counts and rows_listed < _MOST_ROWS_LISTED):
            details = details if has_section else None
            listed.append(_Entry(file, line, 0, Counter(counts), position, findings, details, has_section))
            if line is not None:
                rows_listed += 1
        else:
            other_rows[file] += 1
            other_counts[file].update(counts)
    for entry in listed:
        entry.findings = [each for each in entry.findings if quota.has_room(_kind(each), each["rank"], entry.position)]
    return [*listed, *(_Entry(file, None, rows, other_counts[file]) for file, rows in other_rows.items())]


def _kind(finding: dict[str, Any]) -> Kind:
    return finding["rule"], finding["severity"]


def _rendered(**values: Any) -> str:
    template, style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html.j2", "page.css", "page.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_visible
    )
    environment.filters.update(words=markup.words, values=markup.values, message=markup.message)
    environment.globals.update(counted=counted, severities=SEVERITIES, most_of_a_kind=MOST_OF_A_KIND, hashed=_hashed)
    page = environment.from_string(template).render(**values, style=Markup(style), script=Markup(script)).lstrip()
    # In ASCII, the page is the same whatever the encoding of the terminal that it passes through.
    return without_commands(page.encode("ascii", "xmlcharrefreplace").decode(), "&#{};") + "\n"


def _hashed(code: str) -> Markup:
    return Markup(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'")


def _visible(value: Any) -> Any:
    return markup.visible(value) if type(value) is str else value
