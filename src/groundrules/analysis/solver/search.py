"""Looking for an input with some property."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from typing import Any

import z3

from groundrules.analysis.solver.conformance import conforms, is_conditional
from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.inputs import unknown
from groundrules.analysis.solver.logic import Truth, either
from groundrules.analysis.solver.outcomes import Outcomes
from groundrules.analysis.solver.shrinking import shrunk
from groundrules.analysis.solver.solutions import Solution
from groundrules.analysis.solver.world import Unproved, World
from groundrules.documents.plain import plain
from groundrules.documents.values import identity
from groundrules.engine.language.slots import Slot, accept_inputs
from groundrules.engine.run.decision import Decision
from groundrules.errors import InputError
from groundrules.schemas.bundles import all_of
from groundrules.schemas.validator import Schema

SECONDS_A_QUESTION = 5
_MOST_ROUNDS = 16

Example = dict[str, Any]


def is_valid(slots: Mapping[str, Slot], example: Example) -> bool:
    # To say what is wrong with a value takes far longer than to see that something is.
    given = ((slots[name], value) for name, value in example.items() if name in slots)
    if not all((value is None and slot.optional) or slot.schema.is_valid(value) for slot, value in given):
        return False
    try:
        accept_inputs(slots, example)
    except InputError:
        return False
    return True


def common_slots(*versions: Mapping[str, Slot]) -> dict[str, Slot]:
    """The inputs that every version accepts."""
    common = {}
    for name in dict.fromkeys(name for slots in versions for name in slots):
        own = [slots[name] for slots in versions if name in slots]
        schemas = list({identity(slot.schema.json): slot.schema.json for slot in own}.values())
        common[name] = Slot(name, Schema(all_of(schemas)), all(slot.optional for slot in own))
    return common


class Search:
    def __init__(self, slots: Mapping[str, Slot], *, steps: float = inf, spare_cells: int = 0) -> None:
        self.world, self.slots = World(steps, spare_cells), slots
        self.inputs = {name: unknown(self.world, slot.type, name) for name, slot in slots.items()}
        self.allow(SECONDS_A_QUESTION)
        self.unheeded = [name for name, slot in slots.items() if is_conditional(slot.schema.json)]
        """The inputs whose schemas say more than their types. That is slow to encode, and many proofs do without."""

    def heed_schemas(self) -> None:
        while self.unheeded:
            slot, value = self.slots[self.unheeded[-1]], self.inputs[self.unheeded[-1]]
            is_left_out = slot.optional and value.exactly(None)
            self.world.assume(either(is_left_out, conforms(self.world, slot.schema.json, value)))
            self.unheeded.pop()

    def allow(self, seconds: float) -> None:
        self.seconds = seconds
        self.world.solver.set(timeout=int(seconds * 1000))

    def outcomes(self, decision: Decision) -> Outcomes:
        inputs = [self.inputs[name] for name in decision.inputs]
        return Encoder(self.world, decision.backend, {}).outcomes(decision.typed, inputs)

    def is_possible(self, goal: Truth, shows: Callable[[Example], object]) -> bool:
        self.heed_schemas()
        return self.check([goal]) if self.world.is_exact else self.confirmed(goal, shows) is not None

    def example(self, goal: Truth, shows: Callable[[Example], object]) -> Example | None:
        """A valid input that `shows` accepts, or `None` if it is proved that no input meets the goal."""
        found = self.confirmed(goal, shows)
        return None if found is None else shrunk(found, lambda each: is_valid(self.slots, each) and bool(shows(each)))

    def confirmed(self, goal: Truth, shows: Callable[[Example], object]) -> Example | None:
        world = self.world
        for _ in range(_MOST_ROUNDS):
            if not self.check([goal]):
                return None
            known_before, solution = (len(world.facts), len(world.soft_constraints)), self.likeliest(goal)
            example = plain({name: solution.read(value) for name, value in self.inputs.items()})
            if is_valid(self.slots, example) and shows(example):
                return dict(example)
            solution.prefer_decimals()
            for refine in list(world.refinements):
                refine(solution.read)
            if (len(world.facts), len(world.soft_constraints)) == known_before:
                break
        raise Unproved("it turns on something that the solver cannot model")

    def likeliest(self, goal: Truth) -> Solution:
        """The solution that has just been found, or one that meets more of the soft constraints."""
        solution = Solution(self.world)
        soft_constraints = [soft for soft in self.world.soft_constraints if not isinstance(soft, bool)]
        while soft_constraints and not all(map(solution.holds, soft_constraints)):
            if self.check([goal, *soft_constraints]):
                return Solution(self.world)
            clashing = {each.get_id() for each in self.world.solver.unsat_core()}
            del soft_constraints[next((at for at, soft in enumerate(soft_constraints) if soft.get_id() in clashing), 0)]
        return solution

    def is_impossible(self, *goals: Truth) -> bool:
        """Whether it is proved that no input meets all these goals."""
        with suppress(Unproved):
            return not self.check(list(goals))
        return False

    def check(self, goals: list[Truth]) -> bool:
        if any(goal is False for goal in goals):
            return False
        solver = self.world.solver
        if (answer := solver.check([goal for goal in goals if goal is not True])) == z3.unknown:
            # A table that is too hard for one question is likely too hard for its next thousand.
            self.allow(max(self.seconds / 2, 0.05))
            raise Unproved("the solver could not finish in its time")
        if answer == z3.sat and self.unheeded:
            self.heed_schemas()
            return self.check(goals)
        return bool(answer == z3.sat)
