"""Whether every verdict of a table keeps an invariant."""

from collections.abc import Iterator
from contextlib import suppress

from groundrules.analysis.remarks import Remark
from groundrules.analysis.solver.encoder import Encoder
from groundrules.analysis.solver.logic import any_of, at_most_one, both, either, implies, no
from groundrules.analysis.solver.search import Example
from groundrules.analysis.solver.values import choice, known
from groundrules.analysis.tables.table import Table
from groundrules.documents.values import to_json
from groundrules.engine.program.model import Invariant
from groundrules.engine.run.decision import Verdict
from groundrules.errors import InputError


def broken(table: Table, invariant: Invariant) -> Iterator[Remark]:
    world, trials, (rule, out) = table.search.world, table.outcomes.trials, table.typed.verdict
    chosen = table.outcomes.fires
    if table.typed.hit == "all":
        # An invariant speaks of each verdict, so any one of them will do.
        chosen = [world.flag() for _ in trials]
        world.assume(both(at_most_one(chosen), *map(implies, chosen, table.outcomes.fires)))
    values = {variable: table.search.inputs[name] for name, variable in table.typed.variables.items()}
    values[rule] = choice(zip(chosen, (known(trial.rule.id) for trial in trials), strict=True))
    values[out] = choice(zip(chosen, (trial.out for trial in trials), strict=True))
    encoder = Encoder(world, table.decision.backend, values)
    when, always = encoder.value(invariant.when), encoder.value(invariant.always)
    has_verdict = both(any_of(chosen), no(table.outcomes.errs))

    def breakers(example: Example) -> list[Verdict]:
        return [each for each in _exact_verdicts(table, example) if not keeps(example, each)]

    def keeps(example: Example, verdict: Verdict) -> bool:
        values = {**table.values(example), rule: verdict.rule, out: verdict.out}
        evaluate = table.decision.backend.evaluate
        with suppress(Exception):
            return not evaluate(invariant.when, values) or bool(evaluate(invariant.always, values))
        return False

    goal = both(has_verdict, no(when.falsy), either(when.fails, no(always.truthy)))
    if (example := table.search.example(goal, lambda each: bool(breakers(each)))) is not None:
        verdict = breakers(example)[0]
        message = f"the invariant `{invariant.id}` is broken: `{verdict.rule}` gives {to_json(verdict.out)}"
        yield table.remark("invariant", "error", invariant.id, message, invariant.path, example)
    elif not table.search.check([has_verdict, when.truthy]):
        message = f"the invariant `{invariant.id}` says nothing: its `when` never holds"
        yield table.remark("vacuous", "warning", invariant.id, message, invariant.path)


def _exact_verdicts(table: Table, example: Example) -> list[Verdict]:
    """With the outputs as another expression sees them, before a third is rounded to a float."""
    with suppress(InputError):
        given = table.decision.backend.called(table.typed.name)(*table.values(example).values())
        return [Verdict(**each) for each in (given if isinstance(given, list) else [given])]
    return []
