"""PDF and Word files, written by hand so that each holds just what a test is about."""

import io
import zipfile

PAPER = "q 600 0 0 800 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID FFFFFFF0> EI Q"
PHOTOGRAPH = "q 600 0 0 800 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00F0F000> EI Q"
LOGO = PAPER.replace("600 0 0 800 0 0", "60 0 0 60 270 400")


def written(*lines, top=700, mode=0):
    return f"BT /F 10 Tf 12 TL {mode} Tr 70 {top} Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET "


def pdf(*pages, annotations="", catalog="", trailer="", fonts="", streams=()):
    """Each page is a content stream. Each of `streams` is the entries and the content of an object after the pages."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    resources = f"<< /Font << /F 3 0 R {fonts} >> >>"
    for content in pages:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R"
            f" /Resources {resources} /Annots [{annotations}] >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    objects += (f"<< {entries} /Length {len(content)} >>\nstream\n{content}\nendstream" for entries, content in streams)
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


_OFFICE = "http://schemas.openxmlformats.org"
_NAMES = f'xmlns:w="{_OFFICE}/wordprocessingml/2006/main" xmlns:mc="{_OFFICE}/markup-compatibility/2006"'
_NAMES += f' xmlns:m="{_OFFICE}/officeDocument/2006/math"'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(r if r[0] == '<' else run(r) for r in runs)}</w:p>"


def docx(body, **parts):
    """`parts` are the contents of `styles`, `footnotes`, `header` and the like."""

    def links(targets):
        each = (
            f'<Relationship Id="{kind}" Type="{_OFFICE}/officeDocument/2006/relationships/{kind}" Target="{name}.xml"/>'
            for kind, name in targets.items()
        )
        return f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{"".join(each)}</Relationships>'

    main = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/word/document.xml" ContentType="{main}"/></Types>',
        "_rels/.rels": links({"officeDocument": "word/document"}),
        "word/_rels/document.xml.rels": links({kind: kind for kind in parts}),
        "word/document.xml": f"<w:document {_NAMES}><w:body>{body}</w:body></w:document>",
        **{f"word/{kind}.xml": f"<w:{kind} {_NAMES}>{content}</w:{kind}>" for kind, content in parts.items()},
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
