"""A conversation is a function of its replies, so a second run plays them back, and goes on from the last."""

import hashlib
from collections.abc import Callable
from typing import Any

from groundrules.documents.values import to_json
from groundrules.llm.answers import AskError, SchemaRefused
from groundrules.llm.calls import Call, Json, Reply
from groundrules.llm.conversation import Conversation
from groundrules.llm.journal import Journal
from groundrules.llm.providers.base import body_of


class Item:
    """One input's conversation, with its place among the inputs and its replies in a journal."""

    def __init__(
        self, index: int, conversation: Conversation, journal: Journal, old_call: Callable[[Call], Call] | None
    ) -> None:
        """`old_call` gives what an older version sent in place of a call, if that version wrote the journal."""
        self.index, self.conversation, self._journal, self._old_call = index, conversation, journal, old_call
        self._copy = journal.copy_number(self._digest(self.request))
        self._catch_up()

    @property
    def request(self) -> Json:
        assert self.conversation.request is not None
        return self.conversation.request

    @property
    def is_open(self) -> bool:
        return self.conversation.request is not None

    @property
    def key(self) -> str:
        """Names the next call, the same in every run. It also serves as a batch's `custom_id`."""
        return self._key_of(self.request)

    def receive(self, message: Any) -> None:
        reply = self.conversation.provider.reply(message)
        self._journal.keep(self.key, reply, self.conversation.call.max_tokens)
        self.conversation.receive(reply)
        self._catch_up()

    def abandon(self, error: AskError) -> None:
        """A schema that is refused is noted, so that no other input and no later run sends it again."""
        if isinstance(error, SchemaRefused) and self.conversation.call.framing.is_constrained:
            self._journal.refuse_schema(_schema_key(self.conversation.call))
        self.conversation.abandon(error)
        self._catch_up()

    def _catch_up(self) -> None:
        while self.is_open:
            if self._old_call and not self._is_paid_for(self.key):
                self._follow_if_paid_for(self._old_call(self.conversation.call))
            if reply := self._kept_reply():
                self.conversation.receive(reply)
            elif self._is_schema_refused() and not self._is_paid_for(self.key):
                self.conversation.drop_schema()
            else:
                return

    def _kept_reply(self) -> Reply | None:
        """The reply to the next call, unless it was cut off and there is more room now."""
        if not (kept := self._journal.reply(self.key)):
            return None
        message, limit = kept
        reply = self.conversation.provider.reply(message)
        return None if reply.stop == "max_tokens" and self.conversation.call.max_tokens > limit else reply

    def _is_schema_refused(self) -> bool:
        refused = self._journal.refused_schemas
        return bool(refused) and _schema_key(self.conversation.call) in refused

    def _follow_if_paid_for(self, call: Call) -> None:
        if self._is_paid_for(self._key_of(self.conversation.provider.request(call))):
            self.conversation.follow(call)

    def _is_paid_for(self, key: str) -> bool:
        return bool(self._journal.reply(key) or self._journal.batch_of(key))

    def _key_of(self, request: Json) -> str:
        replies = sum(attempt.reply is not None for attempt in self.conversation.attempts)
        return self._digest(request, self._copy, replies)

    def _digest(self, request: Json, *more: int) -> str:
        # A higher limit on tokens leaves a whole reply as good as it was.
        return _hash([{**body_of(request), self.conversation.provider.limit_field: None}, *more])


def _schema_key(call: Call) -> str:
    return _hash([call.model, call.framing.schema, call.framing.grammar])


def _hash(value: Any) -> str:
    return hashlib.sha256(to_json(value).encode()).hexdigest()
