"""Folding text so that it can be compared, and finding the way back to the text as it was written."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from unicodedata import category, combining, is_normalized, normalize

from groundrules.functions.registry import function

_EXTRA_SPACE = re.compile(r"^\s+|(?<=\s)\s+")

Change = tuple[int, int, int]
"""The start and end of a piece of text, and the length of what took its place."""


@function(total=True)
def fold(text: str) -> str:
    """NFKC, case folding, and one space for each run of white space inside the text."""
    return " ".join(normalize("NFKC", text).casefold().split())


def fold_all(texts: Sequence[str]) -> list[str]:
    """Each text folded, sooner than one by one: most need no change to their spaces."""
    pieces = _respelt("\0".join(texts)).split("\0")
    if len(pieces) != len(texts):
        return list(map(fold, texts))
    # The space is the only white space that is printable.
    return [each.strip() if each.isprintable() and "  " not in each else " ".join(each.split()) for each in pieces]


def _respelt(text: str) -> str:
    return normalize("NFKC", text).casefold()


class Unfolding:
    """Takes spans of `fold(text)` to spans of `text`."""

    def __init__(self, text: str) -> None:
        respelt = _respelt(text)
        is_in_step = len(respelt) == len(text) and is_normalized("NFKC", text)
        self.spelling = _Edits(() if is_in_step else _respellings(text))
        self.spacing = _Edits((*space.span(), 0) for space in _EXTRA_SPACE.finditer(respelt))

    def __call__(self, start: int, end: int) -> tuple[int, int]:
        return self.spelling.undo(*self.spacing.undo(start, end))


def _respellings(text: str) -> Iterator[Change]:
    shifting = re.escape("".join(filter(_may_shift, set(text))))
    for run in re.finditer(f"[^{shifting}]?[{shifting}]+", text) if shifting else ():
        start, end = run.span()
        for cut in range(start + 1, end + 1):
            if cut == end or _stands_apart(text, start, cut):
                if (length := len(_respelt(text[start:cut]))) != cut - start:
                    yield start, cut, length
                start = cut


def _may_shift(character: str) -> bool:
    """Whether it folds to several characters, or may join the one before it, as marks and Hangul's vowels do."""
    first = normalize("NFKD", character)[0]
    return len(_respelt(character)) != 1 or category(first)[0] == "M" or "\u1160" <= first <= "\u11ff"


def _stands_apart(text: str, start: int, cut: int) -> bool:
    """Whether the character at `cut` is normalised without regard to those from `start`."""
    if combining(normalize("NFKD", text[cut])[0]):
        return False
    return _respelt(text[start : cut + 1]) == _respelt(text[start:cut]) + _respelt(text[cut])


class _Edits:
    """The pieces that a rewriting replaced. Between them, the two texts run in step."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.starts = [-1]
        self.pieces = [(-1, -1, -1)]
        for old_start, old_end, length in changes:
            _, last_old_end, last_end = self.pieces[-1]
            self.starts.append(start := last_end + old_start - last_old_end)
            self.pieces.append((old_start, old_end, start + length))

    def undo(self, start: int, end: int) -> tuple[int, int]:
        """A span in the old text. One that begins or ends inside a piece takes in all of it."""
        old_start, old_end, new_end = self.pieces[bisect_right(self.starts, start) - 1]
        first = old_start if start < new_end else old_end + start - new_end
        _, old_end, new_end = self.pieces[bisect_left(self.starts, end) - 1]
        return first, old_end + max(end - new_end, 0)
