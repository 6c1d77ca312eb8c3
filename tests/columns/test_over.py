"""`over`, with expected verdicts written out."""

import pickle
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import filterfalse
from random import Random

import pytest

import groundrules
from groundrules.engine.language.types import ANY

pl = pytest.importorskip("polars")

from groundrules.documents.frames.frame import Frame  # noqa: E402
from groundrules.documents.frames.libraries import to_polars  # noqa: E402
from groundrules.engine.columns.validity import USUAL_FORMS  # noqa: E402
from groundrules.engine.run.screening import Screening, Selection  # noqa: E402
from groundrules.schemas.validator import Schema  # noqa: E402

CLAIMS = """
    schemas:
      claim:
        type: object
        required: [id, net, tax, total]
        properties:
          id: {type: integer}
          net: {type: number, minimum: 0}
          tax: {type: number}
          total: {type: number}
          due_day: {type: string, format: date}
    checks:
      claim:
        schema: claim
        rules:
          - id: adds_up
            require: doc.net + doc.tax == doc.total
            at: doc.total
            fix: [{set: doc.total, to: "${doc.net + doc.tax}"}]
      claims:
        schema: {type: array, items: {$ref: claim}}
        by_row: true
        rules:
          - {id: twice, each: "a, b in pairs(doc, by=['id'])", at: b.id}
          - id: adds_up
            each: c in doc
            require: c.net + c.tax == c.total
            fix: [{set: c.total, to: "${c.net + c.tax}"}]
        summary: {spent: sum(c.total for c in doc), rows: len(doc)}
    decisions:
      route:
        inputs: {claim: claim, limit: {type: number}}
        outputs: {route: {type: string}, refund: {type: number}}
        rules:
          - id: late
            when: claim.due_day is not None and claim.due_day < '2031-01-01'
            then: {route: deny, refund: 0}
          - {id: small, when: claim.total <= limit, then: {route: pay, refund: "${claim.net * 1.1}"}}
        otherwise: {id: rest, then: {route: ask, refund: 0}}
"""
COLUMNS = {
    "ID": [1, 2, 3, 4],
    "Net": [0.1, 1.1, 5.0, 2.0],
    "tax": [0.2, 2.2, 1.0, 0.5],
    "total": [0.3, 3.3, 6.01, 2.5],
    "Due Day": [date(2031, 5, 1), None, None, date(2030, 1, 1)],
}
VERDICTS = {
    "rule": ["small", "small", "rest", "late"],
    "route": ["pay", "pay", "ask", "deny"],
    "refund": [0.11, 1.21, 0, 0],
}


def table_of(library, columns):
    module = pytest.importorskip(library)
    return module.table(columns) if library == "pyarrow" else module.DataFrame(columns)


def found(report):
    return [(finding.rule, finding.pointer) for finding in report.findings]


@pytest.mark.parametrize("library", ["polars", "pandas", "pyarrow"])
def test_each_library_gets_its_own_kind_back(library, load):
    pack, table = load(CLAIMS), table_of(library, COLUMNS)
    verdicts = pack.decisions["route"].over(table, limit=5)
    assert type(verdicts) is type(table)
    assert pl.DataFrame(verdicts).to_dict(as_series=False) == VERDICTS
    assert found(pack.checks["claim"].over(table)) == [("adds_up", "/2/total")]
    assert pack.checks["claims"].over(table).summary == {"spent": 12.11, "rows": 4}


def test_pandas_keeps_its_index_and_its_habits(load):
    pandas, pack = pytest.importorskip("pandas"), load(CLAIMS)
    table = pandas.DataFrame(COLUMNS, index=[*"wxyz"]).astype(
        {"ID": float, "Due Day": "datetime64[ns]", "tax": "Float32"}
    )
    assert pack.decisions["route"].over(table, limit=5)["rule"].to_dict() == dict(
        zip("wxyz", VERDICTS["rule"], strict=True)
    )
    mixed = table.assign(Net=[Decimal("0.1"), True, "n/a", float("nan")])
    assert [(finding.pointer, finding.message) for finding in pack.checks["claim"].over(mixed).findings] == [
        ("/1/net", "expected a number, got a boolean: `true`"),
        ("/2/net", 'expected a number, got a string: `"n/a"`'),
        ("/3", "the field `net` is missing"),
    ]
    with pytest.raises(groundrules.InputError, match="two columns are named `tax`"):
        pack.checks["claim"].over(table.rename(columns={"total": "tax"}))


