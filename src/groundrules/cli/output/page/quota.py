"""Sharing the page's room for findings among the artifacts."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

MOST_OF_A_KIND = 300
MOST_CLEAN = 100

Kind = tuple[str, str]
"""A rule and a severity."""


def ranks(kinds: Iterable[Kind]) -> Iterator[int]:
    """For each finding of one artifact, how many of its kind come before it."""
    seen = Counter[Kind]()
    for kind in kinds:
        yield seen[kind]
        seen[kind] += 1


class Quota:
    """Of each kind, the page takes every artifact's first finding, then every artifact's second, until it is full.

    A quota admits a finding that has a place so far, though a later one may take that place. Each process sees its
    artifacts in order, so its own quota admits all that the page's does, and few more.
    """

    def __init__(self) -> None:
        self.places: dict[Kind, list[tuple[int, int]]] = defaultdict(list)
        self.clean = 0

    def admits(self, kind: Kind, rank: int, artifact: int) -> bool:
        if not self.has_room(kind, rank, artifact):
            return False
        insort(self.places[kind], (rank, artifact))
        del self.places[kind][MOST_OF_A_KIND:]
        return True

    def has_room(self, kind: Kind, rank: int, artifact: int) -> bool:
        places = self.places[kind]
        return len(places) < MOST_OF_A_KIND or (rank, artifact) <= places[-1]

    def admits_clean(self) -> bool:
        self.clean += 1
        return self.clean <= MOST_CLEAN
