import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pytest

from groundrules.documents.csv import AS_ONE_LIST
from groundrules.documents.files import read_stream
from groundrules.engine.language.schema_types import schema_type

FIELDS = {
    "name": {"type": "string"},
    "amount": {"type": "number"},
    "seats": {"type": "integer"},
    "note": {"type": "string"},
    "id": {"type": ["string", "integer"]},
    "score": {"maximum": 10},
}
ROW = {"type": "object", "required": ["name"], "properties": FIELDS}


def outcomes(content, name="a.csv", schema=ROW):
    """Each row's value, or its fault as a line and a message."""
    data = content if isinstance(content, bytes) else content.encode()
    documents = read_stream(io.BytesIO(data), name, schema_type(schema))
    return [f"{each.faults[0].line}: {each.faults[0].message}" if each.faults else each.value for each in documents]


def assert_outcomes(found, expected):
    assert len(found) == len(expected), found
    for one, wanted in zip(found, expected, strict=True):
        assert one.startswith(wanted) if isinstance(wanted, str) else json.dumps(one) == json.dumps(wanted)


A, B = {"name": "a", "amount": 1}, {"name": "b", "amount": 2}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Fares\n\nname,amount\na,1\n", [A]),
        ("Fares, May 2031\nPrinted:,3\nname,amount\na,1\n", [A]),
        ("Amount\nname,amount\na,1\n", [A]),
        ("sep=;\nname;amount\na;1\n", [A]),
        ("```csv\nname,amount\na,1\n```\n", [A]),
        ("b,2\nname,amount\na,1\n", ["1: this row is above the header", A]),
        ("b,lots\nname,amount,note\na,1,\n", ["1: this row is above the header", A]),
        ("b;2\nname,amount\na,1\n", ["1: this row is above the header", A]),
        ("who,cost\nb,2\n\nname,amount\na,1\n", ["1: this row is above", "2: this row is above", A]),
        ("b\nname\na\n", ["1: this row is above the header", {"name": "a"}]),
        ("name\nname\n", [{"name": "name"}]),
        ("name,amount\na,1\nname,amount\nb,2\n", [A, B]),
        ("name,note\nname,note\n", ["2: a second header"]),
        ("name,amount\na,1\n\nAmount,Name,Note\n2,b,\n", [A, "4: a second header", {"amount": 2, "name": "b"}]),
        ("name,amount\na,1\nb;2\n", [A, "3: this row has 1 cell"]),
        ('name,amount\n"x" y,3\na,1\n', ["2: invalid CSV: text follows a closing quote", A]),
        ('name,amount\na,1\n"x,3\nb,2\n', [A, "3: invalid CSV: a quote is never closed, so the lines from here to 4"]),
        ('name,amount,note\na,1,"\nb,2,"\n', ["2: a quote joins lines 2 to 3"]),
        ('name,amount,note\na,1,"x\ny, z"\n', [A | {"note": "x\ny, z"}]),
        ("name,amount\n", ["1: the file has no rows"]),
    ],
)
def test_every_row_is_judged_or_reported(content, expected):
    assert_outcomes(outcomes(content), expected)


@pytest.mark.parametrize(
    "title", ["Amount (USD)", "amount_eur", "Total amount", "Ammount", "amounts", "Amount*", "ID #"]
)
def test_a_column_that_nearly_names_a_field(title):
    assert_outcomes(outcomes(f"name,{title}\na,1\n"), [f"1: the column `{title}` nearly names the field"])
    assert outcomes(f"name,{title},amount,id\na,x,,\n") == [{"name": "a", title: "x"}]


@pytest.mark.parametrize("title", ["account", "order_id", "note_id", "name (short)", "date"])
def test_a_column_that_is_something_else(title):
    assert outcomes(f"name,{title}\na,x\n") == [{"name": "a", title: "x"}]


@pytest.mark.parametrize(
    ("title", "cells", "expected"),
    [
        ("amount", ["1.500", "2.25"], [1.5, 2.25]),
        ("amount", ["1.500", "2,25"], ["2: `1.500` is ambiguous", 2.25]),
        ("amount", ["1.500", "1.000.000"], ["2: `1.500` is ambiguous", 1000000]),
        ("amount", ["1,234.5", "1.234,5", "1 234", "−3", "0,125", "1e3"], [1234.5, 1234.5, 1234, -3, 0.125, 1000.0]),
        ("amount", ["1e999", "9" * 400 + ".5"], ["2: `1e999` is not a number", "3: `999"]),
        ("seats", ["1.000"], ["2: `1.000` is ambiguous"]),
        ("score", ["500", "12,5", "TRUE", "no", "007", "1e999"], [500, 12.5, True, ["no"], ["007"], "7: `1e999`"]),
        ("id", ["12", "007", "1.10", "+44"], [12, ["007"], ["1.10"], ["+44"]]),
        ("other", ["12.5", "1,500", "2E1"], [12.5, ["1,500"], ["2E1"]]),
    ],
)
def test_numbers(title, cells, expected):
    """A list stands for a cell that stays text."""
    found = outcomes(f"name\t{title}\n" + "".join(f"a\t{cell}\n" for cell in cells), "a.tsv")
    values = [each[0] if isinstance(each, list) else each for each in expected]
    rows = [
        each if isinstance(each, str) else {"name": "a", title: value}
        for each, value in zip(expected, values, strict=True)
    ]
    assert_outcomes(found, rows)


