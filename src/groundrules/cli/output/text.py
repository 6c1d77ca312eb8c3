"""Text for people, in colour if it is going to a terminal."""

import os
import stat
import sys
from collections.abc import Iterable
from difflib import unified_diff
from typing import Any, TextIO

import click

from groundrules.cli.output.blocks import Block, Diagnostic, Passage, Patch, Section, Styled
from groundrules.cli.output.writer import Writer, without_commands
from groundrules.errors import UNPRINTABLE, printable

_MOST_RELATED = 5
_STYLES: dict[str, dict[str, Any]] = {
    "error": {"fg": "red", "bold": True},
    "warning": {"fg": "yellow", "bold": True},
    "info": {"fg": "cyan", "bold": True},
    "ok": {"fg": "green", "bold": True},
    "bold": {"bold": True},
    "dim": {"dim": True},
}
_PLAIN = dict.fromkeys(_STYLES, ("", ""))
_COLOURED = {role: (click.style("", reset=False, **style), "\x1b[0m") for role, style in _STYLES.items()}


class Text(Writer):
    def __init__(self, stream: TextIO | None = None) -> None:
        has_colour = (stream or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
        self.codes = _COLOURED if has_colour else _PLAIN

    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        pieces = []
        for block in blocks:
            if isinstance(block, Diagnostic):
                text = self.diagnostic(block)
            elif isinstance(block, list):
                text = self.line(block)
            elif isinstance(block, str | Styled):
                text = self.line([block])
            elif isinstance(block, Section):
                text = _section(block)
            elif isinstance(block, Patch):
                text = self.patch(block)
            elif _is_file(sys.stdout):
                # A saved prompt or answer must be exact, and a file obeys nothing.
                pieces.append(block.text + "\n")
                continue
            else:
                text = _passage(block)
            pieces.append(without_commands(text) + "\n")
        return "".join(pieces)

    def line(self, parts: list[str | Styled]) -> str:
        text = ""
        for part in parts:
            if isinstance(part, str):
                text += printable(part)
            else:
                on, off = self.codes[part.role]
                text += f"{on}{printable(part.text)}{off}"
        return text

    def diagnostic(self, diagnostic: Diagnostic) -> str:
        severity, message, span, where, rule, help, example, related, in_answer = diagnostic
        (colour, off), (bold, _), (dim, _) = self.codes[severity], self.codes["bold"], self.codes["dim"]
        place, line, carets = span.shown() if span else (printable(where), "", "")
        text = f"{colour}{severity}{off}: {printable(message)}"
        if place:
            text = f"{bold}{place}{off}: {text}"
        if rule:
            text += f"{dim} [{printable(rule)}]{off}"
        if in_answer:
            _, line, carets = in_answer.shown()
            text += "\n  in the model's text:" if line else ""
        if line:
            text += f"\n{line}\n{colour}{carets}{off}"
        for label, other in related[:_MOST_RELATED]:
            place, line, carets = other.shown()
            text += f"\n  related: {place}: {printable(label)}"
            if line:
                text += f"\n{line}\n{dim}{carets}{off}"
        if len(related) > _MOST_RELATED:
            text += f"\n  related: {len(related) - _MOST_RELATED:,} more, which `--format json` lists"
        if help:
            text += f"\n  help: {printable(help)}"
        if example is not None:
            text += f"\n  example: {printable(example)}"
        return text

    def patch(self, patch: Patch) -> str:
        lines = list(unified_diff(patch.old.split("\n"), patch.new.split("\n"), n=1, lineterm=""))[3:]
        roles = {"-": "error", "+": "ok"}
        parts = (Styled("…" if line.startswith("@@") else line, roles.get(line[:1], "dim")) for line in lines)
        return "\n".join(self.line(["  ", part]) for part in parts)


def _is_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def _passage(passage: Passage) -> str:
    """Tabs and line ends stay."""
    lines = passage.text.split("\r\n")
    return "\r\n".join(
        UNPRINTABLE.sub(lambda it: it[0] if it[0] in "\t\n" else printable(it[0]), line) for line in lines
    )


def _section(section: Section) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = 1000
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column in section.columns:
        table.add_column(printable(column), overflow="fold")
    for row in section.rows:
        table.add_row(*map(printable, row))
    with console.capture() as captured:
        console.print(printable(section.title), style="bold")
        if section.note:
            console.print(printable(section.note))
        if section.rows:
            table.columns[0].style, table.columns[0].no_wrap = "cyan", len(section.columns) > 2
            console.print(table)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
