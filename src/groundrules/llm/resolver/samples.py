"""Which records each call is shown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

Record = dict[str, Any]
Subject = list[Record]
"""The records of one soldier. They stay together, since a hard case is judged on all of them."""


def label_of(record: Record) -> str | None:
    return None if record.get("label") in (None, "") else str(record["label"]).strip()


def subjects_by_label(records: Iterable[Record]) -> dict[str | None, list[Subject]]:
    """A subject goes under the first label that any of its records has."""
    subjects: dict[str, Subject] = {}
    for record in records:
        subjects.setdefault(str(record.get("soldier_id", record.get("subject_id"))).strip(), []).append(record)
    by_label: dict[str | None, list[Subject]] = {}
    for subject in subjects.values():
        by_label.setdefault(next(filter(None, map(label_of, subject)), None), []).append(subject)
    return by_label


def samples(own: list[Subject], others: Sequence[list[Subject]], size: int) -> Iterator[list[Record]]:
    """All of `own`, half a sample at a time. The other half is from each of `others` in turn, while they last."""
    in_turn = filter(None, chain.from_iterable(zip_longest(*others)))
    contrasts = _packed(in_turn, size - size // 2)
    for part in _packed(own, size // 2):
        yield part + next(contrasts, [])


def _packed(subjects: Iterable[Subject], size: int) -> Iterator[list[Record]]:
    part: list[Record] = []
    for subject in subjects:
        if part and len(part) + len(subject) > size:
            yield part
            part = []
        part += subject
    if part:
        yield part
