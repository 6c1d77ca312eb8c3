"""Comparing two items of a case, and solving the whole."""

from typing import Any, NamedTuple

from groundrules.documents.document import Document
from groundrules.engine.run.report import Finding, Report
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.evidence.policy import Json, changed, judged


class Comparison(NamedTuple):
    """`message` says what the rule does. Without `success` it says what is wrong, and there is no verdict."""

    success: bool
    contradiction: bool
    level: str | None
    rule: str | None
    message: str


def compare(case: Any, a: str, b: str, *, pack: Pack | None = None) -> Comparison:
    """How far the items with the ids `a` and `b` contradict each other."""
    pack = pack or built_in("evidence")
    pair, table = pack.checks["pair"], pack.decisions["compare"]
    report = pair(changed(case, judged(pack, "case", case).value), a=a, b=b)
    if errors := [finding.message for finding in report.errors]:
        return Comparison(False, False, None, None, "; ".join(errors))
    level, rule = report.summary["level"], report.summary["rule"]
    says = next((each.says for each in (*table.rules, table.otherwise, *pair.rules) if each and each.id == rule), None)
    return Comparison(True, level != "NO_CONTRADICTION", level, rule, says or rule)


class Solution(NamedTuple):
    """The answers, each `None` if no item shows it.

    Only `correct` and `metrics` come from the case's `crime`, and they are `None` without one.
    """

    who: str | None
    what: str | None
    when: str | None
    where: str | None
    why: str | None
    suspects: dict[str, dict[str, int]]
    correct: bool | None = None
    """Whether who, what, when and where are all right, as far as `crime` gives them."""
    metrics: Json | None = None
    warnings: tuple[Finding, ...] = ()
    """Why an answer may be missing: the findings of the check `clues`."""


def solve(case: Any, *, pack: Pack | None = None) -> Solution:
    """Who by the pack's ranking; what, when and where by the physical items; and why by a motive."""
    pack = pack or built_in("evidence")
    return solution_of(judged(pack, "case", case), pack)


def solution_of(report: Report, pack: Pack) -> Solution:
    """`report` is from the check `case`."""
    who, suspects = report.summary["accused"], report.summary["suspects"]
    clues = judged(pack, "clues", Document(report.value), accused=who)
    what, when, where, why = (clues.summary[key] for key in ("what", "when", "where", "why"))
    solution = Solution(who, what, when, where, why, suspects, warnings=tuple(clues.findings))
    if (crime := report.value.get("crime")) is None:
        return solution
    answers = solution.who, solution.what, solution.when, solution.where
    truth = crime["culprit"], crime.get("type", solution.what), crime["window"], crime["place"]
    hard = {name: counts["hard"] for name, counts in suspects.items()}
    culprit, innocent = hard.pop(crime["culprit"], 0), max(hard.values(), default=0)
    metrics = {
        "culpritHardContradictions": culprit,
        "maxInnocentHardContradictions": innocent,
        "culpritIsMostCaught": culprit > innocent,
    }
    return solution._replace(correct=answers == truth, metrics=metrics)