def test_a_rule_that_only_a_late_row_takes(load, monkeypatch):
    monkeypatch.setattr("groundrules.engine.columns.query._EARLY_ROWS", 2)
    assert load(CLAIMS).decisions["route"].over(pl.DataFrame(COLUMNS), limit=5).to_dict(as_series=False) == VERDICTS


def test_a_lazy_or_empty_frame(load):
    pack, frame = load(CLAIMS), pl.DataFrame(COLUMNS)
    assert pack.decisions["route"].over(frame.lazy(), limit=5).collect().to_dict(as_series=False) == VERDICTS
    assert pack.decisions["route"].over(frame.clear(), limit=5).schema["refund"] == pl.Float64
    assert pack.checks["claim"].over(frame.clear()).ok
    assert pack.checks["claims"].over(frame.clear()).summary == {"spent": 0, "rows": 0}


@pytest.mark.parametrize(
    ("change", "inputs", "message"),
    [
        ({"Net": [1, 2, -3, -4]}, {"limit": 5}, "row 2: `claim.net`: expected at least 0, got `-3`"),
        ({"tax": [1, float("inf"), 3, 4]}, {"limit": 5}, "row 1: `claim.tax`: `inf` is not a JSON value"),
        ({}, {}, "row 0: missing input: `limit`"),
        ({}, {"limt": 5}, "there is no input `limt`; did you mean `limit`?"),
        ({"limit": [1, 2, 3, 4]}, {"limit": 5}, "`limit` is both a column and an argument"),
        ({"Limit (USD)": [1, 2, 3, 4]}, {}, "the column `Limit (USD)` nearly names the field `limit`"),
    ],
)
def test_a_row_with_no_verdict_is_an_error(change, inputs, message, load):
    with pytest.raises(groundrules.InputError) as raised:
        load(CLAIMS).decisions["route"].over(pl.DataFrame(COLUMNS | change, strict=False), **inputs)
    assert str(raised.value).startswith(message)


def test_only_a_table_will_do(load):
    with pytest.raises(TypeError, match="expected a pandas, Polars or Arrow table, got a `list`"):
        load(CLAIMS).checks["claim"].over([{"id": 1}])


@pytest.mark.parametrize("name", ["claim", "claims"])
def test_fixes_give_all_the_rows(name, load):
    report = pickle.loads(pickle.dumps(load(CLAIMS).checks[name].over(pl.DataFrame(COLUMNS))))
    assert [row["total"] for row in report.fixed] == [0.3, 3.3, 6, 2.5]
    assert [fix.pointer for fix in report.repair.fixes] == ["/2/total"]
    assert report.repair.report.ok


def test_the_screen_leaves_few_rows_to_python(load):
    """Floats would get a third of these sums wrong."""
    pack, cents = load(CLAIMS), range(1000)
    frame = pl.DataFrame(
        {"id": cents} | {name: [n * k / 100 for n in cents] for name, k in {"net": 7, "tax": 3, "total": 10}.items()}
    )
    frame[500, "total"], frame[900, "id"] = 50.000000000001, 20
    rows = Frame.of(frame, pack.checks["claim"].doc_type)
    assert Screening.of(pack.checks["claim"].bind()).suspects(rows).arg_true().to_list() == [500]
    selection = Selection(Screening.of(pack.checks["claims"].bind()))
    assert selection.add(rows).arg_true().to_list() == [500]
    assert next(selection.more([], 1000)).arg_true().to_list() == [0, 20, 900]
    report = pack.checks["claims"].over(frame)
    assert found(report) == [("twice", "/900/id"), ("adds_up", "/500")]
    assert report.summary == {"spent": 49950.000000000001, "rows": 1000}


