"""On random checks over small domains, `lint` and `diff` say what trying every artifact says."""

import copy
import os
import random
from itertools import product

import pytest

from groundrules.analysis import check_changes, check_proofs
from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint

SEEDS = range(int(os.environ.get("SEEDS", 10)))
ROW = {"type": "object", "required": ["v"], "properties": {"v": {"type": "integer", "minimum": 0, "maximum": 2}}}
SCHEMA = {
    "type": "object",
    "required": ["n", "rows"],
    "properties": {
        "n": {"type": "integer", "minimum": -1, "maximum": 2},
        "s": {"enum": ["a", "b"]},
        "rows": {"type": "array", "items": ROW, "maxItems": 2},
    },
}
ROWS = [[{"v": v} for v in values] for size in range(3) for values in product(range(3), repeat=size)]
DOCS = [{"n": n, "rows": rows, **s} for n in range(-1, 3) for rows in ROWS for s in ({}, {"s": "a"}, {"s": "b"})]
OF_DOC = [
    "doc.n {op} {i}", "doc.s == 'a'", "doc.s is None", "len(doc.rows) {op} {i}", "4 // doc.n {op} {i}",
    "any(x.v {op} {i} for x in doc.rows)", "all(x.v {op} doc.n for x in doc.rows)", "total {op} {i}",
    "doc.rows[0].v {op} {i}", "len([x for x in doc.rows if 2 // x.v > 1]) {op} 1", "len(big) {op} {i}",
    "len(unique([x.v for x in doc.rows])) {op} 1", "len(doc.rows[1:]) {op} 1",
]  # fmt: skip
LOOPS = {
    None: [],
    "r in doc.rows": ["r.v {op} {i}", "r.v {op} doc.n", "2 // r.v {op} {i}"],
    "r in doc.rows if r.v != doc.n": ["r.v {op} {i}"],
    "r in doc.rows[:1]": ["r.v {op} {i}"],
    "r in big[-1:]": ["r.v {op} {i}"],
    "r in big": ["r.v {op} {i}", "r.double {op} doc.n"],
    "r, other in pairs(doc.rows)": ["r.v {op} other.v"],
    "at, r in enumerate(doc.rows)": ["r.v {op} at"],
}


@pytest.fixture(autouse=True)
def solver_alone(monkeypatch):
    """Fuzzing would find most of these by chance."""
    for module in check_changes, check_proofs:
        monkeypatch.setattr(module, "_FEW_MUTANTS", 0)
    monkeypatch.setattr(check_proofs, "is_small", lambda *_: True)


def condition(rng, each, depth=1):
    if depth and rng.random() < 0.5:
        parts = condition(rng, each, depth - 1), condition(rng, each, depth - 1)
        return rng.choice(["({}) and ({})", "({}) or ({})", "not ({})"]).format(*parts)
    test = rng.choice(LOOPS[each] if each and rng.random() < 0.7 else OF_DOC)
    return test.format(op=rng.choice(["<", "<=", ">", ">=", "==", "!="]), i=rng.randint(0, 3))


def random_check(rng):
    rules = []
    for number in range(rng.randint(2, 4)):
        each = rng.choice([None, None, *LOOPS])
        rule = {"id": f"r{number}", "says": "So.", "each": each, "require": condition(rng, each)}
        rule |= {"when": rng.choice([None, condition(rng, each, 0)]), "severity": rng.choice([None, None, "warning"])}
        rules.append({key: value for key, value in rule.items() if value})
    big = {"each": "x in doc.rows", "when": "x.v > 0", "fields": {"v": "x.v", "double": "2 * v"}}
    return {"schema": SCHEMA, "let": {"total": "sum(x.v for x in doc.rows)"}, "views": {"big": big}, "rules": rules}


def found(pack, doc, rule):
    findings = [each for each in pack.checks["c"](doc).findings if each.rule == rule]
    return [(each.pointer, "failure" if each.is_failure else each.severity) for each in findings]


@pytest.mark.parametrize("seed", SEEDS)
def test_lint(seed, load):
    pack = load({"checks": {"c": random_check(random.Random(seed))}})
    reports = [pack.checks["c"](doc) for doc in DOCS]
    findings = [finding for report in reports for finding in report.findings]
    expected = {("unreachable", rule.id) for rule in pack.checks["c"].rules} - {
        ("unreachable", finding.rule) for finding in findings
    }
    expected |= {("failure", finding.rule) for finding in findings if finding.is_failure}

    remarks = lint(pack)
    clashes = [set(remark.rules) for remark in remarks if remark.code == "unsatisfiable"]
    assert {(each.code, each.rule) for each in remarks if each.code != "unsatisfiable"} == expected
    assert bool(clashes) != any(report.ok for report in reports)
    broken = [{error.rule for error in report.errors} for report in reports]
    for clash in clashes:
        assert all(clash & rules for rules in broken)
        assert not any(all((clash - {spare}) & rules for rules in broken) for spare in clash)
    for remark in (remark for remark in remarks if remark.code == "failure"):
        assert "failure" in [how for _, how in found(pack, remark.example["doc"], remark.rule)]


@pytest.mark.parametrize("seed", SEEDS)
def test_diff(seed, load):
    before = random_check(rng := random.Random(seed))
    after = copy.deepcopy(before)
    rule = rng.choice(after["rules"])
    match rng.randrange(6):
        case 0 | 1:
            rule["require"] = condition(rng, rule.get("each"))
        case 2:
            rule["severity"] = "warning"
        case 3:
            after["rules"].remove(rule)
        case 4:
            rule["when"], rule["require"] = f"({rule.get('when', True)}) and not ({rule['require']})", "1 > 2"
        case 5:
            after["views"]["big"]["when"] = rng.choice(["x.v >= 1", "x.v > 1", "x.v != 0"])
    packs = old, new = [load({"checks": {"c": each}}) for each in (before, after)]
    ids = [each["id"] for each in before["rules"]]

    changes = diff(old, new)
    assert {change.change for change in changes} <= {"check"}
    expected = {id for id in ids if any(found(old, doc, id) != found(new, doc, id) for doc in DOCS)}
    assert {change.rule for change in changes} == expected
    for change in changes:
        one, other = (found(pack, change.example["doc"], change.rule) for pack in packs)
        can_be_plain = any(bool(found(old, doc, change.rule)) != bool(found(new, doc, change.rule)) for doc in DOCS)
        assert one != other and (bool(one) != bool(other)) == can_be_plain
