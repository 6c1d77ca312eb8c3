"""Reading a journal of version 0.1.0, which worded its requests otherwise, and so gave them other keys."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from groundrules.llm.calls import Call, Framing
from groundrules.llm.judging import prompt_of
from groundrules.llm.wire.patterns import no_pattern
from groundrules.llm.wire.profiles import ANTHROPIC
from groundrules.llm.wire.reply_schema import ReplySchema
from groundrules.pack import Pack
from groundrules.packs.journal_migration import OldWording


class Migration:
    """For the calls of one prompt. That version held none, sent no pattern, and asked for prose as JSON too."""

    def __init__(self, pack: Pack, prompt: str) -> None:
        self._wording, schema = OldWording(pack, prompt), prompt_of(pack, prompt).schema
        self._asked = None if schema is None else ReplySchema(schema, replace(ANTHROPIC, pattern=no_pattern))

    def old_call(self, inputs: Mapping[str, Any], call: Call) -> Call:
        """What it would have sent in place of a call."""
        system = self._wording.system(call.framing.system, inputs)
        framing = Framing(system, self._asked.wire if self._asked else None, asked=self._asked)
        prompt, *later = call.turns
        repairs = (self._wording.repair(turn) if isinstance(turn, str) else turn for turn in later)
        return replace(call, framing=framing, turns=(prompt, *repairs))
