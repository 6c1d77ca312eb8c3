"""Estimates from a sample of rows, each with its 95% interval."""

import math
from collections.abc import Sequence
from typing import NamedTuple

_Z = 1.959964


class Estimate(NamedTuple):
    """All three are `None` if there is nothing to go on, and the bounds are if there is too little."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


class Share(NamedTuple):
    """A number of rows, and its share of all rows as an estimate."""

    rows: int
    value: float | None = None
    low: float | None = None
    high: float | None = None


def share(count: int, total: int) -> Share:
    """With Wilson's score interval, which is sound for few rows, and for a share near none or all."""
    if not total:
        return Share(count)
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(count, count / total, centre - margin if count else 0.0, centre + margin if count < total else 1.0)


def ratio(costs: Sequence[int], gains: Sequence[int]) -> Estimate:
    """All the rows' costs over all their gains. The interval is the delta method's, on the scale of logarithms."""
    cost, gain, rows = sum(costs), sum(gains), len(costs)
    if not gain:
        return Estimate()
    value = cost / gain
    if rows < 2 or not cost:
        return Estimate(value)
    squares = sum((each - value * got) ** 2 for each, got in zip(costs, gains, strict=True))
    factor = math.exp(_Z * math.sqrt(squares * rows / (rows - 1)) / cost)
    return Estimate(value, value / factor, value * factor)


def paired_difference(gained: int, lost: int, total: int) -> Estimate:
    """The change in a share of the same rows, with the interval of Bonett and Price."""
    if not total:
        return Estimate()
    up, down = (gained + 1) / (total + 2), (lost + 1) / (total + 2)
    margin = _Z * math.sqrt((up + down - (up - down) ** 2) / (total + 2))
    return Estimate((gained - lost) / total, max(up - down - margin, -1.0), min(up - down + margin, 1.0))


def sign_test(gained: int, lost: int) -> float:
    """How often a fair coin splits the rows that differ at least so unevenly. This is McNemar's exact test."""
    tosses = gained + lost
    # In logarithms, since the numbers of ways soon outgrow a float.
    common = math.lgamma(tosses + 1) - tosses * math.log(2)
    chances = (common - math.lgamma(k + 1) - math.lgamma(tosses - k + 1) for k in range(min(gained, lost) + 1))
    return min(2 * sum(map(math.exp, chances)), 1.0)
