import asyncio
import json
import sys
from dataclasses import replace
from datetime import date

import anthropic
import openai
import pydantic
import pytest
from meetings import INPUTS, RIGHT, actions, asked, asking_for, assert_all_right, model, outcomes, written
from scripted_api import KEY, Lost, Raw, Stop
from scripted_chat import SERVERS, chat_error

import groundrules
from groundrules import AskError, InputError
from groundrules.llm import Asker, Conversation, Usage
from groundrules.spec.roots import built_in_names

GPT = "openai:gpt"


@pytest.fixture
def ask(api, minutes):
    def ask(*replies, pack=minutes, prompt="actions", inputs=INPUTS, model=GPT, **options):
        api.say(*replies)
        try:
            return groundrules.ask(pack, prompt, inputs, model=model, **options)
        except AskError as error:
            return error

    return ask


def roles(request):
    return [message["role"] for message in request["messages"]]


@pytest.mark.parametrize("server", SERVERS)
def test_every_server_goes_through_the_same_repairs(ask, api, server):
    answer = ask(actions("Cy"), actions("Di"), RIGHT, model=f"{server}:small:1.7b")
    assert (answer.value, answer.usage, api.refusals) == (RIGHT, Usage(300, 60, 0, 21), [])
    first, soft, hard = api.requests
    assert (first["model"], "response_format" in first) == ("small:1.7b", True)
    assert (roles(soft), roles(hard)) == (["system", "user", "assistant", "user"], ["system", "user"])
    assert "An owner is one of the team" in soft["messages"][-1]["content"]


@pytest.mark.parametrize(("model", "field"), [("llama.cpp:small", "response_format"), ("qwen3:8b", "output_config")])
def test_a_prefix_is_a_providers_name_in_any_spelling(ask, api, model, field):
    assert (ask(RIGHT, model=model).value, field in api.requests[0]) == (RIGHT, True)


def test_a_client_names_its_provider_sync_or_async(ask, api, minutes):
    async def ask_async():
        async with openai.AsyncOpenAI() as client:
            return await groundrules.ask_async(minutes, "actions", INPUTS, client=client, model="gpt")

    with openai.OpenAI() as client:
        assert ask(RIGHT, RIGHT, client=client, model="gpt").value == asyncio.run(ask_async()).value == RIGHT
        assert api.requests[0] == api.requests[1]
        with pytest.raises(TypeError, match="takes an `AsyncOpenAI` client, not an `OpenAI`"):
            asyncio.run(groundrules.ask_async(minutes, "actions", INPUTS, client=client))
    with anthropic.Anthropic() as client, pytest.raises(TypeError, match="takes an `OpenAI` client"):
        ask(client=client)


def test_null_is_read_as_absent_only_where_it_stands_for_that(ask, load):
    def kind(name, note):
        return {"type": "object", "required": ["kind"], "properties": {"kind": {"const": name}, "note": {"type": note}}}

    given = asking_for(
        load, {"type": "array", "items": {"anyOf": [kind("a", "string"), kind("b", ["string", "null"])]}}
    )
    reply = [{"kind": "a", "note": None}, {"kind": "b", "note": None}]
    assert ask({"value": reply}, **given).value == ask(reply, **given).value == [{"kind": "a"}, reply[1]]
    no_owner = ask({"actions": [{"owner": None, "quote": "send", "days": None}]}, RIGHT).attempts[0].report
    assert [finding.pointer for finding in no_owner.findings] == ["/actions/0/owner"]


@pytest.mark.parametrize(
    ("reason", "outcome"),
    [
        ("length", "max_tokens"),
        ("refusal", "refusal"),
        ("content_filter", "refusal"),
        ("content_filter: RECITATION", "refusal"),
        ("tool_calls", "tool_use"),
        ("abort", "abort"),
    ],
)
def test_only_a_finished_reply_is_read(ask, reason, outcome):
    failure = ask(Stop(reason, json.dumps(RIGHT)))
    assert (failure.outcome, [each.report for each in failure.attempts]) == (outcome, [None])
    assert (json.dumps(RIGHT) in str(failure)) == (reason == "refusal")


def test_thinking_that_is_counted_only_in_the_total_is_output(minutes):
    conversation = Conversation(minutes, "actions", INPUTS, model="gemini:flash")
    choice = {"finish_reason": "stop", "message": {"role": "assistant", "content": json.dumps(RIGHT)}}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 40}
    conversation.receive({"choices": [choice], "usage": usage})
    assert conversation.answer().usage == Usage(10, 30)


