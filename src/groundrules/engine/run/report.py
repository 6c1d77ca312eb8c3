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


class Finding:
    """One thing found. `pointer` is a JSON Pointer; `line` is known if the artifact came from text."""

    __slots__ = ("_at", "_where", "data", "message", "rule", "severity")

    def __init__(
        self, rule: str, severity: str, message: str, data: dict[str, Any], at: Any, where: Callable[[Any], Where]
    ) -> None:
        self.rule = rule
        self.severity = severity
        self.message = message
        self.data = data
        # Most findings are only counted, so a place is worked out when it is asked for.
        self._at = at
        self._where = where

    def __eq__(self, other: object) -> bool:
        anywhere = {"line": 0, "column": 0}
        return isinstance(other, Finding) and self.as_json() | anywhere == other.as_json() | anywhere

    def __repr__(self) -> str:
        return f"Finding({', '.join(f'{key}={value!r}' for key, value in self.as_json().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Finding, (self.rule, self.severity, self.message, self.data, self._where(self._at), tuple)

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
    def is_failure(self) -> bool:
        """Whether the rule could not be run, rather than found something."""
        return FAILURE in self.data

    @property
    def in_full(self) -> str:
        """One line that needs no source text beside it."""
        return f"{self.severity} {self.rule} at `{self.pointer}`: {self.message}"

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
