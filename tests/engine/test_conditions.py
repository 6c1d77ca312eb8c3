"""A condition that cannot fail does not load, and the truthiness of real values stays."""

import pickle

import pytest

from groundrules.analysis.lint import lint

NUMBERS = {"type": "array", "items": {"type": "number"}}
FIELDS = {
    "n": {"type": "number"},
    "s": {"type": "string"},
    "ns": NUMBERS,
    "flags": {"type": "array", "items": {"type": "boolean"}},
    "spec": {"type": "object", "properties": {"ports": NUMBERS}},
    "open": {"type": "object"},
}
SCHEMA = {"type": "object", "required": ["n", "s", "ns", "flags", "open"], "properties": FIELDS}


def requiring(condition):
    rule = {"id": "it", "says": "It holds.", "require": condition}
    return {
        "params": {"other": 6, "names": ["a"], "strict": True},
        "define": {"has(xs)": "len(xs) > 0 and xs", "small(n)": "n <= 12,500"},
        "checks": {"c": {"schema": SCHEMA, "let": {"tests": "[n > 1 for n in doc.ns]"}, "rules": [rule]}},
    }


@pytest.mark.parametrize(
    ("condition", "help"),
    [
        ("doc.n <= 10,000", "a number has no commas"),
        ("doc.n <= 12,500", "a number has no commas"),
        ("doc.n <= 1,050", "a number has no commas"),
        ("doc.n <= max(doc.n, 10,000)", "a number has no commas"),
        ("doc.n > 0 and (doc.n <= 12,500)", "a number has no commas"),
        ("small(doc.n)", "a number has no commas"),
        ("doc.n > 0, doc.n < 5", "join its tests"),
        ("not [doc.n > 0]", "join its tests"),
        ("doc.n == 5 or 6", "write `doc.n in [5, 6]`"),
        ("doc.n != 5 and 6", "write `doc.n not in [5, 6]`"),
        ("doc.n == 5 or -1", "write `doc.n in [5, -1]`"),
        ("doc.n == 5 or params.other", "write `doc.n in [5, params.other]`"),
        ("any(n == 5 or 6 for n in doc.ns)", "write `n in [5, 6]`"),
        ("doc.s == 'a' or 'b'", "write `doc.s in ['a', 'b']`"),
        ("doc.s == ('a' or 'b')", "its own test"),
        ("'a' and 'b' in doc.s", "its own test"),
        ("starts_with(doc.s, 'a') or 'b'", "compare it"),
        ("[n > 1 for n in doc.ns]", "all("),
        ("n > 1 for n in doc.ns", "all("),
        ("[n > 1 and n < 5 for n in doc.ns]", "all("),
        ("tests", "all("),
        ("doc.n > 0 and tests", "all("),
        ("len([n for n in doc.ns if tests]) > 0", "all("),
        ("1 if tests else 0", "all("),
        ("{'n': doc.n}", "compare it"),
        ("1", "compare it"),
        ("doc.n == 5 or 0", "write `doc.n in [5, 0]`"),
        ("doc.s != 'a' or doc.s != 'b'", "write `doc.s not in ['a', 'b']`"),
        ("all([n > m for n in doc.ns] for m in doc.ns)", "all("),
        ("any((n > 1, n < m) for n in doc.ns for m in doc.ns)", "join its tests"),
        ("{str(n): n > 1 for n in doc.ns}", "all("),
        ("str(doc.n > 1)", "remove the `str`"),
        ("doc.n > 1 if doc.s else 'no'", "`True` or `False`"),
        ("doc.n > 1 or doc", "one of its fields"),
        ("doc.s.startswith('a')", "`starts_with(doc.s, 'a')`"),
        ("doc.s.lower() == 'a'", "`lower(doc.s)`"),
        ("doc.open.get('a')", "`doc.open['a']`"),
    ],
)
def test_refused_with_what_was_meant(faults, condition, help):
    [fault] = faults(requiring(condition))
    assert help in fault.help


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("doc.ns", True),
        ("doc.flags", True),
        ("doc.s", False),
        ("[n for n in doc.ns if n > 5]", False),
        ("[flag for flag in doc.flags if flag]", False),
        ("(doc.n or 6) > 5", True),
        ("doc.n > 1 or params.strict", True),
        ("doc.n > 1 or params.names", True),
        ("has([1, 2])", True),
        ("has([doc.n])", True),
        ("doc.n in [100,200]", False),
        ("(doc.n > 1 and 'big' or 'small') == 'small'", True),
        ("all(tests)", True),
        ("any(1 for n in doc.ns if n > 1)", True),
        ("all([m for m in doc.ns if m >= n] for n in doc.ns)", True),
        ("doc.s != 'a' or doc.n != 0", True),
        ("doc.n != 6 or doc.n != params.other", True),
        ("len([p for p in (doc.spec and doc.spec.ports) or []]) == 0", True),
    ],
)
def test_truthiness_stays(load, condition, holds):
    doc = {"n": 0, "s": "", "ns": [2], "flags": [False], "spec": {}, "open": {}}
    assert load(requiring(condition)).checks["c"](doc).ok == holds


def test_lint_warns_of_a_field_that_no_schema_declares(load):
    remarks = lint(load(requiring("doc.open.regoin != 'north' and doc.spec is None")))
    [remark] = [remark for remark in remarks if remark.code == "undeclared"]
    assert remark.rule == "it" and "`regoin`" in remark.message


def test_a_verdict_has_its_rules_sentence_and_is_still_a_pair(load):
    rules = [
        {"id": "small", "says": "Up to ${params.most} is small.", "when": "n <= params.most", "then": {"n": "${n}"}}
    ]
    slots = {"inputs": {"n": FIELDS["n"]}, "outputs": {"n": FIELDS["n"]}}
    size = load({"params": {"most": 5}, "decisions": {"d": {**slots, "rules": rules, "otherwise": {"then": {"n": 0}}}}})
    verdict = size.decisions["d"](n=1)
    assert verdict == ("small", {"n": 1}) and pickle.loads(pickle.dumps(verdict)).says == "Up to 5 is small."
    assert size.decisions["d"](n=9).says is None


def test_such_a_condition_stops_only_the_commands_that_use_it(cli, pack_file, write):
    def checking(condition):
        return {"schema": {"type": "number"}, "rules": [{"id": "it", "require": condition}]}

    checks = {"sound": checking("doc == 5"), "idle": checking("doc == 5 or 6"), "listed": checking("[doc > 5]")}
    pack, five, six = pack_file({"checks": checks}), write("five.json", 5), write("six.json", 6)
    runs = [("sound", five), ("sound", six), ("idle", five), ("listed", five)]
    assert [cli("check", f"{pack}:{name}", file).exit_code for name, file in runs] == [0, 1, 2, 2]
    assert cli("lint", pack).exit_code == 2
    pack_file({"checks": checks | {"misspelt": checking("dok == 5")}})
    assert cli("check", f"{pack}:sound", five).exit_code == 2
