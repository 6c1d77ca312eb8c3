"""All the contradictions among 20,000 facts, and schema and rules on a small artifact."""

import json
from collections import Counter
from collections.abc import Callable

import facts
import jsonschema
import jsonschema_rs
import peers
import tables
from timing import race, report

import groundrules

evidence = groundrules.load("evidence")
compare, case_check = evidence.decisions["compare"], evidence.checks["case"]
LEVELS = {rule.id: rule.then["level"] for rule in (*compare.rules, compare.otherwise)}

CLASHES = {
    "schema": {
        "type": "array",
        "items": {"allOf": [{"$ref": "fact"}], "required": ["id"], "properties": {"id": {"type": "string"}}},
    },
    "rules": [
        {
            "id": "clash",
            "each": "a, b in pairs(doc, by=['subject', 'window'])",
            "let": {"verdict": "compare(a=a, b=b)"},
            "when": "verdict.out.level != 'NO_CONTRADICTION'",
            "data": {"a": "${a.id}", "b": "${b.id}", "rule": "${verdict.rule}"},
        }
    ],
}


def clashes(listed: list[dict], decide: Callable[[dict], str]) -> list[dict]:
    rules = ((a, b, decide({"a": a, "b": b})) for a, b in facts.joined(listed))
    return [{"a": a["id"], "b": b["id"], "rule": rule} for a, b, rule in rules if LEVELS[rule] != "NO_CONTRADICTION"]


def key(data: dict) -> tuple:
    return data["a"], data["b"], data["rule"]


def contradictions() -> None:
    case = facts.random_case(20_000)
    listed = [facts.fact_of(item) for item in case["evidence"]]
    check = tables.load({"extends": "evidence", "checks": {"clashes": CLASHES}}).checks["clashes"]
    datalogic, is_valid = peers.on_datalogic(compare), jsonschema_rs.validator_for(check.schema.json).is_valid
    contenders = {
        "groundrules, facts validated": lambda: [finding.data for finding in check(listed).findings],
        "hash join and datalogic-py, facts validated": lambda: is_valid(listed) and clashes(listed, datalogic),
        "groundrules, all of evidence:case from raw items": lambda: [each.data for each in case_check(case).findings],
    }
    for name, other in peers.on_durable(compare).items():
        contenders[f"hash join and {name}"] = lambda other=other: clashes(listed, other)
    [answer] = {frozenset(Counter(map(key, run())).items()) for run in contenders.values()}
    report(f"All {len(answer):,} contradictions among 20,000 facts", race(contenders, 3))


def small_artifact() -> None:
    case = facts.random_case(14)
    validator = jsonschema.Draft202012Validator(case_check.schema.json)
    assert validator.is_valid(case) and case_check(case).findings
    contenders = {
        "groundrules, schema and rules": lambda: [case_check(case) for _ in range(100)],
        "jsonschema, schema alone": lambda: [validator.is_valid(case) for _ in range(100)],
    }
    report(f"evidence:case on {len(json.dumps(case)):,} bytes", race(contenders), per=100)


if __name__ == "__main__":
    contradictions()
    small_artifact()
