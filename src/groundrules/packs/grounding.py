"""Placing records by the signals that are in them. The weights and the thresholds are the pack's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from groundrules.documents.document import Document
from groundrules.documents.values import dotted
from groundrules.engine.forms import check_form
from groundrules.errors import InputError
from groundrules.functions.folding import fold
from groundrules.functions.terms import Matches, appears, holders, search, searchable, span
from groundrules.pack import Pack, load

CANNOT_DETERMINE = "cannot_determine"


class Signal(NamedTuple):
    """It holds in a record that has a term of each group."""

    condition: str
    groups: list[list[str]]
    target: str
    provenance: str
    weight: float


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
        self.pack = pack or load("grounding")
        read = list(_Reader(_as_resolver(differentiators, self.pack), self.pack).signals())
        self.unscored = [signal for signal in read if not signal.groups]
        # Where signals rest on the same words, the weightiest is the one that counts.
        self.signals = sorted((signal for signal in read if signal.groups), key=lambda signal: -abs(signal.weight))

    def __call__(self, records: Sequence[Any]) -> Iterator[Classification]:
        records = self.pack.checks["patterns"].inputs["records"].accept(records)
        found = search(searchable(records), [term for each in self.signals for group in each.groups for term in group])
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


def _as_resolver(given: Any, pack: Pack) -> Any:
    """A valid resolver. A reply is read as one with a single rival, who has no name."""
    value = given.value if isinstance(given, Document) else given
    name = "resolver" if isinstance(value, Mapping) and "differentiators" in value else "differentiators"
    _, report, _ = check_form(pack.context.schema(("schemas", name)), given)
    for finding in report.findings:
        if finding.severity == "error":
            path = ("differentiators", *finding.path)
            raise InputError(f"`{dotted((name, *finding.path))}`: {finding.message}", path)
    return report.value if name == "resolver" else {"differentiators": {"": report.value}}


class _Reader:
    """Reads the signals of a resolver, with one spelling for each target."""

    def __init__(self, resolver: Any, pack: Pack) -> None:
        self.resolver, self.pack = resolver, pack
        self.own = resolver.get("meta", {}).get("component_id", "")
        self.components = list(filter(None, [self.own, *resolver["differentiators"]]))
        self.spellings: dict[str, str] = {}
        self.ambiguous = {fold(each["pattern"]) for each in resolver.get("ambiguous_patterns", ())}
        for reply in resolver["differentiators"].values():
            self.ambiguous.update(map(fold, reply.get("ambiguous_when", {}).get("example_patterns", ())))

    def signals(self) -> Iterator[Signal]:
        check = self.pack.checks["differentiators"].bind()
        for report in map(check, self.resolver["differentiators"].values()):
            if failure := next((finding for finding in report.findings if finding.is_failure), None):
                raise InputError(failure.message, rule=failure.rule)
            for each in report.summary["signals"]:
                yield from self.signal(**each)
        for each in self.resolver.get("patterns", ()):
            field, _, name = each["means"].rpartition("=")
            # `regiment=506` says something of a record, but not what it belongs to.
            target = name if fold(field) in ("", "component") or name in self.components else ""
            yield from self.term(each["pattern"], target, each["tier"], each.get("provenance", "inferred"))
        for name, entries in self.resolver.get("vocabulary", {}).items():
            for each in entries:
                if isinstance(each, str):
                    yield from self.term(each, self.own, strength=name, provenance="inferred")
                else:
                    yield from self.term(each["term"], self.own, each["strength"], provenance=name)

    def term(self, term: str, target: str, strength: str, provenance: str) -> Iterator[Signal]:
        return self.signal(term, [[term]], "increase_confidence", target, strength, provenance)

    def signal(
        self, condition: str, terms: list[list[str]], then: str, target: str, strength: str | None, provenance: str
    ) -> Iterator[Signal]:
        # What was called ambiguous is no signal by itself, though it may be one together with something else.
        if len(terms) == 1 and not (terms := [[term for term in terms[0] if fold(term) not in self.ambiguous]])[0]:
            return
        verdict = self.pack.decisions["weight"](effect=then, strength=strength, provenance=provenance)
        target = self.spelling(target)
        yield Signal(condition, terms if target else [], target, provenance, verdict.out["weight"])

    def spelling(self, target: str) -> str:
        """`101st` and `101st Airborne` are `101st_airborne`, if they fit no other component."""
        key = _key(target)
        same = [name for name in self.components if _key(name) == key]
        fitting = same or [name for name in self.components if appears(key, _key(name))]
        return self.spellings.setdefault(key, fitting[0] if len(fitting) == 1 else target.strip())


def _key(name: str) -> str:
    return fold(name.rpartition("=")[2].replace("_", " "))
