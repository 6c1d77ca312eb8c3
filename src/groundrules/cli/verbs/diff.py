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
from groundrules.cli.committed import committed_packs
from groundrules.cli.interrupts import ended_by_ctrl_c
from groundrules.cli.output import tell, writer_for
from groundrules.cli.output.blocks import Block, Diagnostic, Patch, Styled
from groundrules.cli.output.json import json_text
from groundrules.documents.values import brief, to_json
from groundrules.errors import Fault, counted, suggest
from groundrules.pack import Pack


def _result(result: dict[str, Any]) -> Iterator[str]:
    if "findings" in result:
        yield "ok" if result["ok"] else "failed"
        yield from result["findings"]
        yield from (f"{key}: {brief(value)}" for key, value in result["summary"].items())
        if "fixed" in result:
            yield f"fixed: {to_json(result['fixed'])}"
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
        noun = "decision" if change.change == "verdict" else change.change
        if change.change == "unproved" and change.check:
            noun = "unproved: check"
        yield Styled(f"{noun} `{change.name}`: {change.message}", "bold")
    if isinstance(change.old, str):
        yield Patch(change.old, change.new)
    elif change.old is not None:
        for sign, role, result in ("-", "error", change.old), ("+", "ok", change.new):
            for line in _result(result):
                yield ["  ", Styled(f"{sign} {line}", role)]
    if isinstance(change, Change) and change.example is not None:
        yield f"  example: {json_text(change.example)}"
    yield ""


Versions = tuple[Pack | None, Pack | None]
"""Before and after. In a project, a whole pack may have been added or removed."""


def _versions(names: list[str], revision: str | None, params: dict[str, str]) -> dict[str, Versions]:
    if revision is None:
        return {names[1]: (options.load_pack(names[0], params), options.load_pack(names[1], params))}

    def load(file: Path | None) -> Pack | None:
        return None if file is None else options.load_pack(str(file), params)

    with TemporaryDirectory(prefix="committed-") as folder:
        files = committed_packs(names[0], revision, Path(folder))
        return {str(name): (load(old), load(new)) for name, (old, new) in files.items()}


def _changes(file: str, old: Pack | None, new: Pack | None, entry: str) -> list[Change]:
    if old is None or new is None:
        return [] if entry else [Change("pack", file, "it was added" if new else "it was removed")]
    with ended_by_ctrl_c():
        return diff(old, new, only=entry or None)


def _entries(*packs: Pack | None) -> list[str]:
    return [name for pack in packs if pack for name in (*pack.decisions, *pack.checks, *pack.prompts)]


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
        raise click.UsageError("give OLD and NEW, or --git REV and one pack or project")
    if "-" in (files := options.each_file([*on, *arguments[count:]])):
        raise click.UsageError("--on reads each file more than once, so it cannot take standard input")
    names, entries = zip(*map(options.split_target, arguments[:count]), strict=True)
    versions = _versions(list(names), revision, params)
    entry, writer, is_project = max(entries), writer_for(format), len(versions) > 1
    if entry:
        known = _entries(*(pack for pair in versions.values() for pack in pair))
        versions = {file: pair for file, pair in versions.items() if entry in _entries(*pair)}
        if not versions:
            raise Fault(f"neither pack has an entry `{entry}`", help=suggest(entry, known))
    if files and len(versions) > 1:
        raise click.UsageError("--on needs one pack of the project: give its file, or name an entry as FOLDER:NAME")
    total = results = changed = 0
    for file, (old, new) in versions.items():
        changes = _changes(file, old, new, entry)
        total += len(changes)
        if changes and is_project:
            writer.write(None, [Styled(f"{file}:", "bold"), ""])
        for change in changes:
            writer.write({**change.as_json(), "pack": file}, _blocks(change))
        if old is None or new is None:
            continue
        for compared in compare_on(old, new, entry, inputs, files, read_as):
            results += 1
            if compared.is_changed:
                changed += 1
                writer.write({**compared.as_json(), "pack": file}, _blocks(compared))
        is_changed = changed or any(change.change != "unproved" for change in changes)
        if is_changed and (old.name, old.version) == (new.name, new.version):
            message = f"behaviour changed, but `version` is still {new.version}"
            tell(Diagnostic("warning", message, new.content.span(("version",))))
    totals = counted(total, "change")
    if files:
        totals += f"; {changed:,} of {counted(results, 'result')} changed"
    writer.write(None, [totals])
    sys.exit(1 if total or changed else 0)
