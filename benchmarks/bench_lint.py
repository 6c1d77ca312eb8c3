"""Dead rules and gaps in a table of 1,500 rules and 7 columns, beside a bare z3 loop; larger tables; the packs."""

import random
import subprocess
import sys
import time

import tables
import z3
from timing import race, report

from groundrules.analysis.lint import lint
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

    print("\nLint 8,000 rules, with loading, in seconds of CPU")
    large = [written(random_rule(rng)) for _ in range(8000)]
    bands = [f"{10 * n} <= row.z < {10 * n + 10 - (n % 100 == 0)}" for n in range(8000)]
    for label, own_columns, conditions in [
        ("random", columns, large),
        ("80 rules, each 100 times", columns, large[:80] * 100),
        ("bands of one number, with gaps", {"z": {"type": "integer", "minimum": 0}}, bands),
    ]:
        start = time.process_time()
        remarks = lint(tables.load(tables.table(own_columns, conditions)))
        print(f"  {f'{label} ({len(remarks):,} remarks)':<52}{time.process_time() - start:>12.2f} s")

    print("\n`groundrules lint`, from a cold start")
    for name in built_in_names():
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "groundrules", "lint", name], check=True, capture_output=True)
        print(f"  {name:<52}{time.perf_counter() - start:>12.2f} s")


if __name__ == "__main__":
    main()
