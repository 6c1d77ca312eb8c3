"""Every reply that was paid for, so that none is paid for twice.

A conversation is a function of its replies. A second run therefore plays them back, and goes on from the last.
"""

import hashlib
import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable
from typing import Any

from groundrules.documents.values import to_json
from groundrules.errors import InputError
from groundrules.llm.answers import Usage
from groundrules.llm.conversation import Conversation

_APPLICATION = 0x67726A31
"""Marks a database as a journal in this format."""

_SETUP = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT, max_tokens INTEGER);
    CREATE TABLE IF NOT EXISTS submitted (key TEXT PRIMARY KEY, batch TEXT);
"""


class Journal:
    """An SQLite file that one run holds at a time, from any of its threads. With no path, it is not kept."""

    def __init__(self, path: str | os.PathLike[str] | None) -> None:
        self._name, self._lock, self._openings = path, threading.Lock(), Counter[str]()
        self.paid: list[Usage] = []
        """For each reply that this run added."""
        try:
            self._db = sqlite3.connect(path or "", timeout=0, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        try:
            self._run("PRAGMA locking_mode = EXCLUSIVE")
            if self._run("PRAGMA application_id") != [(_APPLICATION,)] and self._run("SELECT 1 FROM sqlite_master"):
                raise self._unusable("it is another program's database")
            for statement in _SETUP.split(";"):
                self._run(statement)
            self.is_resumed = bool(self._run("SELECT 1 FROM replies LIMIT 1"))
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def copy_number(self, opening: str) -> int:
        """Counts the conversations that open alike: an input that is given twice is asked twice."""
        self._openings[opening] += 1
        return self._openings[opening]

    def reply(self, key: str, max_tokens: int) -> dict[str, Any] | None:
        """The reply to a call, unless it was cut off and there is more room now."""
        for text, limit in self._run("SELECT reply, max_tokens FROM replies WHERE key = ?", key):
            reply: dict[str, Any] = json.loads(text)
            if reply["stop_reason"] != "max_tokens" or max_tokens <= limit:
                return reply
        return None

    def keep(self, key: str, reply: dict[str, Any], max_tokens: int) -> None:
        self._run("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", key, to_json(reply), max_tokens)
        self.paid.append(Usage.of(reply))

    def batch_of(self, key: str) -> str | None:
        return next((batch for (batch,) in self._run("SELECT batch FROM submitted WHERE key = ?", key)), None)

    def submit(self, batch: str, keys: Iterable[str]) -> None:
        self._run("INSERT OR REPLACE INTO submitted SELECT value, ? FROM json_each(?)", batch, to_json(list(keys)))

    def settle(self, key: str) -> None:
        self._run("DELETE FROM submitted WHERE key = ?", key)

    def _run(self, statement: str, *values: Any) -> list[Any]:
        try:
            with self._lock, self._db:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable("another run has it open" if "locked" in str(error) else error) from None

    def _unusable(self, why: object) -> InputError:
        return InputError(f"cannot use the journal `{self._name}`: {why}")


class Item:
    """One input's conversation, with its place among the inputs and its replies in a journal."""

    def __init__(self, index: int, conversation: Conversation, journal: Journal) -> None:
        self.index, self.conversation, self._journal = index, conversation, journal
        self._copy = journal.copy_number(_digest(self.request))
        self._catch_up()

    @property
    def request(self) -> dict[str, Any]:
        assert self.conversation.request is not None
        return self.conversation.request

    @property
    def is_open(self) -> bool:
        return self.conversation.request is not None

    @property
    def key(self) -> str:
        """Names the next call, the same in every run. It also serves as a batch's `custom_id`."""
        replies = sum(attempt.reply is not None for attempt in self.conversation.attempts)
        return _digest(self.request, self._copy, replies)

    def receive(self, reply: dict[str, Any]) -> None:
        self._journal.keep(self.key, reply, self.request["max_tokens"])
        self.conversation.receive(reply)
        self._catch_up()

    def _catch_up(self) -> None:
        while self.is_open and (reply := self._journal.reply(self.key, self.request["max_tokens"])):
            self.conversation.receive(reply)


def _digest(request: dict[str, Any], *more: int) -> str:
    # A higher limit on tokens leaves a whole reply as good as it was.
    return hashlib.sha256(to_json([{**request, "max_tokens": None}, *more]).encode()).hexdigest()
