"""The way between places in a text as it was written and places in its canonical form."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from unicodedata import category, combining, is_normalized, normalize

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.canonical import (
    Change,
    Folding,
    folding_of,
    joined_as_written,
    signs_in,
    with_plain_spaces,
)

_BLOCK = 128


class Offsets:
    def __init__(self, written: str, canonical: str, folding: Folding | None = None) -> None:
        """`folding` is that of this text alone, if it is at hand. It has a separator in place of the leading space."""
        self.first, self.last = len(written) - len(written.lstrip()), len(written.rstrip())
        if folding is None:
            folding = folding_of(joined := joined_as_written([written]), signs_in(joined))
        self.steps = list(map(_Edits, folding.steps))
        if len(folding.folded) != len(folding.rewritten) or not is_normalized("NFKC", folding.rewritten):
            self.steps.append(_Edits(_respellings(folding.rewritten)))
        self.spaced, self.tight = _NonSpaces(with_plain_spaces(folding.folded)), _NonSpaces(canonical)

    def written(self, start: int, end: int) -> tuple[int, int]:
        """A span of the canonical text, as one of the written text."""
        start, end = self.spaced.past(self.tight.before(start) + 2) - 1, self.spaced.past(self.tight.before(end) + 1)
        for step in reversed(self.steps):
            start, end = step.undo(start, end)
        return start + self.first - 1, end + self.first - 1

    def canonical(self, at: int) -> int:
        """A place in the written text, as the one just past all that comes before it in the canonical text."""
        at = max(min(at, self.last) - self.first, 0) + 1
        for step in self.steps:
            at = step.redo(at)
        return self.tight.past(self.spaced.before(at) - 1)


class _NonSpaces:
    """Counts the characters that are not spaces. Two texts that differ only in spaces agree in that count."""

    def __init__(self, text: str) -> None:
        self.text = text
        blocks = range(0, len(text) - _BLOCK, _BLOCK)
        self.totals = list(accumulate([_BLOCK - text.count(" ", at, at + _BLOCK) for at in blocks], initial=0))

    def before(self, at: int) -> int:
        block = min(at // _BLOCK, len(self.totals) - 1)
        return self.totals[block] + at - block * _BLOCK - self.text.count(" ", block * _BLOCK, at)

    def past(self, count: int) -> int:
        block = max(bisect_left(self.totals, count) - 1, 0)
        at, missing = block * _BLOCK, count - self.totals[block]
        while missing:
            at, missing = at + missing, self.text.count(" ", at, at + missing)
        return at


def _respellings(text: str) -> Iterator[Change]:
    shifting = re.escape("".join(filter(_may_shift, sorted(signs_in(text)))))
    for run in re.finditer(f"[{shifting}]+", text) if shifting else ():
        # The first may join the character before it.
        start, end = max(run.start() - 1, 0), run.end()
        for cut in range(start + 1, end + 1):
            if cut == end or _stands_apart(text, start, cut):
                if (length := len(fold_letters(text[start:cut]))) != cut - start:
                    yield start, cut, length
                start = cut


def _may_shift(character: str) -> bool:
    """Whether it folds to several characters, or may join the one before it, as marks and Hangul's vowels do."""
    first = normalize("NFKD", character)[0]
    return len(fold_letters(character)) != 1 or category(first)[0] == "M" or "\u1160" <= first <= "\u11ff"


def _stands_apart(text: str, start: int, cut: int) -> bool:
    """Whether the character at `cut` is normalised without regard to those from `start`."""
    if combining(normalize("NFKD", text[cut])[0]):
        return False
    return fold_letters(text[start : cut + 1]) == fold_letters(text[start:cut]) + fold_letters(text[cut])


class _Edits:
    """The pieces that a rewriting replaced. Between them, the two texts run in step."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.old_starts, self.old_ends, self.starts, self.ends = [-1], [-1], [-1], [-1]
        for old_start, old_end, length in changes:
            self.starts.append(start := self.ends[-1] + old_start - self.old_ends[-1])
            self.ends.append(start + length)
            self.old_starts.append(old_start)
            self.old_ends.append(old_end)

    def undo(self, start: int, end: int) -> tuple[int, int]:
        """A span in the old text. One that begins or ends inside a piece takes in all of it."""
        n = bisect_right(self.starts, start) - 1
        first = self.old_starts[n] if start < self.ends[n] else self.old_ends[n] + start - self.ends[n]
        n = bisect_left(self.starts, end) - 1
        return first, self.old_ends[n] + max(end - self.ends[n], 0)

    def redo(self, at: int) -> int:
        n = bisect_right(self.old_starts, at) - 1
        return self.starts[n] if at < self.old_ends[n] else self.ends[n] + at - self.old_ends[n]
