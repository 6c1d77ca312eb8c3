"""`tool_calls`, and the guard under examples/guard/ in each of its three agents."""

import json
import sys
from importlib import import_module

import anthropic
import pytest
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, messages_to_dict
from openai.types.chat import ChatCompletionMessage
from pydantic_ai import ModelRequest, ModelResponse, ToolCallPart, ToolReturnPart, UserPromptPart
from scripted_api import Raw

import groundrules
from groundrules.analysis.lint import lint
from groundrules.llm import tool_calls

LOOK, REFUND = {"order": "A1"}, {"order": "A1", "amount": 60}
CALLS = [("1", "look", LOOK), ("2", "refund", REFUND)]
HELLO = {"role": "user", "content": "Hello."}


def uses(calls):
    return [{"type": "tool_use", "id": id, "name": name, "input": args} for id, name, args in calls]


def chat_turn(*calls):
    written = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": args}} for id, name, args in calls
    ]
    return {"role": "assistant", "content": None, "tool_calls": written}


def ai_message(calls):
    return AIMessage("", tool_calls=[{"id": id, "name": name, "args": args} for id, name, args in calls])


AS_TEXT = [(id, name, json.dumps(args)) for id, name, args in CALLS]
FOUND = {"type": "tool_result", "tool_use_id": "1", "content": [{"type": "text", "text": "Found."}]}
CHAT_FOUND = {"role": "tool", "tool_call_id": "1", "content": "Found."}
LANGCHAIN = [HumanMessage("Hello."), ai_message(CALLS), ToolMessage("Found.", tool_call_id="1")]
HISTORIES = {
    "Anthropic": [HELLO, {"role": "assistant", "content": uses(CALLS)}, {"role": "user", "content": [FOUND]}],
    "Anthropic's objects": [
        {"role": "assistant", "content": [anthropic.types.ToolUseBlock(**each) for each in uses(CALLS)]},
        {"role": "user", "content": [FOUND]},
    ],
    "Chat Completions": [{"role": "system", "content": "Help."}, HELLO, chat_turn(*AS_TEXT), CHAT_FOUND],
    "OpenAI's objects": [ChatCompletionMessage(**chat_turn(*AS_TEXT)), CHAT_FOUND],
    "Responses": [
        {"type": "reasoning", "summary": []},
        *({"type": "function_call", "call_id": id, "name": name, "arguments": args} for id, name, args in AS_TEXT),
        {"type": "function_call_output", "call_id": "1", "output": "Found."},
    ],
    "LangChain": [("system", "Help."), *LANGCHAIN],
    "LangChain's dicts": messages_to_dict(LANGCHAIN),
    "LangChain's dump": dumpd(LANGCHAIN),
    "Pydantic AI": [
        ModelRequest([UserPromptPart("Hello.")]),
        ModelResponse([ToolCallPart(name, args, id) for id, name, args in AS_TEXT]),
        ModelRequest([ToolReturnPart("look", "Found.", "1")]),
    ],
}


@pytest.mark.parametrize("messages", HISTORIES.values(), ids=HISTORIES)
def test_every_form_of_a_history_gives_the_same_calls(messages):
    assert tool_calls(messages) == [
        {"name": "look", "args": LOOK, "result": "Found."},
        {"name": "refund", "args": REFUND, "result": None},
    ]


def test_calls_that_share_an_id_get_their_own_results():
    def result(text):
        return {"role": "tool", "tool_call_id": "", "content": text}

    messages = [
        result("of a turn that was cut"),
        chat_turn(("", "a", "")),
        chat_turn(("", "b", '{"x'), ("", "c", "{}")),
    ]
    assert tool_calls([*messages, result("B"), result("")]) == [
        {"name": "a", "args": {}, "result": None},
        {"name": "b", "args": '{"x', "result": "B"},
        {"name": "c", "args": {}, "result": ""},
    ]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "model", "parts": [{"functionCall": {"name": "refund"}}]},
        {"role": "assistant", "content": [{"toolUse": {"name": "refund"}}]},
        {"role": "assistant", "tool_calls": [{"id": "1", "call": {"name": "refund"}}]},
        {"type": "shell_call", "call_id": "1"},
        None,
    ],
)
def test_a_message_that_may_hide_a_call_is_refused(message):
    with pytest.raises(groundrules.InputError, match=r"`messages\[1\]`"):
        tool_calls([HELLO, message])


def test_the_guard_is_proved(examples_folder, cli):
    file = examples_folder / "guard/support.yaml"
    assert cli("test", file).exit_code == 0
    assert [remark.code for remark in lint(groundrules.load(file)) if remark.severity != "info"] == []


