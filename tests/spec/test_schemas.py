import jsonschema
import pytest

from groundrules.schemas.validator import Schema

KINDS = {
    "anyOf": [
        {"type": "object", "required": ["kind"], "properties": {"kind": {"const": "a"}, "n": {"type": "integer"}}},
        {"type": "object", "required": ["kind"], "properties": {"kind": {"const": "b"}}},
    ]
}


@pytest.mark.parametrize(
    ("schema", "value", "problems"),
    [
        (KINDS, {"kind": "a", "n": "x"}, [("/n", 'expected an integer, got a string: `"x"`')]),
        (KINDS, {"kind": "c"}, [("/kind", 'expected `a` or `b`, got `"c"`')]),
        (KINDS, {"knd": "a"}, [("", "the field `kind` is missing; is `knd` meant to be it?")]),
        (KINDS, 3, [("", "expected an object, got a number: `3`")]),
        ({"format": "date"}, "2026-02-30", [("", 'expected a valid `date`, got `"2026-02-30"`')]),
        ({"multipleOf": 0.01}, 19.99, []),
        ({"pattern": "^a$"}, "a\n", [("", 'expected text that matches `^a$`, got `"a\\n"`')]),
        ({"additionalProperties": False}, {"a/b": 1}, [("/a~1b", "the field `a/b` is not allowed")]),
    ],
)
def test_what_is_said_of_a_value(load, schema, value, problems):
    report = load({"checks": {"c": {"schema": schema}}}).checks["c"](value)
    assert [(finding.pointer, finding.message) for finding in report.findings] == problems


@pytest.mark.parametrize(
    ("schema", "message", "help"),
    [
        ({"requried": []}, "unknown schema keyword `requried`", "did you mean `required`?"),
        ({"format": "datetime"}, "unknown format `datetime`", "did you mean `date-time`?"),
        ({"type": "str"}, "unknown type `str`", "did you mean `string`?"),
        ({"minimum": "1"}, '`"1"` is not valid for `minimum`', '"1" is not of type "number"'),
        ({"pattern": "(a)\\1"}, "`(a)\\1` is not a usable pattern", "patterns run in linear time"),
        ({"$ref": "gone.json"}, "the file `schemas/gone.json` does not exist", ""),
        ({"$ref": "http://127.0.0.1:1/a.json"}, "`http://127.0.0.1:1/a.json` is not one of", "nothing is fetched"),
        ({"$ref": "#/$defs/gone"}, "`#/$defs/gone` leads to no schema", ""),
        ({"allOf": [{"$ref": "s"}]}, "this schema refers to itself", ""),
        ({"enum": ["a", "c"], "x-terms": "letter"}, "this `enum` does not match", "the vocabulary lacks `c`"),
    ],
)
def test_faults(faults, schema, message, help):
    [fault] = faults({"terms": {"letter": {"a": "A.", "b": "B."}}, "schemas": {"s": schema}})
    assert fault.message.startswith(message)
    assert (fault.help or "").startswith(help)
    assert fault.line > 7


def test_a_vocabulary_is_bound_to_the_schema_of_its_name(faults):
    assert "does not match" in faults({"terms": {"t": {"a": "A."}}, "schemas": {"t": {"enum": ["b"]}}})[0].message


def test_files_are_bundled_into_one_schema(load, write):
    write(
        "schemas/tree/node.json",
        {
            "type": "object",
            "required": ["size"],
            "properties": {
                "size": {"$ref": "../units.json#/definitions/size"},
                "kids": {"type": "array", "items": {"$ref": "#"}},
            },
        },
    )
    write(
        "schemas/units.json",
        {"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"size": {"type": "number"}}},
    )
    pack = load("""
        schemas: {node: tree/node.json, forest: {type: array, items: {$ref: node}}}
        checks:
          c: {schema: forest, summary: {deep: "sum(c.size for a in doc for b in a.kids or [] for c in b.kids or [])"}}
    """)
    forest = [{"size": 1, "kids": [{"size": 2, "kids": [{"size": 4}]}]}]
    assert pack.checks["c"](forest).summary == {"deep": 4}
    forest[0]["kids"][0]["size"] = "big"
    assert [
        error.json_path for error in jsonschema.Draft202012Validator(pack.schemas["forest"]).iter_errors(forest)
    ] == ["$[0].kids[0].size"]


@pytest.mark.parametrize("more", [{}, {"maxItems": 5, "uniqueItems": True}, {"contains": {"type": "string"}}])
def test_a_long_list_has_each_of_its_problems_once(more):
    schema, items = Schema({"type": "array", "items": {"maximum": 10}, **more}), [1] * 2500
    items[0] = items[1000] = items[2499] = 11
    found = sorted((problem.path, problem.keyword) for problem in schema.problems(items))
    assert found == [*(((), keyword) for keyword in more), *(((at,), "maximum") for at in (0, 1000, 2499))]
