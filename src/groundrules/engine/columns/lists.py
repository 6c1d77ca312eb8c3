"""The screen of a check whose artifact is the list of all the rows.

It picks rows such that the check, run on them alone, says just what it would say of the whole list. Wherever the check
reads the list, the rows that matter there are picked: those that may break a rule, pass a filter or share a key with
another row. A `sum` or a `len` needs no rows, only what the others would have added.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import polars as pl

from groundrules.documents.frames.frame import Frame
from groundrules.documents.numbers import from_ratio
from groundrules.documents.values import kind_of
from groundrules.engine.columns import numbers
from groundrules.engine.columns.checks import breaking, give_inputs, is_suspect, opened
from groundrules.engine.columns.expressions import Evaluator, Translator, aggregated, looping_over
from groundrules.engine.columns.values import Cells, Fields, Known, Mask, Rounded, Untranslatable, Value, all_of
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Loop, Node, Variable
from groundrules.engine.language.types import NUMBER
from groundrules.engine.program.model import Binding, CheckRule, SummaryEntry, TypedCheck


class _Need(NamedTuple):
    """The rows for which something holds, at some turn of some loops. The first loop is over the rows."""

    loops: tuple[Loop, ...]
    holds: Callable[[Translator], Mask]


class _Total(NamedTuple):
    function: str
    loops: tuple[Loop, ...]
    element: Node
    rest: Variable
    """Stands for what the rows that were not picked add to it."""


class Screened(NamedTuple):
    """What is kept of one frame until all have been seen."""

    picked: pl.Series
    terms: list[tuple[pl.Series, int]]
    """For each total, what each row adds to it: numerators, and their denominator."""
    keys: list[pl.Series]
    """For each `pairs`, a hash of each row's key."""


