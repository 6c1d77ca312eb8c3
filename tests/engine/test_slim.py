"""A long list keeps only what its rules can read, and gets the report that the whole list gets."""

import io
import json
import random

import pytest

from groundrules.documents.files import read_stream
from groundrules.documents.lines import gather_lines, read_lines
from groundrules.engine.columns.needs import ListNeeds
from groundrules.engine.program.reads import fields_read
from groundrules.engine.run import slim
from groundrules.packs import built_in

PART = {"type": "object", "properties": {"code": {"type": "string"}, "size": {}}}
ROW = {
    "type": "object",
    "required": ["id", "key", "part"],
    "properties": {"id": {"type": "integer"}, "key": {"type": "string"}, "note": {"type": "string"}, "part": PART},
}
EACH = {"each": "r in doc"}
READS = {
    "a field": (EACH | {"when": "r.key == 'a'"}, "key"),
    "a shared object": (EACH | {"when": "r.part.code == 'a'", "at": "r.part.code"}, "part.code"),
    "true and one": (EACH | {"when": "r.part.size == True", "data": {"size": "${r.part.size}"}}, "part.size"),
    "an object as data": (EACH | {"when": "r.id < 3", "data": {"part": "${r.part}"}}, "id part"),
    "objects compared": ({"each": "a, b in pairs(doc[:9], by=['key'])", "when": "a.part == b.part"}, "key part"),
    "objects as keys": ({"each": "r in unique(doc, by=['part'])"}, "part"),
    "items of a list": ({"each": "p in [r.part for r in doc]", "when": "p.code == 'b'"}, "part.code"),
    "a built object": (
        {"each": "o in [{'p': r.part} for r in doc]", "when": "o.p.size == 2", "at": "o.p"},
        "part.size",
    ),
    "related": (EACH | {"when": "r.id == 9", "related": {"note": "r.note", "all": "doc[:2]"}}, "id note"),
    "names alone": ({"each": "r in doc for name, value in items(r)", "when": "name == 'odd'", "at": "value"}, ""),
    "any value": ({"each": "r in doc for name, value in items(r.part)", "when": "value == 'x'"}, "part"),
    "keys from a param": ({"each": "r in doc for name in params.names", "when": "r[name] == 'x'"}, "note odd"),
    "a key from a row": (EACH | {"when": "r.part[r.key] == 'x'"}, "key part"),
    "a fix": (EACH | {"when": "r.part.code == 'a'", "fix": [{"set": "r.part.code", "to": "b"}]}, "part.code"),
    "a rule that fails": (EACH | {"when": "1 / r.id > 2"}, "id"),
    "a row as text": (EACH | {"when": "'x' in str(r)"}, None),
    "rows compared": ({"each": "r in unique(doc)"}, None),
    "all values": (EACH | {"when": "'x' in values(r)"}, None),
    "a computed key": (EACH | {"when": "r['no' + r.key] == 'x'"}, None),
}


@pytest.fixture(autouse=True)
def every_list_is_long(monkeypatch):
    monkeypatch.setattr(slim, "WORTH_SLIMMING", 0)


def named(wanted, path=()):
    if wanted.is_whole or not wanted.fields:
        return [".".join(path)]
    return [name for key, inner in wanted.fields.items() for name in named(inner, (*path, key))]


def dirty_lines(rng, rows):
    odd = ["", '{"cut', "7", '{"part": 1, "event_type": 2}', '{"role": "user"}']
    return "\n".join(rng.choice(odd) if rng.random() < 0.02 else json.dumps(row) for row in rows)


def reports(check, text):
    """On the whole list, and on the slim one. The last is whether that one dropped any value."""
    stream, slim_check = io.BytesIO(text.encode()), slim.SlimCheck(check.bind())
    [whole] = read_stream(io.BytesIO(text.encode()), "a.jsonl", check.doc_type)
    [kept] = read_stream(stream, "a.jsonl", check.doc_type, keep=slim_check.keep)
    found = [([f.as_json() for f in report.findings], report.summary) for report in (check(whole), slim_check(kept))]
    return *found, kept.value != whole.value


def some_rows(rng):
    for id in range(200):
        part = {"code": rng.choice("ab"), "size": rng.choice([1, True, 1.0, 2, [1]]), "a": rng.choice("xy")}
        yield {"id": id, "key": rng.choice(["a", "te"]), "note": rng.choice("xy"), "part": part} | rng.choice(
            [{}, {"odd": "x"}]
        )


