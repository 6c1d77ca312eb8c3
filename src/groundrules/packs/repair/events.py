"""Events, and the file that they are appended to."""

import os
from typing import Any, NamedTuple

from groundrules.documents.writing import serialized

Event = dict[str, Any]

_TYPES = {
    "none": "turn",
    "drift": "drift_detected",
    "repair": "repair_triggered",
    "reentry": "reentry_observed",
    "outcome": "outcome_classified",
}


class Happening(NamedTuple):
    """An event that has no ids and no time yet."""

    phase: str
    code: str
    payload: dict[str, Any]
    confidence: float = 1.0

    def fields(self) -> Event:
        pld = {"phase": self.phase, "code": self.code, "confidence": self.confidence}
        return {"event_type": _TYPES[self.phase], "pld": pld, "payload": self.payload}


def append(path: str | os.PathLike[str], events: list[Event]) -> None:
    """Add events to a JSON Lines file in one write, so that sessions can share it."""
    data = "".join(serialized(event, "jsonl") for event in events).encode()
    with open(path, "ab") as file:
        # A line that a crash cut short must not take the next event with it.
        file.write(b"\n" + data if file.seekable() and file.tell() and not _ends_a_line(path) else data)


def _ends_a_line(path: str | os.PathLike[str]) -> bool:
    with open(path, "rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read(1) == b"\n"
