"""`groundrules eval`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple

import click

from groundrules.analysis.canonical import canonical_pair
from groundrules.cli import options
from groundrules.cli.asking import ResultsFile, asker_for, model_options
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Diagnostic
from groundrules.cli.output.progress import progress
from groundrules.cli.rows import input_rows, named_inputs, place_of
from groundrules.cli.score_table import comparison_blocks, score_blocks
from groundrules.documents.document import Document
from groundrules.documents.files import read_file
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.types import ANY, Record, Type
from groundrules.errors import Fault, InputError
from groundrules.llm import Comparison, Score
from groundrules.llm.scoring.criterion import EXPECTED, Criterion
from groundrules.llm.scoring.grading import Graded, grade_rows
from groundrules.pack import Pack
from groundrules.prompts.prompt import Prompt


class _Side(NamedTuple):
    """What is scored. `settings` are those of `asker_for`."""

    label: str
    target: str
    pack: Pack
    prompt: Prompt
    settings: dict[str, Any]

    @property
    def name(self) -> str:
        path, policy = options.split_target(self.target)[0], self.settings["policy"]
        return f"{path}:{self.prompt.name} on {self.settings['model']}{f' under {policy}' if policy else ''}"

    def as_json(self) -> dict[str, Any]:
        asked = {"prompt": self.prompt.name, "model": self.settings["model"], "policy": self.settings["policy"]}
        return {"side": self.label, **asked, **options.revision(self.pack)}


@click.command("eval")
@click.argument("target", metavar="PACK:PROMPT")
@click.argument("file", type=options.FILE)
@options.read_as
@options.inputs
@options.params
@click.option("--out", type=click.Path(dir_okay=False), help="Write each row here as it ends. A rerun resumes.")
@click.option("--vs", metavar="PACK:PROMPT", help="Compare with this prompt.")
@click.option("--vs-model", metavar="TEXT", help="Compare with this model.")
@click.option("--vs-policy", metavar="PACK", help="Compare with this policy.")
@model_options
@options.formats()
def command(
    target: str,
    file: str,
    read_as: str | None,
    inputs: dict[str, str],
    params: dict[str, str],
    out: str | None,
    vs: str | None,
    vs_model: str | None,
    vs_policy: str | None,
    format: str,
    **settings: Any,
) -> None:
    """Score a prompt on the rows of FILE. Each has the prompt's inputs, and the answer that is `expected`."""
    sides = [_Side("a", target, *options.load_entry(target, "prompts", params), settings)]
    if vs or vs_model or vs_policy:
        changed = {"model": vs_model or settings["model"], "policy": vs_policy or settings["policy"]}
        sides.append(_rival(sides[0], vs, params, settings | changed))
    slots = {name: slot for side in reversed(sides) for name, slot in side.prompt.inputs.items()}
    shared = options.read_inputs(inputs, slots, file, read_as=read_as)
    documents = read_file(
        file, _row_shape(sides[0], slots, shared), options.file_format(read_as, inputs), replies=False
    )
    if not (rows := [row for document in documents for row in input_rows(document)]):
        raise Fault(f"`{file}` has no rows")
    writer, scores, told = writer_for(format), [], set[tuple[int, str]]()
    with ExitStack() as stack:
        write: Callable[[dict[str, Any]], None] = writer.write
        for side in sides:
            graded = []
            with asker_for(out, **side.settings) as asker, progress("Scoring", len(rows)) as advance:
                # Only now, since `asker_for` refuses a file that is not its own.
                if out and side is sides[0]:
                    write = stack.enter_context(ResultsFile(out)).write
                for row in grade_rows(asker, side.pack, side.prompt.name, _values(rows, shared, slots, side.prompt)):
                    write({**_as_json(row, rows[row.index]), **side.as_json()})
                    fault = (row.index, str(row.error))
                    if row.grade == "unscored" and (out or format == "text") and fault not in told:
                        told.add(fault)
                        tell(_why_unscored(row, rows[row.index]))
                    graded.append(row)
                    advance(len(graded))
            scores.append(Score(graded))
    totals = [{**side.as_json(), **score.as_json()} for side, score in zip(sides, scores, strict=True)]
    if len(sides) == 1:
        writer.write(totals[0], score_blocks(sides[0].name, scores[0], rows))
    else:
        comparison = Comparison(*scores)
        blocks = comparison_blocks([side.name for side in sides], comparison, rows)
        writer.write({"a": totals[0], "b": totals[1], **comparison.as_json()}, blocks)
    sys.exit(1 if any(score.unscored for score in scores) else 0)


def _rival(first: _Side, target: str | None, params: dict[str, str], settings: dict[str, Any]) -> _Side:
    """The second side. What would stop it is found now, before the first is paid for."""
    pack, prompt = options.load_entry(target, "prompts", params) if target else (first.pack, first.prompt)
    Criterion(prompt)
    with asker_for(None, settings["policy"], model=settings["model"], batch=False):
        pass
    forms = canonical_pair(first.pack.program, pack.program)
    if forms[0].right(first.prompt.name) != forms[1].right(prompt.name):
        tell(Diagnostic("warning", "the two prompts differ in what counts as right, and each is scored by its own"))
    return _Side("b", target or first.target, pack, prompt, settings)


def _row_shape(side: _Side, slots: dict[str, Slot], shared: dict[str, Any]) -> Type:
    fields = {name: slot.type for name, slot in slots.items()} | {EXPECTED: Criterion(side.prompt).type}
    required = {name for name, slot in slots.items() if not slot.optional and name not in shared}
    return Type([Record(fields, frozenset({*required, EXPECTED}), ANY)])


def _values(rows: list[Document], shared: dict[str, Any], slots: dict[str, Slot], prompt: Prompt) -> Iterator[Any]:
    """Each row without the inputs that only the other side takes, or else why it cannot be read."""
    for row in rows:
        try:
            given = named_inputs(row, shared, {**slots, EXPECTED: None})
        except InputError as error:
            yield error
        else:
            yield {name: value for name, value in given.items() if name in prompt.inputs or name not in slots}


def _as_json(row: Graded, document: Document) -> dict[str, Any]:
    said = {"ok": row.grade in ("right", "wrong"), "error": row.error and str(row.error), "usage": vars(row.usage)}
    return {"index": row.index, "line": document.line, **vars(row), **said}


def _why_unscored(row: Graded, document: Document) -> Diagnostic:
    span = place_of(row.error, document) if isinstance(row.error, InputError) else None
    return Diagnostic("error", f"not scored: {row.error}", span, f"line {document.line or 1}")
