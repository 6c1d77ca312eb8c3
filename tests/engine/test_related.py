"""The other places that a finding names."""

import pickle

import pytest

PACK = """
checks:
  c:
    schema: &rows
      type: array
      items:
        type: object
        required: [name]
        properties: {name: {type: string}, boss: {type: [object, "null"], properties: {name: {type: string}}}}
    inputs: {others: *rows}
    views:
      staff: {each: p in doc, fields: {name: p.name, chief: p.boss}}
    rules:
      - {id: last, each: "p in doc[-1:]", related: {there: "PLACE"}}
"""
DOC = [{"name": "Ana", "boss": {"name": "Eve"}}, {"name": "Bo", "boss": None}, {"name": "Cy"}]


@pytest.mark.parametrize(
    ("place", "pointers"),
    [
        ("doc[0]", ["/0"]),
        ("doc", [""]),
        ("p.name", ["/2/name"]),
        ("p.name[0:1]", ["/2/name"]),
        ("doc[:2]", ["/0", "/1"]),
        ("[each.boss for each in doc]", ["/0/boss"]),
        ("staff", ["/0", "/1", "/2"]),
        ("staff[1].name", ["/1/name"]),
        ("staff[0].chief", ["/0/boss"]),
        ("maybe(doc[0].boss.name)", ["/0/boss/name"]),
        ("doc[0] if len(doc) > 9 else None", []),
        ("staff[1].chief", []),
        ("doc[1].boss", []),
        ("p.boss", []),
        ("others[0]", []),
        ("others[0].name[0:1]", []),
    ],
)
def test_a_related_place(load, place, pointers):
    [finding] = load(PACK.replace("PLACE", place)).checks["c"](DOC, others=[{"name": "Di"}]).findings
    assert (finding.is_failure, finding.pointer) == (False, "/2")
    assert [(each.label, each.pointer) for each in finding.related] == [("there", each) for each in pointers]
    assert ("related" in finding.as_json()) == bool(pointers)
    assert pickle.loads(pickle.dumps(finding)) == finding


@pytest.mark.parametrize(
    ("place", "message"), [("len(doc)", "`len(doc)` is not a place in `doc`"), ("p.nmae", "`p` has no field `nmae`")]
)
def test_it_is_typed_at_load(faults, place, message):
    assert [fault.message for fault in faults(PACK.replace("PLACE", place))] == [message]


def test_json_gives_its_line_and_the_terminal_marks_a_whole_row(cli, pack_file, write):
    rows = write("rows.jsonl", '{"name": "Ana"}\n\n{"name": "Bo"}\n')
    command = "check", pack_file(PACK.replace("PLACE", "doc[0]")), rows, "-i", f"others={rows}"
    [finding] = cli(*command, "--format", "json").rows[0]["findings"]
    assert finding["related"] == [{"label": "there", "pointer": "/0", "line": 1}]
    assert cli(*command).stdout.splitlines()[:6] == [
        "rows.jsonl:3:1: error: last [last]",
        '    3 | {"name": "Bo"}',
        "      | ^^^^^^^^^^^^^^",
        "  related: rows.jsonl:1:1: there",
        '    1 | {"name": "Ana"}',
        "      | ^^^^^^^^^^^^^^^",
    ]


def test_diff_sees_another_place(cli, pack_file):
    old, new = (pack_file(PACK.replace("PLACE", place), f"{n}.yaml") for n, place in enumerate(["p", "p.name"]))
    result = cli("diff", old, new)
    assert result.exit_code == 1
    assert "(there: `/0/name`)" in result.stdout


def test_a_row_of_a_table_keeps_its_related_places(load):
    polars = pytest.importorskip("polars")
    numbers = {"type": "object", "required": ["low", "high"], "additionalProperties": {"type": "number"}}
    rule = {"id": "order", "require": "doc.low < doc.high", "at": "doc.high", "related": {"the low end": "doc.low"}}
    check = load({"checks": {"range": {"schema": numbers, "rules": [rule]}}}).checks["range"]
    [finding] = check.over(polars.DataFrame({"low": [1, 5], "high": [2, 3]})).findings
    assert (finding.pointer, [each.pointer for each in finding.related]) == ("/1/high", ["/1/low"])
