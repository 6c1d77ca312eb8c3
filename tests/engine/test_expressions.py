import pytest

import groundrules
from groundrules.documents.values import identity

THING = {
    "type": "object",
    "required": ["n", "name", "tags", "colour", "shape", "anything"],
    "properties": {
        "n": {"type": "integer"},
        "name": {"type": "string"},
        "score": {"type": ["number", "null"]},
        "items": {"type": "string"},
        "at": {"type": "string", "format": "date-time"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "colour": {"enum": ["red", "green"]},
        "prices": {"type": "object", "additionalProperties": {"type": "number"}},
        "rows": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["k"],
                "properties": {"k": {"type": "string"}, "v": {"type": "number"}},
            },
        },
        "shape": {
            "anyOf": [
                {
                    "type": "object",
                    "required": ["kind", "r"],
                    "properties": {"kind": {"const": "circle"}, "r": {"type": "number"}},
                },
                {"type": "object", "required": ["kind"], "properties": {"kind": {"const": "dot"}}},
            ]
        },
        "anything": {},
    },
}
X = {
    "n": 7,
    "name": "Ada",
    "items": "key",
    "at": "2026-01-05T01:00:00+02:00",
    "tags": ["a", "b", "a"],
    "colour": "red",
    "prices": {"tea": 2.5},
    "rows": [{"k": "p", "v": 2}, {"k": "q"}, {"k": "p", "v": 1}],
    "shape": {"kind": "circle", "r": 2},
    "anything": True,
}


def pack(expression):
    return {
        "params": {"limit": 5, "cap": None, "weights": {"red": 1, "green": 2}},
        "define": {"scored(t)": "t.score is not None", "twice(v)": "v + v", "cap": "params.limit * 2"},
        "decisions": {
            "d": {
                "inputs": {"x": THING},
                "outputs": {"v": {}},
                "rules": [{"id": "r", "then": {"v": f"${{{expression}}}"}}],
            }
        },
    }


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("x.n // 2 + x.n % 2 - -1", 5),
        ("x.n / 2", 3.5),
        ("1 < x.n <= 7", True),
        ("x.items", "key"),
        ("x.score", None),
        ("params.cap is not None and x.n > params.cap", False),
        ("x.score is not None and x.score > 3", False),
        ("x.score is None or x.score > 3", True),
        ("scored(x) and x.score > 3", False),
        ("(x.score or 0) + 1", 1),
        ("0 if not x.score else x.score * 2", 0),
        ("x.shape.r if x.shape.kind == 'circle' else 0", 2),
        ("x.shape.kind != 'dot' and x.shape.r > 1", True),
        ("is_number(x.anything) and x.anything > 0", False),
        ("x.anything == 1", False),
        ("x.anything in [1, 'a']", False),
        ("[x.anything] == [1]", False),
        ("x.n == 7.0", True),
        ("x.colour in {'red'}", True),
        ("params.weights[x.colour] + cap", 11),
        ("(x.prices or {})['coffee']", None),
        ("x.prices is not None and x.name in x.prices and x.prices[x.name] > 1", False),
        ("twice(twice(x.n + 1))", 32),
        ("twice(x.name) + twice('!')", "AdaAda!!"),
        ("x.tags[1:] + [x.tags[-1]]", ["b", "a", "a"]),
        ("sum(r.v for r in x.rows or [] if r.v is not None)", 3),
        ("[r.v + 1 for r in [r for r in x.rows or [] if r.v is not None]]", [3, 2]),
        ("[[a.v, b.v] for a, b in pairs(x.rows or [], by=['k'])]", [[2, 1]]),
        ("pairs(x.tags)", [["a", "b"], ["a", "a"], ["b", "a"]]),
        ("[len(g) for g in group(x.rows or [], by=['k'])]", [2, 1]),
        ("[r.k for r in sorted(x.rows or [], by=['-k'])]", ["q", "p", "p"]),
        ("max(x.rows or [], by=['k']).k", "q"),
        ("[min(x.n, 3), max([], default=None), first(x.tags), last([])]", [3, None, "a", None]),
        ("{t: i for i, t in enumerate(x.tags)}", {"a": 2, "b": 1}),
        ("[counts(x.tags), unique(x.tags), unique([1, True, 1.0])]", [{"a": 2, "b": 1}, ["a", "b"], [1, True]]),
        ("[round(2.675, 2), round(2.5), abs(-2), int('3'), str([1])]", [2.68, 3, 2, 3, "[1]"]),
        ("join(split(upper(strip(' a b '))), '-')", "A-B"),
        (r"[matches(x.name, '^A\w'), find('a12', '(\d)\d'), find_all('a1b2', '\d')]", [True, "1", ["1", "2"]]),
        (
            "[days_between('2026-02-27', '2026-03-01'), add_days('2026-02-28', 1), weekday('2026-01-05')]",
            [2, "2026-03-01", 1],
        ),
        ("x.at is not None and x.at < '2026-01-05T00:00:00Z'", True),
        ("""'"); import os #' + x.name""", '"); import os #Ada'),
    ],
)
def test_value(load, expression, value):
    result = load(pack(expression)).decisions["d"](x=X).out["v"]
    assert identity(result) == identity(value)


