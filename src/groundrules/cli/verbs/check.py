"""`groundrules check`."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TextIO

import click

from groundrules.cli import options, streaming
from groundrules.cli.output.reports import FORMATS, Format, Subject
from groundrules.cli.streaming import Tally
from groundrules.documents.document import Document
from groundrules.documents.files import format_of
from groundrules.documents.values import NotJson
from groundrules.documents.writing import replacing, serialized
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.types import Type
from groundrules.engine.run.report import Report
from groundrules.errors import Fault, counted
from groundrules.schemas.validator import Schema


@dataclass
class Judging:
    """Judges artifacts and renders their reports."""

    schema: Schema
    judge: Callable[[Document], Report]
    format: Format

    @cached_property
    def shape(self) -> Type:
        return schema_type(self.schema.json)

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        return self.rendered(file, document, self.judge(document), tally)

    def rendered(self, file: str, document: Document, report: Report, tally: Tally) -> str:
        tally["artifacts"] += 1
        tally["rows"] += document.line is not None
        if report.findings:
            tally["not_ok"] += not report.ok
            tally.update([finding.severity for finding in report.findings])
        return self.format.piece(file, document, report)

    def print(self, files: tuple[str, ...], jobs: int) -> Tally:
        tally = Tally()
        streaming.write(self.format.whole(streaming.run(self, files, jobs, tally), tally))
        return tally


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
        if document.line is not None and self.out_format != "lines":
            raise Fault(f"`{file}` holds an artifact a line", help="give `--fix` a name that ends in `.jsonl`")
        is_rows = self.out_format == "lines" and document.line is None and isinstance(after.value, list)
        try:
            self.out.writelines(serialized(row, self.out_format) for row in (after.value if is_rows else [after.value]))
        except NotJson:
            raise Fault("no copy can be written: a number here is too large", document.locate(())) from None
        return self.rendered(file, document, report, tally)


class _Unfixable(Exception):
    pass


def _fix(job: Judging, files: tuple[str, ...], out: str) -> Tally:
    """Print the reports and write the repaired copy. Returns the count of findings left in it."""
    if len(files) > 1:
        raise click.UsageError("--fix takes one FILE at a time")
    if format_of(out) == "csv" or out == "-":
        raise click.UsageError("--fix writes a JSON, JSON Lines or YAML file")
    try:
        with replacing(out) as stream:
            fixing = _Fixing(job.schema, job.judge, job.format, stream, format_of(out))
            fixing.print(files, jobs=1)
            if fixing.left["lost"]:
                raise _Unfixable
    except _Unfixable:
        click.echo(f"did not write {out}: a copy would lose the text that could not be read", err=True)
        sys.exit(1)
    changes, errors = counted(fixing.left["fixes"], "change"), counted(fixing.left["error"], "error")
    click.echo(f"wrote {out}: {changes}, {errors} left", err=True)
    return fixing.left


@click.command("check")
@click.argument("target", metavar="PACK:CHECK")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.FILE)
@options.inputs
@options.params
@click.option("--fix", metavar="OUT", help="Write the repaired copy. The exit status is then the copy's.")
@options.fail_on
@options.jobs
@options.formats(*list(FORMATS)[2:])
@click.option("-v", "--verbose", is_flag=True, help="Show info findings, and the whole summary.")
def command(
    target: str,
    files: tuple[str, ...],
    inputs: dict[str, str],
    params: dict[str, str],
    fix: str | None,
    fail_on: set[str],
    jobs: int,
    format: str,
    verbose: bool,
) -> None:
    """Judge artifacts: their schema first, then the rules."""
    pack, check = options.load_entry(target, "checks", params)
    given = options.read_inputs(inputs, check.inputs, *files)
    in_order = {name: given.get(name) for name in check.inputs}
    says = {rule.id: rule.says for rule in check.rules}
    subject = Subject(f"{pack.name}:{check.name}", options.revision(pack), check.about, says, in_order)
    job = Judging(check.schema, check.bind(**given), FORMATS[format](subject, verbose))
    tally = _fix(job, files, fix) if fix else job.print(files, jobs)
    sys.exit(int(any(tally[severity] for severity in fail_on)))
