"""The column path says just what the row engine says, on seeded packs and dirty tables."""

import os
from decimal import Decimal
from random import Random

import pytest
import random_tables
from random_tables import INPUTS

import groundrules

pl = pytest.importorskip("polars")

from groundrules.cli import columns, streaming  # noqa: E402
from groundrules.documents.frames import chunks, plain_csv  # noqa: E402
from groundrules.documents.frames.frame import Frame  # noqa: E402
from groundrules.engine.run.screening import Screening  # noqa: E402

# For a longer run, set TABLE_SEEDS to a count, or to START:STOP.
SEEDS = range(*map(int, os.environ.get("TABLE_SEEDS", "4").split(":")))


def seeded_pack(random, load, is_nested, make=random_tables.pack):
    """A few expressions are refused at load, such as a comparison that cannot hold."""
    for _ in range(20):
        try:
            return load(make(random, is_nested))
        except groundrules.PackError as error:
            refusal = error
    raise refusal


def single_conditions(random, is_nested):
    """Each both ways round, since a row that the screen wrongly suspects is only slower."""
    body = random_tables.pack(random, is_nested)
    conditions = [random_tables.expression(random, "b", random.choice([1, 2, 3]), is_nested) for _ in range(12)]
    rules = [{"id": "own", key: text} for text in conditions for key in ("when", "require")]
    one = {**body["checks"]["one"], "let": {"r": "doc"}}
    return {**body, "decisions": {}, "checks": {f"c{n}": {**one, "rules": [rule]} for n, rule in enumerate(rules)}}


def seeded_frame(random, is_nested):
    rows = random_tables.rows(random, 80, is_nested)
    frame = pl.DataFrame(rows, infer_schema_length=None, strict=False)
    taxes = pl.Series(
        "tax", [None if row["tax"] is None else Decimal(str(row["tax"])) for row in rows], pl.Decimal(30, 9)
    )
    changes = [
        taxes,
        pl.col("kind").cast(pl.Categorical),
        pl.col("count").cast(random.choice([pl.Float64, pl.Int8, pl.Int128])),
        pl.col("tip").cast(pl.Float32),
        pl.col("day").cast(random.choice([pl.String, pl.Datetime("ns")])),
        random.choice(
            [
                pl.col("at").dt.convert_time_zone("America/St_Johns").dt.cast_time_unit("ms"),
                pl.col("at").dt.replace_time_zone(None),
                pl.col("at").dt.convert_time_zone("Asia/Tokyo").dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z"),
            ]
        ),
    ]
    return frame.with_columns(each for each in changes if random.random() < 0.4)


def said(findings, start=""):
    return [(each.rule, each.severity, each.message, start + each.pointer, each.data) for each in findings]


