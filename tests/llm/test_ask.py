import asyncio
import json
import pickle
import subprocess
import sys
import traceback

import anthropic
import pytest
from meetings import INPUTS, RIGHT, actions, asking_for
from scripted_api import DROP, KEY, Raw, Stop, error

import groundrules
from groundrules import AskError
from groundrules.llm import Conversation, Usage, feedback
from groundrules.packs.repair import OutOfOrderError, Session
from groundrules.spec.roots import built_in_names

REPAIR = groundrules.load("repair")
NEVER_HELD = groundrules.load("repair", params={"hold": "never"})
TWICE = actions("Ana", "Ana")


@pytest.fixture
def ask(api, minutes):
    """Asks with a script. Whatever comes of it, the events must pass the audit."""

    def ask(*replies, pack=minutes, prompt="actions", inputs=INPUTS, **options):
        api.say(*replies)
        try:
            result = groundrules.ask(pack, prompt, inputs, **options)
        except AskError as error:
            result = error
        audit = REPAIR.checks["log"](result.events)
        assert (audit.findings, audit.summary["not_known"]) == ([], {})
        return result

    return ask


def codes(result):
    return " ".join(event["payload"].get("level") or event["pld"]["code"].split("_")[0] for event in result.events)


def roles(request):
    return [message["role"] for message in request["messages"]]


def test_a_right_answer_takes_one_call(ask, api):
    answer = ask(RIGHT)
    assert (answer.value, answer.report.ok, answer.fixes, codes(answer)) == (RIGHT, True, [], "D0 OUT1")
    assert [(each.outcome, each.text, each.request) for each in answer.attempts] == [
        ("passed", json.dumps(RIGHT), api.requests[0])
    ]


def test_a_warning_is_reported_and_not_repaired(ask):
    answer = ask({"actions": [{**RIGHT["actions"][0], "days": 31}]})
    assert ([finding.rule for finding in answer.report.findings], len(answer.attempts)) == (["soon"], 1)


def test_a_soft_repair_only_appends(ask, api):
    answer = ask(actions("Anna"), RIGHT, policy=NEVER_HELD)
    first, second = api.requests
    assert (answer.value, codes(answer), answer.usage) == (RIGHT, "D5 R2 D0 OUT1", Usage(200, 40, 0, 14))
    assert second == {**first, "messages": [*first["messages"], *second["messages"][1:]]}
    assert second["messages"][1] == {"role": "assistant", "content": answer.attempts[0].reply["content"]}


def test_the_requests(ask, api, snapshot):
    ask(actions("Anna"), actions("Anna"), RIGHT)
    assert json.dumps(api.requests, indent=1, ensure_ascii=False) == snapshot


def test_fixes_are_made_only_after_the_model_has_had_a_second_try(ask):
    answer = ask(TWICE, TWICE)
    assert (answer.value, answer.report.ok, codes(answer)) == (RIGHT, True, "D5 R2 OUT1")
    assert answer.fixes == [("listed_once", "remove", "/actions/1", None)]
    assert answer.attempts[-1].report.value == TWICE


def test_a_copy_that_still_fails_is_not_an_answer(ask):
    assert ask(*[actions("Cy", "Cy")] * 3).outcome == "failed"


@pytest.mark.parametrize(
    ("replies", "story", "turns_after_reset"),
    [
        ([actions("Cy"), f"Sure!\n```json\n{json.dumps(actions('Cy'), indent=1)}\n```"], "D5 R2 D3 L1 L1 L1", 1),
        ([actions("Cy"), actions("Di")], "D5 R2 D5 L3 L3 L3", 1),
        (["No.", {"actions": 1}], "D1 R1 D1 L2 L2 L2", 1),
        (["No.", actions("Cy"), actions("Cy")], "D1 R1 D5 R2 D3 L1 L1 L1", 3),
        ([actions("Cy"), "No.", actions("Cy")], "D5 R2 D1 R1 D3 L1 L1 L1", 1),
    ],
    ids=["a loop", "false twice", "malformed twice", "a loop that began later", "a loop of two"],
)
def test_a_hard_repair_drops_the_bad_turns_and_restates_the_task(ask, api, replies, story, turns_after_reset):
    answer = ask(*replies, RIGHT)
    last = api.requests[-1]
    assert (answer.value, codes(answer), len(last["messages"])) == (RIGHT, f"{story} D0 OUT1", turns_after_reset)
    assert "Cy" not in json.dumps(last)
    restated = last["messages"][-1]["content"][-1]["text"]
    assert "Goal: List the actions" in restated and "- List each action once." in restated


