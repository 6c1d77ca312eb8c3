"""What has been said so far, as a request to the API."""

from itertools import groupby
from typing import Any

from groundrules.documents.values import plain
from groundrules.llm.answers import text_of
from groundrules.llm.judging import ReplyForm
from groundrules.llm.wire import current
from groundrules.llm.wording import words
from groundrules.pack import Pack

Block = dict[str, Any]


class Transcript:
    """A thinking block is bound to all that came before it, so turns are only added, or cut from the end."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._turns: list[tuple[str, list[Block]]] = []

    def __len__(self) -> int:
        return len(self._turns)

    def say(self, text: str) -> None:
        self._turns.append(("user", [{"type": "text", "text": text}]))

    def hear(self, reply: dict[str, Any]) -> None:
        """The API refuses blank text, and a turn that is all thinking."""
        if text_of(reply).strip():
            blocks = [block for block in reply["content"] if block["type"] != "text" or block["text"].strip()]
            self._turns.append(("assistant", blocks))

    def cut(self, keeping: int) -> None:
        del self._turns[keeping:]

    def request(self) -> dict[str, Any]:
        messages = []
        for role, turns in groupby(self._turns, key=lambda turn: turn[0]):
            blocks = [block for _, content in turns for block in content]
            is_text = role == "user" and len(blocks) == 1
            messages.append({"role": role, "content": blocks[0]["text"] if is_text else blocks})
        return {**self._settings, "messages": messages}


def framing(system: str, form: ReplyForm | None, policy: Pack) -> dict[str, Any]:
    """The system text, marked for caching, and the reply's schema: in words, if the API cannot enforce it."""
    fields: dict[str, Any] = {}
    if form and form.wire:
        fields["output_config"] = {"format": {"type": "json_schema", "schema": plain(form.wire)}}
    elif form:
        system = f"{system}\n\n{words(policy, 'describe', reply_schema=current(form.schema.json))}".lstrip()
    if system.strip():
        fields["system"] = [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}]
    return fields
