"""Text for people: colour, diagnostics and progress."""

import difflib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

import click

from groundrules.errors import Fault, Span, printable

_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan", "ok": "green"}


@dataclass(frozen=True)
class Painter:
    """Styles text if it is going to a terminal."""

    is_on: bool

    @classmethod
    def of(cls, stream: TextIO) -> "Painter":
        return cls(stream.isatty() and not os.environ.get("NO_COLOR"))

    def __call__(self, text: str, role: str) -> str:
        """`role` is a severity, `ok`, `bold` or `dim`."""
        if not self.is_on:
            return text
        return click.style(text, fg=_COLOURS.get(role), bold=role != "dim" or None, dim=role == "dim" or None)

    def diagnostic(self, severity: str, message: str, where: Span | str | None, rule: str | None = None) -> str:
        head = f"{self(printable(str(where)), 'bold')}: " if where else ""
        tag = self(f" [{rule}]", "dim") if rule else ""
        lines = [f"{head}{self(severity, severity)}: {printable(message)}{tag}"]
        if isinstance(where, Span) and (excerpt := where.excerpt()):
            lines += [excerpt[0], self(excerpt[1], severity)]
        return "\n".join(lines) + "\n"


def patch(old: str, new: str, paint: Painter) -> str:
    """The lines in which two texts differ."""
    lines = list(difflib.unified_diff(old.split("\n"), new.split("\n"), n=1, lineterm=""))[3:]
    roles = {"-": "error", "+": "ok"}
    shown = ("…" if line.startswith("@@") else printable(line) for line in lines)
    return "".join(f"  {paint(line, roles.get(line[:1], 'dim'))}\n" for line in shown)


def show_fault(fault: Fault, end: str = "\n") -> None:
    text = Painter.of(sys.stderr).diagnostic("error", fault.message, fault.span)
    help = f"  help: {printable(fault.help)}" if fault.help else ""
    sys.stderr.write((text + help).rstrip("\n") + end)


def printable_lines(text: str) -> str:
    """Text of many lines, made safe for a terminal. Sent anywhere else, it stays exactly as it is."""
    if not sys.stdout.isatty():
        return text
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal's standard error. Yields a function that takes how much is done."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
