"""`groundrules decide`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import click

from groundrules.cli import options, streaming
from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Line, Styled
from groundrules.cli.output.writer import Writer, emit
from groundrules.cli.rows import input_rows, named_inputs, place_of
from groundrules.cli.streaming import ColumnJob, Tally
from groundrules.documents.document import Document
from groundrules.documents.frames import INSTALL, has_polars
from groundrules.documents.values import to_json
from groundrules.engine.columns import MOST_RULES
from groundrules.engine.language.slots import InputsRow
from groundrules.engine.language.types import Type
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.engine.run.explain import Step
from groundrules.errors import Fault, InputError


@dataclass
class _Deciding:
    decision: Decision
    shared: dict[str, Any]
    revision: dict[str, str]
    explains: bool
    writer: Writer
    read_as: str | None
    reads_replies = False

    @cached_property
    def shape(self) -> Type:
        return InputsRow(self.decision.inputs, self.shared)

    def for_one_file(self) -> tuple[Self, None]:
        return self, None

    def by_columns(self) -> ColumnJob | None:
        if self.explains or len(self.decision.rules) > MOST_RULES:
            return None
        from groundrules.cli.columns import deciding

        return deciding(self, self.decision, self.shared)

    @cached_property
    def reasons(self) -> dict[str, Styled]:
        rules = filter(None, [*self.decision.rules, self.decision.otherwise])
        return {rule.id: Styled(f"  [{rule.id}] {rule.says or ''}".rstrip(" "), "dim") for rule in rules}

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        if type(document.value) is list:
            return "".join([self.decide(file, row, tally) for row in input_rows(document)])
        return self.decide(file, document, tally)

    def in_pieces(self, file: str, document: Document, tally: Tally) -> list[str]:
        return [self(file, document, tally)]

    def decide(self, file: str, row: Document, tally: Tally) -> str:
        steps = None
        data: dict[str, Any]
        blocks: Iterable[Block]
        try:
            inputs = named_inputs(row, self.shared, self.decision.inputs)
            if self.explains:
                explanation = self.decision.explain(**inputs)
                steps = explanation.steps
                result = explanation.verdict
            else:
                result = self.decision(**inputs)
        except InputError as error:
            tally["error"] += 1
            span = place_of(error, row)
            data = {"error": str(error), "line": span.line if span else row.line}
            blocks = [Diagnostic("error", str(error), span, file)]
        else:
            if type(result) is list:
                data = {"rule": [each.rule for each in result], "out": [each.out for each in result], **self.revision}
                blocks = self.lines(row, result)
            else:
                data = {"rule": result.rule, "out": result.out, **self.revision}
                blocks = self.lines(row, [result])
        if steps is not None:
            data["explain"] = [step.as_json() for step in steps]
            blocks = chain(blocks, _trace(steps))
        return self.writer.render(data, blocks)

    def lines(self, row: Document, verdicts: list[Verdict]) -> Iterator[Line]:
        head = f"line {row.line}: " if row.line else ""
        if not verdicts:
            yield f"{head}no rule holds"
        for rule, out in verdicts:
            outputs = [f"{name}: {value if isinstance(value, str) else to_json(value)}" for name, value in out.items()]
            yield [head, Styled(", ".join(outputs), "bold"), self.reasons[rule]]


def _trace(steps: list[Step]) -> Iterator[Line]:
    for step in steps:
        for line in str(step).split("\n"):
            yield ["  ", Styled(line, "ok" if step.holds else "dim")]


@click.command("decide")
@click.argument("target", metavar="PACK:DECISION")
@options.files("[FILE]...")
@options.read_as
@options.inputs
@options.params
@click.option("--explain", is_flag=True, help="Show each rule tried, and the values that settled it.")
@click.option("--out", metavar="OUT", help="Write FILE's columns and the verdicts to a CSV, Parquet or Arrow file.")
@options.jobs
@options.formats()
def command(
    target: str,
    files: tuple[str, ...],
    read_as: str | None,
    inputs: dict[str, str],
    params: dict[str, str],
    explain: bool,
    out: str | None,
    jobs: int,
    format: str,
) -> None:
    """Give a verdict for each object of named inputs in FILE."""
    if not files and not inputs:
        raise click.UsageError("give a FILE of inputs, `-` for standard input, or -i NAME=FILE")
    pack, decision = options.load_entry(target, "decisions", params)
    shared = options.read_inputs(inputs, decision.inputs, *files, read_as=read_as)
    job = _Deciding(
        decision, shared, options.revision(pack), explain, writer_for(format), options.file_format(read_as, inputs)
    )
    tally = Tally()
    if out is None:
        emit(streaming.run(job, files, jobs, tally) if files else [job("", Document({}), tally)])
    else:
        if len(files) != 1 or explain:
            raise click.UsageError("--out takes one FILE, and no --explain")
        if not has_polars():
            raise Fault("`--out` needs the extra `tables`", help=INSTALL)
        from groundrules.cli.copying import files_read
        from groundrules.cli.verdict_files import write_verdicts

        write_verdicts(job, decision, shared, files[0], out, files_read(pack, inputs), tally)
    sys.exit(1 if tally["error"] else 0)
