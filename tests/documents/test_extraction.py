"""PDF, Word, HTML and text files, as records."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from document_files import LOGO, PAPER, PHOTOGRAPH, docx, paragraph, pdf, run, written

from groundrules import InputError, read_documents

PAGE = written("The pool closes at six.")
LOCK = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"


@pytest.fixture
def text_of(write):
    def text_of(name, content):
        [record] = read_documents(write(name, content))
        assert record["id"] == name
        return record["text"]

    return text_of


@pytest.mark.parametrize(
    ("pages", "text"),
    [
        ([written("One", "two"), "", written("Three")], "One\ntwo\f\fThree"),
        ([written("It is non-", "refundable.")], "It is non-\nrefundable."),
        ([written("Seen") + written("Unseen", top=600, mode=3)], "Seen"),
        ([PAPER + " " + written("Read by OCR", mode=3) + written("7", top=20)], "Read by OCR\n7"),
        ([PHOTOGRAPH + " " + written("A cover"), PHOTOGRAPH, LOGO], "A cover\f\f"),
    ],
)
def test_pdf(text_of, pages, text):
    assert text_of("a.PDF", pdf(*pages)) == text


def test_the_ligatures_of_a_bitmap_font_of_tex_are_letters(text_of):
    assert text_of("a.pdf", pdf(written(r"It is de\034ned, \014rst"))) == "It is defined, first"


@pytest.mark.parametrize(
    ("font", "text"), [("ABCDEF+SymbolMT", "5 μ♣"), ("Wingdings-Regular", "5 \uf06d▪"), ("Other", "5 \uf06d\uf0a7")]
)
def test_the_private_codes_of_a_symbol_font_are_its_signs(text_of, font, text):
    fonts = f"/S << /Type /Font /Subtype /TrueType /BaseFont /{font} /ToUnicode 6 0 R >>"
    codes = "2 beginbfchar <61> <F06D> <62> <F0A7> endbfchar"
    page = "BT /F 10 Tf 70 700 Td (5 ) Tj /S 10 Tf (ab) Tj ET"
    assert text_of("a.pdf", pdf(page, fonts=fonts, streams=[("", codes)])) == text


def typeset(*pieces):
    """Each piece is a line, with a raised figure between `^` and `|`; or the size of the lines that follow."""
    content, size = "BT 12 TL 70 700 Td ", 10
    for piece in pieces:
        if isinstance(piece, int):
            size = piece
        else:
            text = piece.replace("^", f") Tj /F {0.7 * size} Tf 4 Ts (").replace("|", f") Tj /F {size} Tf 0 Ts (")
            content += f"/F {size} Tf ({text}) Tj T* "
    return content + "ET"


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 800 0 cm "])
@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("It is 10^2| or 102", "It is 10² or 102"),
        ("It is 10^-12|", "It is 10⁻¹²"),
        ("Pay 250^3| now", "Pay 250³ now"),
        ("In mice^4,5,10-12|, 7 died", "In mice⁴,⁵,¹⁰-¹², 7 died"),
    ],
)
def test_a_raised_figure_stays_raised(text_of, turn, line, text):
    assert text_of("a.pdf", pdf(turn + typeset(line))).split() == text.split()


@pytest.mark.parametrize("label", ["^1|", "1 "])
def test_a_footnote_between_two_columns_comes_last(text_of, label):
    page = typeset("Dogs^1| may", "come to the", 8, f"{label}If they are", "quiet.", 10, "hall on", "1 May")
    body, notes = text_of("a.pdf", pdf(page)).split("\n\n")
    assert " ".join(body.split()) == "Dogs¹ may come to the hall on 1 May"
    assert "".join(notes.split()) == "¹Iftheyarequiet."


def test_a_footnote_may_have_a_dagger_and_take_with_it_one_whose_mark_is_not_seen(text_of):
    page = typeset(r"Dogs\262 may", "come to the", 8, r"\262 If they are quiet.", "^2|Or old.", 10, "hall on", "1 May")
    body, notes = text_of("a.pdf", pdf(page)).split("\n\n")
    assert " ".join(body.split()) == "Dogs† may come to the hall on 1 May"
    assert "".join(notes.split()) == "†Iftheyarequiet.²Orold."


PROSE = ["Tenants keep the stairs and the hall clear of"] * 3


@pytest.mark.parametrize(
    ("before", "after", "is_moved"),
    [
        ("all the", "boxes.", True),
        (PROSE[0], "Monday post.", True),
        ("these", "Dogs may come.", False),
        ("boxes.", "Dogs may come.", False),
    ],
)
def test_a_table_that_parts_a_sentence_comes_last(text_of, before, after, is_moved):
    first, table, second = [*PROSE, before], ["Hall 20", "Table 2: Fees"], [after, *PROSE]
    text = text_of("a.pdf", pdf(typeset(*first, "", *table, "", *second)))
    assert text.split("\n") == ([*first, *second, "", *table[::-1]] if is_moved else [*first, *table, *second])


def test_a_line_of_prose_that_starts_like_a_caption_stays(text_of):
    lines = [*PROSE, "Table 2. It has the fees of", *PROSE]
    assert text_of("a.pdf", pdf(typeset(*lines))).split("\n") == lines


def test_a_small_decimal_number_is_no_footnote(text_of):
    assert text_of("a.pdf", pdf(typeset("It is x^2| in all", 8, "2.5"))).split() == [
        "It",
        "is",
        "x²",
        "in",
        "all",
        "2.5",
    ]


def test_a_filled_in_field_is_text(text_of):
    field = "<< /Type /Annot /Subtype /Widget /FT /Tx /T (rent) /V (950) /DA (/F 10 Tf) /F 4 /Rect [70 500 200 520] >>"
    form = "/AcroForm << /Fields [] /NeedAppearances true /DR << /Font << /F 3 0 R >> >> >>"
    assert text_of("a.pdf", pdf(written("Rent:"), annotations=field, catalog=form)).split() == ["Rent:", "950"]


def test_a_text_box_is_text_and_a_comment_is_not(text_of):
    kinds = {"FreeText": "Paid", "Text": "Ask about this", "FreeText /F 2": "Hidden"}
    notes = "".join(f"<< /Subtype /{kind} /Contents ({text}) /Rect [9 9 99 99] >>" for kind, text in kinds.items())
    assert text_of("a.pdf", pdf(written("Rent"), annotations=notes)) == "Rent\nPaid"


def test_pdfs_can_be_read_from_many_threads(write):
    names = [write(f"{n}.pdf", pdf(*[written(f"File {n}")] * 5)) for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        texts = [records[0]["text"] for records in pool.map(read_documents, names)]
    assert texts == ["\f".join([f"File {n}"] * 5) for n in range(24)]


def cell(text):
    return f"<w:tc>{paragraph(text)}</w:tc>"


def item(text, depth):
    return paragraph(text, properties=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="1"/></w:numPr>')


def level(depth, format, label):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{label}"/>'
    return f'<w:lvl w:ilvl="{depth}">{settings}</w:lvl>'


def formula(xml):
    return paragraph("<m:oMath>" + re.sub(r"\[(.*?)\]", r"<m:r><m:t>\1</m:t></m:r>", xml) + "</m:oMath>")


RAISED, SYMBOL = '<w:vertAlign w:val="superscript"/>', '<w:rFonts w:ascii="Symbol"/>'
BOX = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
BREAK, BEGAN = '<w:r><w:br w:type="page"/></w:r>', "<w:r><w:lastRenderedPageBreak/></w:r>"
PARTS = {
    "footnotes": f'<w:footnote w:id="2">{paragraph("Unless ill.")}</w:footnote>',
    "styles": '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    f'<w:style w:styleId="Greek"><w:rPr>{SYMBOL}</w:rPr></w:style>'
    '<w:style w:styleId="Note"><w:basedOn w:val="Secret"/></w:style>',
    "numbering": '<w:abstractNum w:abstractNumId="0">'
    f"{level(0, 'decimal', '%1.')}{level(1, 'lowerLetter', '%1(%2)')}{level(2, 'upperRoman', '%3')}</w:abstractNum>"
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (paragraph("Pay in ", f"<w:del>{run('90')}</w:del>", f"<w:ins>{run('30')}</w:ins>", " days"), "Pay in 30 days"),
        (paragraph("Seen", run(" a", "<w:vanish/>"), run(" b", '<w:rStyle w:val="Note"/>')), "Seen"),
        (paragraph(run("Seen", '<w:vanish w:val="0"/>'), " not", properties='<w:pStyle w:val="Note"/>'), "Seen"),
        (paragraph("<w:r><w:instrText>PAGE</w:instrText></w:r>", f"<w:hyperlink>{run('Link')}</w:hyperlink>"), "Link"),
        (paragraph("Come", '<w:r><w:footnoteReference w:id="2"/></w:r>', " in."), "Come in.\nUnless ill."),
        (
            paragraph("Be", f"<w:r><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></w:r>", "side"),
            "Beside\nBoxed",
        ),
        (f"<w:tbl><w:tr>{cell('1')}{cell('200')}</w:tr><w:tr>{cell('Sum')}</w:tr></w:tbl>", "1\t200\nSum"),
        (f"<w:sdt><w:sdtContent>{paragraph('Chosen')}</w:sdtContent></w:sdt>", "Chosen"),
        (paragraph("10", run("2", '<w:vertAlign w:val="superscript"/>')), "10²"),
        (paragraph("10", run("6", '<w:position w:val="8"/>'), run(" 5", '<w:position w:val="2"/>')), "10⁶ 5"),
        (paragraph("It is ", run("not ", "<w:strike/>"), run("due", '<w:strike w:val="0"/>')), "It is due"),
        (paragraph("10", run("0", RAISED), run(".5", RAISED), " is capped", run("a", RAISED)), "10^0.5 is capped[a]"),
        (paragraph("101", run("2", '<w:vertAlign w:val="subscript"/>')), "101₂"),
        (paragraph("5 ", run("m", SYMBOL), "g ", run("\uf0b3", SYMBOL)), "5 μg ≥"),
        (paragraph(run("m", '<w:rStyle w:val="Greek"/><w:rFonts w:hint="eastAsia"/>')), "μ"),
        (paragraph("a", run("b", '<w:rFonts w:ascii="Arial"/>'), properties='<w:pStyle w:val="Greek"/>'), "αb"),
        (paragraph(f'<w:r><w:rPr>{SYMBOL}</w:rPr><w:sym w:font="Symbol" w:char="F0B4"/></w:r>'), "×"),
        (paragraph(run("þJ!", '<w:rFonts w:ascii="Wingdings"/>')), "☑☺\uf021"),
        (formula("[2]<m:d><m:e>[3+4]</m:e></m:d><m:rad><m:deg/><m:e>[9]</m:e></m:rad>"), "2(3+4)√9"),
        (formula("[1]<m:f><m:num>[1]</m:num><m:den>[2]</m:den></m:f>[x]"), "1 1/2 x"),
        (formula('<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:e>[x]</m:e></m:nary>'), "∑x"),
        (item("x", 1) + item("x", 0), "1(a) x\n2. x"),
        (paragraph("One", properties="<w:sectPr/>") + paragraph("Two") + "<w:sectPr/>", "One\f\nTwo"),
        (paragraph("One", BREAK) + paragraph(BEGAN, "Two ", BEGAN, "three"), "One\n\fTwo \fthree"),
        (
            "".join(item("x", depth) for depth in (0, 1, 1, 2, 0, 1)),
            "1. x\n1(a) x\n1(b) x\nI x\n2. x\n2(a) x",
        ),
    ],
)
def test_word(text_of, body, text):
    assert text_of("a.docx", docx(body, **PARTS)) == text


def test_a_list_may_take_its_levels_from_a_style_and_count_on_through_its_headings(text_of):
    unbroken = level(1, "decimal", "%2.").replace("<w:numFmt", '<w:lvlRestart w:val="0"/><w:numFmt')
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:numStyleLink w:val="Claims"/></w:abstractNum>'
        f'<w:abstractNum w:abstractNumId="1"><w:styleLink w:val="Claims"/>{level(0, "upperLetter", "%1")}{unbroken}'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = "".join(item("x", depth) for depth in (0, 1, 0, 1))
    assert text_of("a.docx", docx(body, numbering=numbering)) == "A x\n1. x\nB x\n2. x"


def test_word_has_its_header_and_footer(text_of):
    assert text_of("a.docx", docx(paragraph("B"), header=paragraph("A"), footer=paragraph("C"))) == "A\nB\nC"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<style>.a{text-decoration:line-through}</style>Pay <s>9</s><i class="a">8</i>7', "Pay 7"),
        ('It is <i style="text-decoration: line-through">non-</i>stop', "It is stop"),
        ("10<sup><b>6</b></sup>", "10⁶"),
        ("<p>un<b>safe</b>\n &amp; dear<p>Next<br>line", "unsafe & dear\nNext\nline"),
        ("<script>a</script><style>b{}</style><!-- c --><template>d</template><p hidden>e</p>Seen", "Seen"),
        ("In <del>90</del> <ins>30</ins> days<span style='DISPLAY: none'>!</span>", "In 30 days"),
        ("<style>.t{display:none} .t.on{display:block}</style><p class=t>a<p class='t on'>b", "b"),
        ("<style>@media print{p{display:none}} ?{display:none} body{display:none}</style><p>a", "a"),
        ("<table><tr><td>1<td>200<tr><th>Sum</table>", "1\t200\nSum"),
        ("<ol start=4><li>a<li>b</ol>10<sup>2</sup> 1<sup>st</sup>", "4. a\n5. b\n10² 1st"),
        ("<div style='display:flex'><b>2</b><b>5<i>0</i></b></div>", "2\n50"),
        ("<style>@layer x{b{display:block}}</style><b>Fee</b><b>waived</b>", "Fee\nwaived"),
        (
            "<style>b{margin:0 4px}i{margin:4px 0}</style><b>2</b><b>50</b> <b>Box</b>es <i>2</i><i>5</i>",
            "2 50 Boxes 25",
        ),
        (
            "<b style=float:left>T</b>he <div style=display:inline>1,2</div>00<li style=display:inline-block>a",
            "The 1,200 a",
        ),
        ("<style>b{display:table-cell}</style><b>1</b><b>2</b>", "1\t2"),
        ("<style>#a{display:inline} .b{display:none}</style><i id=a class=b>a</i><i class=b>b</i>", "a"),
        ("<style><!-- i{display:none!important} --></style><i style=display:inline>a</i>b", "b"),
        ("<style>.a{display:none} @media (width>9em){.a{display:block}}</style><p class=a>a", "a"),
        ("<style>p{i{display:none}} i:not(:is(:not(u), b), i), b{display:none}</style><i>a</i><b>b</b>", "a"),
        ("<p style=visibility:hidden>a <b style=visibility:visible>b</b>", "b"),
        ("<p style=white-space:pre-wrap>a\n<b>b\nc</b>", "a\nb\nc"),
        ("<ol type=a start=26><li>x<li><p>x<li type=I value=4>x</ol>", "z. x\naa. x\nIV. x"),
        ("<ol reversed style='list-style:inside lower-roman'><li>x<li hidden>y<li>x</ol>", "ii. x\ni. x"),
        ("<ol style=list-style:none><li>1.1 x<li style=list-style-type:upper-alpha>x</ol><ul><li>x", "1.1 x\nB. x\nx"),
        ("capped<sup>a</sup> here.<sup>b, c</sup> 2<sup>e</sup> n<sup>o</sup>", "capped[a] here.[b][c] 2e no"),
        ("10<sup>0.5</sup> 10<b style=vertical-align:super>3</b> 101<sub>2</sub>", "10^0.5 10³ 101₂"),
        ("10<sup><b>[</b>1<b>]</b></sup>", "10[1]"),
        ("<math><msup> <mn>10</mn> <mrow><mo>−</mo> <mn>2</mn></mrow></msup></math>", "10⁻²"),
        ("<math><mn>1</mn><mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac></math>", "1 1/√2"),
        ("<b><math><mn>10</mn></math></b><b aria-hidden=true>10</b>", "10"),
        ("<pre>a\nb</pre><input value=950><input type=hidden value=key>", "a\nb\n950"),
        ("<meta charset=windows-1252>Caf\xe9".encode("cp1252"), "Café"),
        ("<p>Café".encode("utf-16"), "Café"),
        ("<span>" * 2000 + "Deep", "Deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_html(text_of, html, text):
    assert text_of("a.html", html) == text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", pdf(PAPER), "page 1 of this PDF is scanned"),
        ("a.pdf", pdf(*[PAPER] * 10), "page 2 of this PDF is scanned"),
        ("a.pdf", pdf(PAGE, PAPER), "page 2 of this PDF is scanned"),
        ("a.pdf", pdf(PAGE, PAPER + " " + written("COPY")), "page 2 of this PDF is scanned"),
        ("a.pdf", pdf(PAGE, "100 100 5 5 re f " * 300 + written("2", top=20)), "page 2 of this PDF is scanned"),
        ("a.pdf", pdf(PHOTOGRAPH), "has no text; if it is made of pictures, such as scanned pages"),
        ("a.pdf", pdf(written("\\020\\021\\022" * 20)), "a font whose characters cannot be read"),
        ("a.pdf", pdf(PAGE, trailer=LOCK), "this PDF is encrypted"),
        ("a.pdf", pdf(PAGE)[:150], "not a readable PDF"),
        ("a.pdf", b"", "not a readable PDF"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "encrypted, or in the old `.doc` format"),
        ("a.docx", docx("<w:p>"), "not a readable Word document"),
        ("a.docx", docx("<w:altChunk/>"), "embeds another file"),
        ("a.html", "<script>draw()</script>", "has no text; if a script writes"),
        ("a.md", "", "has no text; leave it out"),
        ("a.html", "<div>" * 6000, "deeper than the limit of 5,000"),
        ("a.html", b"Caf\xe9", "not UTF-8"),
        ("a.txt", pdf(PAGE), "this is a PDF file"),
        ("a.pptx", b"PK", "is not read as a document; save it as `.pdf`, or leave"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_whole_is_refused(write, name, content, cause):
    with pytest.raises(InputError, match=f"`{name}`: .*{cause}"):
        read_documents(write(name, content))


def test_rules_that_place_text_do_not_crowd_out_one_that_hides_it(text_of):
    placing = "p { float: left }" * 1600
    assert text_of("a.html", f"<style>{placing} i {{ display: none }}</style><p>Seen <i>unseen</i>") == "Seen"


def test_a_folder_gives_a_record_for_each_file(write, tmp_path):
    write("in/b.md", b"\xef\xbb\xbf# B\r\nb\r\n")
    write("in/a/z.pdf", pdf(PAGE))
    for clutter in (".DS_Store", "Thumbs.db", "~$b.docx"):
        write(f"in/{clutter}", b"\0")
    assert read_documents(tmp_path / "in") == [
        {"id": "a/z.pdf", "text": "The pool closes at six."},
        {"id": "b.md", "text": "# B\nb"},
    ]


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        read_documents(tmp_path / "gone.pdf")
    with pytest.raises(InputError, match="has no documents"):
        read_documents(tmp_path)


@pytest.mark.parametrize(("records", "id"), [("in", "a.pdf"), ("in/a.pdf", "a.pdf"), ("in/b.md", "b.md")])
def test_an_input_is_read_in_the_same_way(write, cli, records, id):
    write("in/a.pdf", pdf(PAGE))
    write("in/b.md", "The pool closes at six.")
    write("reply.json", {"claims": [{"claim": "Early.", "provenance": "observed", "quote": "pool closes at six"}]})
    [row] = cli("check", "grounding:claims", "reply.json", "-i", f"records={records}", "--format", "json").rows
    assert [quote["id"] for quote in row["summary"]["quotes"]] == [id]


def test_an_input_in_another_word_processors_format_is_to_be_saved_as_docx(write, cli):
    old = write("a.doc", b"\xd0\xcf\x11\xe0")
    result = cli("render", "grounding:claims", "-i", f"records={old}")
    assert result.exit_code == 2
    assert "save it as `.docx`" in result.output


def test_a_lone_text_file_is_cited_by_its_name_or_as_its_prompt_says(write, cli):
    records = "records=" + str(write("leave.md", "Staff get 25 days."))
    answer = write("answer.md", "It is 25 days [leave.md]. So it is [1]. It is paid [pay.md].")
    [row] = cli("check", "grounding:answer", answer, "-i", records, "--format", "json").rows
    assert [each["message"] for each in row["findings"]] == ["`[pay.md]` names no document"]
    [row] = cli("render", "grounding:claims", "-i", records, "--format", "json").rows
    assert row["user"].startswith("<document>\nStaff")


def test_the_cover_of_a_long_pdf_may_be_a_picture(text_of):
    assert text_of("a.pdf", pdf(PAPER, *[written("A")] * 9)).split("\f") == ["", *"A" * 9]


def test_every_bad_file_of_a_folder_is_named(write, cli):
    write("in/a.pdf", pdf(PAPER))
    write("in/b.png", b"\x89PNG")
    result = cli("check", "grounding:claims", write("reply.json", {"claims": []}), "-i", "records=in")
    assert result.exit_code == 2
    assert "a.pdf:1:1: error: page 1 of this PDF is scanned" in result.output
    assert "b.png:1:1: error: this kind of file" in result.output


@pytest.mark.parametrize(("name", "content", "text"), [("a.pdf", pdf(written("A")), "A"), ("a.html", "<p>A", "<p>A")])
def test_an_input_that_is_a_string_gets_the_text_of_a_pdf_and_the_markup_of_html(
    write, pack_file, cli, name, content, text
):
    pack = pack_file({"prompts": {"p": {"inputs": {"page": {"type": "string"}}, "user": {"text": "{{ page }}"}}}})
    [row] = cli("render", f"{pack}:p", "-i", f"page={write(name, content)}", "--format", "json").rows
    assert row["user"] == text
