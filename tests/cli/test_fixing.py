import json
from pathlib import Path

import pytest

PACK = """
schemas:
  row: {type: object, properties: {who: {type: string}, n: {type: number}, flag: {type: string}}}
checks:
  rows:
    schema: {type: array, items: {$ref: row}}
    inputs: {other: {schema: true, optional: true}}
    rules:
      - {id: cap, each: r in doc, require: (r.n or 0) <= 100, fix: [{set: r.n, to: 100}]}
      - {id: sign, each: r in doc, require: (r.n or 0) >= 0, fix: [{remove: r}]}
      - {id: late, each: r in doc, when: r.who == 'late', require: r.n != 100, fix: [{remove: r}]}
  row:
    schema: {$ref: row}
    rules:
      - {id: cap, require: (doc.n or 0) <= 100, fix: [{set: doc.n, to: 100}]}
      - {id: flag, when: doc.who == 'new', require: doc.flag is not None, fix: [{set: doc.flag, to: "a, b"}]}
      - {id: blank, require: doc.who != 'blank', fix: [{set: doc.who, to: ""}]}
  names:
    schema: {type: array, items: {type: string}}
    rules: [{id: bad, each: n in doc, require: n != 'bad', fix: [{remove: n}]}]
"""


@pytest.fixture
def fix(cli, pack_file, write):
    pack = pack_file(PACK)
    return lambda check, name, content, out, *more: cli(
        "check", f"{pack}:{check}", write(name, content), "--fix", out, *more
    )


