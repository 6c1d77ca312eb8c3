"""`lint` and `diff` on checks, over lists of any length."""

# ruff: noqa: E501

import pytest

from groundrules.analysis.changes import diff
from groundrules.analysis.lint import lint

NUMBER, STRING = {"type": "number"}, {"type": "string"}
LINE = {
    "type": "object",
    "required": ["n", "price", "name"],
    "properties": {"n": {"type": "integer"}, "price": NUMBER, "name": STRING},
}
LINES = {"type": "array", "minItems": 1, "items": LINE}


def check(*rules, schema=LINES, **more):
    rules = [{"id": f"r{n}", "says": "So.", **rule} for n, rule in enumerate(rules)]
    return {"schema": schema, "rules": rules, **more}


def each(require, **more):
    return {"each": "x in doc", "require": require, **more}


@pytest.fixture
def remarks(load):
    return lambda *rules, **more: lint(load({"checks": {"c": check(*rules, **more)}}))


@pytest.fixture
def changes(load):
    return lambda old, new, **options: diff(*(load({"checks": {"c": body}}, **options) for body in (old, new)))


@pytest.mark.parametrize(
    ("rules", "clash"),
    [
        ([each("x.price > 100"), each("x.n > 0"), each("x.price < 50")], ("r0", "r2")),
        ([each("x.price > 100"), {"require": "any(x.price < 50 for x in doc)"}], ("r0", "r1")),
        ([{"require": "len(doc) > 20"}, {"require": "len(doc) < 10"}], ("r0", "r1")),
        ([each("x.n < x.price"), each("x.price < 3"), each("x.n > 7")], ("r0", "r1", "r2")),
        ([each("matches(x.name, '^a')"), each("not matches(x.name, '^a')")], ("r0", "r1")),
        ([{"each": "x in doc[:40]", "require": "x.n > 5"}, each("x.n < 5")], ("r0", "r1")),
        ([{"each": "x in doc[40:]", "require": "x.n > 5"}, each("x.n < 5")], None),
        ([{"require": "len([x for x in doc if x.n > 0]) > len(doc)"}], ("r0",)),
        ([{"require": "sum(round(abs(x.price) * 1.2, 2) for x in doc) < 0"}], ("r0",)),
        ([{"require": "sum(round(x.price * 1.2, 2) for x in doc) < 0"}], None),
        ([each("x.price > 100"), each("x.price < 50", severity="warning")], None),
        ([each("x.price * 3 == 3703.5"), {"require": "len(doc) == 37"}], None),
    ],
)
def test_a_clash_names_no_spare_rule(remarks, rules, clash):
    expected = [("unsatisfiable", "error", "c", clash)] if clash else []
    assert [(each.code, each.severity, each.check, each.rules) for each in remarks(*rules)] == expected


def test_a_schema_that_allows_nothing(remarks):
    [remark] = remarks(schema={**NUMBER, "minimum": 2, "maximum": 1})
    assert remark.message == "no artifact can pass `c`: its schemas allow none"


def test_the_checks_of_a_prompt_clash(load):
    checks = {"dear": check(each("x.price > 100")), "cheap": check(each("x.n > 0"), each("x.price < 50"))}
    [remark] = lint(load({"checks": checks, "prompts": {"p": {"reply": ["dear", "cheap"], "user": {"text": "Go."}}}}))
    assert remark.message == "no reply to `p` can pass: `dear.r0` and `cheap.r1` cannot be met together"


@pytest.mark.parametrize(("most", "codes"), [(6, ["unsatisfiable"]), (7, [])])
def test_a_check_clashes_with_the_inputs_of_its_prompt(load, most, codes):
    capped = {**check({"require": "5 < doc < cap"}, schema={"type": "integer"}), "inputs": {"cap": {"type": "integer"}}}
    prompt = {"inputs": {"cap": {"type": "integer", "maximum": most}}, "reply": "c", "user": {"text": "Go."}}
    assert [each.code for each in lint(load({"checks": {"c": capped}, "prompts": {"p": prompt}}))] == codes


