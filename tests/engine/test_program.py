"""The Program is frozen data, and neither loading nor running it touches the host."""

import csv
import dataclasses
import gc
import pickle
import warnings

import pytest

import groundrules
from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint
from groundrules.engine.python.backend import Backend
from groundrules.engine.run.decision import make_verdict


def test_a_program_cannot_be_changed():
    program = groundrules.load("repair").program
    plan = program.decisions["plan"]
    for part, field in (
        (program, "checks"),
        (plan, "hit"),
        (plan.rules[0], "id"),
        (plan.rules[0].branches[0].when, "type"),
    ):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(part, field, None)
    with pytest.raises(TypeError):
        program.decisions["other"] = plan


def deciding(when):
    inputs = {"s": {"type": "string"}, "sep": {"type": "string"}}
    rules = [{"id": "hit", "says": "It hits.", "when": when, "then": {}}]
    return {"decisions": {"d": {"inputs": inputs, "outputs": {}, "rules": rules, "otherwise": {"then": {}}}}}


def test_a_back_end_needs_only_the_program_which_holds_no_compiled_code(load):
    pack = load(deciding("lower(s) == sep"))
    assert pack.decisions["d"](s="A", sep="a").rule == "hit"
    copy = pickle.loads(pickle.dumps(dataclasses.replace(pack.program, span=None)))
    assert Backend(copy).decision("d", make_verdict)(s="A", sep="a").rule == "hit"


def test_the_hosts_settings_are_left_alone(load):
    def settings():
        return gc.isenabled(), gc.get_threshold(), csv.field_size_limit(), list(warnings.filters)

    seen = []
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        before = settings()
        check = {"schema": {"type": "string"}, "summary": {"seen": "look()", "found": r"find(doc, '\d+\\.\n?')"}}
        pack = load({"checks": {"c": check}}, functions={"look": lambda: seen.append(settings())})
        assert pack.checks["c"]("a 12.").summary["found"] == "12."
        assert seen == [before] == [settings()]


@pytest.mark.parametrize("call", ["matches(s, sep)", "split(s, sep)", "find(s, sep)", "days_between(s, sep)"])
def test_a_function_that_may_fail_is_not_proved_harmless(load, call):
    old, new = load(deciding("s == 'q'")), load(deciding(f"({call} or True) and s == 'q'"))
    assert any("error" in change.new for change in diff(old, new) if change.example)
    assert "failure" in [remark.code for remark in lint(new)]


def test_a_constant_pattern_cannot_fail(load):
    assert lint(load(deciding("matches(s, 'a') and split(sep, ',')"))) == []
