"""The values of a column, cut into cells that none of its comparisons can split.

A set of cells is the bits of an integer.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from groundrules.analysis.solver import codes
from groundrules.analysis.solver.limits import admits
from groundrules.analysis.solver.ranks import LAST_DAY, day
from groundrules.documents.numbers import ratio
from groundrules.documents.values import identity, kind_of
from groundrules.engine.language.types import ANY, Scalar, Type
from groundrules.schemas.keywords import BOUNDS

_EMPTY = object()
"""In place of a cell's sample: it is certain that no valid value is in the cell."""
UNSAMPLED = object()
"""In place of a cell's sample: none is known."""
CONTAINER = object()
"""In place of a cell's sample: any list or object will do."""


class Cells:
    """Each constant is a cell, and so is each stretch between two. The first cell has every list and object."""

    def __init__(self, type: Type, constants: Iterable[Any]) -> None:
        type = type if type.members and type.kinds <= ANY.kinds else ANY
        bounds = [limit for each in type.scalars for keyword, limit in each.limits if keyword in BOUNDS]
        listed = [value for each in type.scalars for value in each.values or ()]
        points = [*constants, *bounds, *listed, 0, ""]
        self.samples: list[Any] = [CONTAINER if type.kinds & {"array", "object"} else _EMPTY]
        self.positions: dict[Any, int] = {}
        self.of_kind: dict[str, int] = {}
        for value in None, False, True:
            self.add(value, [each for each in type.scalars if each.kind == kind_of(value)])
        for kind in "number", "string":
            start, low = len(self.samples), None
            members = [each for each in type.scalars if each.kind == kind]
            for high in sorted({each for each in points if kind_of(each) == kind}):
                self.samples.append(_between(low, high, members))
                self.add(low := high, members)
            self.samples.append(_between(low, None, members))
            self.of_kind[kind] = (1 << len(self.samples)) - (1 << start)
        self.possible = _bits(each is not _EMPTY for each in self.samples)
        self.sampled = self.possible & _bits(each is not UNSAMPLED for each in self.samples)

    def add(self, value: Any, members: list[Scalar]) -> None:
        self.positions[identity(value)] = len(self.samples)
        self.samples.append(value if any(_has(each, value) for each in members) else _EMPTY)

    def knows(self, sign: str, constant: Any) -> bool:
        return all(identity(each) in self.positions for each in (constant if sign == "in" else [constant]))

    def where(self, sign: str, constant: Any) -> int:
        """The cells whose values stand in this relation to a constant. `in` takes a list of them."""
        if sign == "in":
            return sum({1 << self.positions[identity(each)] for each in constant})
        own = 1 << self.positions[constant]
        below = self.of_kind[kind_of(constant)] & (own - 1)
        above = self.of_kind[kind_of(constant)] ^ below ^ own
        return (below if "<" in sign else above) | (own if "=" in sign else 0)

    def rule_out(self, cells: int) -> None:
        self.possible &= ~cells
        self.sampled &= ~cells

    def first(self, cells: int) -> int:
        """The position of one of some cells: if possible, of one that has a sample."""
        cells = cells & self.sampled or cells
        return (cells & -cells).bit_length() - 1


def runs(bits: int) -> Iterator[tuple[int, int]]:
    """Where each run of ones starts and stops."""
    edges = bits ^ (bits << 1)
    while edges:
        edges ^= 1 << (stop := edges.bit_length() - 1)
        edges ^= 1 << (start := edges.bit_length() - 1)
        yield start, stop


def _bits(flags: Iterable[bool]) -> int:
    return int("".join("1" if flag else "0" for flag in flags)[::-1], 2)


def _has(member: Scalar, value: Any) -> bool:
    is_listed = member.values is None or value in member.values
    return is_listed and not (member.is_integer and value % 1) and admits(member.limits, value)


def _between(low: Any, high: Any, members: list[Scalar]) -> Any:
    """The sample of the cell between two constants, of which one may be `None` for no end."""
    unlisted = (each for each in members if each.values is None)
    found = [_number(low, high, each) if each.kind == "number" else _text(low, high, each) for each in unlisted]
    samples = (each for each in found if each is not _EMPTY and each is not UNSAMPLED)
    return next(samples, UNSAMPLED if UNSAMPLED in found else _EMPTY)


def _number(low: Any, high: Any, member: Scalar) -> Any:
    limits = dict(member.limits)
    low, high = (None if end is None else _exact(end) for end in (low, high))
    if step := _exact(limits.get("multipleOf", 1 if member.is_integer else 0)):
        exact = (low // step + 1) * step if low is not None else (-(-high // step) - 1) * step
        if high is not None and exact >= high:
            return _EMPTY
    else:
        exact = high - 1 if low is None else low + 1 if high is None else Fraction(low + high, 2)
    sample = int(exact) if exact.denominator == 1 else float(exact)
    if _exact(sample) != exact:
        return UNSAMPLED
    if _has(member, sample):
        return sample
    # Each bound is one of the constants, so it rules out all of a cell or none.
    return UNSAMPLED if admits(frozenset(each for each in member.limits if each[0] in BOUNDS), sample) else _EMPTY


def _exact(number: Any) -> int | Fraction:
    return number if type(number) is int else Fraction(*ratio(number))


def _text(low: str | None, high: str | None, member: Scalar) -> Any:
    if low is None or codes.is_none_between(member.limits, low, high):
        return _EMPTY
    guesses = [codes.following(member.limits, low) or f"{low}a", f"{low} "]
    if ("format", "date") in member.limits:
        following = bisect_right(range(1, LAST_DAY + 1), low, key=day) + 1
        if following > LAST_DAY or (high is not None and day(following) >= high):
            return _EMPTY
        guesses = [day(following)]
    return next((each for each in guesses if (high is None or each < high) and _has(member, each)), UNSAMPLED)
