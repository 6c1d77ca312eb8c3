"""Each draft keeps its own meaning when it is converted to 2020-12. The `jsonschema` package is the oracle."""

import json
from random import Random

import jsonschema
import pytest

from groundrules import PackError
from groundrules.analysis.lint import lint
from groundrules.engine.language.schema_types import schema_type
from groundrules.engine.language.subtyping import fits
from groundrules.engine.language.types import type_of
from groundrules.schemas.library import read_schema
from groundrules.schemas.validator import Schema

DRAFTS = {
    4: "http://json-schema.org/draft-04/schema#",
    6: "http://json-schema.org/draft-06/schema#",
    7: "http://json-schema.org/draft-07/schema",
    2019: "https://json-schema.org/draft/2019-09/schema",
    2020: "https://json-schema.org/draft/2020-12/schema",
}
SCALARS = [None, True, 0, 1, 2, 2.5, "", "a", "ab"]


def random_schema(random, draft, depth, references):
    """Keywords of every draft, whether this one has them or not."""

    def same():
        return random_schema(random, draft, depth - 1, references)

    def inside():
        if draft > 4 and random.random() < 0.15:
            return random.random() < 0.5
        return random_schema(random, draft, depth - 1, [*references, "#"])

    def bound(name):
        exclusive = f"exclusive{name.title()}"
        return {name: 1, exclusive: random.random() < 0.5} if draft == 4 else {random.choice([name, exclusive]): 1}

    choices = [
        lambda: {"type": random.choice(["object", "array", "integer", "string", ["number", "null"]])},
        lambda: {"const": random.choice(SCALARS)},
        lambda: {"enum": random.sample(SCALARS[2:], 3)},
        lambda: {"required": [random.choice("ab")]},
        lambda: {"dependentRequired": {"a": ["b"]}},
        lambda: {"pattern": random.choice(["^a", "^(?!ab)", "a(?=b)"])},
        lambda: {"$ref": random.choice(references)} if references else {},
        lambda: {"$ref": random.choice(references)} if references else {},
        lambda: bound("minimum"),
        lambda: bound("maximum"),
    ]
    if depth:
        choices += [
            lambda: {"properties": {"a": inside(), "b": inside()}},
            lambda: {"patternProperties": {"^(?!a)": inside()}},
            lambda: {"additionalProperties": random.choice([False, inside()])},
            lambda: {"propertyNames": {"pattern": "a"}},
            lambda: {"dependentSchemas": {"a": same()}},
            lambda: {"items": inside()},
            lambda: {"prefixItems": [inside()]},
            lambda: {"contains": inside(), "minContains": random.randrange(3)},
            lambda: {random.choice(["allOf", "anyOf", "oneOf"]): [same(), same()]},
            lambda: {"not": same()},
            lambda: {"if": same(), "then": same(), "else": same()},
        ]
    if depth and draft < 2020:
        choices += [
            lambda: {"items": [inside(), inside()][: random.randint(1, 2)]},
            lambda: {"items": [inside()], "additionalItems": random.choice([False, inside()])},
            lambda: {"items": {"type": "integer"}, "additionalItems": False},
            lambda: {"dependencies": {"a": ["b"], "b": same()}},
        ]
    schema = {key: value for _ in range(random.randint(1, 3)) for key, value in random.choice(choices)().items()}
    if isinstance(schema.get("items"), bool):
        # The oracle fails on this pair.
        schema.pop("additionalItems", None)
    return schema


def random_value(random, depth=2):
    kind = random.randrange(3) if depth else 0
    if kind == 1:
        return [random_value(random, depth - 1) for _ in range(random.randrange(4))]
    if kind == 2:
        return {name: random_value(random, depth - 1) for name in "abc" if random.random() < 0.5}
    return random.choice(SCALARS)


@pytest.fixture
def read(tmp_path):
    def read(schema, **others):
        for name, content in {"main": schema, **others}.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(content, indent=1))
        return read_schema(tmp_path / "main.json")

    return read


@pytest.mark.parametrize("draft", DRAFTS)
def test_a_converted_schema_gives_the_verdicts_of_its_draft(read, draft):
    random, verdicts = Random(draft), set()
    anchor = {4: {"id": "#it"}, 6: {"$id": "#it"}, 7: {"$id": "#it"}}.get(draft, {"$anchor": "it"})
    for _ in range(120):
        definitions = {"x": random_schema(random, draft, 1, []), "y": {"allOf": [random_schema(random, draft, 1, [])]}}
        definitions["y"] |= anchor
        written = random_schema(random, draft, 2, ["#/definitions/x", "#it"])
        written |= {"$schema": DRAFTS[draft], "definitions": definitions}
        oracle = jsonschema.validators.validator_for(written)(written)
        converted = read(written)
        schema, type = Schema(converted), schema_type(converted)
        for value in [random_value(random) for _ in range(15)]:
            is_valid = oracle.is_valid(value)
            assert (not schema.problems(value)) == is_valid, (written, value)
            verdicts.add(is_valid)
            if is_valid:
                fits(type_of([value], "literal"), type)
    assert verdicts == {True, False}


