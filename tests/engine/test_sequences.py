import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundrules.functions.hints import Key
from groundrules.functions.sequences import next_, previous, runs


@given(st.lists(st.tuples(st.sampled_from(["a", "b", None]), st.booleans())))
def test_one_pass_agrees_with_a_search(rows):
    items = [{"n": n, "key": key, "marked": marked} for n, (key, marked) in enumerate(rows)]
    marks = [item["marked"] for item in items]

    def nearest(item, others):
        return next((other for other in others if other["marked"] and other["key"] == item["key"]), None)

    assert previous(items, marks, [Key("key")]) == [nearest(item, items[: item["n"]][::-1]) for item in items]
    assert next_(items, marks, [Key("key")]) == [nearest(item, items[item["n"] + 1 :]) for item in items]


def test_a_mark_starts_a_run_for_its_own_key():
    items = [{"n": n, "key": key} for n, key in enumerate("abaAba")]
    marks = [item["key"].isupper() for item in items]
    items[3]["key"] = "a"
    assert [[item["n"] for item in run] for run in runs(items, marks, [Key("key")])] == [[0, 2], [1, 4], [3, 5]]


@pytest.mark.parametrize("function", [previous, next_, runs])
@pytest.mark.parametrize("marks", [[], [True], [True] * 3])
def test_marks_must_match_the_items(function, marks):
    with pytest.raises(ValueError, match="each item needs one mark"):
        function([1, 2], marks)


def test_a_pack_of_any_field_can_call_them(load):
    pack = load("""
        checks:
          meters:
            schema:
              type: array
              items: {type: object, required: [id, kwh], properties: {id: {type: string}, kwh: {type: number}}}
            rules:
              - id: backwards
                each: reading, before in zip(doc, previous(doc, by=['id']))
                when: before is not None and reading.kwh < before.kwh
                at: reading.kwh
    """)
    report = pack.checks["meters"]([{"id": "a", "kwh": 5}, {"id": "b", "kwh": 1}, {"id": "a", "kwh": 4}])
    assert [finding.pointer for finding in report.findings] == ["/2/kwh"]
