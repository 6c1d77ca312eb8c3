"""The text of a Word document, with its changes accepted.

python-docx opens the file. Its own `text` leaves out notes, text boxes, tracked insertions and the numbers of clauses,
and keeps hidden text, so the XML is walked here.
"""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from docx.opc.package import OpcPackage
from docx.oxml import OxmlElement, parse_xml

from groundrules.documents import office
from groundrules.documents.document import MAX_DOCUMENT_BYTES
from groundrules.documents.extraction.docx_numbering import Numbering, W, setting
from groundrules.documents.extraction.superscripts import DOWN, LEVEL, UP, on_the_line
from groundrules.documents.extraction.symbol_fonts import as_drawn
from groundrules.errors import Fault

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
# The same text box again, for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_TEXTS = {W + "t", _MATH + "t", _DRAWING + "t"}
_UNSEEN = {W + "del", W + "moveFrom", W + "pPr", W + "rPr", W + "rt", _FALLBACK}
_NOTES = {W + "footnoteReference": W + "footnote", W + "endnoteReference": W + "endnote"}
# Word records where it last began a page, which may be where a break asks for one too.
_PAGE_BEGAN = "\x01"
_WRITTEN_AS = {
    W + "tab": "\t",
    W + "ptab": "\t",
    W + "cr": "\n",
    W + "noBreakHyphen": "-",
    W + "lastRenderedPageBreak": _PAGE_BEGAN,
    _MATH + "f": " ",
    _MATH + "rad": "√",
    _MATH + "den": "/",
    _MATH + "sup": "^",
    _MATH + "sub": "_",
}
# The figures of each would run into those that follow.
_SET_APART = {_MATH + "f", _MATH + "deg", _MATH + "mr"}
_DELIMITERS = {"begChr": "(", "sepChr": "|", "endChr": ")"}
_FONT = W + "rFonts"
_ONE_PAGE_BREAK = re.compile(rf"\f([ \t\n]*+){_PAGE_BEGAN}")
# In half points. Text that is raised less is only being lined up.
_RAISED_POSITION = re.compile(r"[5-9]|1\d")
_ON = ("true", "1", "on")
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"

Look = dict[str, str]
"""The properties of a run of text, by their tags."""


def docx_text(data: bytes) -> str:
    help = "save it again as a `.docx` file, with no password"
    if data.startswith(_OLD_OR_ENCRYPTED):
        raise Fault("this Word document is encrypted, or in the old `.doc` format", help=help)
    try:
        for _ in office.parts(data, MAX_DOCUMENT_BYTES):
            pass
        return _Reader(OpcPackage.open(io.BytesIO(data)).main_document_part).text()
    except office.PastLimit as limit:
        raise Fault(f"this Word document is larger than the limit of {limit}", help="split it") from None
    except Fault:
        raise
    except Exception as error:
        raise Fault("this is not a readable Word document", help=help) from error