def tree(draft):
    anchor = {"$recursiveAnchor": True} if draft == 2019 else {"$dynamicAnchor": "node"}
    kid = {"$recursiveRef": "#"} if draft == 2019 else {"$dynamicRef": "#node"}
    head = {"$schema": DRAFTS[draft], **anchor}
    loose = {**head, "$id": "https://example.com/loose", "properties": {"kids": {"items": kid}}}
    strict = {**head, "$id": "https://example.com/strict", "$ref": "loose", "unevaluatedProperties": False}
    return loose, strict


@pytest.mark.parametrize("draft", [2019, 2020])
def test_a_dynamic_reference_leads_to_the_outermost_anchor(read, draft):
    loose, strict = tree(draft)
    both = {"properties": {name: {"$ref": f"https://example.com/{name}"} for name in ("loose", "strict")}}
    schema = Schema(read(both, one=loose, other=strict))
    odd = {"kids": [{"kids": [], "x": 1}]}
    assert not schema.problems({"loose": odd, "strict": {"kids": [{"kids": []}]}})
    assert ("strict", "kids", 0, "x") in [problem.path for problem in schema.problems({"strict": odd})]


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "string", "nullable": True, "example": "Rex"}, None, 1),
        ({"type": "string", "nullable": False}, "a", None),
        ({"type": "string", "enum": ["a"], "nullable": True}, "a", None),
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({"type": "string", "format": "phone", "markdownDescription": "*", "unit": "kg", "note": "x"}, "a", 1),
        ({"$schema": DRAFTS[7], "deprecated": "since 2", "examples": "a", "descripton": "", "type": "null"}, None, 1),
        ({"$schema": DRAFTS[4], "format": "date"}, "2026-02-28", "2026-02-30"),
        ({"$ref": "#/components/schemas/a~1b", "components": {"schemas": {"a/b": {"type": "null"}}}}, None, 1),
        ({"$schema": DRAFTS[7], "items": [{"type": "null"}], "additionalItems": {"$ref": "#/items/0"}}, [], [None, 1]),
        ({"$schema": DRAFTS[2019], "items": [{}], "contains": {}, "unevaluatedItems": False}, [1], [1, 2]),
        ({"$schema": DRAFTS[2020], "contains": {"type": "null"}, "unevaluatedItems": False}, [None], [None, 2]),
        *(({"$ref": address}, {"type": "null"}, {"items": {"type": 1}}) for address in DRAFTS.values()),
        (
            {
                "$id": "urn:a",
                "$ref": "urn:b",
                "$defs": {"b": {"$id": "urn:b", "type": "array", "items": {"$ref": "#"}}},
            },
            [[]],
            [1],
        ),
    ],
)
def test_verdicts(read, schema, good, bad):
    schema = Schema(read(schema))
    assert not schema.problems(good)
    assert schema.problems(bad)


@pytest.mark.parametrize(
    ("draft", "schema", "message", "place"),
    [
        (7, {"items": [{}, {"requried": []}]}, "unknown schema keyword `requried`", '"requried": []'),
        (7, {"$ref": "#/definitions/a", "min_length": 1, "definitions": {"a": {}}}, "unknown schema", '"min_length"'),
        (7, {"dependencies": {"a": {"format": "date-tme"}}}, "unknown format `date-tme`", '"format": "date-tme"'),
        (7, {"dependencies": {"a": [1]}}, "`1` is not valid for `a`", "1"),
        (7, {"items": [{}, 3]}, "`3` is not valid for `items`", "3"),
        (7, {"items": [{}], "additionalItems": 3}, "`3` is not valid for `additionalItems`", '"additionalItems": 3'),
        (7, {"minimum": 1, "exclusiveMinimum": True}, "`true` is not valid for `exclusiveMinimum`", '"exclusiveM'),
        (4, {"minimum": "1", "exclusiveMinimum": True}, '`"1"` is not valid for `minimum`', '"minimum": "1"'),
        (4, {"properties": {"a": {"required": True}}}, "`true` is not valid for `required`", '"required": true'),
        (7, {"$ref": "#/more/a", "more": {"a": {"tpye": "null"}}}, "unknown schema keyword `tpye`", '"tpye"'),
        (7, {"not": {"$ref": "#/properties"}, "properties": {"a": {}}}, "`#/properties` leads to no schema", '"$ref"'),
        (2020, {"$defs": True}, "`true` is not valid for `$defs`", '"$defs"'),
        (2020, {"dependencies": {}}, "unknown schema keyword `dependencies`", '"dependencies"'),
        (2020, {"items": [{}]}, "`items` takes one schema", '"items"'),
        (None, {"min": 0}, "unknown schema keyword `min`", '"min"'),
        (None, {"amount": {"type": "number"}}, "unknown schema keyword `amount`", '"amount"'),
        (None, {"$schema": "http://json-schema.org/draft-03/schema#"}, "the dialect", '"$schema"'),
    ],
)
def test_a_fault_has_its_place_in_the_file_as_written(read, draft, schema, message, place):
    with pytest.raises(PackError) as error:
        read({"$schema": DRAFTS[draft], **schema} if draft else schema)
    [fault] = error.value.faults
    assert fault.message.startswith(message)
    assert fault.span.text.startswith(place)


