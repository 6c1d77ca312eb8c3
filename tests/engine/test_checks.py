import copy
import pickle

import pytest

import groundrules

ROW = {
    "type": "object",
    "required": ["id"],
    "properties": {
        "id": {"type": "string"},
        "n": {"type": "number"},
        "kind": {"enum": ["observed", "inferred"]},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
}
DOC = {"rows": [{"id": "a", "n": 0, "tags": ["x", "bad", "bad"]}, {"id": "b"}, {"id": "a", "n": 4}]}


@pytest.fixture
def check(load):
    def check(*rules, functions=None, **more):
        schema = {"type": "object", "required": ["rows"], "properties": {"rows": {"type": "array", "items": ROW}}}
        rules = [{"id": f"r{number}", **rule} for number, rule in enumerate(rules)]
        return load({"checks": {"c": {"schema": schema, "rules": rules, **more}}}, functions=functions).checks["c"]

    return check


@pytest.mark.parametrize(
    ("rule", "pointers"),
    [
        ({"when": "len(doc.rows) > 2"}, [""]),
        ({"each": "r in doc.rows", "when": "r.id == 'a'", "require": "r.n"}, ["/rows/0"]),
        ({"each": "r in doc.rows", "require": "r.n is not None", "at": "r.n"}, ["/rows/1/n"]),
        (
            {"each": "r in doc.rows", "let": {"more": "r.n + 1"}, "when": "r.n is not None", "require": "more < 2"},
            ["/rows/2"],
        ),
        ({"each": "r in doc.rows", "let": {"key": "r.id"}, "when": "key == 'b'", "at": "key"}, ["/rows/1/id"]),
        ({"each": "a, b in pairs(doc.rows, by=['id'])"}, ["/rows/2"]),
        ({"each": "r in doc.rows for t in r.tags or []", "when": "t == 'bad'"}, ["/rows/0/tags/1", "/rows/0/tags/2"]),
        ({"each": "r in sorted(doc.rows, by=['-id'])[:1]", "at": "r.id"}, ["/rows/1/id"]),
        ({"each": "f in [{'name': r.id} for r in doc.rows]", "when": "f.name == 'b'", "at": "f.name"}, ["/rows/1"]),
        ({"each": "f in [{'t': t} for r in doc.rows for t in r.tags or []]", "when": "f.t == 'x'"}, ["/rows/0/tags/0"]),
        ({"at": "doc.rows[-1]"}, ["/rows/2"]),
    ],
)
def test_findings_have_their_places(check, rule, pointers):
    assert [finding.pointer for finding in check(rule)(DOC).findings] == pointers


def test_one_object_used_twice_has_two_places(check):
    row = {"id": "a"}
    assert [f.pointer for f in check({"each": "r in doc.rows"})({"rows": [row, row]}).findings] == [
        "/rows/0",
        "/rows/1",
    ]


def test_a_finding_and_the_summary(check):
    rule = {
        "each": "r in doc.rows",
        "when": "r.n",
        "severity": "${'warning' if r.n > 3 else 'error'}",
        "message": "${r.id} costs $${n} ${r.n}",
        "data": {"row": "${r}"},
    }
    report = check(rule, summary={"rows": "len(doc.rows)", "never": {"when": "False", "value": "1"}})(DOC)
    assert [finding.as_json() for finding in report.findings] == [
        {
            "rule": "r0",
            "severity": "warning",
            "message": "a costs ${n} 4",
            "pointer": "/rows/2",
            "line": None,
            "data": {"row": {"id": "a", "n": 4}},
        }
    ]
    assert (report.ok, report.summary, report.fixed) == (True, {"rows": 3}, None)


def test_a_failure_is_an_error_at_its_item_and_the_rest_goes_on(check):
    rule = {"each": "r in doc.rows", "when": "r.n is not None and 1 / r.n > 0", "severity": "info"}
    report = check(rule, summary={"bad": "1 / 0", "good": "1"})(DOC)
    assert [(f.rule, f.severity, f.pointer) for f in report.findings] == [
        ("r0", "error", "/rows/0"),
        ("r0", "info", "/rows/2"),
        ("summary.bad", "error", ""),
    ]
    assert report.summary == {"good": 1}


def test_a_bad_item_is_a_finding_and_no_rule_runs(check):
    report = check({})({"rows": [{"id": "a"}, {"id": 2}, {"id": "c", "n": float("nan")}][:2]})
    assert [(finding.rule, finding.pointer) for finding in report.findings] == [("schema", "/rows/1/id")]
    assert check({})({"rows": [{"id": "c", "n": float("nan")}]}).findings[0].pointer == "/rows/0/n"


def test_fixes_are_placed_before_any_is_made(check):
    original = copy.deepcopy(DOC)
    report = check(
        {"each": "r in doc.rows for t in r.tags or []", "when": "t == 'bad'", "fix": [{"remove": "t"}]},
        {"each": "r in doc.rows", "when": "r.id == 'b'", "fix": [{"remove": "r"}]},
        {"each": "r in doc.rows", "when": "r.n == 4", "fix": [{"set": "r.n", "to": "${r.n + 1}"}]},
        {"each": "r in doc.rows", "when": "r.n == 4", "fix": [{"set": "r.n", "to": 99}, {"set": "r.id", "to": "lost"}]},
        {"each": "r in doc.rows", "when": "r.n == 5 and not r.kind", "fix": [{"set": "r.kind", "to": "inferred"}]},
    )(DOC)
    report = pickle.loads(pickle.dumps(report))
    assert report.fixed == {"rows": [{"id": "a", "n": 0, "tags": ["x"]}, {"id": "a", "n": 5, "kind": "inferred"}]}
    assert (report.ok, report.repair.report.ok, len(report.repair.fixes)) == (False, True, 5)
    assert DOC == original == report.value


def test_a_fix_that_never_settles_stops_and_does_not_pass(check):
    report = check({"each": "r in doc.rows", "when": "r.n", "fix": [{"set": "r.n", "to": "${r.n + 1}"}]})(DOC)
    assert report.fixed["rows"][2]["n"] == 14
    assert not report.repair.report.ok


def test_what_does_not_depend_on_the_item_is_computed_once(check):
    calls = []
    rule = {"each": "r in doc.rows", "require": "r.id in [n for n in names(doc)]"}
    report = check(rule, functions={"names": lambda doc: calls.append(doc) or ["a"]})(DOC)
    assert (len(calls), [finding.pointer for finding in report.findings]) == (1, ["/rows/1"])


def test_bound_inputs_are_a_copy(check):
    names = ["a"]
    rule = {"each": "r in doc.rows", "require": "r.id in names"}
    bound = check(rule, inputs={"names": {"type": "array", "items": {"type": "string"}}}).bind(names=names)
    names.append("b")
    assert not bound(DOC).ok
    assert pickle.loads(pickle.dumps(bound))({"rows": [{"id": "a"}]}).ok


def test_a_reply_may_change_an_enums_case_and_a_file_may_not(check):
    report = check()(groundrules.read_reply('Sure:\n```json\n{"rows": [\n{"id": "a", "kind": "Observed"}]}\n```'))
    assert [(f.rule, f.severity, f.line) for f in report.findings] == [("enum_case", "info", 4)]
    assert report.value["rows"][0]["kind"] == "observed"
    assert not check()({"rows": [{"id": "a", "kind": "Observed"}]}).ok


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"each": "r in doc.row"}, "`doc` has no field `row`"),
        ({"each": "doc.rows"}, "invalid expression"),
        ({"each": "r in doc.rows", "at": "r.id + 'x'"}, "is not a place in `doc`"),
        ({"severity": "fatal"}, "`severity` is `fatal`, which is not allowed"),
        ({"fix": [{"set": "doc.rows"}]}, "a step of a fix is"),
        ({"each": "r in doc.rows", "says": "${r.id}"}, "unknown name `r`"),
    ],
)
def test_faults(check, rule, message):
    with pytest.raises(groundrules.PackError) as raised:
        check(rule)
    assert [message in fault.message for fault in raised.value.faults] == [True]


def test_a_finding_on_a_mappings_value_is_placed_by_its_key(load):
    rules = [{"id": "r", "each": "name, count in items(doc)", "require": "count > 0", "fix": [{"remove": "count"}]}]
    schema = {"type": "object", "additionalProperties": {"type": "integer"}}
    report = load({"checks": {"c": {"schema": schema, "rules": rules}}}).checks["c"]({"a": 1, "b": 0})
    assert ([finding.pointer for finding in report.findings], report.fixed) == (["/b"], {"a": 1})
