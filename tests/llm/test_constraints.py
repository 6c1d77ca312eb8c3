import json

import pytest
from decoders import Decoder, pack_of
from jsonschema import Draft202012Validator
from meetings import INPUTS, RIGHT, actions
from scripted_chat import chat_error

import groundrules
from groundrules import InputError
from groundrules.llm import constraints

TEXT, NUMBER, WHOLE = {"type": "string"}, {"type": "number"}, {"type": "integer"}
TEXTS, MAYBE_TEXT = {"type": "array", "items": TEXT}, {"type": ["string", "null"]}
SLOTS = {"text": TEXT, "team": TEXTS}
GIVEN = {"text": "Ana pays 25 euros on Monday.", "team": ["Ana", "Bo"]}


def record(**fields):
    return {"type": "object", "required": list(fields), "properties": fields}


@pytest.fixture
def held(tmp_path):
    def held(schema, *rules, given=GIVEN, provider=None, **more):
        return constraints(pack_of(tmp_path, schema, rules, SLOTS, **more), "reply", given, provider=provider)

    return held


def policy(hold):
    return groundrules.load("repair", params={"hold": hold})


@pytest.mark.parametrize(
    ("field", "rule", "added"),
    [
        (TEXT, "doc.x in team", {"enum": ["Ana", "Bo"]}),
        (TEXT, "doc.x in [lower(name) for name in team]", {"enum": ["ana", "bo"]}),
        (TEXT, "any(doc.x == name for name in team)", {"enum": ["Ana", "Bo"]}),
        (TEXT, "doc.x not in team", {"not": {"enum": ["Ana", "Bo"]}}),
        (TEXT, "0 < len(doc.x) <= len(team)", {"minLength": 1, "maxLength": 2}),
        (TEXT, "matches(doc.x, '^A-[0-9]+$')", {"pattern": "^A-[0-9]+$"}),
        (TEXT, "starts_with(doc.x, 'a.b')", {"pattern": r"^a\.b"}),
        (WHOLE, "1 < doc.x < 7.5", {"minimum": 2, "maximum": 7}),
        (NUMBER, "doc.x > 0 and doc.x <= len(team) / 4", {"exclusiveMinimum": 0, "maximum": 0.5}),
        (TEXTS, "len(doc.x) < 3", {"maxItems": 2}),
        (TEXTS, "all(name in team for name in doc.x)", {"items": {**TEXT, "enum": ["Ana", "Bo"]}}),
        ({**TEXT, "enum": ["ANA", "CY", "Bo"]}, "lower(doc.x) in lower(text)", {"enum": ["ANA"]}),
    ],
)
def test_a_rule_becomes_the_keyword_that_says_it(held, field, rule, added):
    result = held(record(x=field), rule)
    assert (result.schema, result.rules, result.schema_rules) == (record(x=field | added), ("r1",), ("r1",))


@pytest.mark.parametrize(
    ("field", "rule", "admitted", "refused"),
    [
        (TEXT, "doc.x in text", ["", "na pay", "5 euros"], ["ana", "Ana euros"]),
        (TEXT, "appears(doc.x, text)", ["Ana", "25 euros", "Monday."], ["", " ", "na pay", "5 euros"]),
        (
            TEXT,
            "appears(doc.x, text) and len(doc.x) < 9 and matches(doc.x, '[0-9]')",
            ["pays 25"],
            ["Ana", "25 euros on"],
        ),
        (TEXT, "not strip(doc.x) or appears(doc.x, text)", ["", " ", "Ana pays"], ["Bo"]),
        (TEXT, "appears(doc.x, text) and strip(doc.x)", ["Ana pays"], ["", "Bo"]),
        (TEXT, "any(appears(doc.x, each) for each in team + [text])", ["Bo", "Ana pays"], ["Bo pays"]),
        (TEXT, r"matches(doc.x, '(?i)^(\\p{Greek}+ ?)+$')", ["αβ Γ"], ["", "ab"]),
        ({**TEXT, "format": "date"}, "doc.x < '2027-03-01'", ["2027-02-28"], ["2027-03-01", "2026-13-01", "1"]),
        (NUMBER, "-1.5 < doc.x <= 20 and doc.x != 0", [-1.49, 0.001, 20, 20.0], [-1.5, 0, -0.0, 20.01, 100]),
    ],
)
def test_the_grammar_holds_a_value_to_all_that_its_rules_say(held, field, rule, admitted, refused):
    result = held(record(x=field), rule)
    decoder = Decoder(result.grammar)
    assert (result.rules, [x for x in admitted + refused if decoder.admits({"x": x})]) == (("r1",), admitted)