@pytest.mark.parametrize("seed", SEEDS)
def test_frames(seed, load, monkeypatch):
    monkeypatch.setattr("groundrules.engine.columns.query._EARLY_ROWS", 5)
    random = Random(seed)
    pack = seeded_pack(random, load, is_nested := seed % 2)
    frame, one, whole, decision = seeded_frame(random, is_nested), *pack.checks.values(), pack.decisions["sort"]
    rows = Frame.of(frame, one.doc_type).rows()

    each_row = [said(one(row, **INPUTS).findings, f"/{number}") for number, row in enumerate(rows)]
    assert said(one.over(frame, **INPUTS).findings) == [finding for found in each_row for finding in found]

    is_valid = [all(rule != "schema" for rule, *_ in found) for found in each_row]
    for kept in [True] * len(rows), is_valid:
        expected = whole([row for row, keep in zip(rows, kept, strict=True) if keep], **INPUTS)
        report = whole.over(frame.filter(kept), **INPUTS)
        assert (said(report.findings), report.summary) == (said(expected.findings), expected.summary)

    verdicts = {}
    for number, row in enumerate(rows):
        try:
            verdict = decision(r=row, **INPUTS)
        except groundrules.InputError as error:
            if number % 4 == 0:
                with pytest.raises(groundrules.InputError) as raised:
                    decision.over(frame[[*verdicts, number]], **INPUTS)
                assert str(raised.value) == f"row {len(verdicts)}: {error}"
        else:
            cells = [(each.rule, float(each.out["size"]), each.out["label"]) for each in _listed(verdict)]
            verdicts[number] = tuple(map(list, zip(*cells, strict=True))) if isinstance(verdict, list) else cells[0]
    assert decision.over(frame[list(verdicts)] if verdicts else frame.clear(), **INPUTS).rows() == list(
        verdicts.values()
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_each_condition(seed, load):
    random = Random(seed)
    pack = seeded_pack(random, load, is_nested := seed % 2, single_conditions)
    frame = Frame.of(seeded_frame(random, is_nested), pack.checks["c0"].doc_type)
    rows, cleared = frame.rows(), 0
    for check in pack.checks.values():
        bound = check.bind(**INPUTS)
        passed = [rows[number] for number in (~Screening.of(bound).suspects(frame)).arg_true()]
        assert [row for row in passed if bound(row).findings] == [], check.rules
        cleared += len(passed)
    assert cleared > len(pack.checks) * len(rows) / 8


@pytest.mark.parametrize("seed", SEEDS)
def test_a_column_of_the_wrong_type(seed, load):
    random = Random(seed)
    pack = seeded_pack(random, load, True, single_conditions)
    table = seeded_frame(random, True).head(6)
    for check in list(pack.checks.values())[::2]:
        [rule] = check.rules
        name = random.choice([name for name in table.columns if f"r.{name}" in rule.when] or ["id"])
        frame = table.with_columns(table[random.choice(table.columns)].alias(name))
        rows = Frame.of(frame, check.doc_type).rows()
        each_row = [said(check(row, **INPUTS).findings, f"/{number}") for number, row in enumerate(rows)]
        assert said(check.over(frame, **INPUTS).findings) == [finding for found in each_row for finding in found]


def _listed(verdict):
    return verdict if isinstance(verdict, list) else [verdict]


@pytest.mark.parametrize("seed", SEEDS)
def test_files(seed, load, write, cli, monkeypatch):
    random = Random(seed)
    ending = ["csv", "jsonl", "parquet", "csv", "jsonl"][seed % 5]
    seeded_pack(random, load, is_nested := ending != "csv" and random.random() < 0.5)
    if ending == "parquet":
        seeded_frame(random, is_nested).write_parquet("rows.parquet")
    else:
        text_of = random_tables.csv_text if ending == "csv" else random_tables.json_lines
        write(f"rows.{ending}", text_of(random, random_tables.rows(random, 80, is_nested)))
    given = [part for name, value in INPUTS.items() for part in ("-i", f"{name}={write(f'{name}.json', value)}")]
    file = f"rows.{ending}"
    if ending == "jsonl":
        with open(file, "rb") as lines:
            write("named.jsonl", b"".join(b'{"r":' + line.rstrip() + b"}\n" for line in lines))
    commands = [
        ["check", "pack.yaml:one", file, "--format", random.choice(["text", "json", "json", "sarif", "github"])],
        ["check", "pack.yaml:rows", file, "--format", random.choice(["text", "json"])],
        [
            "decide",
            "pack.yaml",
            "named.jsonl" if ending == "jsonl" else file,
            "--format",
            random.choice(["text", "json"]),
        ],
    ]
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 6000 if ending == "csv" else 12_000)
    monkeypatch.setattr(plain_csv, "_CELLS_A_PATTERN", 7)
    monkeypatch.setattr(columns, "_is_worth_it", lambda *_: True)
    for command in commands:
        monkeypatch.setattr(streaming, "WORTH_COLUMNS", {})
        by_rows = cli(*command, *given)
        monkeypatch.setattr(streaming, "WORTH_COLUMNS", {ending: 0})
        by_columns = cli(*command, *given)
        assert by_rows.exit_code != 2
        assert by_columns.stdout_bytes.splitlines(True) == by_rows.stdout_bytes.splitlines(True)
        assert by_columns.exit_code == by_rows.exit_code
