"""`groundrules ask`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import click

from groundrules.cli import options
from groundrules.cli.asking import ResultsFile, asker_for, model_options
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Passage
from groundrules.cli.output.json import json_text
from groundrules.cli.output.progress import progress
from groundrules.cli.rows import input_rows, named_inputs, place_of
from groundrules.documents.document import Document
from groundrules.documents.files import read_file
from groundrules.engine.run.report import Report
from groundrules.errors import Fault, InputError, counted
from groundrules.llm import Answer
from groundrules.llm.judging import is_prose
from groundrules.llm.many import Inputs, Result, outcome_of
from groundrules.prompts.prompt import Prompt


@click.command("ask")
@click.argument("target", metavar="PACK:PROMPT")
@click.argument("file", required=False, type=options.FILE)
@options.read_as
@options.inputs
@options.params
@click.option("--out", type=click.Path(dir_okay=False), help="Write results here as they come. A rerun resumes.")
@model_options
@options.formats()
def command(
    target: str,
    file: str | None,
    read_as: str | None,
    inputs: dict[str, str],
    params: dict[str, str],
    out: str | None,
    format: str,
    **settings: Any,
) -> None:
    """Get an answer that passes the prompt's checks, for each object of named inputs in FILE."""
    pack, prompt = options.load_entry(target, "prompts", params)
    shared = options.read_inputs(inputs, prompt.inputs, file, read_as=read_as)
    shape, file_format = options.inputs_shape(prompt.inputs), options.file_format(read_as, inputs)
    documents = read_file(file, shape, file_format, replies=False) if file else [Document({})]
    rows = [row for document in documents for row in input_rows(document)]
    is_alone, tally = len(rows) == 1 and rows[0].line is None, Counter[str]()
    held = 0
    if is_alone:
        _vet(rows[0], shared, prompt)
    with (
        asker_for(out, **settings) as asker,
        ResultsFile(out) if out else nullcontext() as results_file,
        progress("Asking", len(rows)) as advance,
    ):
        for index, result in asker.each(pack, prompt.name, _inputs(rows, shared, prompt)):
            row = rows[index]
            data = {"index": index, "line": row.line, **_as_json(result), **options.revision(pack)}
            if results_file:
                results_file.write(data)
            else:
                writer_for(format).write(data, _answer(result, row, is_alone, prompt))
            if format == "text":
                tell(*_remarks(result, row, is_alone))
            tally[outcome_of(result)] += 1
            if isinstance(result, Answer) and result.held:
                held += 1
            advance(tally.total())
    if not is_alone:
        outcomes = "".join(f", {count:,} {outcome}" for outcome, count in tally.most_common())
        tell(counted(len(rows), "input") + outcomes + (f"; {held:,} held to the rules" if held else ""))
    sys.exit(1 if tally["passed"] + tally["fixed"] < len(rows) else 0)


def _vet(row: Document, shared: dict[str, Any], prompt: Prompt) -> None:
    """A bad row among many is one result. A bad input that stands alone is a wrong call."""
    try:
        prompt(**named_inputs(row, shared, prompt.inputs))
    except InputError as error:
        raise Fault(str(error), place_of(error, row)) from None


def _inputs(rows: list[Document], shared: dict[str, Any], prompt: Prompt) -> Iterator[Inputs]:
    for row in rows:
        try:
            yield named_inputs(row, shared, prompt.inputs)
        except InputError as error:
            yield error


def _as_json(result: Result) -> dict[str, Any]:
    row: dict[str, Any] = {"ok": isinstance(result, Answer), "outcome": outcome_of(result)}
    if isinstance(result, Answer):
        row |= {"value": result.value, "findings": _findings(result.report), "summary": result.report.summary}
        row["fixes"] = [fix._asdict() for fix in result.fixes]
        row["held"] = result.held
    else:
        row["error"] = str(result)
    if isinstance(result, InputError):
        return row
    attempts = [
        {
            "outcome": each.outcome,
            "text": each.text,
            "findings": _findings(each.report),
            "usage": vars(each.usage),
            "held": each.held,
        }
        for each in result.attempts
    ]
    return {**row, "attempts": attempts, "events": result.events, "usage": vars(result.usage)}


def _findings(report: Report | None) -> list[dict[str, Any]]:
    return [finding.as_json() for finding in report.findings] if report else []


def _answer(result: Result, row: Document, is_alone: bool, prompt: Prompt) -> Iterator[Block]:
    if not isinstance(result, Answer):
        return
    if is_alone:
        is_text = not prompt.reply or is_prose(prompt.schema)
        yield Passage(result.value if is_text else json_text(result.value, indent=2))
    else:
        yield f"line {row.line}: {json_text(result.value)}"


def _remarks(result: Result, row: Document, is_alone: bool) -> Iterator[Diagnostic]:
    """Why there is no answer; or whether it was held, what was fixed in it, and what it is warned of."""
    where = "" if is_alone else f"line {row.line}"
    if isinstance(result, InputError):
        yield Diagnostic("error", str(result), place_of(result, row), where)
    elif isinstance(result, Answer):
        if result.held:
            yield Diagnostic("info", "the model was held to the rules, so this answer may be a guess", where=where)
        for fix in result.fixes:
            yield Diagnostic("info", f"fixed: {fix.action} {fix.pointer}", where=where, rule=fix.rule)
        for finding in result.report.findings:
            if finding.severity == "warning":
                yield Diagnostic("warning", finding.message, where=where, rule=finding.rule)
    elif is_alone:
        yield Diagnostic("error", result.message, help=result.help)
    else:
        yield Diagnostic("error", str(result), where=where)
