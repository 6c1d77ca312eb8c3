"""Random rules against their constraints, in both directions, with llguidance and jsonschema as the judges."""

import json
from collections import Counter
from random import Random

import pytest
from decoders import Decoder, pack_of
from jsonschema import Draft202012Validator

import groundrules
from groundrules.llm import constraints

ITEM = {
    "type": "object",
    "required": ["kind", "name", "count"],
    "properties": {
        "kind": {"enum": ["a", "b", "c"]},
        "name": {"type": "string", "maxLength": 60},
        "count": {"type": "integer", "minimum": -20},
        "price": {"type": ["number", "null"]},
        "quote": {"type": ["string", "null"]},
        "tags": {"type": "array", "items": {"type": "string"}},
    },
}
SCHEMA = {
    "type": "object",
    "required": ["urgent", "items"],
    "properties": {"urgent": {"type": "boolean"}, "items": {"type": "array", "items": ITEM}},
}
SLOTS = {
    "text": {"type": "string"},
    "team": {"type": "array", "items": {"type": "string"}},
    "limit": {"type": "number"},
}
TEXT = 'Zoë said "no", twice.\nThe fee is $5 a day\\night; 12 left.'
NAMES = ["Ana", "Bo", "Zoë", 'O"Neil', "", " ", "ab-12", "AB-7", "a\nb", "😀", "said"]
QUOTES = [None, "", " ", "Zoë", 'said "no"', "twice.\nThe fee", "day\\night", "$5", "wic", "fee was", "12 left.", "2"]
NUMBERS = [-20, -3, -1, 0, 1, 2, 3, 9, 10, 11, 99, 100, 1000]
PRICES = [None, *NUMBERS, -2.5, -0.01, 0.01, 0.1, 2.49, 2.5, 2.51, 9.99, 10.0, 10.001]
PATTERNS = [
    r"^[A-Z]",
    r"^\w+-\d{1,2}$",
    r"(?i)^(ab|bo)",
    r"a$|^B",
    r"^([A-Za-z]+ ?)*$",
    r"^(a|nab|An)+$",
    r"\S",
    r"^.{2,3}$",
    r"\bsaid",
]

CONDITIONS = [
    "x.name in team",
    "x.name not in team",
    "x.name == {name!r}",
    "any(x.name == member for member in team)",
    "x.kind == {kind!r}",
    "upper(x.kind) in ['A', 'C']",
    "x.count {order} {number}",
    "x.count != {number}",
    "{number} {order} x.count",
    "x.count <= params.most[x.kind]",
    "x.name in params.kinds[x.kind].names",
    "x.count in [1, 2, 3]",
    "x.count {order} limit",
    "(x.price or 0) {order} limit",
    "(x.price is None or x.price {order} {price})",
    "(x.price is not None and x.price != {price})",
    "x.count > (x.price or 0)",
    "lower(x.name) != lower(x.quote or '')",
    "10 / x.count > 1",
    "len(x.name) {order} {size}",
    "x.name {order} {name!r}",
    "matches(x.name, {pattern!r})",
    "starts_with(x.name, 'A')",
    "ends_with(x.name, 'a')",
    "'o' in x.name",
    "strip(x.name)",
    "x.name in text",
    "x.quote",
    "(x.quote is None or appears(x.quote, text))",
    "quoted(x, text)",
    "strip(x.quote or '')",
    "(x.quote or '') in text",
    "len(x.tags or []) {order} {size}",
    "all(tag in team for tag in x.tags or [])",
    "'Bo' in (x.tags or [])",
    "not [tag for tag in x.tags or [] if len(tag) > 2]",
    "doc.urgent",
    "len(doc.items) {order} {size}",
]


def condition(random, depth):
    if depth and random.random() < 0.4:
        form = random.choice(["({} and {})", "({} or {})", "(not {} or {})"])
        return form.format(*(f"({condition(random, depth - 1)})" for _ in range(2)))
    choices = {"name": NAMES, "kind": "abc", "order": ["<", "<=", ">", ">="], "number": NUMBERS, "size": range(4)}
    choices |= {"price": PRICES[1:], "pattern": PATTERNS}
    return random.choice(CONDITIONS).format(**{name: random.choice(each) for name, each in choices.items()})


