"""`views`, `maybe(…)`, and `let` in decisions."""

import pytest
import yaml

from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint

ORDER = """
schemas:
  order:
    type: object
    required: [lines]
    properties:
      notes: {type: array, items: {type: string}}
      lines:
        type: array
        items:
          type: object
          required: [price, count]
          properties:
            price: {type: number}
            count: {type: integer}
            offer: {type: object, properties: {percent: {type: number}}}
"""

COSTS = """
checks:
  order:
    schema: order
    let:
      total: sum(row.cost for row in dear)
      most: 100
    views:
      dear:
        each: row in rows
        when: cost > most
        fields: {cost: row.cost, price: row.price}
      rows:
        each: line in doc.lines
        when: count > 0
        fields:
          price: line.price
          count: line.count
          cost: price * count
          share: 1 / count
    rules:
      - {id: dear, each: row in dear, when: row.price < 500, at: row.price, fix: [{set: row.price, to: 1}]}
      - {id: absurd, each: row in dear, when: row.price >= 500, at: row.cost, fix: [{remove: row}]}
    summary: {total: total, rows: rows}
"""
LINES = {"lines": [{"price": 900, "count": 0}, {"price": 60, "count": 2}, {"price": 500, "count": 1}]}


def test_a_view_lists_its_fields_for_the_items_that_when_keeps(load):
    assert load(ORDER + COSTS).checks["order"](LINES).summary == {
        "total": 620,
        "rows": [
            {"price": 60, "count": 2, "cost": 120, "share": 0.5},
            {"price": 500, "count": 1, "cost": 500, "share": 1},
        ],
    }


def test_findings_and_fixes_reach_the_artifact_through_views(load):
    report = load(ORDER + COSTS).checks["order"](LINES)
    assert [(each.rule, each.pointer) for each in report.findings] == [
        ("dear", "/lines/1/price"),
        ("absurd", "/lines/2"),
    ]
    assert report.fixed == {"lines": [{"price": 900, "count": 0}, {"price": 1, "count": 2}]}


def checking(views, rules=(), **more):
    return {"checks": {"order": {"schema": "order", "views": views, "rules": list(rules), **more}}}


@pytest.fixture
def order():
    return yaml.safe_load(ORDER)


def test_a_view_of_strings_keeps_their_positions(load, order):
    views = {"notes": {"each": "note in doc.notes or []", "fields": {"note": "note", "size": "len(note)"}}}
    rule = {"id": "long", "each": "n in notes", "when": "n.size > 2", "fix": [{"set": "n.note", "to": "-"}]}
    report = load(order | checking(views, [rule])).checks["order"]({"lines": [], "notes": ["a", "long"]})
    assert (report.findings[0].pointer, report.fixed["notes"]) == ("/notes/1", ["a", "-"])


def test_a_computed_field_cannot_be_fixed(load, order):
    views = {"rows": {"each": "line in doc.lines", "fields": {"double": "2 * line.price"}}}
    rule = {"id": "any", "each": "row in rows", "fix": [{"set": "row.double", "to": 0}]}
    report = load(order | checking(views, [rule])).checks["order"]({"lines": [{"price": 1, "count": 1}]})
    assert report.findings[-1].is_failure and report.fixed is None


def test_the_guards_of_when_hold_for_whoever_reads_the_view(load, order):
    fields = {"percent": "maybe(line.offer.percent)", "half": "percent / 2"}
    views = {"offers": {"each": "line in doc.lines", "when": "percent is not None", "fields": fields}}
    check = load(order | checking(views, summary={"sum": "sum(o.percent + o.half for o in offers)"})).checks["order"]
    lines = [{"price": 1, "count": 1, **offer} for offer in ({}, {"offer": {}}, {"offer": {"percent": 10}})]
    assert check({"lines": lines}).summary == {"sum": 15}


def test_a_field_hides_a_name_only_from_what_follows_it(load, order):
    views = {"rows": {"each": "line in doc.lines", "when": "n > 5", "fields": {"old": "n", "n": "n + 10", "new": "n"}}}
    check = load(order | checking(views, let={"n": "len(doc.lines)"}, summary={"rows": "rows"})).checks["order"]
    assert check({"lines": [{"price": 1, "count": 1}]}).summary == {"rows": [{"old": 1, "n": 11, "new": 11}]}


