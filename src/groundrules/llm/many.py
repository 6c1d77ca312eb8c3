"""Asking one prompt of many inputs."""

import os
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import SimpleQueue
from typing import Any, Self

from groundrules.errors import InputError
from groundrules.llm.answers import Answer, AskError
from groundrules.llm.batches import in_batches
from groundrules.llm.conversation import MAX_TOKENS, MODEL, Conversation
from groundrules.llm.journal import Item, Journal
from groundrules.llm.service import STOPS_A_RUN, connected, send
from groundrules.pack import Pack

JOBS = 4

Result = Answer | AskError | InputError


class Asker:
    """A context that asks with `jobs` calls at a time, or in batches, and keeps each reply in the file `journal`."""

    def __init__(
        self,
        *,
        client: Any = None,
        model: str = MODEL,
        max_tokens: int = MAX_TOKENS,
        policy: Pack | None = None,
        jobs: int = JOBS,
        batch: bool = False,
        journal: str | os.PathLike[str] | None = None,
    ) -> None:
        self.model, self._max_tokens, self._policy, self._jobs, self._is_batch = model, max_tokens, policy, jobs, batch
        with ExitStack() as stack:
            self._client = stack.enter_context(connected(client))
            self._journal = stack.enter_context(closing(Journal(journal)))
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def each(self, pack: Pack, prompt: str, inputs: Iterable[Mapping[str, Any]]) -> Iterator[tuple[int, Result]]:
        """The position and the result of each input, as they come.

        An input's own failure is its result. A fault that all would meet, such as a dead connection, is raised.
        """
        results = self._each(pack, prompt, inputs)
        # Calls in flight are paid for, so they must reach the journal before it closes.
        self._resources.callback(results.close)
        return results

    def _each(
        self, pack: Pack, prompt: str, inputs: Iterable[Mapping[str, Any]]
    ) -> Generator[tuple[int, Result], None, None]:
        batched: list[Item] = []
        with closing(_Workers(self._client, self._jobs)) as workers:
            for index, given in enumerate(inputs):
                try:
                    conversation = Conversation(
                        pack, prompt, given, model=self.model, max_tokens=self._max_tokens, policy=self._policy
                    )
                except InputError as error:
                    yield index, error
                    continue
                if not (item := Item(index, conversation, self._journal)).is_open:
                    yield _result(item)
                elif self._is_batch:
                    batched.append(item)
                else:
                    workers.start(item)
                    yield from map(_result, workers.finished(leaving=self._jobs))
            yield from map(_result, workers.finished(leaving=0))
        yield from map(_result, in_batches(batched, self._client, self._journal))


class _Workers:
    """Threads that each see one conversation through."""

    def __init__(self, client: Any, jobs: int) -> None:
        self._client, self._pool, self._stopped = client, ThreadPoolExecutor(jobs), threading.Event()
        self._done: SimpleQueue[Future[Item]] = SimpleQueue()
        self._started = 0

    def start(self, item: Item) -> None:
        self._started += 1
        self._pool.submit(self._converse, item).add_done_callback(self._done.put)

    def finished(self, leaving: int) -> Iterator[Item]:
        """Items as they end, until so many are left. After a fault, all those that still end, and then the fault."""
        fault = None
        while self._started > (0 if fault else leaving):
            future = self._done.get()
            self._started -= 1
            if error := future.exception():
                fault = fault or error
            elif not future.result().is_open:
                yield future.result()
        if fault:
            raise fault

    def close(self) -> None:
        self._stopped.set()
        self._pool.shutdown()

    def _converse(self, item: Item) -> Item:
        try:
            while item.is_open and not self._stopped.is_set():
                self._call(item)
        except Exception:
            self._stopped.set()
            raise
        return item

    def _call(self, item: Item) -> None:
        try:
            item.receive(send(self._client, item.request))
        except AskError as error:
            item.conversation.abandon(error)
            if error.outcome in STOPS_A_RUN:
                raise


def _result(item: Item) -> tuple[int, Result]:
    assert item.conversation.result is not None
    return item.index, item.conversation.result
