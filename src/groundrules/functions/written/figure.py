"""A number or a date, at its place in a text."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from groundrules.functions.blanking import blanked


class Day(NamedTuple):
    """A date. `May 2025` has no day, and `3 May` no year."""

    year: int | None
    month: int
    day: int | None


class Ordinal(NamedTuple):
    number: int


class Figure(NamedTuple):
    start: int
    end: int
    readings: Sequence[Hashable]
    """What it may stand for: more than one value, if it is ambiguous."""
    implies: Sequence[Hashable] = ()
    """What else a text gives by having it, as a date gives its year."""
    is_stated: bool = True
    """False for what is seldom meant as a figure: `one`, `first`, or the number in a name such as `COVID-19`."""


def without(text: str, figures: Sequence[Figure]) -> str:
    """The text with some figures struck out, and all else in its place."""
    return blanked(text, (figure[:2] for figure in figures), "\0") if figures else text