def test_polars_rounds_to_the_float_that_a_decimal_is_read_as():
    """The screen's arithmetic rests on this. Polars' division by a constant would not do."""
    for decimals in range(9):
        floats = pl.Series([float(f"{number * 7_654_321_987}e-{decimals}") for number in range(5000)])
        assert (floats.round(decimals) == floats).all()


NOON = datetime(2031, 5, 2, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("column", "schema", "value"),
    [
        (pl.Series([NOON]), {"format": "date-time"}, "2031-05-02T12:00:00Z"),
        (pl.Series([NOON]).dt.convert_time_zone("Asia/Kolkata"), {"format": "date-time"}, "2031-05-02T17:30:00+05:30"),
        (pl.Series([datetime(2031, 5, 2, 0, 0, 0, 5000)]), {"format": "date-time"}, "2031-05-02T00:00:00.005"),
        (pl.Series([datetime(2031, 5, 2)]), {"format": "date"}, "2031-05-02"),
        (pl.Series([time(9, 30)]), {"format": "time"}, "09:30:00"),
        (pl.Series([timedelta(1, 3605)]), {"format": "duration"}, "P1DT1H0M5S"),
        (pl.Series([Decimal("19.90")]), {"type": "number"}, 19.9),
        (pl.Series([Decimal("19.90")]), {"type": "string", "format": "decimal"}, "19.90"),
        (pl.Series([Decimal("19.90")], dtype=pl.Object), {"type": "string", "format": "decimal"}, "19.90"),
        (pl.Series([0.1], dtype=pl.Float32), {"type": "number"}, 0.1),
        (pl.Series([2**64 - 1], dtype=pl.UInt64), {"type": "integer", "minimum": 0}, 2**64 - 1),
        (pl.Series(["a"], dtype=pl.Enum(["a"])), {"enum": ["a"]}, "a"),
        (pl.Series([[1.5, float("nan")]], dtype=pl.Array(pl.Float64, 2)), {"type": "array"}, [1.5, None]),
        (pl.Series([{"*": date(2031, 5, 2), "b": None}]), {"type": "object"}, {"*": "2031-05-02"}),
        (pl.Series([float("nan")]), {"type": ["number", "null"]}, None),
    ],
)
def test_what_a_cell_stands_for(column, schema, value, load):
    row = {"type": "object", "required": ["x"], "properties": {"x": schema}}
    check = load({"checks": {"c": {"schema": row, "rules": [{"id": "r", "data": {"x": "${doc.x}"}}]}}}).checks["c"]
    assert [finding.data for finding in check.over(column.to_frame("x")).findings] == [{"x": value}]


def test_text_functions_on_a_column_of_numbers(load):
    def member(kind, type):
        fields = {"kind": {"const": kind}, "value": {"type": type}}
        return {"type": "object", "required": ["kind", "value"], "properties": fields}

    rules = [{"id": "coded", "when": "doc.kind == 'code'", "require": "starts_with(lower(doc.value), 'a')"}]
    pack = load(
        {"checks": {"c": {"schema": {"anyOf": [member("code", "string"), member("size", "number")]}, "rules": rules}}}
    )
    report = pack.checks["c"].over(pl.DataFrame({"kind": ["size", "code"], "value": [1, 2]}))
    assert found(report) == [("schema", "/1/value")]


def test_a_date_at_infinity_is_a_finding(load):
    frame = pl.DataFrame(COLUMNS).with_columns(pl.Series("Due Day", [0, 2**31 - 1, 0, 0], pl.Int32).cast(pl.Date))
    assert found(load(CLAIMS).checks["claim"].over(frame)) == [("schema", "/1/due_day"), ("adds_up", "/2/total")]


def test_outputs_of_every_shape(load):
    pack = load("""
        decisions:
          tag:
            hit: all
            inputs: {n: {type: integer}}
            outputs:
              rule: {type: array, items: {type: string}}
              box: {type: object, properties: {twice: {type: integer}}}
              any: {}
            rules:
              - {id: odd, when: n % 2 == 1, then: {rule: [a], box: {twice: "${n * 2}"}, any: 1}}
              - {id: large, when: n > 2, then: {rule: [], box: {}, any: x}}
    """)
    assert pack.decisions["tag"].over(pl.DataFrame({"n": [2, 3]})).to_dict(as_series=False) == {
        "rule": [[], ["odd", "large"]],
        "out.rule": [[], [["a"], []]],
        "box": [[], [{"twice": 6}, {"twice": None}]],
        "any": [[], ["1", '"x"']],
    }


