"""What the text around a number makes of it: a sign, a scale, a percentage, a rank or a name."""

import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache

from groundrules.documents.phrases import one_of
from groundrules.functions.written.figure import Figure, Ordinal
from groundrules.functions.written.languages import LEXICON, RANGE_TO, scales

Number = int | Fraction

CURRENCY = rf"(?:[A-Z]{{0,2}}[$£¥€₠-₿]|{one_of(LEXICON['currencies'].split())}\.?)"
_NEARBY = 14
_LETTERS = {letter: Fraction(scale) for letter, scale in LEXICON["scale_letters"].items()}
_BEFORE = re.compile(
    rf"(?:(?P<half>\b(?i:{one_of(LEXICON['half_of'])})\s)|(?P<bracket>\()|(?P<dash>(?<![\w%)\]/+–-])[-–])"
    rf"|(?P<minus>(?<!\d)−\s?|\b(?i:{one_of(LEXICON['minus'])})\s))?"
    rf"(?:(?P<currency>(?<![A-Za-z]){CURRENCY})\s?(?:(?P<inner_dash>[-−])|(?P<inner_bracket>\())?)?\Z"
)
_CLOSED = re.compile(rf"\s?{CURRENCY}?\)")
_MINUS_AFTER = re.compile(r"(?<=[.,]\d\d)-(?!\S)")
_IN_A_NAME = re.compile(r"[A-Za-zÀ-ÖØ-öø-ʯͰ-ӿ](?<!\d[xT])(?<!\sx)(?P<hyphen>-)?\Z")


@lru_cache
def _after(languages: tuple[str, ...]) -> re.Pattern[str]:
    scale = rf"(?i:{one_of(scales(languages))})"
    return re.compile(
        rf"(?P<half>\s+{one_of(LEXICON['and_a_half'])}\b)?(?:"
        rf"[\s-]?(?P<scale>{scale})\b"
        rf"|\s?(?P<percent>[%％٪]|(?i:{one_of(LEXICON['percent'])})\b)"
        rf"|(?P<letter> ?{one_of(_LETTERS)}(?:\b|(?={CURRENCY})))(?P<currency>(?=\s?{CURRENCY}))?"
        rf"|(?P<ordinal>{one_of(LEXICON['ordinal_endings'])})(?!\w)"
        rf"|(?={RANGE_TO}{CURRENCY}?[\d.,]{{1,20}}\s?(?:(?P<shared>{scale})\b|(?P<shared_percent>%)))"
        r")?"
    )


class Amounts:
    def __init__(self, text: str, languages: tuple[str, ...]) -> None:
        self.text, self.scales, self.after = text, scales(languages), _after(languages)

    def figure(self, start: int, end: int, values: list[Number], parts: Sequence[Number] = ()) -> Figure:
        """The figure that a number is, with all that belongs to it. `parts` are the numbers that it may also be."""
        text, reach = self.text, max(0, start - _NEARBY)
        before, after = _BEFORE.search(text, reach, start), self.after.match(text, end)
        assert before and after, "both patterns match the empty text"
        name = None if before["currency"] else _IN_A_NAME.search(text, max(0, start - 2), start)
        if not (before[0] or after.lastgroup or name or text.startswith("-", end)):
            return Figure(start, end, values, parts)
        end = after.end()
        if name and not name["hyphen"]:
            return Figure(start, end, (), is_stated=False)
        values = self.scaled(values, before, after)
        if before["minus"] or before["inner_dash"] or before["dash"] == "-":
            values = [-value for value in values]
        elif before["dash"] or self.is_bracketed(before, end) or _MINUS_AFTER.match(text, end):
            # An accountant means a loss by these, and a writer an aside.
            values = [*values, *(-value for value in values)]
        readings: list[Hashable] = list(values)
        if after["ordinal"]:
            readings += [Ordinal(int(value)) for value in values]
        start = before.start("currency") if before["bracket"] and before["currency"] else start
        return Figure(start if before["bracket"] else before.start(), end, readings, parts, is_stated=not name)

    def scaled(self, values: list[Number], before: re.Match[str], after: re.Match[str]) -> list[Number]:
        if after["half"]:
            values = [value + Fraction(1, 2) for value in values]
        if before["half"]:
            values = [Fraction(value, 2) for value in values]
        factors: list[Number] = [1]
        if word := after["scale"] or after["shared"]:
            scale = self.scales.get(" ".join(word.lower().split()), 1)
            factors = [scale] if after["scale"] else [1, scale]
        elif letter := after["letter"]:
            is_money, scale = before["currency"] or after["currency"] is not None, _LETTERS[letter.strip()]
            if letter[0] != " ":
                factors = [scale] if is_money else [1, scale]
            elif is_money:
                # On a receipt, such a letter is a class of tax.
                factors = [1, scale]
        elif after["percent"] or after["shared_percent"]:
            factors = [1, Fraction(1, 100)]
        return [value * factor for value in values for factor in factors]

    def is_bracketed(self, before: re.Match[str], end: int) -> bool:
        return bool((before["bracket"] or before["inner_bracket"]) and _CLOSED.match(self.text, end))
