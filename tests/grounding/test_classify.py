import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import groundrules
from groundrules.packs.grounding import CANNOT_DETERMINE, Classifier, classify

PACK = groundrules.load("grounding")
EAGER = groundrules.load("grounding", params={"min_score": 0, "min_lead": 0})


def signal(condition, target, then="increase_confidence", strength="strong", provenance="observed"):
    return {"if_contains": condition, "then": then, "target": target, "strength": strength, "provenance": provenance}


def reply(*signals, ambiguous=()):
    undecided = {"condition": "shared", "example_patterns": list(ambiguous), "recommendation": "cannot_determine"}
    return {"positive_signals": list(signals), "ambiguous_when": undecided}


REPLY = reply(
    signal("ABN or PIR", "101st"),
    signal("2ID", "2nd"),
    signal("Indianhead", "2nd", provenance="inferred"),
    signal("INF", "2nd", strength="weak"),
    signal("USMC", "101st", "decrease_confidence"),
    signal("Regiment 501 or 502", "101st", "identifies"),
    signal("C2-9", "2nd"),
    signal("C2-9 and Korea", "2nd"),
    signal("no ABN", "2nd"),
    signal("a regiment other than 1, 5 or 7", "2nd"),
    ambiguous=["c2-9"],
)
CLASSIFIER = Classifier(REPLY, pack=PACK)


@pytest.mark.parametrize(
    ("record", "target", "rule", "scores"),
    [
        ("506 PIR ABN ABN", "101st", "clear", {"101st": 4}),
        ("Indianhead", "2nd", "clear", {"2nd": 2}),
        ("ABN Indianhead", "101st", "clear", {"101st": 4, "2nd": 2}),
        ("Regiment 502, 2ID", "101st", "clear", {"101st": 8, "2nd": 4}),
        ("C2-9 Korea", "2nd", "clear", {"2nd": 4}),
        ("ABN 2ID", CANNOT_DETERMINE, "too_close", {"101st": 4, "2nd": 4}),
        ("36 INF", CANNOT_DETERMINE, "too_little", {"2nd": 1}),
        ("ABN USMC", CANNOT_DETERMINE, "no_signal", {"101st": 0}),
        ("USMC", CANNOT_DETERMINE, "no_signal", {"101st": -4}),
        ("C2-9", CANNOT_DETERMINE, "no_signal", {}),
        ("Pirelli, room 502, regiment 5", CANNOT_DETERMINE, "no_signal", {}),
        ("", CANNOT_DETERMINE, "no_signal", {}),
    ],
)
def test_verdicts(record, target, rule, scores):
    [placed] = CLASSIFIER([record])
    assert (placed.target, placed.rule, placed.scores) == (target, rule, scores)


def test_the_answer_names_its_signals():
    [placed] = classify(REPLY, [{"id": "r1", "text": "506  pir"}])
    assert (placed.record, placed.id) == (0, "r1")
    assert placed.signals == [
        {"condition": "ABN or PIR", "target": "101st", "provenance": "observed", "weight": 4, "spans": {"PIR": [5, 8]}}
    ]


def test_what_cannot_be_scored_is_named():
    assert [each.condition for each in CLASSIFIER.unscored] == ["no ABN", "a regiment other than 1, 5 or 7"]


RESOLVER = {
    "meta": {"component_id": "101st_airborne"},
    "patterns": [
        {"pattern": "101 ABN", "means": "component=101st_airborne", "tier": "robust", "provenance": "observed"},
        {"pattern": "C2-9", "means": "component=101st_airborne", "tier": "strong", "provenance": "observed"},
        {"pattern": "506", "means": "regiment=506", "tier": "strong", "provenance": "observed"},
    ],
    "ambiguous_patterns": [{"pattern": "C2-9"}],
    "vocabulary": {
        "observed": [{"term": "abn", "strength": "strong"}],
        "inferred": [{"term": "Bastogne", "strength": "moderate"}],
    },
    "hard_cases": [],
    "differentiators": {
        "2nd_infantry": reply(signal("ABN or PIR", "101st"), signal("2ID", "2nd Infantry")),
        "1st_marine": reply(signal("'PIR' or 'ABN'", "101st Airborne"), signal("USMC", "1st")),
    },
}


