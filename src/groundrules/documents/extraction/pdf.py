"""The text of a PDF, through PDFium."""

import re
import threading
from collections import Counter
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from groundrules.documents.document import MB
from groundrules.documents.extraction import pdf_calls as calls
from groundrules.documents.extraction.pdf_small_type import PageText
from groundrules.errors import Fault

MAX_PAGES = 20_000

# PDFium is not thread-safe, even across documents. Its objects are closed under the lock too.
_PDFIUM = threading.Lock()

_OCR = "run OCR on the file, as `ocrmypdf` does"
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_WRITTEN_ON_THE_PAGE = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
# What a font's codes come out as when it does not say which characters they are.
_NO_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")

# TeX's bitmap fonts are such. In its encodings OT1 and T1, these codes are ligatures; in a formula, they are not.
_LIGATURES = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ff fi ffi ffl ff fi fl ffi ffl".split(), strict=True))
_LIGATURE = re.compile(f"[{''.join(_LIGATURES)}](?:(?<=[a-z]{{2}}.)|(?=[a-z]{{2}})|(?<=[A-Za-z].)(?=[a-z]))")

_STAMP_LENGTH = 200
"""A scan may bear this many characters of true text, as a stamp, a watermark or a page number."""
_PAGES_OF_A_BOOK = 10
"""The first of so many pages may be a picture, as the cover of a report or a manual often is."""
_MARGIN = 0.1
_MANY_SHAPES = 200

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def pdf_text(data: bytes, most_characters: int) -> str:
    """The pages, parted by form feeds."""
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                return "\f".join(_pages(document, most_characters))
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise Fault(
                    "this PDF is encrypted", help="open it with its password, and save a copy without"
                ) from None
            raise Fault(
                "this is not a readable PDF", help="it is damaged, cut short, or another kind of file"
            ) from None


def _pages(document: Any, most_characters: int) -> list[str]:
    if len(document) > MAX_PAGES:
        raise Fault(f"this PDF has more than the limit of {MAX_PAGES:,} pages", help="split it")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise Fault("this PDF is an XFA form, whose text is not in its pages", help="print it to a new PDF")
    # This draws the values of fields that were filled in by a program.
    document.init_forms()
    pages, characters = [], 0
    for index in range(len(document)):
        page, undrawn = _flattened(document, index)
        with closing(page):
            pages.append("\n".join([_page_text(page, index + 1, len(document)), *undrawn]))
        if (characters := characters + len(pages[-1])) > most_characters:
            raise Fault(f"this has more text than the limit of {most_characters // MB} MB")
    return pages


def _flattened(document: Any, index: int) -> tuple[Any, list[str]]:
    """A page with its form fields and text boxes, which are otherwise no part of its text.

    A text box may leave it to the viewer to draw its words. Those are given beside the page.
    """
    page, undrawn, is_written_on = document[index], [], False
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = calls.open_annotation(page.raw, number)
        kind = calls.annotation_type(annotation)
        if kind in _WRITTEN_ON_THE_PAGE and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            is_written_on = True
            if kind == raw.FPDF_ANNOT_FREETEXT and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
                undrawn.append(_contents(annotation))
        calls.close_annotation(annotation)
    if not is_written_on:
        return page, []
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    page.close()
    return document[index], undrawn


def _contents(annotation: Any) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, b"Contents", None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, b"Contents", buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())


def _page_text(page: Any, number: int, of_pages: int) -> str:
    may_be_cover = number == 1 and of_pages >= _PAGES_OF_A_BOOK
    _drop_invisible_text(page)
    with closing(PageText(page)) as characters:
        if len(characters.text) <= _STAMP_LENGTH and not may_be_cover and _is_scanned(page):
            raise Fault(f"page {number} of this PDF is scanned: it is a picture, with no text to read", help=_OCR)
        text = characters.as_read()
    # Where a third of the characters are unreadable, one in a sample of them is.
    if _NO_CHARACTER.search(text[::7]) and len(_NO_CHARACTER.findall(text)) > len(text) / 3 > 10:
        raise Fault(f"page {number} of this PDF has a font whose characters cannot be read", help=_OCR)
    return _LIGATURE.sub(lambda code: _LIGATURES[code[0]], text).replace("\f", " ")


def _drop_invisible_text(page: Any) -> None:
    """Invisible text stays only where it stands for a picture of that text, as OCR writes it."""
    modes = list(map(calls.render_mode, calls.page_objects(page)))
    if raw.FPDF_TEXTRENDERMODE_INVISIBLE not in modes or raw.FPDF_TEXTRENDERMODE_FILL not in modes:
        return
    pictures = _pictures(page)
    for item, mode in zip(list(page.get_objects(max_depth=1)), modes, strict=True):
        if mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE and not any(_overlap(item.get_bounds(), box) for box in pictures):
            raw.FPDFPageObj_SetIsActive(item, False)


def _is_scanned(page: Any) -> bool:
    """Whether a page with hardly any text is a picture of paper. A blank page and a photograph are not."""
    left, bottom, right, top = box = page.get_bbox()
    across, up = _MARGIN * (right - left), _MARGIN * (top - bottom)
    with closing(page.get_textpage()) as characters:
        has_body = bool(characters.get_text_bounded(left + across, bottom + up, right - across, top - up).strip())
    if not has_body and raw.FPDFPage_CountObjects(page) > _MANY_SHAPES:
        # Its letters are drawn as outlines.
        return True
    covered = sum(_overlap(picture, box) for picture in _pictures(page))
    if covered <= (0.8 if has_body else 0.2) * _area(box):
        return False
    return not _has_ocr(page) and _is_mostly_one_shade(page)


def _has_ocr(page: Any) -> bool:
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    return any(raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE for text in texts)


def _is_mostly_one_shade(page: Any) -> bool:
    with closing(page.render(scale=400 / max(page.get_size()), grayscale=True)) as bitmap:
        pixels = bytes(bitmap.buffer)
    bands = Counter(pixel // 32 for pixel in pixels[::7])
    return max(bands[band] + bands[band + 1] for band in range(7)) > 0.6 * bands.total()


def _area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def _overlap(one: Box, other: Box) -> float:
    """The area that two boxes share."""
    return _area((max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])))


def _pictures(page: Any) -> list[Box]:
    """Where the images are on the page."""
    boxes = []
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        box, form = image.get_bounds(), image.container
        while form is not None:
            box, form = form.get_matrix().on_rect(*box), form.container
        boxes.append(box)
    return boxes
