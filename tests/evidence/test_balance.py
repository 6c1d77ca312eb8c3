import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from evidence.items import CRIME, camera, case, door, stay

import groundrules
from groundrules.packs.evidence import balance, generate, simulate, solve

RULES = Path(__file__).parents[2] / "examples/evidence/rules"
CHECK = groundrules.load("evidence").checks["case"]
TIERS = [1, 2, 3, 4]


@cache
def cases(tier):
    return [generate(tier, seed) for seed in range(1, 101)]


@cache
def stages(tier):
    return balance(cases(tier))


@pytest.mark.parametrize("tier", TIERS)
def test_the_rules_single_out_the_culprit(tier):
    _, after = stages(tier)
    assert (after.cases, after.culprit_has_hard) == (100, 1)
    assert after.culprit_most_caught >= 0.9 and after.solved >= 0.8
    assert (after.innocent_has_hard == 0) == (tier < 4)


@pytest.mark.parametrize("tier", TIERS)
def test_every_generated_case_has_a_strong_signal(tier):
    assert {CHECK(each).summary["signal"]["strength"] for each in cases(tier)[:50]} == {"strong"}


def test_injection_closes_a_gap():
    before, after = stages(2)
    assert before.culprit_has_hard < 0.9 and before.solved < after.solved


@pytest.mark.parametrize("tier", TIERS)
def test_the_culprit_lies_and_is_never_named_at_the_scene(tier):
    for each in cases(tier):
        crime = each["crime"]
        during = [item for item in each["evidence"] if item.get("window") == crime["window"]]
        [alibi] = [item for item in during if item.get("semantic") == "claim" and item["witness"] == crime["culprit"]]
        assert alibi["claimType"] == "STAY" and alibi["place"] not in (crime["place"], crime["hiddenPlace"])
        for item in during:
            if item.get("subjectPlace", item["place"]) == crime["place"]:
                assert crime["culprit"] not in [item.get(name) for name in ("subject", "actor", "npc")]
                assert crime["culprit"] not in item.get("detail", "")
            assert (item.get("witness"), item["place"]) != (crime["culprit"], crime["place"])


@pytest.mark.parametrize("tier", TIERS)
def test_innocents_give_alibis_that_other_items_dispute(tier):
    said, disputed = set(), set()
    for each in cases(tier)[:10]:
        own = [item for item in each["evidence"] if item.get("semantic") == "claim"]
        own = {item["id"]: item for item in own if item["witness"] != each["crime"]["culprit"]}
        said |= {item["claimType"] for item in own.values() if item["window"] == each["crime"]["window"]}
        disputed |= {found.data["rule"] for found in CHECK(each).findings if found.data["b"] in own}
    assert said == {"STAY", "PASSING"}
    assert disputed >= {"stay_vs_movement", "witness_disagree", "testimony_vs_device"}


def test_the_motive_is_the_culprits():
    assert [solve(each).why for each in cases(3)[:10]] == [each["crime"]["motive"] for each in cases(3)[:10]]


@pytest.mark.parametrize("name", ["no_slices", "any_sighting"])
@pytest.mark.parametrize("tier", TIERS)
def test_looser_rules_accuse_innocents(name, tier):
    _, after = balance(cases(tier)[:15], pack=groundrules.load(RULES / f"{name}.yaml"))
    assert after.innocent_has_hard > 0.8 and after.culprit_most_caught < 0.8


def test_a_seed_gives_the_same_case_in_any_process(cli):
    arguments = ["evidence", "generate", "--tier", "4", "--seed", "7", "--count", "3", "--format", "json"]
    here = cli(*arguments)
    assert here.rows == cases(4)[6:9]
    there = subprocess.check_output(
        [sys.executable, "-m", "groundrules", *arguments], env={**os.environ, "PYTHONHASHSEED": "1"}, text=True
    )
    assert there == here.stdout


def test_saved_cases_give_the_report_of_generated_ones(cli, write):
    saved = cli("evidence", "generate", "--tier", 2, "--count", 12, "--format", "json").stdout
    assert '"injected"' in saved
    fresh = cli("evidence", "balance", "--tier", 2, "--count", 12, "--format", "json").rows
    assert cli("evidence", "balance", write("cases.jsonl", saved), "--format", "json").rows == fresh
    assert [(row["tier"], row["stage"], row["cases"]) for row in fresh] == [(2, "before", 12), (2, "after", 12)]


TWO = [
    case(stay("den"), door("hall"), crime=CRIME, places=[{"id": "kitchen", "adjacent": ["hall"]}]),
    case(stay("den"), camera("hall"), stay("den", "ines"), camera("hall", "ines"), crime=CRIME),
]


def test_the_figures():
    assert balance(TWO) == [
        (None, "before", 2, 0.5, 0, 0.5, 0.5, 0.5, 0.5, 0.5, 0),
        (None, "after", 2, 1, 0.5, 0.5, 1, 0.5, 0.5, 0.5, 0),
    ]


def test_the_report_as_text(cli, write, snapshot):
    assert cli("evidence", "balance", write("a.json", TWO[0]), write("b.json", TWO[1] | {"tier": 3})).stdout == snapshot


def test_with_no_valid_case_there_are_no_figures(cli, write):
    result = cli("evidence", "balance", write("case.json", case()))
    assert (result.exit_code, result.stdout) == (1, "no cases to measure\n")
    assert "the field `crime` is missing" in result.stderr


def test_a_case_that_injection_cannot_save_is_counted_and_not_generated(load):
    pack = load({"extends": "evidence", "define": {"is_alibi(f)": "False", "is_device_presence(f)": "False"}})
    assert balance([simulate(1, 1, pack=pack)], pack=pack)[1].culprit_has_hard == 0
    with pytest.raises(groundrules.InputError, match="nothing gives away the culprit of t1-s001"):
        generate(1, 1, pack=pack)


def test_the_script_names_the_device_on_the_doors():
    pack = groundrules.load("evidence", params={"script": {"door_device": "gate"}, "movement_devices": ["gate"]})
    logs = [item for item in simulate(1, 1, pack=pack)["evidence"] if item["kind"] == "device_log"]
    assert {log["deviceType"] for log in logs if log["semantic"] == "movement"} == {"gate"}


def test_the_house_is_a_param():
    house = {"people": ["a", "b"], "doors": [["x", "y"], ["y", "z"]], "sensors": []}
    made = generate(1, 1, pack=groundrules.load("evidence", params={"house": house}))
    assert (made["suspects"], [place["id"] for place in made["places"]]) == (["a", "b"], ["x", "y", "z"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", "--tier", 9], "there is no tier `9`; expected 1, 2, 3, 4"),
        (["generate", "-p", "tiers={1: {gaps: 2}}"], "noise.gaps`: expected at most 1"),
        (["generate", "-p", "tiers={1: {gap: 0}}"], "the field `gap` is not allowed"),
        (["generate", "-p", "house={people: [ada]}"], "house.people`: expected a length of at least 2"),
        (["generate", "-p", "house={sensors: [{place: moon, deviceType: c, type: c}]}"], "there is no place `moon`"),
        (["generate", "-p", "script={events: {arrive: NPC_MOV}}"], "script.events.arrive`"),
        (["generate", "-p", "windows={W2: [30, 16]}"], "the window `W2` ends before it starts"),
        (["balance", "--pack", "repair"], "`repair` does not extend `evidence`"),
        (["balance", __file__, "--count", 5], "they go without FILE"),
    ],
)
def test_a_wrong_call_names_its_cause(cli, arguments, message):
    result = cli("evidence", *arguments)
    assert result.exit_code == 2 and message in result.stderr
