import pytest
from hard_cases.brute_force import sample
from hard_cases.samples import ARMY, COLONIES, OFFICES, PACK, component, records, verdict

import groundrules
from groundrules.analysis.examples import examples

ASSESS = PACK.checks["assess"]
INFANTRY, AIRBORNE = ["1st", "2nd"], ["82nd", "101st"]
COLLISION, REPEATED, STRUCTURAL = "collision_position", "complementarity", "structural_ambiguity"


@pytest.mark.parametrize(
    ("texts", "layer", "candidates"),
    [
        (["Regiment 3"], COLLISION, INFANTRY + AIRBORNE),
        (["Battalion A"], COLLISION, AIRBORNE),
        (["Regiment 3", "Battalion A"], COLLISION, AIRBORNE),
        (["Regiment 3", "Smith, no unit given"], COLLISION, INFANTRY + AIRBORNE),
        ([{"regiment": 3, "battalion": "N/A"}], COLLISION, INFANTRY + AIRBORNE),
        (["E/2/3"], COLLISION, INFANTRY),
        (["3rd Regiment"] * 3, REPEATED, INFANTRY + AIRBORNE),
        (["3rd Regiment", "Regt 3 Airborne", {"regiment": 3}, {"Regt": "3rd", "company": None}], REPEATED, AIRBORNE),
        (["E/2/3", "Co E, 2d Bn, 3d Inf"], REPEATED, INFANTRY),
        (["3rd"], STRUCTURAL, INFANTRY + AIRBORNE),
        (["3rd", "3rd"], STRUCTURAL, INFANTRY + AIRBORNE),
        (["3rd", "Co E"], STRUCTURAL, INFANTRY),
        # What else is known can leave a bare designator only one level.
        (["3rd Airborne"], COLLISION, AIRBORNE),
        (["3rd", "Bn 2"], COLLISION, INFANTRY),
        # A move between companies leaves the component in doubt.
        (["Co A, 3rd Regt", "Co B, 3rd Regt"], COLLISION, INFANTRY),
        (["from Co A to Co B"], COLLISION, INFANTRY),
        # Quality plays no part.
        (["?? sm#th ..r3gt REGT 3 [illegible] xx"], COLLISION, INFANTRY + AIRBORNE),
    ],
)
def test_hard_soldiers(texts, layer, candidates):
    assert verdict(*texts) == verdict(*reversed(texts)) == (layer, candidates)


@pytest.mark.parametrize(
    "texts",
    [
        ["Regiment 9"],
        ["Regiment 3", "4th Bn"],
        ["3rd", "Indianhead"],
        ["Smith, John A."],
        ["Airborne", ""],
        ["Regiment 5", "Regiment 6"],
        ["Regiment 3, 82nd", "Regiment 3, 101st"],
        ["E/2/3", "Battalion A"],
        ["Regiment 3", "Regiment 99"],
        ["E/4/16"],
        [{"regiment": "unknown", "company": ""}],
    ],
)
def test_soldiers_who_are_not_hard(texts):
    assert verdict(*texts) is None


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"regiment": 3}, [(COLLISION, INFANTRY + AIRBORNE)]),
        ({"text": "Ray", "Regt": "3rd", "company": None}, [(COLLISION, INFANTRY + AIRBORNE)]),
        ({"path": "E/2/3"}, [(COLLISION, INFANTRY)]),
        ({"path": "3rd Regt", "text": "Airborne"}, [(COLLISION, AIRBORNE)]),
        ({"text": "Co E", "regiment": 3}, [(COLLISION, INFANTRY)]),
        ({"text": "E/2/3", "path": {"regiment": 3}}, [(COLLISION, INFANTRY)]),
        ({"text": "3rd", "path": {"regiment": 3}}, [(COLLISION, INFANTRY + AIRBORNE)]),
        ({"text": "Regt 99", "path": {"regiment": 3}}, [(COLLISION, INFANTRY + AIRBORNE)]),
        ({"text": "Co Z", "regiment": 3}, [("unknown_designator", None)]),
        ({"regiment": 3.5}, [("unknown_designator", None)]),
    ],
)
def test_a_path_that_is_already_parsed(fields, expected):
    findings = ASSESS([{"soldier_id": "s1", **fields}], hierarchy=ARMY).findings
    assert [(f.rule, f.data.get("candidates")) for f in findings] == expected


