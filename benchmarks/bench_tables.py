"""A table of a million rows: checked beside pandera, read beside Polars, and decided beside datalogic-py."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path
from random import Random

import datalogic_py
import pandera.polars as pa
import polars as pl
from peers import json_logic
from timing import race, report

import groundrules

ROWS = 999_999
"""With its header, the most that a CSV file of eight columns may have to be read as one list."""
CATEGORIES = ["travel", "meals", "lodging", "supplies"]
CLAIM = {
    "type": "object",
    "required": ["id", "employee", "category", "amount", "tax", "total", "day", "receipt"],
    "properties": {
        "id": {"type": "integer", "minimum": 1},
        "employee": {"type": "string", "minLength": 1},
        "category": {"enum": CATEGORIES},
        "amount": {"type": "number", "minimum": 0},
        "tax": {"type": "number", "minimum": 0},
        "total": {"type": "number"},
        "day": {"type": "string", "format": "date"},
        "receipt": {"type": "boolean"},
    },
}
RULES = {
    "adds_up": "{0}.amount + {0}.tax == {0}.total",
    "has_receipt": "{0}.receipt or {0}.amount <= 75",
    "meal_cap": "{0}.category != 'meals' or {0}.amount <= 120",
}
ROUTES = [
    ("claim.amount > 75 and not claim.receipt", "reject"),
    ("claim.category == 'meals' and claim.amount > 60", "manager"),
    ("claim.amount <= 75", "approve"),
    ("claim.category == 'travel' and claim.amount > 400", "finance"),
]
PACK = {
    "format": 1,
    "pack": "claims",
    "version": "1.0.0",
    "schemas": {"claim": CLAIM},
    "checks": {
        "row": {"schema": "claim", "rules": [{"id": id, "require": text.format("doc")} for id, text in RULES.items()]},
        "table": {
            "schema": {"type": "array", "items": CLAIM},
            "by_row": True,
            "rules": [{"id": id, "each": "c in doc", "require": text.format("c")} for id, text in RULES.items()],
        },
    },
    "decisions": {
        "route": {
            "inputs": {"claim": "claim"},
            "outputs": {"route": {"type": "string"}},
            "rules": [{"id": f"r{n}", "when": when, "then": {"route": to}} for n, (when, to) in enumerate(ROUTES)],
            "otherwise": {"id": "rest", "then": {"route": "manager"}},
        }
    },
}


def claims() -> pl.DataFrame:
    """One in a thousand breaks a rule."""
    random, rows = Random(1), []
    for number in range(ROWS):
        category = random.choice(CATEGORIES)
        cents = random.randrange(100, 12_000 if category == "meals" else 50_000)
        total = cents + cents // 5 + (random.random() < 0.001)
        day = date(2031, 1, 1) + timedelta(random.randrange(365))
        receipt = cents > 7500 or random.random() < 0.5
        employee = f"e{random.randrange(5000)}"
        rows.append((number + 1, employee, category, cents / 100, cents // 5 / 100, total / 100, day, receipt))
    return pl.DataFrame(rows, schema=CLAIM["required"], orient="row")


def by_pandera(frame: pl.DataFrame) -> int:
    """The number of failures. It compares the sum within a tolerance, since its arithmetic is that of floats."""
    amount = pl.col("amount")
    rules = [
        (amount + pl.col("tax") - pl.col("total")).abs() < 0.005,
        pl.col("receipt") | (amount <= 75),
        (pl.col("category") != "meals") | (amount <= 120),
    ]
    columns = {
        "id": pa.Column(int, pa.Check.ge(1)),
        "employee": pa.Column(str, pa.Check.str_length(min_value=1)),
        "category": pa.Column(str, pa.Check.isin(CATEGORIES)),
        "amount": pa.Column(float, pa.Check.ge(0)),
        "tax": pa.Column(float, pa.Check.ge(0)),
        "total": pa.Column(float),
        "day": pa.Column(pl.Date),
        "receipt": pa.Column(bool),
    }
    checks = [pa.Check(lambda data, rule=rule: data.lazyframe.select(rule)) for rule in rules]
    try:
        pa.DataFrameSchema(columns, checks=checks).validate(frame, lazy=True)
    except pa.errors.SchemaErrors as errors:
        return len(errors.failure_cases)
    return 0


def check_frame(pack: groundrules.Pack, frame: pl.DataFrame) -> None:
    contenders = {
        "groundrules, each row an artifact": lambda: len(pack.checks["row"].over(frame).findings),
        "groundrules, the rows as one list": lambda: len(pack.checks["table"].over(frame).findings),
        "pandera on Polars": lambda: by_pandera(frame),
    }
    assert len({run() for run in contenders.values()}) == 1
    report(f"Checking a frame of {ROWS:,} rows", race(contenders))


def decide_frame(pack: groundrules.Pack, frame: pl.DataFrame) -> None:
    decision = pack.decisions["route"]
    rows = frame.with_columns(pl.col("day").cast(pl.String)).to_dicts()
    branches = [part for rule in decision.typed.rules for part in (json_logic(rule.branches[0].when), rule.id)]
    engine = datalogic_py.Engine()
    rule, session = engine.compile({"if": [*branches, decision.otherwise.id]}), engine.session()
    handles = [datalogic_py.DataHandle(json.dumps({"claim": row})) for row in rows]
    contenders = {
        "groundrules, `over`": lambda: decision.over(frame),
        "groundrules, row by row, from dicts": lambda: [decision(claim=row) for row in rows],
        "datalogic-py, a batch of rows that it has parsed": lambda: session.evaluate_batch(rule, handles),
    }
    table, verdicts, texts = (run() for run in contenders.values())
    assert table["rule"].to_list() == [each.rule for each in verdicts] == [text.strip('"') for text in texts]
    del table, verdicts, texts
    report(f"Deciding a frame of {ROWS:,} rows", race(contenders, rounds=3))


def cpu_seconds(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run([sys.executable, *arguments], stdout=subprocess.PIPE, check=False)
    assert run.returncode < 2 and ("check" not in arguments or b"[adds_up]" in run.stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def from_files(frame: pl.DataFrame) -> None:
    for file, format in ("claims.csv", "csv"), ("claims.jsonl", "ndjson"), ("claims.parquet", "parquet"):
        getattr(frame, f"write_{format}")(file)
        commands = {
            "Polars, reading it": ["-c", f"import polars; polars.read_{format}('{file}')"],
            "`check`, each row an artifact": ["-m", "groundrules", "check", "pack.yaml:row", file],
            "`check`, the rows as one list": ["-m", "groundrules", "check", "pack.yaml:table", file],
        }
        if format == "csv":
            commands["`decide --format json`"] = ["-m", "groundrules", "decide", "pack.yaml", file, "--format", "json"]
        rounds = [{name: cpu_seconds(*command) for name, command in commands.items()} for _ in range(3)]
        best = {name: min(each[name] for each in rounds) for name in commands}
        report(f"{file}, {os.path.getsize(file) >> 20} MB, from a cold start", best)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("pack.yaml").write_text(json.dumps(PACK))
        pack, frame = groundrules.load("pack.yaml"), claims()
        check_frame(pack, frame)
        decide_frame(pack, frame)
        from_files(frame)
