"""Text as numbers, letters and words, each in one normal form: `3`, `03`, `3rd` and `Third` are all `3`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

# A gap, and the letters and digits after it. The last piece of a text has only the gap.
_PIECE = re.compile(r"([\W_]*+)([^\W_]*+(?:(?<=[^\W\d_])['’][^\W\d_]++)*+)")
_RUN = re.compile(r"\d+|\D+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_MINUS = re.compile(r"[\s:=(][-−]$")
_LINK = re.compile(r" *[/\\>] *|[-–_]|")
_BREAK = re.compile(r"[,;|/\\\n]")


class Kind(Enum):
    NUMBER = auto()
    ORDINAL = auto()
    LETTER = auto()
    WORD = auto()
    END = auto()


class Token:
    """`gap` is what stands between the token before and this one. `key` is the normal form of `text`.

    One token serves every record that has it, so what is asked of it is worked out at once.
    """

    def __init__(self, gap: str, text: str, key: str, kind: Kind) -> None:
        self.gap, self.text, self.key, self.kind = gap, text, key, kind
        self.is_cardinal, self.is_ordinal = kind is Kind.NUMBER, kind is Kind.ORDINAL
        self.is_letter, self.is_word, self.is_end = kind is Kind.LETTER, kind is Kind.WORD, kind is Kind.END
        self.is_number = self.is_cardinal or self.is_ordinal
        self.is_spelt_out = self.is_number and not text[0].isdecimal()
        self.mark = mark[0] if (mark := _BREAK.search(gap)) else ""
        """The comma, slash or the like that parts it from the token before."""
        self.is_close = not self.mark
        self.is_linked = _LINK.fullmatch(gap) is not None
        """Whether its gap joins two designators into one path."""

    def after(self, gap: str) -> "Token":
        return Token(gap, self.text, self.key, self.kind)


class Spelling:
    """`words` are those that may be run together with a number or a letter, as in `3rdBn` and `CoA`.

    `joiners` may stand inside a number that is spelt out. With `is_signed`, a hyphen between a space and a number
    is a minus sign.
    """

    def __init__(
        self,
        endings: Iterable[str],
        ordinals: Mapping[str, int],
        numbers: Mapping[str, int],
        joiners: Iterable[str],
        words: Iterable[str],
        is_signed: bool,
    ) -> None:
        self._is_signed = is_signed
        self._endings = [(ending.rstrip(letters), letters) for ending in endings if (letters := _letters(ending))]
        self._numbers = {
            word.casefold(): (str(value), kind)
            for kind, values in ((Kind.NUMBER, numbers), (Kind.ORDINAL, ordinals))
            for word, value in values.items()
        }
        self._joiners = {word.casefold() for word in joiners}
        self._words = {word.casefold() for word in words}
        self._split = lru_cache(1 << 16)(self._split_anew)

    def tokens(self, text: str) -> list[Token]:
        """The last one is always of the kind `END`."""
        tokens: list[Token] = []
        for gap, chunk in _PIECE.findall(unicodedata.normalize("NFKC", f" {text}")):
            for token in self._split(gap, chunk):
                tokens.append(_compounded(tokens, token, self._joiners) if token.is_spelt_out else token)
            if not chunk:
                break
        return tokens

    def key(self, phrase: str) -> str:
        if phrase.isascii() and phrase.isalpha() and phrase.islower():
            return self._normal(phrase)[0]  # Most words of a notation are such, and each is one token.
        return key_of(self.tokens(phrase)[:-1])

    def is_special(self, word: str) -> bool:
        """Whether a word is read as a number, or as several."""
        key = word.casefold()
        return key in self._numbers or key in self._joiners or (not word.istitle() and len(self._parts(word)) > 1)

    def _split_anew(self, gap: str, chunk: str) -> list[Token]:
        if not chunk:
            return [Token(gap, "", "", Kind.END)]
        tokens: list[Token] = []
        for run in _RUN.findall(chunk):
            if tokens and (length := self._ending(tokens[-1], run)):
                number = tokens.pop()
                tokens.append(Token(number.gap, number.text + run[:length], number.key, Kind.ORDINAL))
                run = run[length:]
            is_glued = tokens and run[:-1].casefold() in self._words and run.casefold() not in self._words
            for part in [run[:-1], run[-1]] if is_glued and run.isupper() else self._parts(run) if run else ():
                tokens.append(Token("" if tokens else gap, part, *self._normal(part)))
        if self._is_signed and chunk[0].isdecimal() and _MINUS.search(gap):
            tokens[0] = Token(gap, tokens[0].text, f"-{tokens[0].key}", tokens[0].kind)
        return tokens

    def _parts(self, run: str) -> list[str]:
        parts = [run] if run.istitle() else _CAMEL.split(run)
        return parts if all(len(part) == 1 or part.casefold() in self._words for part in parts) else [run]

    def _ending(self, number: Token, run: str) -> int:
        """How many letters at the start of a run make an ordinal of the number before it."""
        run = run.casefold()
        for digits, letters in self._endings if number.is_cardinal and run not in self._words else ():
            rest = run.removeprefix(letters)
            if rest != run and number.key.endswith(digits) and (not rest or len(letters) > 1 or rest in self._words):
                return len(letters)
        return 0

    def _normal(self, run: str) -> tuple[str, Kind]:
        if run.isdecimal():
            return "".join(str(int(digit)) for digit in run).lstrip("0") or "0", Kind.NUMBER
        key = run.casefold().replace("'", "").replace("’", "")
        is_letter = len(run) == 1 and run.lower() != run.upper()
        return self._numbers.get(key) or (key, Kind.LETTER if is_letter else Kind.WORD)


def _letters(ending: str) -> str:
    return ending.lstrip("0123456789").casefold()


def _compounded(tokens: list[Token], last: Token, joiners: set[str]) -> Token:
    """One token for `eighty-second` or `one hundred and first`. What it takes in leaves `tokens`."""
    start = len(tokens) - 1
    if start > 0 and tokens[start].key in joiners:
        start -= 1
    if start < 0 or not (tokens[start].is_spelt_out and tokens[start].is_cardinal and last.is_close):
        return last
    so_far, value = int(tokens[start].key), int(last.key)
    if value >= 100 > so_far:
        total = so_far * value
    elif so_far >= 20 and so_far % 10 ** len(last.key) == 0:
        total = so_far + value
    else:
        return last
    whole = joined([*tokens[start:], last], str(total), last.kind)
    del tokens[start:]
    return whole


def joined(tokens: Sequence[Token], key: str, kind: Kind) -> Token:
    return Token(tokens[0].gap, tokens[0].text + "".join(token.gap + token.text for token in tokens[1:]), key, kind)


def joint(left: Token, right: Token) -> str:
    """What a key keeps of a gap. `1st Mar Div` is `1MARDIV`, but `A. B.` is not `AB`, nor `1-2` `12`."""
    if right.mark:
        return right.mark
    if left.is_number and right.is_number:
        return " "
    if not (left.is_letter or right.is_letter):
        return ""
    return " " if " " in right.gap or not (left.is_number or right.is_number) else ""


def key_of(tokens: list[Token]) -> str:
    return "".join([*(token.key for token in tokens[:1]), *(joint(a, b) + b.key for a, b in pairwise(tokens))])
