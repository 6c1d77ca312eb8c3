import pytest

from groundrules.functions.typos import field_names, field_values, respellings, slips


@pytest.mark.parametrize(
    ("names", "known", "meant"),
    [
        (["Theo", "theo", "theo ", "theo"], [], {"Theo": "theo", "theo ": "theo"}),
        (["Theo", "Theo", "theo"], ["theo"], {"Theo": "theo"}),
        (
            ["head office", "head_office", "HeadOffice"],
            ["head-office", "head office"],
            {"head_office": "head-office", "HeadOffice": "head-office"},
        ),
        (["W\u00a03", "\ufeffW3", None], ["W3"], {"W\u00a03": "W3", "\ufeffW3": "W3"}),
        (["room 1-2", "room 12", "Room 1 2"], [], {"Room 1 2": "room 1-2"}),
        (["theo", "thea"], ["theo"], {}),
    ],
)
def test_respellings(names, known, meant):
    assert respellings(names, known) == meant


@pytest.mark.parametrize("name", ["actr", "acctor", "actar", "atcor", "Actor", "ACTR", "actor "])
def test_one_slip(name):
    assert slips([name, "actor", None], ["place", "actor"]) == {name: "actor"}


@pytest.mark.parametrize("name", ["act", "rotca", "pid", "line2", "D4_flow", "actors2"])
def test_no_slip(name):
    assert slips([name], ["actor", "pld", "line1", "D3_flow"]) == {}


def test_the_fields_of_objects():
    objects = [{"b": "x", "a": 1}, {"c": "y", "a": "z"}]
    assert (field_names([*objects, None]), field_values(objects, ["a", "b"])) == (["a", "b", "c"], ["z", "x"])
