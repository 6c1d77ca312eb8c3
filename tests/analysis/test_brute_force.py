"""On random packs over small domains, `lint` and `diff` say what trying every input says."""

import copy
import os
import random
from itertools import combinations, product

import pytest

from groundrules import InputError
from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint
from groundrules.analysis.tables import table

SEEDS = range(int(os.environ.get("SEEDS", 25)))
ABSENT = object()
FIELDS = {
    "n": ({"type": "integer", "minimum": -2, "maximum": 4}, [-2, -1, 0, 1, 2, 3, 4]),
    "m": ({"type": ["integer", "null"], "minimum": 0, "exclusiveMaximum": 3}, [0, 1, 2, None, ABSENT]),
    # Rules only compare `p` with 0.1, 0.3 and 1, so these stand for all of its values.
    "p": ({"type": "number", "minimum": 0, "maximum": 1}, [0, 0.05, 0.1, 0.2, 0.3, 0.5, 1]),
    "r": ({"enum": [0.1, 0.2, 1, None]}, [0.1, 0.2, 1, None]),
    "s": ({"enum": ["a", "b", "Ab"]}, ["a", "b", "Ab", ABSENT]),
    "t": ({"type": "string"}, ["", "x", "y", "other"]),
    "f": ({"type": "boolean"}, [True, False, ABSENT]),
    "l": (
        {"type": "array", "items": {"enum": [1, 2]}, "maxItems": 2},
        [[], [1], [2], [1, 1], [1, 2], [2, 1], [2, 2]],
    ),
}
TESTS = {
    "n": ["x.n {op} {i}", "x.n {op} 1.5", "x.n * 0.1 {op} 0.3", "x.n % 2 == 0", "x.n in [0, 2.0]", "6 // x.n > 2"],
    "m": ["x.m is None", "x.m is not None and x.m {op} {i}", "(x.m or 1) {op} 1", "x.m", "'m' in x", "x.m == 1"],
    "p": ["x.p {op} 0.1", "x.p {op} 0.3", "x.p {op} 1", "0.1 < x.p <= 0.3", "min(x.p, 0.3) {op} 0.1"],
    "r": ["x.r == 0.1", "x.r is not None and x.r + 0.2 {op} 0.3", "x.r == 1.0", "(x.r or 0) * 3 {op} 0.3"],
    "s": [
        "x.s == 'a'",
        "x.s != 'b'",
        "x.s in ['a', None]",
        "x.s and starts_with(lower(x.s), 'a')",
        "(x.s or '')[1:] == 'b'",
    ],
    "t": ["x.t == 'x'", "x.t in ['x', 'y']", "x.t", "{{'x': 1, 'y': 2}}[x.t] == 2"],
    "f": ["x.f", "x.f == False", "x.f is None"],
    "l": [
        "1 in x.l",
        "len(x.l) {op} 1",
        "any(v > 1 for v in x.l)",
        "all(v == 1 for v in x.l)",
        "sum(x.l) {op} 2",
        "x.l[0] == 2",
        "x.l == [1, 2]",
        "last(x.l) == 1",
        "first(v for v in x.l if v > 1) is None",
        "max(x.l, default=0) {op} 1",
    ],
    "nm": ["x.n == x.m", "x.n + (x.m or 0) {op} 2", "(x.n if x.m else 1) {op} 1"],
    "ln": ["x.n in x.l", "len([v for v in x.l if v > x.n]) == 1"],
}


def condition(rng, names, depth=2):
    if depth and rng.random() < 0.6:
        parts = condition(rng, names, depth - 1), condition(rng, names, depth - 1)
        return rng.choice(["({}) and ({})", "({}) and ({})", "({}) or ({})", "not ({})"]).format(*parts)
    test = rng.choice(TESTS[rng.choice([key for key in TESTS if set(key) <= set(names)])])
    return test.format(op=rng.choice(["<", "<=", ">", ">=", "==", "!="]), i=rng.randint(-2, 4))


def random_pack(rng):
    names = rng.sample(sorted(FIELDS), 3)
    required = [name for name in names if ABSENT not in FIELDS[name][1]]
    schema = {"type": "object", "required": required, "properties": {name: FIELDS[name][0] for name in names}}
    outs = [1, 2, 3, "${x.n}"] if "n" in names else [1, 2, 3]
    rules = [
        {"id": f"r{n}", "says": "So.", "when": condition(rng, names), "then": {"v": rng.choice(outs)}}
        for n in range(rng.randint(2, 5))
    ]
    decision = {
        "inputs": {"x": schema},
        "outputs": {"v": {"type": "integer"}},
        "hit": rng.choice(["first", "first", "unique", "all"]),
        "rules": rules,
    }
    if rng.random() < 0.5:
        decision["otherwise"] = {"then": {"v": 0}}
    rows = product(*(FIELDS[name][1] for name in names))
    inputs = [{name: value for name, value in zip(names, row, strict=True) if value is not ABSENT} for row in rows]
    return names, decision, inputs


