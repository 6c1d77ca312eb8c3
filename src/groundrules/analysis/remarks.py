"""What `lint` says."""

from dataclasses import dataclass, field
from typing import Any

from groundrules.errors import Span


@dataclass(frozen=True)
class Remark:
    """One thing that `lint` found. An `example` is a valid input for the decision, and has been run on it."""

    code: str
    severity: str
    rule: str | None
    message: str
    span: Span | None = field(repr=False)
    example: dict[str, Any] | None = None
    decision: str | None = None

    def as_json(self) -> dict[str, Any]:
        place = {"file": self.span and self.span.source.name, "line": self.span and self.span.line}
        return {name: value for name, value in vars(self).items() if name != "span"} | place