def test_one_field_is_held_by_a_table_that_has_a_row_for_each_value_of_another(held):
    schema, kinds = record(kind={"enum": ["meal", "taxi"]}, by=TEXT), {"meal": {"by": ["Ana"]}, "taxi": {"by": ["Bo"]}}
    result = held(schema, "doc.by in params.kinds[doc.kind].by", params={"kinds": kinds})
    cases = [each["properties"] for each in result.schema["anyOf"]]
    assert [(each["kind"]["enum"], each["by"]["enum"]) for each in cases] == [(["meal"], ["Ana"]), (["taxi"], ["Bo"])]
    assert result.rules == ("r1",)


def test_a_null_that_a_guard_rules_out_is_not_compared(held):
    rule = "(doc.x is None or doc.x < 9) and (doc.x or 0) < 5"
    result = held(record(x={"type": ["integer", "null"]}), rule)
    validator = Draft202012Validator(result.schema)
    assert (result.rules, [x for x in (None, 0, 4, 5) if validator.is_valid({"x": x})]) == (("r1",), [None, 0, 4])


def test_one_field_is_held_by_the_value_of_another_through_a_decision(held):
    decision = {
        "inputs": {"kind": TEXT},
        "outputs": {"most": WHOLE},
        "rules": [{"id": "meal", "when": "kind == 'meal'", "then": {"most": 50}}],
        "otherwise": {"id": "other", "then": {"most": 200}},
    }
    schema = record(kind={"enum": ["meal", "hotel", "train"]}, amount=WHOLE)
    result = held(schema, "doc.amount <= limit(kind=doc.kind).out.most", decisions={"limit": decision})
    cases = [each["properties"] for each in result.schema["anyOf"]]
    assert [(each["kind"]["enum"], each["amount"]["maximum"]) for each in cases] == [
        (["hotel", "train"], 200),
        (["meal"], 50),
    ]


@pytest.mark.parametrize(
    "rule",
    [
        {"require": "doc.x in team", "severity": "warning"},
        {"require": "doc.x != doc.y"},
        {"require": "not appears(doc.x, text)"},
        {"require": "doc.x != '' or True", "let": {"number": "int(doc.x)"}},
        {"require": "doc.x in []"},
    ],
    ids=["a warning", "two fields", "any spelling", "may fail", "nothing passes"],
)
def test_a_rule_that_cannot_be_enforced_is_left_to_the_check(held, rule):
    result = held(record(x=TEXT, y=TEXT), rule)
    assert (result.rules, Decoder(result.grammar).admits({"x": "Cy", "y": "Cy"})) == ((), True)


def test_the_part_of_a_rule_that_can_be_enforced_is(held):
    result = held(record(x=TEXT, y=TEXT), "doc.x != doc.y and doc.x in team")
    assert (result.rules, result.schema["properties"]["x"]["enum"]) == ((), ["Ana", "Bo"])


def test_a_function_of_the_user_is_never_called(tmp_path):
    def allowed() -> list[str]:
        pytest.fail("it may read a database, so its result is not known in advance")

    with pytest.raises(groundrules.PackError):
        pack_of(tmp_path, record(x=TEXT), ["doc.x in allowed()"], {})
    assert constraints(groundrules.load(tmp_path / "trial.yaml", functions={"allowed": allowed}), "reply").rules == ()


