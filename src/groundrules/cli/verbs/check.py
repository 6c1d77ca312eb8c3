"""`groundrules check`."""

import sys

import click

from groundrules.cli import options
from groundrules.cli.judging import Judging
from groundrules.cli.output.reports import Subject, report_format


@click.command("check")
@click.argument("target", metavar="PACK:CHECK")
@options.files()
@options.read_as
@options.inputs
@options.params
@click.option("--fix", metavar="OUT", help="Write the repaired copy. The exit status is then the copy's.")
@options.fail_on
@options.jobs
@options.formats("github", "sarif", "html")
@click.option("-v", "--verbose", is_flag=True, help="Show info findings, and the whole summary.")
def command(
    target: str,
    files: tuple[str, ...],
    read_as: str | None,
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
    given = options.read_inputs(inputs, check.inputs, *files, read_as=read_as)
    given = options.with_file_names(given, inputs, check.inputs)
    in_order = {name: given.get(name) for name in check.inputs}
    says = {rule.id: rule.says for rule in check.rules}
    subject = Subject(f"{pack.name}:{check.name}", options.revision(pack), check.about, says, in_order, fail_on)
    job = Judging(
        check.schema, check.bind(**given), report_format(format, subject, verbose), options.file_format(read_as, inputs)
    )
    if fix:
        # Only `--fix` needs the editors, and they would slow every start.
        from groundrules.cli.copying import files_read
        from groundrules.cli.fixing import write_fixed

        tally = write_fixed(job, files, fix, files_read(pack, inputs))
    else:
        tally = job.print(files, jobs)
    sys.exit(1 if any(tally[severity] for severity in fail_on) else 0)
