"""One solver, and what is known in it of every input."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from math import inf
from typing import Any, TypeVar

import z3

from groundrules.analysis.canonical import Numbering
from groundrules.analysis.solver.logic import Truth, key_of, same
from groundrules.analysis.solver.ranks import Ranks
from groundrules.analysis.solver.values import Items, Number, Text, Trail
from groundrules.documents.numbers import ratio

T = TypeVar("T")

Reader = Callable[[Any], Any]
"""Gives the plain value that a `Value` or an atom has in one solution."""


class Unproved(Exception):
    """There is neither an example nor a proof that there is none. The message says why."""


class World:
    def __init__(self, steps: float = inf, spare_cells: int = 0) -> None:
        self.steps = steps
        """How many more nodes may be encoded. Unlike a limit on time, it is the same on every machine."""
        self.spare_cells = spare_cells
        """How many cells of each long list no search may claim, so that they can stand for any of its items."""
        self.context = z3.Context()
        self.solver = z3.SimpleSolver(ctx=self.context)
        # Otherwise z3 takes Ctrl-C for itself, gives up the one question, and lets the program go on.
        self.solver.set(ctrl_c=False)
        self.ranks = Ranks()
        self.facts: list[Truth] = []
        self.is_exact = True
        """Whether every solution is sure to be a real input, so that none need be tried."""
        self.soft_constraints: list[Truth] = []
        """What makes a solution likelier to be real, such as short lists."""
        self.refinements: list[Callable[[Reader], None]] = []
        """Each adds facts that rule out a solution which the real engine did not confirm."""
        self.real_inputs: list[Any] = []
        """The numbers of the input that may have a fraction."""
        self.numbering: Numbering = {}
        self.lists: dict[Trail, list[Items]] = {}
        """The lists that loops have made, by their first trail."""
        self.is_impossible: Callable[[Truth], bool] | None = None
        """Set while a second version is encoded, so that its lists can be merged with those of the first."""
        self._made: dict[Hashable, Any] = {}
        self._numbers = count()

    def take_steps(self, count: float) -> None:
        self.steps -= count
        if self.steps < 0:
            raise Unproved("it is too large for the solver")

    def assume(self, fact: Truth) -> None:
        if fact is not True:
            self.facts.append(fact)
            self._add(fact)

    def _add(self, fact: Truth) -> None:
        formula = z3.BoolVal(fact, self.context) if isinstance(fact, bool) else fact
        z3.Z3_solver_assert(self.context.ref(), self.solver.solver, formula.ast)

    @contextmanager
    def supposing(self) -> Iterator[Callable[[Truth], None]]:
        """Yields a function that assumes something for this block only. What is learnt in it stays."""
        known_before = len(self.facts)
        self.solver.push()
        try:
            yield self._add
        finally:
            self.solver.pop()
            for fact in self.facts[known_before:]:
                self._add(fact)

    def learn(self, fact: Truth) -> None:
        """Assume a fact that may have been assumed before."""
        self.once(key_of(fact), lambda: self.assume(fact))

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._made:
            self._made[key] = make()
        made: T = self._made[key]
        return made

    def flag(self) -> Truth:
        return z3.Bool(next(self._numbers), self.context)

    def named(self, truth: Truth) -> Truth:
        """A flag that stands for a formula, so that a chain of them stays shallow."""
        if isinstance(truth, bool):
            return truth
        self.assume(same(flag := self.flag(), truth))
        return flag

    def open_flag(self, *about: Any) -> Truth:
        """Something that the formulas cannot tell, and that is best false. There is one for each `about`."""

        def make() -> Truth:
            self.is_exact = False
            self.soft_constraints.append(z3.Not(flag := self.flag()))
            return flag

        return self.once(tuple(map(key_of, about)), make)

    def number(self, *, is_integer: bool) -> Any:
        return (z3.Int if is_integer else z3.Real)(next(self._numbers), self.context)

    def if_so(self, truth: Truth, number: Any) -> Any:
        """A number if something holds, and else 0."""
        if isinstance(truth, bool):
            return self.term(number if truth else 0)
        return z3.If(truth, self.term(number), self.term(0))

    def term(self, atom: Any) -> Any:
        """A number as what it stands for; a string as its rank."""
        if isinstance(atom, Number | Text):
            return atom.term
        exact = self.ranks.of(atom) if isinstance(atom, str) else Fraction(*ratio(atom))
        return (z3.IntVal if exact.denominator == 1 else z3.RealVal)(str(exact), self.context)


def real(term: Any) -> Any:
    return z3.ToReal(term) if term.is_int() else term
