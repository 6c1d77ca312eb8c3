"""`groundrules grounding`."""

import sys
from collections import Counter

import click

from groundrules.cli import options
from groundrules.cli.output.terminal import Painter
from groundrules.documents.values import to_json
from groundrules.errors import Fault, InputError, counted, printable
from groundrules.packs.grounding import CANNOT_DETERMINE, Classification, Classifier


@click.group("grounding")
def command() -> None:
    """Use what the grounding pack checked."""


@command.command("classify")
@click.argument("differentiators", type=options.FILE)
@click.argument("records", type=options.FILE)
@options.extension("grounding")
@options.params
@options.formats()
def classify(differentiators: str, records: str, name: str, params: dict[str, str], format: str) -> None:
    """Place each of RECORDS by the signals in it. DIFFERENTIATORS is a model's reply, or a resolver."""
    pack = options.load_extension(name, "grounding", params, ("checks", ""))
    rows = options.read_inputs({"records": records}, pack.checks["patterns"].inputs, differentiators)["records"]
    document = options.read_one(differentiators, pack.checks["differentiators"].doc_type)
    try:
        classifier = Classifier(document, pack=pack)
    except InputError as error:
        raise Fault(str(error), document.locate(error.path[1:])) from None
    for signal in classifier.unscored:
        message = f"`{signal.condition}` moves no score: it is not a list of terms with a target"
        sys.stderr.write(Painter.of(sys.stderr).diagnostic("warning", message, differentiators))
    if format == "json":
        revision = options.revision(pack)
        sys.stdout.writelines(to_json({**each._asdict(), **revision}) + "\n" for each in classifier(rows))
        return
    paint, tally = Painter.of(sys.stdout), Counter[str]()
    for each, row in zip(classifier(rows), rows, strict=True):
        tally[each.target] += 1
        sys.stdout.write(_line(each, row if isinstance(row, str) else row["text"], paint))
    totals = "".join(f", {count:,} {printable(target)}" for target, count in tally.most_common())
    print(f"{counted(len(rows), 'record')}{totals}")


def _line(placed: Classification, text: str, paint: Painter) -> str:
    name = str(placed.id) if placed.id is not None else text if len(text) <= 60 else f"{text[:59]}…"
    signals = ", ".join(f"{' & '.join(each['spans'])} {each['weight']:+g} {each['target']}" for each in placed.signals)
    target = paint(printable(placed.target), "warning" if placed.target == CANNOT_DETERMINE else "ok")
    return f"{printable(name)}: {target}{paint(printable(f'  [{placed.rule}] {signals}'.rstrip()), 'dim')}\n"
