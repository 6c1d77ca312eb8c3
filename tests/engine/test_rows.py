import io

import pytest

from groundrules.documents.files import read_stream

PACK = """
checks:
  sizes:
    schema: {type: array, maxItems: 4, items: {type: number}}
    by_row: true
    rules:
      - {id: small, says: A size is small., each: n in doc, require: n < 10, fix: [{set: n, to: 9}]}
    summary: {total: sum(doc)}
"""


def test_rules_run_on_the_valid_rows_which_keep_their_places(load):
    report = load(PACK).checks["sizes"](["x", 1, None, 20])
    assert [(each.rule, each.pointer) for each in report.findings] == [
        ("schema", "/0"),
        ("schema", "/2"),
        ("small", "/3"),
    ]
    assert (report.summary, report.fixed) == ({"total": 21}, ["x", 1, None, 9])


@pytest.mark.parametrize("odd", [float("nan"), float("-inf"), {1, 2}])
def test_what_json_cannot_hold_spoils_only_its_row(load, odd):
    report = load(PACK).checks["sizes"]([1, odd, 20])
    assert [(each.rule, each.pointer) for each in report.findings] == [("schema", "/1"), ("small", "/2")]
    assert "is not a JSON value" in report.findings[0].message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", "[1,\nNaN,\n20]"),
        ("a.json", "[1,\n1e999,\n20]"),
        ("a.yaml", "- 1\n- .nan\n- 20"),
        ("a.jsonl", "1\nNaN\n20"),
    ],
)
def test_so_it_does_in_a_file(load, name, text):
    check = load(PACK).checks["sizes"]
    [document] = read_stream(io.BytesIO(text.encode()), name, check.doc_type)
    report = check(document)
    assert ([each.line for each in report.errors], report.summary) == ([2, 3], {"total": 21})


@pytest.mark.parametrize("doc", [[20] * 5, 20])
def test_no_rule_runs_if_the_whole_is_at_fault(load, doc):
    report = load(PACK).checks["sizes"](doc)
    assert ([each.rule for each in report.findings], report.summary) == (["schema"], {})


MENDED = """
    checks:
      rows:
        schema: {type: array, items: {type: object, required: [n], properties: {n: {type: number}}}}
        by_row: true
        views: {sizes: {each: r in doc, fields: {size: r.n}}}
        rules: [%s]
"""


def test_a_fix_through_a_view_reaches_its_own_row_past_an_invalid_one(load):
    check = load(MENDED % "{id: cap, each: s in sizes, when: s.size > 5, fix: [{set: s.size, to: 5}]}").checks["rows"]
    report = check([{"n": "x"}, {"n": 9}, {"n": 1}, {"n": 7}])
    assert [(each.rule, each.pointer) for each in report.findings] == [("schema", "/0/n"), ("cap", "/1"), ("cap", "/3")]
    assert report.fixed == [{"n": "x"}, {"n": 5}, {"n": 1}, {"n": 5}]


def test_a_fix_does_not_replace_a_list_whose_invalid_rows_it_did_not_see(load):
    check = load(MENDED % "{id: one, when: len(doc) > 1, fix: [{set: doc, to: '${doc[:1]}'}]}").checks["rows"]
    assert check([{"n": 9}, {"n": 1}]).fixed == [{"n": 9}]
    assert check([{"n": "x"}, {"n": 9}, {"n": 1}]).fixed is None
