"""What a PDF shows only by the size and place of its type: raised figures, footnotes and floats."""

import re
from collections.abc import Iterator
from ctypes import byref, c_double, c_ushort, create_string_buffer
from itertools import groupby
from math import hypot
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from groundrules.documents.captions import NOTE_SIGNS
from groundrules.documents.extraction import pdf_calls as calls
from groundrules.documents.extraction.pdf_floats import CAPTION, Line, floating
from groundrules.documents.extraction.superscripts import RAISED_FIGURES, raised
from groundrules.documents.extraction.symbol_fonts import PRIVATE_CODES, as_drawn

# To find one byte is several times as quick as to find one of ten characters.
_AS_ZEROS, _ZEROS = bytes.maketrans(b"123456789", b"000000000"), re.compile(b"00*")
# As in `ABCDEF+SymbolMT`. `Wingdings2` is another font.
_AROUND_FAMILY = re.compile(r"^[A-Z]{6}\+|(?:MT)?(?:[-,].*)?$")
# Of the size of the type beside it: how far a raised figure is above that, at least and at most, and how large it is.
_LEAST_RISE, _MOST_RISE, _LARGEST = 0.2, 0.75, 0.9
# How far before a number its base may be: nowhere after a space, and before a sign and a line break.
_REACH = {" ": 0, "+": 4, "-": 4, "−": 4}
# Between the numbers of a raised list of references.
_IN_A_LIST = (",", ", ", "–", "-")
_SAME_SIZE, _LEVEL = 0.03, 0.1
# PDFium joins the halves of a word that is broken at a line's end, and puts this for the hyphen.
_BROKEN_WORD = "\ufffe"
_LINE_ENDS = f"\n{_BROKEN_WORD}"
_LINE = re.compile(rf"\S[^{_LINE_ENDS}]*[{_LINE_ENDS}]?")
_LABEL = re.compile(rf"([0-9{RAISED_FIGURES}]{{1,3}}+|[{NOTE_SIGNS}])(?![.,]\d)\s*+(?=\S)")
_LATER_CAPTION = re.compile(f"\n{CAPTION.pattern}")
_MARK = re.compile(rf"[{RAISED_FIGURES}](?<![{_LINE_ENDS}].)[{RAISED_FIGURES}]*|[{NOTE_SIGNS}](?<=\S.)")
# While the text is edited, its characters keep their places, and this stands for one that is to go.
_GONE = "\uffff"
_HIGH_BYTE_OF_PRIVATE_CODES = 0xF0

Raised = tuple[int, int, int]
"""The end of what some figures are raised above, and their own start and end."""


