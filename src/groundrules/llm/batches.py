"""Conversations through a provider's batches: each round sends the next request of all that are still open."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import to_json
from groundrules.llm.answers import AskError, Overloaded
from groundrules.llm.journal import Item, Journal
from groundrules.llm.providers.base import Provider, body_of
from groundrules.llm.providers.faults import STOPS_A_RUN

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 60.0
_MOST_FAILED_POLLS = 30

Waiting = dict[str, Item]
"""Items by the key of their next call."""


class Rounds:
    """`on_batch` is told the id of each batch that is waited for."""

    def __init__(self, provider: Provider, client: Any, journal: Journal, on_batch: Callable[[str], None]) -> None:
        assert provider.batches is not None
        self._api = provider.batches(client, provider.faults)
        self._faults, self._client, self._journal, self._on_batch = provider.faults, client, journal, on_batch

    def run(self, items: list[Item]) -> Iterator[Item]:
        """Each item, once it is over."""
        while items:
            batches: dict[str, Waiting] = {}
            unsent: Waiting = {}
            for item in items:
                batch = self._journal.batch_of(key := item.key)
                (batches.setdefault(batch, {}) if batch else unsent)[key] = item
            for waiting in self._split(unsent):
                batches[self._submit(waiting)] = waiting
            for batch, waiting in batches.items():
                self._on_batch(batch)
                faults = self._collect(batch, waiting)
                yield from (item for item in waiting.values() if not item.is_open)
                if faults:
                    raise faults[0]
            items = [item for item in items if item.is_open]

    def _split(self, waiting: Waiting) -> Iterator[Waiting]:
        part: Waiting = {}
        room = self._api.most_bytes
        for key, item in waiting.items():
            size = len(to_json(body_of(item.request)).encode())
            if part and (size > room or len(part) == self._api.most_requests):
                yield part
                part, room = {}, self._api.most_bytes
            part[key], room = item, room - size
        if part:
            yield part

    def _submit(self, waiting: Waiting) -> str:
        try:
            with self._faults.translated(self._client):
                batch = self._api.submit({key: body_of(item.request) for key, item in waiting.items()})
        except Overloaded as error:
            help = "the batch may have been created all the same; if the provider lists it, cancel it before a rerun"
            raise AskError(error.outcome, error.message, help) from None
        self._journal.submit(batch, waiting)
        return batch

    def _wait_for(self, batch: str) -> dict[str, Any] | AskError:
        """The batch runs on while the service is overloaded, so the wait does too."""
        wait, failures = _FIRST_WAIT, 0
        while True:
            try:
                with self._faults.translated(self._client):
                    if (results := self._api.results(batch)) is not None:
                        return results
                failures = 0
            except Overloaded:
                if (failures := failures + 1) == _MOST_FAILED_POLLS:
                    raise
            time.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT)

    def _collect(self, batch: str, waiting: Waiting) -> list[AskError]:
        """Give each item its result. Returns the faults that stop the run, now that all that was paid for is kept."""
        results, faults = self._wait_for(batch), []
        gone = f"the batch `{batch}` has no result for this request"
        with self._journal.transaction():
            for key, item in waiting.items():
                result = results if isinstance(results, AskError) else results.get(key) or AskError("expired", gone)
                if not isinstance(result, AskError):
                    _deliver(result, item)
                elif isinstance(result, Overloaded):
                    item.conversation.lose(AskError("errored", f"the request failed in its batch: {result.message}"))
                elif result.outcome in STOPS_A_RUN:
                    faults.append(result)
                elif result.outcome == "rejected":
                    item.abandon(result)
                else:
                    item.conversation.lose(result)
                self._journal.settle(key)
        return faults


def _deliver(message: Any, item: Item) -> None:
    """A result that is no message would be the same in every run, so its request counts as lost."""
    try:
        item.receive(message)
    except AskError as error:
        item.conversation.lose(AskError("errored", error.message))
