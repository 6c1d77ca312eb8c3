"""`groundrules grounding`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from groundrules.cli import options
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Diagnostic, Line, Styled
from groundrules.cli.output.writer import emit
from groundrules.errors import Fault, InputError, counted, shortened
from groundrules.packs.grounding import CANNOT_DETERMINE, Classification, Classifier


@click.group("grounding")
def command() -> None:
    """Use what the grounding pack checked."""


@command.command("classify")
@click.argument("differentiators", type=options.FILE)
@click.argument("records", type=options.FILE)
@options.records_as
@options.extension("grounding")
@options.params
@options.formats()
def classify(
    differentiators: str, records: str, read_as: str | None, name: str, params: dict[str, str], format: str
) -> None:
    """Place each of RECORDS by the signals in it. DIFFERENTIATORS is a model's reply, or a resolver."""
    pack = options.load_extension(name, "grounding", params, will_render=False)
    options.read_stdin_once(differentiators, records)
    rows = options.read_input(records, pack.checks["patterns"].inputs["records"], read_as)
    document = options.read_one(differentiators, pack.checks["differentiators"].doc_type)
    try:
        classifier = Classifier(document, pack=pack)
    except InputError as error:
        raise Fault(str(error), document.locate(error.path[1:])) from None
    for signal in classifier.unscored:
        message = f"`{signal.condition}` moves no score: it is not a list of terms with a target"
        tell(Diagnostic("warning", message, where=differentiators))
    writer, revision, tally = writer_for(format), options.revision(pack), Counter[str]()
    pieces = []
    for placed, row in zip(classifier(rows), rows, strict=True):
        tally[placed.target] += 1
        pieces.append(writer.render({**placed._asdict(), **revision}, _lines(placed, row)))
    emit(["".join(pieces)])
    totals = "".join(f", {count:,} {target}" for target, count in tally.most_common())
    writer.write(None, [counted(len(rows), "record") + totals])


def _lines(placed: Classification, row: Any) -> Iterator[Line]:
    text = row if isinstance(row, str) else row["text"]
    name = shortened(text, 60) if placed.id is None else placed.id
    signals = ", ".join(f"{' & '.join(each['spans'])} {each['weight']:+g} {each['target']}" for each in placed.signals)
    target = Styled(placed.target, "warning" if placed.target == CANNOT_DETERMINE else "ok")
    yield [f"{name}: ", target, Styled(f"  [{placed.rule}] {signals}".rstrip(), "dim")]