@pytest.mark.parametrize(
    ("record", "scores"),
    [
        ("ABN", {"101st_airborne": 4}),
        ("PIR ABN", {"101st_airborne": 4}),
        ("101 ABN", {"101st_airborne": 5}),
        ("ABN Bastogne", {"101st_airborne": 5.5}),
        ("ABN 2ID USMC", {"101st_airborne": 4, "2nd_infantry": 4, "1st_marine": 4}),
        ("C2-9 506", {}),
    ],
)
def test_a_resolver_counts_the_same_words_once(record, scores):
    assert classify(RESOLVER, [record], pack=PACK)[0].scores == scores


TERMS = ["ABN", "PIR", "2ID"]
SIGNALS = st.builds(
    signal,
    st.sampled_from([*TERMS, "ABN or 2ID", "no ABN", "not PIR or 2ID", "otherwise", "", "other than 5 or 7", "''"]),
    st.sampled_from("ab"),
    st.sampled_from(list(PACK.terms["effect"])),
)


@settings(max_examples=50)
@given(
    st.lists(SIGNALS, max_size=5), st.lists(st.sampled_from(["ABNER", "5", "7", "SPIRE", "no", "22ID", "otherwise"]))
)
def test_a_record_with_no_signal_is_never_assigned(signals, words):
    [placed] = classify(reply(*signals), [" ".join(words)], pack=EAGER)
    assert (placed.target, placed.scores) == (CANNOT_DETERMINE, {})


def test_command(cli, write):
    files = write("reply.json", REPLY), write("records.csv", "ID;Text\r\nr1;506 PIR\r\nr2;36 INF\r\n")
    result = cli("grounding", "classify", *files, "--format", "json")
    assert [(row["id"], row["target"]) for row in result.rows] == [("r1", "101st"), ("r2", CANNOT_DETERMINE)]
    assert (result.exit_code, "`no ABN` moves no score" in result.stderr) == (0, True)
    assert "r2: 2nd  [clear] INF +1 2nd" in cli("grounding", "classify", *files, "-p", "min_score=1").stdout


def test_command_takes_a_pack_that_extends_grounding(cli, write, pack_file):
    files = write("reply.json", REPLY), write("records.txt", "Indianhead")
    strict = pack_file({"extends": "grounding", "params": {"min_score": 3}})
    assert "too_little" in cli("grounding", "classify", *files, "--pack", strict).stdout
    assert "does not extend" in cli("grounding", "classify", *files, "--pack", "evidence").stderr


@pytest.mark.parametrize(
    ("differentiators", "records", "message"),
    [
        (
            reply(signal("ABN", "a", "assign")),
            "ABN",
            "reply.json:5:4: error: `differentiators.positive_signals[0].then`",
        ),
        ({"differentiators": {"b": {}}}, "ABN", "`resolver.differentiators.b`"),
        ('{"positive_signals": [', "ABN", "ends early"),
        (REPLY, "\n", "records.txt:1:1: error: the file has no rows"),
    ],
)
def test_bad_input_has_its_place(cli, write, differentiators, records, message):
    result = cli("grounding", "classify", write("reply.json", differentiators), write("records.txt", records))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_extension_says_which_names_are_the_same(load):
    pack = load({"extends": "grounding", "define": {"name_key(name)": "replace(fold(name), '-', ' ')"}})
    resolver = {"meta": {"component_id": "a-team"}, "differentiators": {"b": {"rules": ["Contains 'VAN' -> A Team"]}}}
    assert [classify(resolver, ["VAN"], pack=each)[0].target for each in (None, pack)] == ["A Team", "a-team"]
