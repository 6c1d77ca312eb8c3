"""Partial evaluation: a check's rules with the inputs put in, and only the artifact left unknown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from inspect import signature
from typing import Any

from groundrules.engine.language import tree
from groundrules.engine.language.effects import is_impure, may_fail
from groundrules.engine.language.tree import Loop, Node, Target, Var, Variable
from groundrules.engine.program.exploring import Broken, TooIntricate
from groundrules.engine.program.model import Binding, CheckRule, TypedCheck
from groundrules.engine.program.residue import UNDECIDED, Matches, OneOf, Residue
from groundrules.engine.program.unknowns import (
    At,
    Deferred,
    Fields,
    Gathered,
    Inquiry,
    Items,
    Length,
    Mapped,
    Present,
    Row,
    Stripped,
    Undecidable,
    Unknown,
    as_mapped,
    forced,
    literal_pattern,
)
from groundrules.functions.lookups import Lookup, Names, substrings
from groundrules.functions.regex import compiled

Compile = Callable[[Node, Iterable[Variable]], Callable[..., Any]]
"""Gives an expression as a function of its variables. All that is known is computed by a back end, through this."""

Values = Mapping[Variable, Any]

_MOST_STEPS = 50_000


def residues(check: TypedCheck, inputs: Sequence[Any], compile: Compile) -> Iterator[tuple[str, Residue]]:
    """For each rule that can give an error, its id and when it gives none. It takes valid inputs, in order."""
    evaluator = _Evaluator(compile)
    given = {check.doc: At((), check.doc.type), **dict(zip(check.variables.values(), inputs, strict=True))}
    values = evaluator.bound(check.lets, given)
    for rule in check.rules:
        if "error" in (rule.severity.type.values or ["error"]):
            yield rule.id, evaluator.residue(rule, values)


class _Evaluator:
    def __init__(self, compile: Compile) -> None:
        self.compile = compile
        self.inquiry, self.steps = Inquiry(), 0
        self.reads: dict[int, list[Variable] | None] = {}
        self.compiled: dict[tuple[int, bool], Callable[..., Any]] = {}
        self.results: dict[tuple[int, ...], tuple[Any, Any]] = {}

    def residue(self, rule: CheckRule, values: Values) -> Residue:
        self.inquiry, self.steps = Inquiry(), 0

        def passes() -> bool:
            try:
                return self.every(rule.loops, values, partial(self.passes, rule))
            except Undecidable:
                return self.inquiry.guess()

        try:
            return self.inquiry.residue(passes)
        except (TooIntricate, RecursionError):
            return UNDECIDED

    def passes(self, rule: CheckRule, values: Values) -> bool:
        values = self.bound((*rule.before_when, *rule.after_when), values)
        applies = self.truth(rule.when, values)
        has_finding = applies and not self.truth(rule.require, values)
        if has_finding and self.inquiry.known(self.value(rule.severity, values)) == "error":
            return False
        self.compute((*rule.before_when, *rule.after_when) if applies else rule.before_when, values)
        return True

    # Names

    def bound(self, bindings: Iterable[Binding], values: Values) -> Values:
        values = dict(values)
        for variable, node in bindings:
            values[variable] = self.deferred(node, values)
            if self.known_inputs(node, values) is not None:
                with suppress(Broken):
                    values[variable] = self.value(node, values)
        return values

    def compute(self, bindings: Iterable[Binding], values: Values) -> None:
        """A rule computes these whether or not it reads them, so they may make it fail."""
        for variable, node in bindings:
            if _may_fail(node):
                try:
                    forced(values[variable])
                except Undecidable:
                    self.inquiry.may_break()

    def deferred(self, node: Node, values: Values) -> Any:
        value = partial(self.value, node, values)
        return Deferred(lambda: self.inquiry.once_a_run(value), partial(self.truth, node, values))

    def unpacked(self, target: Target, item: Any) -> dict[Variable, Any]:
        if isinstance(target, Variable):
            return {target: item}
        parts = row.values if isinstance(row := forced(item), Row) else self.inquiry.known(row)
        pairs = zip(target, parts, strict=True)
        return {variable: value for each, part in pairs for variable, value in self.unpacked(each, part).items()}

    # What is known

    def known_inputs(self, node: Node, values: Values) -> list[Any] | None:
        """The values of all the variables that a node reads, if none is unknown."""
        if id(node) not in self.reads:
            is_pure = not any(map(is_impure, tree.walk(node)))
            self.reads[id(node)] = list(tree.free_variables(node)) if is_pure else None
        if (variables := self.reads[id(node)]) is None:
            return None
        inputs = [values[variable] for variable in variables]
        return None if any(isinstance(each, Unknown) for each in inputs) else inputs

    def whole(self, node: Node, inputs: list[Any]) -> Any:
        if (id(node), True) not in self.compiled:
            self.compiled[id(node), True] = self.compile(node, self.reads[id(node)] or ())
        return self.run(self.compiled[id(node), True], *inputs)

    def applied(self, node: Node, operands: Sequence[Any]) -> Any:
        """What a node makes of these values of its children."""
        if (id(node), False) not in self.compiled:
            variables: list[Variable] = []

            def as_variable(child: Node) -> Node:
                variables.append(Variable("operand", child.type.declared))
                return Var(child.type.declared, variables[-1])

            self.compiled[id(node), False] = self.compile(tree.with_children(node, as_variable), variables)
        return self.run(self.compiled[id(node), False], *map(self.inquiry.known, operands))

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call what the rule itself would call, and so may make it fail."""
        if isinstance(result := self.once(_outcome, function, *arguments), Exception):
            raise Broken
        return result

    def once(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """A rule is run many times, and one call may go through a whole document."""
        key = id(function), *map(id, arguments)
        if key not in self.results:
            # The arguments are kept, so that their ids stay theirs.
            self.results[key] = function(*arguments), arguments
        return self.results[key][0]

    # Expressions

    def truth(self, node: Node, values: Values) -> bool:
        match node:
            case tree.Not(operand=operand):
                return not self.truth(operand, values)
            case tree.Logic(operator=operator, operands=operands):
                return (all if operator == "and" else any)(self.truth(each, values) for each in operands)
        try:
            return self.inquiry.is_true(self.value(node, values))
        except Undecidable:
            if _may_fail(node):
                self.inquiry.may_break()
            return self.inquiry.guess()

    def value(self, node: Node, values: Values) -> Any:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise TooIntricate
        match node:
            case tree.Const(value=constant):
                return constant
            case Var(variable=variable):
                return _typed(forced(values[variable]), node)
        if (inputs := self.known_inputs(node, values)) is not None:
            return self.whole(node, inputs)
        return self.unknown_value(node, values)

    def unknown_value(self, node: Node, values: Values) -> Any:
        match node:
            case tree.Get(target=target, key=key):
                return self.field(node, self.value(target, values), key)
            case tree.Not() | tree.Logic() if node.type.kinds == {"boolean"}:
                return self.truth(node, values)
            case tree.Logic():
                return self.deciding_operand(node, values)
            case tree.If(test=test, then=then, otherwise=otherwise):
                return self.value(then if self.truth(test, values) else otherwise, values)
            case tree.Let(variable=variable, value=bound, body=body):
                inner = self.bound(bindings := [Binding(variable, bound)], values)
                self.compute(bindings, inner)
                return self.value(body, inner)
            case tree.ListOf(items=items):
                return Row([self.deferred(item, values) for item in items])
            case tree.DictOf(keys=keys, values=fields):
                names = (self.inquiry.known(self.value(key, values)) for key in keys)
                return Fields({name: self.deferred(each, values) for name, each in zip(names, fields, strict=True)})
            case tree.Comprehension():
                return self.comprehension(node, values)
            case tree.Call():
                return self.call(node, [self.deferred(each.value, values) for each in node.arguments])
        return self.operation(node, [self.value(child, values) for child in tree.children(node)])

    def deciding_operand(self, node: tree.Logic, values: Values) -> Any:
        *others, last = node.operands
        for operand in others:
            result = self.value(operand, values)
            # `xs or []` needs no cases, which would multiply, since a list that is null is taken to have no items.
            is_optional_list = isinstance(result, At) and result.type.kinds <= {"array", "null"}
            if is_optional_list and node.operator == "or" and operand is others[-1] and _is_empty_list(last):
                return as_mapped(result)
            if self.inquiry.is_true(result) == (node.operator == "or"):
                return result
        return self.value(last, values)

    def field(self, node: Node, target: Any, key: str) -> Any:
        match target:
            case At(place):
                return At((*place, key), node.type)
            case Fields(fields):
                return _typed(forced(fields.get(key)), node)
            case Present() if "null" not in node.type.kinds:
                return Present(is_true=False)
        return self.inquiry.known(target).get(key)

    def operation(self, node: Node, operands: list[Any]) -> Any:
        inquiry = self.inquiry
        if not any(isinstance(each, Unknown) for each in operands):
            return self.applied(node, operands)
        match node, operands:
            case tree.Compare(operator="=="), [left, right]:
                return inquiry.is_equal(left, right)
            case tree.Compare(operator="<" | "<=" as operator), [left, right]:
                return inquiry.is_less(left, right, or_equal=operator == "<=")
            case tree.Compare(operator=">" | ">=" as operator), [left, right]:
                return inquiry.is_less(right, left, or_equal=operator == ">=")
            case tree.Compare(), [At(place), str() as text]:
                return inquiry.ask(place, self.once(substrings, text))
            case tree.Compare(), [At(place), list() | tuple() | dict() as members] if _are_scalars(members):
                return inquiry.ask(place, self.once(_one_of, members))
            case tree.Compare(right=whole), [str() as part, At(place)] if whole.type.kinds == {"string"}:
                return inquiry.ask(place, Matches(literal_pattern(part)))
            case tree.Compare(right=whole), [item, items] if whole.type.kinds == {"array"}:
                return not inquiry.every(items, lambda each: not inquiry.is_equal(item, each))
            case tree.Index(), [At() | Fields() as target, str() as key]:
                return self.field(node, target, key)
            case tree.Index(), [dict() as table, At(place)] if not inquiry.ask(place, self.once(_one_of, table)):
                return None
            case tree.Arithmetic(operator="+"), [left, right] if node.type.kinds == {"array"}:
                return Items(lambda passes: inquiry.every(left, passes) and inquiry.every(right, passes))
        return self.applied(node, operands)

    # Lists

    def every(self, loops: Sequence[Loop], values: Values, passes: Callable[[Values], bool]) -> bool:
        if not loops:
            return passes(values)

        def item_passes(item: Any) -> bool:
            inner = {**values, **self.unpacked(loops[0].target, item)}
            is_kept = all(self.truth(condition, inner) for condition in loops[0].conditions)
            return not is_kept or self.every(loops[1:], inner, passes)

        return self.inquiry.every(self.value(loops[0].source, values), item_passes)

    def comprehension(self, node: tree.Comprehension, values: Values) -> Any:
        first, *others = node.loops
        if node.key is not None:
            raise Undecidable
        is_one_for_one = all(loop.is_field for loop in others) and not any(loop.conditions for loop in node.loops)
        if is_one_for_one and (source := as_mapped(self.value(first.source, values))):
            fields = [Binding(tree.variables(loop.target)[0], tree.children(loop.source)[0]) for loop in others]
            inner = self.bound(fields, {**values, **self.unpacked(first.target, source.item)})
            return Mapped(source.place, self.deferred(node.element, inner))
        return Items(lambda passes: self.every(node.loops, values, lambda at: passes(self.deferred(node.element, at))))

    # Functions

    def call(self, node: tree.Call, arguments: list[Any]) -> Any:
        function, inquiry = node.function, self.inquiry
        if is_impure(node):
            raise Undecidable
        if function.lookups or function.gathers:
            return self.search(node, arguments)
        arguments = list(map(forced, arguments))
        if any(each.name for each in node.arguments):
            return self.applied(node, arguments)
        match function.name, arguments:
            case "len", [At() | Mapped() | Items() | Stripped() as of]:
                return Length(of)
            case "all", [items]:
                return inquiry.every(items, inquiry.is_true)
            case "any", [items]:
                return not inquiry.every(items, lambda item: not inquiry.is_true(item))
            case "enumerate", [items] if mapped := as_mapped(items):
                return Mapped(mapped.place, Row([Present(is_true=False), mapped.item]))
            case "zip", [left, right] if (one := as_mapped(left)) and (other := as_mapped(right)):
                if one.place == other.place:
                    return Mapped(one.place, Row([one.item, other.item]))
            case "items", [Fields(fields)]:
                return Row([Row([name, value]) for name, value in fields.items()])
            case "strip", [At(place, type)] if type.values is None:
                return Stripped(place)
            case "matches", [At(place), str() as pattern]:
                self.run(compiled, pattern)
                return inquiry.ask(place, Matches(pattern))
            case "starts_with", [At(place), str() as start]:
                return inquiry.ask(place, Matches(f"^{literal_pattern(start)}"))
            case "ends_with", [At(place), str() as end]:
                return inquiry.ask(place, Matches(f"{literal_pattern(end)}$"))
            case _, [At() as tested] if node.tests and len(node.tests.kinds) == 1:
                return inquiry.is_of_kind(tested, *node.tests.kinds)
        return self.applied(node, arguments)

    def search(self, node: tree.Call, arguments: list[Any]) -> Any:
        """A call to a function whose record says what it looks for."""
        function = node.function
        parameters = zip(node.arguments, _parameters(function.body), strict=False)
        names = [argument.name or name for argument, name in parameters]
        named = dict(zip(names, arguments, strict=True))
        if function.gathers:
            return Gathered(self.applied(node, list({**named, function.gathers: ()}.values())))
        for lookup in function.lookups:
            sought = named[lookup.parameter]
            if node.arguments[names.index(lookup.parameter)].value.type.kinds == {"array"}:
                if not (mapped := as_mapped(forced(sought))):
                    raise Undecidable
                return Mapped(mapped.place, Deferred(partial(self.result, lookup, named, mapped.item, is_true=True)))
            # A position may be 0.
            result = self.result(lookup, named, sought, is_true="number" not in node.type.kinds)
            if result is lookup.if_missing:
                break
        return result

    def result(self, lookup: Lookup, named: dict[str, Any], sought: Any, is_true: bool) -> Any:
        """What a search gives for one value. Once a name is found, `named` has it as it is spelt."""
        needed = (forced(named.get(name)) for name in _parameters(lookup.among))
        known = (each.search if isinstance(each, Gathered) else self.inquiry.known(each) for each in needed)
        among = self.once(lookup.among, *known)
        if not isinstance(sought := forced(sought), At):
            is_found = among.finds(self.inquiry.known(sought))
        elif (is_found := self.inquiry.ask(sought.place, among)) and isinstance(among, Names):
            named[lookup.parameter] = self.inquiry.choose(sought.place, among.values)
        if not is_found:
            return lookup.if_missing
        return True if lookup.if_missing is False else Present(is_true)


def _outcome(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        return error


def _typed(value: Any, node: Node) -> Any:
    """A value with what the guards around a node have shown of its type."""
    return At(value.place, node.type) if isinstance(value, At) else value


def _is_empty_list(node: Node) -> bool:
    return node in (tree.ListOf(node.type, ()), tree.Const(node.type, []))


def _may_fail(node: Node) -> bool:
    return any(map(may_fail, tree.walk(node)))


def _are_scalars(members: Iterable[Any]) -> bool:
    return not any(isinstance(each, list | tuple | dict) for each in members)


def _one_of(members: Iterable[Any]) -> OneOf:
    return OneOf.these(*members)


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(signature(function).parameters)
