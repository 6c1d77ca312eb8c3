"""Everything that can be found wrong with a pack without running its examples."""

from dataclasses import dataclass, field
from typing import Any

from groundrules.analysis.proofs import flaws
from groundrules.analysis.style import slack
from groundrules.errors import Span
from groundrules.pack import Pack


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


def lint(pack: Pack) -> list[Remark]:
    """Prove a pack's decisions, and look for slack. The remarks are in file order."""
    found = [
        *((name, flaw) for name, each in pack.decisions.items() for flaw in flaws(each)),
        *((None, f) for f in slack(pack)),
    ]
    content = pack.context.content
    remarks = [
        Remark(code, severity, rule, message, content.span(path, key=code == "unused"), example, decision)
        for decision, (code, severity, rule, message, path, example) in found
    ]
    return sorted(remarks, key=lambda remark: (remark.span.source.name, remark.span.start) if remark.span else ("", 0))
