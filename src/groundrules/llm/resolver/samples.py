"""Which records each call is shown."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from groundrules.pack import Pack


class Record(NamedTuple):
    """A record as it was given, and whose it is by the decision `record_owner`."""

    fields: dict[str, Any]
    subject: str
    label: str | None


Subject = list[Record]
"""The records of one soldier. They stay together, since a hard case is judged on all of them."""


class Quota(NamedTuple):
    """How many records of a sample are the target's, and how many are its rivals', by the decision `sample_quota`."""

    own: int
    others: int


def with_owners(rows: Iterable[dict[str, Any]], pack: Pack) -> list[Record]:
    owner = pack.decisions["record_owner"]
    return [Record(row, **owner(record=row).out) for row in rows]


def subjects_by_label(records: Iterable[Record]) -> dict[str | None, list[Subject]]:
    """A subject goes under the first label that any of its records has."""
    subjects: dict[str, Subject] = {}
    for record in records:
        subjects.setdefault(record.subject, []).append(record)
    by_label: dict[str | None, list[Subject]] = {}
    for subject in subjects.values():
        label = next((record.label for record in subject if record.label), None)
        by_label.setdefault(label, []).append(subject)
    return by_label


def samples(own: list[Subject], others: Sequence[list[Subject]], quota: Quota) -> Iterator[list[Record]]:
    """All of `own`, a part at a time. The rest of a sample is from each of `others` in turn, while they last."""
    in_turn = filter(None, chain.from_iterable(zip_longest(*others)))
    contrasts = _packed(in_turn, quota.others)
    for part in _packed(own, quota.own):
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