@pytest.mark.parametrize(
    ("schema", "rule", "abstention", "wrong", "rules"),
    [
        (record(x=MAYBE_TEXT), "doc.x is None or doc.x in team", {"x": None}, {"x": "Cy"}, ("r1",)),
        (record(x=MAYBE_TEXT), "doc.x in team", {"x": None}, {"x": "Cy"}, ()),
        ({"type": "object", "properties": {"x": TEXT}}, "doc.x in team", {}, {"x": "Cy"}, ()),
        (record(x=TEXTS), "len(doc.x) == 2", {"x": []}, {"x": ["a"]}, ()),
        (TEXTS, "all(x in team[:0] for x in doc)", [], ["Ana"], ("r1",)),
    ],
)
def test_a_way_to_abstain_stays_even_if_a_rule_forbids_it(held, schema, rule, abstention, wrong, rules):
    result = held(schema, rule)
    for admits in Decoder(result.grammar).admits, Draft202012Validator(result.schema).is_valid:
        assert (admits(abstention), admits(wrong), result.rules) == (True, False, rules)


def test_a_claim_can_always_be_inferred():
    decoder = Decoder(constraints(groundrules.load("grounding"), "claims", {"records": "It closes at six."}).grammar)
    claims = [{"provenance": "inferred"}, {"provenance": "observed", "quote": "at six"}, {"provenance": "observed"}]
    assert [decoder.admits({"claims": [{"claim": "So.", **each}]}) for each in claims] == [True, True, False]


def test_the_parts_of_a_schema_that_no_rule_reads_stay_open(held):
    schema = record(x=TEXT, any={}, map={"type": "object", "additionalProperties": WHOLE}, more={"$ref": "#"})
    schema["required"].remove("more")
    result, reply = held(schema, "doc.x in team"), {"x": "Bo", "any": [{"a": [1e-7, None]}], "map": {"é": 1}}
    for admits in Decoder(result.grammar).admits, Draft202012Validator(result.schema).is_valid:
        replies = [reply, {**reply, "more": {**reply, "x": "Cy"}}, {**reply, "map": {"a": "b"}}]
        assert list(map(admits, replies)) == [True, True, False]


@pytest.mark.parametrize(
    ("provider", "team", "rules"),
    [
        ("anthropic", ["Ana"], ("r1", "r3")),
        ("openai", ["Ana"], ("r1", "r2", "r3")),
        ("openai", ['An"a'], ("r2", "r3")),
        ("openai", list(map(str, range(1001))), ("r2", "r3")),
        ("gemini", list(map(str, range(101))), ("r2",)),
        ("ollama", ["Ana"], ("r1", "r3")),
        ("llamacpp", ["Ana"], ("r1", "r2", "r3", "r4")),
    ],
)
def test_a_provider_gets_the_rules_that_it_can_enforce(held, provider, team, rules):
    written = ["doc.a in team", "doc.b < 0.5", r"matches(doc.c, '^\\d+$')", "doc.d in text"]
    result = held(record(a=TEXT, b=NUMBER, c=TEXT, d=TEXT), *written, given={**GIVEN, "team": team}, provider=provider)
    assert (result.rules, result.grammar is not None) == (rules, provider == "llamacpp")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prompt": "action"}, "did you mean `actions`"),
        ({"inputs": {"notes": "x"}}, "missing input: `team`"),
        ({"provider": "opnai"}, "did you mean `openai`"),
    ],
)
def test_bad_arguments(minutes, arguments, message):
    with pytest.raises(InputError, match=message):
        constraints(minutes, **{"prompt": "actions", "inputs": INPUTS, **arguments})


@pytest.mark.parametrize("model", ["claude", "openai:gpt", "gemini:g", "vllm:v", "llamacpp:l", "ollama:o"])
@pytest.mark.parametrize(
    ("hold", "calls"), [("on_repair", [False, True]), ("always", [True] * 2), ("never", [False] * 2)]
)
def test_the_policy_says_which_calls_are_held_and_each_reply_is_still_checked(api, minutes, model, hold, calls):
    api.say(actions("Cy"), RIGHT)
    answer = groundrules.ask(minutes, "actions", INPUTS, model=model, policy=policy(hold))
    assert [(each.outcome, each.held) for each in answer.attempts] == [("failed", calls[0]), ("passed", calls[1])]
    assert (answer.value, answer.held, api.refusals) == (RIGHT, calls[1], [])
    assert ["Ana" in json.dumps({**each, "messages": None}) for each in api.requests] == calls


