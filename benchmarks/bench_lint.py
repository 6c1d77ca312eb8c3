"""`lint` of 1,500 rules beside a bare z3 loop, of 8,000 in several shapes, and of the packs; and `test`."""

import random
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial

import tables
import z3
from click.testing import CliRunner
from timing import race, report

from groundrules.analysis.lint import lint
from groundrules.cli import main as cli
from groundrules.spec.roots import built_in_names

ENUMS = {name: [f"{name}{n}" for n in range(size)] for name, size in {"a": 8, "b": 6, "c": 5, "d": 4}.items()}
RANGES = {"x": 100, "y": 1000, "z": 10_000}


def random_rule(rng: random.Random) -> dict:
    """For most columns, a value or a range."""
    cells = {name: rng.choice(values) for name, values in ENUMS.items()}
    cells |= {name: sorted(rng.sample(range(top + 1), 2)) for name, top in RANGES.items()}
    return {name: cell for name, cell in cells.items() if rng.random() < 0.85} or cells


def written(rule: dict) -> str:
    tests = (f"row.{k} == '{v}'" if k in ENUMS else f"{v[0]} <= row.{k} < {v[1]}" for k, v in rule.items())
    return " and ".join(tests)


def bare(rules: list[dict]) -> tuple[set[str], bool]:
    solver, column, dead = z3.Solver(), {name: z3.Int(name) for name in ENUMS | RANGES}, set()
    for name, top in ({name: len(values) - 1 for name, values in ENUMS.items()} | RANGES).items():
        solver.add(column[name] >= 0, column[name] <= top)
    for number, rule in enumerate(rules):
        condition = z3.And(
            *(column[k] == ENUMS[k].index(v) for k, v in rule.items() if k in ENUMS),
            *(z3.And(column[k] >= v[0], column[k] < v[1]) for k, v in rule.items() if k in RANGES),
        )
        if solver.check(condition) == z3.unsat:
            dead.add(f"r{number}")
        solver.add(z3.Not(condition))
    return dead, solver.check() == z3.sat


def main() -> None:
    rng = random.Random(1)
    rules = [random_rule(rng) for _ in range(1500)]
    columns = {name: {"enum": values} for name, values in ENUMS.items()}
    columns |= {name: {"type": "integer", "minimum": 0, "maximum": top} for name, top in RANGES.items()}
    body, answers = tables.table(columns, list(map(written, rules))), []

    def ours() -> None:
        remarks = lint(tables.load(body))
        answers.append(({r.rule for r in remarks if r.code == "unreachable"}, any(r.code == "gap" for r in remarks)))

    seconds = race(
        {"bare z3 loop": lambda: answers.append(bare(rules)), "groundrules, with loading and examples": ours}, 3
    )
    assert all(answer == answers[0] for answer in answers)
    report(f"Lint 1,500 rules of 7 columns ({len(answers[0][0])} are dead)", seconds)

    large_tables(columns)
    examples()
    cold_starts()


def large_tables(columns: dict) -> None:
    rng, rows, countries = random.Random(2), range(8000), [f"c{n}" for n in range(60)]
    overlapping = [written(random_rule(rng)) for _ in rows]
    nullable = ["row.o is None", "row.o is not None and row.o > 50", "(row.o is None or row.o < 20)"]
    whole, text = {"type": "integer", "minimum": 0}, {"type": "string"}
    shapes = {
        "random ranges and enums": tables.table(columns, overlapping),
        "the same under `hit: unique`": tables.table(columns, overlapping, hit="unique"),
        "the same under `hit: all`": tables.table(columns, overlapping, hit="all"),
        "the same with a field that may be null": tables.table(
            columns | {"o": {"type": ["integer", "null"]}},
            [f"{each} and {rng.choice(nullable)}" for each in overlapping],
        ),
        "80 rules, each 100 times": tables.table(columns, overlapping[:80] * 100),
        "bands of one number, with gaps": tables.table(
            {"z": whole}, [f"{10 * n} <= row.z < {10 * n + 10 - (n % 100 == 0)}" for n in rows]
        ),
        "lists of countries, and a band": tables.table(
            {"country": {"enum": countries}, "z": whole},
            [f"row.country in {rng.sample(countries, 4)} and {n} <= row.z < {n + rng.randint(1, 99)}" for n in rows],
        ),
        "lists of codes, under `hit: unique`": tables.table(
            {"code": text}, [f"row.code in {[f'{n}-{m}' for m in range(4)]}" for n in rows], hit="unique"
        ),
        "steps of a sum of two fields": tables.table(
            {"x": whole, "y": whole}, [f"row.x + row.y <= {n}" for n in rows], otherwise={"then": {"n": 0}}
        ),
    }
    print(f"\n{'Lint 8,000 rules, in seconds of CPU':<54}{'load':>8}{'lint':>8}")
    for label, body in shapes.items():
        start = time.process_time()
        pack = tables.load(body)
        loaded = time.process_time()
        label += f" ({len(lint(pack)):,} remarks)"
        print(f"  {label:<56}{loaded - start:>4.1f}{time.process_time() - loaded:>8.1f}")


def examples() -> None:
    for title, is_locked in ("without snapshots", False), ("with snapshots", True):
        with ExitStack() as files:
            runs = {}
            for size in 40, 400:
                given = [{"given": {"row": {"z": 10 * n}}, "rule": f"r{n}"} for n in range(size)]
                conditions = [f"{10 * n} <= row.z < {10 * n + 10}" for n in range(size)]
                body = tables.table({"z": {"type": "integer"}}, conditions, examples=given)
                path = files.enter_context(tables.written(body))
                if is_locked:
                    run_test("--update", path)
                runs[f"{size} rules"] = partial(run_test, path)
            report(f"`groundrules test`, with an example for each rule, {title}", race(runs, 3))


def run_test(*arguments: object) -> None:
    assert CliRunner().invoke(cli, ["test", *map(str, arguments)]).exit_code == 0


def cold_starts() -> None:
    print("\n`groundrules lint`, from a cold start")
    for name in built_in_names():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "groundrules", "lint", name], check=True, capture_output=True)
        print(f"  {name:<52}{time.perf_counter() - start:>12.2f} s")


if __name__ == "__main__":
    main()
