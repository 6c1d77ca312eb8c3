"""Strings as numbers in the same order, which a solver handles far faster. A date's rank is its day's number."""

from bisect import bisect_left, bisect_right
from datetime import date
from fractions import Fraction

LAST_DAY = date.max.toordinal()


def day(number: int) -> str:
    return date.fromordinal(number).isoformat()


def after_prefix(start: str) -> str | None:
    """The first string after all those with this start, if that is simple to tell."""
    return start[:-1] + chr(ord(start[-1]) + 1) if start and start[-1] < "\ud7ff" else None


class Ranks:
    def __init__(self) -> None:
        self.texts, self.ranks = [""], [Fraction(0)]

    def of(self, text: str) -> Fraction:
        at = bisect_left(self.texts, text)
        if self.texts[at : at + 1] != [text]:
            floor = bisect_right(range(1, LAST_DAY + 1), text, key=day)
            low, high = max(self.ranks[at - 1], Fraction(floor)), min([*self.ranks[at : at + 1], Fraction(floor + 1)])
            # The mediant, because halving would double the denominator with every string.
            between = Fraction(low.numerator + high.numerator, low.denominator + high.denominator)
            self.texts.insert(at, text)
            self.ranks.insert(at, Fraction(floor) if floor and day(floor) == text else between)
        return self.ranks[at]

    def around(self, rank: Fraction) -> tuple[str, str | None]:
        """The known strings on both sides of a rank. They are the same if it is a known string's."""
        above = bisect_left(self.ranks, rank)
        below = max(bisect_right(self.ranks, rank) - 1, 0)
        return self.texts[below], self.texts[above] if above < len(self.texts) else None
