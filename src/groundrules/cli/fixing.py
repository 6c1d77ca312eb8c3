"""`check --fix`: judging a file, and writing its repaired copy."""

import sys
from dataclasses import dataclass, field
from typing import TextIO

import click

from groundrules.cli.judging import Judging
from groundrules.cli.output import tell
from groundrules.cli.streaming import Tally
from groundrules.documents.document import Document
from groundrules.documents.files import format_of
from groundrules.documents.values import NotJson
from groundrules.documents.writing import replacing, serialized
from groundrules.errors import Fault, counted


@dataclass
class _Fixing(Judging):
    """Also writes each artifact's repaired copy, and counts what is left in it."""

    out: TextIO
    out_format: str
    left: Tally = field(default_factory=Tally)

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        report = self.judge(document)
        fixes, after = report.repair or ([], report)
        self.left.update([finding.severity for finding in after.findings], fixes=len(fixes), lost=len(document.faults))
        if document.line is not None and self.out_format != "jsonl":
            raise Fault(f"`{file}` holds an artifact a line", help="give `--fix` a name that ends in `.jsonl`")
        is_rows = self.out_format == "jsonl" and document.line is None and isinstance(after.value, list)
        try:
            self.out.writelines(serialized(row, self.out_format) for row in (after.value if is_rows else [after.value]))
        except NotJson:
            raise Fault("no copy can be written: a number here is too large", document.locate(())) from None
        return self.rendered(file, document, report, tally)


class _Unfixable(Exception):
    pass


def write_fixed(job: Judging, files: tuple[str, ...], out: str) -> Tally:
    """Print the reports and write the repaired copy. Returns the count of findings left in it."""
    if len(files) > 1:
        raise click.UsageError("--fix takes one FILE at a time")
    if format_of(out) in ("csv", "tsv", "xlsx", "toml") or out == "-":
        raise click.UsageError("--fix writes a JSON, JSON Lines or YAML file")
    try:
        with replacing(out) as stream:
            fixing = _Fixing(job.schema, job.judge, job.format, job.read_as, stream, format_of(out) or "json")
            fixing.print(files, jobs=1)
            if fixing.left["lost"]:
                raise _Unfixable
    except _Unfixable:
        tell(f"did not write {out}: a copy would lose the text that could not be read")
        sys.exit(1)
    changes, errors = counted(fixing.left["fixes"], "change"), counted(fixing.left["error"], "error")
    tell(f"wrote {out}: {changes}, {errors} left")
    return fixing.left
