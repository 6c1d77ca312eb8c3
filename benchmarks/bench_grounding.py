"""The grounding pack, on many records and on one reply, beside a plain `in` loop and the same checks by hand."""

import random
import re
import resource
import subprocess
import sys
import unicodedata
from functools import partial
from pathlib import Path

from timing import race, report

import groundrules
from groundrules.functions.terms import appears
from groundrules.packs.grounding import Classifier

PACK = groundrules.load("grounding")
EXAMPLES = Path(__file__).parent.parent / "examples" / "grounding"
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


def claims_of(quotes, claims=None):
    pairs = zip(claims or quotes, quotes, strict=True)
    return {"claims": [{"claim": claim, "provenance": "observed", "quote": quote} for claim, quote in pairs]}


def many_records():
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
    contenders = {
        "all found": partial(placed, claims, claims_of(quoted), records=records),
        "a tenth of them near misses": partial(placed, claims, claims_of(quotes), records=records),
    }
    report("1,000 quotes against 100,000 records", race(contenders, rounds=3))

    signals = [
        {"if_contains": p["pattern"], "then": "increase_confidence", "target": f"unit {number % 5}"}
        for number, p in enumerate(doc["patterns"])
    ]
    never = {"condition": "no unit", "recommendation": "cannot_determine"}
    classifier = Classifier({"positive_signals": signals, "ambiguous_when": never}, pack=PACK)
    seconds = race({"groundrules": lambda: sum(1 for _ in classifier(records))}, rounds=3)
    report("Classifying 100,000 records by 1,000 signals", seconds)


def one_reply_of_patterns():
    check = PACK.checks["patterns"]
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


def one_reply_of_quotes():
    sentences = [[word() for _ in range(12)] for _ in range(60)]
    bound = PACK.checks["claims"].bind(records=" ".join(" ".join(words).capitalize() + "." for words in sentences))
    quotes = [" ".join(words[2:9]) for words in sentences[:20]]

    def in_own_words():
        """Each reply has claims of its own, as a model's would."""
        number = RANDOM.random()
        return placed(bound, claims_of(quotes, [f"It is in the {quote} {number}" for quote in quotes]))

    contenders = {
        "each claim is its quote": partial(placed, bound, claims_of(quotes)),
        "each has a figure to read, which its quote lacks": in_own_words,
    }
    seconds = race({name: repeated(run, 30) for name, run in contenders.items()})
    report("One reply of 20 quotes, 5 KB of prose prepared once", seconds, per=30)


def one_term():
    cases = {
        "whole words": ("café au lait", "Un café au lait, s’il vous plaît."),
        "words that are not there": ("thé vert", "Un café au lait, s’il vous plaît."),
        "a part of a code": ("101AB", "I2506INF101AB C2-9"),
        "through markup": ("fees & rent", "All **fees** &amp; <i>rent</i> are due."),
    }
    seconds = race({name: repeated(partial(appears, *case), 1000) for name, case in cases.items()})
    report("`appears`, in a short text", seconds, per=1000)


def cold_start():
    command = [sys.executable, "-m", "groundrules", "check", "grounding:claims", "reply.json", "-i", "records=lease.md"]

    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def seconds():
        before = spent()
        assert "[ungrounded]" in subprocess.run(command, cwd=EXAMPLES, capture_output=True, text=True).stdout
        return spent() - before

    report("A cold `check grounding:claims`", {"groundrules": min(seconds() for _ in range(5))})


if __name__ == "__main__":
    many_records()
    one_reply_of_patterns()
    one_reply_of_quotes()
    one_term()
    cold_start()
