"""`groundrules validate`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from groundrules.cli import options
from groundrules.cli.judging import Judging
from groundrules.cli.output.reports import Subject, report_format
from groundrules.documents.document import Document
from groundrules.engine.run.report import Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.schemas.library import read_schema
from groundrules.schemas.validator import Schema


def _judge(schema: Schema, document: Document) -> Report:
    return check_form(schema, document)[1]


@click.command("validate")
@click.argument("target", metavar="PACK:SCHEMA")
@options.files()
@options.read_as
@options.jobs
@options.formats("github", "sarif", "html")
@click.option("-v", "--verbose", is_flag=True, help="Show info findings.")
def command(target: str, files: tuple[str, ...], read_as: str | None, jobs: int, format: str, verbose: bool) -> None:
    """Judge artifacts by a schema alone: one of a pack's, or a schema file."""
    revision: dict[str, Any] = dict.fromkeys(["pack", "version", "digest"])
    if os.path.isfile(target):
        schema = Schema(read_schema(Path(target)))
    else:
        pack, json = options.load_entry(target, "schemas", {})
        schema, revision = Schema(json), options.revision(pack)
    subject = Subject(target, revision)
    job = Judging(schema, partial(_judge, schema), report_format(format, subject, verbose), read_as)
    tally = job.print(files, jobs)
    sys.exit(1 if tally["error"] else 0)