def test_a_component_may_list_abbreviations():
    hierarchy = {"components": {"a": component(floor=[1]) | {"abbreviations": {"floor": ["Lvl"]}}}}
    assert [f.rule for f in ASSESS(records("Lvl 9"), hierarchy=hierarchy).findings] == ["unknown_designator"]


def test_an_abbreviation_of_two_levels_is_structural():
    hierarchy = {
        "components": {"foot": component(battalion=[1, 2]), "guns": component(battery=[1, 2])},
        "abbreviations": {"battery": ["Bat"]},
    }
    assert verdict("Bat. 2", hierarchy=hierarchy) == (STRUCTURAL, ["foot", "guns"])
    assert verdict("Battery 2", hierarchy=hierarchy) is None


def test_numbers_and_strings_are_the_same():
    hierarchy = {"components": {str(n): component(Regiment=[d]) for n, d in enumerate([3, "3", "3rd", "03", 3.0, 4])}}
    rows = records({"regiment": 3}, id=7) + records("Regt 3", id=" 7")
    [finding] = ASSESS(rows, hierarchy=hierarchy).findings
    assert (finding.rule, finding.data) == (REPEATED, {"soldier_id": "7", "candidates": list("01234")})


@pytest.mark.parametrize("hierarchy", [ARMY, COLONIES, OFFICES], ids=["army", "colonies", "offices"])
def test_it_agrees_with_going_through_every_full_path(hierarchy):
    rows, expected = sample(hierarchy, soldiers=400, seed=1)
    findings = ASSESS(rows, hierarchy=hierarchy).findings
    assert len(expected) > 30
    assert {f.data["soldier_id"]: (f.rule, f.data.get("candidates")) for f in findings} == expected


def test_findings_have_the_place_of_their_record():
    rows = records("Regt 9", id="a") + records("Regt 3", "Regt 3", id="b") + records({"platoon": 2}, id="c")
    assert [(f.rule, f.severity, f.pointer, f.message) for f in ASSESS(rows, hierarchy=ARMY).findings] == [
        ("unknown_designator", "warning", "/3", "soldier c: no component has `platoon 2`"),
        (REPEATED, "info", "/1", "soldier b: all 2 records say only regiment 3, which fits 1st, 2nd, 82nd, 101st"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.json", '[\n{"soldier_id": 1, "text": "Bn A"},\n{"soldier_id": 1, "path": {"battalion": "A"}}]'),
        ("r.jsonl", '\n{"soldier_id": 1, "text": "Bn A"}\n{"soldier_id": "1", "text": "A Bn"}\n'),
        ("r.csv", "\ufeffSoldier ID;Text\r\n1;Bn A\r\n\r\n1;A Bn\r\n"),
        ("r.csv", "soldier_id,Regiment,Battalion,rank\n1,,A,Pvt\n1,,a,Cpl\n"),
        ("r.csv", "subject_id,path.regiment,path.battalion\n1,,A\n1,,a\n"),
    ],
)
def test_the_kinds_of_file(cli, write, name, content):
    hierarchy = f"hierarchy={write('h.json', ARMY)}"
    [row] = cli("check", "hard_cases:assess", write(name, content), "-i", hierarchy, "--format", "json").rows
    assert [(f["rule"], f["line"], f["data"]) for f in row["findings"]] == [
        (REPEATED, 2, {"soldier_id": "1", "candidates": AIRBORNE})
    ]


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        ([*records("Regt 9"), {"text": "Regt 3"}], ("schema", "error", "/1")),
        (records("Regt 3", id=" "), ("schema", "error", "/0/soldier_id")),
        ([{"soldier_id": "s1", "raw_text": "Regt 3"}], ("no_text", "error", "/0")),
        ([*records("Regt 9"), {"soldier_id": "s2"}], ("no_text", "warning", "/1")),
    ],
)
def test_bad_records_are_reported_at_their_place(rows, found):
    assert [(f.rule, f.severity, f.pointer) for f in ASSESS(rows, hierarchy=ARMY).findings] == [found]


@pytest.mark.parametrize(
    ("entry", "path"),
    [({}, ()), ({"levels": {}}, ("levels",)), ({"levels": {"floor": []}}, ("levels", "floor"))],
)
def test_a_component_needs_levels(entry, path):
    with pytest.raises(groundrules.InputError) as raised:
        ASSESS([], hierarchy={"components": {"x": entry}})
    assert raised.value.path == ("hierarchy", "components", "x", *path)


