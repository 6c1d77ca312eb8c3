"""What an ellipsis may not stand for: words that change the sense of what the quote keeps."""

import re
from itertools import pairwise
from typing import NamedTuple

from groundrules.functions.matching.characters import kind, word_count
from groundrules.functions.matching.clauses import BRACKETS, breaks_in, ends_clause, is_verb, words_of
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.negations import negations_in

# A number that is in no brackets and no name.
_FIGURE = re.compile(rf"{BRACKETS}|(?<!\w)([MP]?\d[\dPC]*+)")


class Join(NamedTuple):
    """The parts of a text that a quote has on the two sides of an ellipsis."""

    before: Span
    after: Span
    runs_on: bool
    """Whether the quote goes on in lower case."""

    @property
    def gap(self) -> Span:
        return self.before[1], self.after[0]


def objections(corpus: Corpus, join: Join, longest_gap: int) -> list[Span]:
    """The words of a gap that may not be left out."""
    start, end = join.gap
    if word_count(corpus.joined[start:end]) > longest_gap:
        return [join.gap]
    found = [(start + first, start + last) for first, last in negations_in(corpus.joined[start:end], corpus.words)]
    breaks = breaks_in(corpus, join.gap, (join.before[0], join.after[1]))
    # A whole sentence in between limits only itself.
    head, tail = (start, breaks[0][0] if breaks else end), (breaks[-1][1] if breaks else start, end)
    for part in {head, tail}:
        found += _phrases(corpus, "exceptions", *part)
    qualifiers = _phrases(corpus, "qualifiers", *tail) + _phrases(corpus, "scales", *tail)
    if _has_number(corpus, words_of(corpus, join.after)[: corpus.words.limit("reach")]):
        qualifiers += _phrases(corpus, "bounds", *tail)
    found += [each for each in qualifiers if _are_near(corpus, each[1], end)]
    if found:
        return sorted(set(found))
    if breaks:
        are_apart = _starts_afresh(corpus, join, tail) and _stands_alone(corpus, join, head, tail)
        return [] if are_apart or _skips_items(corpus, join, tail) else [join.gap]
    if _has_second_verb(corpus, join) or _narrows(corpus, join) or _runs_parallel(corpus, join):
        return [join.gap]
    return _figures_beside(corpus, join)


def _phrases(corpus: Corpus, name: str, start: int, end: int) -> list[Span]:
    text = corpus.joined[start:end]
    return [
        (start + match.start(), start + match.end())
        for phrase in corpus.words[name]
        if phrase in text
        for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)
    ]


def _figures_beside(corpus: Corpus, join: Join) -> list[Span]:
    """A number beside an ellipsis may belong with a hidden one, or take its place: `Sales rose ... 20%`."""
    reach = corpus.words.limit("reach")
    kept = words_of(corpus, join.before)[-reach:] + words_of(corpus, join.after)[:reach]
    if not any(kind(word[0]) == "digit" for word in kept):
        return []
    return [each.span() for each in _FIGURE.finditer(corpus.joined, *join.gap) if each[1]]


def _has_second_verb(corpus: Corpus, join: Join) -> bool:
    """The quote would give one verb the object of another: `It reduced ... deaths` from `pain and raised deaths`."""
    before, hidden = words_of(corpus, join.before), words_of(corpus, join.gap)
    if not before or not is_verb(corpus, before[-1]) or len(hidden) < 3:
        return False
    return any(
        word in corpus.words["conjunctions"] and is_verb(corpus, following)
        for word, following in pairwise(hidden[1:][-corpus.words.limit("reach") - 1 :])
    )


def _narrows(corpus: Corpus, join: Join) -> bool:
    """The quote would say of all what is said of some: `Staff ... are paid` from `Staff who work are paid`."""
    start, end = join.gap
    hidden, after = corpus.joined[start:end].split(), words_of(corpus, join.after)
    is_relative = corpus.joined[start] == " " and len(hidden) > 1 and hidden[0] in corpus.words["relatives"]
    return is_relative and any(is_verb(corpus, word) for word in after[:1])


def _runs_parallel(corpus: Corpus, join: Join) -> bool:
    """The quote jumps into a twin of its phrase: `A tests for ... lead` from `A tests for tin, B tests for lead`."""
    before, hidden, after = (words_of(corpus, span) for span in (join.before, join.gap, join.after))
    slight = corpus.words["articles"] | corpus.words["links"]
    repeats = [pair for pair, twin in ((hidden[-2:], before[-2:]), (hidden[:2], after[:2])) if pair == twin]
    return len(hidden) > 2 and any(not slight.issuperset(pair) for pair in repeats)


def _skips_items(corpus: Corpus, join: Join, tail: Span) -> bool:
    """A quote that stops at a colon may go on with any whole item of the list that follows."""
    hidden = corpus.joined[slice(*join.gap)]
    is_one_list = hidden.startswith(":") and not re.search("[.:!?]", re.sub(r"\b\d+\.", "", hidden[1:]))
    return is_one_list and corpus.words["item_links"].issuperset(words_of(corpus, tail))


def _has_number(corpus: Corpus, words: list[str]) -> bool:
    in_words = corpus.words["numerals"] | corpus.words["scales"]
    return any(kind(word[0]) == "digit" or word in in_words for word in words)


def _are_near(corpus: Corpus, start: int, end: int) -> bool:
    between = corpus.joined[start:end]
    return word_count(between) < corpus.words.limit("reach") and not re.search("[,)]", between)


def _starts_afresh(corpus: Corpus, join: Join, tail: Span) -> bool:
    """Whether the second part is still said of its own subject, though its sentence has lost the `tail` of the gap."""
    if not (lost := words_of(corpus, tail)):
        return True
    words, before, after = corpus.words, words_of(corpus, join.before), words_of(corpus, join.after)
    if min(len(before), len(after)) < words.limit("shortest_clause") or after[0] in words["auxiliaries"]:
        return False
    *phrases, rest = corpus.joined[slice(*tail)].split(",")
    if not rest and all(phrase.partition(" ")[0] in words["openers"] for phrase in phrases):
        return True
    # The subject is that of the first part again, as in `Two maps were made. The maps show a`.
    articles, longest = words["articles"], words.limit("longest_subject")
    subject = set(lost[1:-2])
    return {lost[0], lost[-1]} <= articles and 0 < len(subject) < longest and subject.issubset(before[:longest])


def _stands_alone(corpus: Corpus, join: Join, head: Span, tail: Span) -> bool:
    """Whether the second part will not be taken for the `head` of the gap, which the first part has lost."""
    if not words_of(corpus, head):
        return True
    before, after = (corpus.joined[slice(*part)] for part in (join.before, join.after))
    last = set(words_of(corpus, join.before)[-1:])
    is_dangling = any(last & corpus.words[name] for name in ("auxiliaries", "articles", "links"))
    if is_dangling or word_count(after) < corpus.words.limit("shortest_sentence"):
        return False
    if ends_clause(corpus, join.before[1]):
        return True
    is_clause = word_count(before) >= corpus.words.limit("shortest_clause")
    if not join.runs_on:
        return is_clause or ends_clause(corpus, join.after[1])
    hides_capital = not words_of(corpus, tail) and corpus.written(join.after[0], join.after[0] + 1).isupper()
    return not hides_capital and is_clause and ends_clause(corpus, join.after[1])
