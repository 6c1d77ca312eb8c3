"""The screen of a check whose artifact is the list of all the rows: it picks the rows that the check needs."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.documents.numbers import from_ratio, ratio
from groundrules.documents.values import kind_of
from groundrules.engine.columns import numbers, times
from groundrules.engine.columns.checks import give_inputs, is_suspect, opened
from groundrules.engine.columns.expressions import Evaluator, Translator
from groundrules.engine.columns.needs import ListNeeds, Total
from groundrules.engine.columns.values import Cells, Fields, Known, Rounded, Untranslatable, Value
from groundrules.engine.program.model import TypedCheck
from groundrules.functions.hints import Key


class Screened(NamedTuple):
    """What is kept of one frame until all have been seen."""

    picked: pl.Series
    terms: list[tuple[pl.Series, int]]
    """For each total, what each row adds to it: numerators, and their denominator."""
    keys: list[pl.Series]
    """For each `pairs`, a hash of each row's key."""


class ListScreen:
    def __init__(self, check: TypedCheck, inputs: Sequence[Any], python: Evaluator) -> None:
        self.check, self.inputs, self.python = check, inputs, python
        self.plan = ListNeeds(check)

    def screen(self, frame: Frame) -> Screened:
        translator, row = opened(frame, self.check.doc.type.item, self.python)
        give_inputs(translator, self.check, self.inputs)
        for variable, value in self.plan.constants:
            translator.bind(variable, translator.value(value))
        masks = [translator.exists_at(loops, row, condition) for loops, condition in self.plan.needs]
        terms = [_term(translator, total, row) for total in self.plan.totals]
        hashes = [_hash(translator, row, keys) for keys in self.plan.pairings]
        picked, *others = translator.query.run(is_suspect(translator, masks), *(each for each, _ in terms), *hashes)
        denominators = [denominator for _, denominator in terms]
        return Screened(picked, list(zip(others, denominators, strict=False)), others[len(terms) :])

    def fewest_rows(self, height: int) -> int | None:
        """How many rows must be picked for the schema of the list to hold of them, if it surely holds of all."""
        arrays = self.check.doc.type.arrays
        limits = arrays[0].limits
        fewest = max([1, *(int(limit) for keyword, limit in limits if keyword == "minItems")])
        others = ((keyword, limit) for keyword, limit in limits if keyword != "minItems")
        if len(arrays) == 1 and all(keyword == "maxItems" and height <= limit for keyword, limit in others):
            return fewest
        return None

    def sharing_keys(self, parts: Sequence[Screened], others: Sequence[Any]) -> Iterator[pl.Series]:
        """For each `pairs`, whether each row of the frames may be in a pair.

        `others` are the rows that are in no frame, and those picked so far, whose cells may not stand for their keys.
        """
        for number, keys in enumerate(self.plan.pairings):
            objects = [row for row in others if isinstance(row, dict)]
            own = _hashes_of([[_compared(row, key) for row in objects] for key in keys])
            hashes = pl.concat([part.keys[number] for part in parts])
            yield pl.concat([hashes, own]).is_duplicated().head(len(hashes))

    def rests(self, parts: Sequence[Screened]) -> list[float]:
        """What the rows that were not picked add to each total."""
        sums = [Fraction(0)] * len(self.plan.totals)
        for part in parts:
            for number, (numerators, denominator) in enumerate(part.terms):
                sums[number] += Fraction(int(numerators.filter(~part.picked).cast(pl.Int128).sum()), denominator)
        return [from_ratio(each.numerator, each.denominator) for each in sums]


def _term(translator: Translator, total: Total, row: Value) -> tuple[pl.Expr, int]:
    try:
        term = translator.subtotal(total.loops, row, lambda inner: inner.term(total.function, total.element))
        if term.denominator is None:
            raise Untranslatable
    except Untranslatable:
        translator.query.doubt()
        return pl.lit(0), 1
    scaled = numbers.multiply(term, numbers.estimate(translator.query, Known(term.denominator)))
    translator.query.doubt(scaled.error >= 0.5)
    return scaled.expr.round().cast(pl.Int64, strict=False), term.denominator


def _hash(translator: Translator, row: Value, keys: Sequence[Key]) -> pl.Expr:
    assert isinstance(row, Fields)
    return _combined([_hashed(*_key_cells(translator, row, key)) for key in keys])


def _key_cells(translator: Translator, row: Fields, key: Key) -> tuple[pl.Expr, str]:
    """Cells that are equal where a key is, and their kind. A moment is its whole seconds."""
    query, name = translator.query, str(key.field)
    match row.members.get(name, Known(None)), key.conversion and key.conversion.kind:
        case Known(), _:
            return pl.lit(None), "null"
        case Cells(kind="string") as text, "date-time":
            formats = set(translator.reader.frame.shape.field(name).formats)
            return times.instants(query, text, formats).expr // times.MICROSECONDS, "number"
        case Cells(kind="string") as text, "decimal":
            return numbers.from_text(query, text).expr, "number"
        case Cells(expr=cells, kind=kind), None | "decimal":
            return cells, kind
        case Rounded(expr=cells), None | "decimal":
            return cells, "number"
    query.doubt()
    return pl.lit(None), "null"


def _compared(row: dict[str, Any], key: Key) -> Any:
    """The same, of a row that is in Python."""
    value = row.get(str(key.field))
    if key.conversion:
        with suppress(ValueError):
            value = key.conversion(value)
        if key.conversion.kind == "date-time" and isinstance(value, float) and math.isfinite(value):
            return math.floor(Fraction(*ratio(value)))
    return value


def _hashes_of(columns: list[list[Any]]) -> pl.Series:
    """The same hashes, of values that are in Python."""
    hashes = []
    for values in columns:
        by_kind = []
        for kind, dtype in ("string", pl.String), ("boolean", pl.Boolean), ("number", pl.Float64):
            alike = [value if kind_of(value) == kind else None for value in values]
            if kind == "number":
                alike = [None if value is None else float(max(-1e300, min(value, 1e300))) for value in alike]
            elif kind == "string":
                # Polars cannot hold half of a surrogate pair, so no row of a frame has one.
                alike = [value and value.encode(errors="replace").decode() for value in alike]
            by_kind.append(_hashed(pl.lit(pl.Series(alike, dtype=dtype)), kind))
        hashes.append(pl.max_horizontal(by_kind))
    return pl.select(_combined(hashes)).to_series()


def _hashed(cells: pl.Expr, kind: str) -> pl.Expr:
    """Equal JSON values have equal hashes, and that of null is 0."""
    if kind == "null":
        return pl.lit(0, pl.UInt64)
    alike = cells.cast(pl.Float64).clip(-1e300, 1e300) + 0.0 if kind == "number" else cells
    return pl.when(cells.is_not_null()).then(alike.hash()).otherwise(pl.lit(0, pl.UInt64))


def _combined(hashes: list[pl.Expr]) -> pl.Expr:
    return hashes[0] if len(hashes) == 1 else _combined([hashes[0].hash().xor(hashes[1]), *hashes[2:]])
