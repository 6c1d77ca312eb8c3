"""When each rule of a decision gives the verdict."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from groundrules.analysis.solver.logic import Truth, all_of, any_of, at_most_one, both, either, no
from groundrules.analysis.solver.values import Items, Object, Value, choice, failing, known
from groundrules.analysis.solver.world import World
from groundrules.engine.language.tree import Node
from groundrules.engine.program.model import DecisionRule, TypedDecision


class Trial(NamedTuple):
    """What a rule does if it is tried."""

    rule: DecisionRule
    holds: Truth
    fails: Truth
    out: Value


class Outcomes:
    def __init__(self, world: World, decision: TypedDecision, value: Callable[[Node], Value]) -> None:
        self.world, self.decision, self.value = world, decision, value
        self.trial = cache(partial(_trial, value=value))
        """A rule is encoded when it is first asked for."""

    @cached_property
    def trials(self) -> list[Trial]:
        return [*map(self.trial, self.decision.every_rule)]

    def stops(self, trial: Trial) -> Truth:
        """Whether the rules after this one go untried."""
        return either(trial.fails, self.decision.hit == "first" and trial.holds)

    @cached_property
    def tried(self) -> list[Truth]:
        def each() -> Iterator[Truth]:
            going_on = True
            for trial in self.trials[: len(self.decision.rules)]:
                yield going_on
                if (stops := self.stops(trial)) is not False:
                    going_on = self.world.named(both(going_on, no(stops)))
            yield self.none_holds

        return list(each())[: len(self.trials)]

    @cached_property
    def fires(self) -> list[Truth]:
        return [both(tried, t.holds, no(t.fails)) for tried, t in zip(self.tried, self.trials, strict=True)]

    @cached_property
    def failures(self) -> list[Truth]:
        return [t.fails is not False and both(self.tried[at], t.fails) for at, t in enumerate(self.trials)]

    @cached_property
    def none_holds(self) -> Truth:
        return all_of(no(either(trial.holds, trial.fails)) for trial in self.trials[: len(self.decision.rules)])

    @property
    def gap(self) -> Truth:
        return self.decision.hit != "all" and not self.decision.otherwise and self.none_holds

    @cached_property
    def errs(self) -> Truth:
        overlap = self.decision.hit == "unique" and no(at_most_one(self.fires))
        return self.world.named(either(*self.failures, self.gap, overlap))

    def result(self) -> Value:
        """What a call to the decision gives."""
        verdicts = (known(Object({"rule": known(trial.rule.id), "out": trial.out})) for trial in self.trials)
        cases = list(zip(self.fires, verdicts, strict=True))
        return failing(self.errs, known(Items(cases)) if self.decision.hit == "all" else choice(cases))


def _trial(rule: DecisionRule, value: Callable[[Node], Value]) -> Trial:
    outs, failures, undecided = [], [], True
    for branch in rule.branches:
        when, out = value(branch.when), value(branch.out)
        outs.append((both(undecided, when.truthy), out))
        failures.append(both(undecided, either(when.fails, both(when.truthy, out.fails))))
        undecided = both(undecided, when.falsy)
    out = outs[0][1] if len({out.key for _, out in outs}) == 1 else choice(outs)
    return Trial(rule, any_of(guard for guard, _ in outs), any_of(failures), out)