def test_a_call_is_not_held_if_the_provider_could_enforce_nothing_more(api, tmp_path):
    api.say({"x": "Cy"}, {"x": "Ana"})
    answer = groundrules.ask(pack_of(tmp_path, record(x=TEXT), ["doc.x in text"], SLOTS), "reply", GIVEN)
    assert (answer.held, api.requests[0]["output_config"]) == (False, api.requests[1]["output_config"])


def test_alternatives_at_the_root_are_wrapped_and_unwrapped(api, tmp_path):
    schema = {"type": "object", "required": ["sure"], "properties": {"sure": {"type": "boolean"}, "x": TEXT}}
    pack = pack_of(tmp_path, schema, [{"when": "doc.sure", "require": "doc.x in team"}], SLOTS)
    api.say({"value": {"sure": False, "x": None}})
    answer = groundrules.ask(pack, "reply", GIVEN, model="openai:gpt", policy=policy("always"))
    assert (answer.value, answer.held, api.refusals) == ({"sure": False}, True, [])


def test_a_grammar_that_is_refused_gives_way_to_the_plain_schema(api, minutes):
    api.say(chat_error(400, "Failed to parse grammar"), RIGHT)
    answer = groundrules.ask(minutes, "actions", INPUTS, model="llamacpp:l", policy=policy("always"))
    assert (answer.held, ["response_format" in each for each in api.requests]) == (False, [False, True])


def test_an_unknown_hold_is_refused_before_any_call(minutes):
    with pytest.raises(InputError, match="`sometimes`, and must be `on_repair`, `always` or `never`"):
        groundrules.ask(minutes, "actions", INPUTS, policy=policy("sometimes"))


def test_the_json_says_what_was_held(api, cli, examples_folder, write):
    api.say(actions("Cy"), RIGHT)
    result = cli("ask", examples_folder / "ask/minutes.yaml", write("in.jsonl", json.dumps(INPUTS)), "--format", "json")
    row = json.loads(result.stdout)
    assert (row["held"], [each["held"] for each in row["attempts"]]) == (True, [False, True])


def test_show_says_what_enforces_each_rule(cli, tmp_path):
    pack_of(tmp_path, record(x=TEXT, y=TEXT), ["doc.x in team", "appears(doc.y, text)", "doc.x != doc.y"], SLOTS)
    sections = map(json.loads, cli("show", tmp_path / "trial.yaml", "--format", "json").stdout.splitlines())
    [rows] = [section["rows"] for section in sections if section["title"] == "Check reply"]
    assert [row["enforced by"] for row in rows] == ["schema", "grammar", ""]


@pytest.mark.parametrize(
    ("schema", "rule", "reply"), [(TEXTS, "len(doc) < 2", ["Bo"]), ({"enum": [1, 2]}, "doc > 1", 2)]
)
def test_a_grammar_asks_for_a_reply_that_is_no_object_as_it_is(api, tmp_path, schema, rule, reply):
    api.say(json.dumps(reply))
    pack = pack_of(tmp_path, schema, [rule], SLOTS)
    assert groundrules.ask(pack, "reply", GIVEN, model="llamacpp:l", policy=policy("always")).value == reply
    assert Decoder(api.requests[0]["grammar"]).admits(reply)


def test_a_rule_that_fails_as_it_runs_is_not_steered_round(held):
    result = held(TEXTS, {"each": "x in doc", "require": "len(x) < 1 / (len(team) - 2)"})
    assert (result.rules, result.schema) == ((), TEXTS)


def test_a_long_text_does_not_overflow_the_stack_of_llguidance(held):
    text = " ".join(f"w{number}" for number in range(3000))
    decoder = Decoder(held(record(x=TEXT), "doc.x in text", given={**GIVEN, "text": text}).grammar)
    assert [decoder.admits({"x": x}) for x in (text[100:200], "w2999", "w1 w3")] == [True, True, False]