def test_a_file_that_names_no_draft_is_in_that_of_its_referrer(read):
    schema = Schema(read({"$schema": DRAFTS[7], "$ref": "pair.json"}, pair={"items": [{"type": "null"}]}))
    assert [bool(schema.problems(value)) for value in ([None, 1], [1])] == [False, True]


@pytest.mark.parametrize(
    "reference",
    [
        "https://example.com/v1/money",
        "https://example.com/v1/money#/$defs/cents",
        "https://example.com/v1/money#cents",
        "money",
        "../v1/cents.json",
        "https://example.org/common/plain.json",
    ],
)
def test_a_url_stands_for_a_file_under_schemas(load, write, reference):
    cents = {"$anchor": "cents", "type": "integer"}
    inner = {"cents": cents, "other": {"$id": "cents.json", "type": "integer"}}
    write("schemas/deep/any.yaml", {"$id": "https://example.com/v1/money", "type": "integer", "$defs": inner})
    write("schemas/common/plain.json", {"type": "integer"})
    write("schemas/unreadable.json", "{money")
    write("schemas/bill.json", {"$id": "https://example.com/v1/bill", "type": "array", "items": {"$ref": reference}})
    pack = load({"schemas": {"bill": "bill.json"}, "checks": {"c": {"schema": "bill", "summary": {"n": "sum(doc)"}}}})
    assert pack.checks["c"]([1, 2]).summary == {"n": 3}
    assert not pack.checks["c"](["1"]).ok


def test_a_url_reaches_nothing_outside_schemas(faults, write):
    write("outside.json", {"$id": "https://example.com/outside.json"})
    write("schemas/other.json", {"$id": "https://example.com/v2/other.json"})
    for reference in "outside.json", "%2e%2e/outside.json", "v1/other.json":
        [fault] = faults({"schemas": {"s": {"$ref": f"https://example.com/{reference}"}}})
        assert fault.message.endswith("is not one of the pack's schemas")


def test_a_file_that_is_only_pointed_into_need_not_be_a_schema(load, faults, write):
    api = {"swagger": "2.0", "schemes": ["https"], "Pet": {"type": "integer"}, "Format": {"$ref": "#/Pet"}}
    write("schemas/api.yaml", api)
    pack = load({"checks": {"c": {"schema": {"$ref": "api.yaml#/Format"}, "summary": {"n": "doc + 1"}}}})
    assert (pack.checks["c"](1).summary, lint(pack)) == ({"n": 2}, [])
    assert faults({"schemas": {"s": {"$ref": "api.yaml"}}})[0].message == "unknown schema keyword `Pet`"


@pytest.mark.parametrize("length", [150, 2000])
def test_a_long_chain_of_references_is_refused(read, length):
    chain = {str(number): {"$ref": f"#/$defs/{number + 1}"} for number in range(length)}
    with pytest.raises(PackError, match="past the limit of 100 levels"):
        read({"$ref": "#/$defs/0", "$defs": {**chain, str(length): {}}})


def test_two_files_with_one_id_are_an_error(read):
    with pytest.raises(PackError, match=r"have the same `\$id`, `urn:a`"):
        read({"$ref": "urn:a"}, one={"$id": "urn:a"}, other={"$id": "urn:a", "type": "null"})


def test_lint_names_the_keywords_that_have_no_effect(load):
    old = {"$schema": DRAFTS[4], "const": 1, "not": {"$ref": "#/definitions/a", "minimum": 1}, "definitions": {"a": {}}}
    new = {"nullable": True, "format": "phone", "positive": True, "example": 1}
    assert [remark.message for remark in lint(load({"schemas": {"old": old, "new": new}}))] == [
        "`const` has no effect here: it is not a keyword of draft 4",
        "`minimum` has no effect here: draft 4 ignores what stands beside a `$ref`",
        "`nullable` has no effect here: it needs a `type` beside it",
        "`format` has no effect here: nothing checks the format `phone`",
        "`positive` has no effect here: it is not a keyword of 2020-12",
    ]
