"""Findings for CI: GitHub's workflow commands, and SARIF 2.1.0."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from groundrules.documents.values import to_json
from groundrules.errors import Span, printable


class Annotation(NamedTuple):
    rule: str
    severity: str
    message: str
    file: str
    span: Span | None

    def github(self) -> str:
        place: dict[str, Any] = {"file": _relative(self.file), "title": self.rule}
        if self.span:
            place |= {"line": self.span.line, "col": self.span.column}
        properties = (
            f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in place.items()
        )
        return f"::{self.severity.replace('info', 'notice')} {','.join(properties)}::{_escaped(self.message)}\n"

    def sarif(self) -> str:
        """One result, on one line."""
        path = Path(_relative(self.file))
        uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
        place: dict[str, Any] = {"artifactLocation": {"uri": uri}}
        if self.span:
            place["region"] = {"startLine": self.span.line, "startColumn": self.span.column}
        # In a SARIF message, braces make a placeholder and square brackets a link.
        text = printable(self.message).translate(str.maketrans({"{": "{{", "}": "}}", "[": r"\[", "]": r"\]"}))
        result = {
            "ruleId": self.rule,
            "level": self.severity.replace("info", "note"),
            "message": {"text": text},
            "locations": [{"physicalLocation": place}],
        }
        return to_json(result) + "\n"


def sarif_log(results: Iterable[str]) -> Iterator[str]:
    """A whole log around some lines of results, which are written as they come."""
    yield '{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"groundrules"}},'
    yield '"columnKind":"unicodeCodePoints","results":['
    separator = "\n"
    for lines in filter(None, results):
        yield separator + lines.removesuffix("\n").replace("\n", ",\n")
        separator = ",\n"
    yield "\n]}]}\n"


def _escaped(text: str) -> str:
    return "%0A".join(printable(line.replace("%", "%25")) for line in text.split("\n"))


def _relative(file: str) -> str:
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
