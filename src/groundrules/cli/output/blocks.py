"""What a verb has to say to people. The text in a block is raw: a writer escapes it."""

from collections.abc import Sequence
from typing import NamedTuple

from groundrules.errors import Fault, Span


class Styled(NamedTuple):
    """`role` is a severity, `ok`, `bold` or `dim`."""

    text: str
    role: str


class Diagnostic(NamedTuple):
    """Something found. `where` is its file, or whatever else stands for its place when it has no span."""

    severity: str
    message: str
    span: Span | None = None
    where: str = ""
    rule: str = ""
    help: str | None = None
    example: str | None = None
    related: Sequence[tuple[str, Span]] = ()
    """Other places in the same file, each with its label."""
    in_answer: Span | None = None
    """Where it is in the model's own text, if `span` can only be the whole of that text inside a saved message."""

    @classmethod
    def of(cls, fault: Fault) -> "Diagnostic":
        return cls("error", fault.message, fault.span, help=fault.help)

    @property
    def sentence(self) -> str:
        """The message and its example on one line."""
        return self.message if self.example is None else f"{self.message}; for example {self.example}"


class Patch(NamedTuple):
    """The lines in which two texts differ."""

    old: str
    new: str


class Passage(NamedTuple):
    """Text of many lines that is itself the result, such as a prompt."""

    text: str


class Section(NamedTuple):
    """A title, with a note and a table under it. Only a document's own title `is_top`."""

    title: str
    note: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    is_top: bool = False


Line = str | Styled | list[str | Styled]
Block = Line | Diagnostic | Patch | Passage | Section


def verdict(ok: bool) -> Styled:
    return Styled("ok", "ok") if ok else Styled("failed", "error")