@pytest.mark.parametrize(
    ("expression", "marked", "message", "help"),
    [
        ("x.nme", "x.nme", "`x` has no field `nme`", "did you mean `name`?"),
        ("name", "name", "unknown name `name`", "did you mean `x.name`?"),
        ("lenn(x.tags)", "lenn(x.tags)", "unknown function `lenn`", "did you mean `len`?"),
        ("params.limt", "params.limt", "`params` has no field `limt`", "did you mean `limit`?"),
        ("x.colour == 'gren'", "'gren'", "`gren` is not a value that this can have", "did you mean `green`?"),
        ("x.colour in ['red', 'Green']", "['red', 'Green']", "`Green` is not a value", "did you mean `green`?"),
        ("x.name == 3", "x.name == 3", "this compares a string with a number", None),
        ("x.name > 3", "x.name > 3", "`>` is between a string and a number", None),
        ("x.score > 3", "x.score", "`x.score` may be absent or null here", "guard it: `x.score is not None and …`"),
        ("x.score is not None or x.score > 3", "x.score", "`x.score` is null, but `>` needs", None),
        ("x.shape.r > 1", "x.shape.r", "`x.shape.r` may be any JSON value", "give it a `type`"),
        ("[r for r in x.rows]", "x.rows", "`x.rows` may be absent or null here", "write `x.rows or []`"),
        ("lower(x.items)", "x.items", "`x.items` may be absent or null, in a call to `lower`", "guard it"),
        ("sorted(x.rows or [], by=['v'])", "['v']", "`sorted` orders numbers or strings, but the field `v` is", None),
        ("pairs(x.rows or [], by=['kk'])", "['kk']", "an item has no field `kk`", "did you mean `k`?"),
        ("matches(x.name, '(?=a)')", "'(?=a)'", "invalid pattern", "patterns have no lookaround"),
        ("x.n == true", "true", "unknown name `true`", "write `True`"),
        (
            "x.name.lower()",
            "x.name.lower()",
            "`.lower(…)` is a method",
            "call a function instead: `lower(x.name)`",
        ),
        ("x.__class__", "x.__class__", "`x` has no field `__class__`", "expected"),
        ("__import__('os')", "__import__('os')", "unknown function `__import__`", "give your own"),
        ("9 ** 9", "9 ** 9", "`9 ** 9` is not allowed", None),
        ("x.tags * 9", "x.tags", "`x.tags` is a list, but `*` needs a number", None),
        ("'%9999999d' % 1", "'%9999999d'", "`'%9999999d'` is a string, but `%` needs a number", None),
        ("(lambda: 1)", "lambda: 1", "`lambda: 1` is not allowed", "name it under `define`"),
        ("twice(1, 2)", "twice(1, 2)", "`twice` takes `v`", None),
        ("d(x=x)", "d(x=x)", "the decision `d` calls itself", "a decision cannot be recursive"),
    ],
)
def test_fault(write, expression, marked, message, help):
    with pytest.raises(groundrules.PackError) as raised:
        groundrules.load(write("pack.yaml", {"format": 1, "pack": "p", "version": "1.0.0", **pack(expression)}))
    [fault] = raised.value.faults
    assert fault.message.startswith(message)
    assert fault.span.text == marked
    assert (fault.help or "").startswith(help) if help else fault.help is None


def test_a_fault_is_shown_with_its_line(faults):
    [fault] = faults("""
        decisions:
          d:
            inputs: {claim: {type: object, properties: {receipt: {type: boolean}}}}
            outputs: {}
            rules:
              - id: r
                when: >-
                  claim.receipt
                  or claim.reciept
                then: {}
    """)
    assert str(fault) == (
        "pack.yaml:12:14: error: `claim` has no field `reciept`\n"
        "   12 |           or claim.reciept\n"
        "      |              ^^^^^^^^^^^^^\n"
        "  help: did you mean `receipt`?"
    )


def test_defines_cannot_recurse_or_explode(faults):
    assert "refers to itself" in faults({"define": {"a(x)": "b(x)", "b(x)": "a(x)"}})[0].message
    doubling = {"f0(x)": "x", **{f"f{n}(x)": f"f{n - 1}(x) + f{n - 1}(x)" for n in range(1, 25)}}
    assert "10,000 nodes" in faults({**pack("f24(1)"), "define": doubling})[0].message
    assert "100 levels" in faults(pack("not " * 150 + "x.n"))[0].message


def test_values_cannot_be_doubled_without_end(load):
    lets = {"a0": "doc + doc", **{f"a{n}": f"a{n - 1} + a{n - 1}" for n in range(1, 60)}}
    for schema, doc, operator in [("string", "x" * 1000, "+"), ("integer", 3, "*")]:
        let = {name: text.replace("+", operator) for name, text in lets.items()}
        [finding] = load({"checks": {"c": {"schema": {"type": schema}, "let": let}}}).checks["c"](doc).findings
        assert finding.is_failure


def test_own_functions_are_typed_by_their_annotations(load, faults):
    def initial(name: str) -> str:
        return name[0]

    functions = {"initial": initial, "double": lambda n: n * 2}
    assert load(pack("[initial(x.name), double(x.n) > 13]"), functions=functions).decisions["d"](x=X).out["v"] == [
        "A",
        True,
    ]
    assert "where a string is needed" in faults(pack("initial(x.n)"), functions=functions)[0].message
    assert "between a string and a number" in faults(pack("initial(x.name) > 1"), functions=functions)[0].message
