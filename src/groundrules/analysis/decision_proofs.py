"""What can be proved of one decision: that each rule can fire, that every input has one verdict, and its invariants."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from groundrules.analysis.boxes import Boxes
from groundrules.analysis.gaps import Ranges
from groundrules.analysis.remarks import Remark, switches
from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.logic import Truth, any_of, at_most_one, both, either, implies, key_of, no
from groundrules.analysis.solver.outcomes import Trial
from groundrules.analysis.solver.search import Example, Search
from groundrules.analysis.solver.values import choice, known
from groundrules.analysis.solver.world import Unproved
from groundrules.documents.values import Path, to_json
from groundrules.engine.language import tree
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.program.model import DecisionRule, Invariant
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.errors import InputError, listing

_MOST_GAPS = 20
_MOST_OVERLAPS = 100
_MOST_EXPLAINED = 200
"""Dead rules that get a cause and an example."""
_FEW_REPEATS = 10
_LARGE, _GUESSES = 200, 4


def prove_decision(decision: Decision, examples: list[Example]) -> Iterator[Remark]:
    """A rule that one of the `examples` reaches needs no proof that it can fire."""
    return _Prover(decision, examples).remarks()


def verdicts(decision: Decision, example: Example) -> list[Verdict]:
    """What the real engine gives; nothing if that is an error."""
    with suppress(InputError):
        return result if isinstance(result := decision(**example), list) else [result]
    return []


class _Prover:
    def __init__(self, decision: Decision, examples: list[Example]) -> None:
        self.decision, self.typed, self.path = decision, decision.typed, ("decisions", decision.name)
        self.search = Search(decision.inputs)
        self.outcomes = self.search.outcomes(decision)
        self.trials = self.outcomes.trials[: len(self.typed.rules)]
        self.evaluate = decision.backend.evaluate
        self.reached = {verdict.rule for example in examples for verdict in verdicts(decision, example)}

    def remarks(self) -> Iterator[Remark]:
        name, path = self.typed.name, self.path
        dead: list[Trial] = []
        repeats = self.repeats()
        yield from self.folded(repeats)
        self.trials = [trial for trial in self.trials if trial.rule not in repeats]
        if len(self.trials) > _LARGE:
            self.guess()
        with self.search.world.supposing() as suppose:
            for trial in self.trials:
                rule = trial.rule
                try:
                    if not self.can_fire(trial):
                        dead.append(trial)
                        if trial.fails is False:
                            continue  # It stops no input, and would only slow the later questions.
                except Unproved as reason:
                    yield self.remark(
                        "unproved", "info", rule.id, f"cannot tell whether `{rule.id}` can fire: {reason}", rule.path
                    )
                suppose(no(self.outcomes.stops(trial)))
        yield from map(self.unreachable, dead[:_MOST_EXPLAINED])
        for trial in dead[_MOST_EXPLAINED:]:
            rule, is_off = (
                trial.rule,
                switches([trial.rule.branches[0].when]) and self.search.is_impossible(trial.holds),
            )
            severity = "warning" if is_off else "error"
            yield self.remark("unreachable", severity, rule.id, f"`{rule.id}` can never fire", rule.path)
        for (rule, *_), fails in zip(self.outcomes.trials, self.outcomes.failures, strict=True):
            yield from self.asking(
                partial(self.failure, rule, fails), f"`{rule.id}` never fails", "info", rule.id, rule.path
            )
        yield from self.asking(partial(self.gap, dead), f"`{name}` has a rule for every input", "warning", None, path)
        yield from self.asking(self.overlaps, f"no two rules of `{name}` overlap", "warning", None, path)
        for each in self.typed.invariants:
            yield from self.asking(
                partial(self.broken, each), f"the invariant `{each.id}` holds", "error", each.id, each.path
            )

    def remark(
        self, code: str, severity: str, rule: str | None, message: str, path: Path, example: Example | None = None
    ) -> Remark:
        return Remark(code, severity, rule, message, self.decision.backend.program.span(path), example, self.typed.name)

    def asking(
        self, question: Callable[[], Iterator[Remark]], claim: str, severity: str, rule: str | None, path: Path
    ) -> Iterator[Remark]:
        try:
            yield from question()
        except Unproved as reason:
            yield self.remark("unproved", severity, rule, f"cannot tell whether {claim}: {reason}", path)

    def values(self, example: Example) -> dict[tree.Variable, Any]:
        return dict(zip(self.typed.variables.values(), accept_inputs(self.typed.inputs, example), strict=True))

    def holds(self, rule: DecisionRule, example: Example) -> bool:
        with suppress(Exception):
            return any(self.evaluate(branch.when, self.values(example)) for branch in rule.branches)
        return False

    def exact_verdicts(self, example: Example) -> list[Verdict]:
        """With the outputs as another expression sees them, before a third is rounded to a float."""
        with suppress(InputError):
            given = self.decision.backend.called(self.typed.name)(*self.values(example).values())
            return [Verdict(**each) for each in (given if isinstance(given, list) else [given])]
        return []

    def error(self, example: Example) -> InputError | None:
        try:
            self.decision(**example)
        except InputError as error:
            return error
        return None

    def repeats(self) -> dict[DecisionRule, DecisionRule]:
        """Each rule that has the very condition of an earlier one, with that one. A few are left to the solver."""
        if self.typed.hit == "all" or len(self.trials) <= _FEW_REPEATS:
            return {}
        firsts: dict[Any, DecisionRule] = {}
        for rule, holds, fails, _ in self.trials:
            firsts.setdefault((key_of(holds), key_of(fails)), rule)
        pairs = (
            (rule, firsts[key_of(holds), key_of(fails)]) for rule, holds, fails, _ in self.trials if holds is not False
        )
        found = {rule: first for rule, first in pairs if rule is not first}
        return found if len(found) > _FEW_REPEATS else {}

    def folded(self, repeats: dict[DecisionRule, DecisionRule]) -> Iterator[Remark]:
        for rule, first in islice(repeats.items(), 1):
            code, result = ("unreachable", "can never fire") if self.typed.hit == "first" else ("overlap", "overlap it")
            message = f"{len(repeats):,} rules repeat the condition of an earlier rule, and so {result}"
            message += f": `{rule.id}` repeats `{first.id}`, for one"
            holds, example = next(trial.holds for trial in self.trials if trial.rule is rule), None
            with suppress(Unproved):
                example = self.search.example(holds, partial(self.holds, rule))
            remark = self.remark(code, "error", rule.id, message, rule.path, example)
            yield replace(remark, rules=tuple(each.id for each in repeats))

    def guess(self) -> None:
        """Most rules of a large table are reached by an input from their own constants, and so need no solver."""
        example, random = None, Random(0)
        with suppress(Unproved):
            example = self.search.confirmed(True, lambda _: True)
        if example is None:
            return
        boxes = Boxes([trial.rule for trial in self.trials])
        for at, trial in enumerate(self.trials):
            for _ in range(0 if boxes.looks_covered(at) else _GUESSES):
                if trial.rule.id in self.reached:
                    break
                guess = boxes.guess(at, example, random)
                if guess is not None and (found := verdicts(self.decision, guess)):
                    self.reached.update(verdict.rule for verdict in found)
                    example = guess

    def can_fire(self, trial: Trial) -> bool:
        def fires(example: Example) -> bool:
            if self.typed.hit != "first":
                return self.holds(trial.rule, example)
            return any(verdict.rule == trial.rule.id for verdict in verdicts(self.decision, example))

        return trial.rule.id in self.reached or self.search.is_possible(both(trial.holds, no(trial.fails)), fires)

    def unreachable(self, trial: Trial) -> Remark:
        rule = trial.rule
        example, severity, cause = None, "error", "no input gets as far as its verdict"
        with suppress(Unproved):
            if (example := self.search.example(trial.holds, partial(self.holds, rule))) is None:
                cause = "no valid input meets its condition"
                if names := switches([rule.branches[0].when]):
                    severity, cause = "warning", f"{cause}, with {listing(names)} as set"
            elif winners := verdicts(self.decision, example):
                cause = f"earlier rules take all its inputs, as `{winners[0].rule}` takes this one"
        return self.remark("unreachable", severity, rule.id, f"`{rule.id}` can never fire: {cause}", rule.path, example)

    def failure(self, rule: DecisionRule, fails: Truth) -> Iterator[Remark]:
        example = self.search.example(fails, lambda each: getattr(self.error(each), "rule", None) == rule.id)
        if example is not None:
            yield self.remark("failure", "warning", rule.id, str(self.error(example)), rule.path, example)

    def gap(self, dead: list[Trial]) -> Iterator[Remark]:
        def shows(example: Example) -> bool:
            error = self.error(example)
            may_overlap = self.typed.rules if self.typed.hit == "unique" else []
            return bool(error and not error.rule and not any(self.holds(rule, example) for rule in may_overlap))

        if self.typed.hit == "all" or self.typed.otherwise:
            return
        # Other rules stop each input of a dead one, so it would only slow the search.
        idle = {trial.rule for trial in dead if trial.fails is False}
        live = (trial for trial in self.trials if trial.rule not in idle)
        gap = self.search.world.named(no(any_of(either(trial.holds, trial.fails) for trial in live)))
        name, goal, ranges, shown = self.typed.name, gap, None, set[str]()
        while (example := self.search.example(goal, shows)) is not None:
            if len(shown) == _MOST_GAPS:
                raise Unproved(f"the search stopped at the first {_MOST_GAPS} gaps")
            ranges = ranges or Ranges(self.decision, self.search, gap)
            found = ranges.around(list(self.values(example).values()))
            if found and found.text in shown:
                return
            where = "for some inputs" if not found else f"when `{found.text}`" if found.text else "for any input"
            message = f"no rule of `{name}` holds {where}, and it has no `otherwise`"
            yield self.remark("gap", "error", None, message, self.path, example)
            if not found:
                return
            shown.add(found.text)
            goal = both(goal, no(found.truth))

    def overlaps(self) -> Iterator[Remark]:
        found, trials = 0, self.trials if self.typed.hit == "unique" else []
        boxes = Boxes([trial.rule for trial in trials])
        for at, trial in enumerate(trials):
            others = [trials[position] for position in boxes.earlier_neighbours(at)]
            clash = both(trial.holds, any_of(other.holds for other in others))

            def rivals(example: Example, others: list[Trial] = others, rule: DecisionRule = trial.rule) -> list[Trial]:
                return (
                    [other for other in others if self.holds(other.rule, example)] if self.holds(rule, example) else []
                )

            while (example := self.search.example(clash, lambda each: bool(rivals(each)))) is not None:
                for rival in rivals(example):
                    message = f"the rules {listing([rival.rule.id, trial.rule.id])} both hold for some inputs"
                    yield self.remark("overlap", "error", trial.rule.id, message, trial.rule.path, example)
                    others[:] = [other for other in others if other is not rival]
                    if (found := found + 1) == _MOST_OVERLAPS:
                        raise Unproved(f"the search stopped at the first {found}")
                clash = both(trial.holds, any_of(other.holds for other in others))

    def broken(self, invariant: Invariant) -> Iterator[Remark]:
        world, trials, (rule, out) = self.search.world, self.outcomes.trials, self.typed.verdict
        chosen = self.outcomes.fires
        if self.typed.hit == "all":
            # An invariant speaks of each verdict, so any one of them will do.
            chosen = [world.flag() for _ in trials]
            world.assume(both(at_most_one(chosen), *map(implies, chosen, self.outcomes.fires)))
        values = {variable: self.search.inputs[name] for name, variable in self.typed.variables.items()}
        values[rule] = choice(zip(chosen, (known(trial.rule.id) for trial in trials), strict=True))
        values[out] = choice(zip(chosen, (trial.out for trial in trials), strict=True))
        encoder = Encoder(world, self.decision.backend, values)
        when, always = encoder.value(invariant.when), encoder.value(invariant.always)
        has_verdict = both(any_of(chosen), no(self.outcomes.errs))

        def breakers(example: Example) -> list[Verdict]:
            return [each for each in self.exact_verdicts(example) if not keeps(example, each)]

        def keeps(example: Example, verdict: Verdict) -> bool:
            values = {**self.values(example), rule: verdict.rule, out: verdict.out}
            with suppress(Exception):
                return not self.evaluate(invariant.when, values) or bool(self.evaluate(invariant.always, values))
            return False

        goal = both(has_verdict, no(when.falsy), either(when.fails, no(always.truthy)))
        if (example := self.search.example(goal, lambda each: bool(breakers(each)))) is not None:
            verdict = breakers(example)[0]
            message = f"the invariant `{invariant.id}` is broken: `{verdict.rule}` gives {to_json(verdict.out)}"
            yield self.remark("invariant", "error", invariant.id, message, invariant.path, example)
        elif not self.search.check([has_verdict, when.truthy]):
            message = f"the invariant `{invariant.id}` says nothing: its `when` never holds"
            yield self.remark("vacuous", "warning", invariant.id, message, invariant.path)
