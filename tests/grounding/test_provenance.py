import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import groundrules
from groundrules.functions.folding import fold
from groundrules.functions.terms import appears

PACK = groundrules.load("grounding")
PATTERNS, VOCABULARY, CLAIMS = (PACK.checks[name] for name in ("patterns", "vocabulary", "claims"))
EXAMPLES = Path(__file__).parents[2] / "examples/grounding"
RECORDS = ["IBARRA SGT 101AB C2-9", "Lund  PFC I2506INF101AB", "Brown CPL 2ID C2-9"]


def pattern(term, *citations, provenance="observed", tier="strong", means="component=a"):
    marked = {"provenance": provenance} if provenance else {}
    return {"pattern": term, "means": means, "tier": tier, "example_records": list(citations), **marked}


def found(report):
    return [(finding.rule, finding.pointer) for finding in report.findings]


def rules(report):
    return [finding.rule for finding in report.findings]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (pattern("101AB", RECORDS[0], "lund pfc i2506inf101ab"), []),
        (pattern("Screaming Eagles", provenance="inferred"), []),
        (pattern("Screaming Eagles", RECORDS[0], provenance="inferred"), []),
        (pattern("BRO"), [("ungrounded", "/pattern")]),
        (pattern(""), [("ungrounded", "/pattern")]),
        (pattern(" ", RECORDS[0]), [("ungrounded", "/pattern"), ("citation_lacks_term", "/example_records/0")]),
        (pattern("101AB"), [("uncited", "")]),
        (pattern("101AB", RECORDS[0], "IBARRA SGT 82AB C2-9"), [("invented_citation", "/example_records/1")]),
        (pattern("101AB", "IBARRA SGT 101AB"), [("invented_citation", "/example_records/0"), ("uncited", "")]),
        (pattern("101AB", "", provenance="inferred"), [("invented_citation", "/example_records/0")]),
        (pattern("101AB", RECORDS[2], RECORDS[0]), [("citation_lacks_term", "/example_records/0")]),
    ],
)
def test_findings_and_their_places(claim, expected):
    report = PATTERNS({"patterns": [claim]}, records=RECORDS)
    assert found(report) == [(rule, f"/patterns/0{place}") for rule, place in expected]
    assert report.ok == (not expected)


def test_null_reads_as_left_out():
    nulls = {"example_records": None, "note": None}
    report = PATTERNS({"patterns": [pattern("2ID") | nulls, pattern("BRO") | nulls]}, records=RECORDS)
    assert rules(report) == ["ungrounded", "uncited"]
    assert PATTERNS(report.fixed, records=RECORDS).findings == []


def test_the_parts_of_a_document_may_share_its_id():
    parts = [{"id": name, "text": text} for name, text in zip("abaa", ["x", "y", "z y", "y"], strict=True)]
    claims = [{"claim": "", "provenance": "observed", "quote": quote, "source": "a"} for quote in "yz"]
    report = CLAIMS({"claims": claims}, records=parts)
    assert (report.findings, [quote["record"] for quote in report.summary["quotes"]]) == ([], [2, 2])


def test_a_downgrade_keeps_what_else_the_model_wrote():
    term = {"term": "Bastogne", "strength": "weak", "note": "A siege.", "era": 1944, "example_records": [RECORDS[0]]}
    doc = {"vocabulary": {"observed": [term], "inferred": [{"term": "DZ", "strength": "weak"}]}, "hard_cases": []}
    moved = {"term": "Bastogne", "strength": "weak", "note": "Not found in the records. A siege.", "era": 1944}
    assert VOCABULARY(doc, records=RECORDS).fixed == {
        "vocabulary": {"observed": [], "inferred": [{"term": "DZ", "strength": "weak"}, moved]},
        "hard_cases": [],
    }


def test_a_pattern_without_provenance_earns_it_by_being_found():
    report = PATTERNS({"patterns": [pattern(term, provenance=None) for term in ("2ID", "82AB")]}, records=RECORDS)
    assert report.ok
    assert [(p["provenance"], p["example_records"]) for p in report.fixed["patterns"]] == [
        ("observed", [RECORDS[2]]),
        ("inferred", []),
    ]


def test_a_misspelt_list_of_terms_is_no_pass():
    assert rules(VOCABULARY({"vocabulary": {"observd": []}}, records=RECORDS)) == ["schema"]


@pytest.mark.parametrize(
    ("own", "other", "claimed", "measured", "expected"),
    [
        (10, 1, "robust", "robust", []),
        (9, 1, "robust", "strong", ["tier_overclaimed"]),
        (3, 1, "strong", "strong", []),
        (3, 0, "weak", "robust", []),
        (2, 1, "strong", "moderate", ["tier_overclaimed", "shared_pattern"]),
        (1, 1, "moderate", "moderate", ["shared_pattern"]),
        (0, 2, "moderate", "tentative", ["tier_overclaimed"]),
        (1, 2, "weak", "tentative", ["shared_pattern"]),
    ],
)
def test_tiers_are_measured(own, other, claimed, measured, expected):
    labels = ["North Team"] * own + ["south"] * other + [None]
    records = [{"text": "X1", "label": label} for label in labels] + [{"text": "Y", "label": "North Team"}]
    report = PATTERNS({"patterns": [pattern("X1", "X1", tier=claimed, means="component=north_team")]}, records=records)
    assert rules(report) == expected
    assert report.summary["measured"] == [
        {
            "term": "X1",
            "label": "North Team",
            "support": len(labels),
            "precision": own / (own + other),
            "tier": measured,
        }
    ]


