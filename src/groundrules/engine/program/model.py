"""A decision as typed rules: what the compiler, the explainer and the prover all work from."""

from dataclasses import dataclass
from typing import NamedTuple

from groundrules.documents.values import Path
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.tree import Node, Variable
from groundrules.spec import model


class Way(NamedTuple):
    """A condition and its outputs. A rule of a symmetric decision has two, one each way round."""

    when: Node
    out: Node


@dataclass(frozen=True, eq=False)
class Row:
    """A rule of a decision."""

    id: str
    says: str | None
    path: Path
    ways: tuple[Way, ...]


class Invariant(NamedTuple):
    id: str
    says: str | None
    path: Path
    when: Node
    always: Node


@dataclass(eq=False)
class Table:
    name: str
    spec: model.DecisionSpec
    inputs: dict[str, Slot]
    outputs: dict[str, Slot]
    variables: dict[str, Variable]
    rows: list[Row]
    otherwise: Row | None
    verdict: tuple[Variable, Variable]
    """`rule` and `out`, which invariants speak of."""
    invariants: list[Invariant]

    @property
    def every_row(self) -> list[Row]:
        return [*self.rows, self.otherwise] if self.otherwise else self.rows
