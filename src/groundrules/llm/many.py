"""Asking one prompt of many inputs."""

import logging
import os
import re
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, Unpack

from groundrules.errors import InputError
from groundrules.llm.answers import Answer, AskError, Usage
from groundrules.llm.batches import Rounds
from groundrules.llm.conversation import Conversation, vet_asking_policy
from groundrules.llm.journal import Journal
from groundrules.llm.migration import Migration
from groundrules.llm.options import MODEL, Options, completed
from groundrules.llm.providers import provider_of
from groundrules.llm.providers.faults import STOPS_A_RUN
from groundrules.llm.replay import Item
from groundrules.pack import Pack

JOBS = 4

_MOST_ALIKE = 10
"""So many inputs in a row, rejected in the same words, show a fault that is not their own."""
_OF_THE_INPUT = re.compile(r"too long|too large|context|filter|policy", re.IGNORECASE)

Inputs = Mapping[str, Any] | InputError
"""An error stands for inputs that could not be read, and is their result."""
Result = Answer | AskError | InputError

_log = logging.getLogger(__name__)


class Asker:
    """A context that asks with `jobs` calls at a time, or in batches, and keeps each reply in the file `journal`."""

    def __init__(
        self,
        *,
        client: Any = None,
        jobs: int = JOBS,
        batch: bool = False,
        journal: str | os.PathLike[str] | None = None,
        on_batch: Callable[[str], None] = lambda _: None,
        **options: Unpack[Options],
    ) -> None:
        self.model = options.get("model", MODEL)
        self._options, self._jobs, self._is_batch = completed(options, client), jobs, batch
        if policy := self._options["policy"]:
            vet_asking_policy(policy)
        provider, _ = provider_of(self._options["model"])
        if batch and provider.batches is None:
            raise InputError(f"`{provider.name}:` models cannot be asked in batches")
        with ExitStack() as stack:
            self._client = stack.enter_context(provider.connected(client))
            self._journal = stack.enter_context(closing(Journal(journal)))
            self._resources = stack.pop_all()
        self._rounds = partial(Rounds, provider, self._client, self._journal, on_batch)
        self._owes_warning = self._journal.needs_migration

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def paid(self) -> list[Usage]:
        """The usage of each reply that did not come from the journal."""
        return self._journal.paid

    def each(self, pack: Pack, prompt: str, inputs: Iterable[Inputs]) -> Iterator[tuple[int, Result]]:
        """The position and the result of each input, as they come.

        An input's own failure is its result. A fault that all would meet, such as a dead connection, is raised.
        """
        results = self._each(pack, prompt, inputs)
        # Calls in flight are paid for, so they must reach the journal before it closes.
        self._resources.callback(results.close)
        return results

    def _each(self, pack: Pack, prompt: str, inputs: Iterable[Inputs]) -> Generator[tuple[int, Result], None, None]:
        batched, form = list[Item](), None
        migration = Migration(pack, prompt) if self._journal.needs_migration else None
        with closing(_Workers(self._client, self._jobs)) as workers:
            for index, given in enumerate(inputs):
                # Among the inputs that are left, an earlier run may have finished some.
                if workers.fault and not self._journal.is_resumed:
                    break
                try:
                    if isinstance(given, InputError):
                        raise given
                    conversation = Conversation(pack, prompt, given, form=form, **self._options)
                except InputError as error:
                    yield index, error
                    continue
                form = conversation.form
                old_call = partial(migration.old_call, given) if migration else None
                item = Item(index, conversation, self._journal, old_call)
                if not item.is_open:
                    yield _result(item)
                    continue
                is_submitted = self._journal.batch_of(item.key)
                if self._owes_warning and not is_submitted:
                    self._warn_of_migration()
                # What an earlier run submitted is paid for, even if this run did not ask for batches.
                if self._is_batch or is_submitted:
                    batched.append(item)
                else:
                    workers.start(item)
                    yield from map(_result, workers.finished(leaving=self._jobs))
            yield from map(_result, workers.finished(leaving=0))
        if workers.fault:
            raise workers.fault
        if batched:
            yield from map(_result, self._rounds().run(batched))

    def _warn_of_migration(self) -> None:
        self._owes_warning = False
        _log.warning(
            "the journal `%s` is from version 0.1.0, and lacks a reply to a request, which will now be paid for; "
            "if that run had finished, the words of the request have changed since",
            self._journal.name,
        )


class _Workers:
    """Threads that each see one conversation through."""

    def __init__(self, client: Any, jobs: int) -> None:
        self._client, self._pool, self._stopped = client, ThreadPoolExecutor(jobs), threading.Event()
        self._done: SimpleQueue[Future[Item]] = SimpleQueue()
        self._started = 0
        self._rejections = deque[str | None](maxlen=_MOST_ALIKE)
        """For each of the last calls, the words in which it was rejected."""
        self.fault: AskError | None = None
        """What stopped all of them."""

    def start(self, item: Item) -> None:
        self._started += 1
        self._pool.submit(self._converse, item).add_done_callback(self._done.put)

    def finished(self, leaving: int) -> Iterator[Item]:
        """Items as they end, until so many are left."""
        while self._started > leaving:
            self._started -= 1
            if not (item := self._done.get().result()).is_open:
                yield item

    def close(self) -> None:
        self._stopped.set()
        self._pool.shutdown()

    def _converse(self, item: Item) -> Item:
        while item.is_open and not self._stopped.is_set():
            try:
                item.receive(item.conversation.provider.send(self._client, item.request))
                self._rejections.append(None)
            except AskError as error:
                if error.outcome in STOPS_A_RUN:
                    self._stop(error)
                else:
                    item.abandon(error)
                    if not item.is_open:
                        self._count_rejection(error.message)
        return item

    def _count_rejection(self, words: str) -> None:
        self._rejections.append(words)
        if self._rejections.count(words) == _MOST_ALIKE and not _OF_THE_INPUT.search(words):
            self._stop(AskError("unavailable", f"for {_MOST_ALIKE} inputs in a row, {words}"))

    def _stop(self, fault: AskError) -> None:
        self.fault = fault
        self._stopped.set()


def outcome_of(result: Result) -> str:
    if isinstance(result, Answer):
        return "fixed" if result.fixes else "passed"
    return result.outcome if isinstance(result, AskError) else "bad_input"


def _result(item: Item) -> tuple[int, Result]:
    assert item.conversation.result is not None
    return item.index, item.conversation.result
