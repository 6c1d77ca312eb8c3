"""Conversations through a provider's batches: each round sends the next request of all that are still open."""

import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import to_json
from groundrules.llm.answers import AskError, Overloaded, Unreadable
from groundrules.llm.journal import Journal
from groundrules.llm.providers.base import Provider, body_of
from groundrules.llm.providers.faults import STOPS_A_RUN
from groundrules.llm.replay import Item

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 60.0
_MOST_FAILED_POLLS = 30
_UNCONFIRMED = "unconfirmed"
"""Starts a batch's name in the journal until its id has come back. The time at which it was sent follows."""
_CLOCK_SKEW = 900
"""The seconds by which this machine's clock may be ahead of the provider's."""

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
        for name in dict.fromkeys(self._journal.batch_of(item.key) for item in items):
            if name and name.startswith(_UNCONFIRMED) and not self._confirmed(name):
                self._journal.forget(name)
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
        """The journal is told first, since a batch is paid for even if a kill or a fault loses its id."""
        self._journal.submit(name := f"{_UNCONFIRMED} {time.time()} {uuid.uuid4()}", waiting)
        try:
            with self._faults.translated(self._client):
                batch = self._api.submit({key: body_of(item.request) for key, item in waiting.items()})
        except (Overloaded, Unreadable):
            if found := self._confirmed(name):
                return found
            # The provider may still be creating it, so the next run looks again.
            raise
        except AskError:
            self._journal.forget(name)
            raise
        self._journal.submit(batch, waiting)
        return batch

    def _confirmed(self, name: str) -> str | None:
        """Look for an unconfirmed batch among the provider's. If it is there, the journal gets its id."""
        keys, sent = self._journal.keys_in(name), float(name.split()[1])
        try:
            with self._faults.translated(self._client):
                candidates = self._api.candidates(keys, since=sent - _CLOCK_SKEW)
        except AskError as error:
            if isinstance(error, Overloaded | Unreadable) or error.outcome == "no_key":
                raise
            # This server lists no batches, so only the user can look.
            self._journal.forget(name)
            help = "the batch may have been created all the same; if the provider shows it, cancel it before a rerun"
            message = f"a batch's id was lost, and cannot be looked up: {error.message}"
            raise AskError(error.outcome, message, help) from None
        for batch, is_certain in candidates:
            if is_certain or self._has_results_for(batch, keys):
                self._journal.submit(batch, keys)
                return batch
        return None

    def _has_results_for(self, batch: str, keys: set[str]) -> bool:
        self._on_batch(batch)
        results = self._wait_for(batch)
        return isinstance(results, dict) and results.keys() == keys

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
