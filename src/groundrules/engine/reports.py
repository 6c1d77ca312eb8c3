"""What a check says about an artifact."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from groundrules.documents.values import Path
from groundrules.engine.fixes import Fix
from groundrules.errors import Span

FAILURE = "rule_failure"


@dataclass(slots=True)
class Finding:
    """One thing found. `pointer` is a JSON Pointer; `line` is known if the artifact came from text."""

    rule: str
    severity: str
    message: str
    pointer: str
    data: dict[str, Any]
    span: Span | None = field(default=None, repr=False, compare=False)
    path: Path = field(default=(), repr=False, compare=False)

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def is_failure(self) -> bool:
        """Whether the rule could not be run, rather than found something."""
        return FAILURE in self.data

    def as_json(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "message": self.message,
            "pointer": self.pointer,
            "line": self.line,
            "data": self.data,
        }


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
