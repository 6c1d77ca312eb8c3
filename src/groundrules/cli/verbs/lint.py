"""`groundrules lint`."""

import sys
from collections import Counter
from collections.abc import Iterator

import click

from groundrules.analysis.lint import Remark, lint
from groundrules.cli import options, streaming
from groundrules.cli.output.annotations import Annotation, sarif_log
from groundrules.cli.output.terminal import Painter, show_fault
from groundrules.documents.values import to_json
from groundrules.errors import PackError, counted, printable


def _remarks(name: str, params: dict[str, str]) -> list[Remark]:
    try:
        return lint(options.load_pack(name, params))
    except PackError as error:
        for fault in error.faults:
            show_fault(fault, end="\n\n")
        return [Remark("load", "error", None, fault.sentence, fault.span) for fault in error.faults]


def _annotation(name: str, remark: Remark) -> Annotation:
    example = "" if remark.example is None else f"; for example {to_json(remark.example)}"
    file = remark.span.source.name if remark.span else name
    return Annotation(remark.code, remark.severity, remark.message + example, file, remark.span)


def _text(name: str, remarks: list[Remark]) -> Iterator[str]:
    paint = Painter.of(sys.stdout)
    for remark in (remark for remark in remarks if remark.code != "load"):
        yield paint.diagnostic(remark.severity, remark.message, remark.span or name, remark.code)
        yield "\n" if remark.example is None else f"  example: {printable(to_json(remark.example))}\n\n"
    counts = Counter(remark.severity for remark in remarks)
    verdict = paint("failed", "error") if counts["error"] else paint("ok", "ok")
    parts = [counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
    yield f"{paint(printable(name), 'bold')}: {', '.join([verdict, *parts])}\n"


@click.command("lint")
@click.argument("packs", metavar="PACK...", nargs=-1, required=True, callback=options.pack_files)
@options.params
@options.fail_on
@options.formats("github", "sarif")
def command(packs: list[str], params: dict[str, str], fail_on: set[str], format: str) -> None:
    """Prove packs: dead rules, gaps, overlaps and invariants, each with an input that shows it."""
    found = {name: _remarks(name, params) for name in packs}
    every = [(name, remark) for name, remarks in found.items() for remark in remarks]
    if format == "text":
        streaming.write(line for name, remarks in found.items() for line in _text(name, remarks))
    elif format == "json":
        streaming.write(to_json(remark.as_json()) + "\n" for _, remark in every)
    elif format == "github":
        streaming.write(_annotation(*each).github() for each in every)
    else:
        streaming.write(sarif_log(_annotation(*each).sarif() for each in every))
    if any(remark.code == "load" for _, remark in every):
        sys.exit(2)
    sys.exit(int(any(remark.severity in fail_on for _, remark in every)))
