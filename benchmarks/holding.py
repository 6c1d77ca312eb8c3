"""What each `hold` does for a real model's answers, beside Instructor with the same rules as validators.

It needs `instructor`, and a llama.cpp server. Each row of QUESTIONS is `{passage, question, expected: {answer}}`.
Replies are kept in the `--cache` folder, so a request that two ways share is sent once, and a run can go on later.
"""

import argparse
import hashlib
import json
import re
import string
import sys
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

import instructor
import openai
from instructor.core import IncompleteOutputException, InstructorRetryException
from openai.types.chat import ChatCompletion
from pydantic import BaseModel, ValidationInfo, field_validator

import groundrules
from groundrules.functions.terms import appears

PACK = groundrules.load(Path(__file__).with_name("reading.yaml"))
SAYS = {rule.id: rule.says for rule in PACK.checks["answer"].rules}
CALLS, MAX_TOKENS = 3, 160
COLUMNS = ("right", "exact", "wrong", "no answer", "held", "held and wrong", "calls", "tokens")


class Answer(BaseModel):
    answer: str
    quote: str

    @field_validator("answer", "quote")
    @classmethod
    def in_passage(cls, text: str, info: ValidationInfo) -> str:
        if not appears(text, info.context["passage"]):
            raise ValueError(f"the passage does not say `{text}`. {SAYS[f'real_{info.field_name}']}")
        return text


def with_instructor(client, inputs) -> tuple[str | None, bool]:
    prompt = PACK.prompts["answer"](**inputs)
    try:
        reply = instructor.from_openai(client, mode=instructor.Mode.JSON_SCHEMA).create(
            model="local",
            response_model=Answer,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            context={"passage": inputs["passage"]},
            max_retries=CALLS - 1,
            max_tokens=MAX_TOKENS,
            temperature=0,
        )
    except (InstructorRetryException, IncompleteOutputException) as error:
        if isinstance(error.__cause__, openai.APIError):
            raise
        return None, False
    return reply.answer, False


def with_groundrules(hold, client, inputs) -> tuple[str | None, bool]:
    policy = groundrules.load("repair", params={"hold": hold, "max_calls": CALLS})
    arguments = {"model": "llamacpp:local", "max_tokens": MAX_TOKENS, "settings": {"temperature": 0}}
    try:
        answer = groundrules.ask(PACK, "answer", inputs, client=client, policy=policy, **arguments)
    except groundrules.AskError as error:
        if error.outcome not in ("failed", "max_tokens"):
            raise
        return None, False
    return answer.value["answer"], answer.held


WAYS = {"instructor": with_instructor} | {
    hold: partial(with_groundrules, hold) for hold in ("never", "on_repair", "always")
}


def metered_client(url: str, cache: Path, tally: Counter) -> openai.OpenAI:
    """A client that counts the calls and tokens of every request, also of one that the cache answers."""
    client = openai.OpenAI(base_url=url, api_key="no-key", timeout=3600)
    send = client.chat.completions.create

    def create(**request):
        kept = cache / f"{hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()}.json"
        if not kept.exists():
            kept.write_text(send(**request).to_json(), encoding="utf-8")
        reply = ChatCompletion.model_validate_json(kept.read_text(encoding="utf-8"))
        tally.update(calls=1, tokens=reply.usage.total_tokens)
        return reply

    client.chat.completions.create = create
    return client


def words(text: str) -> Counter:
    """As SQuAD compares answers: without case, punctuation and articles."""
    bare = text.lower().translate(str.maketrans("", "", string.punctuation))
    return Counter(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def marks(answer: str | None, held: bool, expected: str) -> Counter:
    """An answer is right if its words and the expected ones have an F1 of a half or more."""
    if answer is None:
        return Counter(["no answer"])
    given, wanted = words(answer), words(expected)
    is_right = 4 * (given & wanted).total() >= given.total() + wanted.total()
    earned = {"right": is_right, "exact": given == wanted, "wrong": not is_right, "held": held}
    earned["held and wrong"] = held and not is_right
    return Counter(mark for mark, is_earned in earned.items() if is_earned)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("url", help="such as http://127.0.0.1:8080/v1")
    parser.add_argument("--cache", type=Path, required=True, help="a folder for this model's replies")
    parser.add_argument("--rows", type=int, default=60, help="how many questions, from the first")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    options = parser.parse_args()
    options.cache.mkdir(exist_ok=True)

    tallies = {way: Counter() for way in options.ways}
    lines = options.questions.read_text(encoding="utf-8").splitlines()
    for number, row in enumerate(map(json.loads, islice(lines, options.rows)), 1):
        expected = row.pop("expected")["answer"]
        for way, tally in tallies.items():
            with metered_client(options.url, options.cache, tally) as client:
                answer, held = WAYS[way](client, row)
            tally.update(marks(answer, held, expected))
            print(f"{number} {way}: {answer!r} for {expected!r}", file=sys.stderr)

    print(f"| way | {' | '.join(COLUMNS)} | tokens per right answer |")
    for way, tally in tallies.items():
        each = f"{tally['tokens'] / tally['right']:,.0f}" if tally["right"] else "-"
        print(f"| {way} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} | {each} |")


if __name__ == "__main__":
    main()
