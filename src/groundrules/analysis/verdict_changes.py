"""Inputs on which two versions of a decision disagree: one for each way in which they do."""

import operator
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

from groundrules.analysis.focus import focus_of
from groundrules.analysis.fuzzing import Fuzzer
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.logic import Truth, any_of, both, no
from groundrules.analysis.solver.search import Example, Search, common_slots, is_valid
from groundrules.analysis.solver.shrinking import shrunk
from groundrules.analysis.solver.world import Unproved
from groundrules.documents.values import identity
from groundrules.engine.language import tree
from groundrules.engine.run.decision import Decision
from groundrules.errors import InputError

_MUTANTS = 2000
_ERROR = None
"""Stands for an error where a rule's id would be."""


def outcome(decision: Decision, given: Example) -> dict[str, Any]:
    """`{rule, out}` as `decide` prints it, or `{error}`."""
    try:
        result = decision(**{name: value for name, value in given.items() if name in decision.inputs})
    except InputError as error:
        return {"error": str(error)}
    if isinstance(result, list):
        return {"rule": [verdict.rule for verdict in result], "out": [verdict.out for verdict in result]}
    return {"rule": result.rule, "out": result.out}


def ways_to_differ(old: Decision, new: Decision, examples: list[Example]) -> Iterator[Example | Unproved]:
    """Where the solver cannot tell, mutations of the `examples` are tried."""
    comparison = _Comparison(old, new, examples)
    for rule in comparison.rules:
        shown: list[Example] = []
        try:
            for example in comparison.ways(rule):
                shown.append(example)
                yield example
        except Unproved as reason:
            found = comparison.fuzzed(rule, shown)
            what = f"the verdict of `{rule}`" if rule else "an error"
            yield Unproved(f"{what} changes: {reason}") if found is None else found
    try:
        yield from comparison.reordering()
    except Unproved as reason:
        yield Unproved(f"the order of the verdicts changes: {reason}")


class _Comparison:
    def __init__(self, old: Decision, new: Decision, examples: list[Example]) -> None:
        self.decisions, self.examples = (old, new), examples
        self.search = Search(common_slots(old.inputs, new.inputs))
        sides = [self.search.outcomes(each) for each in self.decisions]
        self.outs = [{trial.rule.id: trial.out for trial in side.trials} for side in sides]
        self.fires = [dict(zip(outs, side.fires, strict=True)) for outs, side in zip(self.outs, sides, strict=True)]
        self.errs = [side.errs for side in sides]
        self.gives_lists = "all" in (old.typed.hit, new.typed.hit)
        self.rules = [*(self.outs[0] | self.outs[1] if self.gives_lists else self.outs[0]), _ERROR]
        self.seen: set[Any] = set()

    def gives(self, side: int, rule: str | None) -> Truth:
        return self.errs[side] if rule is _ERROR else both(self.fires[side].get(rule, False), no(self.errs[side]))

    def unchanged(self, rule: str | None) -> Truth:
        if rule is _ERROR or not all(rule in outs for outs in self.outs):
            return both(self.gives(0, rule), self.gives(1, rule))
        old, new = (outs[rule] for outs in self.outs)
        return both(self.gives(0, rule), self.gives(1, rule), equal(self.search.world, old, new))

    def given(self, example: Example) -> list[dict[str | None, Any]]:
        """For each version, the outputs that it really gives, by rule."""
        found: list[dict[str | None, Any]] = []
        for result in (outcome(decision, example) for decision in self.decisions):
            rules, outs = result.get("rule"), result.get("out")
            pairs = zip(rules, outs or (), strict=True) if isinstance(rules, list) else [(rules, outs)]
            found.append({rule: identity(out) for rule, out in pairs})
        return found

    @cached_property
    def mutants(self) -> list[Example]:
        """Valid inputs on which the versions disagree."""
        slots = self.search.slots
        seeds = [each for each in self.examples if is_valid(slots, each)]
        code = [tree.nodes_in([rule.branches for rule in each.typed.every_rule]) for each in self.decisions]
        focus = focus_of([each.backend.program for each in self.decisions], code)
        fuzzer = Fuzzer(slots, seeds, [*code[0], *code[1]], focus)
        valid = (each for each in (*seeds, *fuzzer.inputs(_MUTANTS)) if is_valid(slots, each))
        return [each for each in valid if operator.ne(*self.given(each))]

    def fuzzed(self, rule: str | None, shown: list[Example]) -> Example | None:
        """An input on which a rule's verdict changes in a way that has not been shown, if one turns up."""

        def way(example: Example) -> list[list[str | None]]:
            return [list(side) for side in self.given(example)]

        def shows(example: Example) -> bool:
            if not is_valid(self.search.slots, example):
                return False
            old, new = self.given(example)
            is_changed = (rule in old, old.get(rule)) != (rule in new, new.get(rule))
            return is_changed and (self.gives_lists or rule in old) and way(example) not in map(way, shown)

        return next((shrunk(example, shows) for example in self.mutants if shows(example)), None)

    def ways(self, rule: str | None) -> Iterator[Example]:
        return self.ways_in_lists(rule) if self.gives_lists else self.ways_to_other_rules(rule)

    def ways_to_other_rules(self, rule: str | None) -> Iterator[Example]:
        goal, reached = both(self.gives(0, rule), no(self.unchanged(rule))), set[str | None]()

        def shows(example: Example) -> bool:
            old, new = self.given(example)
            return rule in old and old != new and not reached & new.keys()

        while (example := self.search.example(goal, shows)) is not None:
            yield example
            reached.update(self.given(example)[1])
            goal = both(goal, no(any_of(self.gives(1, other) for other in self.given(example)[1])))

    def ways_in_lists(self, rule: str | None) -> Iterator[Example]:
        """A rule stops holding, starts to hold, or gives something else."""
        old, new = self.gives(0, rule), self.gives(1, rule)
        no_error = rule is _ERROR or both(no(self.errs[0]), no(self.errs[1]))
        for had, has in (True, False), (False, True), (True, True):
            goal = both(no_error, old if had else no(old), new if has else no(new), no(self.unchanged(rule)))
            if (example := self.search.example(goal, self.showing(rule, had, has))) is not None:
                way = tuple(tuple(side) for side in self.given(example)), had == has and rule
                if way not in self.seen:
                    yield example
                self.seen.add(way)

    def reordering(self) -> Iterator[Example]:
        """Two rules hold in both versions, and their verdicts change places in the list."""
        positions = {rule: position for position, rule in enumerate(self.outs[1])}
        kept = [rule for rule in self.outs[0] if rule in positions] if self.gives_lists else []
        held = {rule: both(self.gives(0, rule), self.gives(1, rule)) for rule in kept}
        swaps = (both(held[a], held[b]) for a, b in combinations(kept, 2) if positions[a] > positions[b])

        def shows(example: Example) -> bool:
            old, new = self.given(example)
            return [rule for rule in old if rule in new] != [rule for rule in new if rule in old]

        if (example := self.search.example(any_of(swaps), shows)) is not None:
            yield example

    def showing(self, rule: str | None, had: bool, has: bool) -> Callable[[Example], bool]:
        def shows(example: Example) -> bool:
            old, new = self.given(example)
            if rule is not _ERROR and _ERROR in old | new:
                return False
            return (rule in old, rule in new) == (had, has) and (had != has or old[rule] != new[rule])

        return shows