def outcome(decision, x):
    """The outputs by rule, or the error."""
    try:
        result = decision(x=x)
    except InputError as error:
        return error
    return {verdict.rule: verdict.out["v"] for verdict in (result if isinstance(result, list) else [result])}


def truth(load, decision, when, inputs):
    """For each input, whether a condition holds; `None` where it fails."""
    rules = [{"id": "it", "when": when, "then": {"v": 1}}]
    alone = load(
        {
            "decisions": {
                "d": {"inputs": decision["inputs"], "outputs": decision["outputs"], "hit": "all", "rules": rules}
            }
        }
    )
    results = (outcome(alone.decisions["d"], x) for x in inputs)
    return [None if isinstance(result, InputError) else bool(result) for result in results]


@pytest.mark.parametrize("seed", SEEDS)
def test_lint(seed, load, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(table, "_LARGE", 0)
    names, decision, inputs = random_pack(rng := random.Random(seed))
    when = condition(rng, names, 1)
    decision["invariants"] = [{"id": "inv", "when": when, "always": "out.v != 2"}]
    pack = load({"decisions": {"d": decision}})
    results = [outcome(pack.decisions["d"], x) for x in inputs]
    holds = {rule["id"]: truth(load, decision, rule["when"], inputs) for rule in decision["rules"]}

    expected = set()
    for position, id in enumerate(holds):
        stops = (True, None) if decision["hit"] == "first" else (None,)
        earlier = list(holds.values())[:position]
        if not any(held and all(each[n] not in stops for each in earlier) for n, held in enumerate(holds[id])):
            expected.add(("unreachable", id))
    for one, other in combinations(holds, 2) if decision["hit"] == "unique" else ():
        if any(a and b for a, b in zip(holds[one], holds[other], strict=True)):
            expected.add(("overlap", f"the rules `{one}` and `{other}` both hold for some inputs"))
    for result, applies in zip(results, truth(load, decision, when, inputs), strict=True):
        if isinstance(result, InputError):
            expected |= (
                {("failure", result.rule)} if result.rule else {("gap", None)} if "no rule" in str(result) else set()
            )
        elif result and (applies is None or (applies and 2 in result.values())):
            expected.add(("invariant", "inv"))

    remarks = [remark for remark in lint(pack) if remark.code != "vacuous"]
    assert {(each.code, each.message if each.code == "overlap" else each.rule) for each in remarks} == expected
    for remark in remarks:
        assert remark.code == "unreachable" or not pack.decisions["d"].inputs["x"].schema.problems(remark.example["x"])


@pytest.mark.parametrize("seed", SEEDS)
def test_diff(seed, load):
    names, before, inputs = random_pack(rng := random.Random(seed))
    after = copy.deepcopy(before)
    rule = rng.choice(after["rules"])
    match rng.randrange(5):
        case 0:
            rule["when"] = condition(rng, names)
        case 1:
            rule["then"] = {"v": 2}
        case 2:
            rng.shuffle(after["rules"])
        case 3:
            after["rules"].remove(rule)
        case 4:
            rule["when"] = f"not (not ({rule['when']}) or False)"
    old, new = (load({"decisions": {"d": each}}) for each in (before, after))

    def ways(inputs):
        for x in inputs:
            results = [outcome(pack.decisions["d"], x) for pack in (old, new)]
            a, b = ({"error": 0} if isinstance(result, InputError) else result for result in results)
            if before["hit"] != "all":
                yield from [(*a, *b)] * (a != b)
            else:
                rules = {"error"} if "error" in a | b else a | b
                yield from ((rule, rule in a, rule in b) for rule in rules if a.get(rule) != b.get(rule))
                yield from ["order"] * ([rule for rule in a if rule in b] != [rule for rule in b if rule in a])

    changes = diff(old, new)
    assert {change.change for change in changes} <= {"verdict"}
    assert set(ways(change.example["x"] for change in changes)) == set(ways(inputs))
    assert len(changes) <= len(set(ways(inputs)))