def test_a_rule_that_never_reports(remarks):
    [remark] = remarks(each("x.n > 3", when="x.n > 5"), each("x.n != 123456"))
    assert (remark.code, remark.severity, remark.rule) == ("unreachable", "warning", "r0")


def test_what_can_fail(remarks):
    found = remarks(each("x.price / (x.n * 3 - 777) < 9"), let={"second": "doc[1]"}, summary={"s": "1 / len(doc)"})
    assert {(each.code, each.rule) for each in found} == {("failure", "r0"), ("failure", "let.second")}


@pytest.mark.parametrize(
    ("require", "to", "fault"),
    [
        ("x.price <= 10", 10, None),
        ("x.price < 10", 10, "does not cure its finding"),
        ("0 <= x.price <= 10", "${min(x.price, 10)}", "does not cure its finding"),
        ("x.price <= 10", "${5 if x.n * 7 != 8638 else 11}", "does not cure its finding"),
        ("x.price <= 10", "free", "gives an artifact that breaks the schema"),
    ],
)
def test_a_fix_that_does_not_cure(remarks, require, to, fault):
    found = remarks(each(require, fix=[{"set": "x.price", "to": to}]))
    assert [(each.code, each.message) for each in found] == (
        [("futile_fix", f"the fix of `r0` {fault}")] if fault else []
    )


def view(field, when="True"):
    return {"v": {"each": "x in doc", "when": when, "fields": {"name": "x.name", "cost": field}}}


TWICE = {"each": "a, b in pairs(v, by=['name'])", "require": "a.cost != b.cost"}
GROUPED = {"each": "same in group(v, by=['name'])", "require": "len(same) < 2"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (check(each("x.n > 5")), check({"each": "y in doc", "require": "y.n >= 6"})),
        (check(each("x.n > 5", when="x.price > 1")), check({"each": "x in doc if x.price > 1", "when": "x.n <= 5"})),
        (check(each("x.n > 5")), check({"each": "x in low"}, let={"low": "[y for y in doc if y.n < 6]"})),
        (check({"require": "all(x.n > 5 for x in doc)"}), check({"require": "not any(x.n <= 5 for x in doc)"})),
        (check({"require": "len([x for x in doc if x.n > 5]) < 9"}), check({"require": "len([y for y in doc if y.n >= 6]) <= 8"})),
        (check(TWICE, views=view("x.n * 2")), check(TWICE, views=view("x.n + x.n"))),
        (check(GROUPED, views=view("x.n", "x.n > 0")), check(GROUPED, views=view("x.n", "x.n >= 1"))),
        (check(summary={"s": "sum(x.n * 2 for x in doc)"}), check(summary={"s": "sum(x.n + x.n for x in doc)"})),
        (check({"require": "len(v) < 50"}, views={"v": {"each": "x in doc", "fields": {"n": "x.n"}}}), check({"require": "len(doc) < 50"})),
        (check({"require": "sum(1 for x in doc if x.n > 0) < 9"}), check({"require": "len([x for x in doc if x.n > 0]) < 9"})),
        (check(each("x.n > 5"), schema={**LINES, "maxItems": 40}), check({"each": "x in doc[:40]", "require": "x.n > 5"}, schema={**LINES, "maxItems": 40})),
        (check(each("matches(x.name, 'a') or x.n in [1, 2]")), check(each("matches(x.name, 'a') or x.n in [2, 1]"))),
        (check(summary={"s": "a"}, let={"a": "doc[3].n"}), check(summary={"s": "b"}, let={"b": "doc[3].n"})),
    ],
)  # fmt: skip
def test_a_rewrite_is_no_change(changes, old, new):
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (check(each("x.n * 3 > 777")), check(each("x.n * 3 >= 777")), "the rule `r0` changed"),
        (check({"require": "len(doc) < 90"}), check({"require": "len(doc) <= 90"}), "the rule `r0` changed"),
        (check(each("x.n > 5")), check({"each": "x in doc[:6]", "require": "x.n > 5"}), "the rule `r0` changed"),
        (check({"each": "x in doc[:40]", "require": "x.n > 5"}), check({"each": "x in doc[:41]", "require": "x.n > 5"}), "the rule `r0` changed"),
        (check({"require": "len([x for x in doc if x.n > 0]) < 50"}), check({"require": "len(doc) < 50"}), "the rule `r0` changed"),
        (check(each("x.n > 5")), check(each("x.n > 5", at="x.n")), "the rule `r0` changed"),
        (check(each("x.n > 5")), check(each("x.n > 5", says="Else.")), "the rule `r0` changed"),
        (check(each("x.n > 5")), check(each("x.n > 5", data={"k": 1})), "the rule `r0` changed"),
        (check(each("x.n > 5")), check(each("x.n > 5", fix=[{"set": "x.n", "to": 6}])), "the rule `r0` changed"),
        (check(each("x.n > 5")), check(each("x.n > 5 and (1 / (x.n - 99) or True)")), "the rule `r0` changed"),
        (check(TWICE, views=view("x.n")), check(TWICE, views=view("abs(x.n)")), "the rule `r0` changed"),
        (check(), check(each("x.n > 5")), "the rule `r0` was added"),
        (check(), check(let={"unread": "doc[1]"}), "whether a `let` or a view fails changed"),
        (check(each("x.n > 5")), check(each("x.n > 5"), by_row=True), "`by_row` changed"),
        (check(summary={"s": "keys({'a': 1, 'b': doc})"}), check(summary={"s": "keys({'b': doc, 'a': 1})"}), "the summary's `s` changed"),
        (check(each("x.n > 5", id="a"), each("x.n > 9", id="b")), check(each("x.n > 9", id="b"), each("x.n > 5", id="a")), "the order of its rules changed"),
    ],
)  # fmt: skip
def test_a_change_comes_with_an_artifact(changes, old, new, message):
    [change] = changes(old, new)
    assert (change.change, change.check, change.message) == ("check", "c", message)
    assert change.example.keys() == {"doc", "given"} and change.old != change.new


