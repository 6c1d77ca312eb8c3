"""What a check says about an artifact."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from groundrules.documents.substrings import Substring
from groundrules.documents.values import Path, pointer
from groundrules.engine.run.fixes import Fix
from groundrules.errors import Span

FAILURE = "rule_failure"


Where = tuple[Path, str, Span | None]
"""A place in an artifact as a path, as a JSON Pointer, and in its text."""


def where_in(locate: Callable[[Path], Span | None], path: Path) -> Where:
    return path, pointer(path), locate(path)


class Related(NamedTuple):
    """Another place that a finding is about. `label` says what is there."""

    label: str
    path: Path
    pointer: str
    span: Span | None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None


class Finding:
    """One thing found. `pointer` is a JSON Pointer; `line` is known if the artifact came from text."""

    __slots__ = ("_at", "_others", "_relate", "_where", "data", "message", "rule", "severity")

    def __init__(
        self,
        rule: str,
        severity: str,
        message: str,
        data: dict[str, Any],
        at: Any,
        where: Callable[[Any], Where],
        others: Any = (),
        relate: Callable[[Any], list[Related]] = list,
    ) -> None:
        self.rule = rule
        self.severity = severity
        self.message = message
        self.data = data
        # Most findings are only counted, so a place is worked out when it is asked for.
        self._at = at
        self._where = where
        self._others = others
        self._relate = relate

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and self._in_any_text() == other._in_any_text()

    def _in_any_text(self) -> tuple[Any, ...]:
        related = [(each.label, each.pointer) for each in self.related]
        return self.rule, self.severity, self.message, self.pointer, self.data, related

    def __repr__(self) -> str:
        return f"Finding({', '.join(f'{key}={value!r}' for key, value in self.as_json().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Finding, (self.rule, self.severity, self.message, self.data, self._where(self._at), tuple, self.related)

    @property
    def where(self) -> Where:
        return self._where(self._at)

    @property
    def path(self) -> Path:
        return self._where(self._at)[0]

    @property
    def pointer(self) -> str:
        return self._where(self._at)[1]

    @property
    def span(self) -> Span | None:
        return self._where(self._at)[2]

    @property
    def line(self) -> int | None:
        return span.line if (span := self.span) else None

    @property
    def column(self) -> int | None:
        return span.column if (span := self.span) else None

    @property
    def related(self) -> list[Related]:
        return self._relate(self._others) if self._others else []

    @property
    def is_failure(self) -> bool:
        """Whether the rule could not be run, rather than found something."""
        return FAILURE in self.data

    @property
    def in_full(self) -> str:
        """One line that needs no source text beside it."""
        return f"{self.severity} {self.rule} at `{self.pointer}`: {self.message}"

    def moved(self, move: Callable[[Path], Path]) -> "Finding":
        """The same finding in a larger artifact, where its path is another."""
        # It keeps nothing of the smaller one alive, since a table may give a great many findings.
        path, _, span = self.where
        where = (path := move(path)), pointer(path), span
        others = self._others and [
            Related(label, move(at), pointer(move(at)), span) for label, at, _, span in self.related
        ]
        return Finding(self.rule, self.severity, self.message, self.data, where, tuple, others)

    def as_json(self) -> dict[str, Any]:
        _, pointer, span = self._where(self._at)
        written: dict[str, Any] = {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "pointer": pointer,
            "line": span and span.line,
            "data": self.data,
        }
        if type(span) is Substring:
            written["column"] = span.column
        if self._others and (related := self.related):
            written["related"] = [{"label": each.label, "pointer": each.pointer, "line": each.line} for each in related]
        return written


class Repair(NamedTuple):
    """The fixes that were made, and the report on the copy that they gave."""

    fixes: list[Fix]
    report: "Report"


@dataclass
class Report:
    """The findings on one artifact. `value` is a copy of it as it was read, or `None` if it could not be."""

    findings: list[Finding]
    summary: dict[str, Any]
    value: Any = field(repr=False)
    _repair: Callable[[], Repair | None] | None = field(default=None, repr=False, compare=False)
    rounds: Sequence[Sequence[Fix]] = field(default=(), repr=False, compare=False)
    """In the report on a repaired copy, the fixes that gave it, round by round."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def ok(self) -> bool:
        """Whether no finding is an error."""
        return not any(finding.severity == "error" for finding in self.findings)

    @cached_property
    def repair(self) -> Repair | None:
        return self._repair() if self._repair else None

    @property
    def fixed(self) -> Any:
        """The repaired copy, or `None` if no finding has a fix."""
        return self.repair.report.value if self.repair else None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "repair": self.repair, "_repair": None}