class PageText:
    """The text of a page as PDFium gives it, with the way to each character's type."""

    def __init__(self, page: Any) -> None:
        self.handle = raw.FPDFText_LoadPage(page.raw)
        if not self.handle:
            raise pdfium.PdfiumError("Failed to load text page.")
        count = raw.FPDFText_CountChars(self.handle)
        units = _code_units(self.handle, count)
        self.text = units.decode("utf-16-le", "ignore")
        # PDFium may count characters that it leaves out of the text.
        self.is_in_step = count == len(self.text)
        self._x, self._y, self._matrix = c_double(), c_double(), raw.FS_MATRIX()
        if _HIGH_BYTE_OF_PRIVATE_CODES in units:
            self.text = PRIVATE_CODES.sub(self._sign, self.text)

    def close(self) -> None:
        raw.FPDFText_ClosePage(self.handle)

    def as_read(self) -> str:
        """`10²` is not 102. Footnotes, and floats that part a sentence, come last, after a blank line."""
        spans = list(self._raised_spans())
        has_caption = CAPTION.match(self.text) or _LATER_CAPTION.search(self.text)
        if not spans and not has_caption and not any(f"\n{sign}" in self.text for sign in NOTE_SIGNS):
            return _in_lines(self.text)
        text = self._with_raised(spans)
        lines, notes = self._without_footnotes(text)
        floats = floating(list(map(self._measured, lines))) if has_caption else []
        if notes or floats:
            body = "".join(line[0] for n, line in enumerate(lines) if n not in floats)
            aside = "".join(_ended(lines[n][0]) for n in floats) + notes
            text = f"{_in_lines(body).rstrip()}\n\n{_in_lines(aside).rstrip()}"
        return _in_lines(text).replace(_GONE, "")

    def _sign(self, code: re.Match[str]) -> str:
        name = create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.handle, self._index(code.start()), name, len(name), None)
        return as_drawn(code[0], _AROUND_FAMILY.sub("", name.value.decode("latin-1")))

    def _with_raised(self, spans: list[Raised]) -> str:
        letters = list(self.text)
        for base_end, start, end in spans:
            letters[base_end:end] = _GONE * (start - base_end) + raised(self.text[start:end])
        return "".join(letters)

    def _measured(self, line: re.Match[str]) -> Line:
        start, last = self._place(line.start()), self._place(line.start() + len(line[0].rstrip()) - 1)
        return Line(line[0], start, (last - start).real, self._size(line.start()))

    def _raised_spans(self) -> Iterator[Raised]:
        text, handle, pieces = self.text, self.handle, calls.count_rects
        span: Raised | None = None
        for figures in _ZEROS.finditer(text.encode("ascii", "replace").translate(_AS_ZEROS)):
            start, end = figures.span()
            if span and text[span[2] : start] in _IN_A_LIST and self._are_level(span[2] - 1, start):
                span = start, start, end
            elif not start or (before := text[start - 1]) in _LINE_ENDS:
                span = self._raised_at_line_start(start, end)
            else:
                # One call rules out most numbers: they are drawn in one piece with what they touch.
                length = min(end - start + _REACH.get(before, 1), end)
                is_in_pieces = length > 1 and pieces(handle, self._index(end - length), length) > 1
                span = self._raised_end(end) if is_in_pieces else None
            if span:
                yield span

    def _raised_end(self, end: int) -> Raised | None:
        """The last figures of a number, with their sign, if they stand above what is before them."""
        text, start = self.text, end - 1
        while start and text[start - 1] in "0123456789+-−" and self._are_level(start - 1, end - 1):
            start -= 1
        base_end = start - 2 if text.endswith("\r\n", 0, start) else start
        return (base_end, start, end) if base_end and self._is_above(end - 1, base_end - 1, end - start) else None

    def _raised_at_line_start(self, start: int, end: int) -> Raised | None:
        """It may be the label of a footnote. Or PDFium has taken the way up to a power for the end of a line."""
        if self.text[end : end + 1].isalpha() and self._is_above(end - 1, end, 1):
            return start, start, end
        is_smaller = self._size(end - 1) < _LARGEST * self._size(start - 3 if start > 2 else start)
        if is_smaller or calls.count_rects(self.handle, self._index(start), end - start) > 1:
            return self._raised_end(end)
        return None

    def _are_level(self, at: int, other: int) -> bool:
        return abs((self._place(at) - self._place(other)).imag) < _LEVEL

    def _is_above(self, at: int, other: int, characters_apart: int) -> bool:
        if (step := self._place(at) - self._place(other)).imag <= 0:
            return False
        size = self._size(other)
        is_beside = abs(step.real) < (characters_apart + 1) * size
        return is_beside and _LEAST_RISE * size < step.imag < _MOST_RISE * size and self._size(at) < _LARGEST * size

    def _without_footnotes(self, text: str) -> tuple[list[re.Match[str]], str]:
        """The other lines, and the footnotes: small type, from a line that starts with a mark that the page has had."""
        marks = {mark[0]: mark.start() for mark in reversed(list(_MARK.finditer(text)))}
        lines = list(_LINE.finditer(text))
        labelled = {line: label for line in lines if (label := _LABEL.match(text, line.start()))}
        labels = {
            line: label for line, label in labelled.items() if marks.get(raised(label[1]), len(text)) < line.start()
        }
        if not labels:
            return lines, ""
        sizes = {line: self._size(labelled[line].end() if line in labelled else line.start()) for line in lines}
        # A footnote is in smaller type than the line that has its mark.
        marked_at = max(marks[raised(label[1])] for label in labels.values())
        usual = next(sizes[line] for line in lines if marked_at < line.end())
        small = {size for line in labels if (size := sizes[line]) < (1 - _SAME_SIZE) * usual}
        body, notes = list[re.Match[str]](), list[str]()
        for size, alike in groupby(lines, sizes.__getitem__):
            run = list(alike)
            # A footnote that goes on from the column before has no label.
            starts = (n for n, line in enumerate(run) if line in labels or (n == 0 and line[0][0].islower()))
            first = next(starts, len(run)) if size in small else len(run)
            body += run[:first]
            notes += (_with_raised_label(line, labels.get(line)) for line in run[first:])
        return body, "".join(notes)

    def _index(self, at: int) -> int:
        if self.is_in_step:
            return at
        index: int = raw.FPDFText_GetCharIndexFromTextIndex(self.handle, len(self.text[:at].encode("utf-16-le")) // 2)
        return index

    def _place(self, at: int) -> complex:
        """Measured along its line and up from that, since the text may be turned on the page."""
        calls.character_origin(self.handle, index := self._index(at), byref(self._x), byref(self._y))
        calls.character_matrix(self.handle, index, byref(self._matrix))
        way = complex(self._matrix.a, self._matrix.b) or 1
        return complex(self._x.value, self._y.value) / way * abs(way)

    def _size(self, at: int) -> float:
        calls.character_matrix(self.handle, index := self._index(at), byref(self._matrix))
        size: float = calls.character_font_size(self.handle, index) * hypot(self._matrix.c, self._matrix.d)
        return round(abs(size), 1)


def _code_units(handle: Any, count: int) -> bytes:
    """All of a page's text in UTF-16, in which a character takes up to two units."""
    buffer = bytearray(4 * count + 2)
    written = raw.FPDFText_GetText(handle, 0, count, c_ushort.from_buffer(buffer))
    return bytes(buffer[: 2 * max(written - 1, 0)])


def _in_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace(_BROKEN_WORD, "-\n")


def _with_raised_label(line: re.Match[str], label: re.Match[str] | None) -> str:
    return _ended(line[0] if label is None else raised(label[1]) + line[0][len(label[1]) :])


def _ended(line: str) -> str:
    return line if line[-1] in _LINE_ENDS else f"{line}\n"