@pytest.mark.parametrize(
    ("reply", "outcome", "message"),
    [
        (Raw(200, "<html></html>", "text/html"), "unavailable", "a page of HTML; check `OPENAI_BASE_URL`"),
        (Raw(200, '{"choices": []}'), "unavailable", "`choices` is not as in a message"),
        (Raw(200, '{"choices": [{"message": {"content": "{}"}}]}'), "unavailable", "`choices[0]` is not"),
        (chat_error(401, f"Incorrect API key: {KEY}"), "no_key", "key: [key]; set `OPENAI_API_KEY`"),
        (Raw(400, '[{"error": {"code": 400, "message": "API key not valid."}}]'), "no_key", "API key not valid."),
        (chat_error(429, "No quota.", "insufficient_quota"), "unavailable", "the account cannot make this call"),
        (chat_error(429, "Slow down: see the usage limits."), "unavailable", "try again later"),
        (chat_error(400, "Too long.", "context_length_exceeded"), "rejected", "Too long."),
        (Raw(404, '{"error": "no such model"}'), "unavailable", "status 404: no such model"),
    ],
)
def test_a_fault_of_the_service_is_named(ask, reply, outcome, message):
    with openai.OpenAI(max_retries=0) as client:
        failure = ask(reply, client=client)
    assert (failure.outcome, message in str(failure)) == (outcome, True), failure


