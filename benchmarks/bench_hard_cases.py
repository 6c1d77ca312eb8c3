"""`assess` on 100,000 and a million records, through Python and the command line; and on cluttered ones.

python benchmarks/bench_hard_cases.py [RECORDS]
"""

import json
import random
import resource
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import race, report

import groundrules

STYLES = [
    "{name}, {initial}. Co {company}, {battalion} Bn, {regiment} Regt",
    "Pvt {initial}. {name} {company}/{battalion}/{regiment}",
    "{name} {serial} Regiment {regiment}",
    "{name}, {initial}. {regiment}th",
    "Sgt {name} Bn {battalion} {term}",
    "{name}, {initial}. {serial}",
]
CLUTTER = ["HQ", "BM", "Dk4", "Hold2", "FMF", "Pvt", "CPL", "S/Sgt", *"ABCDEFGH"]


def divisions(rng):
    levels = {"battalion": [1, 2, 3, 4], "company": list("ABCDEFGHIKLM")}
    return {
        f"division_{n}": {"levels": {"regiment": rng.sample(range(4, 20), 3), **levels}, "terms": [f"{n} ID"]}
        for n in range(21, 41)
    }


def records(rng, components, count):
    """Two for each soldier on average. Names and serial numbers make nearly every text a new one."""
    rows = []
    while len(rows) < count:
        component = rng.choice(components)
        soldier = {level: rng.choice(designators) for level, designators in component["levels"].items()}
        soldier["name"] = "".join(rng.choices(string.ascii_lowercase, k=7)).title()
        soldier |= {"initial": rng.choice(string.ascii_uppercase), "serial": 30_000_000 + len(rows)}
        texts = [rng.choice(STYLES).format(**soldier, term=component["terms"][0]) for _ in range(rng.randint(1, 3))]
        rows += [{"soldier_id": f"s{soldier['serial']}", "text": text} for text in texts]
    rng.shuffle(rows)
    return rows[:count]


def cluttered(rng, rows):
    """With their names masked too, hardly two of these are alike."""
    parts = ([row["text"], *rng.sample(CLUTTER, 3)] for row in rows)
    texts = (rng.choice([" ", "  ", ",", ", "]).join(rng.sample(each, 4)) for each in parts)
    return [row | {"text": text} for row, text in zip(rows, texts, strict=True)]


def command_line(hierarchy, rows):
    """CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hierarchy.json").write_text(json.dumps(hierarchy))
        Path(folder, "records.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = [
            "check",
            "hard_cases:assess",
            "records.jsonl",
            "-i",
            "hierarchy=hierarchy.json",
            "--format",
            "json",
        ]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, "-m", "groundrules", *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(most=1_000_000):
    rng = random.Random(0)
    hierarchy = {"components": divisions(rng)}
    assess = groundrules.load("hard_cases").checks["assess"]
    in_python, from_files = {}, {}
    for count in (most // 10, most):
        rows, name = records(rng, list(hierarchy["components"].values()), count), f"{count:,} records"
        in_python |= race({name: lambda rows=rows: assess(rows, hierarchy=hierarchy)}, rounds=1)
        from_files[name] = command_line(hierarchy, rows)
    odd = cluttered(rng, records(rng, list(hierarchy["components"].values()), most // 10))
    in_python |= race({f"{len(odd):,} cluttered records": lambda: assess(odd, hierarchy=hierarchy)}, rounds=1)
    report("assess, in Python", in_python)
    report("groundrules check hard_cases:assess, from JSON Lines", from_files)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
