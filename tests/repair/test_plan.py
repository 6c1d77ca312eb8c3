import runpy
from itertools import product
from pathlib import Path

import pytest
import yaml

import groundrules
from groundrules.analysis.examples import examples

PACK = groundrules.load("repair")
D1, D2, D3, D4, D5 = PACK.terms["drift"]
NONE, FAILOVER = ("none", None, None), ("failover", None, None)
CLARIFY, CORRECT = ("soft", "R1_clarify", None), ("soft", "R2_soft_repair", None)
L1, L2, L3, L4 = (("hard", "R5_hard_reset", level) for level in ("L1", "L2", "L3", "L4"))


def plan(code, confidence=0.9, critical=False, repeats=1, soft=0, hard=0, requested=False, pack=PACK):
    out = pack.decisions["plan"](
        drift={"code": code, "confidence": confidence, "critical": critical, "repeats": repeats},
        state={"soft_repairs": soft, "hard_repairs": hard, "reset_requested": requested},
    ).out
    return out["action"], out["code"], out["level"]


@pytest.mark.parametrize(
    ("given", "verdicts"),
    [
        ({}, [CLARIFY, CORRECT, CORRECT, CORRECT, CORRECT]),
        ({"repeats": 5}, [CLARIFY, CORRECT, CORRECT, CORRECT, CORRECT]),
        ({"soft": 1}, [CLARIFY, CORRECT, L1, CORRECT, CORRECT]),
        ({"soft": 1, "repeats": 2}, [L2, CORRECT, L1, CORRECT, L3]),
        ({"soft": 2}, [FAILOVER, FAILOVER, L1, FAILOVER, FAILOVER]),
        ({"soft": 1, "repeats": 2, "hard": 1}, [FAILOVER, CORRECT, FAILOVER, CORRECT, FAILOVER]),
        ({"critical": True, "confidence": 0.55}, [L2, L2, L1, CORRECT, L3]),
        ({"critical": True, "hard": 1}, [FAILOVER, FAILOVER, FAILOVER, CORRECT, FAILOVER]),
        ({"critical": True, "confidence": 0.549, "soft": 2}, [NONE] * 5),
        ({"requested": True, "confidence": 0, "hard": 3}, [L4] * 5),
    ],
)
def test_each_drift_gets_its_repair(given, verdicts):
    assert [plan(code, **given) for code in (D1, D2, D3, D4, D5)] == verdicts


def test_only_a_hard_repair_has_a_level_and_only_a_repair_has_a_code():
    for given in product(PACK.terms["drift"], [0.5, 1], [False, True], [1, 2], [0, 1, 2], [0, 1], [False, True]):
        action, code, level = plan(*given)
        assert (level is not None, code is not None) == (action == "hard", action in ("soft", "hard"))


def test_a_param_moves_the_verdict_and_the_sentence_together():
    wary = groundrules.load("repair", params={"min_confidence": 0.95})
    assert plan(D3, pack=wary) == NONE
    assert "0.95" in wary.decisions["plan"].rules[1].says


def test_the_examples_pass_and_reach_every_rule():
    outcomes = [example.run() for example in examples(PACK)]
    rows = [rule for decision in PACK.decisions.values() for rule in (*decision.rules, decision.otherwise)]
    assert [failure for outcome in outcomes for failure in outcome.failures] == []
    assert {rule for outcome in outcomes for rule in outcome.reached} == {
        rule.id for rule in (*rows, *PACK.checks["log"].rules)
    }


def test_lint_proves_the_invariants_and_refutes_them_for_a_hasty_rule(cli, pack_file):
    proved = cli("lint", "repair", "--format", "json")
    assert (proved.rows, proved.exit_code) == ([], 0)
    then = {"action": "hard", "code": "R2_soft_repair", "level": "L2"}
    hasty = {"id": "hasty", "says": "Reset.", "before": "uncertain", "when": "drift.code == 'D2_context'", "then": then}
    mine = pack_file({"extends": "repair", "decisions": {"plan": {"rules": [hasty]}}})
    broken = [row["rule"] for row in cli("lint", mine, "--format", "json").rows if row["code"] == "invariant"]
    assert broken == ["no_reset_on_uncertainty", "soft_repair_first", "never_two_resets", "one_hard_code"]


def test_the_words(snapshot):
    words = [f"{each.id}\n{each.run().text}" for each in examples(PACK) if each.entry.section == "prompts"]
    assert "\n\n".join(words) == snapshot


def test_the_rasa_rule_names_only_what_its_domain_has(cli, write):
    (rule,) = yaml.safe_load(cli("render", "repair:rasa").stdout)["rules"]
    domain = yaml.safe_load(cli("render", "repair:rasa_domain", write("level.json", {"level": "L3"})).stdout)
    assert rule["condition"] == [{"slot_was_set": [{"pld_drift_code": "critical"}]}]
    assert "critical" in domain["slots"]["pld_drift_code"]["values"]
    assert [step["action"] for step in rule["steps"]] == [*domain["responses"], *domain["actions"]]
    assert domain["responses"]["utter_hard_repair"][0]["text"].startswith(PACK.terms["level"]["L3"]["notice"])


def test_the_example_agent_is_reset_and_finishes(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/repair/hotel_agent.py"), run_name="__main__")
    said = capsys.readouterr().out
    assert said.index("The Grand") < said.index("L2 cleared") < said.index("Next: search") < said.index("Canal House")
    assert said.endswith("finished, with 8 events and 0 findings\n")
