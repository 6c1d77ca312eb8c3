"""Placing records by the signals that are in them. The weights and the thresholds are the pack's."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from groundrules.functions.terms import Matches, holders, search, searchable, span
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.grounding.signals import Signal, read_signals

CANNOT_DETERMINE = "cannot_determine"


class Classification(NamedTuple):
    """`target` may be `cannot_determine`. `rule` is the one of the decision `assign` that settled it."""

    record: int
    id: str | int | None
    target: str
    rule: str
    scores: dict[str, float]
    signals: list[dict[str, Any]]


def classify(differentiators: Any, records: Sequence[Any], *, pack: Pack | None = None) -> list[Classification]:
    """Score records against a differentiators reply or a resolver. `pack` is `grounding`, or one that extends it."""
    return list(Classifier(differentiators, pack=pack)(records))


class Classifier:
    """Signals that were read once, to place any number of records.

    `unscored` has those that cannot be used: they turn on absence, are not a list of terms, or have no target.
    """

    def __init__(self, differentiators: Any, *, pack: Pack | None = None) -> None:
        self.pack = pack or built_in("grounding")
        read = read_signals(differentiators, self.pack)
        self.unscored = [signal for signal in read if not signal.groups]
        # Where signals rest on the same words, the weightiest is the one that counts.
        self.signals = sorted((signal for signal in read if signal.groups), key=lambda signal: -abs(signal.weight))

    def __call__(self, records: Sequence[Any]) -> Iterator[Classification]:
        records = self.pack.checks["patterns"].inputs["records"].accept(records)
        terms = [term for each in self.signals for group in each.groups for term in group]
        found = search(searchable(records, self.pack.params["matching"]), terms)
        present: dict[int, list[Signal]] = {}
        for signal in self.signals:
            by_group = [{at for term in group for at in holders(found, term)} for group in signal.groups]
            for position in set.intersection(*by_group):
                present.setdefault(position, []).append(signal)
        return (self._placed(at, record, _counted(present.get(at, ()), found, at)) for at, record in enumerate(records))

    def _placed(self, position: int, record: Any, signals: list[dict[str, Any]]) -> Classification:
        totals: dict[str, float] = {}
        for signal in signals:
            # Rounded, so that the order of a sum cannot tip it over a threshold.
            totals[signal["target"]] = round(totals.get(signal["target"], 0) + signal["weight"], 9)
        scores = dict(sorted(totals.items(), key=lambda item: -item[1]))
        best, second, *_ = *scores.values(), 0, 0
        rule, out = self.pack.decisions["assign"](best=best, second=second)
        target = next(iter(scores), CANNOT_DETERMINE) if out["outcome"] == "assigned" else CANNOT_DETERMINE
        id = None if isinstance(record, str) else record.get("id")
        return Classification(position, id, target, rule, scores, signals)


def _counted(signals: Iterable[Signal], found: Matches, position: int) -> list[dict[str, Any]]:
    """The signals that count in a record. Its words speak for a target once, and against it once."""
    spent: dict[tuple[str, bool], list[list[int]]] = {}
    counted = []
    for signal in signals:
        taken = spent.setdefault((signal.target, signal.weight > 0), [])
        spans = {term: at for group in signal.groups for term in group if (at := span(found, term, position))}
        fresh = {
            term: at for term, at in spans.items() if not any(at[0] < end and start < at[1] for start, end in taken)
        }
        if all(not fresh.keys().isdisjoint(group) for group in signal.groups):
            taken += fresh.values()
            condition, _, target, provenance, weight = signal
            counted.append(
                {"condition": condition, "target": target, "provenance": provenance, "weight": weight, "spans": fresh}
            )
    return counted
