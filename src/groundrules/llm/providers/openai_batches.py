"""OpenAI's batches: a file of requests goes up, and files of results and of errors come down."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any

from groundrules.documents.values import to_json
from groundrules.errors import counted
from groundrules.llm.answers import AskError
from groundrules.llm.calls import Json
from groundrules.llm.providers.base import Batches, Candidate, as_json

_ENDPOINT = "/v1/chat/completions"
_LABEL = "groundrules_requests"
_LOST = {"batch_expired": "expired", "batch_cancelled": "canceled"}


class OpenAIBatches(Batches):
    most_requests, most_bytes = 50_000, 180_000_000

    def submit(self, bodies: Mapping[str, Json]) -> str:
        lines = ({"custom_id": key, "method": "POST", "url": _ENDPOINT, "body": body} for key, body in bodies.items())
        content = "".join(f"{to_json(line)}\n" for line in lines).encode()
        file = self.field(self.client.files.create(file=("requests.jsonl", content), purpose="batch"), "id")
        batch = self.client_without_retries.batches.create(
            input_file_id=file, endpoint=_ENDPOINT, completion_window="24h", metadata={_LABEL: _digest(bodies)}
        )
        return str(self.field(batch, "id"))

    def candidates(self, keys: Collection[str], since: float) -> list[Candidate]:
        digest = _digest(keys)
        for batch in self.listed(self.client.batches):
            if self.field(batch, "created_at") < since:
                break
            if (batch.metadata or {}).get(_LABEL) == digest:
                return [Candidate(self.field(batch, "id"), is_certain=True)]
        return []

    def results(self, batch: str) -> dict[str, Any] | AskError | None:
        """A batch whose files were deleted has none."""
        from openai import NotFoundError

        try:
            status = as_json(self.client.batches.retrieve(batch))
            if self.field(status, "status") == "failed":
                error = self.faults.refused(400, (status.get("errors") or {}).get("data"), self.client)
                return AskError("unavailable", f"the batch `{batch}` failed as a whole: {error.message}")
            if status["status"] not in ("completed", "expired", "cancelled"):
                return None
            files = filter(None, [status.get("output_file_id"), status.get("error_file_id")])
            lines = [line for file in files for line in self.client.files.content(file).content.splitlines() if line]
        except NotFoundError as error:
            # A proxy's 404 is no word on the batch, and to submit it again would pay for it twice.
            if error.type != "invalid_request_error":
                raise
            return {}
        results = {self.field(line, "custom_id"): self._result(line) for line in map(json.loads, lines)}
        counts = status.get("request_counts") or {}
        if (missing := (counts.get("completed") or 0) + (counts.get("failed") or 0) - len(results)) > 0:
            raise self.faults.unreadable(f"it lacks {counted(missing, 'result')} of the batch `{batch}`")
        return results

    def _result(self, line: Json) -> Any:
        if response := line.get("response"):
            status, body = self.field(response, "status_code"), response.get("body")
            return body if status == 200 else self.faults.refused(status, body, self.client)
        if outcome := _LOST.get(self.field(line, "error").get("code")):
            return AskError(outcome, "the request's batch ended before its turn came")
        return self.faults.refused(500, line, self.client)


def _digest(keys: Collection[str]) -> str:
    return hashlib.sha256(" ".join(sorted(keys)).encode()).hexdigest()
