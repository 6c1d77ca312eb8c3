"""The command line: a cold start, and a million lines."""

import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import report

import groundrules

GROUNDRULES = [sys.executable, "-m", "groundrules"]
LIBRARIES = "import click, jiter, jsonschema_rs, orjson, pydantic, yaml\nclass Model(pydantic.BaseModel): x: int"
CASE = Path(__file__).parent.parent / "examples" / "evidence" / "missing-cake.yaml"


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
