"""A query that is being written, and the rows that it is in doubt about."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar, cast

import polars as pl

from groundrules.engine.columns.values import Mask, Untranslatable, all_of, any_of, as_expr

_MOST_SHARED = 40
"""Polars is slow to plan a query that holds hundreds of columns."""
_EARLY_ROWS = 10_000

T = TypeVar("T")


class Query:
    def __init__(self, rows: pl.LazyFrame, height: int, numbers: Iterator[int] | None = None) -> None:
        self.rows, self.height = rows, height
        self.given, self.held_names = rows, set[str]()
        self.numbers = numbers or count()
        self.reached: Mask = True
        """The rows for which Python would evaluate what is being written. On others, a value may be anything."""
        self.doubts: list[Mask] = []
        self.made: dict[object, Any] = {}

    def doubt(self, mask: Mask = True) -> None:
        self.doubts.append(all_of([self.reached, mask]))

    @property
    def in_doubt(self) -> Mask:
        return any_of(self.doubts)

    @contextmanager
    def where(self, mask: Mask) -> Iterator[None]:
        outer, self.reached = self.reached, all_of([self.reached, mask])
        try:
            yield
        finally:
            self.reached = outer

    @contextmanager
    def apart(self) -> Iterator[list[Mask]]:
        """Write for all rows, and gather the doubts for the caller to weigh."""
        outer = self.reached, self.doubts
        self.reached, self.doubts = True, []
        try:
            yield self.doubts
        finally:
            self.reached, self.doubts = outer

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """If what is being written is given up, so are its doubts."""
        before = len(self.doubts)
        try:
            yield
        except Untranslatable:
            del self.doubts[before:]
            raise

    def once(self, key: object, make: Callable[[], T]) -> T:
        """What is costly to work out about a value, and the same wherever it is used."""
        if key not in self.made:
            self.made[key] = make()
        result: T = self.made[key]
        return result

    def fresh(self) -> str:
        return f"t{next(self.numbers)}"

    def held(self, cells: pl.Expr | pl.Series) -> pl.Expr:
        """A column of its own, so that an expression that uses it twice does not double in size."""
        self.rows = self.rows.with_columns(cells.alias(name := self.fresh()))
        self.held_names.add(name)
        return pl.col(name)

    def collected(self, cells: pl.Expr) -> pl.Series:
        """Cells that are needed before the query is whole. Each held column would add to the time to plan it."""
        rows = self.given if self.held_names.isdisjoint(cells.meta.root_names()) else self.rows
        return rows.select(cells).collect().to_series()

    def shared(self, key: object, cells: pl.Expr) -> pl.Expr:
        """Cells that the schema and several rules are likely to ask for, and that are then computed once."""
        if key in self.made or len(self.made) < _MOST_SHARED:
            return self.once(key, lambda: self.held(cells))
        return cells

    def run(self, *columns: Mask) -> list[pl.Series]:
        """Each has a cell for every row, even if it is a constant."""
        named = {self.fresh(): as_expr(column) for column in columns}
        return self.rows.with_columns(**named).select(*named).collect(engine="streaming").rechunk().get_columns()

    def distinct(self, columns: list[pl.Expr]) -> tuple[list[tuple[Any, ...]], pl.Series]:
        """Each distinct combination of cells, and for every row the position of its own among them."""
        firsts, positions = groups(cells := self.run(*columns), pl.repeat(False, self.height, eager=True))
        return pl.DataFrame(cells)[firsts].rows(), positions

    def inside(self, lists: pl.Expr) -> tuple["Query", pl.Expr, pl.Expr]:
        """A query with a row for each item of each list; that item; and the position of the row that has it."""
        item, owner = self.fresh(), self.fresh()
        rows = self.rows.with_columns(lists.alias(item)).with_row_index(owner).filter(pl.col(item).list.len() > 0)
        height = rows.select(pl.col(item).list.len().sum()).collect().item()
        return Query(rows.explode(item), height, self.numbers), pl.col(item), pl.col(owner)

    def summed(self, inner: "Query", owner: pl.Expr, numbers: pl.Expr) -> pl.Expr:
        """For each row, the sum of some numbers over its items."""
        rows = inner.rows.with_columns(numbers.cast(pl.Float64).alias(name := self.fresh()))
        owners, sums = rows.group_by(owner).agg(pl.col(name).sum()).collect()
        return self.held(pl.zeros(self.height, pl.Float64, eager=True).scatter(owners, sums))

    def has_any(self, inner: "Query", owner: pl.Expr, mask: Mask) -> Mask:
        """Whether something may hold of any of a row's items."""
        if mask is False:
            return False
        [owners] = inner.rows.filter(as_expr(mask).fill_null(True)).select(owner).collect()
        return self.held(pl.repeat(False, self.height, eager=True).scatter(owners, True))


def groups(keys: list[pl.Series], is_alone: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The first row of each group that agrees in some keys, in order, and for every row the position of its group."""
    codes = keys[0] if len(keys) == 1 and keys[0].dtype == pl.UInt16 else _codes(keys, len(is_alone))
    alone = is_alone.arg_true()
    if len(alone) == len(codes):
        return alone, alone
    if len(alone):
        codes = codes.clone().scatter(alone, None)
    # Hashing every code is slow, and usually the early rows have them all.
    for some in codes.head(_EARLY_ROWS), codes:
        shared = some.arg_unique()
        shared = shared.filter(~is_alone.gather(shared))
        firsts = pl.concat([shared, alone]).sort()
        unseen = pl.repeat(len(firsts), cast(int, codes.max()) + 1, dtype=pl.UInt32, eager=True)
        of_row = unseen.scatter(codes.gather(shared), firsts.search_sorted(shared)).gather(codes)
        if of_row.max() != len(firsts):
            break
    return firsts, of_row.scatter(alone, firsts.search_sorted(alone)) if len(alone) else of_row


def _codes(keys: list[pl.Series], height: int) -> pl.Series:
    """A number below the height for each row, which is the same where the keys are."""
    if not keys:
        return pl.zeros(height, pl.UInt32, eager=True)
    frame = pl.DataFrame({f"k{position}": key for position, key in enumerate(keys)})
    return frame.with_row_index("row").select(pl.col("row").first().over(frame.columns)).to_series()
