"""What durable-rules 2.0.28 gets right, as read from its C source. Past these it is wrong, hangs or crashes."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from groundrules.documents.numbers import LongNumber
from groundrules.errors import listing

MOST_RULES = 4096
_MOST_FIELDS = 250
_MOST_BRANCHES = 511
_MOST_PENDING = 64
_LONGEST_STRING = 65535
_LARGEST_INTEGER = 2**53
_SPECIAL_NAMES = ("id", "sid", "decision", "$s")


class Refused(Exception):
    """Something that durable-rules would get wrong, as a noun phrase."""


def check_value(value: Any) -> None:
    if isinstance(value, str):
        # It measures the escaped text in 16 bits. No character takes more than six bytes.
        if len(value) * 6 > _LONGEST_STRING and len(json.dumps(value, ensure_ascii=False).encode()) > _LONGEST_STRING:
            raise Refused("a string of 64 KB or more")
    elif isinstance(value, LongNumber):
        raise Refused(f"a number near `{value!r}` that has more digits than a float")
    elif isinstance(value, float):
        if "." not in repr(value):
            raise Refused(f"the number `{value!r}`, which has an exponent and no decimal point")
    elif isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
        raise Refused("an integer past 2^53")


def check_names(names: list[str]) -> None:
    """It knows an event's fields by a 32-bit hash of their names alone."""
    if len(names) > _MOST_FIELDS:
        raise Refused(f"more than {_MOST_FIELDS} fields")
    hashed: dict[int, str] = {}
    for name in (*_SPECIAL_NAMES, *names):
        if (other := hashed.setdefault(_fnv(name), name)) != name:
            raise Refused(f"the fields {listing([other, name])}, whose names have the same hash")


def _fnv(name: str) -> int:
    hash = 0x811C9DC5
    for byte in name.encode():
        hash = (hash ^ byte) * 0x01000193 % 2**32
    return hash


def check_network(chains: Iterable[list[tuple[str, str, Any]]]) -> None:
    """Rules that start with the same tests share them. It walks that tree with a stack of fixed size."""
    root: dict[Any, Any] = {}
    for number, chain in enumerate(chains):
        if number == MOST_RULES:
            raise Refused(f"more than {MOST_RULES:,} alternatives")
        node = root
        for name, operator, operand in chain:
            if isinstance(operand, str | int | float):
                node = node.setdefault((name, operator == "$eq", (operator, repr(operand))), {})
            else:  # A test against null or another field is never shared.
                node = node.setdefault((name, False, number), {})
    pending = [(root, 0)]
    while pending:
        node, waiting = pending.pop()
        if len(node) > _MOST_BRANCHES:
            raise Refused(f"more than {_MOST_BRANCHES} different tests in the same position")
        # A field equals at most one value, and any other tests may all hold.
        equalities = Counter(name for name, is_equality, _ in node if is_equality)
        waiting += len(node) - equalities.total() + len(equalities)
        if waiting > _MOST_PENDING:
            raise Refused(f"more than {_MOST_PENDING} tests that may hold at once")
        pending += [(child, waiting - 1) for child in node.values()]
