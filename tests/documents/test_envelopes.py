"""Messages are built with the providers' own classes, which hold these tests to their real shapes."""

import io
import json

import pytest
from anthropic.types import Message
from anthropic.types.messages import MessageBatchIndividualResponse
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, message_to_dict
from langchain_core.outputs import ChatGeneration, Generation
from openai.types import ErrorObject
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

from groundrules import read_reply
from groundrules.documents.files import read_stream
from groundrules.engine.language.schema_types import schema_type
from groundrules.llm import Conversation

ANSWER, DRAFT = '{"pay": 5}', '{"pay": 0}'
PAY = {"type": "object", "properties": {"pay": {"type": "number"}}}


def text(words):
    return {"type": "text", "text": words}


def anthropic(*content, stop="end_turn"):
    usage = {"input_tokens": 1, "output_tokens": 1}
    return Message(id="m", type="message", role="assistant", model="m", content=content, stop_reason=stop, usage=usage)


def chat(content=None, stop="stop", choices=1, **more):
    choice = {"index": 0, "finish_reason": stop, "message": {"role": "assistant", "content": content, **more}}
    return ChatCompletion(id="c", object="chat.completion", created=0, model="m", choices=[choice] * choices)


def response(*output, status="completed", **more):
    tools = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    fields = {"id": "r", "object": "response", "created_at": 0, "model": "m", "output": output, "status": status}
    return Response(**fields, **tools, **more)


def said(words, kind="output_text", **more):
    part = {"type": kind, "text": words, "annotations": []} if kind == "output_text" else {"type": kind, kind: words}
    return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [part], **more}


def call(arguments):
    return {"id": "1", "type": "function", "function": {"name": "pay", "arguments": arguments}}


def batch_line(**result):
    return MessageBatchIndividualResponse(custom_id="a", result=result)


THINKING = {"type": "thinking", "thinking": DRAFT, "signature": "s"}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "pay", "input": {"pay": 5}}
SEARCH = [
    {"type": "server_tool_use", "id": "1", "name": "web_search", "input": {"query": "pay"}},
    {"type": "web_search_tool_result", "tool_use_id": "1", "content": []},
]
WEB_SEARCH = {"type": "web_search_call", "id": "1", "status": "completed", "action": {"type": "search", "query": "pay"}}
ERROR = ErrorObject(message="Busy", type="server_error").to_dict()
REASONING = {"type": "reasoning", "id": "1", "summary": [{"type": "summary_text", "text": DRAFT}]}


def read(value, schema=PAY, name="a.json", format=None):
    return list(read_stream(io.BytesIO(json.dumps(value).encode()), name, schema_type(schema), format))


def in_every_form(message):
    """The documents of a message as an object, and as each of the ways to save it."""
    saved = [message] if isinstance(message, dict) else [message.model_dump(mode="json")]
    if isinstance(message, AIMessage):
        saved += [dumpd(message), message_to_dict(message), message.model_dump(exclude_defaults=True)]
    elif hasattr(message, "to_dict"):
        saved.append(message.to_dict(mode="json"))
    files = (document for each in saved for name in ("a.json", "a.jsonl", "-") for document in read(each, name=name))
    return [read_reply(message), *files]


