"""From the typed tree to a value that depends on the input."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any

from groundrules.analysis.solver import lists, numbers
from groundrules.analysis.solver.black_boxes import UNTOLD, BlackBox, suits
from groundrules.analysis.solver.calls import MODELS
from groundrules.analysis.solver.comparisons import equal, ordered
from groundrules.analysis.solver.comprehensions import Stops, comprehension
from groundrules.analysis.solver.conformance import conforms
from groundrules.analysis.solver.logic import Truth, all_of, any_of, both, either, no
from groundrules.analysis.solver.maps import under
from groundrules.analysis.solver.outcomes import Outcomes
from groundrules.analysis.solver.times import converted
from groundrules.analysis.solver.values import (
    FAILED,
    Items,
    Object,
    Symbol,
    Trail,
    Value,
    as_items,
    boolean,
    choice,
    failing,
    kind,
    known,
    or_null,
    read,
    truthy,
)
from groundrules.analysis.solver.world import World
from groundrules.engine.language import tree
from groundrules.engine.language.tree import Const, Node, Variable
from groundrules.engine.program.model import TypedDecision
from groundrules.engine.python.backend import Backend

_MOST_CASES = 20_000


def _always(item: Value) -> Truth:
    return True


def _never(item: Value) -> Truth:
    return False


_STOPS: dict[str, Stops] = {
    "any": lambda item: item.truthy,
    "all": lambda item: item.falsy,
    **dict.fromkeys(["counts", "max", "min", "sorted", "sum"], _never),
}


@dataclass(frozen=True)
class Encoder:
    world: World
    backend: Backend
    values: Mapping[Variable, Value]
    is_nested: bool = False
    """Whether this is inside a loop."""
    trail: Trail = ()
    """The cells that the loops around this are at."""
    places: Mapping[Variable, Hashable] = field(default_factory=dict)
    """Where the values of those loops' variables are in the artifact."""

    def binding(self, variable: Variable, value: Value) -> "Encoder":
        return replace(self, values={**self.values, variable: value})

    def value(self, node: Node) -> Value:
        world = self.world
        world.take_steps(1)
        match node:
            case Const(value=value):
                return known(value)
            case tree.Var(variable=variable):
                return self.values[variable]
            case tree.Get(target=target, key=key):
                owner = self.value(target)
                return world.once((owner.key, key), lambda: owner.then(lambda atom: read(atom, key)))
            case tree.Not(operand=operand):
                inner = self.value(operand)
                return Value([(inner.falsy, True), (inner.truthy, False), (inner.fails, FAILED)])
            case tree.Logic():
                return self.logic(node)
            case tree.If(test=condition, then=then, otherwise=otherwise):
                test = self.value(condition)
                branches = [(test.truthy, then), (test.falsy, otherwise)]
                return choice(
                    [(test.fails, known(FAILED)), *((g, self.value(n)) for g, n in branches if g is not False)]
                )
            case tree.Let(variable=variable, value=argument, body=body):
                bound = self.value(argument)
                return failing(bound.fails, self.binding(variable, bound).value(body))
            case tree.Named(value=named):
                return self.value(named)
            case tree.Compare(left=tree.Convert() as left, right=tree.Convert() as right) if _is_not_numeric(left):
                return self.durations(node, left, right)
            case tree.Comprehension():
                return self.streamed(node, _never)
        operands = self.operands(node)
        return failing(any_of(operand.fails for operand in operands), self.operation(node, operands))

    def streamed(self, node: Node, stops: Stops = _always) -> Value:
        """A list whose items are computed as they are read, so that one after a stop need not fail."""
        if not isinstance(node, tree.Comprehension):
            return self.value(node)
        return (not node.key and comprehension(self, node, stops)) or self.of_free_variables(node)

    def operands(self, node: Node) -> list[Value]:
        if isinstance(node, tree.Call):
            stops = _STOPS.get(node.built_in or "", _always)
            return [self.streamed(each.value, stops if each.is_streamed else _never) for each in node.arguments]
        if isinstance(node, tree.Compare) and node.operator == "in":
            item = self.value(node.left)
            return [item, self.streamed(node.right, partial(equal, self.world, item))]
        return [self.value(child) for child in tree.children(node)]

    def logic(self, node: tree.Logic) -> Value:
        operands, is_and = [self.value(operand) for operand in node.operands], node.operator == "and"
        if node.type.declared.kinds == {"boolean"} and all(operand.fails is False for operand in operands):
            return boolean((all_of if is_and else any_of)(operand.truthy for operand in operands))
        cases, reached = [], True
        for operand in operands[:-1]:
            for guard, atom in operand:
                stops = atom is FAILED or (no(truthy(atom)) if is_and else truthy(atom))
                cases.append((both(reached, guard, stops), atom))
            reached = both(reached, operand.truthy if is_and else operand.falsy)
        return Value([*cases, *((both(reached, guard), atom) for guard, atom in operands[-1])])

    def operation(self, node: Node, operands: list[Value]) -> Value:
        world = self.world
        match node:
            case tree.Compare(operator="=="):
                return world.once(
                    ("==", operands[0].key, operands[1].key), lambda: boolean(equal(world, operands[0], operands[1]))
                )
            case tree.ListOf():
                return known(Items([(True, operand) for operand in operands]))
            case tree.DictOf(keys=keys) if names := [key.value for key in keys if isinstance(key, Const)]:
                if len(names) == len(keys):
                    return known(Object(dict(zip(names, operands[len(keys) :], strict=True))))
            case tree.Call(tests=type, built_in=str()) if type:
                return boolean(operands[0].where(lambda atom: kind(atom) in type.kinds))
            case tree.Decide(name=called):
                decision = self.backend.program.decisions[called]
                key = decision, self.is_nested, *(operand.key for operand in operands)
                return world.once(key, lambda: self.outcomes(decision, operands).result())
            case tree.Validated(slot=slot):
                is_valid = either(
                    conforms(world, slot.schema.json, operands[0]), slot.optional and operands[0].exactly(None)
                )
                return failing(both(no(is_valid), no(operands[0].fails)), operands[0])
            case tree.Compare():
                sides = node.left.type.kinds, node.right.type.kinds, operands[0].key, operands[1].key
                key = node.operator, self.is_nested, sides
                return world.once(key, lambda: self.comparison(node, *operands))
            case tree.Convert(conversion=conversion):
                return self.by_cases(node, operands, partial(converted, conversion))
            case tree.Arithmetic() if numbers.is_linear(node):
                return self.by_cases(node, operands, lambda *atoms: self.on_atoms(node, atoms))
        box = BlackBox.of_operands(world, self.backend, node)
        return box.tabulated(operands) or self.by_cases(node, operands, lambda *atoms: self.on_atoms(node, atoms))

    def by_cases(self, node: Node, operands: Sequence[Value], model: Callable[..., Value | None]) -> Value:
        """`model` takes an atom of each operand. Where it cannot tell the result, that is left open."""
        box = cache(lambda: BlackBox.of_operands(self.world, self.backend, node))
        wanted = [each.type for each in tree.children(node)]
        if prod(len(operand.by_key) for operand in operands) > _MOST_CASES:
            return box().unknown(operands)
        self.world.take_steps(prod(len(operand.by_key) for operand in operands) - 1)
        options = []
        for cases in product(*operands):
            guards, atoms = zip(*cases, strict=True)
            if not all(map(suits, atoms, wanted)):
                result = known(FAILED)
            elif any(isinstance(atom, Symbol) for atom in atoms):
                result = model(*atoms) or box().unknown([*map(known, atoms)])
            else:
                plain = box().run(*atoms)
                result = box().unknown(operands) if plain is UNTOLD else known(plain)
            options.append((all_of(guards), result))
        return choice(options)

    def comparison(self, node: tree.Compare, left: Value, right: Value) -> Value:
        def order(*sides: Any) -> Value:
            return boolean(ordered(self.world, node.operator, *sides))

        def within(collection: Any) -> Value:
            if kind(collection) == "array":
                return boolean(self.exists(collection, lambda cell: equal(self.world, left, cell)))
            return self.by_cases(node, [left, known(collection)], self.has_key)

        return right.then(within) if node.operator == "in" else self.by_cases(node, [left, right], order)

    def durations(self, node: tree.Compare, *sides: tree.Convert) -> Value:
        variables = [Variable(f"_{number}", side.value.type) for number, side in enumerate(sides)]
        left, right = (replace(s, value=tree.Var(v.type, v)) for s, v in zip(sides, variables, strict=True))
        box = BlackBox(self.world, self.backend, replace(node, left=left, right=right), variables)
        operands = [self.value(side.value) for side in sides]
        return failing(any_of(each.fails for each in operands), box.tabulated(operands) or box.unknown(operands))

    def has_key(self, key: Any, owner: Any) -> Value | None:
        return boolean(under(self.world, owner, key).is_present) if kind(owner) == "object" else None

    def exists(self, items: Any, test: Callable[[Value], Truth]) -> Truth:
        return lists.exists(self.world, as_items(items), test, is_nested=self.is_nested)

    def on_atoms(self, node: Node, atoms: Sequence[Any]) -> Value | None:
        world, kinds = self.world, [kind(atom) for atom in atoms]
        match node, kinds:
            case tree.Arithmetic(operator=sign), ["number", "number"]:
                return numbers.arithmetic(world, sign, *atoms)
            case tree.Arithmetic(operator="+"), ["array", "array"]:
                return known(lists.joined(*map(as_items, atoms)))
            case tree.Index(), ["array", "number"]:
                return lists.item_at(world, as_items(atoms[0]), atoms[1], FAILED)
            case tree.Slice(), ["array", _, _] if all(bound is None or type(bound) is int for bound in atoms[1:]):
                return known(lists.sliced(world, as_items(atoms[0]), *atoms[1:], is_nested=self.is_nested))
            case tree.Index(), ["object", _]:
                return or_null(under(world, *atoms))
            case tree.Call(built_in="sum", arguments=[_]), ["array"]:
                return known(lists.total(world, as_items(atoms[0])))
            case tree.Call(built_in="any"), ["array"]:
                return boolean(self.exists(atoms[0], lambda cell: cell.truthy))
            case tree.Call(built_in="all"), ["array"]:
                return boolean(no(self.exists(atoms[0], lambda cell: cell.falsy)))
            case tree.Call(built_in=str(name)), _ if name in MODELS:
                given = [(argument.name, atom) for argument, atom in zip(node.arguments, atoms, strict=True)]
                return MODELS[name](world, *(a for n, a in given if not n), **{n: a for n, a in given if n})
        return None

    def of_free_variables(self, node: Node) -> Value:
        free = tree.free_variables(node)
        read = (each.variable for each in tree.walk(node) if isinstance(each, tree.Var))
        variables = [variable for variable in dict.fromkeys(read) if variable in free]
        box = BlackBox(self.world, self.backend, node, variables)
        operands = [self.values[variable] for variable in variables]
        return box.tabulated(operands) or box.unknown(operands)

    def looping(self, steps: Trail) -> "Encoder":
        return replace(self, is_nested=True, trail=self.trail + steps)

    def outcomes(self, decision: TypedDecision, inputs: Sequence[Value]) -> Outcomes:
        return Outcomes(
            self.world,
            decision,
            replace(self, values=dict(zip(decision.variables.values(), inputs, strict=True))).value,
        )


def _is_not_numeric(node: tree.Convert) -> bool:
    return any("duration" in shape.kinds or len(shape.kinds) > 1 for shape in node.conversion.shapes)