@pytest.mark.parametrize(
    ("check", "name", "before", "after"),
    [
        (
            "rows",
            "a.yaml",
            "# top\n- {n: 500, zip: 01234, v: 1.10, r: 0.1234567890123456789012}  # one\n",
            "# top\n- {n: 100, zip: 01234, v: 1.10, r: 0.1234567890123456789012}  # one\n",
        ),
        (
            "rows",
            "a.yaml",
            "- n: -1  # a\n- n: 500  # b\n- {who: late, n: 200}  # c\n\n- n: 100.0  # d",
            "- n: 100  # b\n\n- n: 100.0  # d",
        ),
        ("rows", "a.yaml", "- &a {n: 500}\n- *a\n- {<<: *a, who: x}\n", "- &a {n: 100}\n- *a\n- {<<: *a, who: x}\n"),
        ("rows", "a.yaml", "- {n: &big 500}\n- {other: *big}\n", "- {n: &big 100}\n- {other: 500}\n"),
        ("rows", "a.yaml", "- &a {n: -1, who: x}\n- {<<: *a, n: 2}\n", "- {n: 2, who: x}\n"),
        (
            "row",
            "a.yaml",
            "n: 500 # a\n---\n# b\nwho: new\n---\n",
            'n: 100 # a\n---\n# b\nwho: new\nflag: "a, b"\n---\n',
        ),
        ("rows", "a.yaml", "n: -1\n---\nn: 500 # a\n---\nn: -2\n---\nn: 1.0\n", "---\nn: 100 # a\n---\nn: 1.0\n"),
        (
            "row",
            "a.json",
            '\ufeff{\r\n\t"n": 5e2,\r\n\t"who": "n\\u0065w"\r\n}',
            '\ufeff{\r\n\t"n": 100,\r\n\t"who": "n\\u0065w",\r\n\t"flag": "a, b"\r\n}',
        ),
        ("row", "a.jsonl", '{ "n" : 1.50 }\r\n\n{"n":500}', '{ "n" : 1.50 }\r\n\n{"n":100}'),
        ("rows", "a.jsonl", '\ufeff{"n": -1}\n{"n": 500, "v": 1.10}\n', '\ufeff{"n": 100, "v": 1.10}\n'),
        (
            "rows",
            "a.csv",
            'Fares\r\n\r\nWho; N\r\n"a\r\nb"; "500"\r\nc;-1\r\nd;1,50\r\n',
            'Fares\r\n\r\nWho; N\r\n"a\r\nb"; "100"\r\nd;1,50\r\n',
        ),
        ("row", "a.csv", "who,n\nold,1.0\nnew\n", 'who,n,flag\nold,1.0,\nnew,,"a, b"\n'),
        ("names", "a.txt", " one\r\nbad\r\n\r\ntwo", " one\r\n\r\ntwo"),
        ("row", "a.md", 'Here:\n```json\n{"n": 500}\n```\n', 'Here:\n```json\n{"n": 100}\n```\n'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be"])
def test_only_the_fixed_places_change(fix, check, name, before, after, encoding):
    if encoding != "utf-8":
        before, after = ("\ufeff" + text.removeprefix("\ufeff") for text in (before, after))
    assert fix(check, name, before.encode(encoding), name).exit_code == 0
    assert Path(name).read_bytes().decode(encoding) == after


MESSAGE = json.dumps(
    {
        "type": "message",
        "stop_reason": "end_turn",
        "role": "assistant",
        "content": [{"type": "text", "text": '{"n": 500}'}],
    }
)


@pytest.mark.parametrize(
    ("check", "name", "before", "out", "after"),
    [
        ("row", "a.yaml", "n: 500\n", "b.json", '{\n  "n": 100\n}\n'),
        ("rows", "a.json", '[{"n": 500}]', "b.yaml", "- n: 100\n"),
        ("rows", "a.csv", "n\n500\n1\n", "b.jsonl", '{"n":100}\n{"n":1}\n'),
        ("row", "a.jsonl", '{"n": 500}\n{"n": 1}\n', "b.yaml", "n: 100\n---\nn: 1\n"),
        ("row", "a.toml", "n = 500\n", "b.yaml", "n: 100\n"),
        ("row", "a.txt", 'Here:\n```json\n{"n": 500, "v": 1.10}\n```', "b.json", '{"n": 100, "v": 1.10}\n'),
        ("row", "a.json", MESSAGE, "b.json", '{\n  "n": 100\n}\n'),
        ("row", "a.jsonl", f"{MESSAGE}\n", "b.jsonl", '{"n":100}\n'),
    ],
)
def test_the_copy_has_the_format_of_its_name(fix, check, name, before, out, after):
    assert fix(check, name, before, out).exit_code == 0
    assert Path(out).read_text() == after


@pytest.mark.parametrize(
    ("options", "out", "before"),
    [
        ((), "b.jsonl", '{"n": 500, "v": 1.10}\n{"n": 1}\n'),
        ((), "b.json", '{ "n": 500 }\n'),
        (("--as", "yaml"), "b.yml", "n: 500 # a\n"),
    ],
)
def test_standard_input(cli, pack_file, options, out, before):
    assert cli("check", f"{pack_file(PACK)}:row", "-", "--fix", out, *options, stdin=before).exit_code == 0
    assert Path(out).read_text() == before.replace("500", "100")


@pytest.mark.parametrize(
    ("check", "name", "content", "out", "more", "message"),
    [
        ("rows", "a.json", '[{"n": 500}]', "./kept.json", ["-i", "other=kept.json"], "which is the input `other`"),
        ("rows", "a.json", '[{"n": 500}]', "pack.yaml", [], "which is a file of the pack"),
        ("row", "a.json", MESSAGE, "a.json", [], "the rest of this reply would be lost"),
        ("row", "a.csv", "who,n\nblank,1\n", "a.csv", [], "would not read back as the repaired value"),
        ("row", "a.toml", "n = 500 # a\n", "a.toml", [], "`.json`, `.jsonl` or `.yaml`"),
        ("row", "a.csv", "n\n500\n1\n", "b.json", [], "ends in `.jsonl`"),
    ],
)
def test_a_refusal_changes_no_file(fix, write, check, name, content, out, more, message):
    write("kept.json", "[]"), write(name, content)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = fix(check, name, content, out, *more)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"n": 500}\n{"who": "\xe9"}\n{"n": 600}\n'),
        ("a.yaml", b"n: 500\n---\nn: .nan\n---\nn: 600\n"),
        ("a.csv", b'who,n\na,500\n"b" c,1\nd,600\n'),
    ],
)
def test_a_file_that_is_partly_unread_is_all_reported_and_not_copied(fix, name, content):
    result = fix("row", name, content, name, "--format", "json")
    assert [row["findings"][0]["rule"] for row in result.rows] == ["cap", "syntax", "cap"]
    assert (result.exit_code, Path(name).read_bytes()) == (1, content)
