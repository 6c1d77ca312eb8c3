"""What an ellipsis may not stand for: words that change the sense of what the quote keeps."""

import re
from collections.abc import Iterator

from groundrules.functions.matching.characters import word_count, words_in
from groundrules.functions.matching.corpus import Corpus, Span
from groundrules.functions.matching.negations import negations_in

# So many words before the quote goes on, a qualifier still bears on it.
_REACH = 3
# A piece with fewer words says nothing by itself, so it is read as one sentence with the next.
_SHORTEST_CLAUSE, _SHORTEST_SENTENCE = 5, 3
_BRACKETS_OR_STOP = r"\([^()]*\)|[.!?;]|,(\w+) "


def objections(corpus: Corpus, gap: Span, before: str, after: str) -> list[Span]:
    """The words of a gap that may not be left out. The quote has `before` and `after` on its two sides."""
    start, end = gap
    found = [(start + first, start + last) for first, last in negations_in(corpus.joined[start:end], corpus.words)]
    breaks = list(_breaks(corpus, start, end))
    # A whole sentence in between limits only itself.
    head, tail = (start, breaks[0][0] if breaks else end), (breaks[-1][1] if breaks else start, end)
    for part in {head, tail}:
        found += _phrases(corpus, "exceptions", *part)
    qualifiers = _phrases(corpus, "qualifiers", *tail) + _phrases(corpus, "scales", *tail)
    found += [each for each in qualifiers if _are_near(corpus.joined[each[1] : end])]
    if not found and breaks and _splices(corpus, head, tail, before, after):
        return [gap]
    return sorted(set(found))


def _breaks(corpus: Corpus, start: int, end: int) -> Iterator[Span]:
    """Where one sentence, or one main clause, gives way to the next."""
    for mark in re.compile(_BRACKETS_OR_STOP).finditer(corpus.joined, start, end):
        if mark[0] == ".":
            if not corpus.written(mark.end(), mark.end() + 1).islower():
                yield mark.span()
        elif mark[0] in "!?;" or mark[1] in corpus.words["conjunctions"]:
            yield mark.span()


def _phrases(corpus: Corpus, name: str, start: int, end: int) -> list[Span]:
    text = corpus.joined[start:end]
    return [
        (start + match.start(), start + match.end())
        for phrase in corpus.words[name]
        if phrase in text
        for match in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)
    ]


def _are_near(between: str) -> bool:
    return word_count(between) < _REACH and not re.search("[,)]", between)


def _splices(corpus: Corpus, head: Span, tail: Span, before: str, after: str) -> bool:
    """Whether the start of one sentence and the end of another would be read as one."""
    ends_sentence, starts_sentence = (not word_count(corpus.joined[slice(*part)]) for part in (head, tail))
    if starts_sentence:
        return not ends_sentence and word_count(after) < _SHORTEST_SENTENCE
    if min(word_count(before), word_count(after)) < _SHORTEST_CLAUSE:
        return True
    touching = {list(words_in(before))[-1][0], next(words_in(after))[0]}
    return not touching.isdisjoint(corpus.words["auxiliaries"])
