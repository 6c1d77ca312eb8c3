"""Anthropic's Message Batches."""

from collections.abc import Collection, Mapping
from typing import Any

from groundrules.errors import counted
from groundrules.llm.answers import AskError
from groundrules.llm.calls import Json
from groundrules.llm.providers.base import Batches, Candidate, as_json

# A batch gives an error's type without its status.
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
}


class AnthropicBatches(Batches):
    most_requests, most_bytes = 100_000, 200_000_000

    def submit(self, bodies: Mapping[str, Json]) -> str:
        requests = [{"custom_id": key, "params": body} for key, body in bodies.items()]
        return str(self.field(self.client_without_retries.messages.batches.create(requests=requests), "id"))

    def candidates(self, keys: Collection[str], since: float) -> list[Candidate]:
        """A batch has no name of ours, and shows only its size until it has ended."""
        found = []
        for batch in self.listed(self.client.messages.batches):
            if self.field(batch, "created_at").timestamp() < since:
                break
            if _size(batch) == len(keys):
                found.append(Candidate(self.field(batch, "id"), is_certain=False))
        return found

    def results(self, batch: str) -> dict[str, Any] | None:
        """A batch that was deleted, or is too old, has none."""
        from anthropic import NotFoundError

        try:
            status = self.client.messages.batches.retrieve(batch)
            if self.field(status, "processing_status") != "ended":
                return None
            if status.archived_at:
                return {}
            lines = self.client.messages.batches.results(batch)
            results = {self.field(line, "custom_id"): self._result(self.field(line, "result")) for line in lines}
        except NotFoundError as error:
            # A proxy's 404 is no word on the batch, and to submit it again would pay for it twice.
            if error.type != "not_found_error":
                raise
            return {}
        if (missing := _size(status) - len(results)) > 0:
            raise self.faults.unreadable(f"it lacks {counted(missing, 'result')} of the batch `{batch}`")
        return results

    def _result(self, result: Any) -> Any:
        match self.field(result, "type"):
            case "succeeded":
                return self.field(result, "message")
            case "errored":
                error = self.field(self.field(result, "error"), "error")
                return self.faults.refused(_STATUSES.get(self.field(error, "type"), 500), as_json(error), self.client)
            case "canceled":
                return AskError("canceled", "the request's batch was canceled")
            case _:
                return AskError("expired", "the request's batch ended before its turn came")


def _size(batch: Any) -> int:
    return sum(count for count in dict(batch.request_counts or {}).values() if isinstance(count, int))
