"""How well a pack's rules single out the culprit, over many cases."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from groundrules.documents.document import Document
from groundrules.engine.run.report import Report
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.injecting import is_injected, needs_injection, uninjected, with_event
from groundrules.packs.evidence.policy import Json, changed, judged
from groundrules.packs.evidence.solving import solution_of


class BalanceRow(NamedTuple):
    """One tier, `before` or `after` injection. The figures are shares of its cases, or means over them."""

    tier: int | str | None
    stage: str
    cases: int
    culprit_has_hard: float
    culprit_most_caught: float
    innocent_has_hard: float
    culprit_hard: float
    max_innocent_hard: float
    soft_tensions: float
    culprit_accused: float
    solved: float


def balance(cases: Iterable[Any], *, pack: Pack | None = None) -> list[BalanceRow]:
    """Two rows for each `tier` among the cases. Each case needs its `crime`, and none is left out."""
    totals = Balance(pack=pack)
    for case in cases:
        totals.add(case)
    return totals.rows()


class Balance:
    """Running totals, so that cases can be added one at a time."""

    def __init__(self, *, pack: Pack | None = None) -> None:
        self.pack = pack or built_in("evidence")
        self._totals: defaultdict[tuple[int | str | None, str], Counter[str]] = defaultdict(Counter)

    def add(self, case: Any) -> None:
        scene = judged(self.pack, "scene", case)
        given = scene.value
        before = after = judged(self.pack, "case", changed(case, given))
        if is_injected(given):
            before = judged(self.pack, "case", Document(uninjected(given)))
        elif needs_injection(before, self.pack):
            after = judged(self.pack, "case", Document(with_event(scene, self.pack)))
        figures = self._figures(before)
        tier = given.get("tier")
        if not isinstance(tier, int | None):
            tier = str(tier)
        self._totals[tier, "before"].update(figures, cases=1)
        self._totals[tier, "after"].update(figures if after is before else self._figures(after), cases=1)

    def rows(self) -> list[BalanceRow]:
        """Tiers come in the order in which they were first met."""
        return [
            BalanceRow(tier, stage, sums["cases"], *(sums[name] / sums["cases"] for name in BalanceRow._fields[3:]))
            for (tier, stage), sums in self._totals.items()
        ]

    def _figures(self, report: Report) -> Json:
        solution = solution_of(report, self.pack)
        assert solution.metrics
        culprit = solution.metrics["culpritHardContradictions"]
        innocent = solution.metrics["maxInnocentHardContradictions"]
        return {
            "culprit_has_hard": culprit > 0,
            "culprit_most_caught": solution.metrics["culpritIsMostCaught"],
            "innocent_has_hard": innocent > 0,
            "culprit_hard": culprit,
            "max_innocent_hard": innocent,
            "soft_tensions": sum(counts["soft"] for counts in solution.suspects.values()),
            "culprit_accused": solution.who == report.value["crime"]["culprit"],
            "solved": solution.correct,
        }
