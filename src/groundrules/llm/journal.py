"""Every reply that was paid for, so that none is paid for twice.

A conversation is a function of its replies. A second run therefore plays them back, and goes on from the last.
"""

import hashlib
import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from groundrules.documents.values import to_json
from groundrules.errors import InputError
from groundrules.llm.answers import AskError, SchemaRefused, Usage
from groundrules.llm.calls import Call, Framing, Json, Reply
from groundrules.llm.conversation import Conversation
from groundrules.llm.providers.base import body_of

_APPLICATION = 0x67726A31
"""Marks a database as a journal in this format."""

# With a write-ahead log, a kill would leave the replies in a second file.
_SETUP = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA journal_mode = DELETE;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT, max_tokens INTEGER);
    CREATE TABLE IF NOT EXISTS submitted (key TEXT PRIMARY KEY, batch TEXT);
    CREATE TABLE IF NOT EXISTS refused_schemas (key TEXT PRIMARY KEY);
"""
_KEEP = """
    INSERT OR REPLACE INTO replies
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)
"""


class Journal:
    """An SQLite file that one run holds at a time, from any of its threads. With no path, it is not kept."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._name, self._lock, self._openings = path, threading.Lock(), Counter[str]()
        self._unwritten, self._writing = list[tuple[str, str, int]](), threading.Lock()
        self.paid: list[Usage] = []
        """For each reply that this run added."""
        try:
            self._db = sqlite3.connect(path or "", timeout=0, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        try:
            self._run("PRAGMA locking_mode = EXCLUSIVE")
            if not self._run("SELECT 1 FROM sqlite_master"):
                self._run("PRAGMA user_version = 1")
            elif self._run("PRAGMA application_id") != [(_APPLICATION,)]:
                raise self._unusable("it is another program's database")
            for statement in _SETUP.split(";"):
                self._run(statement)
            self.is_resumed = bool(self._run("SELECT 1 FROM replies LIMIT 1"))
            self.is_of_first_release = self._run("PRAGMA user_version") == [(0,)]
            self._refused_schemas = {key for (key,) in self._run("SELECT key FROM refused_schemas")}
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def copy_number(self, opening: str) -> int:
        """Counts the conversations that open alike: an input that is given twice is asked twice."""
        self._openings[opening] += 1
        return self._openings[opening]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write to the disk once, at the end, whatever ends it."""
        self._run("BEGIN")
        try:
            yield
        finally:
            self._run("COMMIT")

    def reply(self, key: str) -> tuple[Json, int] | None:
        """The message that a call got, and the limit on its tokens."""
        rows = self._run("SELECT reply, max_tokens FROM replies WHERE key = ?", key)
        return next(((json.loads(text), limit) for text, limit in rows), None)

    def keep(self, key: str, reply: Reply, max_tokens: int) -> None:
        """Returns once the reply is on the disk. That is slow, so all that came during one write share the next."""
        self._unwritten.append((key, to_json(reply.raw), max_tokens))
        with self._writing:
            if rows := self._unwritten.copy():
                self._run(_KEEP, to_json(rows))
                del self._unwritten[: len(rows)]
        self.paid.append(reply.usage)

    def refuse_schema(self, call: Call) -> None:
        self._run("INSERT OR REPLACE INTO refused_schemas VALUES (?)", key := _schema_key(call))
        self._refused_schemas.add(key)

    def is_schema_refused(self, call: Call) -> bool:
        return bool(self._refused_schemas) and _schema_key(call) in self._refused_schemas

    def batch_of(self, key: str) -> str | None:
        return next((batch for (batch,) in self._run("SELECT batch FROM submitted WHERE key = ?", key)), None)

    def submit(self, batch: str, keys: Iterable[str]) -> None:
        self._run("INSERT OR REPLACE INTO submitted SELECT value, ? FROM json_each(?)", batch, to_json(list(keys)))

    def settle(self, key: str) -> None:
        self._run("DELETE FROM submitted WHERE key = ?", key)

    def _run(self, statement: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable("another run has it open" if "locked" in str(error) else error) from None

    def _unusable(self, why: object) -> InputError:
        return InputError(f"cannot use the journal `{self._name}`: {why}")


class Item:
    """One input's conversation, with its place among the inputs and its replies in a journal."""

    def __init__(
        self, index: int, conversation: Conversation, journal: Journal, first_system: Callable[[str], str]
    ) -> None:
        """`first_system` gives what version 0.1.0 sent in place of a `system` text."""
        self.index, self.conversation, self._journal = index, conversation, journal
        self._first_system = first_system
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
            self._journal.refuse_schema(self.conversation.call)
        self.conversation.abandon(error)
        self._catch_up()

    def _catch_up(self) -> None:
        while self.is_open:
            if self._journal.is_of_first_release:
                self._follow_first_release()
            if reply := self._kept_reply():
                self.conversation.receive(reply)
            elif self._journal.is_schema_refused(self.conversation.call) and not self._is_paid_for(self.key):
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

    def _follow_first_release(self) -> None:
        """Version 0.1.0 sent the prompt's own schema, without its patterns. If it paid for this call, make it so."""
        call, asked = self.conversation.call, self.conversation.form.asked
        if asked and call.framing.schema and not self._is_paid_for(self.key):
            framing = Framing(self._first_system(call.framing.system), asked.without_patterns.wire)
            if self._is_paid_for(self._key_of(self.conversation.provider.request(replace(call, framing=framing)))):
                self.conversation.reframe(framing)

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
