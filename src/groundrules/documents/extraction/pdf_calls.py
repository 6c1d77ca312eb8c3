"""The functions of PDFium that are called for each piece of text on each page.

Checking the types of their arguments would take longer than they do, so each must be given an `int` or a pointer.
"""

from collections.abc import Iterator
from ctypes import PYFUNCTYPE, c_void_p, cast
from itertools import repeat
from typing import Any

import pypdfium2.raw as raw


def _unchecked(function: Any, returns: Any = None) -> Any:
    return cast(function, PYFUNCTYPE(returns or function.restype))


_in_page = _unchecked(raw.FPDFPage_GetObject, c_void_p)

render_mode = _unchecked(raw.FPDFTextObj_GetTextRenderMode)

count_rects = _unchecked(raw.FPDFText_CountRects)
character_origin = _unchecked(raw.FPDFText_GetCharOrigin)
character_matrix = _unchecked(raw.FPDFText_GetMatrix)
character_font_size = _unchecked(raw.FPDFText_GetFontSize)

open_annotation = _unchecked(raw.FPDFPage_GetAnnot)
annotation_type = _unchecked(raw.FPDFAnnot_GetSubtype)
close_annotation = _unchecked(raw.FPDFPage_CloseAnnot)


def page_objects(page: Any) -> Iterator[Any]:
    """Each as the kind of pointer that is quickest to pass."""
    pointer = c_void_p.from_param(cast(page.raw, c_void_p).value)
    return map(c_void_p.from_param, map(_in_page, repeat(pointer), range(raw.FPDFPage_CountObjects(page.raw))))
