"""Parquet and Arrow files, `decide --out`, and what happens without the extra."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

import groundrules
from groundrules.cli import streaming

PACK = """
    schemas:
      claim: {type: object, required: [amount], properties: {amount: {type: number}, note: {type: string}}}
    checks:
      claim: {schema: claim, rules: [{id: cap, require: doc.amount <= 100, at: doc.amount}]}
    decisions:
      route:
        inputs: {claim: claim}
        outputs: {note: {type: string}, tags: {type: array, items: {type: string}}}
        rules: [{id: small, when: claim.amount <= 100, then: {note: pay, tags: [a]}}]
        otherwise: {id: rest, then: {note: ask, tags: []}}
"""


@pytest.fixture
def pl(pack_file):
    pack_file(PACK)
    return pytest.importorskip("polars")


@pytest.mark.parametrize(
    ("file", "writer"),
    [("a.parquet", "write_parquet"), ("a.feather", "write_ipc"), ("a[1].arrows", "write_ipc_stream")],
)
def test_a_columnar_file_has_an_artifact_a_row(file, writer, pl, cli):
    with open(file, "wb") as stream:
        getattr(pl.DataFrame({"Amount": [5.0, 500, None, float("inf"), 7, 8, 9]}), writer)(stream)
    assert cli("check", "pack.yaml", file).output.split("\n\n") == [
        f"{file}:2:1: error: cap [cap]\n"
        f"{file}:3:1: error: the field `amount` is missing [schema]\n"
        f"{file}:4:1: error: `amount`: `inf` is not a JSON value [syntax]\n"
        "3 of 7 artifacts: failed, 3 errors\n"
    ]
    rows = cli("decide", "pack.yaml", file, "--format", "json", "-j", "2").rows
    assert [row.get("rule") for row in rows] == ["small", "rest", None, None, "small", "small", "small"]


def test_parquet_on_standard_input(pl, cli):
    pl.DataFrame({"amount": [5]}).write_parquet(data := io.BytesIO())
    assert (
        cli("validate", "pack.yaml:claim", "-", "--as", "parquet", stdin=data.getvalue()).output == "1 artifact: ok\n"
    )
    assert "give `--as parquet`" in cli("check", "pack.yaml", "-", stdin=data.getvalue()).output


@pytest.mark.parametrize(
    ("columns", "cut", "message"),
    [
        ({"amount": [5]}, 40, "this cannot be read as Parquet"),
        ({"amount": [5]}, 0, "this cannot be read as Parquet"),
        ({"amount": []}, None, "the file has no rows"),
        ({"amount": [5], "Notes": ["x"]}, None, "the column `Notes` nearly names the field `note`"),
    ],
)
def test_a_bad_file_is_an_error(columns, cut, message, pl, write, cli):
    pl.DataFrame(columns).write_parquet(data := io.BytesIO())
    result = cli("check", "pack.yaml", write("a.parquet", data.getvalue()[:cut]))
    assert (result.exit_code, message in result.output) == (1, True)


def test_verdicts_are_written_beside_the_cells_as_they_were(pl, write, cli):
    write("a.csv", "May\nAmount;Note;code\n1,50;x;007\n\n500;;+1\nn/a;y;3\n")
    result = cli("decide", "pack.yaml", "a.csv", "--out", "b.csv")
    assert (result.exit_code, result.stderr) == (1, "wrote b.csv: 3 rows, 1 error\n")
    assert result.stdout.startswith("a.csv:6:1: error: `claim.amount`: expected a number")
    assert Path("b.csv").read_text().splitlines() == [
        "Amount;Note;code;rule;note;tags;error",
        '1,50;x;007;small;pay;"[""a""]";',
        "500;;+1;rest;ask;[];",
        'n/a;y;3;;;;"`claim.amount`: expected a number, got a string: `""n/a""`"',
    ]


@pytest.mark.parametrize(
    ("text", "encoding", "out", "copy"),
    [
        ("amount;n\r\n1,5;é\r\n", "utf-8-sig", "b.csv", "\ufeffamount;n;rule;half;error\r\n1,5;é;all;0,75;\r\n"),
        ("amount;n\n1.5;é\n", "utf-8", "b.csv", "amount;n;rule;half;error\n1.5;é;all;0.75;\n"),
        ("amount;n\n1;é\n", "utf-16", "b.csv", "\ufeffamount;n;rule;half;error\n1;é;all;0,5;\n"),
        ('amount,n\n"1,5",é\n', "utf-8", "b.csv", 'amount,n,rule,half,error\n"1,5",é,all,"0,75",\n'),
        ("amount;n\r\n1;é\r\n", "utf-8", "b.tsv", "amount\tn\trule\thalf\terror\n1\té\tall\t0.5\t\n"),
    ],
)
def test_a_copy_in_the_same_format_is_written_as_the_file_is(text, encoding, out, copy, pl, pack_file, write, cli):
    pack_file("""
        decisions:
          halve:
            inputs: {claim: {type: object, required: [amount], properties: {amount: {type: number}}}}
            outputs: {half: {type: number}}
            rules: [{id: all, then: {half: "${claim.amount / 2}"}}]
    """)
    assert cli("decide", "pack.yaml", write("a.csv", text.encode(encoding)), "--out", out).exit_code == 0
    assert Path(out).read_bytes().decode() == copy


@pytest.mark.parametrize("separator", [";", ",", "\t"])
@pytest.mark.parametrize(
    ("plain", "odd"),
    [
        (["1,5", "-0,500", "7", "1234,567", "-1.234.567,89"], ["1,500", "1.500", "1.5", "1,234.5", "1,", "01,5"]),
        (["1,234.5", "-1,234,567.891", "7", "0.25"], ["1,500", "12,34.5", "1,234,567", "0,123.5"]),
    ],
)
def test_numbers_with_commas_are_read_by_columns(separator, plain, odd, pl):
    from groundrules.documents.frames.files import read_batches

    shape, text = groundrules.load("pack.yaml").checks["claim"].doc_type, io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["amount", "note"], *([cell, "x"] for cell in plain * 3 + odd)])
    [batch] = read_batches(io.BytesIO(text.getvalue().encode()), "a.csv", shape, "csv")
    assert batch.frame.rows() == [row.value for row in batch.documents(batch.lines)]
    assert (len(batch.lines), len(batch.others)) == (3 * len(plain), len(odd))


def test_parquet_keeps_its_types_and_its_names(pl, cli):
    pl.DataFrame({"amount": [5, 500], "note": ["x", None]}).write_parquet("a.parquet")
    assert cli("decide", "pack.yaml", "a.parquet", "--out", "b.parquet").exit_code == 0
    assert pl.read_parquet("b.parquet").to_dicts() == [
        {"amount": 5, "note": "x", "rule": "small", "out.note": "pay", "tags": ["a"], "error": None},
        {"amount": 500, "note": None, "rule": "rest", "out.note": "ask", "tags": [], "error": None},
    ]


@pytest.mark.parametrize(
    ("text", "out", "status", "message"),
    [
        ('amount\n5\n"6\n', "b.csv", 1, "did not write b.csv"),
        ("amount\n", "b.csv", 1, "the file has no rows"),
        ("amount\n5\n", "a.csv", 2, "would write over `a.csv`"),
        ("amount\n5\n", "b.json", 2, "`b.json` is not named as one"),
    ],
)
def test_out_loses_nothing(text, out, status, message, pl, write, cli):
    result = cli("decide", "pack.yaml", write("a.csv", text), "--out", out)
    assert (result.exit_code, message in result.output) == (status, True)
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "pack.yaml"]
    assert Path("a.csv").read_text() == text


@pytest.mark.parametrize("last", ["2", '"2,5"'])
def test_a_comma_far_down_makes_a_point_ambiguous(last, pl, write, cli, monkeypatch):
    write("a.csv", "amount,note\n1.500,x\n" + "5,x\n" * 1100 + f"{last},x\n")
    monkeypatch.setattr(streaming, "WORTH_COLUMNS", {"csv": 0})
    assert ("`1.500` is ambiguous" in cli("check", "pack.yaml", "a.csv").output) == (last != "2")


def test_without_the_extra(load, write, cli, monkeypatch):
    pack = load(PACK)
    monkeypatch.setitem(sys.modules, "polars", None)
    monkeypatch.setattr(streaming, "WORTH_COLUMNS", {"csv": 0, "parquet": 0})
    assert cli("check", "pack.yaml", write("a.csv", "amount\n5\n")).output == "1 artifact: ok\n"
    assert "reading Parquet needs the extra `tables`" in cli("check", "pack.yaml", write("a.parquet", "PAR1")).output
    assert "`--out` needs the extra `tables`" in cli("decide", "pack.yaml", "a.csv", "--out", "b.csv").output
    with pytest.raises(ImportError, match=r"groundrules\[tables\]"):
        pack.checks["claim"].over(None)


def test_a_small_file_loads_no_polars(pack_file, write):
    arguments = ["check", pack_file(PACK), write("a.csv", "amount\n5\n")]
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "groundrules", *arguments], capture_output=True)
    assert (run.returncode, b"polars" in run.stderr) == (0, False)


def test_a_message_far_down_a_list_is_found_by_columns_too(pl, write, cli, monkeypatch):
    monkeypatch.setitem(streaming.WORTH_COLUMNS, "jsonl", 0)
    write("pays.json", '{"type": "array", "items": {"type": "object", "properties": {"pay": {"maximum": 10}}}}')
    rows = '{"pay": 1}\n' * 3000 + '{"role": "assistant", "content": "{\\"pay\\": 50}"}\n'
    output = cli("validate", "pays.json", write("a.jsonl", rows)).output
    assert output.startswith("a.jsonl:3001:1: error: this is an API message in a list")


@pytest.mark.parametrize(
    ("require", "line"),
    [("len(sorted(doc, by=['amount'])) > 0", '{"amount": 5}'), ("len(doc) > 0", '{"amount": 5, "choices": []}')],
)
def test_polars_is_not_started_for_a_check_that_cannot_go_by_columns(require, line, pack_file, write, cli, monkeypatch):
    row = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number"}}}
    pack_file(
        {"checks": {"c": {"schema": {"type": "array", "items": row}, "rules": [{"id": "r", "require": require}]}}}
    )
    monkeypatch.setattr(streaming, "WORTH_COLUMNS", {"jsonl": 0})
    monkeypatch.setitem(sys.modules, "groundrules.cli.columns", None)
    assert cli("check", "pack.yaml", write("a.jsonl", f"{line}\n" * 2)).output == "a.jsonl: ok\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("out", ["b.csv", "b.parquet", "b.arrow"])
def test_out_is_written_a_part_at_a_time(out, encoding, pl, pack_file, write, cli, monkeypatch):
    outputs = {"twice": {"type": "integer"}}
    rules = [{"id": "all", "when": "True", "then": {"twice": "${2 * n}"}}]
    pack_file({"decisions": {"d": {"inputs": {"n": {"type": "integer"}}, "outputs": outputs, "rules": rules}}})
    monkeypatch.setattr("groundrules.documents.frames.chunks.CHUNK_BYTES", 60)
    monkeypatch.setattr("groundrules.documents.frames.copies._ROWS_A_BATCH", 9)
    numbers = [*range(30), 10**20, *range(5)]
    lines = [" 7 ," if n == 7 else '\n8,""' if n == 8 else f"{n}," for n in numbers]
    text = "\n".join(["n,", *lines])
    assert cli("decide", "pack.yaml", write("a.csv", text.encode(encoding)), "--out", out).exit_code == 0
    read = {"b.csv": lambda name: pl.read_csv(name, infer_schema=False), "b.parquet": pl.read_parquet}.get(
        out, pl.read_ipc
    )
    assert read(out).rows() == [(str(n), "all", str(2 * n), None) for n in numbers]
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", out, "pack.yaml"]
