"""Rectangles on the page of a PDF, and what is drawn in them."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

WHITE = 245
"""The least of each colour, out of 255, in what the eye takes for white."""
_PIXELS_A_POINT, _MOST_PIXELS = 2, 4000
_EDGE = 2


def area(box: Box) -> float:
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def overlap(one: Box, other: Box) -> float:
    """The area that two boxes share."""
    return area((max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])))


def pictures(page: Any) -> list[Box]:
    """Where the images are on the page."""
    boxes = []
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        box, form = image.get_bounds(), image.container
        while form is not None:
            box, form = form.get_matrix().on_rect(*box), form.container
        boxes.append(box)
    return boxes


def are_blank(page: Any, boxes: Iterable[Box]) -> list[bool]:
    """Whether each box is all white. Only the part of the page that has them is drawn."""
    scale = min(_PIXELS_A_POINT, _MOST_PIXELS / max(page.get_size()))
    width, height = (round(side * scale) for side in page.get_size())
    to_pixel = pdfium.PdfPosConv(page, (0, 0, width, height, 0)).to_bitmap
    corners = [(*to_pixel(*box[:2]), *to_pixel(*box[2:])) for box in boxes]
    places = [(_pixels(x0, x1, width), _pixels(y0, y1, height)) for x0, y0, x1, y1 in corners]
    left, top = min(across.start for across, _ in places), min(down.start for _, down in places)
    right, bottom = max(across.stop for across, _ in places), max(down.stop for _, down in places)
    with closing(pdfium.PdfBitmap.new_native(max(right - left, 1), max(bottom - top, 1), raw.FPDFBitmap_Gray)) as part:
        part.fill_rect((255, 255, 255, 255), 0, 0, part.width, part.height)
        raw.FPDF_RenderPageBitmap(part, page, -left, -top, width, height, 0, raw.FPDF_ANNOT)
        shades, stride = bytes(part.buffer), part.stride

    def is_blank(across: range, down: range) -> bool:
        starts = ((y - top) * stride + across.start - left for y in down)
        return all(min(shades[start : start + len(across)], default=WHITE) >= WHITE for start in starts)

    return [is_blank(*place) for place in places]


def _pixels(one: int, other: int, side: int) -> range:
    """Those between two, less the ones at the edge, which the next letter may touch, if there are enough others."""
    span = range(max(min(one, other) - 1, 0), min(max(one, other) + 1, side))
    return span[_EDGE:-_EDGE] if len(span) > 3 * _EDGE else span