@pytest.mark.parametrize(
    "message",
    [
        anthropic(THINKING, text('{"pay"'), text(": 5}")),
        anthropic(text(f"I expect:\n{DRAFT}"), *SEARCH, text(ANSWER)),
        anthropic(text("I will record it."), TOOL_USE, stop="tool_use"),
        batch_line(type="succeeded", message=anthropic(text(ANSWER))),
        chat(f"<think>{DRAFT}</think>{ANSWER}"),
        chat(stop="tool_calls", tool_calls=[call(ANSWER)]),
        chat(stop="function_call", function_call=call(ANSWER)["function"]),
        chat(ANSWER).choices[0].message,
        chat(ANSWER).choices[0],
        {"model": "m", "message": {"role": "assistant", "content": ANSWER, "thinking": DRAFT}, "done": True},
        {"role": "assistant", "content": [text(ANSWER)]},
        {"id": "m", "role": "assistant", "content": [THINKING, text(ANSWER)], "usage": {}},
        response(said(ANSWER)).output[0],
        response(said(ANSWER)).output[0].content[0],
        anthropic(text(ANSWER)).content[0].model_dump(),
        {"custom_id": "a", "response": {"status_code": 200, "body": chat(ANSWER).to_dict()}, "error": None},
        response(REASONING, said(DRAFT), WEB_SEARCH, said(ANSWER)),
        response(said(DRAFT, phase="commentary"), said(ANSWER, phase="final_answer")),
        response({"type": "function_call", "call_id": "1", "name": "pay", "arguments": ANSWER}),
        {"model": "m", "created_at": "2031-05-02T08:30:00Z", "response": ANSWER, "done": True},
        {"choices": [{"message": {"role": "assistant", "content": ANSWER}}]},
        {"content": [THINKING, text(ANSWER)]},
        {"id": "m", "content": [text(ANSWER)], "stop_reason": "end_turn"},
        {"content": ANSWER},
        {"type": "ai", "content": ANSWER},
        text(ANSWER),
        TOOL_USE,
        call(ANSWER),
        ChatGeneration(message=AIMessage(ANSWER)),
        Generation(text=ANSWER),
        AIMessage(ANSWER),
        AIMessage([THINKING, text(ANSWER)], response_metadata={"stop_reason": "end_turn"}),
        AIMessage([ANSWER], response_metadata={"finish_reason": "STOP"}),
        AIMessage([TOOL_USE], tool_calls=[{"id": "1", "name": "pay", "args": {"pay": 5}}]),
    ],
    ids=lambda message: type(message).__name__,
)
def test_the_answer_is_taken_from_its_envelope(message):
    for document in in_every_form(message):
        assert (document.value, document.is_reply) == ({"pay": 5}, True)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (anthropic(text(ANSWER), stop="max_tokens"), "ends early"),
        (anthropic(TOOL_USE, stop="max_tokens"), "ends early"),
        (anthropic(text(ANSWER), stop="refusal"), "is a refusal"),
        (anthropic(text(ANSWER), stop="pause_turn"), "stopped with `pause_turn`"),
        (anthropic(text(ANSWER), *SEARCH), "no JSON value"),
        (anthropic(THINKING), "no JSON value"),
        (anthropic(TOOL_USE, TOOL_USE, stop="tool_use"), "2 tool calls"),
        (anthropic(text(DRAFT), TOOL_USE, stop="tool_use"), "hold different values"),
        (batch_line(type="expired"), "`expired`"),
        ({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}, "`overloaded_error`"),
        (chat(ANSWER, "length"), "ends early"),
        (chat(ANSWER, "length").choices[0], "ends early"),
        ({"model": "m", "message": {"role": "assistant", "content": "{}"}, "done": False}, "one chunk"),
        ({"candidates": [{"content": {"role": "model", "parts": [{"text": ANSWER}]}}]}, "is not read"),
        ({"output": {"message": {"role": "assistant", "content": []}}, "stopReason": "end_turn"}, "is not read"),
        ({"role": "model", "parts": [{"text": ANSWER}]}, "is not read"),
        ({"kind": "response", "parts": [{"part_kind": "text", "content": ANSWER}]}, "is not read"),
        ({"content": [text("I would rather not.")]}, "no JSON value"),
        (AIMessage("I would rather not."), "no JSON value"),
        ({"object": "text_completion", "choices": [{"text": ANSWER}]}, "is not read"),
        ({"error": ERROR}, "`server_error`"),
        (
            {"custom_id": "a", "response": {"status_code": 500, "body": {"error": ERROR}}, "error": None},
            "`server_error`",
        ),
        (chat(ANSWER, "content_filter"), "is a refusal"),
        (chat(refusal="No."), "is a refusal"),
        (chat(ANSWER, choices=2), "2 choices"),
        (chat(stop="tool_calls", tool_calls=[call('{"pay": 5, "to": {}')]), "in the tool call, the JSON ends early"),
        ({"object": "chat.completion.chunk", "choices": [{"delta": {"content": "{}"}}]}, "one chunk"),
        ({"custom_id": "a", "response": None, "error": {"code": "batch_expired", "message": ""}}, "`batch_expired`"),
        ({"error": {"message": "", "type": "invalid_request_error", "param": None, "code": None}}, "request failed"),
        (response(said(ANSWER), status="incomplete", incomplete_details={"reason": "max_output_tokens"}), "ends early"),
        (response(said(ANSWER), status="in_progress"), "`in_progress`"),
        (response(said("No.", "refusal")), "is a refusal"),
        (response(status="failed", error={"code": "server_error", "message": ""}), "`server_error`"),
        (AIMessage(ANSWER, response_metadata={"finish_reason": "length"}), "ends early"),
        (AIMessage(ANSWER, additional_kwargs={"refusal": "No."}), "is a refusal"),
        (AIMessage("", invalid_tool_calls=[{"id": "1", "name": "pay", "args": '{"pay', "error": None}]), "ends early"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_message_with_no_answer_says_why(message, cause):
    for document in in_every_form(message):
        assert cause in document.faults[0].message


@pytest.mark.parametrize("value", [HumanMessage(ANSWER), {"pay": 5}, object(), None])
def test_other_values_are_no_replies(value):
    assert "neither text nor an assistant's message" in read_reply(value).faults[0].message


@pytest.mark.parametrize(
    ("row", "fields"),
    [
        ({"role": "assistant", "content": ANSWER}, ["content"]),
        ({"role": "assistant", "content": ANSWER}, []),
        ({"role": "assistant", "content": "Hello", "user": "ann"}, ["pay"]),
        ({"role": "assistant", "content": ANSWER, "user": "ann"}, ["user", "pay"]),
        ({"role": "user", "content": [text(ANSWER)]}, ["pay"]),
        ({"id": 7, "content": "Hello"}, ["pay"]),
        ({"title": "How to pay", "content": f"Send {ANSWER}"}, ["pay"]),
        ({"title": "Hello", "content": [text("Hello")]}, ["pay"]),
        ({"title": "Hello", "content": [text("Hello")]}, []),
        ({"type": "paragraph", "content": [text("Hello")]}, ["pay"]),
        ({"type": "text", "text": "Hello", "bold": True}, ["pay"]),
        ({"type": "function", "function": {"name": "pay", "parameters": {}}}, ["pay"]),
        ({"type": ["text"], "text": ANSWER}, ["pay"]),
        ({"role": "model", "parts": ["hands"]}, ["pay"]),
        (text("Hello"), ["type", "url"]),
        (text(ANSWER), ["text", "pay"]),
        (TOOL_USE, ["name", "input"]),
        (TOOL_USE, ["name"]),
        (TOOL_USE, []),
        ({"question": "Which?", "choices": [{"message": "a"}]}, ["pay"]),
        ({"role": "assistant", "content": [text(ANSWER)]}, ["content"]),
        ({"role": "assistant", "content": [text(ANSWER)]}, ["role"]),
        ({"role": "assistant", "content": [text(ANSWER)], "user": "ann"}, ["user", "pay"]),
        ({"id": 1, "role": "assistant", "content": "Hello"}, ["pay"]),
        ({"error": {"code": 500, "message": "Down"}}, ["pay"]),
        ({"candidates": [{"content": {"parts": []}}]}, ["pay"]),
        ({**text(ANSWER), "citations": []}, ["text"]),
        ({"type": "ai", "content": "Hello"}, ["pay"]),
        ({"custom_id": "a", "result": {"type": "succeeded"}, "response": None}, ["pay"]),
        (anthropic(text(ANSWER)).to_dict(), ["role", "content"]),
        (chat(ANSWER).to_dict(), ["choices", "usage"]),
    ],
)
def test_a_row_of_the_users_own_is_judged_as_it_stands(row, fields):
    [document] = read(row, {"type": "object", "properties": dict.fromkeys(fields, True)}, "a.jsonl")
    assert document.value == row


@pytest.mark.parametrize(
    ("more", "fields"), [({}, []), ({}, ["role", "pay"]), ({"id": "m"}, ["id", "pay"]), ({"user": "ann"}, ["pay"])]
)
def test_a_turn_that_may_be_a_reply_or_a_row_is_refused(more, fields):
    turn = {"role": "assistant", "content": [text(ANSWER)], **more}
    [document] = read(turn, {"type": "object", "properties": dict.fromkeys(fields, True)})
    assert "a model's reply or a row of a chat log" in document.faults[0].message


@pytest.mark.parametrize(
    ("row", "fields"),
    [
        ({"id": 1, "role": "assistant", "content": ANSWER}, ["pay"]),
        ({"content": [text(ANSWER)], "isError": False}, ["pay"]),
        (TOOL_USE, ["name", "pay"]),
        (text(ANSWER), []),
    ],
)
def test_an_answer_is_never_passed_over_in_a_row_that_may_be_data(row, fields):
    [document] = read(row, {"type": "object", "properties": dict.fromkeys(fields, True)})
    assert "a model's reply or a row of a chat log" in document.faults[0].message


@pytest.mark.parametrize(("schema", "value"), [(PAY, {"pay": 5}), ({"type": "array", "items": PAY}, [{"pay": 5}])])
def test_a_list_of_blocks_is_one_message(load, schema, value):
    blocks = anthropic(THINKING, *SEARCH, text(json.dumps(value))).content
    saved, check = [block.model_dump() for block in blocks], load({"checks": {"c": {"schema": schema}}}).checks["c"]
    read_in = [*read(saved, schema), *read(saved, schema, format="reply"), read_reply(blocks), check(blocks)]
    assert [each.value for each in [*read_in, check(saved), check(read_reply(json.dumps(saved)))]] == [value] * 6


@pytest.mark.parametrize("message", [chat(ANSWER), chat(ANSWER).choices[0].message, anthropic(text(ANSWER)).content[0]])
def test_a_message_is_found_anywhere_in_a_list(load, message):
    pays = {"type": "array", "items": PAY}
    rows, check = [{"pay": 1, "role": "cook"}] * 300, load({"checks": {"c": {"schema": pays}}}).checks["c"]
    lines = [json.dumps(row) for row in [*rows, message.model_dump()]]
    texts = {"a.jsonl": "\n".join(lines), "a.json": "[" + ",\n".join(lines) + "]", "a.yaml": "\n--- ".join(lines)}
    for name, written in texts.items():
        [document] = read_stream(io.BytesIO(written.encode()), name, check.doc_type)
        assert [fault.line for fault in document.faults] == [301]
    assert [finding.rule for finding in check([*rows, message]).findings] == ["syntax"]


def test_a_message_saved_as_yaml_is_opened():
    assert read(anthropic(text(ANSWER)).to_dict(), name="a.yaml")[0].value == {"pay": 5}


def test_turns_are_the_rows_of_a_list_only_in_a_chat_log():
    turn, pays = {"role": "assistant", "content": [text(f"[{ANSWER}]")]}, {"type": "array", "items": PAY}
    assert read(turn, pays, "a.jsonl")[0].value == [{"pay": 5}]
    log = [{"role": "user", "content": "Pay?"}, turn]
    assert read(log, pays)[0].value == log


@pytest.mark.parametrize("message", [anthropic(text(ANSWER)), chat(ANSWER), response(said(ANSWER)), AIMessage(ANSWER)])
def test_a_check_judges_the_answer_in_a_message(load, message):
    checks = {
        "one": {"schema": PAY, "rules": [{"id": "cap", "require": "(doc.pay or 0) < 5"}]},
        "many": {"schema": {"type": "array", "items": PAY}, "rules": [{"id": "some", "require": "len(doc) > 0"}]},
    }
    checks = load({"checks": checks}).checks
    for given in message, message.model_dump():
        assert [finding.rule for finding in checks["one"](given).findings] == ["cap"]
        assert [finding.rule for finding in checks["many"]([given]).findings] == ["syntax"]


def test_as_reply_opens_even_a_bare_turn():
    assert read({"role": "assistant", "content": ANSWER}, True, format="reply")[0].value == {"pay": 5}


def test_a_schema_for_a_string_gets_the_text():
    [document] = read(chat("<think>Hm.</think>\nIt is [1].").to_dict(), {"type": "string"})
    assert document.value == "It is [1]."


def test_saved_messages_are_never_the_rows_of_a_list():
    saved, pays = chat(f"[{ANSWER}]").to_dict(), {"type": "array", "items": PAY}
    assert [each.value for name in ("a.jsonl", "-") for each in read(saved, pays, name)] == [[{"pay": 5}]] * 2
    assert "an API message in a list" in read([saved], pays)[0].faults[0].message


def test_asking_takes_no_example_for_the_answer(load):
    prompts = {"p": {"reply": "c", "user": {"text": "Pay?"}}}
    conversation = Conversation(load({"checks": {"c": {"schema": PAY}}, "prompts": prompts}), "p")
    conversation.receive(anthropic(text(f"It is {ANSWER}, in the form\n```json\n{{}}\n```")))
    assert [each.outcome for each in conversation.attempts] == ["failed"]


@pytest.mark.parametrize(("prompt", "answer", "value"), [("data", ANSWER, {"pay": 5}), ("prose", "Five.", "Five.")])
def test_asking_reads_a_reply_in_the_same_way(load, prompt, answer, value):
    prompts = {"data": {"reply": "c", "user": {"text": "Pay?"}}, "prose": {"user": {"text": "Pay?"}}}
    rules = [{"id": "cap", "require": "(doc.pay or 0) < 10"}]
    conversation = Conversation(load({"checks": {"c": {"schema": PAY, "rules": rules}}, "prompts": prompts}), prompt)
    conversation.receive(anthropic(text(f"<think>\n{DRAFT}\n</think>")))
    conversation.receive(anthropic(text(DRAFT), *SEARCH, text(f"<think>{DRAFT}</think>\n{answer}")))
    assert ([each.outcome for each in conversation.attempts], conversation.answer().value) == (
        ["failed", "passed"],
        value,
    )
