"""All the contradictions among 20,000 facts, and schema and rules on a small artifact."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial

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
CLAIM = {
    "type": "object",
    "required": ["employee", "amount", "receipt"],
    "properties": {
        "employee": {"type": "string"},
        "amount": {"type": "number", "minimum": 0},
        "receipt": {"type": "boolean"},
    },
}
EXPENSES = {
    "schemas": {"claim": CLAIM},
    "checks": {
        "claims": {
            "schema": {
                "type": "object",
                "required": ["claims"],
                "properties": {"claims": {"type": "array", "items": {"$ref": "claim"}}},
            },
            "inputs": {"staff": {"type": "array", "items": {"type": "string"}}},
            "rules": [
                {"id": "known", "each": "c in doc.claims", "require": "c.employee in staff"},
                {"id": "receipt", "each": "c in doc.claims", "when": "c.amount > 500", "require": "c.receipt"},
                {"id": "twice", "each": "a, b in pairs(doc.claims, by=['employee', 'amount'])"},
            ],
            "summary": {"total": "sum(c.amount for c in doc.claims)"},
        }
    },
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
    others = peers.on_durable(evidence, "compare").items()
    slow = {f"hash join and {name}": partial(clashes, listed, other) for name, other in others}
    [answer] = {frozenset(Counter(map(key, run())).items()) for run in (contenders | slow).values()}
    report(f"All {len(answer):,} contradictions among 20,000 facts", race(contenders) | race(slow, 2))


def small_artifact() -> None:
    claims = [{"employee": f"person {n % 25}", "amount": 20.5 * n, "receipt": n % 3 > 0} for n in range(32)]
    staff = [f"person {n}" for n in range(24)]
    expenses = tables.load(EXPENSES).checks["claims"]
    race_with_jsonschema("three rules on expense claims", expenses, {"claims": claims}, staff=staff)
    race_with_jsonschema("evidence:case", case_check, facts.random_case(14))


def race_with_jsonschema(title: str, check: groundrules.Check, doc: dict, **inputs: object) -> None:
    validator = jsonschema.Draft202012Validator(check.schema.json)
    assert validator.is_valid(doc) and check(doc, **inputs).findings
    contenders = {
        "groundrules, schema and rules": lambda: all(check(doc, **inputs) for _ in range(100)),
        "jsonschema, schema alone": lambda: all(validator.is_valid(doc) for _ in range(100)),
    }
    report(f"An artifact of {len(json.dumps(doc)):,} bytes: {title}", race(contenders), per=100)


if __name__ == "__main__":
    contradictions()
    small_artifact()