def test_a_table_past_a_limit_is_refused():
    found = outcomes("name\n" + "a\n" * 1_048_576, schema={"type": "array", "items": ROW})
    assert found == ["1: this table is larger than the limit of 1,048,576 lines"]


def test_only_the_command_line_raises_the_limit_on_a_cell(cli, write):
    content, before = f"name\n{'x' * 2000}\nb\n", csv.field_size_limit(1000)
    try:
        assert_outcomes(outcomes(content), ["2: invalid CSV: a cell is longer than the limit of 1,000", {"name": "b"}])
        assert csv.field_size_limit() == 1000
        assert cli("validate", write("row.json", ROW), write("a.csv", content)).exit_code == 0
    finally:
        csv.field_size_limit(before)


def workbook(*edits, **sheets):
    """A workbook's bytes, with some replacements made in its XML."""
    book, saved, edited = openpyxl.Workbook(write_only=True), io.BytesIO(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    with (
        zipfile.ZipFile(saved) as source,
        zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target,
    ):
        for part in source.namelist():
            content = source.read(part)
            for old, new in edits:
                content = content.replace(old, new)
            target.writestr(part, content)
    return edited.getvalue()


def test_a_workbooks_cells_keep_their_types():
    rows = [
        ["Fares"],
        [],
        [None, "Name", "Amount", "note", "paid"],
        [None, 12, 1.125, datetime.date(2031, 5, 2), True],
        [],
        [None, "b", 0.1 + 0.2, datetime.datetime(2031, 5, 2, 8, 30)],
        [None, "c", "1.500"],
        [None, "d", "#DIV/0!"],
        [None, "e", "=1+1"],
    ]
    assert_outcomes(
        outcomes(workbook(Fares=rows), "a.xlsx"),
        [
            {"name": "12", "amount": 1.125, "note": "2031-05-02", "paid": True},
            {"name": "b", "amount": 0.3, "note": "2031-05-02T08:30:00"},
            "7: `1.500` is ambiguous",
            "8: the cell C8 holds the error `#DIV/0!`",
            "9: the formula in C9 has no saved result",
        ],
    )


@pytest.mark.parametrize(
    ("result", "flag", "expected"),
    [(b"2", b"1", B), (b"0", b"0", B | {"amount": 0}), (b"0", b"1", "3: the formula in B3 has no saved result")],
)
def test_a_formula_gives_its_saved_result(result, flag, expected):
    edits = [(empty, b"<v>%s</v>" % result) for empty in (b"<v />", b"<v/>", b"<v></v>")]
    edits.append((b'fullCalcOnLoad="1"', b'fullCalcOnLoad="%s"' % flag))
    data = workbook(*edits, One=[["name", "amount"], ["a", 1], ["b", "=B2*2"]])
    assert_outcomes(outcomes(data, "a.xlsx"), [A, expected])


def test_every_sheet_is_read_or_reported():
    data = workbook(
        (b"<sheetViews>", b'<dimension ref="A1:A1"/><sheetViews>'),
        May=[["name", "amount"], ["a", 1]],
        Blank=[],
        Notes=[["ask Jo"]],
        June=[["amount", "name"], [2, "b"]],
    )
    assert outcomes(data, "a.xlsx") == [A, "1: the sheet `Notes` was not read: no header row was found", B]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((b"<sheetData>", b"<sheetData>" + b" " * (65 << 20)), "larger than the limit of 64 MB"),
        ((b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'), "not a readable"),
        ((b"</sheetData>", b""), "not a readable"),
        ((b"</sheetData>", b'<row r="99999999999"/></sheetData>'), "larger than the limit of"),
    ],
    ids=["bomb", "entity", "damaged", "far row"],
)
def test_a_workbook_that_is_damaged_or_would_grow_huge(edit, message, monkeypatch):
    monkeypatch.setattr("groundrules.documents.xlsx.AS_ONE_LIST", AS_ONE_LIST._replace(lines=100))
    assert message in outcomes(workbook(edit, One=[["name"], ["a"]]), "a.xlsx")[-1]


def test_a_short_name_with_a_unit_nearly_names_its_field():
    shape = schema_type({"type": "object", "properties": {"name": True, "fee": {"type": "number"}}})
    [document] = read_stream(io.BytesIO(b"name,feeUSD\na,1\n"), "a.csv", shape)
    assert "`feeUSD` nearly names the field `fee`" in document.faults[0].message
