"""Records differ mostly in names and serial numbers. With those masked, each shape of text is read once."""

import re
import unicodedata
from functools import lru_cache

from groundrules.packs.hard_cases.path_reader.components import Reading
from groundrules.packs.hard_cases.path_reader.lexicon import Lexicon
from groundrules.packs.hard_cases.path_reader.reading import read_text

_WORD_OR_NUMBER = re.compile(r"(?<![^\W_])(?<!['’])(?:[^\W\d_]{2,}+|[0-9]++)(?![^\W_]|['’])")
# No hierarchy is likely to have these.
_SOME_WORD, _SOME_NAME, _SOME_CAPITALS, _SOME_DIGITS = "ʒʒ", "Ʒʒ", "ƷƷ", "987654321987"


class TextReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        digits = lexicon.policy["digits"]
        self._shortest_serial = int(max(digits["short"], digits["chained"])) + 1
        self._some_serial = _SOME_DIGITS.ljust(self._shortest_serial, "0")
        self._masked = lru_cache(1 << 15)(self._mask)
        self._of_shape = lru_cache(1 << 17)(self._read_shape)

    def read(self, text: str) -> Reading:
        return self._of_shape(" ".join(map(self._masked, text.split(" ")))) or read_text(self.lexicon, text)

    def _read_shape(self, shape: str) -> Reading | None:
        """`None` if the reading would quote what was masked."""
        reading = read_text(self.lexicon, shape)
        quoted = " ".join(reading.unknown).lower()
        return None if _SOME_WORD in quoted or _SOME_DIGITS in quoted else reading

    def _mask(self, piece: str) -> str:
        # Most pieces that are new are a bare name or number, which needs no search.
        word = piece.removesuffix(",")
        if word.isascii() and (word.isalpha() or word.isdigit()):
            return self._stand_in(word) + piece[len(word) :]
        return _WORD_OR_NUMBER.sub(lambda found: self._stand_in(found[0]), unicodedata.normalize("NFKC", piece))

    def _stand_in(self, word: str) -> str:
        """A name keeps its letter case, and a serial number stays too long for a path."""
        if word.isdecimal():
            is_serial = len(word) >= self._shortest_serial and word[0] in "123456789"
            return self._some_serial if is_serial and not self.lexicon.may_be_in_a_phrase(word) else word
        if len(word) == 1 or not self.lexicon.means_nothing(word):
            return word
        if word.istitle():
            return _SOME_NAME
        return _SOME_WORD if word.islower() else _SOME_CAPITALS
