"""The check `grounding:answer` against experts' labels of the sentences of cited answers.

Usage: python benchmarks/cited_answers.py FOLDER

FOLDER holds answers.jsonl, drawn from ExpertQA (Malaviya et al., MIT licence). Each line has an `answer`, its
`records`, and `sentences`: the `text` of each, and the `support` that an expert found for it in what it cites.
"""

import json
import re
import sys
import time
from pathlib import Path

import groundrules

WITHOUT_SUPPORT = {"Missing"}
WITH_TOO_LITTLE = {"Partial", "Incomplete"}
WITH_ENOUGH = {"Complete"}
ON_CITED = {"unknown_citation", "ungrounded", "citation_lacks_term", "unsupported_figure"}


def place(sentence: str, answer: str, after: int) -> tuple[int, int] | None:
    """The labelled sentences differ from the answers in their spacing."""
    match = re.compile(r"\s*".join(map(re.escape, "".join(sentence.split())))).search(answer, after)
    return match.span() if match else None


def score(title: str, sentences: list[tuple[str, set[str]]], rules: set[str], wanted: set[str]) -> None:
    flagged = [support for support, found in sentences if found & rules]
    right = sum(support in wanted for support in flagged)
    all_wanted = sum(support in wanted for support, _ in sentences)
    precision = f"{right}/{len(flagged)} {right / (len(flagged) or 1):.0%}"
    print(f"{title:<42} precision {precision:<13} recall {right}/{all_wanted} {right / all_wanted:.0%}")


def main(folder: Path) -> None:
    check = groundrules.load("grounding").checks["answer"]
    rows = [json.loads(line) for line in (folder / "answers.jsonl").read_text("utf-8").splitlines()]
    began = time.process_time()
    reports = [check(row["answer"], records=row["records"]) for row in rows]
    seconds = time.process_time() - began
    sentences, cited, left_out = [], [], 0
    for row, report in zip(rows, reports, strict=True):
        end = 0
        for sentence in row["sentences"]:
            span = place(sentence["text"], row["answer"], end)
            if span is None or sentence["support"] not in WITHOUT_SUPPORT | WITH_TOO_LITTLE | WITH_ENOUGH:
                left_out += 1
                continue
            start, end = span
            found = {each.rule for each in report.findings if each.span.start < end and start < each.span.end}
            sentences.append((sentence["support"], found))
            if re.search(r"\[\d", sentence["text"]):
                cited.append(sentences[-1])
    print(
        f"{len(rows)} answers, {seconds / len(rows) * 1000:.1f} ms each; {sum(not r.ok for r in reports)} have an error"
    )
    print(f"{len(sentences)} sentences, {len(cited)} of them cited; {left_out} with no label or place are left out\n")
    not_supported = WITHOUT_SUPPORT | WITH_TOO_LITTLE
    score("any finding, for less than full support", sentences, ON_CITED | {"uncited"}, not_supported)
    score("uncited, for no support", sentences, {"uncited"}, WITHOUT_SUPPORT)
    score("on cited sentences, any finding", cited, ON_CITED, not_supported)
    for rule in sorted(ON_CITED):
        score(f"  {rule}", cited, {rule}, not_supported)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
