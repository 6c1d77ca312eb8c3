"""What can go wrong, and where."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_WIDTH = 100
_SHORT_LINE = 2000


@dataclass(frozen=True)
class Source:
    """The text of a file, or of some lines of it."""

    name: str
    text: str = field(default="", repr=False)
    first_line: int = 1

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, re.finditer("\n", self.text))]

    def span(self, line: int, column: int = 1) -> "Span":
        """The character at a line and column of `text`, both counted from 1."""
        start = self.line_starts[min(line, len(self.line_starts)) - 1] + column - 1
        return Span(self, start, start + 1)


class Span(NamedTuple):
    """A range of characters in a source."""

    source: Source
    start: int
    end: int

    def position(self) -> tuple[int, int]:
        """The line and the column where it starts, both counted from 1."""
        source, start, _ = self
        # Each row of JSON Lines is a source of its own, and too short to be worth an index.
        if start < _SHORT_LINE and source.text.find("\n", 0, start) < 0:
            return source.first_line, start + 1
        starts = source.line_starts
        index = bisect_right(starts, start) - 1
        return index + source.first_line, start - starts[index] + 1

    @property
    def line(self) -> int:
        return self.position()[0]

    @property
    def column(self) -> int:
        return self.position()[1]

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return self.shown()[0]

    def shown(self) -> tuple[str, str, str]:
        """Its place; its first line, cut to fit a terminal; and carets to go under that. A blank line is left out."""
        source, start, end = self
        line, column = self.position()
        place = f"{printable(source.name)}:{line}:{column}"
        if column < _EXCERPT_WIDTH * 0.6:
            left, opening = start - column + 1, ""
        else:
            left, opening = start - 20, "…"
        text = source.text[left : left + _EXCERPT_WIDTH + 1].partition("\n")[0].replace("\t", " ")
        if not text.strip():
            return place, "", ""
        text, closing = (text[:_EXCERPT_WIDTH], "…") if len(text) > _EXCERPT_WIDTH else (text, "")
        before, marked = text[: start - left], text[start - left : end - left]
        if not text.isprintable():
            text, before, marked = printable(text), printable(before), printable(marked)
        number, indent = str(line).rjust(5), " " * len(opening + before)
        carets = "^" * (len(marked) or 1)
        return place, f"{number} | {opening}{text}{closing}", f"{' ' * len(number)} | {indent}{carets}"


@dataclass(unsafe_hash=True)
class Fault(Exception):
    """One thing that is wrong: a lower-case line, its place, and advice."""

    message: str
    span: Span | None = None
    help: str | None = None

    def __post_init__(self) -> None:
        self.args = (self.message, self.span, self.help)

    @property
    def file(self) -> str | None:
        return self.span.source.name if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None

    @property
    def sentence(self) -> str:
        """The message and its advice on one line."""
        return f"{self.message}; {self.help}" if self.help else self.message

    def __str__(self) -> str:
        lines = [f"error: {printable(self.message)}"]
        if self.span:
            place, line, carets = self.span.shown()
            lines = [f"{place}: {lines[0]}", line, carets]
        if self.help:
            lines.append(f"  help: {printable(self.help)}")
        return "\n".join(filter(None, lines))


class GroundrulesError(Exception):
    """The base of every exception that groundrules raises on purpose."""


class PackError(GroundrulesError):
    """A pack cannot be loaded. `faults` lists all that is wrong with it, in file order."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = sorted(dict.fromkeys(faults), key=lambda f: (f.file or "", f.line or 0, f.column or 0))
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.faults))


class InputError(GroundrulesError):
    """An input is missing or invalid, or a rule failed on it.

    `path` leads to the value at fault, starting with the input's name. `rule` is the rule that failed.
    """

    def __init__(self, message: str, path: Sequence[str | int] = (), rule: str | None = None) -> None:
        super().__init__(message)
        self.path = tuple(path)
        self.rule = rule


def printable(text: str) -> str:
    """Text with its control characters spelt out, so that it cannot steer a terminal."""
    return text if text.isprintable() else UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def listing(names: Iterable[Any], conjunction: str = "and", most: int = 12) -> str:
    """Names in backticks, as a sentence lists them."""
    quoted = [f"`{name}`" for name in names]
    if len(quoted) > most:
        quoted[most:] = [f"{len(quoted) - most} more"]
    return f"{', '.join(quoted[:-1])} {conjunction} {quoted[-1]}" if len(quoted) > 1 else "".join(quoted)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that is most like this one, if any is."""
    by_folded = {other.casefold()[:100]: other for other in known}
    close = difflib.get_close_matches(name.casefold()[:100], by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggest(name: str, known: Iterable[str]) -> str | None:
    """Advice for an unknown name: the nearest known one, or else the choices."""
    choices = list(dict.fromkeys(known))
    if (meant := nearest(name, choices)) is not None:
        return f"did you mean `{meant}`?"
    return f"expected {listing(choices, 'or')}" if choices else None