class _Reader:
    def __init__(self, main: Any) -> None:
        self.main = main
        self.styles = {
            style.get(W + "styleId"): style for part in self.parts("styles") for style in part.iter(W + "style")
        }
        self.notes = {
            (note.tag, note.get(W + "id")): note for part in self.parts("footnotes", "endnotes") for note in part
        }
        self.numbering = Numbering(next(self.parts("numbering"), OxmlElement("w:numbering")))
        # A section's properties stand at its end, and say how it begins.
        self.page_ends = {
            section
            for section, following in pairwise(main.element.body.iterfind(f".//{W}sectPr"))
            if setting(following, "type") not in ("continuous", "nextColumn")
        }
        self.inherited: dict[tuple[str | None, str, str], str | None] = {}
        self.looks: dict[str | None, Look] = {}

    def parts(self, *kinds: str) -> Iterator[Any]:
        for link in self.main.rels.values():
            if link.reltype.rpartition("/")[2] in kinds and not link.is_external:
                yield parse_xml(link.target_part.blob)

    def text(self) -> str:
        """The headers, the body, the words of diagrams, and the footers."""
        headers = dict.fromkeys(line for part in self.parts("header") for line in self.lines(part))
        body = list(self.lines(self.main.element.body))
        diagrams = [
            self.inline(line, [], {}) for part in self.parts("diagramData") for line in part.iter(_DRAWING + "p")
        ]
        footers = dict.fromkeys(line for part in self.parts("footer") for line in self.lines(part))
        text = on_the_line("\n".join(filter(None, [*headers, *body, *diagrams, *footers])))
        return _ONE_PAGE_BREAK.sub("\\1\f", text).replace(_PAGE_BEGAN, "\f")

    def lines(self, container: Any) -> Iterator[str]:
        """A line for each paragraph and each row of a table. Notes and text boxes follow the line that has them."""
        for block in container:
            if block.tag == W + "p":
                asides: list[Any] = []
                yield self.paragraph(block, asides)
                for aside in asides:
                    yield from (line.replace(_PAGE_BEGAN, "").strip() for line in self.lines(aside))
            elif block.tag == W + "tr":
                if block.find(f"{W}trPr/{W}del") is None:
                    yield self.row(block)
            elif block.tag == W + "altChunk":
                raise Fault("this Word document embeds another file as text", help="open it in Word, and save it")
            elif block.tag not in _UNSEEN:
                yield from self.lines(block)

    def row(self, row: Any) -> str:
        cells = ["\n".join(self.lines(cell)) for cell in row if cell.tag in (W + "tc", W + "sdt")]
        # Each cell of a row that goes over a page records the same new page.
        before, began, after = "\t".join(cells).partition(_PAGE_BEGAN)
        more = max((cell.count(_PAGE_BEGAN) for cell in cells), default=0) - 1
        return before + began + after.replace(_PAGE_BEGAN, "") + _PAGE_BEGAN * more

    def paragraph(self, paragraph: Any, asides: list[Any]) -> str:
        properties = paragraph.find(W + "pPr")
        if properties is None:
            return self.inline(paragraph, asides, {})
        style = setting(properties, "pStyle")
        text = self.inline(paragraph, asides, self.look_of(style))
        if properties.find(f"{W}rPr/{W}del") is None and (label := self.label(properties, style)) and text:
            text = f"{_PAGE_BEGAN}{label} {text[1:]}" if text[0] == _PAGE_BEGAN else f"{label} {text}"
        if (setting(properties, "pageBreakBefore") or self.of_style(style, "pPr", "pageBreakBefore")) in _ON:
            text = f"\f{text}"
        return f"{text}\f" if properties.find(W + "sectPr") in self.page_ends else text

    def label(self, properties: Any, style: str | None) -> str:
        own, inherited = properties.find(W + "numPr"), f"pPr/{W}numPr"
        list_id = setting(own, "numId") or self.of_style(style, inherited, "numId")
        depth = setting(own, "ilvl") or self.of_style(style, inherited, "ilvl")
        return self.numbering.next_label(list_id, int(depth or 0))

    def inline(self, parent: Any, asides: list[Any], look: Look) -> str:
        pieces = []
        for child in parent:
            tag = child.tag
            if tag in _TEXTS:
                pieces.append(as_drawn(child.text or "", look.get(_FONT)))
            elif tag == W + "r":
                pieces.append(self.run(child, asides, look))
            elif tag == W + "br":
                pieces.append("\f" if child.get(W + "type") == "page" else "\n")
            elif tag == W + "sym":
                pieces.append(as_drawn(chr(int(child.get(W + "char"), 16)), child.get(W + "font")))
            elif tag == W + "txbxContent":
                asides.append(child)
            elif tag in _NOTES:
                asides.append(self.notes.pop((_NOTES[tag], child.get(W + "id")), ()))
            elif tag == _MATH + "d":
                opening, between, closing = (_sign(child, name, usual) for name, usual in _DELIMITERS.items())
                parts = (self.inline(part, asides, look) for part in child.iterfind(_MATH + "e"))
                pieces.append(opening + between.join(parts) + closing)
            elif tag not in _UNSEEN:
                before = _sign(child, "chr", "∫") if tag == _MATH + "nary" else _WRITTEN_AS.get(tag, "")
                text = before + self.inline(child, asides, look)
                pieces.append(f"{text} " if tag in _SET_APART and text else text)
        return "".join(pieces)

    def run(self, run: Any, asides: list[Any], look: Look) -> str:
        if len(run) and run[0].tag == W + "rPr":
            own = _look(run[0])
            look = look | self.look_of(own.get(W + "rStyle")) | own
        if not look:
            return self.inline(run, asides, look)
        if look.get(W + "vanish") in _ON or look.get(W + "strike") in _ON or look.get(W + "dstrike") in _ON:
            return ""
        text, alignment = self.inline(run, asides, look), look.get(W + "vertAlign")
        if alignment == "superscript" or _RAISED_POSITION.fullmatch(look.get(W + "position", "")):
            return UP + text + LEVEL
        return DOWN + text + LEVEL if alignment == "subscript" else text

    def look_of(self, style: str | None) -> Look:
        """That which a style gives its text, with what it has from the style that it is based on."""
        if style not in self.styles:
            return {}
        if style not in self.looks:
            # Styles may be based on each other in a circle.
            self.looks[style] = {}
            element = self.styles[style]
            self.looks[style] = self.look_of(setting(element, "basedOn")) | _look(element.iterfind(f"{W}rPr/*"))
        return self.looks[style]

    def of_style(self, style: str | None, group: str, name: str) -> str | None:
        """A setting of a style, or of the style that it is based on."""
        if style not in self.styles:
            return None
        if (key := (style, group, name)) not in self.inherited:
            # Styles may be based on each other in a circle.
            self.inherited[key] = None
            element = self.styles[style]
            own = setting(element.find(W + group), name)
            self.inherited[key] = own or self.of_style(setting(element, "basedOn"), group, name)
        return self.inherited[key]


def _look(properties: Iterable[Any]) -> Look:
    look = {}
    for each in properties:
        if each.tag != _FONT:
            look[each.tag] = each.get(W + "val", "true")
        elif font := each.get(W + "asciiTheme") or each.get(W + "ascii"):
            look[_FONT] = font
    return look


def _sign(formula: Any, name: str, usual: str) -> str:
    """A bracket or an operator, which is a setting of its formula and no text."""
    own = formula.find(f"{formula.tag}Pr/{_MATH}{name}")
    return usual if own is None else str(own.get(_MATH + "val", ""))
