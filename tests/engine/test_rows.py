import pytest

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


@pytest.mark.parametrize("doc", [[20] * 5, 20, [20, float("nan")]])
def test_no_rule_runs_if_the_whole_is_at_fault(load, doc):
    report = load(PACK).checks["sizes"](doc)
    assert ([each.rule for each in report.findings], report.summary) == (["schema"], {})
