"""Quotes with an ellipsis: their parts, and the places where those follow one another."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping

from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.finding import Found
from groundrules.functions.matching.gaps import Join
from groundrules.functions.matching.negations import negation_before, negations_in

ELLIPSIS = re.compile(r"\[\.{3,4}\]|\(\.{3,4}\)|\.{3,}")
_NEXT_WORD = re.compile(r" ?[^\0 .,;:!?]{1,30}")

Chain = list[Join]


def parts_of(needle: str) -> list[str]:
    return [part for each in ELLIPSIS.split(needle) if (part := each.strip(".,;:'"))]


def span_of(chain: Chain) -> Span:
    return chain[0].before[0], chain[-1].after[1]


def chains_of(quote: str, parts: list[str], found: Mapping[str, Found], allows: Callable[[Join], bool]) -> list[Chain]:
    """Where two or more parts follow one another: the shortest from each start."""
    reached: dict[Span, Chain] = {span: [] for span in found[parts[0]].spans}
    for part, runs_on in zip(parts[1:], _are_lower_case(quote, parts)[1:], strict=True):
        # Of the chains that reach a part, the one that ends last leaves out the least.
        ends, longer = sorted((end, start) for start, end in reached), {}
        for after in found[part].spans:
            if earlier := bisect_left(ends, (after[0] + 1,)):
                before = ends[earlier - 1][::-1]
                if allows(join := Join(before, after, runs_on)):
                    longer[after] = [*reached[before], join]
        reached = longer
    return list({chain[0].before: chain for chain in reversed(reached.values())}.values())


def _are_lower_case(quote: str, parts: list[str]) -> list[bool]:
    """Whether each part starts so, as the quote writes it."""
    own, end, cases = Corpus([quote]), 0, []
    for part in parts:
        end = own.joined.index(part, end) + len(part)
        cases.append(own.written(end - len(part), end)[:1].islower())
    return cases


def edge_hides_negation(corpus: Corpus, lead: str, tail: str, start: int, end: int) -> bool:
    """`lead` and `tail` are what a quote has before and after its words, which are at this span."""
    if "..." in lead and negation_before(corpus, start):
        return True
    following = "..." in tail and _NEXT_WORD.match(corpus.joined, end)
    return bool(following and negations_in(following[0], corpus.words))
