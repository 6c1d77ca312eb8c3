"""Rules and summary entries that are written once for all the terms of a vocabulary, with `<NAME>` for the term."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from groundrules.documents.marked import MarkedDict, MarkedList, rewritten

Vocabularies = Mapping[str, Iterable[str]]


def vocabularies_of(trees: Iterable[MarkedDict]) -> Vocabularies:
    """The terms of each vocabulary, once all of these are merged."""
    vocabularies: dict[str, dict[str, Any]] = {}
    for tree in trees:
        for name, terms in _mappings(tree.get("terms")):
            vocabularies.setdefault(name, {}).update(terms)
    return vocabularies


def spell_out(tree: MarkedDict, vocabularies: Vocabularies) -> None:
    """Put in the place of each such entry a copy for every term that has no entry of its own."""
    for section in ("decisions", "checks"):
        for _, entry in _mappings(tree.get(section)):
            if isinstance(entry.get("rules"), MarkedList):
                entry["rules"] = _rules(entry["rules"], vocabularies)
            if isinstance(entry.get("summary"), MarkedDict):
                entry["summary"] = _summary(entry["summary"], vocabularies)


def _mappings(section: Any) -> list[tuple[str, MarkedDict]]:
    members = section.items() if isinstance(section, dict) else ()
    return [(name, member) for name, member in members if isinstance(member, MarkedDict)]


def _rules(written: MarkedList, vocabularies: Vocabularies) -> MarkedList:
    ids = [rule.get("id") if isinstance(rule, dict) else None for rule in written]
    rules = MarkedList(written.span)
    for id, rule, span in zip(ids, written, written.spans, strict=True):
        for _, copy in _copies(id, rule, ids, vocabularies):
            rules.put(len(rules), copy, span)
    return rules


def _summary(written: MarkedDict, vocabularies: Vocabularies) -> MarkedDict:
    summary = MarkedDict(written.span)
    for key, entry in written.items():
        for name, copy in _copies(key, entry, list(written), vocabularies):
            summary.put(name, copy, written.key_spans[key], written.spans[key])
    return summary


def _copies(name: Any, entry: Any, taken: list[Any], vocabularies: Vocabularies) -> list[tuple[Any, Any]]:
    slot = re.search(r"<(\w+)>", name) if isinstance(name, str) else None
    if not slot or slot[1] not in vocabularies:
        return [(name, entry)]
    names = {term: name.replace(slot[0], term) for term in vocabularies[slot[1]]}
    return [(names[term], rewritten(entry, slot[0], term)) for term in names if names[term] not in taken]
