"""What `lint` says."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from groundrules.engine.language import tree
from groundrules.errors import Span


@dataclass(frozen=True)
class Remark:
    """One thing that `lint` found. An `example` is valid, and has been run: a decision's inputs, or `{doc, given}`."""

    code: str
    severity: str
    rule: str | None
    message: str
    span: Span | None = field(repr=False)
    example: dict[str, Any] | None = None
    decision: str | None = None
    check: str | None = None
    rules: tuple[str, ...] = ()
    """Set if it is about several rules at once."""

    def as_json(self) -> dict[str, Any]:
        place = {"file": self.span and self.span.source.name, "line": self.span and self.span.line}
        return {name: value for name, value in vars(self).items() if name != "span"} | place


def switches(conditions: Iterable[tree.Node]) -> list[str]:
    """The params in some conditions that are there to turn rules off: a boolean, a null or an empty list."""
    constants = (node for each in conditions for node in tree.walk(each) if isinstance(node, tree.Const))
    return [c.label for c in constants if c.label and (c.type.kinds <= {"boolean", "null"} or c.value == [])]
