"""Conversations through Message Batches: each round sends the next request of all that are still open."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from groundrules.documents.values import to_json
from groundrules.errors import counted
from groundrules.llm.answers import AskError
from groundrules.llm.journal import Item, Journal
from groundrules.llm.messages import as_reply, unreadable
from groundrules.llm.service import translated, without_keys

MOST_REQUESTS = 100_000
MOST_BYTES = 200_000_000
"""The API takes 256 MB. The rest is room for ids and for another way to write the JSON."""

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 60.0

Waiting = dict[str, Item]
"""Items by the key of their next call."""


def in_batches(items: list[Item], client: Any, journal: Journal, on_batch: Callable[[str], None]) -> Iterator[Item]:
    """Each item, once it is over. `on_batch` is told the id of each batch that is waited for."""
    while items:
        batches: dict[str | None, Waiting] = {}
        for item in items:
            batches.setdefault(journal.batch_of(key := item.key), {})[key] = item
        for waiting in _split(batches.pop(None, {})):
            requests = [{"custom_id": key, "params": item.request} for key, item in waiting.items()]
            with translated(client):
                batch = _field(client.messages.batches.create(requests=requests), "id")
            journal.submit(batch, waiting)
            batches[batch] = waiting
        for batch, waiting in batches.items():
            on_batch(str(batch))
            yield from (item for item in _collect(str(batch), waiting, client, journal) if not item.is_open)
        items = [item for item in items if item.is_open]


def _split(waiting: Waiting) -> Iterator[Waiting]:
    part: Waiting = {}
    room = MOST_BYTES
    for key, item in waiting.items():
        size = len(to_json(item.request).encode())
        if part and (size > room or len(part) == MOST_REQUESTS):
            yield part
            part, room = {}, MOST_BYTES
        part[key], room = item, room - size
    if part:
        yield part


def _collect(batch: str, waiting: Waiting, client: Any, journal: Journal) -> Iterator[Item]:
    """Give each item its result. They come in any order."""
    for key, result in _results(batch, client):
        if item := waiting.pop(key, None):
            _deliver(result, item, client)
            journal.settle(key)
            yield item
    for key, item in waiting.items():
        item.conversation.lose(AskError("expired", f"the batch `{batch}` no longer has a result for this request"))
        journal.settle(key)
        yield item


def _results(batch: str, client: Any) -> Iterator[tuple[str, Any]]:
    """A batch's results, once it has ended. One that was deleted, or is too old, has none.

    A download that ends short is an error, for to take the rest as lost would pay for them twice.
    """
    from anthropic import NotFoundError

    with translated(client):
        try:
            wait = _FIRST_WAIT
            while _field(status := client.messages.batches.retrieve(batch), "processing_status") != "ended":
                time.sleep(wait)
                wait = min(2 * wait, _LONGEST_WAIT)
            if status.archived_at:
                return
            missing = sum(count for count in dict(status.request_counts or {}).values() if isinstance(count, int))
            for line in client.messages.batches.results(batch):
                yield _field(line, "custom_id"), _field(line, "result")
                missing -= 1
            if missing > 0:
                raise unreadable(f"it lacks {counted(missing, 'result')} of the batch `{batch}`")
        except NotFoundError as error:
            # A proxy's 404 is no word on the batch, and to submit it again would pay for it twice.
            if error.type != "not_found_error":
                raise


def _deliver(result: Any, item: Item, client: Any) -> None:
    match _field(result, "type"):
        case "succeeded":
            item.receive(as_reply(result.message))
        case "errored":
            error = _field(_field(result, "error"), "error")
            said = without_keys(str(error.message), client)
            if error.type == "invalid_request_error":
                item.conversation.abandon(AskError("rejected", f"the API rejected the request: {said}"))
            else:
                item.conversation.lose(AskError("errored", f"the request failed in its batch: {said}"))
        case "canceled":
            item.conversation.lose(AskError("canceled", "the request's batch was canceled"))
        case other:
            item.conversation.lose(AskError(other, "the request's batch ended before its turn came"))


def _field(value: Any, name: str) -> Any:
    """The SDK does not validate, and returns a string for a page of HTML."""
    if (field := getattr(value, name, None)) is None:
        raise unreadable(f"it has no `{name}`")
    return field