def test_what_cannot_be_worked_out_is_an_error():
    [blank] = ASSESS(records("Ray"), hierarchy={"components": {"x": component("—", floor=[1])}}).findings
    assert (blank.severity, blank.data["rule_failure"]) == ("error", "`—` has no letter and no digit")
    deep = {"components": {"x": component(**{f"tier_{name}": list(range(4, 14)) for name in "abcdefghij"})}}
    [endless] = ASSESS(records("4th 5th 6th 7th 8th 9th"), hierarchy=deep).findings
    assert (endless.severity, "over 10,000 ways" in endless.message) == ("error", True)


def test_the_hierarchy_check_lists_collisions():
    findings = PACK.checks["hierarchy"](COLONIES).findings
    assert [(f.pointer, *f.data.values()) for f in findings if f.rule == "collision"] == [
        ("/components/towns/levels/sector/0", "sector", "Alpha", ["fleet", "towns", "mines"]),
        ("/components/towns/levels/sector/1", "sector", "Beta", ["fleet", "towns"]),
    ]
    assert [f.data["designator"] for f in findings if f.rule != "collision"] == ["Kestrel", "1", "7", "A", "Amber"]


def test_one_edit_changes_the_prompt_and_the_verdict(load):
    rule = {"id": "complementarity", "says": "Three records repeat one path.", "when": "records >= 3 and paths == 1"}
    pack = load({"extends": "hard_cases", "decisions": {"layer": {"rules": [rule]}}})
    assert verdict("Bn A", "Bn A", pack=pack) == (COLLISION, AIRBORNE)
    assert rule["says"] in pack.prompts["patterns"](hierarchy=ARMY, target="1st", records=records("Bn A")).system


def test_the_notation_is_a_param():
    pack = groundrules.load("hard_cases", params={"notation": {"abbreviations": {"regiment": ["polk"]}}})
    assert verdict("3rd polk", pack=pack) == (COLLISION, INFANTRY + AIRBORNE)
    assert verdict("3rd polk") == (STRUCTURAL, INFANTRY + AIRBORNE)


@pytest.mark.parametrize("example", list(examples(PACK)), ids=lambda example: example.id)
def test_the_packs_example_holds(example):
    assert example.run().failures == []


@pytest.mark.parametrize(
    ("texts", "rules"),
    [
        (["BELL SGT A2-3 C-4"], ["conflicting_path"]),
        (["Regt 3", "Regt 7 Co A"], ["conflicting_path"]),
        (["A2-3", "Regt 7"], []),
        (["Regt 9 Co A"], ["unknown_designator"]),
    ],
)
def test_a_part_of_a_path_that_removes_every_candidate_is_a_warning(texts, rules):
    lettered = {"regiment": [3], "battalion": [1, 2], "company": ["A", "C"]}
    numbered = {"regiment": [7], "battalion": ["B", "C"], "company": [1, 4]}
    hierarchy = {"components": {"a": {"levels": lettered}, "b": {"levels": lettered}, "c": {"levels": numbered}}}
    records = [{"soldier_id": "s", "text": text} for text in texts]
    report = groundrules.load("hard_cases").checks["assess"](records, hierarchy=hierarchy)
    assert [finding.rule for finding in report.findings] == rules


@pytest.mark.parametrize(
    ("texts", "is_in_doubt"),
    [
        (["Regt 3, 5th of May"], True),
        (["Regt 3, Regt 6, Regt 5"], True),
        (["Regt 3, 5th of May", "Rifles"], False),
        (["Regt 3 to Regt 5, Rifles"], False),
        (["Regt 3", "Regt 5"], False),
    ],
)
def test_a_part_that_may_be_clutter_never_settles_a_case_in_silence(texts, is_in_doubt):
    hierarchy = {
        "components": {
            "a": {"levels": {"regiment": [3, 5]}, "terms": ["Rifles"]},
            "b": {"levels": {"regiment": [3, 6]}},
        }
    }
    checks, records = groundrules.load("hard_cases").checks, [{"soldier_id": "s", "text": text} for text in texts]
    assessed = checks["assess"](records, hierarchy=hierarchy)
    assert [finding.rule for finding in assessed.findings] == (["conflicting_path"] if is_in_doubt else [])
    flags = {"hard_cases": [{"soldier_id": "s", "layer": "collision_position", "reason": "Both have a Regiment 3."}]}
    [finding] = checks["flags"](flags, hierarchy=hierarchy, records=records).findings
    assert finding.rule == ("conflicting_path" if is_in_doubt else "not_hard")