def random_pack(random, folder):
    rules = [
        {"each": random.choice(["x in doc.items", "x in rows"]), "require": condition(random, 2)}
        | ({"when": condition(random, 0)} if random.random() < 0.5 else {})
        for _ in range(random.randint(1, 3))
    ]
    return pack_of(
        folder,
        SCHEMA,
        rules,
        SLOTS,
        views={"rows": {"each": "item in doc.items", "fields": {name: f"item.{name}" for name in ITEM["properties"]}}},
        params={"most": {"a": 2, "b": 10, "c": 10}, "kinds": {kind: {"names": ["Bo", kind]} for kind in "abc"}},
        define={"quoted(x, source)": "x.quote is not None and appears(x.quote, source)"},
    )


def random_reply(random):
    def item():
        optional = {"price": PRICES, "quote": QUOTES, "tags": [[], ["Bo"], ["Ana", "Bo"], ["Bo", "x", "Zoë"]]}
        fields = {"kind": random.choice("abc"), "name": random.choice(NAMES), "count": random.choice(NUMBERS)}
        return fields | {name: random.choice(each) for name, each in optional.items() if random.random() < 0.7}

    return {"urgent": random.random() < 0.5, "items": [item() for _ in range(random.choice([0, 1, 1, 1, 1, 2, 3]))]}


def compare(check, held, replies, random, samples):
    """Returns how often each case came up."""
    decoder, validator, seen = Decoder(held.grammar), Draft202012Validator(held.schema), Counter()
    for reply in replies:
        broken = {finding.rule for finding in check(reply).errors}
        by_grammar = decoder.admits(reply, ensure_ascii=random.random() < 0.5, indent=random.choice([None, 2]))
        by_schema = validator.is_valid(reply)
        assert broken or (by_grammar and by_schema), reply
        assert not (by_grammar and broken & {*held.rules}), reply
        assert not (by_schema and broken & {*held.schema_rules}), reply
        seen.update(passed=int(not broken), refused=int(not by_grammar), refused_by_schema=int(not by_schema))
    for _ in range(samples):
        text = decoder.sample(random)
        assert not {finding.rule for finding in check(json.loads(text)).errors} & {*held.rules, "schema"}, text
    return seen


def trial(seed, folder):
    random = Random(seed)
    inputs = {"text": TEXT, "team": random.sample(NAMES, random.randint(0, 5)), "limit": random.choice(PRICES[1:])}
    try:
        pack = random_pack(random, folder)
    except groundrules.PackError:
        # A guard can make a later test one that is always false, which a pack may not have.
        return Counter()
    held, check = constraints(pack, "reply", inputs), pack.checks["reply"]
    seen = compare(check.bind(**inputs), held, [random_reply(random) for _ in range(40)], random, samples=4)
    return seen + Counter(rules=len(check.rules), enforced=len(held.rules))


def test_a_constraint_admits_what_passes_and_nothing_that_breaks_its_rules(tmp_path):
    seen = sum((trial(seed, tmp_path) for seed in range(20)), Counter())
    assert seen["enforced"] > seen["rules"] / 2 > 10
    assert min(seen["passed"], seen["refused"], seen["refused_by_schema"]) > 100


NOTICES = [
    {"id": "pool", "text": "The pool is non-refundable: 3-5 days, $1,200.50 (“net”).\nIt isn't free…"},
    {"id": 7, "text": "**Gym** opens at 6:30. 营业时间是六点。"},
]


@pytest.mark.parametrize("records", [NOTICES, NOTICES[0]["text"]], ids=["with ids", "one text"])
def test_the_same_holds_of_claims_about_documents(records):
    random, pack = Random(0), groundrules.load("grounding")
    words = ["The pool", "non-refundable", "refundable", "3-5 days", "5 days", "$1,200.50", "200", "(“net”).\nIt"]
    quotes = [None, "", " ", *words, "isn", "isn't free…", "opens at 6:30.", "营业时间", "The spa"]
    choices = {"provenance": ["observed", "inferred"], "quote": quotes, "source": [None, "", "pool", 7, "7", "spa"]}
    claims = [{"claim": "So.", **{name: random.choice(each) for name, each in choices.items()}} for _ in range(100)]
    held = constraints(pack, "claims", {"records": records})
    assert held.rules == ("ungrounded", "invented_quote", "uncited", "invented_citation", "citation_lacks_term")
    seen = compare(pack.checks["claims"].bind(records=records), held, [{"claims": [c]} for c in claims], random, 30)
    assert min(seen["passed"], seen["refused"]) > 10
