from pathlib import Path

import pytest
import yaml

import groundrules

CHECK = groundrules.load("grounding").checks["differentiators"]
WITHOUT_RECORDS = CHECK.bind()
WORDINGS = yaml.load(Path(__file__).with_name("wordings.yaml").read_text(), yaml.BaseLoader)
UNDECIDED = {"condition": "No unit is named, and nothing else is", "recommendation": "cannot_determine"}


def reply(condition, section="positive_signals", **more):
    signal = {"if_contains": condition, "then": "increase_confidence", "target": "a", **more}
    return {"positive_signals": [], section: [signal], "ambiguous_when": UNDECIDED}


def errors(report):
    return [(finding.rule, finding.pointer) for finding in report.findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("kind", "expected"), [("absence", [("absence_rule", "/positive_signals/0")]), ("presence", [])]
)
def test_wordings(kind, expected):
    assert [text for text in WORDINGS[kind] if errors(WITHOUT_RECORDS(reply(text))) != expected] == []


@pytest.mark.parametrize("section", ["conflict_signals", "structural_rules"])
def test_absence_is_refused_in_every_list_and_has_no_fix(section):
    report = CHECK(reply("no ABN", section, provenance="observed"), records=["ABN"])
    assert (errors(report), report.fixed) == ([("absence_rule", f"/{section}/0")], None)


@pytest.mark.parametrize("field", ["if_not_contains", "unless", "if_absent", "default", "fallback_target"])
def test_a_made_up_field_does_not_hide_absence(field):
    assert errors(WITHOUT_RECORDS(reply("INF", **{field: "ABN"}))) == [("absence_rule", "/positive_signals/0")]
    assert errors(WITHOUT_RECORDS({**reply("INF"), field: ["ABN"]})) == [("absence_rule", f"/{field}")]
    assert WITHOUT_RECORDS({**reply("INF", confidence=0.9, **{field: []}), field: None, "notes": "None"}).ok


@pytest.mark.parametrize("rule", ["no ABN -> cannot determine", "otherwise → ambiguous", "ABN -> not 36th"])
def test_a_rule_that_assigns_nothing_is_not_refused_and_moves_no_score(rule):
    assert [finding.rule for finding in WITHOUT_RECORDS({"rules": [rule]}).findings] == ["unscored"]


def test_a_reason_is_no_condition():
    assert WITHOUT_RECORDS(reply("USMC", reason="not found in Army records")).findings == []


def test_older_rules_are_placed():
    doc = {"rules": ["Contains 'ABN' -> a", "Lacks 'ABN' -> b"], "hierarchy_rules": ["otherwise -> b"]}
    assert errors(WITHOUT_RECORDS(doc)) == [("absence_rule", "/rules/1"), ("absence_rule", "/hierarchy_rules/0")]


def test_a_reply_needs_its_signals_and_its_ambiguous_case():
    assert errors(WITHOUT_RECORDS({"positive_signals": []})) == [("schema", "")]


def test_a_cue_is_a_param():
    words = groundrules.load("grounding", params={"words": {"known_name": ["no marine"]}})
    assert words.checks["differentiators"](reply("No Marine")).ok
    assert not WITHOUT_RECORDS(reply("No Marine")).ok


@pytest.mark.parametrize(
    ("condition", "terms"),
    [
        ("ABN or PIR", [["ABN", "PIR"]]),
        ("ABN, PIR, or 'Do or Die'", [["ABN", "PIR", "Do or Die"]]),
        ("Regiment 1, 3 or 6", [["Regiment 1", "Regiment 3", "Regiment 6"]]),
        ("1,500 or A/B", [["1,500", "A/B"]]),
        ("Any Company or Record Office or OR", [["Any Company", "Record Office", "OR"]]),
        ("Record contains 'regiment 1' AND any of ['PIR', 'Abn']", [["regiment 1"], ["PIR", "Abn"]]),
        ("Contains '['DZ-', '101st AB']'", [["DZ-", "101st AB"]]),
        ("Contains 'Marine or USMC'", [["Marine", "USMC"]]),
        ("'AA' (on a patch or a flag) or a nickname (e.g., “Geronimo”)", [["AA", "Geronimo"]]),
        ("'No Man's Land'", [["No Man's Land"]]),
        ("a regiment other than 1, 5 or 7", []),
        ("'3' is written just before 'Mar' or 'Marines'", []),
        ("ABN and", []),
        ("no ABN or PIR", []),
    ],
)
def test_the_terms_of_a_condition(condition, terms):
    [signal] = WITHOUT_RECORDS({"rules": [f"{condition} -> a"]}).summary["signals"]
    assert signal["terms"] == terms


@pytest.mark.parametrize(
    ("condition", "claimed", "is_ok", "earned"),
    [
        ("ABN or PIR", {"provenance": "observed"}, True, "observed"),
        ("ABN or Bastogne", {"provenance": "observed"}, False, "inferred"),
        (" ", {"provenance": "observed"}, False, "inferred"),
        ("ABN", {"provenance": "inferred"}, True, "inferred"),
        ("ABN", {}, True, "observed"),
        ("Bastogne", {}, True, "inferred"),
    ],
)
def test_a_signal_is_observed_only_if_all_its_terms_are_found(condition, claimed, is_ok, earned):
    doc = reply(condition, **claimed)
    report = CHECK(doc, records=["506 PIR", "101 ABN"])
    assert report.ok == is_ok
    assert (report.fixed or doc)["positive_signals"][0]["provenance"] == earned
    assert report.summary["signals"][0]["provenance"] == earned
