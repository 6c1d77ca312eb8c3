"""The words and phrases that mean something in one hierarchy."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from groundrules.packs.hard_cases.path_reader.components import Components, Mention
from groundrules.packs.hard_cases.path_reader.params import Notation, PathReading
from groundrules.packs.hard_cases.path_reader.tokens import Kind, Spelling, Token, joined, joint

_TELLING_START = 5
"""A word is known to be in no phrase if this many of its first letters are in none."""
_ACRONYM = re.compile(r"(?<![^\W\d])[^\W\d_](?:\.[^\W\d_])+(?![^\W\d])")


class Lexicon:
    def __init__(self, hierarchy: Mapping[str, Any], notation: Notation, policy: PathReading) -> None:
        self.policy = policy
        components = hierarchy["components"].values()
        names = dict.fromkeys(level for component in components for level in component["levels"])
        designators = {written(d) for c in components for values in c["levels"].values() for d in values}
        terms = {written(term) for component in components for term in component.get("terms") or ()}
        level_words = [(name, [name]) for name in names]
        for source in (notation, hierarchy, *components):
            level_words += source.get("abbreviations", {}).items()

        # Where there is a room `3D`, `3d` is that room and not the third of something.
        coded = {d.casefold()[-2:] for d in designators if d[-2:-1].isdecimal() and d[-1].isupper()}
        self.spelling = Spelling(
            [ending for ending in notation["ordinal_endings"] if ending not in coded],
            notation["ordinals"],
            notation["numbers"],
            policy["number_joiners"],
            [word for _, words in level_words for word in words],
            is_signed=any(designator.startswith(("-", "−")) for designator in designators),
        )
        self.key = key = lru_cache(1 << 16, typed=True)(lambda value: self.spelling.key(written(value)))
        self.components = Components(hierarchy["components"], key)
        self.mention = lru_cache(1 << 16)(Mention)
        self.has = lru_cache(1 << 16)(self._has)
        self.level_words = self._by_word(level_words)
        self.implied = self._by_word(notation["implied"].items())
        self.code_words = {key(word): key(code) for code, words in notation["code_words"].items() for word in words}
        self.number_signs = set(map(key, notation["number_signs"]))
        self.counted = set(map(key, notation["counted"]))
        self.numbered = set(map(key, notation["numbered"]))
        self.months = set(map(key, notation["months"]))
        self.ignored = set(map(key, notation["ignored"]))

        phrases = [*designators, *terms, *names, *notation["ignored"]]
        self.phrases = {*map(key, phrases), *self.level_words}
        if "" in self.phrases:
            blank = next((f"`{phrase}`" for phrase in phrases if not key(phrase)), "an abbreviation")
            raise ValueError(f"{blank} has no letter and no digit")
        self._starts = {phrase[:end] for phrase in self.phrases for end in range(1, len(phrase))}
        self._as_phrase = lru_cache(1 << 16)(lambda key, *tokens: joined(tokens, key, Kind.WORD))
        self._after_numbers = {phrase.lstrip("0123456789") for phrase in self.phrases}
        self._short_forms = {
            key(name): _short_forms([t.key for t in self.spelling.tokens(name)[:-1]], policy) for name in names
        }
        self._any_short_form = re.compile("|".join(forms.pattern for forms in self._short_forms.values()))
        self.may_pair = lru_cache(1 << 16)(self._may_pair)
        self.kinds: dict[str, set[Kind]] = {level: set() for level in self._short_forms}
        """What the designators of each level look like."""
        for designator, levels in self.components.holders.items():
            for level in levels:
                self.kinds[level].add(_looks_like(designator))
        self._listed = {*self.phrases, *self.implied, *self.counted, *self.numbered, *self.months}

    @cached_property
    def _fragments(self) -> set[str]:
        return {
            word[start : start + length]
            for word in (*self._listed, *self.code_words, *self.number_signs)
            for start in range(len(word))
            for length in range(1, _TELLING_START + 1)
        }

    def _by_word(self, words_by_level: Iterable[tuple[str, list[str]]]) -> dict[str, tuple[str, ...]]:
        levels: dict[str, set[str]] = {}
        for level, words in words_by_level:
            for word in words if self.key(level) in self.components.level_names else ():
                levels.setdefault(self.key(word), set()).add(self.key(level))
        return {word: tuple(sorted(its_levels)) for word, its_levels in levels.items()}

    def guess(self, word: str) -> tuple[str, ...]:
        """The levels that an unlisted word may be short for."""
        if len(word) < 2 or word in self._listed or not self._any_short_form.fullmatch(word):
            return ()
        return tuple(sorted([level for level, forms in self._short_forms.items() if forms.fullmatch(word)]))

    def _may_pair(self, key: str) -> bool:
        """Whether a word may take a designator or a number that stands beside it."""
        listed = self.level_words, self.months, self.numbered, self.counted
        return any(key in words for words in listed) or bool(self.guess(key))

    def may_be_in_a_phrase(self, key: str) -> bool:
        return key[:_TELLING_START] in self._fragments

    def means_nothing(self, word: str) -> bool:
        """Whether a word can be part of nothing that is known here."""
        key = word.casefold()
        return not (
            self.may_be_in_a_phrase(key) or self._any_short_form.fullmatch(key) or self.spelling.is_special(word)
        )

    def _has(self, designator: str, levels: tuple[str, ...] = ()) -> bool:
        return bool(self.components.holding(Mention(designator, levels)))

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a text, with the longest phrase that starts at each place as one."""
        single = self.spelling.tokens(_ACRONYM.sub(self._undotted, text) if "." in text else text)
        tokens: list[Token] = []
        end = 0
        for at, token in enumerate(single):
            if at < end:
                continue
            if token.key in self._starts:
                token, end = self._phrase(single, at)
            if token.is_cardinal and token.is_close and tokens and tokens[-1].key in self.number_signs:
                token = token.after(tokens.pop().gap)
            tokens.append(token)
        return tokens

    def _undotted(self, acronym: re.Match[str]) -> str:
        """`U.S.M.C.`, and the end of `2nd I.D.`. Two letters that would be a phrase alone, as `C.O.`, are initials."""
        letters = acronym[0].replace(".", "")
        key = letters.casefold()
        is_word = len(key) > 2 if key in self.phrases else key in self._after_numbers
        return letters if is_word else acronym[0]

    def _phrase(self, tokens: list[Token], start: int) -> tuple[Token, int]:
        longest, key, end = (tokens[start], start + 1), tokens[start].key, start + 1
        while key in self._starts and not tokens[end].is_end:
            key += joint(tokens[end - 1], tokens[end]) + tokens[end].key
            end += 1
            if key in self.phrases and not self._ends_chain(tokens, start):
                longest = self._as_phrase(key, *tokens[start:end]), end
        return longest

    def _ends_chain(self, tokens: list[Token], at: int) -> bool:
        """The `2` of `A/1/2 Lt Smith` belongs to the path, and does not start `2 Lt`."""
        token = tokens[at]
        follows = at > 0 and token.is_linked and (tokens[at - 1].is_cardinal or tokens[at - 1].is_letter)
        return follows and token.is_cardinal and " " in tokens[at + 1].gap and self.has(token.key)