def test_what_is_meant_for_openai_goes_to_no_other_server(ask, api, monkeypatch):
    monkeypatch.delenv("VLLM_API_KEY")
    monkeypatch.setenv("OPENAI_ORG_ID", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: Bearer private")
    assert ask(model="vllm:small").outcome == "no_key"
    assert [value for value in api.last_headers.values() if "private" in value or KEY in value] == []


def test_a_missing_package_is_named(ask, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert "pip install 'groundrules[openai]'" in str(ask())


@pytest.mark.parametrize(
    ("server", "sent"),
    [("llamacpp", {"grammar": "G"}), ("vllm", {"structured_outputs": {"grammar": "G"}}), ("ollama", None)],
)
def test_a_grammar_takes_the_place_of_the_schema_where_there_is_a_field_for_it(minutes, server, sent):
    conversation = Conversation(minutes, "actions", INPUTS, model=f"{server}:small")
    conversation.follow(replace(conversation.call, framing=replace(conversation.call.framing, grammar="G")))
    assert (conversation.request.get("extra_body"), "response_format" in conversation.request) == (sent, not sent)


@pytest.mark.parametrize("name", built_in_names())
def test_openai_takes_every_built_in_prompt_with_its_schema(ask, api, name):
    pack = groundrules.load(name)
    with openai.OpenAI() as client:
        for prompt, spec in pack.content.spec.prompts.items():
            ask(Stop("refusal"), pack=pack, prompt=prompt, inputs=spec.examples[0].given, client=client)
            is_prose = not spec.reply or (name, prompt) == ("grounding", "answer")
            assert ("response_format" in api.requests[-1]) != is_prose
    assert (len(api.requests), api.refusals) == (len(pack.prompts), [])


class Action(pydantic.BaseModel):
    owner: str
    quote: str
    days: int | None = None

    @pydantic.field_validator("owner")
    @classmethod
    def is_here(cls, owner):
        if owner == "Bo":
            raise ValueError("Bo is on leave")
        return owner


class Minutes(pydantic.BaseModel):
    actions: list[Action]


@pytest.mark.parametrize("model", [GPT, "claude"])
def test_an_output_type_judges_beside_the_rules_and_gives_the_value(ask, api, model):
    answer = ask(actions("Bo", "Cy"), RIGHT, output=Minutes, model=model)
    assert answer.value == Minutes(actions=[Action(owner="Ana", quote="send the budget")])
    assert [each.pointer for each in answer.attempts[0].report.errors] == ["/actions/1/owner", "/actions/0/owner"]
    assert "Bo is on leave" in api.requests[1]["messages"][-1]["content"]


def test_an_output_type_is_the_schema_of_a_prompt_that_has_none(ask, api, load):
    class Deadline(pydantic.BaseModel, strict=True):
        day: date
        hour: int = 9

    answer = ask({"hour": 1}, {"day": "2027-01-04", "hour": None}, output=Deadline, **asking_for(load))
    assert answer.value == Deadline(day=date(2027, 1, 4))
    assert api.requests[0]["response_format"]["json_schema"]["schema"]["required"] == ["day", "hour"]
    assert "`day`: Field required" in api.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize("model", [GPT, "claude"])
def test_earlier_turns_come_first_and_outlast_a_hard_repair(ask, api, model):
    earlier = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello to you."}]
    assert ask(actions("Cy"), actions("Cy"), RIGHT, messages=earlier, model=model).value == RIGHT
    turns = [[each for each in request["messages"] if each["role"] != "system"] for request in api.requests]
    assert ([each[:2] for each in turns], [len(each) for each in turns]) == ([earlier] * 3, [3, 5, 3])


def test_an_earlier_turn_may_be_the_sdks_own_and_loses_its_thinking(ask, api):
    hello = {"role": "user", "content": "Hello."}
    api.say("Hello to you.")
    with anthropic.Anthropic() as client:
        reply = client.messages.create(model="claude", max_tokens=9, messages=[hello])
    assert ask(RIGHT, model="claude", messages=[hello, {"role": "assistant", "content": reply.content}]).value == RIGHT
    assert api.requests[1]["messages"][1]["content"] == [{"type": "text", "text": "Hello to you."}]


def test_settings_go_with_every_call_and_beside_the_schema(ask, api):
    ask("No.", RIGHT, model="llamacpp:small", settings={"temperature": 0, "extra_body": {"top_k": 1}, "timeout": 9})
    assert [(each["temperature"], each["top_k"]) for each in api.requests] == [(0, 1)] * 2
    ask(RIGHT, model="claude", settings={"output_config": {"effort": "low"}})
    assert api.requests[-1]["output_config"].keys() == {"format", "effort"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": {"stream": True}}, "cannot hold `stream`"),
        ({"settings": {"extra_body": {"model": "other"}}}, "cannot hold `model`"),
        ({"settings": {"output_config": {"format": None}}, "model": "claude"}, "cannot hold `format`"),
        ({"messages": ["Hello."]}, r"`messages\[0\]`: expected an object"),
        ({"messages": [object()]}, "is not a JSON value"),
    ],
)
def test_bad_settings_and_messages_cost_nothing(ask, api, options, message):
    with pytest.raises(InputError, match=message):
        ask(**options)
    assert api.requests == []


def test_the_journal_serves_chat_completions(api, cli, command):
    api.model = model(task1=["No."], task2=[Stop("length", "{")])
    for limit, status in (50, 1), (50, 1), (500, 0):
        assert cli(*command, "--model", GPT, "--max-tokens", limit).exit_code == status
    assert asked(api) == [0, 1, 1, 2, 2, 3, 4]
    assert_all_right()


def test_what_fails_in_an_openai_batch_goes_round_again(api, cli, command):
    api.model = model(
        task0=["No."], task1=[Lost("expired"), "No."], task2=[Lost("canceled")], task3=[chat_error(500, "x")]
    )
    assert cli(*command, "--model", GPT, "--batch").exit_code == 0
    assert_all_right()
    assert [len(batch["results"]) for batch in api.batches.values()] == [5, 4, 1]
    assert [row["attempts"][0]["outcome"] for row in written()] == [
        "failed",
        "expired",
        "canceled",
        "errored",
        "passed",
    ]


def test_an_openai_batch_is_picked_up_again_unless_it_failed_or_is_gone(api, cli, command):
    failed = {"status": "failed", "errors": {"data": [{"code": "token_limit_exceeded", "message": "Too many."}]}}
    short = {"status": "completed", "request_counts": {"completed": 5}}
    polls = [Raw(404, "<html></html>", "text/html"), short, failed, chat_error(404, "No such batch.")]
    api.on_poll = lambda batch: polls.pop(0) if polls else None
    runs = [(cli(*command, "--model", GPT, "--batch"), len(api.batches)) for _ in range(4)]
    assert [(run.exit_code, batches) for run, batches in runs] == [(2, 1), (2, 1), (2, 1), (0, 3)]
    assert "it lacks 5 results" in runs[1][0].stderr and "Too many." in runs[2][0].stderr
    assert outcomes() == ["passed"] * 5


def test_a_result_that_is_no_message_is_asked_for_again(api, cli, command):
    api.on_submit = lambda batch: api.chat.files["file-2"][-1]["response"].update(body={"choices": []})
    assert (cli(*command, "--model", GPT, "--batch").exit_code, written()[0]["attempts"][0]["outcome"]) == (
        0,
        "errored",
    )


def test_a_server_with_no_batches_says_so(api, cli, command):
    result = cli(*command, "--model", "ollama:small", "--batch")
    assert (result.exit_code, api.requests) == (2, [])
    assert "`ollama:` models cannot be asked in batches" in result.stderr


def test_a_timeout_may_be_the_sdks_own(api, minutes):
    api.model = lambda request: RIGHT
    for batch in (False, True):
        with Asker(model=GPT, settings={"timeout": openai.Timeout(30, connect=5)}, batch=batch) as asker:
            assert [answer.value for _, answer in asker.each(minutes, "actions", [INPUTS])] == [RIGHT]


@pytest.mark.parametrize(("code", "outcome"), [(400, "rejected"), (502, "unavailable"), (None, "unavailable")])
def test_an_error_that_comes_with_status_200_keeps_its_words(ask, code, outcome):
    error = ask(Raw(200, json.dumps({"error": {"code": code, "message": f"No route for {KEY}"}})))
    assert (error.outcome, "No route for [key]" in str(error)) == (outcome, True)


def test_a_password_in_the_address_is_hidden_like_a_key(ask, api, monkeypatch):
    monkeypatch.setenv("VLLM_BASE_URL", api.url.replace("//", "//ana:sesame@") + "/vllm/v1")
    assert "invalid key Basic [key];" in str(ask(model="vllm:small"))


@pytest.mark.parametrize(
    "refusals", [[Raw(413, "<html>Too large</html>", "text/html")], [chat_error(500, "Failed to parse grammar")] * 3]
)
def test_a_held_call_whose_grammar_is_too_large_or_fails_is_sent_free(ask, api, refusals):
    answer = ask(actions("Cy"), *refusals, RIGHT, model="llamacpp:small")
    assert (answer.value, answer.held) == (RIGHT, False)
    assert ["grammar" in request for request in api.requests[-2:]] == [True, False]
