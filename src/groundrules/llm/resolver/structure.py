"""The signals that follow from the hierarchy, by the decisions `spellings`, `phrase_signal` and `phrase_provenance`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from groundrules.functions.terms import holders, search, searchable
from groundrules.llm.resolver.samples import Record
from groundrules.pack import Pack
from groundrules.packs.grounding import CANNOT_DETERMINE
from groundrules.packs.hard_cases import Rival, Signals, rivals

Mark = tuple[str | None, str]
"""A level and one of its designators, or `None` and a term."""

Signal = dict[str, Any]


class Structure:
    """A resolver pools the signals of all its rivals, so a mark identifies only if no other component has it."""

    def __init__(self, hierarchy: Mapping[str, Any], records: Sequence[Record], pack: Pack) -> None:
        self.rivals = cache(lambda component: rivals(hierarchy, component, pack=pack))
        self._spellings = cache(lambda level, name: pack.decisions["spellings"](level=level, name=name).out["phrases"])
        self._table = pack.decisions["phrase_signal"]
        self._provenance = pack.decisions["phrase_provenance"]
        self._corpus = searchable([record.fields["text"] for record in records])
        self._labels = [record.label for record in records]
        self._components = list(hierarchy["components"])
        self._written = searchable([self._all_written(entry) for entry in hierarchy["components"].values()])

    @property
    def ambiguous_when(self) -> dict[str, str | None]:
        otherwise = self._table.otherwise
        return {"condition": otherwise.says if otherwise else None, "recommendation": CANNOT_DETERMINE}

    def signals(self, target: str, rival: Rival) -> dict[str, list[Signal]]:
        """What only one of the two has: it identifies that one, or else it speaks against the other."""
        identifying, conflicting = list[Signal](), list[Signal]()
        for owner, other, own in (target, rival.component, rival.ours), (rival.component, target, rival.theirs):
            for (then, strength), phrases in self._phrases(owner, other, own).items():
                if then == "identifies":
                    identifying += self._signals(phrases, then, owner, strength)
                elif then:
                    conflicting += self._signals(phrases, then, other, strength)
        return {"structural_rules": identifying, "conflict_signals": conflicting}

    def _phrases(self, owner: str, other: str, own: Signals) -> dict[tuple[str | None, str], list[str]]:
        """The owner's phrases, by the verdict on them."""
        shared = {mark for each in self.rivals(owner) for mark in _marks(each.shared)}
        by_verdict: dict[tuple[str | None, str], list[str]] = {}
        for mark in _marks(own):
            for phrase in self._spellings(*mark):
                elsewhere = {self._components[at] for at in holders(search(self._written, [phrase]), phrase)} - {owner}
                out = self._table(rival_has_it=other in elsewhere, others_have_it=mark in shared or bool(elsewhere)).out
                by_verdict.setdefault((out["then"], out["strength"]), []).append(phrase)
        return by_verdict

    def _all_written(self, component: Mapping[str, Any]) -> str:
        """Every way to write a component's marks. A phrase that is part of one cannot speak against it."""
        marks = [(level, name) for level, names in component["levels"].items() for name in names]
        marks += [(None, term) for term in component.get("terms", ())]
        return " | ".join(phrase for level, name in marks for phrase in self._spellings(level, str(name)))

    def _signals(self, phrases: list[str], then: str, target: str, strength: str) -> Iterator[Signal]:
        """One for the phrases that are in the records, and one for the rest. What a label refutes is left out."""
        found = search(self._corpus, phrases)
        kept: dict[str, list[str]] = {}
        for phrase in dict.fromkeys(phrases):
            labels = {self._labels[at] for at in holders(found, phrase)}
            verdict = self._provenance(
                then=then, in_records=bool(labels), in_target=target in labels, in_others=bool(labels - {target, None})
            )
            # A condition has no way to write a quotation mark inside a term.
            if verdict.out["provenance"] and '"' not in phrase:
                kept.setdefault(verdict.out["provenance"], []).append(f'"{phrase}"')
        for provenance, quoted in kept.items():
            signal = {"if_contains": " or ".join(quoted), "then": then, "target": target, "strength": strength}
            yield {**signal, "provenance": provenance, "source": "hierarchy"}


def _marks(signals: Signals) -> list[Mark]:
    designators = [(level, name) for level, names in signals.designators.items() for name in names]
    return [*designators, *((None, term) for term in signals.terms)]