def check_with(load, rule, schema=None, by_row=True):
    check = {
        "schema": {"type": "array", "items": ROW} | (schema or {}),
        "by_row": by_row,
        "rules": [{"id": "r"} | rule],
    }
    pack = {"params": {"names": ["note", "odd"]}, "checks": {"c": check}}
    return load("\n".join(f"{key}: {json.dumps(value)}" for key, value in pack.items())).checks["c"]


@pytest.mark.parametrize(("rule", "read"), READS.values(), ids=READS)
def test_only_what_a_rule_can_read_is_kept_and_the_report_is_the_same(load, rule, read):
    check, rng = check_with(load, rule), random.Random(0)
    wanted = fields_read(check.typed)
    assert (wanted and " ".join(sorted(named(wanted)))) == read
    whole, slimmed, has_dropped = reports(check, dirty_lines(rng, some_rows(rng)))
    assert slimmed == whole and "r" in {finding["rule"] for finding in whole[0]}
    assert has_dropped == (read is not None)


@pytest.mark.parametrize(
    ("schema", "is_slim"), [({}, True), ({"uniqueItems": True}, False), ({"maxItems": 150}, False)]
)
def test_the_schema_judges_the_whole_list(load, schema, is_slim):
    check, rng = check_with(load, READS["a field"][0], schema, by_row=False), random.Random(1)
    for text in dirty_lines(rng, some_rows(rng)), "\n".join(map(json.dumps, some_rows(rng))):
        whole, slimmed, has_dropped = reports(check, text)
        assert (slimmed, has_dropped) == (whole, is_slim)


@pytest.mark.parametrize("seed", range(4))
def test_a_log_is_audited_as_a_whole_one_is(seed):
    rng = random.Random(seed)
    kinds = [
        ("turn", ["D0_none"]),
        ("drift_detected", ["D3_flow", "D9_mood", "d3_flow"]),
        ("repair_triggered", ["R2_soft_repair", "R2_soft_repair", "R5_hard_reset", "Repair-Reset"]),
        ("reentry_observed", ["RE4_memory_restore"]),
    ]
    payloads = [{}, None, {"level": "L1", "acknowledgement": "", "critical": False}, {"levl": 1}, {"role": "User"}]
    events = [
        {"event_id": n, "session_id": rng.choice("ab"), "event_type": type, "payload": rng.choice(payloads)}
        | {"pld": {"code": rng.choice(codes), "confidence": rng.choice([0.3, 1])}}
        | ({"turn_sequence": rng.randrange(99)} if seed % 2 else {})
        for n, (type, codes) in enumerate(rng.choices(kinds, k=300))
    ]
    whole, slimmed, has_dropped = reports(built_in("repair").checks["log"], dirty_lines(rng, events))
    assert slimmed == whole and has_dropped
    assert {"legacy_label", "misspelt_name", "misspelt_field", "silent_reset"} <= {each["rule"] for each in whole[0]}


def test_a_log_is_not_tried_by_columns_since_polars_would_add_a_quarter_to_its_memory():
    assert ListNeeds(built_in("repair").checks["log"].typed).is_every_row


@pytest.mark.parametrize("mark_and_ending", [("", "\n"), ("\ufeff", "\r\n")])
def test_the_command_line_prints_the_same(cli, tmp_path, monkeypatch, mark_and_ending):
    (mark, ending), file = mark_and_ending, tmp_path / "events.jsonl"
    reset = {"event_id": "e", "event_type": "repair_triggered", "pld": {"code": "Repair-Reset"}}
    file.write_bytes((mark + dirty_lines(random.Random(0), [reset] * 140).replace("\n", ending)).encode())
    slimmed = cli("check", "repair:log", file, "--format", "json")
    monkeypatch.setattr(slim, "WORTH_SLIMMING", 1000)
    assert slimmed.stdout == cli("check", "repair:log", file, "--format", "json").stdout
    assert [each["line"] for each in slimmed.rows[0]["findings"] if each["rule"] == "legacy_label"][-1] == 140


@pytest.mark.parametrize(
    "line",
    [b"0.1000000000000000000001", b"1.50", b"1e999", b"2" * 30, b'{"a":1,"a":2}', b"[" * 101 + b"]" * 101, b"1,2"],
)
def test_lines_that_are_parsed_together_give_what_each_gives_alone(line):
    lines = [b'{"id":"0e000"}\n', line + b"\n", b"0.30000000000000004\n"]
    whole, alone = gather_lines(iter(lines), "a"), list(read_lines(lines, "a"))
    assert whole.value == [row.value for row in alone if not row.faults]
    assert [fault.message for fault in whole.faults] == [fault.message for row in alone for fault in row.faults]
