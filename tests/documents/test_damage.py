"""An artifact that breaks a rule is never `ok`, however its text is damaged.

Every field is optional, and each artifact holds harmless values inside it, so any piece taken for the whole would pass.
"""

import io
import json
import random

import pytest
import yaml

from groundrules.documents.files import read_stream

PACK = """
schemas:
  claim: {type: object, properties: {pay: {type: number}}}
checks:
  one:
    schema: claim
    rules: [{id: cap, says: Pay at most 100., require: (doc.pay or 0) <= 100}]
  many:
    schema: {type: array, items: {$ref: claim}}
    rules: [{id: cap, says: Pay at most 100., each: c in doc, require: (c.pay or 0) <= 100}]
"""
NAMES = ["a.json", "a.jsonl", "a.txt", "a.log", "-"]
HARMLESS = [{}, [], {"pay": 1}, [{"pay": 2}], "{}", "see: []", "```json\n{}\n```", "</think>\n{}", "a ] or }", [[], {}]]


def artifact(rng, check):
    members = [("pay", 5000), *((name, rng.choice(HARMLESS)) for name in rng.sample(["last", "note", "more"], 2))]
    rng.shuffle(members)
    if check == "one":
        return dict(members)
    rows = [dict(members), *({"pay": 3, "last": rng.choice(HARMLESS)} for _ in range(rng.randrange(3)))]
    rng.shuffle(rows)
    return rows


def cut_end(rng, text, good):
    return text[: rng.randrange(len(text) or 1)]


def cut_start(rng, text, good):
    return text[rng.randint(1, max(text.find("5000"), 1)) :]


def in_prose(rng, text, good):
    before = rng.choice(["Here it is:\n", "Sure! ", "As in [1], I return ", "Done.\n\n", "Answer: ", "Not {} but\n"])
    return before + text + rng.choice(["", "\nHope this helps.", " if that is fine", "\n\nAn empty one is {}."])


def in_fence(rng, text, good):
    return f"```{rng.choice(['json', '', 'js', 'yaml'])}\n{text}\n```"


def commented(rng, text, good):
    at = rng.choice([index + 1 for index, character in enumerate(text) if character in "{[,\n"] or [0])
    return text[:at] + rng.choice([" # a note\n", f" // was: {good}\n", f"/*\n{good}\n*/", " ...\n"]) + text[at:]


def stacked(rng, text, good):
    return rng.choice(["\n", "\n\n", " ", ",\n", "\nOr:\n"]).join(
        rng.sample([text, rng.choice([good, f"```json\n{good}\n```"])], 2)
    )


def requoted(rng, text, good):
    return text.replace('"', rng.choice(["'", "“", '\\"', "", '""']), rng.choice([-1, 1, 2, 4]))


def after_draft(rng, text, good):
    return (
        rng.choice(["<think>\n%s\n</think>\n", "%s\n</think>\n", "<thinking>```json\n%s\n```</thinking>"]) % good + text
    )


def in_message(rng, text):
    return json.dumps(
        rng.choice(
            [
                {
                    "type": "message",
                    "role": "assistant",
                    "content": [{"type": "text", "text": text}],
                    "stop_reason": "end_turn",
                },
                {"object": "chat.completion", "choices": [{"message": {"content": text}, "finish_reason": "stop"}]},
            ]
        )
    )


INNER = [cut_end, cut_start, commented, requoted]
OUTER = [in_fence, stacked, in_prose, after_draft]


def damaged(rng, check):
    value = artifact(rng, check)
    good = json.dumps(rng.choice([{}, {"pay": 1}] if check == "one" else [[], [{"pay": 1}]]))
    if rng.random() < 0.1:
        return yaml.safe_dump(value, default_flow_style=rng.choice([False, None]))
    text = json.dumps(value, indent=rng.choice([None, 0, 2]))
    for damage in rng.sample(INNER, rng.randrange(2)) + sorted(rng.sample(OUTER, rng.randrange(3)), key=OUTER.index):
        # A text that has lost its violation, beside a good value, is a good reply.
        if damage is not stacked or (("{" in text or "}" in text) and "5000" in text):
            text = damage(rng, text, good)
    return in_message(rng, text) if rng.random() < 0.2 else text


@pytest.mark.parametrize("name", ["one", "many"])
def test_no_damaged_artifact_is_ok(load, name):
    check, rng, causes = load(PACK).checks[name], random.Random(name), set()
    for _ in range(800):
        text = damaged(rng, name)
        for file in NAMES:
            reports = [check(each) for each in read_stream(io.BytesIO(text.encode()), file, check.doc_type)]
            assert not all(report.ok for report in reports), (file, text)
            causes |= {finding.rule for report in reports for finding in report.errors}
    assert causes >= {"cap", "syntax"}
