import io

import pytest

from groundrules import read_reply
from groundrules.documents.document import UNREADABLE
from groundrules.documents.files import read_stream

A = '{"ok": true}'
B = '{"ok": false}'


def fenced(text, language="json"):
    return f"```{language}\n{text}\n```"


@pytest.mark.parametrize(
    "reply",
    [
        f"Here it is [1]:\n{fenced(A)}\nSee {{notes}} [sic].",
        f"Per the [2024-05-01] notice, and the range [0, 1):\n{fenced(A)}",
        f'With the schema {{"type": "object"}}, the list ["a", "b"] and {{ok: bool}} in mind:\n{fenced(A, "")}',
        f"Sure! ```json {A}``` Anything else?",
        f"~~~JSON\r\n{A}\r\n~~~",
        f"````json\n{A}\n````\n\n- [ ] check it\n[1] A source",
        f"1. The result:\n   ```json\n   {A}\n   ```",
        f"{fenced('print({1: [2]})', 'python')}\nIt gives:\n{fenced(A)}",
        f"{fenced(A)}\nOnce more:\n{fenced(A)}",
        f"```json\n{A}",
        f"Here you go: {A}",
        f"Here you go: {A} Hope this helps!",
        f"Sure!\n{A}\n\nlet me know",
        f"Here is the JSON\n\n{A}",
        f"## Result\n{A}\n- ok: whether it held",
        f"**Answer:** {A}",
        f"answer: {A}",
        f"Reasoning: it holds [1].\nFinal answer: {A}.",
        f"結果は次のとおりです：{A}",
        f"`{A}`",
        f"{A}\n<reasoning>Not {B}.</reasoning>\n",
        f"{A}\n\n<think>Not {B}.</think>\n",
        f"<answer>{A}</answer>",
        f"\ufeff{A}",
        f"<think>Perhaps {B}, or {{ [</think>{A}",
        f"<THINKING>\n{fenced(B)}\n</THINKING>\n<scratchpad>{B}</scratchpad>\n{fenced(A)}",
        f"Let me see.\n<reasoning>{B}</reasoning>\nHere it is: {A}",
        f'the template opened this {B} {{"cut\n</think>\n\n{A}',
        f"[THINK]{B}[/THINK]{A}",
        f"◁think▷{B}◁/think▷{A}",
        f"Thinking...\n{B}\n...done thinking.\n\n{A}",
        f'You asked for {{"ok": <bool>}} and no more:\n{fenced(A)}',
        f"I said {A} before, and it stands:\n{fenced(A)}",
        f"<|channel|>analysis<|message|>{B}<|end|><|start|>assistant<|channel|>final<|message|>{A}<|return|>",
        f"{fenced(B, 'thinking')}\n{A}",
    ],
)
def test_the_answer_is_read(reply):
    document = read_reply(reply)
    assert (document.value, list(document.faults)) == ({"ok": True}, [])


