"""Choosing what fits on the page, and writing it."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from groundrules.cli.output.page.sections import section
from groundrules.cli.output.reports import Format, Subject
from groundrules.cli.output.writer import without_commands
from groundrules.documents.document import MB, Document
from groundrules.engine.run.report import Report
from groundrules.errors import counted, printable
from groundrules.spec.model import SEVERITIES

_MOST_OF_A_KIND = 100
_MOST_CLEAN = 50
_ROOM_FOR_DETAILS = MB


class _Quota:
    """Admits the first findings of each rule and severity, and the first artifacts that have none.

    Each process sees its artifacts in order, so its own quota admits all that the page's does, and few more.
    """

    def __init__(self) -> None:
        self.seen: Counter[object] = Counter()

    def admits(self, rule: str, severity: str) -> bool:
        self.seen[rule, severity] += 1
        return self.seen[rule, severity] <= _MOST_OF_A_KIND

    def admits_clean(self) -> bool:
        self.seen[None] += 1
        return self.seen[None] <= _MOST_CLEAN


class Page(Format):
    shows_values = True

    def __init__(self, subject: Subject) -> None:
        self.subject, self.quota = subject, _Quota()

    def piece(self, file: str, document: Document, report: Report) -> str:
        """A line of JSON: how many findings of each kind there are, and a section if it may be shown."""
        if not report.findings and not self.quota.admits_clean():
            return ""
        shown = [finding for finding in report.findings if self.quota.admits(finding.rule, finding.severity)]
        counts = Counter((finding.rule, finding.severity) for finding in report.findings)
        piece: dict[str, Any] = {"file": file, "counts": [(*kind, count) for kind, count in counts.items()]}
        if shown or not report.findings:
            piece |= section(document, report, shown, self.subject.inputs)
        return json.dumps(piece) + "\n"

    def whole(self, pieces: Iterator[str], tally: Counter[str]) -> Iterator[str]:
        quota, room, rules, artifacts = _Quota(), _ROOM_FOR_DETAILS, Counter[str](), []
        for artifact in (json.loads(line) for piece in pieces for line in piece.splitlines()):
            severities = Counter[str]()
            for rule, severity, count in artifact["counts"]:
                rules[rule] += count
                severities[severity] += count
            findings = [each for each in artifact.get("findings", ()) if quota.admits(each["rule"], each["severity"])]
            if findings or (not severities and quota.admits_clean()):
                findings.sort(key=lambda each: (SEVERITIES.index(each["severity"]), each["line"] or 0))
                details = artifact["details"] if room > 0 else None
                room -= len(json.dumps(details))
                artifacts.append(artifact | {"findings": findings, "severities": severities, "details": details})
        artifacts.sort(key=lambda artifact: (artifact["ok"], not artifact["findings"]))
        facts = self.subject._asdict()
        yield _rendered(artifacts=artifacts, rules=rules, tally=tally, most_of_a_kind=_MOST_OF_A_KIND, **facts)


def _rendered(**values: Any) -> str:
    template, style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.html.j2", "page.css", "page.js")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, finalize=_visible
    )
    page = environment.from_string(template).render(
        **values, counted=counted, severities=SEVERITIES, style=Markup(style), script=Markup(script), hashed=_hashed
    )
    # In ASCII, the page is the same whatever the encoding of the terminal that it passes through.
    return without_commands(page.encode("ascii", "xmlcharrefreplace").decode(), "&#{};") + "\n"


def _hashed(code: str) -> Markup:
    return Markup(f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'")


def _visible(value: Any) -> Any:
    """Control characters are spelt out, so that text cannot hide or reorder what is round it."""
    if type(value) is not str:
        return value
    return "\n".join(map(printable, value.replace("\r\n", "\n").replace("\t", "    ").split("\n")))
