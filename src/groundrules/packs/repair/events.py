"""Events, and the file that they are appended to."""

import os
from copy import deepcopy
from typing import Any, NamedTuple

from groundrules.documents.writing import serialized
from groundrules.errors import InputError
from groundrules.pack import Pack

Event = dict[str, Any]


class Happening(NamedTuple):
    """An event that has no ids and no time yet. `occasion` is a term of the pack, which says how it is logged."""

    occasion: str
    payload: dict[str, Any]
    code: str | None = None
    """The drift's or the repair's. Any other occasion has one code, which is in its term."""
    confidence: float = 1.0

    def fields(self, pack: Pack) -> Event:
        term = pack.terms["occasion"][self.occasion]
        try:
            pld = {"phase": term["phase"], "code": self.code or term["code"], "confidence": self.confidence}
            return {"event_type": term["event_type"], "pld": pld, "payload": deepcopy(self.payload)}
        except KeyError as field:
            raise InputError(f"the occasion `{self.occasion}` of `{pack.name}` has no `{field.args[0]}`") from None


def append(path: str | os.PathLike[str], events: list[Event]) -> None:
    """Add events to a JSON Lines file in one write, so that sessions can share it."""
    data = "".join(serialized(event, "jsonl") for event in events).encode()
    with open(path, "ab") as file:
        if file.seekable() and file.tell() and not _ends_a_line(path):
            # A line that a crash cut short must not take the next event with it.
            data = b"\n" + data
        file.write(data)


def _ends_a_line(path: str | os.PathLike[str]) -> bool:
    with open(path, "rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read(1) == b"\n"
