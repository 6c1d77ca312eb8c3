"""Reading expressions with Python's own parser, and placing their parts in the pack's file."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from groundrules.documents.marked import within
from groundrules.documents.values import MAX_DEPTH
from groundrules.errors import Fault, Span

MAX_NODES = 10_000
TOO_LARGE = f"this expression is past the limit of {MAX_NODES:,} nodes, with its defines inlined"
TOO_NESTED = f"this expression is nested past the limit of {MAX_DEPTH} levels, with its defines inlined"

_MOST_CLOSING_BRACES = 100
_ESCAPE = re.compile(r"""\\([\n\\'"abfnrtv0-7xNuU])?""")
# Python warns of an escape that it does not know, as in '\d', and only a process-wide filter can stop that. So this
# noncharacter stands in for such a backslash while the text is parsed.
_BACKSLASH = "\ufdd0"


@dataclass(frozen=True)
class Code:
    """An expression as it stands in a YAML scalar: all of it, or the inside of one `${…}`."""

    scalar: str
    locate: Callable[[], Span | None]
    start: int = 0
    end: int | None = None
    lead: str = ""
    """Text that makes it a Python expression, if put before it."""

    @property
    def text(self) -> str:
        return self.scalar[self.start : self.end]

    @property
    def wrapped(self) -> str:
        # In brackets an expression may span lines, and be indented.
        return f"({self.lead}{self.text}\n)"

    @property
    def parsable(self) -> str:
        return _ESCAPE.sub(lambda escape: escape[0] if escape[1] else _BACKSLASH, self.wrapped)

    def parse(self) -> ast.expr:
        if not self.text.strip():
            raise Fault("this expression is empty", self.span())
        try:
            syntax = ast.parse(self.parsable, mode="eval").body
        except (RecursionError, MemoryError):
            raise Fault(TOO_NESTED, self.span()) from None
        except (SyntaxError, ValueError) as error:
            raise self._syntax_fault(error) from None
        if "\\" in self.text:
            for node in ast.walk(syntax):
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    node.value = node.value.replace(_BACKSLASH, "\\")
        return syntax

    def _syntax_fault(self, error: SyntaxError | ValueError) -> Fault:
        cause = str(getattr(error, "msg", error))
        if "nested" in cause:
            return Fault(TOO_NESTED, self.span())
        lines = self.wrapped.split("\n")[: (getattr(error, "lineno", None) or 1) - 1]
        offset = sum(len(line) + 1 for line in lines) + (getattr(error, "offset", None) or 1) - 1
        help = None
        if self.lead:
            help = "write `item in list`"
        elif "${" in self.text:
            help = "this is already an expression, so it needs no `${…}`"
        elif "&&" in self.text or "||" in self.text:
            help = "write `and` and `or`"
        elif "leading zeros" in cause and re.search(r"\d,0\d", self.text):
            help = "a number has no commas: write `1050` or `1_050`"
        elif "'=='" in cause:
            help = "compare with `==`"
        cause = cause.partition(". ")[0].replace("'", "`").removeprefix("invalid syntax")
        if _BACKSLASH in cause or "U+FDD0" in cause:
            cause = "a backslash belongs inside quotes"
        message = f"invalid expression: {cause}" if cause else "invalid expression"
        return Fault(message, self._span(offset, offset + 1), help)

    def span(self, node: ast.AST | None = None) -> Span | None:
        return self._span(*self._offsets(node)) if node else self._span(0, len(self.wrapped))

    def text_of(self, node: ast.AST) -> str:
        start, end = self._offsets(node)
        return self.wrapped[start:end]

    def quote(self, node: ast.AST) -> str:
        """A part of the expression as it was written, short enough for a message."""
        text = " ".join(self.text_of(node).split())
        return text if len(text) <= 60 else f"{text[:59]}…"

    def _offsets(self, node: ast.AST) -> tuple[int, int]:
        place = vars(node)
        if place["end_lineno"] == 1 and "\\" not in self.scalar and self.scalar.isascii():
            return place["col_offset"], place["end_col_offset"]
        lines = self.parsable.split("\n")

        def offset(line: int, column: int) -> int:
            return sum(len(each) + 1 for each in lines[: line - 1]) + len(lines[line - 1].encode()[:column].decode())

        return offset(place["lineno"], place["col_offset"]), offset(place["end_lineno"], place["end_col_offset"])

    def _span(self, start: int, end: int) -> Span | None:
        last = len(self.text.rstrip())
        start = min(max(start - len(self.lead) - 1, 0), max(last - 1, 0))
        end = min(max(end - len(self.lead) - 1, start + 1), last)
        span = self.locate()
        return span and within(span, self.scalar, self.start + start, self.start + end)


def free_names(syntax: ast.AST) -> set[str]:
    """The names that an expression reads, leaving out those that it calls and its own loops' variables."""
    found: set[str] = set()
    pending: list[tuple[ast.AST, frozenset[str]]] = [(syntax, frozenset())]
    while pending:
        node, bound = pending.pop()
        parts = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Name) and node.id not in bound:
            found.add(node.id)
        elif isinstance(node, ast.Call):
            parts.remove(node.func)
        elif isinstance(node, ast.ListComp | ast.GeneratorExp | ast.DictComp):
            for loop in node.generators:
                parts.remove(loop)
                pending.append((loop.iter, bound))
                bound |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
                pending += [(condition, bound) for condition in loop.ifs]
        pending += [(part, bound) for part in parts]
    return found


def split_text(code: Code) -> Iterator[str | Code]:
    """The plain parts and the `${…}` of a string. `$${` stands for a plain `${`."""
    text, position = code.scalar, 0
    while (start := text.find("${", position)) >= 0:
        if start > position and text[start - 1] == "$":
            yield text[position : start - 1] + "${"
            position = start + 2
            continue
        if start > position:
            yield text[position:start]
        inner = _embedded(code, start + 2)
        position = start + 2 + len(inner.text) + 1
        yield inner
    if position < len(text):
        yield text[position:]


def _embedded(code: Code, start: int) -> Code:
    """The expression ends at the first `}` before which it parses, since it may hold braces itself."""
    end, first_fault = start - 1, None
    for _ in range(_MOST_CLOSING_BRACES):
        if (end := code.scalar.find("}", end + 1)) < 0:
            break
        try:
            (inner := Code(code.scalar, code.locate, start, end)).parse()
        except Fault as fault:
            first_fault = first_fault or fault
        else:
            return inner
    opening = Code(code.scalar, code.locate, start - 2, start)
    raise first_fault or Fault("this `${` is never closed", opening.span(), "inside `{…}`, put the text in quotes")
