"""From the typed tree to columns. What cannot be translated puts the rows that reach it in doubt."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial, reduce
from typing import Any, Protocol

import polars as pl

from groundrules.engine.columns import numbers, operators, times
from groundrules.engine.columns.cells import Reader
from groundrules.engine.columns.functions import called
from groundrules.engine.columns.needs import aggregated, looping_over
from groundrules.engine.columns.operators import boolean, either
from groundrules.engine.columns.validity import is_valid, length
from groundrules.engine.columns.values import (
    NOTHING,
    Cells,
    Estimate,
    Fields,
    Items,
    Known,
    Listed,
    Mask,
    Unknown,
    Untranslatable,
    Value,
    all_of,
    any_of,
    as_expr,
    negated,
)
from groundrules.engine.language import tree
from groundrules.engine.language.effects import is_impure
from groundrules.engine.language.tree import Const, Loop, Node, Target, Variable

_MOST_UNROLLED = 32


class Evaluator(Protocol):
    """The Python back end, which computes whatever is the same for many rows."""

    def function_of(self, node: Node, variables: Iterable[Variable] = ()) -> Callable[..., Any]: ...


class Translator:
    def __init__(self, reader: Reader, python: Evaluator, scope: Mapping[Variable, Value]) -> None:
        self.reader, self.query, self.python = reader, reader.query, python
        self.scope = dict(scope)
        self.named: dict[int, tuple[Value, Mask]] = {}

    def truth(self, node: Node) -> Mask:
        if isinstance(node, tree.Not):
            return negated(self.truth(node.operand))
        if isinstance(node, tree.Let):
            self.bind(node.variable, self.value(node.value))
            return self.truth(node.body)
        if isinstance(node, tree.Logic):
            is_and, masks = node.operator == "and", list[Mask]()
            for operand in node.operands:
                with self.query.where(all_of(masks) if is_and else negated(any_of(masks))):
                    masks.append(self.truth(operand))
            return all_of(masks) if is_and else any_of(masks)
        return self.is_true(self.value(node))

    def is_true(self, value: Value) -> Mask:
        try:
            return operators.truth(self.query, value)
        except Untranslatable:
            self.query.doubt()
            return False

    def value(self, node: Node) -> Value:
        if self.query.reached is False:
            return Unknown()
        try:
            value = self.translated(node)
        except Untranslatable:
            self.query.doubt()
            return Unknown()
        is_read = isinstance(node, tree.Var | tree.Get | tree.Index)
        if is_read and isinstance(value, Cells | Items | Fields) and operators.kind(value) not in node.type.kinds:
            # The column is of the wrong type, or of that of another member of a union.
            self.query.doubt(value.present)
            return NOTHING
        return value

    def bind(self, target: Target, value: Value) -> None:
        if isinstance(target, Variable):
            is_computed = isinstance(value, Cells | Estimate) and not value.expr.meta.is_column()
            if isinstance(value, Cells | Estimate) and is_computed:
                value = replace(value, expr=self.query.held(value.expr))
            self.scope[target] = value
        elif (parts := _written_out(value)) is not None and len(parts) == len(target):
            for inner, part in zip(target, parts, strict=True):
                self.bind(inner, part)
        else:
            self.query.doubt()

    def translated(self, node: Node) -> Value:
        match node:
            case Const():
                return Known(node.value)
            case tree.Var():
                return self.scope.get(node.variable, Unknown())
            case tree.Get():
                return _field(self.value(node.target), node.key)
            case tree.Not():
                return boolean(self.truth(node))
            case tree.Logic() if all(operand.type.kinds == {"boolean"} for operand in node.operands):
                return boolean(self.truth(node))
            case tree.Logic():
                return self.operand_of(node.operator, node.operands)
            case tree.If():
                return self.choice(self.truth(node.test), lambda: self.value(node.then), node.otherwise)
            case tree.Let():
                self.bind(node.variable, self.value(node.value))
                return self.value(node.body)
            case tree.Named():
                return self.remembered(node.value)
        if any(map(is_impure, tree.walk(node))):
            raise Untranslatable
        free = {variable: self.scope.get(variable) for variable in tree.free_variables(node)}
        if all(isinstance(value, Known) for value in free.values()):
            return self.computed(node, {each: value.value for each, value in free.items() if isinstance(value, Known)})
        # Where a part has no column, such as the list that `split` gives, the whole may yet be looked up.
        with suppress(Untranslatable), self.query.tentatively():
            return self.from_parts(node)
        fields = list(_fields_read(node, free))
        return self.looked_up(node, fields, [self.value(field) for field in fields])

    def from_parts(self, node: Node) -> Value:
        if isinstance(node, tree.Comprehension):
            raise Untranslatable
        if isinstance(node, tree.Call) and (folded := self.folded(node)) is not None:
            return folded
        parts = tree.children(node)
        operands = [self.value(part) for part in parts]
        if not all(isinstance(operand, Known) for operand in operands):
            with suppress(Untranslatable):
                return self.operation(node, operands)
        return self.looked_up(node, parts, operands)

    def operation(self, node: Node, operands: list[Value]) -> Value:
        query = self.query
        match node, operands:
            case tree.Compare(operator="=="), [left, right]:
                return boolean(operators.equal(query, left, right))
            case tree.Compare(operator="in"), [item, Items() as items]:
                return boolean(self.any_item(items, lambda inner, each: operators.equal(inner.query, item, each)))
            case tree.Compare(operator="in"), [item, collection]:
                return boolean(operators.contains(query, item, collection))
            case tree.Compare(operator=symbol), [left, right]:
                return boolean(operators.related(query, symbol, left, right))
            case tree.Arithmetic(operator=symbol), [left, right]:
                return numbers.arithmetic(query, symbol, left, right)
            case tree.Convert() as convert, [Cells(kind="string") as text] if convert.conversion.kind == "date-time":
                return times.instants(query, text, convert.value.type.formats)
            case tree.Convert() as convert, [Cells(kind="string") as text] if convert.conversion.kind == "decimal":
                return numbers.from_text(query, text)
            case tree.Convert() as convert, [number] if convert.conversion.kind and numbers.is_number(number):
                return number
            case tree.Index(), [Fields() as target, Known(value=str() as key)]:
                return _field(target, key)
            case tree.Index(), [Items() as items, Known(value=int() as position)] if abs(position) < 2**31:
                query.doubt(items.expr.list.len() < (position + 1 if position >= 0 else -position))
                cells = query.held(items.expr.list.get(position, null_on_oob=True))
                return self.reader.cells(cells, items.dtype, items.shape, is_rounded=items.is_rounded)
            case tree.Slice(), [Cells(kind="string") as text, Known(value=start), Known(value=stop)]:
                return operators.sliced(text, start, stop)
            case tree.ListOf(), _:
                return Listed(tuple(operands))
            case tree.DictOf(), _:
                names = [each.value for each in operands[: len(operands) // 2] if isinstance(each, Known)]
                if len(names) == len(operands) // 2:
                    members = dict(zip(names, operands[len(names) :], strict=True))
                    return Fields(members, True, frozenset(members), frozenset())
            case tree.Validated(slot=slot), [value]:
                query.doubt(negated(is_valid(self.reader, value, slot.type)))
                return value
            case tree.Call() as call, _:
                return called(query, call, operands)
        raise Untranslatable

    def operand_of(self, operator: str, operands: Sequence[Node]) -> Value:
        first = self.value(operands[0])
        if len(operands) == 1:
            return first
        is_given = self.is_true(first) if operator == "or" else negated(self.is_true(first))
        return self.choice(is_given, lambda: first, tree.Logic(operands[-1].type, operator, tuple(operands[1:])))

    def choice(self, test: Mask, then: Callable[[], Value], otherwise: Node) -> Value:
        test = test if isinstance(test, bool) else self.query.held(test)
        with self.query.where(test):
            first = then()
        with self.query.where(negated(test)):
            second = self.value(otherwise)
        with suppress(Untranslatable):
            return either(self.query, test, first, second)
        # The two cannot share a column, so one of them is left to Python.
        is_first_kept = not isinstance(first, Unknown)
        self.query.doubt(negated(test) if is_first_kept else test)
        return first if is_first_kept else second

    def remembered(self, node: Node) -> Value:
        if id(node) not in self.named:
            with self.query.apart() as doubts:
                self.bind(name := Variable("let", node.type), self.value(node))
            doubt = any_of(doubts)
            self.named[id(node)] = self.scope[name], doubt if isinstance(doubt, bool) else self.query.held(doubt)
        value, doubt = self.named[id(node)]
        self.query.doubt(doubt)
        return value

    def computed(self, node: Node, values: Mapping[Variable, Any]) -> Known:
        function = self.python.function_of(node, values)
        try:
            return Known(function(*values.values()))
        except Exception:
            raise Untranslatable from None

    def looked_up(self, node: Node, parts: Sequence[Node], values: Sequence[Value]) -> Value:
        """Python computes a node once for each distinct combination of the values of some of its parts."""
        variables = {id(part): Variable("part", part.type) for part in parts}
        exact = [numbers.settled(each) if isinstance(each, Estimate) else each for each in values]
        bound = {variables[id(part)]: value for part, value in zip(parts, exact, strict=True)}
        known = {each: value.value for each, value in bound.items() if isinstance(value, Known)}
        varying = {each: value.expr for each, value in bound.items() if isinstance(value, Cells)}
        if len(known) + len(varying) < len(bound):
            raise Untranslatable
        general = _with_variables(node, variables)
        if not varying:
            return self.computed(general, known)
        if node.type.kinds - {"null"} == {"array"}:
            raise Untranslatable
        function = partial(self.python.function_of(general, [*known, *varying]), *known.values())
        return operators.for_each_distinct(self.query, function, list(varying.values()))

    def folded(self, call: tree.Call) -> Value | None:
        """`any`, `all`, `sum` or `len` of a list, which is never built."""
        if (aggregate := aggregated(call)) is None:
            return None
        name, items = aggregate
        if name == "len" and not isinstance(items, tree.Comprehension):
            return None
        loops, element = looping_over(items)
        if name == "any":
            return boolean(self.any_turn(loops, element))
        if name == "all":
            return boolean(negated(self.any_turn(loops, tree.Not(element.type, element))))
        return self.total(loops, lambda inner: inner.term(name, element))

    def term(self, function: str, element: Node) -> Estimate:
        """What one item adds to a `sum` or a `len`."""
        value = self.value(element)
        return numbers.estimate(self.query, value if function == "sum" else Known(1))

    @contextmanager
    def turn(self, loop: Loop, item: Value) -> Iterator[Mask]:
        """One turn of a loop. Gives the rows that meet its conditions."""
        self.bind(loop.target, item)
        masks: list[Mask] = []
        for condition in loop.conditions:
            with self.query.where(all_of(masks)):
                masks.append(self.truth(condition))
        with self.query.where(all_of(masks)):
            yield all_of(masks)

    def exists(self, loops: Sequence[Loop], condition: Node) -> Mask:
        """Whether a condition holds at some turn of some loops."""
        try:
            return self.any_turn(loops, condition) if loops else self.truth(condition)
        except Untranslatable:
            self.query.doubt()
            return False

    def any_turn(self, loops: Sequence[Loop], condition: Node) -> Mask:
        source = self.value(loops[0].source)
        if isinstance(source, Items):
            return self.any_item(source, lambda inner, item: inner.exists_at(loops, item, condition))
        if (items := _written_out(source)) is None:
            raise Untranslatable
        return any_of([self.exists_at(loops, item, condition) for item in items])

    def exists_at(self, loops: Sequence[Loop], item: Value, condition: Node) -> Mask:
        """`exists`, for one item of the first loop."""
        with self.turn(loops[0], item) as is_kept:
            return all_of([is_kept, self.exists(loops[1:], condition)])

    def any_item(self, items: Items, test: Callable[["Translator", Value], Mask]) -> Mask:
        with self.inside(items) as (inner, item, owner):
            return self.query.has_any(inner.query, owner, test(inner, item))

    def total(self, loops: Sequence[Loop], body: Callable[["Translator"], Estimate]) -> Estimate:
        if not loops:
            return body(self)
        source, zero = self.value(loops[0].source), numbers.estimate(self.query, Known(0))
        if isinstance(source, Items):
            with self.inside(source) as (inner, item, owner):
                term = inner.subtotal(loops, item, body)
                most = self.query.collected(length(source).expr.max()).item() or 0
                return numbers.sum_of(self.query.summed(inner.query, owner, term.expr), term, most)
        if (items := _written_out(source)) is None:
            raise Untranslatable
        return reduce(numbers.add, [self.subtotal(loops, item, body) for item in items], zero)

    def subtotal(self, loops: Sequence[Loop], item: Value, body: Callable[["Translator"], Estimate]) -> Estimate:
        """What one item of the first loop adds to a total."""
        with self.turn(loops[0], item) as is_kept:
            term = self.total(loops[1:], body)
        return replace(term, expr=pl.when(as_expr(is_kept)).then(term.expr).otherwise(0.0))

    @contextmanager
    def inside(self, items: Items) -> Iterator[tuple["Translator", Value, pl.Expr]]:
        reader, item, owner = self.reader.inside(items)
        yield Translator(reader, self.python, self.scope), item, owner
        self.query.doubt(self.query.has_any(reader.query, owner, reader.query.in_doubt))


def _fields_read(node: Node, free: Container[Variable]) -> Iterator[Node]:
    """The longest paths in a node that start outside it."""
    if not tree.is_path(node):
        for child in tree.children(node):
            yield from _fields_read(child, free)
    elif all(variable in free for variable in tree.free_variables(node)):
        yield node


def _with_variables(node: Node, variables: Mapping[int, Variable]) -> Node:
    """`variables` are by the id of the part that each stands for."""
    if id(node) in variables:
        return tree.Var(node.type, variables[id(node)])
    return tree.with_children(node, lambda child: _with_variables(child, variables))


def _written_out(value: Value) -> Sequence[Value] | None:
    if isinstance(value, Known) and isinstance(value.value, list | tuple) and len(value.value) <= _MOST_UNROLLED:
        return [Known(item) for item in value.value]
    return value.items if isinstance(value, Listed) else None


def _field(target: Value, key: str) -> Value:
    if isinstance(target, Fields):
        return target.members.get(key, NOTHING)
    if isinstance(target, Known) and isinstance(target.value, dict):
        return Known(target.value.get(key))
    raise Untranslatable
