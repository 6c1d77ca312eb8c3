"""What an expression comes to, over all the rows of a table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from groundrules.documents.document import Shape

Mask = pl.Expr | bool
"""Whether something holds of each row."""


class Untranslatable(Exception):
    """The rows that reach this expression are all in doubt."""


@dataclass(frozen=True, eq=False)
class Known:
    """The same value in every row."""

    value: Any


@dataclass(frozen=True, eq=False)
class Cells:
    """Exactly the scalar of each row. A float stands for the decimal that it prints."""

    kind: str
    expr: pl.Expr
    present: Mask
    is_integer: bool = False
    """Whether Polars holds them as integers."""
    moments: tuple[pl.Expr, pl.DataType] | None = None
    """The dates or times that this text is written from. They are much faster to work on."""

    @property
    def is_naive_time(self) -> bool:
        """The validator may be shown a time with no zone as other text than the rules read."""
        return self.moments is not None and getattr(self.moments[1], "time_zone", "") is None


@dataclass(frozen=True, eq=False)
class Estimate:
    """Floats that are within `error` of the exact numbers, none of which is further than `bound` from 0."""

    expr: pl.Expr
    present: Mask
    bound: float
    error: float
    denominator: int | None
    """If it is known, each exact number is a whole multiple of one over this."""


@dataclass(frozen=True, eq=False)
class Rounded:
    """The floats nearest to numbers that were written with more digits than a float has."""

    expr: pl.Expr
    present: Mask


@dataclass(frozen=True, eq=False)
class Instants:
    """Converted times, as microseconds since 1970."""

    expr: pl.Expr
    present: Mask


@dataclass(frozen=True, eq=False)
class Fields:
    """An object in each row."""

    members: Mapping[str, "Value"]
    present: Mask
    nulls: frozenset[str]
    """The members that may be `null` where they are empty."""
    absents: frozenset[str]
    """The members that may be left out where they are empty."""


@dataclass(frozen=True, eq=False)
class Items:
    """A column of lists."""

    expr: pl.Expr
    present: Mask
    dtype: pl.DataType
    shape: Shape
    """These two are those of an item."""
    is_rounded: bool


@dataclass(frozen=True, eq=False)
class Listed:
    """A list that an expression writes out."""

    items: tuple["Value", ...]
    present: Mask = True


@dataclass(frozen=True, eq=False)
class Untyped:
    """Some JSON value, of which nothing more is known."""

    present: Mask


@dataclass(frozen=True, eq=False)
class Unknown:
    """A value that was not worked out."""


Value = Known | Cells | Estimate | Rounded | Instants | Fields | Items | Listed | Untyped | Unknown
NOTHING = Known(None)


def is_present(value: Value) -> Mask:
    if isinstance(value, Unknown):
        raise Untranslatable
    return value.value is not None if isinstance(value, Known) else value.present


def as_expr(mask: Mask) -> pl.Expr:
    return pl.lit(mask) if isinstance(mask, bool) else mask


def negated(mask: Mask) -> Mask:
    return not mask if isinstance(mask, bool) else ~mask


def all_of(masks: Iterable[Mask]) -> Mask:
    return _joined(masks, True)


def any_of(masks: Iterable[Mask]) -> Mask:
    return _joined(masks, False)


def _joined(masks: Iterable[Mask], neutral: bool) -> Mask:
    exprs = []
    for mask in masks:
        if not isinstance(mask, bool):
            exprs.append(mask)
        elif mask is not neutral:
            return mask
    # In pairs, since Polars goes down a long chain by recursion.
    while len(exprs) > 1:
        pairs = zip(exprs[::2], exprs[1::2], strict=False)
        exprs = [*(a & b if neutral else a | b for a, b in pairs), *exprs[len(exprs) // 2 * 2 :]]
    return exprs[0] if exprs else neutral
