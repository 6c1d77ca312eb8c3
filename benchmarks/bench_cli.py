"""The command line: a cold start, a million lines, and what a finding, a fix and an explanation cost."""

import compileall
import gc
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import yaml
from timing import race, report

import groundrules
from groundrules.cli import main

GROUNDRULES = [sys.executable, "-m", "groundrules"]
LIBRARIES = "import click, jiter, jsonschema_rs, orjson, pydantic, yaml\nclass Model(pydantic.BaseModel): x: int"
CASE = Path(__file__).parent.parent / "examples" / "evidence" / "missing-cake.yaml"
ITEMS = 5000
CLAIMS = """
format: 1
pack: claims
version: 1.0.0
schemas:
  claim:
    type: object
    required: [id, who, amount, note]
    properties: {id: {type: integer}, who: {type: string}, amount: {type: number}, note: {type: string}}
checks:
  row:
    schema: claim
    rules: [{id: cap, require: doc.amount <= 100, at: doc.amount, fix: [{set: doc.amount, to: 100}]}]
  list:
    schema: {type: array, items: {$ref: claim}}
    rules: [{id: cap, each: c in doc, require: c.amount <= 100, at: c.amount, fix: [{set: c.amount, to: 100}]}]
decisions:
  route:
    inputs: {claim: claim}
    outputs: {route: {type: string}}
    rules:
      - {id: large, when: claim.amount > 400 and claim.note != '', then: {route: finance}}
      - {id: own, when: claim.who == 'e1' or claim.amount < 110, then: {route: pay}}
    otherwise: {id: rest, then: {route: manager}}
"""


def run(command: list) -> tuple[float, float]:
    """The wall-clock seconds, and the peak megabytes of its largest process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def cold_start(folder: Path) -> None:
    # As an installer would.
    compileall.compile_dir(Path(groundrules.__file__).parent, quiet=1)
    ticket = [write_lines(folder / "one.json", 1, False), "-i", f"message={folder / 'message.txt'}"]
    commands = {
        "importing the libraries that `check` needs": [sys.executable, "-c", LIBRARIES],
        "`check` of one small file, by a new project's pack": [*GROUNDRULES, "check", folder / "desk", *ticket],
        "the same by `evidence:case`": [*GROUNDRULES, "check", "evidence:case", CASE],
    }
    rounds = [{name: run(command)[0] for name, command in commands.items()} for _ in range(15)]
    report("A cold start", {name: min(each[name] for each in rounds) for name in commands})


def in_process(command: str) -> None:
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        try:
            main(command.split())
        except SystemExit as exit:
            assert exit.code in (0, 1), command


def an_item() -> None:
    """In this process, so that starting Python does not count."""
    gc.set_threshold(200_000)  # As the command line does.
    Path("pack.yaml").write_text(CLAIMS)
    for name, least in ("good", 0), ("bad", 101):
        rows = [{"id": n, "who": f"e{n % 50}", "amount": least + n % 100, "note": "a lunch"} for n in range(ITEMS)]
        Path(f"{name}.json").write_text(json.dumps(rows, indent=2))
        Path(f"{name}.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        Path(f"{name}.yaml").write_text(yaml.dump(rows))
    Path("inputs.jsonl").write_text("".join(f"{json.dumps({'claim': row})}\n" for row in rows))
    for check, ending in ("row", "jsonl"), ("list", "json"), ("list", "yaml"):
        commands = {
            "with no finding": f"good.{ending}",
            "with a finding, in text": f"bad.{ending}",
            "with a finding, in SARIF": f"bad.{ending} --format sarif",
            "with a finding and its `--fix`": f"bad.{ending} --fix out.{ending}",
        }
        runs = {name: partial(in_process, f"check pack.yaml:{check} {rest}") for name, rest in commands.items()}
        report(f"An item of a `.{ending}` file through `check`", race(runs, rounds=3), per=ITEMS)
    commands = {"alone": "", "with `--explain`": "--explain"}
    runs = {name: partial(in_process, f"decide pack.yaml inputs.jsonl {rest}") for name, rest in commands.items()}
    report("A line through `decide`", race(runs, rounds=3), per=ITEMS)


def write_lines(path: Path, count: int, wrapped: bool) -> Path:
    rng = random.Random(0)
    with path.open("w") as file:
        for _ in range(count):
            ticket = {"kind": rng.choice(["outage", "bug"]), "users": rng.randint(1, 99), "quote": "It is down"}
            print(json.dumps({"ticket": ticket} if wrapped else ticket), file=file)
    return path


def many_lines(folder: Path) -> None:
    for verb, more in {"decide": [], "check": ["-i", f"message={folder / 'message.txt'}"]}.items():
        command = [*GROUNDRULES, verb, folder / "desk", *more, "--format", "json"]
        few = run([*command, write_lines(folder / "few.jsonl", 100_000, verb == "decide")])
        file = write_lines(folder / "many.jsonl", 1_000_000, verb == "decide")
        results = {f"--jobs {jobs}": min(run([*command, file, "-j", jobs]) for _ in range(2)) for jobs in "21"}
        report(f"A million lines through `{verb}`", {name: seconds for name, (seconds, _) in results.items()})
        print(f"  peak memory: {results['--jobs 1'][1]:.0f} MB, and {few[1]:.0f} MB for a tenth of the lines")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run([*GROUNDRULES, "new", Path(folder, "desk")])
        Path(folder, "message.txt").write_text("It is down again.")
        cold_start(Path(folder))
        many_lines(Path(folder))
        with chdir(folder):
            an_item()
