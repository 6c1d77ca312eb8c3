"""One decision beside other engines, and how a table's cost grows with its rules."""

import random
import time
from collections.abc import Callable
from functools import partial

import facts
import peers
import tables
from timing import race, report

import groundrules

COUNT = 2000
rng = random.Random(0)


def each_row(decide: Callable[[dict], str], rows: list[dict]) -> list[str]:
    return [decide(row) for row in rows]


def compare(pack: groundrules.Pack, name: str, rows: list[dict], **others: Callable[[dict], str]) -> None:
    decision = pack.decisions[name]
    datalogic, is_valid = peers.on_datalogic(decision), peers.validator(decision)
    contenders = {
        "groundrules, inputs validated": lambda: [decision(**row).rule for row in rows],
        "datalogic-py, inputs validated by jsonschema-rs": lambda: [is_valid(row) and datalogic(row) for row in rows],
        "datalogic-py, nothing validated": lambda: [datalogic(row) for row in rows],
    }
    slow = {label: partial(each_row, other, rows) for label, other in peers.on_durable(pack, name).items()}
    contenders |= {label: partial(each_row, other, rows) for label, other in others.items()}
    assert len({tuple(run()) for run in (contenders | slow).values()}) == 1
    # durable-rules runs apart, since it leaves the caches cold for whoever comes next.
    report(f"One decision: {pack.name}:{name}", race(contenders, 25) | race(slow), per=len(rows))


def matrix() -> None:
    pairs = rng.sample(list(facts.joined(map(facts.fact_of, facts.random_case(COUNT)["evidence"]))), COUNT)
    by_hand = {"Python by hand, nothing validated": lambda row: facts.by_hand(row["a"], row["b"])}
    compare(groundrules.load("evidence"), "compare", [{"a": a, "b": b} for a, b in pairs], **by_hand)


def plan() -> None:
    pack = groundrules.load("repair")
    rows = [
        {
            "drift": {
                "code": rng.choice(list(pack.terms["drift"])),
                "confidence": round(rng.uniform(0.4, 1), 2),
                "critical": rng.random() < 0.2,
                "repeats": rng.randint(1, 3),
            },
            "state": {
                "soft_repairs": rng.randint(0, 2),
                "hard_repairs": rng.randint(0, 1),
                "reset_requested": rng.random() < 0.05,
            },
        }
        for _ in range(COUNT)
    ]
    compare(pack, "plan", rows)


def seeded_table() -> None:
    zones = ["north", "south", "east", "west"]
    columns = {"zone": {"enum": zones}, "kg": {"type": "number", "minimum": 0}, "express": {"type": "boolean"}}
    conditions = [
        f"row.zone == '{rng.choice(zones)}' and row.kg < {rng.randint(1, 50)} and row.express == {rng.random() < 0.5}"
        for _ in range(20)
    ]
    pack = tables.load(tables.table(columns, conditions, otherwise={"then": {"n": -1}}))
    rows = [
        {"row": {"zone": rng.choice(zones), "kg": round(rng.uniform(0, 60), 1), "express": rng.random() < 0.5}}
        for _ in range(COUNT)
    ]
    compare(pack, "table", rows)


def keyed_tables() -> None:
    contenders, loads = {}, []
    for size in (80, 8000):
        keys = [(f"sku{number // 4}", f"zone{number % 4}") for number in range(size)]
        conditions = [f"row.sku == '{sku}' and row.zone == '{zone}' and row.kg < 30" for sku, zone in keys]
        body = tables.table(
            {"sku": {"type": "string"}, "zone": {"type": "string"}, "kg": {"type": "number"}}, conditions
        )
        rows = [{"sku": sku, "zone": zone, "kg": 1} for sku, zone in rng.choices(keys, k=20_000)]
        with tables.written(body) as path:
            start = time.process_time()
            decision = groundrules.load(path).decisions["table"]
            assert keys[decision(row=rows[0]).out["n"]] == (rows[0]["sku"], rows[0]["zone"])
            loads.append(f"{size:,} rules load and decide once in {time.process_time() - start:.2f} s")
        contenders[f"{size:,} rules"] = lambda decision=decision, rows=rows: [decision(row=row) for row in rows]
    report("A table keyed on equality", race(contenders), per=20_000)
    print(f"  {'; '.join(loads)}")


if __name__ == "__main__":
    matrix()
    plan()
    seeded_table()
    keyed_tables()
