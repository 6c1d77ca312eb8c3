"""A check over many rows: the column back end picks the rows that matter, and the Python back end judges them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.documents.values import Path
from groundrules.engine.columns.checks import suspects
from groundrules.engine.columns.lists import ListScreen, Screened
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.tree import Variable
from groundrules.engine.program.model import Program, TypedCheck
from groundrules.engine.python.backend import Backend
from groundrules.engine.run.check import BoundCheck, judge
from groundrules.engine.run.report import Report
from groundrules.schemas.validator import Schema


@dataclass(frozen=True)
class Screening:
    check: TypedCheck
    inputs: Sequence[Any]
    backend: Backend

    @classmethod
    def of(cls, bound: BoundCheck) -> "Screening":
        return cls(bound.check.typed, bound.inputs, bound.check.backend)

    @classmethod
    def of_schema(cls, schema: Schema) -> "Screening":
        check = TypedCheck("", schema, False, Variable("doc", schema_type(schema.json)), {}, {}, (), (), {})
        return cls(check, [], Backend(Program({}, {}, {}, {}, {}, {}, {}, frozenset(), lambda _: None)))

    def suspects(self, frame: Frame) -> pl.Series:
        """Where each row is an artifact, whether it may have a finding."""
        return suspects(self.check, self.inputs, frame, self.backend)


class Selection:
    """Where all the rows are one artifact, those of them that the check has to see."""

    def __init__(self, screening: Screening) -> None:
        self.screening = screening
        self.screen = ListScreen(screening.check, screening.inputs, screening.backend)
        self.parts: list[Screened] = []

    def add(self, frame: Frame) -> pl.Series:
        """Whether each row of the next frame is picked."""
        self.parts.append(self.screen.screen(frame))
        return self.parts[-1].picked

    def more(self, rows: Sequence[Any], height: int) -> Iterator[pl.Series]:
        """For each frame, the rows that are picked only now that all are in. `rows` are those at hand so far."""
        picked = pl.concat([part.picked for part in self.parts])
        fewest = self.screen.fewest_rows(height)
        is_wanted = pl.int_range(len(picked), eager=True) < (height if fewest is None else fewest)
        for shares_key in self.screen.sharing_keys(self.parts, rows):
            is_wanted |= shares_key
        start = 0
        for number, part in enumerate(self.parts):
            is_new = is_wanted.slice(start, len(part.picked)) & ~part.picked
            self.parts[number], start = part._replace(picked=part.picked | is_new), start + len(is_new)
            yield is_new

    def report(self, doc: Any, positions: Sequence[int]) -> tuple[Report, bool]:
        """The report on the whole list, from the picked rows and their positions in it; and whether it has fixes."""
        check = self.screen.plan.check
        rules = self.screening.backend.check(check)(*self.screening.inputs, *self.screen.rests(self.parts))
        report, fixes = judge(check, rules, doc)

        def in_whole(path: Path) -> Path:
            return path and (positions[int(path[0])], *path[1:])

        findings = [each.moved(in_whole) for each in report.findings]
        return Report(findings, report.summary, None), bool(fixes)
