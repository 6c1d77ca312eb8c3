"""`check --fix`: judging a file, and writing its repaired copy."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import BinaryIO

import click

from groundrules.cli.copying import PartlyUnread, is_same_file, refuse_to_replace, saved_if_piped
from groundrules.cli.judging import Judging
from groundrules.cli.output import tell
from groundrules.cli.output.writer import emit
from groundrules.cli.streaming import Tally
from groundrules.documents.editing.changes import Change
from groundrules.documents.editing.copies import Original, repaired_copy
from groundrules.documents.editing.texts import Repaired
from groundrules.documents.files import STDIN
from groundrules.documents.writing import replacing
from groundrules.engine.run.fixes import removed_items
from groundrules.errors import Fault, counted

_REPORTS_A_WRITE = 500


def write_fixed(job: Judging, files: tuple[str, ...], out: str, protected: Mapping[str, str]) -> Tally:
    """Print the reports and write the repaired copy. Returns the count of findings left in it."""
    if len(files) > 1:
        raise click.UsageError("--fix takes one FILE at a time")
    if out == STDIN:
        raise click.UsageError("--fix writes a file, and not standard output")
    refuse_to_replace("--fix", out, protected)
    [name] = files
    try:
        with (
            saved_if_piped(name) as path,
            open(path, "rb") as first,
            open(path, "rb") as second,
            replacing(out) as copy,
        ):
            fixing = _Fixing(job, Original(second, name, job.read_as, job.shape), out)
            emit(job.format.whole(fixing.run(first, copy.buffer), fixing.tally))
            if fixing.refusal:
                raise fixing.refusal
    except PartlyUnread:
        tell(f"did not write {out}: a copy would lose the text that could not be read")
        sys.exit(1)
    changes, errors = counted(fixing.left["fixes"], "change"), counted(fixing.left["error"], "error")
    tell(f"wrote {out}: {changes}, {errors} left")
    return fixing.left


@dataclass
class _Fixing:
    job: Judging
    original: Original
    out: str
    tally: Tally = field(default_factory=Tally)
    left: Tally = field(default_factory=Tally)
    """The findings in the copy, and the fixes that made it."""
    refusal: Exception | None = None
    reports: list[str] = field(default_factory=list)

    def run(self, stream: BinaryIO, copy: BinaryIO) -> Iterator[str]:
        """Write the copy, and give the reports meanwhile. They all come, even if no copy can be written."""
        artifacts = self.judged(stream)
        in_place = is_same_file(self.original.name, self.out)
        try:
            for piece in repaired_copy(self.original, map(_whole, artifacts), self.out, in_place=in_place):
                copy.write(piece)
                yield from self.taken(_REPORTS_A_WRITE)
        except (Fault, PartlyUnread) as refusal:
            self.refusal = refusal
        for _ in artifacts:
            yield from self.taken(_REPORTS_A_WRITE)
        yield from self.taken(1)

    def taken(self, fewest: int) -> Iterator[str]:
        if len(self.reports) >= fewest:
            yield "".join(self.reports)
            self.reports.clear()

    def judged(self, stream: BinaryIO) -> Iterator[Repaired]:
        name = self.original.name
        for document in self.original.read(stream):
            report = self.job.judge(document)
            self.reports.append("".join(self.job.rendered(name, document, report, self.tally)))
            if not report.findings:
                yield Repaired(document, Change(document.value, document.value, {}))
                continue
            fixes, after = report.repair or ([], report)
            self.left["fixes"] += len(fixes)
            for finding in after.findings:
                self.left[finding.severity] += 1
            change = Change(document.value, after.value, removed_items(after.rounds))
            # A check by row takes a lone object for a list of one.
            if isinstance(document.value, dict) and isinstance(report.value, list) and isinstance(after.value, list):
                change = change._replace(new=after.value[0], pointer="/0") if len(after.value) == 1 else change
            yield Repaired(document, change)


def _whole(artifact: Repaired) -> Repaired:
    if artifact.document.faults:
        raise PartlyUnread
    return artifact
