"""The way between places in a text as it was written and places in its canonical form."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from unicodedata import category, combining, is_normalized, normalize

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching.canonical import (
    Rewriting,
    rewrite,
    same_letters,
    signs_in,
    with_plain_spaces,
    without_separator,
)

Change = tuple[int, int, int]
"""The start and end of a piece of text, and the length of what took its place."""

_BLOCK = 128


class Offsets:
    def __init__(self, written: str, canonical: str) -> None:
        written = without_separator(written)
        text, applied = rewrite(written, signs_in(written))
        self.steps = [_Edits(_changes(before, step)) for step, before in applied]
        folded = fold_letters(text := same_letters(text))
        if len(folded) != len(text) or not is_normalized("NFKC", text):
            self.steps.append(_Edits(_respellings(text)))
        self.spaced, self.tight = _NonSpaces(with_plain_spaces(folded)), _NonSpaces(canonical)

    def written(self, start: int, end: int) -> tuple[int, int]:
        """A span of the canonical text, as one of the written text."""
        start, end = self.spaced.past(self.tight.before(start) + 1) - 1, self.spaced.past(self.tight.before(end))
        for step in reversed(self.steps):
            start, end = step.undo(start, end)
        return start, end

    def canonical(self, at: int) -> int:
        """A place in the written text, as the one just past all that comes before it in the canonical text."""
        for step in self.steps:
            at = step.redo(at)
        return self.tight.past(self.spaced.before(at))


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


def _changes(text: str, step: Rewriting) -> Iterator[Change]:
    for match in re.finditer(step.pattern, text):
        if (new := step.replacement(match)) != match[0]:
            yield *match.span(), len(new)


def _respellings(text: str) -> Iterator[Change]:
    shifting = re.escape("".join(filter(_may_shift, sorted(signs_in(text)))))
    for run in re.finditer(f"[^{shifting}]?[{shifting}]+", text) if shifting else ():
        start, end = run.span()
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
