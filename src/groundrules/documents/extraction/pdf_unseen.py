"""Text that a PDF holds and no reader sees. It is taken out of its page; what is in doubt stays."""

from collections.abc import Iterable
from ctypes import byref, c_float, c_int, c_uint, cast, sizeof
from heapq import nlargest
from itertools import compress
from math import hypot
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from groundrules.documents.extraction import pdf_calls as calls
from groundrules.documents.extraction.pdf_boxes import WHITE, Box, are_blank, area, overlap, pictures

MOST_PAGES_SEARCHED = 200
"""The search for text that its colour, size or place conceals adds a tenth to a third to the time of reading."""

_TINY = 1.05
"""In points. The smallest type that Word offers is 1."""
_CLEAR = 5
"""The most opacity, out of 255, that leaves no trace."""
_MOST_BACKDROPS = 100


def drop_unseen_text(page: Any, of_pages: int) -> None:
    pointers = list(calls.page_objects(page))
    modes = list(map(calls.render_mode, pointers))
    if raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes and raw.FPDF_TEXTRENDERMODE_FILL in modes:
        _drop_invisible(page, modes)
    if of_pages <= MOST_PAGES_SEARCHED:
        for text in _Search(page).concealed_among(pointers, modes):
            raw.FPDFPageObj_SetIsActive(cast(text.pointer, raw.FPDF_PAGEOBJECT), False)


def _drop_invisible(page: Any, modes: list[int]) -> None:
    """Text that is marked as invisible stays only where it stands for a picture of that text, as OCR writes it."""
    scans = pictures(page)
    for item, mode in zip(list(page.get_objects(max_depth=1)), modes, strict=True):
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE and not any(overlap(item.get_bounds(), box) for box in scans):
            raw.FPDFPageObj_SetIsActive(item, False)


class _Drawn(NamedTuple):
    pointer: Any
    to_page: Any
    """The matrix of the form that it is in, if any."""


class _Search:
    """For the text of a page that is off it, too small to be letters, or white on white."""

    def __init__(self, page: Any) -> None:
        self.page, self.page_box = page, page.get_bbox()
        self.concealed, self.white, self.shapes = list[_Drawn](), list[_Drawn](), list[_Drawn]()
        self.color, self.into_color = _four(c_uint)
        self.box, self.into_box = _four(c_float)

    def concealed_among(self, pointers: list[Any], modes: list[int]) -> list[_Drawn]:
        self._sort(pointers, modes, None)
        return self.concealed + self._white_on_white()

    def _sort(self, pointers: list[Any], modes: Iterable[int], to_page: Any) -> None:
        page_left, page_bottom, page_right, page_top = self.page_box
        for pointer, mode in zip(pointers, modes, strict=True):
            if mode == raw.FPDF_TEXTRENDERMODE_UNKNOWN:
                self._sort_other_than_text(_Drawn(pointer, to_page))
                continue
            left, bottom, right, top = self._box_of(pointer, to_page)
            is_off_page = left > page_right or bottom > page_top or right < page_left or top < page_bottom
            if is_off_page or (0 < top - bottom < _TINY and _is_tiny(pointer, to_page)):
                self.concealed.append(_Drawn(pointer, to_page))
            elif self._is_white(pointer):
                self.white.append(_Drawn(pointer, to_page))

    def _sort_other_than_text(self, item: _Drawn) -> None:
        if calls.object_type(item.pointer) == raw.FPDF_PAGEOBJ_FORM:
            pointers = list(calls.form_objects(item.pointer))
            self._sort(pointers, map(calls.render_mode, pointers), pdfium.PdfMatrix.from_raw(_matrix_of(*item)))
        else:
            self.shapes.append(item)

    def _white_on_white(self) -> list[_Drawn]:
        """PDFium gives a gradient as white too, so only drawing the page is sure. Text on a backdrop is spared that."""
        if not self.white:
            return []
        filled = (self._box_of(*shape) for shape in self.shapes if self._is_backdrop(shape.pointer))
        backdrops = nlargest(_MOST_BACKDROPS, filled, key=area)
        placed = ((text, self._box_of(*text)) for text in self.white)
        bare = [(text, box) for text, box in placed if area(box) and not _is_centred_on_any(box, backdrops)]
        if not bare:
            return []
        texts, boxes = zip(*bare, strict=True)
        return list(compress(texts, are_blank(self.page, boxes)))

    def _is_backdrop(self, shape: Any) -> bool:
        if calls.object_type(shape) != raw.FPDF_PAGEOBJ_PATH:
            return True
        calls.draw_mode(shape, byref(is_filled := c_int()), byref(c_int()))
        return bool(is_filled) and not self._is_white(shape)

    def _is_white(self, pointer: Any) -> bool:
        if not calls.fill_color(pointer, *self.into_color):
            return False
        color: memoryview = self.color
        return (color[0] >= WHITE and color[1] >= WHITE and color[2] >= WHITE) or color[3] <= _CLEAR

    def _box_of(self, pointer: Any, to_page: Any) -> Box:
        calls.bounds(pointer, *self.into_box)
        box: Box = self.box.tolist() if to_page is None else to_page.on_rect(*self.box)
        return box


def _is_tiny(text: Any, to_page: Any) -> bool:
    """A dash is low too, but its type is not small."""
    calls.object_font_size(text, byref(size := c_float()))
    matrix = _matrix_of(text, to_page)
    if abs(size.value) * hypot(matrix.c, matrix.d) >= _TINY:
        return False
    # A Type 3 font, which has no name, measures its size in units of its own.
    font = raw.FPDFTextObj_GetFont(cast(text, raw.FPDF_PAGEOBJECT))
    return bool(raw.FPDFFont_GetBaseFontName(font, None, 0) > 1)


def _matrix_of(pointer: Any, to_page: Any) -> Any:
    calls.object_matrix(pointer, byref(own := raw.FS_MATRIX()))
    return own if to_page is None else pdfium.PdfMatrix.from_raw(own).multiply(to_page)


def _four(kind: Any) -> tuple[Any, list[Any]]:
    """Four values for PDFium to fill in, and a pointer to each."""
    values = (kind * 4)()
    return memoryview(values).cast("B").cast(kind._type_), [byref(values, n * sizeof(kind)) for n in range(4)]


def _is_centred_on_any(box: Box, backdrops: list[Box]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return any(left <= x <= right and bottom <= y <= top for left, bottom, right, top in backdrops)