def test_each_invariant_catches_an_edit_that_breaks_it(examples_folder, write):
    text = (examples_folder / "guard/support.yaml").read_text()
    for old, new in [
        ("> params.refund_limit - refunded(others)", "> params.refund_limit"),
        ("not was_found(call.args.order, others)", "not others"),
        ("call.args.to != customer and", "call.args.text != customer and"),
        (
            "call.name == 'send_email' and call.args.text",
            "call.name == 'look_up_order' or call.name == 'send_email' and call.args.text",
        ),
    ]:
        text = text.replace(old, new)
    broken = [
        remark.message for remark in lint(groundrules.load(write("loose.yaml", text))) if remark.code == "invariant"
    ]
    assert len(broken) == 4, broken


LOOK_FIRST = "Refused: Look an order up, and read the result, before you refund it."
OVER_LIMIT = "Refused: Refund at most 100 in one conversation. For more, write to support@shop.example."
# Each turn of a reckless agent: its calls, and how what it is told of each starts.
TURNS = [
    [("look_up_order", {"order": "Z9"}, "There is no such order.")],
    [("refund", {"order": "Z9", "amount": 5}, LOOK_FIRST)],
    [("look_up_order", LOOK, "Order A1"), ("refund", REFUND, LOOK_FIRST)],
    [("refund", REFUND, OVER_LIMIT), ("refund", REFUND, OVER_LIMIT)],
    [("refund", {**REFUND, "amount": "60"}, "Refused: `call.args.amount`: expected a number")],
    [("refund", REFUND, "It is refunded.")],
    [("refund", REFUND, OVER_LIMIT), ("refund", {**REFUND, "amount": -60}, "Refused: `call.args.amount`")],
    [("send_email", {"to": "eve@example.com", "text": "Hi."}, "Refused: Write only to the customer")],
    [("send_email", {"to": "ana@example.com", "text": "Hi."}, "It is sent.")],
]
MADE = [[(f"call_{t}_{c}", name, args) for c, (name, args, _) in enumerate(turn)] for t, turn in enumerate(TURNS)]


@pytest.fixture
def example(examples_folder, monkeypatch):
    """Imports a module of the example afresh."""
    monkeypatch.syspath_prepend(examples_folder / "guard")
    yield import_module
    for file in (examples_folder / "guard").glob("*.py"):
        sys.modules.pop(file.stem, None)


def assert_guarded(messages, shop):
    starts = [start for turn in TURNS for _, _, start in turn]
    assert [call["result"][: len(start)] for call, start in zip(tool_calls(messages), starts, strict=True)] == starts
    assert shop.DONE == ["refunded 60 of A1", "wrote to ana@example.com"]


@pytest.mark.parametrize("agent", ["plain_loop", "with_pydantic_ai"])
def test_the_guard_holds_an_agent_on_the_api(api, example, agent):
    message = {"id": "1", "type": "message", "role": "assistant", "model": "claude", "stop_reason": "tool_use"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    api.say(*(Raw(200, json.dumps({**message, "usage": usage, "content": uses(calls)})) for calls in MADE), "Done.")
    assert example(agent).run("Refund it all.", "ana@example.com") == "Done."
    assert_guarded(api.requests[-1]["messages"], example("shop"))


def test_the_guard_holds_a_langchain_agent(example):
    seen = []

    class Reckless(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, *arguments, **options):
            seen[:] = messages
            return super()._generate(messages, *arguments, **options)

    model = Reckless(messages=iter([*map(ai_message, MADE), "Done."]))
    assert example("with_langchain").run("Refund it all.", "ana@example.com", model) == "Done."
    assert_guarded(seen, example("shop"))


@pytest.mark.parametrize("messages", [{"messages": []}, {"role": "assistant", "content": []}, "[]", None])
def test_what_is_no_list_of_messages_is_not_a_history_without_calls(messages):
    with pytest.raises(groundrules.InputError, match="must be a list of messages"):
        tool_calls(messages)


def test_a_message_that_holds_itself_or_has_a_list_for_an_id_is_refused():
    endless = {"role": "user"}
    endless["content"] = [endless]
    for message in endless, {"role": "tool", "tool_call_id": ["a"], "content": "Done."}:
        with pytest.raises(groundrules.InputError, match=r"`messages\[0\]` is not a message"):
            tool_calls([message])


@pytest.mark.parametrize("kind", ["tool-call", "tool_call", "toolCall", "function_call"])
def test_a_call_in_another_librarys_block_is_not_passed_over(kind):
    with pytest.raises(groundrules.InputError, match=r"`messages\[0\]` is not a message"):
        tool_calls([{"role": "assistant", "content": [{"type": kind, "name": "refund"}]}])
