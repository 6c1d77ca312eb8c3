"""`groundrules diff`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from groundrules.analysis.changes import Change, diff
from groundrules.cli import options
from groundrules.cli.artifact_changes import Compared, compare_on
from groundrules.cli.committed import export
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Patch, Styled
from groundrules.cli.output.json import json_text
from groundrules.documents.values import brief, to_json
from groundrules.errors import Fault, counted, suggest
from groundrules.pack import Pack
from groundrules.spec.roots import find_pack


def _result(result: dict[str, Any]) -> Iterator[str]:
    if "findings" in result:
        yield "ok" if result["ok"] else "failed"
        yield from result["findings"]
        yield from (f"{key}: {brief(value)}" for key, value in result["summary"].items())
    elif "error" in result:
        yield f"error: {result['error']}"
    else:
        yield f"{_rules(result['rule'])} {to_json(result['out'])}"


def _rules(rule: str | list[str]) -> str:
    return rule if isinstance(rule, str) else f"[{', '.join(rule)}]"


def _blocks(change: Change | Compared) -> Iterator[Block]:
    if isinstance(change, Compared):
        place = f"{change.file}:{change.line}" if change.line else change.file
        yield Styled(f"{place}: `{change.name}` gives another result", "bold")
    else:
        yield Styled(f"{change.change.replace('verdict', 'decision')} `{change.name}`: {change.message}", "bold")
    if isinstance(change.old, str):
        yield Patch(change.old, change.new)
    elif change.old is not None:
        for sign, role, result in ("-", "error", change.old), ("+", "ok", change.new):
            for line in _result(result):
                yield ["  ", Styled(f"{sign} {line}", role)]
    if isinstance(change, Change) and change.example is not None:
        yield f"  example: {json_text(change.example)}"
    yield ""


def _load(names: list[str], revision: str | None, params: dict[str, str]) -> list[Pack]:
    packs = [options.load_pack(name, params) for name in names]
    if revision is None:
        return packs
    with TemporaryDirectory(prefix="committed-") as folder:
        return [options.load_pack(str(export(find_pack(names[0]), revision, Path(folder))), params), *packs]


@click.command("diff")
@click.argument("arguments", metavar="OLD NEW[:NAME]", nargs=-1, required=True)
@click.option("--git", "revision", metavar="REV", help="OLD is NEW as committed at this revision.")
@click.option(
    "--on", metavar="FILE...", multiple=True, type=options.FILE_OR_FOLDER, help="Also compare results on these files."
)
@options.read_as
@options.inputs
@options.params
@options.formats()
def command(
    arguments: tuple[str, ...],
    revision: str | None,
    on: tuple[str, ...],
    read_as: str | None,
    inputs: dict[str, str],
    params: dict[str, str],
    format: str,
) -> None:
    """Show each way in which two packs behave differently, with an input that shows it."""
    count = 2 if revision is None else 1
    if len(arguments) < count or (arguments[count:] and not on):
        raise click.UsageError("give OLD and NEW, or --git REV and one pack")
    if "-" in (files := options.each_file([*on, *arguments[count:]])):
        raise click.UsageError("--on reads each file more than once, so it cannot take standard input")
    names, entries = zip(*map(options.split_target, arguments[:count]), strict=True)
    old, new = _load(list(names), revision, params)
    entry, writer = max(entries), writer_for(format)
    known = [name for pack in (old, new) for name in (*pack.decisions, *pack.checks, *pack.prompts)]
    if entry and entry not in known:
        raise Fault(f"neither pack has an entry `{entry}`", help=suggest(entry, known))
    changes = [change for change in diff(old, new) if entry in ("", change.name) or change.change == "schema"]
    for change in changes:
        writer.write(change.as_json(), _blocks(change))
    results = changed = 0
    for compared in compare_on(old, new, entry, inputs, files, read_as):
        results += 1
        if compared.is_changed:
            changed += 1
            writer.write(compared.as_json(), _blocks(compared))
    totals = counted(len(changes), "change")
    if files:
        totals += f"; {changed:,} of {counted(results, 'result')} changed"
    writer.write(None, [totals])
    if (changed or any(c.change != "unproved" for c in changes)) and (old.name, old.version) == (new.name, new.version):
        message = f"behaviour changed, but `version` is still {new.version}"
        tell(Diagnostic("warning", message, new.content.span(("version",))))
    sys.exit(1 if changes or changed else 0)