def written(value: str | float) -> str:
    return value if isinstance(value, str) else str(value).removesuffix(".0")


def _looks_like(designator: str) -> Kind:
    if designator.lstrip("-")[:1].isdecimal():
        return Kind.NUMBER
    return Kind.LETTER if len(designator) == 1 else Kind.WORD


def _short_forms(words: list[str], policy: PathReading) -> re.Pattern[str]:
    """`BG` and `Group` for `bomb group`; `Batt`, `Btln` and the slip `Batallion` for `battalion`."""
    vowels = policy["vowels"].casefold()
    any_vowels = f"[{re.escape(vowels)}]*" if vowels else ""
    forms = ["".join(re.escape(word[0]) for word in words), re.escape("".join(words)) + "s"]
    for name in ("".join(words), *words[-1:]):
        # The start of the name, and then some of its consonants in order.
        forms += [
            re.escape(name[:cut]) + "".join(f"{re.escape(c)}?" for c in name[cut:] if c not in vowels)
            for cut in range(1, len(name) + 1)
        ]
        if len(name) >= policy["misspelt_from"]:
            consonants = (f"{re.escape(c)}{{1,2}}" for c, _ in groupby(name[1:]) if c not in vowels)
            forms.append(f"(?=.{{{len(name) - 1}}})" + any_vowels.join([re.escape(name[0]), *consonants, ""]))
    return re.compile("|".join(forms))
