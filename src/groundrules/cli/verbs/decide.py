"""`groundrules decide`."""

import sys
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent
from typing import Any

import click

from groundrules.cli import options, streaming
from groundrules.cli.output.terminal import Painter
from groundrules.cli.rows import input_rows, named_inputs, place_of
from groundrules.cli.streaming import Tally
from groundrules.documents.document import Document
from groundrules.documents.values import to_json
from groundrules.engine.language.types import Type
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.engine.run.explain import Step
from groundrules.errors import InputError, printable


@dataclass
class _Deciding:
    decision: Decision
    shared: dict[str, Any]
    revision: dict[str, str] | None
    """Set if the output is JSON."""
    explains: bool
    paint: Painter

    @property
    def shape(self) -> Type:
        return options.inputs_shape(self.decision.inputs)

    @cached_property
    def sentences(self) -> dict[str, str | None]:
        return {rule.id: rule.says for rule in filter(None, [*self.decision.rules, self.decision.otherwise])}

    def __call__(self, file: str, document: Document, tally: Tally) -> str:
        if document.is_reply or type(document.value) is list:
            return "".join([self.decide(file, row, tally) for row in input_rows(document)])
        return self.decide(file, document, tally)

    def decide(self, file: str, row: Document, tally: Tally) -> str:
        steps = None
        try:
            inputs = named_inputs(row, self.shared, self.decision.inputs)
            if self.explains:
                steps = (explanation := self.decision.explain(**inputs)).steps
            result = explanation.verdict if self.explains else self.decision(**inputs)
        except InputError as error:
            tally["error"] += 1
            span = place_of(error, row)
            if self.revision:
                return self.json({"error": str(error), "line": span.line if span else row.line}, steps)
            return self.paint.diagnostic("error", str(error), span or file) + self.trace(steps)
        if not self.revision:
            return self.text(row, result if type(result) is list else [result]) + self.trace(steps)
        rule, out = ([each.rule for each in result], [each.out for each in result]) if type(result) is list else result
        return self.json({"rule": rule, "out": out, **self.revision}, steps)

    def json(self, row: dict[str, Any], steps: list[Step] | None) -> str:
        return to_json(row if steps is None else {**row, "explain": [step.as_json() for step in steps]}) + "\n"

    def trace(self, steps: list[Step] | None) -> str:
        return "".join(indent(self.paint(str(s), "ok" if s.holds else "dim"), "  ") + "\n" for s in steps or ())

    def text(self, row: Document, verdicts: list[Verdict]) -> str:
        head = f"line {row.line}: " if row.line else ""
        lines = [] if verdicts else [f"{head}no rule holds\n"]
        for rule, out in verdicts:
            outputs = ", ".join(
                f"{name}: {value if isinstance(value, str) else to_json(value)}" for name, value in out.items()
            )
            reason = f"  [{rule}] {printable(self.sentences[rule] or '')}".rstrip()
            lines.append(f"{head}{self.paint(printable(outputs), 'bold')}{self.paint(reason, 'dim')}\n")
        return "".join(lines)


@click.command("decide")
@click.argument("target", metavar="PACK:DECISION")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=options.FILE)
@options.inputs
@options.params
@click.option("--explain", is_flag=True, help="Show each rule tried, and the values that settled it.")
@options.jobs
@options.formats()
def command(
    target: str,
    files: tuple[str, ...],
    inputs: dict[str, str],
    params: dict[str, str],
    explain: bool,
    jobs: int,
    format: str,
) -> None:
    """Give a verdict for each object of named inputs in FILE."""
    if not files and not inputs:
        raise click.UsageError("give a FILE of inputs, `-` for standard input, or -i NAME=FILE")
    pack, decision = options.load_entry(target, "decisions", params)
    shared = options.read_inputs(inputs, decision.inputs, *files)
    revision = options.revision(pack) if format == "json" else None
    job = _Deciding(decision, shared, revision, explain, Painter.of(sys.stdout))
    tally = Tally()
    streaming.write(streaming.run(job, files, jobs, tally) if files else iter([job("", Document({}), tally)]))
    sys.exit(int(bool(tally["error"])))
