"""The signals that follow from the hierarchy alone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from groundrules.functions.terms import Corpus, holders, search, searchable
from groundrules.llm.resolver.samples import Record, label_of
from groundrules.pack import Pack
from groundrules.packs.hard_cases import Rival, Signals, rivals

Mark = tuple[str | None, str]
"""A level and one of its designators, or `None` and a term."""

_DIGITS_TO_STAND_ALONE = 3
"""A shorter number with no level word beside it could be anything."""


class Structure:
    """A resolver pools the signals of all its rivals, so a mark identifies only if no other component has it."""

    def __init__(self, hierarchy: Mapping[str, Any], records: Sequence[Record], corpus: Corpus, pack: Pack) -> None:
        self.rivals = cache(lambda component: rivals(hierarchy, component, pack=pack))
        self._corpus, self._labels = corpus, [label_of(record) for record in records]
        self._components = list(hierarchy["components"])
        self._written = searchable([_written(entry) for entry in hierarchy["components"].values()])

    def signals(self, target: str, rival: Rival) -> dict[str, list[dict[str, Any]]]:
        """What only one of the two has: it identifies that one, or else it speaks against the other."""
        identifying, conflicting = list[dict[str, Any]](), list[dict[str, Any]]()
        for owner, other, own in (target, rival.component, rival.ours), (rival.component, target, rival.theirs):
            shared = {mark for each in self.rivals(owner) for mark in _marks(each.shared)}
            unique, lacking = [], []
            for mark in _marks(own):
                for phrase in _spellings(*mark):
                    elsewhere = self._components_with(phrase) - {owner}
                    if mark not in shared and not elsewhere:
                        unique.append(phrase)
                    elif other not in elsewhere:
                        lacking.append(phrase)
            identifying += self._signals(unique, "identifies", owner)
            conflicting += self._signals(lacking, "decrease_confidence", other)
        return {"structural_rules": identifying, "conflict_signals": conflicting}

    def _components_with(self, phrase: str) -> set[str]:
        return {self._components[at] for at in holders(search(self._written, [phrase]), phrase)}

    def _signals(self, phrases: list[str], then: str, target: str) -> Iterator[dict[str, Any]]:
        """One for the phrases that are in the records, and one for the rest. What a label refutes is left out."""
        found = search(self._corpus, phrases)
        kept: dict[str, list[str]] = {}
        for phrase in dict.fromkeys(phrases):
            labels = {self._labels[at] for at in holders(found, phrase)}
            is_refuted = labels - {target, None} if then == "identifies" else target in labels
            if not is_refuted and '"' not in phrase:
                kept.setdefault("observed" if labels else "inferred", []).append(f'"{phrase}"')
        for provenance, quoted in kept.items():
            signal = {"if_contains": " or ".join(quoted), "then": then, "target": target, "strength": "strong"}
            yield {**signal, "provenance": provenance, "source": "hierarchy"}


def _marks(signals: Signals) -> list[Mark]:
    designators = [(level, name) for level, names in signals.designators.items() for name in names]
    return [*designators, *((None, term) for term in signals.terms)]


def _spellings(level: str | None, name: str) -> list[str]:
    if level is None:
        return [name]
    word = level.replace("_", " ")
    if not (name.isascii() and name.isdigit()):
        return [f"{word} {name}", f"{name} {word}"]
    ending = "th" if name[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(name[-1], "th")
    return [f"{word} {name}", f"{name}{ending} {word}", *[name] * (len(name) >= _DIGITS_TO_STAND_ALONE)]


def _written(component: Mapping[str, Any]) -> str:
    """Every way to write a component's marks. A phrase that is part of one cannot speak against it."""
    marks = [(level, name) for level, names in component["levels"].items() for name in names]
    marks += [(None, term) for term in component.get("terms", ())]
    return " | ".join(phrase for level, name in marks for phrase in _spellings(level, str(name)))