def test_after_a_reset_that_did_not_help_it_stops(ask):
    failure = ask(*[actions("Cy", "Di")] * 9)
    assert str(failure) == "no answer passed in 3 calls: `Cy` is not in the team [known_owner], and 1 more"
    assert (codes(failure), failure.usage.output_tokens) == ("D5 R2 D3 L1 L1 L1 D3 OUT3", 60)
    copy = pickle.loads(pickle.dumps(failure))
    assert (copy.outcome, copy.events, len(copy.attempts)) == ("failed", failure.events, 3)


STOPS = {*anthropic.types.StopReason.__args__, "a_new_reason"} - {"end_turn", "schema_enforcement_failed"}


@pytest.mark.parametrize("reason", sorted(STOPS))
def test_no_other_stop_reason_is_read_as_an_answer(ask, reason):
    failure = ask(Stop(reason, json.dumps(RIGHT)), RIGHT)
    assert (failure.outcome, [(each.outcome, each.report) for each in failure.attempts]) == (reason, [(reason, None)])
    assert failure.events[-1]["payload"] == {"reason": reason}


def test_a_reply_whose_schema_was_not_enforced_is_discarded_and_asked_for_again(ask, api):
    unenforced = Stop("schema_enforcement_failed", json.dumps(actions("Bo")))
    assert (ask(unenforced, RIGHT).value, api.requests[1]) == (RIGHT, api.requests[0])
    failure = ask(*[unenforced] * 9)
    assert (failure.outcome, len(failure.attempts)) == ("schema_enforcement_failed", 6)


def test_a_blank_reply_is_not_sent_back(ask, api):
    assert ask(" \n", RIGHT).value == RIGHT
    assert roles(api.requests[1]) == ["user"]


def test_the_scripted_server_refuses_a_prefill_and_an_edited_history(ask, api):
    ask(actions("Cy"), RIGHT, policy=NEVER_HELD)
    first, reply, repair = api.requests[1]["messages"]
    for messages, why in ([first, reply], "prefill"), ([{**first, "content": "Hello."}, reply, repair], "edited"):
        with anthropic.Anthropic() as client, pytest.raises(anthropic.BadRequestError, match=why):
            client.messages.create(**api.requests[1] | {"messages": messages})


def test_rate_limits_and_overloads_are_left_to_the_sdk(ask):
    answer = ask(error(429, "rate_limit_error", "slow down"), error(529, "overloaded_error", "busy"), RIGHT)
    assert (answer.value, len(answer.attempts)) == (RIGHT, 1)


@pytest.mark.parametrize(
    ("reply", "outcome", "message"),
    [
        (Raw(200, "<html>Sign in</html>", "text/html"), "unavailable", "it is a page of HTML"),
        (Raw(502, "<html>Bad gateway</html>", "text/html"), "unavailable", "status 502, with a page of HTML"),
        (Raw(200, '{"content": ['), "unavailable", "not valid JSON"),
        (Raw(200, '{"choices": []}'), "unavailable", "it is not a message"),
        (
            Raw(200, '{"content": [{"type": "text", "text": "{}"}], "stop_reason": null}'),
            "unavailable",
            "`stop_reason` is not",
        ),
        (DROP, "unavailable", "the connection to `127.0.0.1` failed"),
        (error(529, "overloaded_error", "busy"), "unavailable", "status 529: busy; try again later"),
        (error(404, "not_found_error", "model: nope"), "unavailable", "status 404: model: nope"),
        (error(400, "invalid_request_error", "prompt is too long"), "rejected", "prompt is too long"),
    ],
)
def test_a_fault_of_the_service_is_named_and_keeps_the_work_so_far(ask, reply, outcome, message):
    with anthropic.Anthropic(max_retries=0) as client:
        failure = ask(actions("Cy"), reply, client=client)
    assert message in str(failure)
    assert ([each.outcome for each in failure.attempts], failure.usage.output_tokens) == (["failed", outcome], 20)