def test_an_edited_word_is_tried_where_another_of_its_list_stands(load):
    def has_title(name: str, titles: list[str]) -> bool:
        return name.startswith(tuple(f"The {title} of " for title in titles))

    def pack(*titles):
        examples = [{"doc": [{"n": 1, "price": 1, "name": "The Duke of York"}]}]
        body = check(each(f"has_title(x.name, {list(titles)})"), examples=examples)
        return load({"checks": {"c": body}}, functions={"has_title": has_title})

    [change] = diff(pack("Duke", "Earl"), pack("Duke"))
    assert change.example["doc"][0]["name"].startswith("The Earl of ")


def test_a_new_bound_in_a_schema_comes_with_an_artifact(changes):
    [change] = changes(*(check(schema={"type": "integer", "maximum": most}) for most in (40, 41)))
    assert (change.change, change.check, change.example) == ("schema", "c", {"doc": 41, "given": {}})


def test_a_finding_that_moves_within_a_text(changes):
    [change] = changes(*(check({"when": "len(doc) > 3", "at": at}, schema=STRING) for at in ("doc[1:3]", "doc[2:3]")))
    assert change.change == "check" and change.old != change.new


def test_what_cannot_be_decided_has_possibly_changed(changes):
    [change] = changes(check(each("matches(x.name, 'a+')")), check(each("matches(x.name, 'a')")))
    assert (change.change, change.check, change.rule, change.example) == ("unproved", "c", "r0", None)


def test_two_functions_of_one_name_are_compared(load):
    def lax(name: str) -> bool:
        return True

    def strict(name: str) -> bool:
        return name != ""

    old, new = (load({"checks": {"c": check(each("fits(x.name)"))}}, functions={"fits": f}) for f in (lax, strict))
    assert [change.example["doc"][0]["name"] for change in diff(old, new)] == [""]
