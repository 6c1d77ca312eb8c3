"""Which designator each level word goes with.

In `Co A 2nd Bn 3 Regt` a level word has a designator on both sides. Every pairing gets a weight for how usual it
is, from the param `path_reading`, and the pairings that weigh the most together win.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from groundrules.packs.hard_cases.path_reader.components import Mention
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon
from groundrules.packs.hard_cases.path_reader.tokens import Kind, Token


@dataclass(slots=True)
class Pairing:
    """Tokens `first` to `last` make one mention, or with `None` a number that counts something else."""

    first: int
    last: int
    mention: Mention | None
    weight: float


def pairings(lexicon: Lexicon, tokens: list[Token]) -> list[Pairing]:
    words = [at for at, token in enumerate(tokens) if lexicon.may_pair(token.key)]
    if not words:
        return []
    # The best weight for the tokens before each position, and the last pairing that gives it.
    best: list[tuple[float, Pairing | None]] = [(0, None)]
    for pairing in sorted(_Line(lexicon, tokens).possible(words), key=attrgetter("last")):
        best += [best[-1]] * (pairing.last + 2 - len(best))
        if (weight := best[pairing.first][0] + pairing.weight) > best[-1][0]:
            best[-1] = weight, pairing
    chosen, (_, last) = [], best[-1]
    while last:
        chosen.append(last)
        _, last = best[last.first]
    return chosen[::-1]


class _Line:
    """The last token is the end of the text, so the position before the first is no designator either."""

    def __init__(self, lexicon: Lexicon, tokens: list[Token]) -> None:
        self.lexicon, self.tokens = lexicon, tokens
        self.weights, self.adjustments = lexicon.policy["weights"], lexicon.policy["adjustments"]

    def possible(self, words: list[int]) -> Iterator[Pairing]:
        lexicon = self.lexicon
        for at in words:
            token = self.tokens[at]
            if levels := lexicon.level_words.get(token.key):
                yield from self.after(at, levels)
                yield from self.before(at, levels)
            elif token.is_word and (levels := lexicon.guess(token.key)):
                for pairing in (*self.after(at, levels), *self.before(at, levels)):
                    if self.bears_out_guess(pairing):
                        pairing.weight += self.adjustments["guessed"]
                        yield pairing
            elif token.key not in lexicon.phrases:
                yield from self.other_things(at)

    def after(self, word: int, levels: tuple[str, ...]) -> Iterator[Pairing]:
        """`Regiment 3`, `Co. A`, `Fleet Kestrel`."""
        token = self.tokens[word + 1]
        if token.is_end:
            return
        if not token.is_close:
            if self.is_a_cell(word + 1, levels):
                yield Pairing(
                    word, word + 1, Mention(token.key, levels), self.weights["parted"] + self.adjustments["word_first"]
                )
            return
        if designator := self.known(token, levels):
            weight = self.weights["known"]
        elif designator := self.lead(token, levels, Kind.NUMBER):
            weight = self.weights["phrase_start"]
        elif not token.is_word and not self.may_be_initial(word + 1):
            weight = self.weights["unknown"]
        elif self.is_plain(token) and token.text.istitle() and Kind.WORD in self.takes(levels):
            weight = self.weights["far_fetched"]
        else:
            return
        weight += self.adjustments["word_first"]
        if not token.gap:
            weight += self.adjustments["fused"]
        if token.is_ordinal:
            weight += self.adjustments["ordinal_last"]
        if self.is_linked(word + 1, word + 2):
            weight += self.adjustments["in_a_chain"]
        yield Pairing(word, word + 1, self.lexicon.mention(designator or token.key, levels), weight)

    def before(self, word: int, levels: tuple[str, ...]) -> Iterator[Pairing]:
        """`3rd Regt`, `A Co`, `Easy Company`, `3rd Infantry Regiment`."""
        if not self.tokens[word].is_close and self.tokens[word - 1].is_number and self.is_a_cell(word - 1, levels):
            yield Pairing(word - 1, word, Mention(self.tokens[word - 1].key, levels), self.weights["parted"])
        for at in self.reach(word):
            token, is_next = self.tokens[at], at == word - 1
            if not (is_next or token.is_number) or self.is_prose(at):
                continue
            if designator := self.known(token, levels):
                weight = self.weights["known"]
            elif designator := self.lead(token, levels, Kind.ORDINAL):
                weight = self.weights["phrase_start"]
            elif token.key in self.lexicon.components.terms:
                continue
            elif token.is_ordinal or (is_next and self.looks_like(token, levels)):
                weight = self.weights["unknown"]
            else:
                continue
            weight += self.adjustment_before(at, word)
            yield Pairing(at, word, self.lexicon.mention(designator or token.key, levels), weight)

    def adjustment_before(self, at: int, word: int) -> float:
        """For a designator that comes before its level word."""
        total: float = 0
        if self.tokens[at].is_ordinal:
            total += self.adjustments["ordinal_first"]
        elif self.follows_name(at):
            total += self.adjustments["after_a_name"]
        if at < word - 1:
            total += self.adjustments["apart"]
        elif not self.tokens[word].gap:
            total += self.adjustments["fused"]
        if self.is_linked(at, at - 1):
            total += self.adjustments["in_a_chain"]
        return total

    def other_things(self, word: int) -> Iterator[Pairing]:
        """`2nd Platoon`, `29th Infantry Division`, `age 31`, `3 March 1944`."""
        lexicon, key = self.lexicon, self.tokens[word].key
        is_month = key in lexicon.months
        takes_number = is_month or key in lexicon.numbered
        is_numbered = takes_number and self.is_free_number(word + 1, word + 2) and self.tokens[word + 1].is_close
        if is_numbered:
            yield Pairing(word, word + 1, None, self.weights["other_thing"])
        if not (is_month or key in lexicon.counted):
            return
        for at in self.reach(word):
            token = self.tokens[at]
            if not self.is_free_number(at, at - 1) or token.key in lexicon.components.terms:
                continue
            weight = self.weights["other_thing"]
            if token.is_ordinal:
                weight += self.adjustments["ordinal_first"]
            if at == word - 1 and is_month and is_numbered:
                yield Pairing(at, word + 1, None, weight + self.adjustments["whole_date"])
            elif at == word - 1 and key not in lexicon.implied:
                yield Pairing(at, word, None, weight)
            elif token.is_ordinal and not is_month:
                yield Pairing(at, word, None, self.weights["far_fetched"])

    def is_a_cell(self, at: int, levels: tuple[str, ...]) -> bool:
        """Whether a designator of these levels stands alone, as in `Regiment, 3`: not `HQ Co, 2/3` or `Co, 2 men`."""
        token, following = self.tokens[at : at + 2]
        is_alone = not (self.is_linked(at, at - 1) or self.is_linked(at, at + 1))
        goes_on = following.is_close and not following.is_end
        is_prose = goes_on and (token.is_letter or (self.is_plain(following) and following.text.islower()))
        return is_alone and self.lexicon.has(token.key, levels) and not (is_prose or self.may_be_initial(at))

    def is_free_number(self, at: int, neighbour: int) -> bool:
        return self.tokens[at].is_number and not self.is_linked(at, neighbour)

    def reach(self, word: int) -> Iterator[int]:
        """The position before a word, and those further back over nothing but other words."""
        furthest = max(word - 1 - int(self.lexicon.policy["words_between"]), 0)
        for at in reversed(range(furthest, word)):
            if not self.tokens[at + 1].is_close:
                return
            yield at
            key = self.tokens[at].key
            if not self.tokens[at].is_word or key in self.lexicon.level_words or self.lexicon.has(key):
                return

    def known(self, token: Token, levels: tuple[str, ...]) -> str | None:
        if self.lexicon.has(token.key, levels):
            return token.key
        meant = self.lexicon.code_words.get(token.key)
        return meant if meant and self.lexicon.has(meant, levels) else None

    def lead(self, token: Token, levels: tuple[str, ...], kind: Kind) -> str | None:
        """The number that starts a phrase. A level word can take it back: `Bn 2 Lt Smith` has no `2 Lt`."""
        if not token.is_word or not token.key[0].isdecimal():
            return None
        first = self.lexicon.spelling.tokens(token.text)[0]
        return first.key if first.kind is kind and self.lexicon.has(first.key, levels) else None

    def looks_like(self, token: Token, levels: tuple[str, ...]) -> bool:
        """Whether it is a letter or a short number, and the levels have designators of that kind."""
        is_short = len(token.key) <= self.lexicon.policy["digits"]["short"]
        return not token.is_word and is_short and token.kind in self.takes(levels)

    def takes(self, levels: tuple[str, ...]) -> set[Kind]:
        return {kind for level in levels for kind in self.lexicon.kinds[level]}

    def bears_out_guess(self, pairing: Pairing) -> bool:
        """An unlisted abbreviation needs a designator of its level, in the usual place: `Cory A.` is a name."""
        token, following = self.tokens[pairing.last : pairing.last + 2]
        is_initial = token.is_letter and following.gap.startswith(".") and "." not in token.gap
        is_usual = not is_initial and not token.is_ordinal
        return is_usual and pairing.mention is not None and self.lexicon.has(*pairing.mention)

    def may_be_initial(self, at: int) -> bool:
        token, following = self.tokens[at : at + 2]
        is_marked = token.text.islower() or following.gap.startswith(".")
        return token.is_letter and is_marked and not following.is_end

    def is_plain(self, token: Token) -> bool:
        key, lexicon = token.key, self.lexicon
        is_named = key in lexicon.level_words or key in lexicon.components.terms or key in lexicon.ignored
        return token.is_word and not is_named

    def is_linked(self, at: int, other: int) -> bool:
        if not 0 <= other < len(self.tokens) or self.tokens[other].is_word or self.tokens[other].is_end:
            return False
        return self.tokens[max(at, other)].is_linked

    def follows_name(self, at: int) -> bool:
        return self.is_plain(self.tokens[at - 1]) and not self.lexicon.has(self.tokens[at - 1].key)

    def is_prose(self, at: int) -> bool:
        """`a company clerk`, `sent to a battalion`, `John A. Company unknown`."""
        token, word, following = self.tokens[at : at + 3]
        if not token.is_letter or not word.gap:
            return False
        goes_on = following.is_close and (self.is_plain(following) or following.key in self.lexicon.ignored)
        if token.text.islower():
            return goes_on or (self.follows_name(at) and token.is_close and following.is_end)
        return goes_on and word.gap.startswith(".") and self.follows_name(at)