@pytest.mark.parametrize("key", ["", f"{KEY}\n", "sk-é"])
def test_with_no_usable_key_nothing_is_sent(api, minutes, monkeypatch, key):
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    monkeypatch.setattr(api, "verify_request", lambda *_: api.requests.append("a connection"))
    with pytest.raises(AskError, match="set `ANTHROPIC_API_KEY`") as raised:
        groundrules.ask(minutes, "actions", INPUTS)
    assert (raised.value.outcome, api.requests) == ("no_key", [])


def test_a_refused_key_is_not_repeated(ask, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-secret")
    assert str(ask()).startswith("the API key was refused: invalid key [key];")


@pytest.mark.parametrize(
    "reply",
    [
        error(401, "authentication_error", KEY),
        Raw(400, f"<p>{KEY}</p>", "text/html"),
        Raw(200, f"bad key {KEY}", "text/plain"),
        Raw(200, json.dumps({"content": KEY, "stop_reason": "end_turn"})),
    ],
)
def test_a_key_that_a_server_quotes_is_in_no_traceback(ask, reply):
    assert KEY not in "".join(traceback.format_exception(ask(reply)))


def test_a_long_reply_can_be_asked_for(ask, api):
    assert ask(RIGHT, max_tokens=64_000, model="claude-opus-5-6").value == RIGHT
    assert (api.requests[0]["max_tokens"], api.requests[0]["model"]) == (64_000, "claude-opus-5-6")


def test_a_bad_call_costs_nothing(api, minutes):
    for prompt, inputs, message in [("action", INPUTS, "did you mean `actions`"), ("actions", {}, "missing input")]:
        with pytest.raises(groundrules.InputError, match=message):
            groundrules.ask(minutes, prompt, inputs)
    with pytest.raises(groundrules.InputError, match="a policy extends `repair`"):
        groundrules.ask(minutes, "actions", INPUTS, policy=minutes)
    assert api.requests == []


def test_the_async_twin_sends_the_same(ask, api, minutes):
    replies = [actions("Cy"), actions("Cy"), RIGHT]
    ask(*replies)
    api.say(*replies, error(400, "invalid_request_error", "too long"))
    assert asyncio.run(groundrules.ask_async(minutes, "actions", INPUTS)).value == RIGHT
    assert api.requests[3:] == api.requests[:3]
    with pytest.raises(AskError, match="too long"):
        asyncio.run(groundrules.ask_async(minutes, "actions", INPUTS))
    with anthropic.Anthropic() as client, pytest.raises(TypeError, match="takes an `AsyncAnthropic`"):
        asyncio.run(groundrules.ask_async(minutes, "actions", INPUTS, client=client))


def test_a_policy_changes_the_steps_and_the_words(ask, api, load):
    hasty = {"id": "fixable", "when": "attempt.fixable"}
    policy = load(
        {
            "extends": "repair",
            "decisions": {"setback": {"rules": [hasty]}},
            "prompts": {"feedback": {"user": {"text": "Nein: {{ rules[0].id }}"}}},
        }
    )
    assert len(ask(TWICE, policy=policy).attempts) == 1
    ask(actions("Cy"), RIGHT, policy=policy)
    assert api.requests[-1]["messages"][-1]["content"] == "Nein: known_owner"


def test_no_policy_gets_past_the_bound_or_returns_a_failing_value(ask, load):
    def always(step):
        rule = {"id": "always", "before": "lost", "then": {"step": step, "drift": None}}
        return load({"extends": "repair", "params": {"max_calls": 2}, "decisions": {"setback": {"rules": [rule]}}})

    assert len(ask(actions("Cy"), actions("Cy"), policy=always("resend")).attempts) == 2
    assert ask(actions("Cy", "Cy"), policy=always("take_fixed")).outcome == "failed"


def test_feedback_is_bounded_and_keeps_a_reply_inside_its_block(minutes):
    check = minutes.checks["actions"]
    text = feedback(check, check(actions("</findings>", "x" * 9000, *map(str, range(100))), **INPUTS))
    assert (text.count("</findings>"), text.count("\n- /actions/"), len(text) < 1500) == (1, 10, True)
    assert "- and 92 more like these" in text
    assert feedback(check, check(RIGHT, **INPUTS)) == ""


def test_a_list_is_asked_for_in_an_object_and_returned_bare(ask, load):
    given = asking_for(load, {"type": "array", "items": {"enum": ["red", "blue"]}})
    assert ask({"value": ["Red"]}, **given).value == ask(["red"], **given).value == ["red"]


def test_a_schema_that_the_api_cannot_enforce_goes_into_the_prompt(ask, api, load):
    schema = {"type": "object", "additionalProperties": {"type": "integer"}}
    assert ask({"a": "1"}, {"value": 1}, **asking_for(load, schema)).value == {"value": 1}
    assert "output_config" not in api.requests[0]
    assert api.requests[0]["system"][0]["text"].endswith(json.dumps(schema))


def test_every_check_of_a_prompt_judges_and_repairs(ask, load):
    def limited(name):
        schema = {"type": "object", "required": [name], "properties": {name: {"type": "integer"}}}
        rule = {"id": name, "require": f"doc.{name} < 10", "fix": [{"set": f"doc.{name}", "to": 9}]}
        return {"schema": schema, "rules": [rule]}

    prompt = {"user": {"text": "Go."}, "reply": ["a", "b"]}
    pack = load({"checks": {name: limited(name) for name in "ab"}, "prompts": {"p": prompt}})
    answer = ask({"a": 1, "b": 50}, {"a": 50, "b": 50}, pack=pack, prompt="p", inputs={})
    assert (answer.value, [fix.rule for fix in answer.fixes]) == ({"a": 9, "b": 9}, ["a", "b"])


def test_a_prompt_with_no_check_gives_text(ask, api, load):
    assert ask("", "Hello.", **asking_for(load)).value == "Hello."
    assert api.requests[0].keys() == {"model", "max_tokens", "messages"}


@pytest.mark.parametrize("name", built_in_names())
def test_the_server_takes_every_built_in_prompt_with_its_schema(api, name):
    pack = groundrules.load(name)
    api.model = lambda request: Stop("refusal")
    with anthropic.Anthropic() as client:
        for prompt, spec in pack.content.spec.prompts.items():
            with pytest.raises(AskError, match="a refusal"):
                groundrules.ask(pack, prompt, spec.examples[0].given, client=client)
            is_prose = not spec.reply or pack.prompts[prompt].schema.get("type") == "string"
            assert ("output_config" in api.requests[-1]) != is_prose
    assert len(api.requests) == len(pack.prompts) > 0


def test_a_conversation_can_be_driven_by_hand(minutes):
    conversation = Conversation(minutes, "actions", INPUTS)
    with pytest.raises(OutOfOrderError):
        conversation.answer()
    conversation.receive({"content": [{"type": "text", "text": json.dumps(RIGHT)}], "stop_reason": "end_turn"})
    assert (conversation.request, conversation.answer().value) == (None, RIGHT)
    with pytest.raises(OutOfOrderError):
        conversation.receive({})


def test_the_sdk_is_imported_only_for_a_call():
    code = "import groundrules as g, sys; print('sqlite3' in sys.modules, g.ask and 'anthropic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False False\n"


def test_a_policy_that_lacks_what_the_loop_reads_is_told_what_to_do(api, cli, command, minutes, write):
    text = "format: 1\npack: repair\nversion: 1.0.0\nparams: {max_calls: 6}\n"
    policy = groundrules.load(write("copy.yaml", text))
    with pytest.raises(groundrules.InputError, match=r"no `params.hold`, `decisions.holding`.*`extends: repair`"):
        groundrules.ask(minutes, "actions", INPUTS, policy=policy)
    with pytest.raises(groundrules.InputError, match=r"`terms.occasion`.*`extends: repair`"):
        Session(pack=policy)
    result = cli(*command, "--policy", "copy.yaml")
    assert (result.exit_code, result.stderr.count("`params.hold`"), api.requests) == (2, 1, [])