class ListScreen:
    def __init__(self, check: TypedCheck, inputs: Sequence[Any], python: Evaluator) -> None:
        self.inputs, self.python, self.original = inputs, python, check
        self.lists: dict[Variable, tuple[tuple[Loop, ...], Node] | None] = {check.doc: None}
        """The names of lists that have items for each row on its own, with how each is made."""
        self.needs: list[_Need] = []
        self.totals: list[_Total] = []
        self.pairings: list[tuple[str, ...]] = []
        self.constants: list[Binding] = []
        lets = tuple(map(self._let, check.lets))
        rules = tuple(map(self._rule, check.rules))
        summary = {key: SummaryEntry(*map(self._read, entry)) for key, entry in check.summary.items()}
        variables = {**check.variables, **{f"rest {n}": total.rest for n, total in enumerate(self.totals)}}
        self.check = replace(check, lets=lets, rules=rules, summary=summary, variables=variables)
        """What to run on the picked rows. After its own inputs it takes those that `rests` gives."""

    def _let(self, binding: Binding) -> Binding:
        own, element = looping_over(binding.value)
        if (loops := self._over_rows(own)) is None:
            if tree.free_variables(binding.value) <= {*self.original.variables.values(), *dict(self.constants)}:
                self.constants.append(binding)
            return Binding(binding.variable, self._read(binding.value))
        self.lists[binding.variable] = loops, element
        self.needs.append(_Need(loops, lambda translator: _only_fails(translator, element)))
        return Binding(binding.variable, self._beyond_source(binding.value))

    def _rule(self, rule: CheckRule) -> CheckRule:
        if rule.loops and (loops := self._over_rows(rule.loops)) is not None:
            self.needs.append(_Need(loops, breaking(rule)))
            own = self._loops_beyond_source(rule.loops)
        else:
            own = tuple(_each_node(loop, self._read) for loop in rule.loops)
        parts = {name: _each_node(part, self._read) for name, part in vars(rule).items() if name != "loops"}
        return CheckRule(**parts, loops=own)

    def _over_rows(self, loops: tuple[Loop, ...]) -> tuple[Loop, ...] | None:
        """The same loops, starting from the artifact itself, if they go through it row by row."""
        first, source = loops[0], loops[0].source
        if isinstance(source, tree.Var) and source.variable in self.lists:
            made = self.lists[source.variable]
            if made is None:
                return loops
        elif isinstance(source, tree.Comprehension) and source.key is None and (inner := self._over_rows(source.loops)):
            made = inner, source.element
        else:
            return None
        return (*made[0], first._replace(source=tree.ListOf(source.type, (made[1],))), *loops[1:])

    def _read(self, node: Node) -> Node:
        """Note the rows that an expression needs. Gives it with its totals made whole."""
        if (aggregate := aggregated(node)) and isinstance(node, tree.Call):
            (function, items), (own, element) = aggregate, looping_over(aggregate[1])
            if (loops := self._over_rows(own)) is not None:
                call = replace(node, arguments=(node.arguments[0]._replace(value=self._beyond_source(items)),))
                if function in ("any", "all"):
                    wanted = element if function == "any" else tree.Not(element.type, element)
                    self.needs.append(_Need(loops, lambda translator: translator.truth(wanted)))
                    return call
                self.totals.append(total := _Total(function, loops, element, Variable("rest", NUMBER)))
                return tree.Arithmetic(node.type, "+", call, tree.Var(NUMBER, total.rest))
        if (fields := self._paired_by(node)) is not None:
            self.pairings.append(fields)
            return node
        if isinstance(node, tree.Var | tree.Comprehension):
            own, element = looping_over(node)
            if (loops := self._over_rows(own)) is not None:
                self.needs.append(_Need(loops, lambda _: True))
                return self._beyond_source(node)
        return tree.with_children(node, self._read)

    def _beyond_source(self, items: Node) -> Node:
        """`_read` for the parts of a list over the rows, other than the rows themselves."""
        if not isinstance(items, tree.Comprehension):
            return items
        return replace(items, loops=self._loops_beyond_source(items.loops), element=self._read(items.element))

    def _loops_beyond_source(self, loops: tuple[Loop, ...]) -> tuple[Loop, ...]:
        first = loops[0]
        conditions = _each_node(first.conditions, self._read)
        first = first._replace(source=self._beyond_source(first.source), conditions=conditions)
        return (first, *_each_node(loops[1:], self._read))

    def _paired_by(self, node: Node) -> tuple[str, ...] | None:
        if not isinstance(node, tree.Call) or node.built_in != "pairs":
            return None
        match [argument.value for argument in node.arguments]:
            case [tree.Var(variable=self.original.doc), tree.Const(value=keys)]:
                # Rows that agree in all the fields agree in those that need no conversion.
                return tuple(key.field for key in keys if key.field and not key.conversion) or None
        return None

    def screen(self, frame: Frame) -> Screened:
        translator, row = opened(frame, self.original.doc.type.item, self.python)
        give_inputs(translator, self.original, self.inputs)
        for variable, value in self.constants:
            translator.bind(variable, translator.value(value))
        masks: list[Mask] = []
        for loops, holds in self.needs:
            with translator.turn(loops[0], row) as is_kept:
                masks.append(all_of([is_kept, translator.exists(loops[1:], holds)]))
        terms = [_term(translator, total, row) for total in self.totals]
        keys = [_hash(translator, row, fields) for fields in self.pairings]
        picked, *others = translator.query.run(is_suspect(translator, masks), *(each for each, _ in terms), *keys)
        denominators = [denominator for _, denominator in terms]
        return Screened(picked, list(zip(others, denominators, strict=False)), others[len(terms) :])

    def fewest_rows(self, height: int) -> int | None:
        """How many rows must be picked for the schema of the list to hold of them, if it surely holds of all."""
        arrays = self.original.doc.type.arrays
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
        for number, fields in enumerate(self.pairings):
            objects = [row for row in others if isinstance(row, dict)]
            own = _hashes_of([[row.get(name) for row in objects] for name in fields])
            hashes = pl.concat([part.keys[number] for part in parts])
            yield pl.concat([hashes, own]).is_duplicated().head(len(hashes))

    def rests(self, parts: Sequence[Screened]) -> list[float]:
        """What the rows that were not picked add to each total."""
        sums = [Fraction(0)] * len(self.totals)
        for part in parts:
            for number, (numerators, denominator) in enumerate(part.terms):
                sums[number] += Fraction(int(numerators.filter(~part.picked).cast(pl.Int128).sum()), denominator)
        return [from_ratio(each.numerator, each.denominator) for each in sums]


def _each_node(part: Any, change: Callable[[Node], Node]) -> Any:
    if isinstance(part, Node):
        return change(part)
    if not isinstance(part, tuple):
        return part
    changed = [_each_node(each, change) for each in part]
    return tuple(changed) if type(part) is tuple else type(part)(*changed)


def _only_fails(translator: Translator, element: Node) -> Mask:
    translator.value(element)
    return False


def _term(translator: Translator, total: _Total, row: Value) -> tuple[pl.Expr, int]:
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


def _hash(translator: Translator, row: Value, fields: Sequence[str]) -> pl.Expr:
    assert isinstance(row, Fields)
    columns = []
    for name in fields:
        match value := row.members.get(name, Known(None)):
            case Known():
                columns.append((pl.lit(None), "null"))
            case Cells() | Rounded():
                columns.append((value.expr, value.kind if isinstance(value, Cells) else "number"))
            case _:
                translator.query.doubt()
                columns.append((pl.lit(None), "null"))
    return _combined([_hashed(cells, kind) for cells, kind in columns])


def _hashes_of(columns: list[list[Any]]) -> pl.Series:
    """The same hashes, of values that are in Python."""
    hashes = []
    for values in columns:
        by_kind = []
        for kind, dtype in ("string", pl.String), ("boolean", pl.Boolean), ("number", pl.Float64):
            alike = [value if kind_of(value) == kind else None for value in values]
            if kind == "number":
                alike = [None if value is None else float(max(-1e300, min(value, 1e300))) for value in alike]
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
