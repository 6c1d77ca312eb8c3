"""A typo would hide a contradiction or invent one, so it is a finding."""

import pytest
from evidence.items import CRIME, camera, case, door, motive, seen, stay

import groundrules
from groundrules.packs.evidence import solve

PACK = groundrules.load("evidence")
CHECK = PACK.checks["case"]


@pytest.mark.parametrize(
    ("doc", "pointer", "meant"),
    [
        (
            case(stay("hall"), camera("yard", "Theo"), camera("yard", "Theo"), suspects=["theo"]),
            "/evidence/1/actor",
            "theo",
        ),
        (case(stay("hall"), seen("yard", "theo ")), "/evidence/1/subject", "theo"),
        (case(stay("hall"), motive("THEO")), "/evidence/1/suspect", "theo"),
        (case(camera("yard", window="w 3"), stay("hall")), "/evidence/0/window", "W3"),
        (case(stay("hall", window="mon-am"), camera("yard", window="Mon AM")), "/evidence/1/window", "mon-am"),
        (case(camera("hall", slice="W3.B"), camera("yard", slice="W3.b")), "/evidence/0/slice", "W3.b"),
        (case(stay("great hall"), camera("Great_Hall")), "/evidence/1/place", "great hall"),
        (case(stay("hall"), camera("yard", deviceType="Door Sensor")), "/evidence/1/deviceType", "door_sensor"),
        (case(motive("theo") | {"motiveHint": "Crime Awareness"}), "/evidence/0/motiveHint", "crime_awareness"),
        (case(stay("hall"), stay("hall"), crime=CRIME | {"culprit": "Theo"}), "/crime/culprit", "theo"),
    ],
)
def test_a_name_in_another_case_or_spacing_is_an_error_with_a_fix(doc, pointer, meant):
    report = CHECK(doc)
    error = report.errors[0]
    assert (error.rule, error.pointer, error.data["meant"]) == ("misspelt_name", pointer, meant)
    assert CHECK(report.fixed).ok


@pytest.mark.parametrize(
    ("doc", "found"),
    [
        (case(camera("hall", slise="W3.a")), [("misspelt_field", "error", "/evidence/0/slise")]),
        (case(seen("hall", claim_type="STAY")), [("misspelt_field", "error", "/evidence/0/claim_type")]),
        (case(suspect=["theo"]), [("misspelt_field", "error", "/suspect")]),
        (case(crime=CRIME | {"typ": "theft"}), [("misspelt_field", "error", "/crime/typ")]),
        (case(camera("hall", actors=2)), [("misspelt_field", "warning", "/evidence/0/actors")]),
        (case(camera("hall", devices=["a"])), [("misspelt_field", "warning", "/evidence/0/devices")]),
        (case({"kind": "physical", "round": 2, "Plate": "KX 41"}, camera("hall", factor=0.5)), []),
        (case(camera("hall", slice="W3.d")), [("unknown_slice", "warning", "/evidence/0")]),
        (case(seen("hall", sound="steps", subjectHint="tall"), door("hall", window="noon", slice="noon.d")), []),
        (case(stay("hall", "Al"), camera("yard", "al"), suspects=["Al", "al"]), []),
    ],
)
def test_fields_and_slices(doc, found):
    assert [(each.rule, each.severity, each.pointer) for each in CHECK(doc).findings] == found


def test_every_optional_field_of_an_item_is_guarded():
    kinds = PACK.schemas["item"]["$defs"]
    for kind in ("device_log", "testimony", "presence", "physical", "motive"):
        assert set(PACK.params["optional_fields"][kind]) == kinds[kind]["properties"].keys() - set(
            kinds[kind]["required"]
        )


@pytest.mark.parametrize(
    ("tag", "what"), [("unplugged", "sabotage"), ("swapped", "prank"), ("buried", "disappearance")]
)
def test_a_method_that_no_generated_case_has_is_known(tag, what):
    solution = solve(case({"kind": "physical", "methodTag": tag}))
    assert (solution.what, solution.warnings) == (what, ())


def test_solve_warns_of_an_unknown_method(cli, write):
    file = write("case.json", case({"kind": "physical", "methodTag": "melted"}))
    result = cli("evidence", "solve", file)
    assert (result.exit_code, "`melted` is not in the param `methods`" in result.stderr) == (0, True)
    [row] = cli("evidence", "solve", file, "--format", "json").rows
    assert (row["what"], [each["rule"] for each in row["warnings"]]) == (None, ["unknown_method"])


def test_to_have_heard_of_the_crime_is_no_motive():
    heard = motive("theo", "crime_awareness")
    assert solve(case(stay("hall"), heard, heard, motive("theo", "envy"))).why == "envy"