def test_a_user_function_is_called_for_every_row_that_reaches_it(load):
    seen = []

    def is_known(id: int) -> bool:
        seen.append(id)
        return True

    row = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}
    rules = [{"id": "known", "require": "doc.id < 2 or is_known(doc.id)"}]
    check = load({"checks": {"c": {"schema": row, "rules": rules}}}, functions={"is_known": is_known}).checks["c"]
    assert check.over(pl.DataFrame({"id": [1, 2, 2, 3]})).ok
    assert seen == [2, 2, 3]


def picked(load, columns, schema, require):
    check = load({"checks": {"c": {"schema": schema, "rules": [{"id": "r", "require": require}]}}}).checks["c"]
    return Screening.of(check.bind()).suspects(Frame.of(pl.DataFrame(columns), check.doc_type)).arg_true().to_list()


@pytest.mark.parametrize(
    ("require", "conditions", "rows"),
    [
        ("split(doc.code, '-')[1] != 'x'", {}, [1, 2]),
        ("doc.code[-1:] != 'x' and lower(doc.code)[:1] == 'a'", {}, [1]),
        ("any(doc.code == each for each in split('A-b A-x ' + join([" + "'c', " * 40 + "], ' ')))", {}, [2]),
        ("doc.sizes[-2] > 0", {}, [2]),
        ("doc.code != ''", {"if": {"properties": {"code": {"const": "A"}}}, "then": {"required": ["note"]}}, [2]),
        ("doc.code != ''", {"oneOf": [{"required": ["note"]}, {"properties": {"code": {"minLength": 3}}}]}, [0, 2]),
    ],
)
def test_what_has_no_column_of_its_own_still_clears_rows(require, conditions, rows, load):
    fields = {"code": {"type": "string"}, "sizes": {"type": "array", "items": {"type": "integer"}}, "note": {}}
    schema = {"type": "object", "required": ["code", "sizes"], "properties": fields, **conditions}
    columns = {"code": ["A-b", "A-x", "A"], "sizes": [[1, 2], [0, 3, 1], [1]], "note": ["x", None, None]}
    assert picked(load, columns, schema, require) == rows


@pytest.mark.parametrize("format", USUAL_FORMS)
def test_the_usual_form_of_a_format_is_valid(format):
    usual = [
        "0a1B2c3d-0000-4000-8000-00000000000f",
        "a.b+c@x-y.example.org",
        "https://a.example/b/c.d?e=f",
        "10.0.25.255",
    ]
    random, texts = Random(0), []
    for text in usual * 1500:
        for _ in range(random.randrange(3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(["", *".-_+@/?&~09aZ", "a" * 19, "xn-"]) + text[at + random.randrange(2) :]
        texts.append(text)
    cleared = pl.Series(texts).filter(pl.Series(texts).str.contains(f"^(?:{USUAL_FORMS[format]})$"))
    assert len(cleared) > 500
    assert list(filterfalse(Schema({"format": format}).is_valid, cleared)) == []


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([Decimal("1.50"), None, Decimal("-2.00")], pl.Decimal(38, 2)),
        ([["x"], [], None], pl.List(pl.String)),
        ([{"a": [1], "b": 0.5}, None, {"a": [], "b": 2.0}], pl.Struct({"a": pl.List(pl.Int64), "b": pl.Float64})),
        ([Decimal("1.5"), Decimal("1e-30")], pl.Object),
        ([[True], [1]], pl.Object),
        ([[2**64]], pl.Object),
        ([{"a": 1}, {"a": None}], pl.Object),
        ([{"a": 1}, {}], pl.Object),
        ([["\ud800"]], pl.Object),
    ],
)
def test_pandas_objects_get_a_type_only_if_it_holds_them_as_they_are(values, dtype):
    pytest.importorskip("pyarrow")
    [column] = to_polars(pytest.importorskip("pandas").DataFrame({"x": values}), ANY)
    assert (column.dtype, column.to_list()) == (dtype, values)