def test_one_param_moves_the_prompt_and_the_verdict():
    pack = groundrules.load("grounding", params={"precision": {"strong": 0.6}, "shared_below": 0.6})
    records = [{"text": "X1", "label": label} for label in "aab"]
    assert "strong: At least 60%" in pack.prompts["patterns"](records=records).system
    assert pack.checks["patterns"]({"patterns": [pattern("X1", "X1")]}, records=records).findings == []


def test_each_principle_names_rules_that_exist():
    known = {f"{name}.{rule.id}" for name, check in PACK.checks.items() for rule in check.rules}
    for principle in PACK.terms["principle"].values():
        assert principle["enforced_by"] and known.issuperset(principle["enforced_by"])
        assert principle["says"] in PACK.prompts["differentiators"](records=RECORDS).system


@pytest.mark.parametrize(
    ("claim", "expected", "record"),
    [
        ({"quote": "closes at six"}, [], 0),
        ({"quote": "closes at six", "source": "pool"}, ["retyped"], 1),
        ({"quote": "closes at six", "source": 7}, ["uncited", "citation_lacks_term"], 0),
        ({"quote": "closes at six", "source": "spa"}, ["uncited", "invented_citation"], 0),
        ({"quote": "It is free", "source": "7"}, [], 2),
        ({"quote": "at six. The pool"}, ["ungrounded"], None),
        ({"quote": "closes at sixty"}, ["ungrounded"], None),
        ({"quote": "\n"}, ["ungrounded"], None),
        ({"quote": None}, ["ungrounded"], None),
        ({}, ["ungrounded"], None),
        ({"provenance": "inferred", "quote": "", "source": ""}, [], None),
    ],
)
def test_claims(claim, expected, record):
    texts = {"gym": "The gym closes at six.", "pool": "The pool closes\nat six.", 7: "It is free."}
    records = [{"id": id, "text": text} for id, text in texts.items()]
    report = CLAIMS({"claims": [{"claim": "c", "provenance": "observed", **claim}]}, records=records)
    assert rules(report) == expected
    assert [quote["record"] for quote in report.summary["quotes"]] == [record] * (record is not None)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("name", ["lease.md", "lease.txt"])
def test_an_invented_quote_is_caught_in_a_text_file(cli, write, name, ending):
    lease = (EXAMPLES / "lease.md").read_text()
    write(name, lease.replace("\n", ending))
    arguments = ["check", "grounding:claims", EXAMPLES / "reply.json", "-i", f"records={name}"]
    [row] = (result := cli(*arguments, "--format", "json")).rows
    assert result.exit_code == 1
    assert [(each["rule"], each["line"]) for each in row["findings"]] == [("ungrounded", 7), ("retyped", 5)]
    assert lease[slice(*row["summary"]["quotes"][1]["span"])].endswith("with two\nmonths' written notice")
    assert cli(*arguments, "--fix", "out.json").exit_code == 0
    fixed = json.loads(Path("out.json").read_text())
    assert [claim["provenance"] for claim in fixed["claims"]] == ["observed", "observed", "inferred"]


@pytest.mark.parametrize("check", ["patterns", "vocabulary", "differentiators", "claims"])
def test_no_records_is_an_input_error(cli, write, check):
    with pytest.raises(groundrules.InputError, match="records"):
        PACK.checks[check]({}, records=[])
    result = cli("check", f"grounding:{check}", write("reply.json", {}), "-i", f"records={write('none.txt', ' ')}")
    assert result.exit_code == 2
    assert result.stderr.startswith("none.txt:")


WORDS = st.sampled_from(["ABN", "abn", "101", "AB", "1,500", "五百", "Straße", "", "ﬁn"])
TEXTS = st.builds(str.join, st.sampled_from([" ", "", " \n", "/"]), st.lists(WORDS, max_size=3))
SOME_RECORDS = st.lists(
    TEXTS | st.fixed_dictionaries({"text": TEXTS, "id": WORDS, "label": st.sampled_from(["a", "b", None])}),
    min_size=1,
    max_size=4,
)
PROVENANCE = st.sampled_from(["observed", "inferred"])
CITATIONS = st.lists(TEXTS, max_size=3)
TERMS = st.lists(st.fixed_dictionaries({"term": TEXTS, "strength": st.just("weak"), "example_records": CITATIONS}))
PATTERN = st.builds(
    lambda term, cited, mark: pattern(term, *cited, provenance=mark), TEXTS, CITATIONS, PROVENANCE | st.none()
)
CLAIM = st.fixed_dictionaries({"claim": TEXTS, "provenance": PROVENANCE, "quote": TEXTS}, optional={"source": WORDS})
LISTS = st.fixed_dictionaries({}, optional={"observed": TERMS, "inferred": TERMS, "strong": CITATIONS})
REPLIES = {
    "patterns": st.fixed_dictionaries({"patterns": st.lists(PATTERN)}),
    "vocabulary": st.fixed_dictionaries({"vocabulary": LISTS}),
    "claims": st.fixed_dictionaries({"claims": st.lists(CLAIM)}),
}


@pytest.mark.parametrize("name", REPLIES)
@settings(max_examples=60)
@given(records=SOME_RECORDS, data=st.data())
def test_a_fixed_copy_is_sound_and_has_nothing_left_to_fix(name, records, data):
    check, doc = PACK.checks[name].bind(records=records), data.draw(REPLIES[name])
    before = check(doc)
    after = check(before.fixed or doc)
    assert after.ok and after.fixed is None
    texts = [record if isinstance(record, str) else record["text"] for record in records]
    sightings = after.summary["quotes" if name == "claims" else "terms"]
    assert len(sightings) == len(before.summary["quotes" if name == "claims" else "terms"])
    for each in sightings:
        term = each.get("term", each.get("quote"))
        if each["span"]:
            assert fold(texts[each["record"]][slice(*each["span"])]) == fold(term)
        else:
            assert each["provenance"] == "inferred" and not any(appears(term, text) for text in texts)
