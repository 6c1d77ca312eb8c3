"""The words and phrases that mean something in one hierarchy."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypedDict

from groundrules.functions.hierarchies.components import Components, Mention
from groundrules.functions.hierarchies.spelling import Kind, Spelling, Token, joined, joint


class Notation(TypedDict):
    """How clerks write. `rules/hard_cases.yaml` says what each key is for."""

    abbreviations: Mapping[str, list[str]]
    implied: Mapping[str, list[str]]
    ordinal_endings: list[str]
    ordinals: Mapping[str, int]
    numbers: Mapping[str, int]
    code_words: Mapping[str, list[str]]
    number_signs: list[str]
    counted: list[str]
    numbered: list[str]
    ignored: list[str]


_LINK = re.compile(r" *[/\\>] *|[-–_]|")


def is_link(gap: str) -> bool:
    """Whether a gap joins two designators into one path."""
    return _LINK.fullmatch(gap) is not None


class Lexicon:
    def __init__(self, hierarchy: Mapping[str, Any], notation: Notation) -> None:
        components = hierarchy["components"].values()
        names = dict.fromkeys(level for component in components for level in component["levels"])
        designators = {written(d) for c in components for values in c["levels"].values() for d in values}
        terms = {written(term) for component in components for term in component.get("terms") or ()}
        level_words = [(name, [name]) for name in names]
        level_words += [*notation["abbreviations"].items(), *(hierarchy.get("abbreviations") or {}).items()]

        # Where there is a room `3D`, `3d` is that room and not the third of something.
        coded = {d.casefold()[-2:] for d in designators if d[-2:-1].isdecimal() and d[-1].isupper()}
        self.spelling = Spelling(
            [ending for ending in notation["ordinal_endings"] if ending not in coded],
            notation["ordinals"],
            notation["numbers"],
            [word for _, words in level_words for word in words],
        )
        self.key = key = lru_cache(1 << 16, typed=True)(lambda value: self.spelling.key(written(value)))
        self.components = Components(hierarchy["components"], key)
        self.level_words = self._by_word(level_words)
        self.implied = self._by_word(notation["implied"].items())
        self.code_words = {key(word): key(code) for code, words in notation["code_words"].items() for word in words}
        self.number_signs = set(map(key, notation["number_signs"]))
        self.counted = set(map(key, notation["counted"]))
        self.numbered = set(map(key, notation["numbered"]))
        self.ignored = set(map(key, notation["ignored"]))

        phrases = [*designators, *terms, *notation["ignored"], *(word for _, words in level_words for word in words)]
        self.phrases = set(map(key, phrases))
        self._starts = {phrase[:end] for phrase in self.phrases for end in range(1, len(phrase) + 1)}
        self._name_words = {key(name): [t.key for t in self.spelling.tokens(name)[:-1]] for name in names}
        self.kinds: dict[str, set[Kind]] = {level: set() for level in self._name_words}
        """What the designators of each level look like."""
        for designator, levels in self.components.holders.items():
            kind = Kind.NUMBER if designator[:1].isdecimal() else Kind.LETTER if len(designator) == 1 else Kind.WORD
            for level in levels:
                self.kinds[level].add(kind)
        self.guess = lru_cache(1 << 16)(self._guess)

    def _by_word(self, words_by_level: Iterable[tuple[str, list[str]]]) -> dict[str, tuple[str, ...]]:
        levels: dict[str, set[str]] = {}
        for level, words in words_by_level:
            for word in words if self.key(level) in self.components.level_names else ():
                levels.setdefault(self.key(word), set()).add(self.key(level))
        return {word: tuple(sorted(its_levels)) for word, its_levels in levels.items()}

    def _guess(self, word: str) -> tuple[str, ...]:
        """The levels that an unlisted word may be short for."""
        if len(word) < 2 or any(word in listed for listed in (self.phrases, self.counted, self.numbered, self.implied)):
            return ()
        return tuple(sorted(level for level, words in self._name_words.items() if _abbreviates(word, words)))

    def has(self, designator: str, levels: tuple[str, ...] = ()) -> bool:
        return bool(self.components.holding(Mention(designator, levels)))

    def tokens(self, text: str) -> list[Token]:
        """The tokens of a text, with the longest phrase that starts at each place as one."""
        single, tokens, start = self.spelling.tokens(text), list[Token](), 0
        while start < len(single):
            token, start = self._phrase(single, start)
            is_signed = token.kind is Kind.NUMBER and tokens and tokens[-1].key in self.number_signs
            tokens.append(token._replace(gap=tokens.pop().gap) if is_signed and token.is_close else token)
        return tokens

    def _phrase(self, tokens: list[Token], start: int) -> tuple[Token, int]:
        longest, key, end = (tokens[start], start + 1), tokens[start].key, start + 1
        while key in self._starts and tokens[end].kind is not Kind.END and not self._ends_chain(tokens, start):
            key += joint(tokens[end - 1], tokens[end]) + tokens[end].key
            end += 1
            if key in self.phrases:
                longest = joined(tokens[start:end], key, Kind.WORD), end
        return longest

    def _ends_chain(self, tokens: list[Token], at: int) -> bool:
        """The `2` of `A/1/2 Lt Smith` belongs to the path, and does not start `2 Lt`."""
        token = tokens[at]
        follows = at > 0 and is_link(token.gap) and tokens[at - 1].kind in (Kind.NUMBER, Kind.LETTER)
        return follows and token.kind is Kind.NUMBER and " " in tokens[at + 1].gap and self.has(token.key)


def written(value: str | float) -> str:
    return value if isinstance(value, str) else str(int(value))


def _abbreviates(short: str, words: list[str]) -> bool:
    """`BG` and `Group` for `bomb group`; `Batt`, `Btln` and the slip `Batallion` for `battalion`."""
    if len(words) > 1 and short == "".join(word[0] for word in words):
        return True
    return any(_shortens(short, name) for name in ("".join(words), *words[-1:]))


def _shortens(short: str, name: str) -> bool:
    """Whether it is the start of the name, and then at most some of its consonants in order."""
    if len(name) > 5 and _outline(short) == _outline(name) and len(short) >= len(name) - 1:
        return True
    for shared in range(1, len(short) + 1):
        rest = iter(name[shared:])
        if name.startswith(short[:shared]) and all(c not in "aeiou" and c in rest for c in short[shared:]):
            return True
    return False


def _outline(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word[0] + re.sub("[aeiou]", "", word[1:]))
