"""Every reply that was paid for, so that none is paid for twice."""

import json
import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from groundrules.documents.values import to_json
from groundrules.errors import InputError
from groundrules.llm.answers import Usage
from groundrules.llm.calls import Json, Reply

_APPLICATION = 0x67726A31
"""Marks a database as a journal in this format."""

_SETUP = f"""
    PRAGMA application_id = {_APPLICATION};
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
        self.name, self._lock, self._openings = path, threading.Lock(), Counter[str]()
        self._unwritten, self._writing = list[tuple[str, str, int]](), threading.Lock()
        self.paid: list[Usage] = []
        """For each reply that this run added."""
        try:
            self._db = sqlite3.connect(path or "", timeout=0, isolation_level=None, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        try:
            self._set_up()
            self.is_resumed = bool(self._run("SELECT 1 FROM replies LIMIT 1"))
            self.needs_migration = self._run("PRAGMA user_version") == [(0,)]
            """Whether version 0.1.0 wrote it."""
            self.refused_schemas = {key for (key,) in self._run("SELECT key FROM refused_schemas")}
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

    def refuse_schema(self, key: str) -> None:
        self._run("INSERT OR REPLACE INTO refused_schemas VALUES (?)", key)
        self.refused_schemas.add(key)

    def batch_of(self, key: str) -> str | None:
        return next((batch for (batch,) in self._run("SELECT batch FROM submitted WHERE key = ?", key)), None)

    def submit(self, batch: str, keys: Iterable[str]) -> None:
        self._run("INSERT OR REPLACE INTO submitted SELECT value, ? FROM json_each(?)", batch, to_json(list(keys)))

    def keys_in(self, batch: str) -> set[str]:
        return {key for (key,) in self._run("SELECT key FROM submitted WHERE batch = ?", batch)}

    def forget(self, batch: str) -> None:
        self._run("DELETE FROM submitted WHERE batch = ?", batch)

    def settle(self, key: str) -> None:
        self._run("DELETE FROM submitted WHERE key = ?", key)

    def _set_up(self) -> None:
        self._run("PRAGMA locking_mode = EXCLUSIVE")
        is_new = not self._run("SELECT 1 FROM sqlite_master")
        if not is_new and self._run("PRAGMA application_id") != [(_APPLICATION,)]:
            raise self._unusable("it is another program's database")
        # With a write-ahead log, a kill would leave the replies in a second file.
        self._run("PRAGMA journal_mode = DELETE")
        self._run("PRAGMA synchronous = NORMAL")
        with self.transaction():
            if is_new:
                self._run("PRAGMA user_version = 1")
            for statement in _SETUP.split(";"):
                self._run(statement)

    def _run(self, statement: str, *values: Any) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable("another run has it open" if "locked" in str(error) else error) from None

    def _unusable(self, why: object) -> InputError:
        return InputError(f"cannot use the journal `{self.name}`: {why}")
