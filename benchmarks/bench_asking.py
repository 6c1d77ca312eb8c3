"""What asking costs apart from the model, at one and ten times the usual size. The replies come from memory."""

import json
import random
from functools import partial
from pathlib import Path
from typing import Any

from timing import race, report

import groundrules
from groundrules.llm import Conversation, constraints, tool_calls

READING, GROUNDING = groundrules.load(Path(__file__).with_name("reading.yaml")), groundrules.load("grounding")


def text(rng: random.Random, characters: int) -> str:
    words = ["".join(rng.choices("etaoinshrdlucmfw", k=rng.randint(2, 8))) for _ in range(500)]
    return " ".join(rng.choices(words, k=characters // 6))


def converse(inputs: dict[str, Any], *quotes: str) -> None:
    conversation = Conversation(READING, "answer", inputs)
    for quote in quotes:
        content = [{"type": "text", "text": json.dumps({"answer": quote, "quote": quote})}]
        conversation.receive({"content": content, "stop_reason": "end_turn"})
    conversation.answer()


def history(calls: int) -> list[dict[str, Any]]:
    messages = []
    for id in map(str, range(calls)):
        call = {"type": "tool_use", "id": id, "name": "look_up", "input": {"order": id}}
        result = {"type": "tool_result", "tool_use_id": id, "content": "Found."}
        messages += [{"role": "assistant", "content": [call]}, {"role": "user", "content": [result]}]
    return messages


def main(scale: int) -> None:
    rng = random.Random(scale)
    inputs = {"passage": text(rng, 2000 * scale), "question": "What is said?"}
    quote = " ".join(inputs["passage"].split()[:5])
    documents = {"records": [{"id": f"d{n}", "text": text(rng, 1000)} for n in range(2 * scale)]}
    claims = partial(constraints, GROUNDING, "claims", documents)
    contenders = {
        "render": partial(READING.prompts["answer"], **inputs),
        "the loop, for a reply that passes": partial(converse, inputs, quote),
        "the loop, with one repair": partial(converse, inputs, "Something else", quote),
        "a grammar": partial(constraints, READING, "answer", inputs, provider="llamacpp"),
        f"a schema for claims on {2 * scale} documents": partial(claims, provider="anthropic"),
        "a grammar for the same": partial(claims, provider="llamacpp"),
        f"tool_calls of {20 * scale} calls": partial(tool_calls, history(20 * scale)),
    }
    report(f"A text of {2000 * scale:,} characters", race(contenders, rounds=3))


if __name__ == "__main__":
    main(1)
    main(10)