@pytest.mark.parametrize(
    ("reply", "value"),
    [
        ('{"note": "use ``` or {\\"a\\": 1}"}', {"note": 'use ``` or {"a": 1}'}),
        (fenced('{"note": "```json [] ```"}'), {"note": "```json [] ```"}),
        (fenced('{"note": "<think> and </think>"}'), {"note": "<think> and </think>"}),
        ('Here:\n{"note": "a </think>"\n}', {"note": "a </think>"}),
        ("Nothing matched.\n[]", []),
        ("The pages are: [1, 2]", [1, 2]),
        (fenced("42"), 42),
    ],
)
def test_other_answers(reply, value):
    assert read_reply(reply).value == value


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"items": [{"id": 1}, {"id":', "ends early"),
        (fenced('{"items": [{"id": 1}, {"id":'), "ends early"),
        (f'Draft: {B} Final: {{"ok": tr', "ends early"),
        (f"{fenced(A)}\nOr rather:\n```json\n", "ends early"),
        (f"<think>I could say\n{A}\n", "ends early, inside its reasoning"),
        ('{"items": [{"id": 1},], "more": {"id": 2}}', "invalid JSON"),
        ('{items: {"id": 1}}', "invalid JSON"),
        (f"{{ # a note\n“inner”:\n{A}\n}}", "invalid JSON"),
        (f"[first,\n\n{A}\n\n]", "invalid JSON"),
        (fenced(f"// a note\n{B}", "") + f"\n{fenced(A)}", "invalid JSON"),
        (f"{{'ok': False}}\n{fenced(A)}", "invalid JSON"),
        (f"rest of a string.\n{A}\n\n]", "closes nothing"),
        (fenced(f"{A}\n{B}"), "more text follows"),
        ('Here: {"n": 1e999}', "`1e999` is not a number"),
        (f"{B}\n<think>Hm.</think>\n{A}", "ambiguous"),
        (f"Draft: {B} Final: {A}", "ambiguous"),
        (f"My answer is {B}, and the format is:\n{fenced(A)}", "ambiguous"),
        (f"My answer is [{B}] in the format\n{fenced(f'[{A}]')}", "ambiguous"),
        (f"My answer is {{'ok': False}}, and the format is:\n{fenced(A)}", "invalid JSON"),
        (f"{fenced(A)}\n{fenced(B)}", "ambiguous"),
        (f"An example:\n{fenced(A)}\nMy answer:\n{B}", "ambiguous"),
        (f"{fenced(A)}\nOn reflection {B} is right.", "ambiguous"),
        (f"I would return {A} if I could read it.", "inside a sentence"),
        (f"I would return\n{A}\nif I could read it.", "inside a sentence"),
        (f"{A} is what a valid one looks like.", "inside a sentence"),
        (f"// was: {A}", "inside a sentence"),
        (f"KeyError: {A}", "inside a sentence"),
        (f"<script>{A}</script>", "inside a sentence"),
        (f"name: x\nresult: {A}", "only a part"),
        (f"name: x\nnote: |\n  ```json\n  {A}\n  ```", "only a part"),
        ("volumes:\n  data: {}", "only a part"),
        ("Traceback (most recent call last):\n    rows = []\nKeyError: 3", "no JSON value"),
        ("It is not in the text [1].", "no JSON value"),
        ("I cannot help with that.", "no JSON value"),
        (f"<think>\n{A}\n</think>\nSorry.", "no JSON value was found after the reasoning"),
        (f"{A}\n</think>\nSorry.", "no JSON value was found after the reasoning"),
    ],
)
def test_what_is_not_plainly_the_answer_is_refused(reply, cause):
    document = read_reply(reply)
    assert document.value is UNREADABLE
    assert cause in document.faults[0].message


OPTIONAL = {"type": "object", "properties": {"ok": {"type": "boolean"}, "note": {"type": "string"}}}
NOTE, OTHER = fenced('{"note": "an example"}'), fenced('{"field": 1}')


@pytest.mark.parametrize(
    ("reply", "schema", "found"),
    [
        (f"My answer is {B}, in the form\n{NOTE}", OPTIONAL, ["syntax"]),
        (f"My answer is {{'ok': False}}, in the form\n{OTHER}", OPTIONAL, ["syntax"]),
        (f"{OTHER}\nis the form, and {B} my answer.", {"type": "object"}, ["syntax"]),
        (f"Mine is [{B}], like\n{fenced('[{}]')}", {"type": "array", "items": OPTIONAL}, ["syntax"]),
        (f"It does not hold. Such answers look like\n{OTHER}", OPTIONAL, ["syntax"]),
        (f"Here it is:\n{OTHER}", {**OPTIONAL, "required": ["ok"]}, ["schema"]),
        (f'For the row {{"id": 7}} it is:\n{NOTE}', OPTIONAL, []),
        (f"Nothing applies:\n{fenced('{}')}", OPTIONAL, []),
        (f"<think>{B}</think>\n{OTHER}\n", OPTIONAL, []),
    ],
)
def test_the_schema_tells_a_fenced_example_from_the_answer(load, reply, schema, found):
    check = load({"checks": {"c": {"schema": schema}}}).checks["c"]
    [from_file] = read_stream(io.BytesIO(reply.encode()), "a.txt", check.doc_type)
    message = {"role": "assistant", "content": [{"type": "text", "text": reply}], "stop_reason": "end_turn"}
    for given in read_reply(reply), message, from_file:
        assert [finding.rule for finding in check(given).findings] == found
