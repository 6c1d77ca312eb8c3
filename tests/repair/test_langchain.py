import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.messages import AIMessage, ChatMessage, FunctionMessage, HumanMessage, SystemMessage, ToolMessage

from groundrules import InputError
from groundrules.integrations.langchain import reset_history, reset_messages


def call(*ids):
    return AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": id} for id in ids])


def result(id):
    return ToolMessage("found", tool_call_id=id)


SYSTEM, USER, ANSWER = SystemMessage("The user is u1."), HumanMessage("Find a hotel."), AIMessage("Here is one.")
CHAT = [SYSTEM, USER, call("a"), result("a"), call("b", "c"), result("c"), result("b")]


@pytest.mark.filterwarnings("ignore:.*ChatMessageHistory.*deprecated")
@pytest.mark.parametrize(("level", "kept"), [("L1", 4), ("L2", 1), ("L3", 0), ("L4", 0)])
def test_each_level_on_a_history(level, kept):
    history = InMemoryChatMessageHistory(messages=list(CHAT))
    assert (reset_history(history, level), history.messages) == (CHAT[kept:], CHAT[:kept])


@pytest.mark.parametrize(
    ("messages", "cleared"),
    [
        ([], []),
        ([SYSTEM, USER], []),
        ([call("a"), result("a"), ANSWER, USER], [2]),
        ([call("a"), call("b"), result("a"), result("b")], [1, 3]),
        ([call("a"), result("a"), call("a"), result("a")], [2, 3]),
        ([AIMessage("", invalid_tool_calls=[{"name": "search", "args": "{", "id": "a"}]), result("a")], [0, 1]),
        ([USER, ANSWER, FunctionMessage("found", name="search")], [1, 2]),
        ([ANSWER, ChatMessage("Another.", role="assistant"), USER], [1]),
        (
            [
                AIMessage([{"type": "tool_use", "id": "a", "name": "search", "input": {}}]),
                HumanMessage([{"type": "tool_result", "tool_use_id": "a", "content": "found"}]),
            ],
            [0, 1],
        ),
    ],
)
def test_the_last_step_is_the_models_last_message_with_its_results(messages, cleared):
    assert reset_messages(messages, "L1").cleared == [messages[position] for position in cleared]


@given(st.permutations([*"aabbcc", "answer", "user", "system"]), st.sampled_from(["L1", "L2", "L3", "L4"]))
def test_a_call_is_never_parted_from_its_result(order, level):
    others = {"answer": ANSWER, "user": USER, "system": SYSTEM}
    messages = [others.get(name) or (result if name in order[:n] else call)(name) for n, name in enumerate(order)]
    kept, cleared = reset_messages(messages, level)
    assert len(kept) + len(cleared) == len(messages)
    assert [call(id) in kept for id in "abc"] == [result(id) in kept for id in "abc"]


def test_an_unknown_level_is_refused():
    with pytest.raises(InputError, match="`L1`, `L2`, `L3` or `L4`"):
        reset_messages(CHAT, "thread")
