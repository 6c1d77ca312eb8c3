"""The grounding pack against a plain `in` loop, and against hand-written Python that makes the same checks."""

import random
import re
import unicodedata
from functools import partial

from timing import race, report

import groundrules
from groundrules.packs.grounding import Classifier

PACK = groundrules.load("grounding")
RANDOM = random.Random(1)
RANKS = ["PVT", "PFC", "Cpl", "Sgt", "SSgt", "Lt"]


def word():
    return "".join(RANDOM.choices("abcdefghilmnoprstu", k=RANDOM.randint(4, 9)))


def roster(size):
    units = [f"{RANDOM.randint(100, 999)}{word()[:3].upper()}" for _ in range(max(size // 50, 20))]
    return [f"{word().title()} {RANDOM.choice(RANKS)} {RANDOM.choice(units)} A/2-16" for _ in range(size)]


def reply(records, size):
    """Observed patterns, each with a citation. One in ten is made up, and another has an invented citation."""
    patterns = []
    for number, record in enumerate(RANDOM.choices(records, k=size)):
        term = f"{word()} {word()}" if number % 10 == 0 else record.split()[2]
        citation = record + " X" * (number % 10 == 1)
        claim = {"pattern": term, "means": "component=a", "tier": "strong", "provenance": "observed"}
        patterns.append({**claim, "example_records": [citation]})
    return {"patterns": patterns}


def in_loop(doc, records):
    return [[record for record in records if term in record] for term in [p["pattern"] for p in doc["patterns"]]]


def folded(text):
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


class ByHand:
    """The shape, the four provenance rules and the spans, for ASCII records with no ids or labels."""

    INSIDE = re.compile(r"(?<=[a-z])[a-z]|(?<=\d)[.,]?\d|(?<=\d[.,])\d")

    def __init__(self, records):
        self.records = [folded(record) for record in records]
        self.positions = {record: position for position, record in enumerate(self.records)}

    def span(self, term, text):
        start = text.find(term)
        while start >= 0 and (self.INSIDE.match(text, start) or self.INSIDE.match(text, start + len(term))):
            start = text.find(term, start + 1)
        return None if start < 0 else [start, start + len(term)]

    def __call__(self, doc):
        findings, terms = [], []
        for number, p in enumerate(doc["patterns"]):
            name, citations = p.get("pattern"), p.get("example_records", [])
            if not (
                all(isinstance(text, str) for text in (name, p.get("means"), *citations))
                and p.get("tier") in ("robust", "strong", "moderate", "tentative")
                and p.get("provenance") in ("observed", "inferred")
            ):
                findings.append(("schema", f"/patterns/{number}", "not a pattern"))
                continue
            term, is_observed, backing = folded(name), p["provenance"] == "observed", []
            spans = {n: at for n, text in enumerate(self.records) if term in text and (at := self.span(term, text))}
            if is_observed and not spans:
                findings.append(("ungrounded", f"/patterns/{number}", f"`{name}` is in no record"))
            for index, citation in enumerate(citations):
                if (position := self.positions.get(folded(citation))) in spans:
                    backing.append(position)
                elif position is None or is_observed:
                    rule = "invented_citation" if position is None else "citation_lacks_term"
                    findings.append((rule, f"/patterns/{number}/example_records/{index}", f"`{citation}` fails"))
            if is_observed and spans and not backing:
                findings.append(("uncited", f"/patterns/{number}", f"`{name}` is not cited"))
            first = next(iter(backing or spans), None)
            terms.append({"term": name, "support": len(spans), "record": first, "span": spans.get(first)})
        return findings, terms


def repeated(run, times):
    def runs():
        for _ in range(times):
            run()

    return runs


def placed(check, doc, **inputs):
    """A finding works out its place only when asked, so ask."""
    return [finding.pointer for finding in check(doc, **inputs).findings]


def main():
    check = PACK.checks["patterns"]
    records = roster(100_000)
    doc = reply(records, 1_000)
    contenders = {
        "groundrules": partial(placed, check, doc, records=records),
        "`in` loop": partial(in_loop, doc, records),
    }
    report("1,000 claims against 100,000 records", race(contenders, rounds=3))

    claims = PACK.checks["claims"]
    quoted = RANDOM.choices(records, k=1_000)
    quotes = [f"{word()} {record}" if number % 10 == 0 else record for number, record in enumerate(quoted)]
    claimed = {"claims": [{"claim": "", "provenance": "observed", "quote": quote} for quote in quotes]}
    seconds = race({"groundrules": partial(placed, claims, claimed, records=records)}, rounds=3)
    report("1,000 quotes, a tenth of them near misses, against 100,000 records", seconds)

    signals = [
        {"if_contains": p["pattern"], "then": "increase_confidence", "target": f"unit {number % 5}"}
        for number, p in enumerate(doc["patterns"])
    ]
    never = {"condition": "no unit", "recommendation": "cannot_determine"}
    classifier = Classifier({"positive_signals": signals, "ambiguous_when": never}, pack=PACK)
    seconds = race({"groundrules": lambda: sum(1 for _ in classifier(records))}, rounds=3)
    report("Classifying 100,000 records by 1,000 signals", seconds)

    for size in (20, 200):
        records = roster(size)
        doc, bound, by_hand = reply(records, 20), check.bind(records=records), ByHand(records)
        findings, terms = by_hand(doc)
        assert sorted(rule for rule, _, _ in findings) == sorted(finding.rule for finding in bound(doc).findings)
        assert [term["span"] for term in terms] == [term["span"] for term in bound(doc).summary["terms"]]
        prepared = {"by hand": partial(by_hand, doc), "groundrules": partial(placed, bound, doc)}
        fresh = {
            "by hand": partial(lambda doc, records: ByHand(records)(doc), doc, records),
            "groundrules": partial(placed, check, doc, records=records),
        }
        for title, contenders in (("prepared once", prepared), ("given with it", fresh)):
            seconds = race({name: repeated(run, 300) for name, run in contenders.items()})
            report(f"One reply of 20 claims, {size} records {title}", seconds, per=300)


if __name__ == "__main__":
    main()