@pytest.mark.parametrize(
    ("fields", "let", "message"),
    [
        ({"cost": "line.prize"}, {}, "`line` has no field `prize`"),
        ({"a": "b", "b": "1"}, {}, "unknown name `b`"),
        ({"share": "1 / total"}, {"total": "len(rows)"}, "`total` and `rows` read each other"),
        ({"size": "len(rows)"}, {}, "`rows` reads itself"),
        ({"a": "1"}, {"rows": "1"}, "the name `rows` is taken"),
    ],
)
def test_a_fault_in_a_view_is_reported_once(faults, order, fields, let, message):
    views = {"rows": {"each": "line in doc.lines", "fields": fields}}
    assert [fault.message for fault in faults(order | checking(views, let=let))] == [message]


def test_an_extension_changes_one_field_or_replaces_a_view(load, pack_file):
    base = pack_file(ORDER + COSTS, "base.yaml")
    changed = {"views": {"rows": {"fields": {"cost": "price * count + 1"}}}}
    assert load({"extends": base, "checks": {"order": changed}}).checks["order"](LINES).summary["total"] == 622
    replaced = {"let": {"dear": "rows[:1]"}}
    assert load({"extends": base, "checks": {"order": replaced}}).checks["order"](LINES).summary["total"] == 120


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("maybe(doc.lines[0].offer.percent)", None),
        ("maybe(doc.lines[1].offer.percent)", 5),
        ("maybe(doc.lines[-1].offer['percent'])", 5),
        ("maybe(doc.lines[2].price)", None),
        ("maybe(doc.lines[-3].price)", None),
        ("maybe(doc.lines[len(doc.lines) - 2].price)", 1),
        ("maybe(doc.notes[0])", None),
        ("maybe(first(doc.lines[5:]).price)", None),
        ("maybe(last(doc.lines).price) is not None and maybe(last(doc.lines).price) > 1", True),
        ("[line.offer.percent + 1 for line in doc.lines if maybe(line.offer.percent) is not None]", [6]),
        ("[line.offer.percent + 1 for line in doc.lines if maybe(line.offer.percent)]", [6]),
        ("[(maybe(line.offer.percent) or 0) > 1 for line in doc.lines]", [False, True]),
    ],
)
def test_maybe(load, order, expression, value):
    lines = [{"price": 1, "count": 1}, {"price": 2, "count": 1, "offer": {"percent": 5}}]
    assert load(order | checking({}, summary={"it": expression})).checks["order"]({"lines": lines}).summary == {
        "it": value
    }


def test_maybe_goes_through_values_of_any_type(load):
    check = load({"checks": {"any": {"schema": {}, "summary": {"it": "maybe(doc.a[0].b)"}}}}).checks["any"]
    docs = [1, {"a": "text"}, {"a": []}, {"a": [3]}, {"a": [{"b": 7}]}]
    assert [check(doc).summary["it"] for doc in docs] == [None, None, None, None, 7]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("maybe(doc.lines[0].ofer.percent)", "`doc.lines[0]` has no field `ofer`"),
        ("maybe(doc.lines[0].offer.percent) > 1", "`maybe(doc.lines[0].offer.percent)` may be absent or null here"),
        ("maybe(doc)", "`maybe` takes one path"),
        ("maybe(doc.lines[0].price.x)", "`doc.lines[0].price` is a number, but `.x` needs an object"),
    ],
)
def test_maybe_hides_no_slip(faults, order, expression, message):
    assert [fault.message for fault in faults(order | checking({}, summary={"it": expression}))] == [message]


RATES = """
decisions:
  rate:
    inputs:
      wrong: {type: integer, minimum: 0}
      total: {type: integer, minimum: 0}
      cap: {schema: {type: number}, optional: true}
    outputs: {share: {type: number}}
    let:
      share: wrong / total
      is_capped: cap is not None
    rules:
      - {id: empty, when: total == 0, then: {share: 0}}
      - id: capped
        when: is_capped and share > cap
        then: {share: "${cap}"}
    otherwise: {id: plain, then: {share: "${share}"}}
    invariants:
      - {id: positive, when: total > 0 and not is_capped, always: out.share == share}
"""


