"""Rules are typed against the schemas that people already have."""

from decimal import Decimal
from typing import Annotated, Literal, NamedTuple

import pytest
from pydantic import BaseModel, BeforeValidator, Field, create_model

from groundrules import InputError
from groundrules.analysis.lint import lint
from groundrules.engine.language import schema_types

DRAFT_7 = "http://json-schema.org/draft-07/schema#"


class Node(BaseModel):
    size: int
    kids: list["Node"]


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int = Field(alias="lives-left")


class Dog(BaseModel):
    kind: Literal["dog"]
    weight: float


class Point(NamedTuple):
    x: int
    label: str = ""


Pet = Annotated[Cat | Dog, Field(discriminator="kind")]
CAT = {"kind": "cat", "lives-left": 9}


def check(load, schema, expression):
    return load({"checks": {"c": {"schema": schema, "summary": {"it": expression}}}}).checks["c"]


@pytest.mark.parametrize("mode", ["validation", "serialization"])
@pytest.mark.parametrize(
    ("annotation", "good", "bad", "expression", "result"),
    [
        (Node, {"size": 1, "kids": [{"size": 2, "kids": []}]}, {"size": 1, "kids": [1]}, "doc.x.kids[0].size + 1", 3),
        (tuple[int, str], [1, "A"], [1], "lower(doc.x[1])", "a"),
        (Point, [1, "a"], [1, 2], "doc.x[0] + 1", 2),
        (Pet, CAT, {"kind": "dog"}, "doc.x['lives-left'] if doc.x.kind == 'cat' else doc.x.weight + 1", 9),
        (dict[str, Cat], {"a": CAT}, {"a": {}}, "sum(cat['lives-left'] for cat in values(doc.x))", 9),
        (Annotated[Decimal, Field(max_digits=4, decimal_places=2)], "1.50", None, "float(doc.x) * 2", 3),
        (Annotated[str, Field(pattern=r"^\p{L}+$", max_length=3)], "é", "é1", "len(doc.x)", 1),
        (Annotated[int, BeforeValidator(int), Field(ge=0, multiple_of=2)], 2, -2, "doc.x + 1", 3),
    ],
)
def test_a_pydantic_model(load, mode, annotation, good, bad, expression, result):
    judge = check(load, create_model("Model", x=annotation).model_json_schema(mode=mode), expression)
    assert judge({"x": good}).summary == {"it": result}
    assert {finding.rule for finding in judge({"x": bad}).findings} == {"schema"}


@pytest.mark.parametrize(
    ("schema", "expression", "value", "result"),
    [
        ({"type": "array", "items": [{"type": "integer"}, {"type": "string"}]}, "doc[0] + len(doc[1])", [1, "a", 0], 2),
        ({"type": "string", "nullable": True}, "len(doc or '')", None, 0),
        ({"$ref": "#/definitions/n", "type": "string", "definitions": {"n": {"type": "number"}}}, "doc + 1", 1, 2),
        (
            {
                "type": "object",
                "properties": {"card": {"type": "string"}},
                "dependencies": {"card": {"$ref": "#/definitions/billed"}},
                "definitions": {"billed": {"properties": {"address": {"type": "string"}}}},
            },
            "doc.address is None",
            {"card": "1"},
            True,
        ),
    ],
)
def test_an_older_draft(load, schema, expression, value, result):
    assert check(load, {"$schema": DRAFT_7, **schema}, expression)(value).summary == {"it": result}


def test_a_nullable_field_needs_a_guard(faults):
    [fault] = faults({"checks": {"c": {"schema": {"type": "integer", "nullable": True}, "summary": {"n": "doc + 1"}}}})
    assert fault.message == "`doc` may be absent or null here"


def test_what_is_too_large_to_type_is_still_validated(load, monkeypatch):
    monkeypatch.setattr(schema_types, "_MOST_EXPANDED", 0)
    inputs = {"a": {"type": "object", "properties": {"n": {"type": "integer"}}}}
    decide = load(
        {"decisions": {"d": {"inputs": inputs, "outputs": {}, "rules": [], "otherwise": {"id": "o", "then": {}}}}}
    ).decisions["d"]
    assert decide(a={"n": 1}).rule == "o"
    with pytest.raises(InputError, match="expected an integer"):
        decide(a={"n": "1"})


def test_a_decision_on_a_wide_recursive_schema_is_linted(load):
    fields = {"on": {"type": "boolean"}} | {f"part{number}": {"$ref": "#"} for number in range(40)}
    config = {"type": "object", "properties": fields, "not": {"required": ["off"]}}
    rules = [{"id": name, "says": "It is on.", "when": "config.on == True", "then": {}} for name in ("first", "second")]
    decision = {"inputs": {"config": config}, "outputs": {}, "rules": rules, "otherwise": {"id": "o", "then": {}}}
    remarks = lint(load({"decisions": {"d": decision}}))
    assert [remark.rule for remark in remarks if remark.severity == "error"] == ["second"]
