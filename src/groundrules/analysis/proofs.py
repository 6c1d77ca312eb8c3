"""What can be proved of one decision: that each rule can fire, that every input has one verdict, and its invariants."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.logic import Truth, any_of, at_most_one, both, either, implies, no
from groundrules.analysis.solver.outcomes import Trial
from groundrules.analysis.solver.search import Example, Search, Unproved
from groundrules.analysis.solver.values import choice, known
from groundrules.documents.values import Path, plain, to_json
from groundrules.engine.language import tree
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.program.model import Invariant, Row
from groundrules.engine.python.expressions import evaluate
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.errors import InputError, listing

_MOST_OVERLAPS = 100


class Flaw(NamedTuple):
    code: str
    severity: str
    rule: str | None
    message: str
    path: Path
    example: Example | None = None


def flaws(decision: Decision) -> Iterator[Flaw]:
    return _Prover(decision).flaws()


def verdicts(decision: Decision, example: Example) -> list[Verdict]:
    """What the real engine gives; nothing if that is an error."""
    with suppress(InputError):
        return result if isinstance(result := decision(**example), list) else [result]
    return []


class _Prover:
    def __init__(self, decision: Decision) -> None:
        self.decision, self.table, self.path = decision, decision.table, ("decisions", decision.name)
        self.search = Search(decision.inputs)
        self.outcomes = self.search.outcomes(self.table)
        self.trials = self.outcomes.trials[: len(self.table.rows)]
        examples = (plain(example.given) for example in self.table.spec.examples)
        self.reached = {verdict.rule for example in examples for verdict in verdicts(decision, example)}

    def flaws(self) -> Iterator[Flaw]:
        name, path = self.table.name, self.path
        dead: list[Trial] = []
        with self.search.world.supposing() as suppose:
            for trial in self.trials:
                row = trial.row
                try:
                    dead += [] if self.can_fire(trial) else [trial]
                except Unproved as reason:
                    yield Flaw(
                        "unproved", "info", row.id, f"cannot tell whether `{row.id}` can fire: {reason}", row.path
                    )
                suppose(no(self.outcomes.stops(trial)))
        yield from map(self.unreachable, dead)
        for (row, *_), fails in zip(self.outcomes.trials, self.outcomes.failures, strict=True):
            yield from _asking(partial(self.failure, row, fails), f"`{row.id}` never fails", "info", row.id, row.path)
        yield from _asking(self.gap, f"`{name}` has a rule for every input", "warning", None, path)
        yield from _asking(self.overlaps, f"no two rules of `{name}` overlap", "warning", None, path)
        for each in self.table.invariants:
            yield from _asking(
                partial(self.broken, each), f"the invariant `{each.id}` holds", "error", each.id, each.path
            )

    def values(self, example: Example) -> dict[tree.Variable, Any]:
        return dict(zip(self.table.variables.values(), accept_inputs(self.table.inputs, example), strict=True))

    def holds(self, row: Row, example: Example) -> bool:
        with suppress(Exception):
            return any(evaluate(way.when, self.values(example)) for way in row.ways)
        return False

    def error(self, example: Example) -> InputError | None:
        try:
            self.decision(**example)
        except InputError as error:
            return error
        return None

    def can_fire(self, trial: Trial) -> bool:
        def fires(example: Example) -> bool:
            if self.table.spec.hit != "first":
                return self.holds(trial.row, example)
            return any(verdict.rule == trial.row.id for verdict in verdicts(self.decision, example))

        return trial.row.id in self.reached or self.search.is_possible(both(trial.holds, no(trial.fails)), fires)

    def unreachable(self, trial: Trial) -> Flaw:
        row = trial.row
        example, severity, cause = None, "error", "no input gets as far as its verdict"
        with suppress(Unproved):
            if (example := self.search.example(trial.holds, partial(self.holds, row))) is None:
                cause = "no valid input meets its condition"
                if switches := _switches(row):
                    severity, cause = "warning", f"{cause}, with {listing(switches)} as set"
            elif winners := verdicts(self.decision, example):
                cause = f"earlier rules take all its inputs, as `{winners[0].rule}` takes this one"
        return Flaw("unreachable", severity, row.id, f"`{row.id}` can never fire: {cause}", row.path, example)

    def failure(self, row: Row, fails: Truth) -> Iterator[Flaw]:
        example = self.search.example(fails, lambda each: getattr(self.error(each), "rule", None) == row.id)
        if example is not None:
            yield Flaw("failure", "warning", row.id, str(self.error(example)), row.path, example)

    def gap(self) -> Iterator[Flaw]:
        def shows(example: Example) -> bool:
            error = self.error(example)
            may_overlap = self.table.rows if self.table.spec.hit == "unique" else []
            return bool(error and not error.rule and not any(self.holds(row, example) for row in may_overlap))

        if (example := self.search.example(self.outcomes.gap, shows)) is not None:
            message = f"no rule of `{self.table.name}` holds for some inputs, and it has no `otherwise`"
            yield Flaw("gap", "error", None, message, self.path, example)

    def overlaps(self) -> Iterator[Flaw]:
        found, any_earlier = 0, False
        for position, trial in enumerate(self.trials if self.table.spec.hit == "unique" else ()):
            others, clash = self.trials[:position], both(trial.holds, any_earlier)
            any_earlier = self.search.world.named(either(any_earlier, trial.holds))

            def rivals(example: Example, others: list[Trial] = others, row: Row = trial.row) -> list[Trial]:
                return [other for other in others if self.holds(other.row, example)] if self.holds(row, example) else []

            while (example := self.search.example(clash, lambda each: bool(rivals(each)))) is not None:
                for rival in rivals(example):
                    message = f"the rules {listing([rival.row.id, trial.row.id])} both hold for some inputs"
                    yield Flaw("overlap", "error", trial.row.id, message, trial.row.path, example)
                    others[:] = [other for other in others if other is not rival]
                    if (found := found + 1) == _MOST_OVERLAPS:
                        raise Unproved(f"the search stopped at the first {found}")
                clash = both(trial.holds, any_of(other.holds for other in others))

    def broken(self, invariant: Invariant) -> Iterator[Flaw]:
        world, trials, (rule, out) = self.search.world, self.outcomes.trials, self.table.verdict
        chosen = self.outcomes.fires
        if self.table.spec.hit == "all":
            # An invariant speaks of each verdict, so any one of them will do.
            chosen = [world.flag() for _ in trials]
            world.assume(both(at_most_one(chosen), *map(implies, chosen, self.outcomes.fires)))
        values = {variable: self.search.inputs[name] for name, variable in self.table.variables.items()}
        values[rule] = choice(zip(chosen, (known(trial.row.id) for trial in trials), strict=True))
        values[out] = choice(zip(chosen, (trial.out for trial in trials), strict=True))
        encoder = Encoder(world, values)
        when, always = encoder.value(invariant.when), encoder.value(invariant.always)
        has_verdict = both(any_of(chosen), no(self.outcomes.errs))

        def breakers(example: Example) -> list[Verdict]:
            return [each for each in verdicts(self.decision, example) if not keeps(example, each)]

        def keeps(example: Example, verdict: Verdict) -> bool:
            values = {**self.values(example), rule: verdict.rule, out: verdict.out}
            with suppress(Exception):
                return not evaluate(invariant.when, values) or bool(evaluate(invariant.always, values))
            return False

        goal = both(has_verdict, no(when.falsy), either(when.fails, no(always.truthy)))
        if (example := self.search.example(goal, lambda each: bool(breakers(each)))) is not None:
            verdict = breakers(example)[0]
            message = f"the invariant `{invariant.id}` is broken: `{verdict.rule}` gives {to_json(verdict.out)}"
            yield Flaw("invariant", "error", invariant.id, message, invariant.path, example)
        elif not self.search.check([has_verdict, when.truthy]):
            message = f"the invariant `{invariant.id}` says nothing: its `when` never holds"
            yield Flaw("vacuous", "warning", invariant.id, message, invariant.path)


def _switches(row: Row) -> list[str]:
    """The params in a condition that are there to turn rules off: a boolean, a null or an empty list."""
    constants = (node for node in tree.walk(row.ways[0].when) if isinstance(node, tree.Const))
    return [c.label for c in constants if c.label and (c.type.kinds <= {"boolean", "null"} or c.value == [])]


def _asking(
    question: Callable[[], Iterator[Flaw]], claim: str, severity: str, rule: str | None, path: Path
) -> Iterator[Flaw]:
    try:
        yield from question()
    except Unproved as reason:
        yield Flaw("unproved", severity, rule, f"cannot tell whether {claim}: {reason}", path)
