"""What makes "impossible" a proof: the formulas allow whatever the real engine does."""

import os
from contextlib import suppress

import pytest
from random_expressions import decisions_and_inputs

from groundrules import InputError
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.search import Search
from groundrules.analysis.solver.values import known
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.cells import Cells


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 1))))
def test_the_formulas_allow_every_real_verdict_and_failure(seed, write):
    decisions, inputs = decisions_and_inputs(seed, write)
    for text, decision in list(decisions.items())[:60]:
        search = Search(decision.inputs)
        world, outcomes = search.world, search.outcomes(decision)
        [trial], [fires] = outcomes.trials, outcomes.fires
        # A search that is never satisfied runs every lesson, and those must be true as well.
        with suppress(Unproved):
            search.example(fires, lambda _: False)
        for x in inputs[:6]:
            try:
                real = [fires, equal(world, trial.out, known(out := decision(x=x).out))]
                assert has_a_cell(decision, out), (text, x)
            except InputError:
                real = [outcomes.errs]
            assert not search.is_impossible(equal(world, search.inputs["x"], known(x)), *real), (text, x)


def has_a_cell(decision, out):
    """Boxes rely on the type of what is computed, as the formulas do not."""
    [(name, value)] = out.items()
    if isinstance(value, dict | list):
        return True
    cells = Cells(decision.typed.every_rule[0].branches[0].out.type.field(name), [value])
    return cells.where("in", [value]) & cells.possible