def test_a_related_place_is_in_its_own_row(load):
    rule = {"id": "twice", "each": "a, b in pairs(doc, by=['id'])", "at": "b", "related": {"the first": "a"}}
    row = {"type": "object", "required": ["id"], "properties": {"id": {"type": "integer"}}}
    own = {"id": "low", "require": "doc.id < 9", "related": {"its id": "doc.id"}}
    checks = {
        "all": {"schema": {"type": "array", "items": row}, "rules": [rule]},
        "one": {"schema": row, "rules": [own]},
    }
    pack, frame = load({"checks": checks}), pl.DataFrame({"id": [1, 2, 3, 9, 3]})
    related = [each.pointer for check in pack.checks.values() for each in check.over(frame).findings[0].related]
    assert related == ["/2", "/3/id"]


PAIRED = """
    checks:
      rows:
        schema: {type: array, items: {type: object, properties: {id: {type: string}, size: {type: number}}}}
        by_row: true
        rules: [{id: once, each: "a, b in pairs(doc, by=['id'])", at: b}]
"""


@pytest.mark.parametrize(("levels", "drop"), [("id", True), ("id", False), (["other", "id"], True)])
def test_a_field_in_the_index_of_pandas_is_read(levels, drop, load):
    table = table_of("pandas", {"id": ["a", "b", "a"], "size": [1, 2, 3], "other": [1, 1, 1]})
    assert found(load(PAIRED).checks["rows"].over(table.set_index(levels, drop=drop))) == [("once", "/2")]


def test_half_a_surrogate_pair_in_a_key(load):
    pandas, check = pytest.importorskip("pandas"), load(PAIRED).checks["rows"]
    ids = ["\ud800", "a", "a"]
    assert found(check.over(pandas.DataFrame({"id": ids}, dtype=object))) == found(check([{"id": id} for id in ids]))


@pytest.mark.parametrize(
    ("format", "cells", "odd"),
    [
        ("date", ["2031-05-02", "2031-05-03", "2031-05-04", "2031-05-02"], None),
        ("date-time", [f"2031-05-02T{end}" for end in ("08:00:00Z", "09:00:00Z", "07:00:00Z", "10:00:00+02:00")], None),
        (
            "date-time",
            [f"{n}-05-02T08:00:00.999999Z" for n in (9999, 2030, 2031)],
            "9999-05-02t08:00:00.9999990z",
        ),
        ("decimal", ["1.5", "2", "3", "1.50"], None),
        ("decimal", ["1.5", "2", "3"], "1.5000000000000000000"),
    ],
)
def test_pairs_by_what_a_text_stands_for_picks_only_their_rows(format, cells, odd, load):
    row = {"type": "object", "properties": {"key": {"type": "string", "format": format}}}
    rule = {"id": "once", "each": "a, b in pairs(doc, by=['key'])", "at": "b"}
    check = load({"checks": {"c": {"schema": {"type": "array", "items": row}, "rules": [rule]}}}).checks["c"]
    # The first row is always picked.
    table = pl.DataFrame({"key": [None, *cells, *filter(None, [odd])]})
    assert found(check.over(table)) == [("once", "/4")]
    selection, frame = Selection(Screening.of(check.bind())), Frame.of(table, check.doc_type.item)
    is_picked = selection.add(frame)
    [is_new] = selection.more(frame.take(is_picked.arg_true()).rows(), len(table))
    assert (is_picked | is_new).arg_true().to_list() == [0, 1, 4]


def test_a_user_function_inside_a_decision_is_called_each_time_too(load):
    calls = []

    def is_late() -> bool:
        calls.append(None)
        return len(calls) > 2

    text = """
        decisions:
          clock: {inputs: {}, outputs: {late: {type: boolean}}, rules: [{id: now, then: {late: "${is_late()}"}}]}
        checks:
          row: {schema: {type: object}, rules: [{id: late, when: clock().out.late}]}
    """
    check = load(text, functions={"is_late": is_late}).checks["row"]
    assert found(check.over(pl.DataFrame({"a": [1, 1, 1]}))) == [("late", "/2")]