def test_a_let_of_a_decision_is_computed_only_where_it_is_read(load):
    pack = load(RATES)
    rate = pack.decisions["rate"]
    assert rate(wrong=1, total=0).rule == "empty"
    assert rate(wrong=1, total=2).out == {"share": 0.5}
    assert rate(wrong=1, total=2, cap=0.25).out == {"share": 0.25}
    assert [remark.code for remark in lint(pack) if remark.code not in ("no_says", "unproved")] == []
    reasons = rate.explain(wrong=1, total=2, cap=0.25).steps[1].reasons
    assert (
        list(map(str, reasons))[-1]
        == "share > cap is true: share = 0.5, wrong / total = 0.5, wrong = 1, total = 2, cap = 0.25"
    )


def banded(let, **more):
    rules = [{"id": f"over_{n}", "when": f"size > {n}", "then": {"band": n}} for n in (30, 20, 10)]
    slots = {"inputs": {"a": {"type": "integer"}, "b": {"type": "integer"}}, "outputs": {"band": {"type": "integer"}}}
    return {"decisions": {"band": {**slots, "let": let, "rules": rules, "otherwise": {"then": {"band": 0}}, **more}}}


def test_a_let_of_a_decision_is_computed_once(load):
    calls = []
    band = load(banded({"size": "weigh(a)"}), functions={"weigh": lambda a: calls.append(a) or a}).decisions["band"]
    assert [band(a=15, b=0).rule, band(a=25, b=0).rule, calls] == ["over_10", "over_20", [15, 25]]


def test_a_let_of_a_symmetric_decision_is_read_both_ways_round(load):
    band = load(banded({"size": "a - b"}, symmetric=["a", "b"])).decisions["band"]
    assert band(a=25, b=0).rule == band(a=0, b=25).rule == "over_20"


def test_a_rule_of_a_decision_has_lets_under_its_guards(load):
    rule = {"id": "given", "let": {"more": "a + 1"}, "when": "a is not None", "then": {"band": "${more}"}}
    inputs = {"a": {"schema": {"type": "integer"}, "optional": True}}
    assert load(banded({}, inputs=inputs, rules=[rule])).decisions["band"](a=1).out == {"band": 2}


def test_diff_sees_through_a_let(load):
    assert diff(load(banded({"size": "a + b"})), load(banded({"sum": "a + b", "size": "sum"}))) == []
    assert {each.change for each in diff(load(banded({"size": "a + b"})), load(banded({"size": "a - b"})))} == {
        "verdict"
    }


def test_lets_that_double_are_refused(faults):
    doubling = {"x0": "a + b", **{f"x{n + 1}": f"x{n} + x{n}" for n in range(40)}, "size": "x40"}
    assert "past the limit" in faults(banded(doubling))[0].message


def test_show_prints_views_and_let_values(cli, pack_file):
    pack = pack_file("""
        decisions:
          size:
            inputs: {n: {type: number}}
            outputs: {}
            let: {half: n / 2}
            rules: [{id: large, let: {rest: n - half}, when: rest > 5, then: {}}]
        checks:
          list:
            schema: {type: array, items: {type: number}}
            let: {total: sum(doc)}
            views: {parts: {each: n in doc, when: n > 0, fields: {share: n / total}}}
    """)
    decision, check = (cli("show", f"{pack}:{name}", "--format", "markdown").stdout for name in ("size", "list"))
    assert "| half | n / 2 |" in decision and "| rest | n - half | large |" in decision
    assert "For each n in doc, when" in check and "| share | n / total |" in check and "| total | sum" in check


def test_a_field_that_is_maybe_of_a_path_has_that_place(load):
    check = load("""
        checks:
          c:
            schema:
              type: array
              items: {type: object, properties: {offer: {type: object, properties: {percent: {type: number}}}}}
            views: {lines: {each: line in doc, fields: {percent: maybe(line.offer.percent)}}}
            rules:
              - {id: big, each: l in lines, when: (l.percent or 0) > 50, at: l.percent, fix: [{set: l.percent, to: 50}]}
              - {id: none, each: l in lines, require: l.percent is not None, at: l.percent}
    """).checks["c"]
    report = check([{"offer": {"percent": 90}}, {}])
    assert [(each.rule, each.pointer) for each in report.findings] == [("big", "/0/offer/percent"), ("none", "/1")]
    assert report.fixed == [{"offer": {"percent": 50}}, {}]
