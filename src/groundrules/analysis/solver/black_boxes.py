"""Operations that the solver cannot see into. The real engine computes them: for every case if there are few."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from math import prod
from typing import Any

from groundrules.analysis.canonical import Canonical
from groundrules.analysis.solver import samples
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.inputs import unknown
from groundrules.analysis.solver.logic import Truth, all_of, both, implies, no, same
from groundrules.analysis.solver.values import (
    FAILED,
    Case,
    Items,
    Number,
    StringHint,
    Symbol,
    Text,
    Value,
    boolean,
    failing,
    kind,
    known,
)
from groundrules.analysis.solver.world import Reader, World
from groundrules.documents.plain import NotJson, plain
from groundrules.documents.values import walk
from groundrules.engine.language import tree
from groundrules.engine.language.effects import may_fail
from groundrules.engine.language.subtyping import Misfit, fits
from groundrules.engine.language.tree import Node, Var, Variable
from groundrules.engine.language.types import Type, type_of
from groundrules.engine.python.backend import Backend
from groundrules.errors import InputError

_MOST_TABULATED = 1024
_STEPS_A_BOX = 50
UNTOLD = object()


@dataclass
class BlackBox:
    """A node as a function of some variables."""

    world: World
    backend: Backend
    node: Node
    variables: Sequence[Variable]

    @classmethod
    def of_operands(cls, world: World, backend: Backend, node: Node) -> "BlackBox":
        variables: list[Variable] = []

        def as_variable(child: Node) -> Node:
            variables.append(Variable(f"_{len(variables)}", child.type))
            return Var(child.type, variables[-1])

        return cls(world, backend, tree.with_children(node, as_variable), variables)

    @cached_property
    def function(self) -> Callable[..., Any]:
        return self.backend.function_of(self.node, self.variables)

    def run(self, *arguments: Any) -> Any:
        """The result, `FAILED`, or `UNTOLD`. To take any error for a failure would prove too much."""
        if not all(map(suits, arguments, (variable.type for variable in self.variables))):
            return FAILED
        try:
            return self.function(*arguments)
        except (ArithmeticError, IndexError, ValueError, InputError):
            return FAILED
        except Exception:
            return UNTOLD

    @cached_property
    def form(self) -> int:
        """One world may hold two versions of a pack, in which a name means different things."""
        return self.world.once(self.backend, lambda: Canonical(self.backend.program, self.world.numbering))(
            self.node, self.variables
        )

    def key(self, operands: Sequence[Value]) -> Hashable:
        return "box", self.form, *(operand.key for operand in operands)

    def tabulated(self, operands: Sequence[Value]) -> Value | None:
        """The result in every case, if there are few."""
        sizes = [sum(_count(atom) for _, atom in operand) for operand in operands]
        if prod(sizes) > _MOST_TABULATED:
            return None

        def make() -> Value | None:
            self.world.take_steps(prod(sizes) / 4)
            rows = product(*(_listed(self.world, operand) for operand in operands))
            cases = [(all_of(guard for guard, _ in row), self.run(*(atom for _, atom in row))) for row in rows]
            return None if any(atom is UNTOLD for _, atom in cases) else Value(cases)

        # The compiled code relies on guards, so it may fail in cases that another guard lets through.
        guarded = [(each.type.kinds, each.type.item.kinds, *each.type.records) for each in self.variables]
        return self.world.once((self.key(operands), *guarded), make)

    def unknown(self, operands: Sequence[Value]) -> Value:
        """Any value of the right type, but the same one for the same operands."""
        # A guard may have narrowed the type, and then the value holds under that guard only.
        type = self.node.type.declared
        shape = type.kinds, frozenset(type.values or ()), *type.records, *(array.item.kinds for array in type.arrays)
        return self.world.once((self.key(operands), shape), partial(self.make_unknown, operands))

    def make_unknown(self, operands: Sequence[Value]) -> Value:
        world = self.world
        world.take_steps(_STEPS_A_BOX)
        # Outside the guards on its operands, no value need fit the type.
        result = unknown(
            world, type := self.node.type.declared, "text", there=no(world.open_flag("unguarded", self.key(operands)))
        )
        self.leave_hints(operands, result)

        fails = any(map(may_fail, tree.walk(self.node))) and world.open_flag("fails", self.key(operands))
        if fails is not False:
            self.leave_failure_hints(operands, fails)

        def refine(read: Reader) -> None:
            arguments = [read(operand) for operand in operands]
            # Equal mappings may have their keys in another order, and then give another result.
            if any(isinstance(each, dict) and len(each) > 1 for _, each in walk(arguments)):
                return
            if (computed := self.run(*arguments)) not in (FAILED, UNTOLD) and _is_of_type(computed, type):
                given = all_of(equal(world, *pair) for pair in zip(operands, map(known, arguments), strict=True))
                world.learn(implies(given, both(no(fails), equal(world, result, known(computed)))))

        world.refinements.append(refine)
        return failing(fails, result)

    def leave_failure_hints(self, operands: Sequence[Value], fails: Truth) -> None:
        """Where a solution has this fail, its strings should be ones that it fails on, such as a broken pattern."""
        atoms = [next(iter(operand))[1] for operand in operands]
        if any(isinstance(atom, Symbol) and not isinstance(atom, Text) for atom in atoms):
            return
        ordinary = [_ordinary(atom) if isinstance(atom, Text) else atom for atom in atoms]

        def fails_with(position: int, text: str) -> bool:
            return self.run(*ordinary[:position], text, *ordinary[position + 1 :]) is FAILED

        for position, atom in enumerate(atoms):
            if isinstance(atom, Text) and not fails_with(position, ordinary[position]):
                atom.hints.append(StringHint(partial(fails_with, position), boolean(fails), []))

    def leave_hints(self, operands: Sequence[Value], result: Value) -> None:
        open = [at for at, operand in enumerate(operands) if operand.symbols or len(operand.by_key) != 1]
        if len(open) != 1:
            return
        atoms = [next(iter(operand))[1] for operand in operands]

        def with_text(text: str) -> Any:
            return self.run(*atoms[: open[0]], text, *atoms[open[0] + 1 :])

        for guard, text in operands[open[0]].symbols:
            if isinstance(text, Text):
                text.hints.append(StringHint(with_text, result, [each for each in atoms if isinstance(each, str)]))
                if isinstance(self.node, tree.Call) and self.node.built_in == "len":
                    size = result.symbols[0][1].term
                    self.world.assume(both(size >= 0, implies(guard, same(size > 0, text.truthy))))


def _ordinary(text: Text) -> str:
    return samples.of_format(dict(text.limits).get("format", ""), 1)


def suits(atom: Any, type: Type) -> bool:
    """An atom of another kind is one that a guard has ruled out."""
    return atom is not FAILED and ("opaque" in type.kinds or kind(atom) in type.kinds)


def _is_of_type(value: Any, type: Type) -> bool:
    with suppress(Misfit, NotJson):
        fits(type_of([plain(value)], "literal"), type)
        return "opaque" not in type.kinds
    return False


def _count(atom: Any) -> float:
    if isinstance(atom, Number) and atom.domain is not None:
        return len(atom.domain)
    if isinstance(atom, Items) and atom.more is False and all(_is_of_scalars(cell) for _, cell in atom.cells):
        return prod(1 + sum(_count(each) for _, each in cell) for _, cell in atom.cells)
    return float("inf") if isinstance(atom, Symbol) else 1


def _listed(world: World, value: Value) -> Iterator[Case]:
    for guard, atom in value:
        if isinstance(atom, Number):
            yield from ((both(guard, atom.term == world.term(each)), each) for each in atom.domain or ())
        elif isinstance(atom, Items):
            yield from ((both(guard, inner), items) for inner, items in _every_list(world, atom))
        else:
            yield guard, atom


def _every_list(world: World, items: Items) -> list[Case]:
    found: list[Case] = [(True, [])]
    for guard, cell in items.cells:
        longer = [(both(g, guard, its), [*start, atom]) for g, start in found for its, atom in _listed(world, cell)]
        found = [*((both(g, no(guard)), start) for g, start in found if guard is not True), *longer]
        found = [(g, each) for g, each in found if FAILED not in each]
    return list(Value(found))


def _is_of_scalars(cell: Value) -> bool:
    """A container would lose its place in the artifact if it were written out."""
    return all(isinstance(atom, Number) for _, atom in cell.symbols)
