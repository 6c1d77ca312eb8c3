"""Both error rates and the time of `grounding:claims`, beside LangExtract's aligner, which needs no model or network.

    python benchmarks/bench_quotes.py FOLDER

FOLDER has `paper.txt`, and `quotes.jsonl` with a `quote` and a `label` on each line. The labels `exact` and `form_only`
are true quotes, and `altered` is a false one; others are left out. LangExtract is timed if it is installed.
"""

import json
import logging
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import groundrules

CLAIMS = groundrules.load("grounding").checks["claims"]
TRUE = ("exact", "form_only")
QUOTES_A_REPLY = 20


def ours(quotes, text):
    """The text is prepared afresh for each reply, and each near miss is explained."""
    passed = []
    for first in range(0, len(quotes), QUOTES_A_REPLY):
        batch = quotes[first : first + QUOTES_A_REPLY]
        report = CLAIMS({"claims": [{"claim": "", "provenance": "observed", "quote": q} for q in batch]}, records=text)
        refused = {finding.pointer for finding in report.errors}
        passed += [f"/claims/{number}/quote" not in refused for number in range(len(batch))]
    return {"groundrules": passed}


def langextract(quotes, text):
    """One quote a call, since its aligner expects those of one call to come in the text's order."""
    from langextract.core.data import AlignmentStatus, Extraction
    from langextract.resolver import Resolver

    logging.disable(logging.WARNING)
    resolver, statuses = Resolver(), []
    for quote in quotes:
        [aligned] = resolver.align([Extraction("quote", quote)], text, token_offset=0, char_offset=0)
        statuses.append(aligned.alignment_status)
    return {
        "LangExtract, any alignment": [status is not None for status in statuses],
        "LangExtract, MATCH_EXACT only": [status is AlignmentStatus.MATCH_EXACT for status in statuses],
    }


def main(folder):
    text = (folder / "paper.txt").read_text(encoding="utf-8")
    rows = map(json.loads, (folder / "quotes.jsonl").read_text(encoding="utf-8").splitlines())
    rows = [row for row in rows if row["label"] in (*TRUE, "altered")]
    print(f"{'':<32}{'true, refused':>20}{'altered, passed':>20}{'a quote':>12}")
    for contender in (ours, langextract) if find_spec("langextract") else (ours,):
        contender([rows[0]["quote"]], text)
        start = time.process_time()
        verdicts = contender([row["quote"] for row in rows], text)
        each = (time.process_time() - start) / len(rows)
        for name, passed in verdicts.items():
            refused = [not ok for row, ok in zip(rows, passed, strict=True) if row["label"] in TRUE]
            let_in = [ok for row, ok in zip(rows, passed, strict=True) if row["label"] not in TRUE]
            print(f"{name:<32}{rate(refused):>20}{rate(let_in):>20}{each * 1e3:>9.2f} ms", flush=True)


def rate(errors):
    return f"{sum(errors)} of {len(errors)}, {sum(errors) / max(len(errors), 1):.1%}"


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(Path(sys.argv[1]))
    else:
        print(__doc__)
