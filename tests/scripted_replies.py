"""What a script for the scripted server may hold, and how the server refuses a request."""

from typing import NamedTuple

DROP = object()
"""In a script: close the connection with no reply."""


class Stop(NamedTuple):
    """In a script: a reply that ends for this reason."""

    reason: str
    text: str = ""


class Raw(NamedTuple):
    """In a script: an HTTP response."""

    status: int
    body: str
    type: str = "application/json"


class Lost(NamedTuple):
    """In a script: a batch's result that is `expired` or `canceled`."""

    type: str


class Refused(Exception):
    pass


def expect(condition, message):
    if not condition:
        raise Refused(message)
