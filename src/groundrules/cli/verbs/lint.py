"""`groundrules lint`."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from groundrules.analysis.lint import lint
from groundrules.analysis.remarks import Remark
from groundrules.cli import options
from groundrules.cli.interrupts import ended_by_ctrl_c
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Styled, verdict
from groundrules.cli.output.json import json_text
from groundrules.cli.output.writer import emit
from groundrules.errors import PackError, counted

_MOST_SHOWN = 200


def _remarks(name: str, params: dict[str, str]) -> list[Remark]:
    try:
        pack = options.load_pack(name, params)
        with ended_by_ctrl_c():
            return lint(pack)
    except PackError as error:
        for fault in error.faults:
            tell(Diagnostic.of(fault), "")
        return [Remark("load", "error", None, fault.sentence, fault.span) for fault in error.faults]


def _results(name: str, remarks: list[Remark], format: str, fail_on: set[str]) -> Iterator[tuple[Any, list[Block]]]:
    alike = Counter[tuple[str, str | None]]()
    for remark in remarks:
        alike[remark.code, remark.decision] += 1
        if format == "text" and remark.decision and alike[remark.code, remark.decision] > _MOST_SHOWN:
            continue
        if remark.code == "load" and format == "text":
            continue  # Standard error has just shown it.
        file = remark.span.source.name if remark.span else name
        example = None if remark.example is None else json_text(remark.example)
        diagnostic = Diagnostic(remark.severity, remark.message, remark.span, file, remark.code, example=example)
        yield remark.as_json(), [diagnostic, ""]
    for (code, decision), count in alike.items():
        if format == "text" and decision and count > _MOST_SHOWN:
            yield None, [f"`{decision}` has {count - _MOST_SHOWN:,} more of [{code}]; `--format json` lists them", ""]
    counts = Counter(remark.severity for remark in remarks)
    parts = [f", {counted(counts[severity], severity)}" for severity in ("error", "warning") if counts[severity]]
    yield None, [[Styled(name, "bold"), ": ", verdict(fail_on.isdisjoint(counts)), *parts]]


@click.command("lint")
@click.argument("packs", metavar="PACK...", nargs=-1, required=True)
@options.recursive
@options.params
@options.fail_on
@options.formats("github", "sarif")
def command(packs: tuple[str, ...], recursive: bool, params: dict[str, str], fail_on: set[str], format: str) -> None:
    """Prove packs: dead rules, gaps, overlaps, invariants and checks that nothing can pass."""
    found = {name: _remarks(name, params) for name in options.each_pack(packs, is_recursive=recursive)}
    results = (result for name, remarks in found.items() for result in _results(name, remarks, format, fail_on))
    every = [remark for remarks in found.values() for remark in remarks]
    says = {remark.code: f"What `groundrules lint` reports as `{remark.code}`." for remark in every}
    writer = writer_for(format)
    emit(writer.whole((writer.render(data, blocks) for data, blocks in results), says))
    if any(remark.code == "load" for remark in every):
        sys.exit(2)
    sys.exit(1 if any(remark.severity in fail_on for remark in every) else 0)
