"""The numbers beside a text that are no part of it: those of its lines, and of the items of its lists."""

import re
from collections.abc import Iterator
from itertools import pairwise

from groundrules.functions.matching.corpus import Span
from groundrules.functions.matching.lexicon import Words

_COUNT = r"(?:\d{1,2}|[a-z]|[ivx]{1,4})"
_AFTER_STOP = r"(?s:(?<=[:;\n].)|(?<=[^\W\d]{4}\..)|(?<=; \w\w.)|(?<=; \w{3}.))"
_LABEL = rf"[ \t]*+(\(?{_COUNT}\)|{_COUNT}\.)[ \t]++(?=\w)"
_ITEM_LABEL = rf"[\r\n]{_AFTER_STOP}\n?{_LABEL}"

_IN_MARGINS = (r"[\n\f][ \t]*+([1-9]\d{,3}+)(?=\s)", r"([1-9](?<!\d.)(?<!\d[.,].)\d{,3}+)(?=[ \t]*+[\r\n\f])")
_LONGEST_LINE, _WORDS_OF_PROSE = 250, 5
# A column of years is no count of lines.
_HIGHEST = 1800
_CONTEXT = 2500


def item_labels(text: str) -> Iterator[Span]:
    """Such as `(a)` and `1.`. Several start lines, and the line before each has come to a stop."""
    if len(re.findall(rf"\n{_LABEL}", text)) > 1:
        yield from (label.span(1) for label in re.finditer(_ITEM_LABEL, text))


def line_numbers(text: str, start: int, end: int, words: Words) -> set[Span]:
    """Those that start between two places. They count up in one margin, and sentences run on past them."""
    found: set[Span] = set()
    shortest_runs = {1: words.limit("numbered_lines"), 5: words.limit("numbered_fifth_lines")}
    for margin in _IN_MARGINS:
        around = re.compile(margin).finditer(text, max(start - _CONTEXT, 0), end + _CONTEXT)
        numbers = [number for number in around if int(number[1]) < _HIGHEST]
        for step, shortest in shortest_runs.items():
            for run in _runs(numbers, step) if len(numbers) >= shortest else ():
                if len(run) >= shortest and _is_beside_prose(text, run):
                    found.update(span for span in run if start <= span[0] < end)
    return found


def _runs(numbers: list[re.Match[str]], step: int) -> list[list[Span]]:
    runs: list[list[Span]] = []
    by_last: dict[int, list[Span]] = {}
    for number in numbers:
        run = by_last.pop(int(number[1]) - step, None)
        if run is None or number.start() - run[-1][1] > step * _LONGEST_LINE:
            runs.append(run := [])
        run.append(number.span(1))
        by_last[int(number[1])] = run
    return runs


def _is_beside_prose(text: str, run: list[Span]) -> bool:
    lines = [words for (_, start), (end, _) in pairwise(run) if (words := text[start:end].split())]
    running_on = sum(len(words) >= _WORDS_OF_PROSE and words[0][0].islower() for words in lines)
    # Values have the same word beside them, line after line.
    is_varied = all(2 * len({words[edge] for words in lines}) > len(lines) for edge in (0, -1))
    return is_varied and running_on >= max(2, len(lines) / 3)
