"""Where one sentence, or one main clause, gives way to the next."""

import re
from collections.abc import Iterator

from groundrules.functions.matching.characters import kind, words_in
from groundrules.functions.matching.corpus import Corpus, Span

BRACKETS = r"\([^()]*\)|\[[^\[\]]*\]"
# A blank line, or the start of a heading, an item of a list or a row of a table.
_NEW_BLOCK = r"\n[ \t]*+(?:\r?\n(?=\s*+[^\sa-z])|(?:[-*+•◦▪|]|#++|\d{1,3}[.)])[ \t])"


def breaks_in(corpus: Corpus, part: Span, whole: Span) -> list[Span]:
    """Those in a part of a passage, in order. What is in brackets belongs to the clause around it."""
    return sorted([*_at_marks(corpus, *part), *_at_conjunctions(corpus, part, whole), *_at_blocks(corpus, *part)])


def ends_clause(corpus: Corpus, at: int) -> bool:
    """Whether a stop or a comma comes next, perhaps after a reference."""
    return bool(re.compile(rf"(?:{BRACKETS})*'?[.,;:!?\0]").match(corpus.joined, at))


def words_of(corpus: Corpus, span: Span) -> list[str]:
    """Those that are not in brackets."""
    text = re.sub(BRACKETS, " ", corpus.joined[slice(*span)])
    return [word[0] for word in words_in(text) if kind(word[0][0]) != "other"]


def is_verb(corpus: Corpus, word: str) -> bool:
    return word in corpus.words["auxiliaries"] or word.endswith(tuple(corpus.words["verb_endings"]))


def _at_marks(corpus: Corpus, start: int, end: int) -> Iterator[Span]:
    for mark in re.compile(rf"{BRACKETS}|[.!?;:]").finditer(corpus.joined, start, end):
        # A quote that stops at a colon may go on with any of what that leads to.
        is_colon = mark[0] == ":" and mark.start() > start and not corpus.joined[mark.end()].isdecimal()
        is_stop = mark[0] == "." and not _ends_abbreviation(corpus, mark.start())
        if is_colon or is_stop or mark[0] in "!?;":
            yield mark.span()


def _ends_abbreviation(corpus: Corpus, stop: int) -> bool:
    is_short = not corpus.joined[max(stop - corpus.words.limit("longest_abbreviation") - 1, 0) : stop].isalpha()
    return is_short and (corpus.joined[stop + 1] == "," or corpus.written(stop + 1, stop + 2).islower())


def _at_conjunctions(corpus: Corpus, part: Span, whole: Span) -> Iterator[Span]:
    """One parts two clauses if each has a subject and a verb, or if it follows a comma and ends no list."""

    def has_verb(words: list[str]) -> bool:
        return any(is_verb(corpus, word) for word in words)

    for word in re.compile(rf"{BRACKETS}|(,)?(\w++) ?").finditer(corpus.joined, *part):
        if word[2] not in corpus.words["conjunctions"]:
            continue
        before, after = words_of(corpus, (whole[0], word.start())), words_of(corpus, (word.end(), whole[1]))
        has_subject = not has_verb(after[:1]) and corpus.words["openers"].isdisjoint(after[:1])
        has_verbs = has_subject and has_verb(before) and has_verb(after[1 : corpus.words.limit("longest_subject") + 1])
        item = re.search(r",(\w+(?: \w+)*)$", corpus.joined[part[0] : word.start()])
        ends_list = item and len(item[1].split()) <= corpus.words.limit("longest_item")
        if has_verbs or (word[1] and not ends_list) or word[2] in corpus.words["contrasts"]:
            yield word.span()


def _at_blocks(corpus: Corpus, start: int, end: int) -> Iterator[Span]:
    position = corpus.position(start)
    first, last = corpus.written_span(position, start - 1, end + 1)
    for block in re.compile(_NEW_BLOCK).finditer(corpus.texts[position], first, last):
        yield corpus.place(position, block.start()), corpus.place(position, block.end())
