"""What the text around a number makes of it: a sign, a scale, a unit, a rank or a name."""

import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache

from text_to_num import alpha2digit

from groundrules.documents.phrases import one_of
from groundrules.functions.folding import fold
from groundrules.functions.written.figure import PERCENT, Figure, Name, Ordinal, full_year
from groundrules.functions.written.languages import GUEST, LEXICON, RANGE_TO, scales

Number = int | Fraction

_CURRENCIES = {sign: name for name, signs in LEXICON["currencies"].items() for sign in signs.split()}
CURRENCY = rf"(?:[A-Z]{{0,2}}[$£¥€₠-₿]|{one_of(filter(str.isalpha, _CURRENCIES))}\.?)"
_NEARBY = 14
_LONGEST_SPELT = 100
_LETTERS = {letter: Fraction(scale) for letter, scale in LEXICON["scale_letters"].items()}
_FRACTIONS = {words: Fraction(value) for words, value in LEXICON["fractions"].items()}
FRACTION = rf"(?ai:{one_of([*_FRACTIONS, *(words.replace(' ', '-') for words in _FRACTIONS)])})"
_AND = one_of(LEXICON["and"])

_BEFORE = re.compile(
    r"(?:(?P<bracket>\()|(?P<dash>(?<![\w%)\]/+–-])[-–])"
    rf"|(?P<minus>(?<!\d)−\s?|\b(?i:{one_of(LEXICON['minus'])})\s))?"
    rf"(?:(?P<currency>(?<![A-Za-z]){CURRENCY})\s?(?:(?P<inner_dash>[-−])|(?P<inner_bracket>\())?)?\Z"
)
_CLOSED = re.compile(rf"\s?{CURRENCY}?\)")
# A year, a subsection, an item of a list or an area code.
_NO_LOSS = re.compile(r"(?<=\()(?:(?:19|20)\d\d\)|(?<=\d\()|\d\d?\) [^\W\d]|\d{3}\) ?\d{3}-)")
_WORDS_BEFORE = re.compile(r"(?<![^\W\d])[^\W\d](?:[^\W\d]|[\s-])*+\Z")
_MINUS_AFTER = re.compile(r"(?<=[.,]\d\d)-(?!\S)")
_LETTER = "[A-Za-zÀ-ÖØ-öø-ʯͰ-ӿ]"
_IN_A_NAME = re.compile(rf"(?P<series>{_LETTER}++)(?<!\d[xT])(?<!\sx)(?P<hyphen>(?<!\d[kKmMB])-)?\Z")
_ENDS_A_NAME = re.compile(rf"(?<={_LETTER})|(?<=[-–/])")
_BEFORE_YEAR = re.compile(rf"\b(?:{one_of(LEXICON['before_year'])}(?:\d\d|\d{{4}})?|(?P<from>(?:19|20)\d\d))[-–/]?\Z")
_RANGE_OF_MONEY = re.compile(rf"{CURRENCY} ?[\d.,]+\w?{RANGE_TO}\Z")
_COUNTED = re.compile(rf"\+?\s(?i:{one_of(LEXICON['counted'].split())})\b")


@lru_cache
def _after(languages: tuple[str, ...]) -> re.Pattern[str]:
    scale, letter = rf"(?i:{one_of(scales(languages))})", one_of(_LETTERS)
    percent = rf"(?:[%％٪]|(?i:{one_of(LEXICON['percent'])})\b)"
    return re.compile(
        rf"(?i:(?<!\d{{4}})[\s-]{_AND}[\s-](?:(?P<fraction>{FRACTION})\b(?!\s{one_of(LEXICON['of'])}\b)"
        r"|(?<=[^\W\d]\s\w{3}\s)(?P<cents>\d\d)/100))?(?:"
        rf"[\s-]?(?P<scale>{scale})\b"
        rf"|\s?(?P<percent>{percent})"
        rf"|(?P<letter> ?{letter}(?:\b|(?={CURRENCY})))"
        rf"|(?P<ordinal>{one_of(LEXICON['ordinal_endings'])})(?!\w)"
        rf"|(?={RANGE_TO}{CURRENCY}?(?P<last>\d{{1,9}}(?:[.,]\d{{1,9}})?)"
        rf"(?:\s?(?P<shared>{scale})\b|(?P<shared_letter>{letter})\b|\s?(?P<shared_percent>{percent})))"
        rf")?(?:(?=\s?(?P<currency>{CURRENCY})(?![A-Za-z]|\s?[-(]?\d)))?"
    )


class Amounts:
    def __init__(self, text: str, languages: tuple[str, ...]) -> None:
        self.text, self.languages, self.scales, self.after = text, languages, scales(languages), _after(languages)

    def figure(self, start: int, end: int, values: list[Number], parts: Sequence[Number] = ()) -> Figure:
        """The figure that a number is, with all that belongs to it. `parts` are the numbers that it may also be."""
        text = self.text
        before, after = _BEFORE.search(text, max(0, start - _NEARBY), start), self.after.match(text, end)
        assert before and after, "both patterns match the empty text"
        is_joined = not before["currency"] and _ENDS_A_NAME.match(text, start)
        if not (before[0] or after.lastgroup or is_joined or text.startswith("-", end)):
            return Figure(start, end, values, parts)
        if is_joined and (year := self.year(start, end)):
            return year
        name = _IN_A_NAME.search(text, max(0, start - _NEARBY), start) if is_joined else None
        if name and not name["hyphen"]:
            return _named(name, Figure(start, end, ()), values)
        is_bracketed = bool(before["bracket"] or before["inner_bracket"])
        if is_bracketed and text.startswith(")", end):
            # `$(1.2) million`
            outside = self.after.match(text, end + 1)
            after = outside if outside and (outside["scale"] or outside["percent"]) else after
        figure = self.measured(Figure(before.start(), after.end(), (), parts), values, before, after)
        if before["minus"] or before["inner_dash"] or before["dash"] == "-":
            figure = _signed(figure, [-1])
        elif (
            before["dash"]
            or _MINUS_AFTER.match(text, end)
            or (is_bracketed and self.may_be_a_loss(before, end, after, values[0]))
        ):
            # An accountant means a loss by these, and a writer an aside.
            figure = _signed(figure, [1, -1])
        if after["ordinal"]:
            figure = figure._replace(readings=[*figure.readings, *(Ordinal(int(value)) for value in values)])
        if before["bracket"] and ")" not in text[end : figure.end]:
            figure = figure._replace(start=before.end("bracket"))
        return _named(name, figure, values) if name else figure

    def year(self, start: int, end: int) -> Figure | None:
        """That of `FY2024` or `FY24`, or the second of `2023-24`."""
        digits, before = self.text[start:end], _BEFORE_YEAR.search(self.text, max(0, start - _NEARBY), start)
        if not before or not digits.isdecimal() or len(digits) not in (2, 4):
            return None
        if not before["from"]:
            return Figure(before.start() if before[0].isalpha() else start, end, [full_year(digits)])
        year = int(before["from"][:2] + digits)
        return Figure(start, end, [int(digits), year]) if 0 < year - int(before["from"]) < 10 else None

    def measured(self, figure: Figure, values: list[Number], before: re.Match[str], after: re.Match[str]) -> Figure:
        """The figure with its values, scaled, and with its unit."""
        if after["fraction"] or after["cents"]:
            part = fraction(after["fraction"]) if after["fraction"] else Fraction(int(after["cents"]), 100)
            values = [value + part for value in values]
        sign = after["currency"] or before["currency"]
        unit = sign and _CURRENCIES.get(sign.rstrip("."), _CURRENCIES.get(sign[-1], sign))
        if after["percent"] or (after["shared_percent"] and not unit and self.shared(values[0], after, 0) != [1]):
            shares = [Fraction(value, 100) for value in values]
            # `100%` is not borne out by any `1`.
            guesses = [share for share in shares if share.denominator > 1]
            return figure._replace(readings=values, implies=[*figure.implies, *shares], guesses=guesses, unit=PERCENT)
        factors: list[Number] = [1]
        if after["scale"]:
            factors = [self.scale(after["scale"])]
        elif after["shared"]:
            factors = self.shared(values[0], after, self.scale(after["shared"]))
        elif after["shared_letter"] and (unit or after["shared_letter"] in LEXICON["sure_letters"]):
            factors = self.shared(values[0], after, _LETTERS[after["shared_letter"]])
        elif after["letter"]:
            factors = self.lettered(values[0], before, after)
            figure = figure._replace(guesses=[value * _LETTERS[after["letter"].strip()] for value in values])
        return figure._replace(readings=[value * factor for value in values for factor in factors], unit=unit)

    def scale(self, word: str) -> Number:
        return self.scales.get(" ".join(word.lower().split()), 1)

    def shared(self, first: Number, after: re.Match[str], scale: Number) -> list[Number]:
        """The factors of the start of a range: `2-3 million` has its end's, and `900 to 1.2 million` none."""
        last = Fraction(re.sub(r",(?=\d{3}$)", "", after["last"]).replace(",", "."))
        if first > 10 * last:
            return [1]
        return [scale] if first < last <= 10 * first else [1, scale]

    def lettered(self, value: Number, before: re.Match[str], after: re.Match[str]) -> list[Number]:
        """The factors that a letter may be: `$5m` is five million, and `5m` is more often metres or minutes."""
        text, start, letter = self.text, before.end(), after["letter"].strip()
        scale, is_apart = _LETTERS[letter], after["letter"][0] == " "
        if after["currency"]:
            return [scale]
        if before["currency"] or _RANGE_OF_MONEY.search(text, max(0, start - 2 * _NEARBY), start):
            # On a receipt, a letter apart is a class of tax.
            return [1, scale] if is_apart else [scale]
        if _COUNTED.match(text, after.end()):
            return [scale]
        is_likely = letter in LEXICON["sure_letters"] or (letter.isupper() and value > 1 and value.denominator > 1)
        return [1, scale] if is_likely and not is_apart else [1]

    def may_be_a_loss(self, before: re.Match[str], end: int, after: re.Match[str], value: Number) -> bool:
        """Whether brackets hold the number alone, and do not repeat its words, as those of `thirty (30)` do."""
        text = self.text
        if not (_CLOSED.match(text, end) or _CLOSED.match(text, after.end())) or _NO_LOSS.match(text, before.end()):
            return False
        words = _WORDS_BEFORE.search(text, max(0, before.start() - _LONGEST_SPELT), before.start())
        spelt = alpha2digit(words[0].replace("-", " "), (*self.languages, GUEST)[0], 0) if words else ""
        return str(int(value)) not in spelt.split()


def fraction(words: str) -> Fraction:
    return _FRACTIONS[fold(words.replace("-", " "))]


def _signed(figure: Figure, signs: list[int]) -> Figure:
    def signed(values: Sequence[Hashable]) -> list[Hashable]:
        return [sign * value for sign in signs for value in values if isinstance(value, Number)]

    return figure._replace(
        readings=signed(figure.readings), implies=signed(figure.implies), guesses=signed(figure.guesses)
    )


def _named(before: re.Match[str], figure: Figure, values: list[Number]) -> Figure:
    """`Q3` is borne out by `Q3`, and by `the third quarter`."""
    series = Name(before["series"].lower(), None)
    return Figure(
        before.start(),
        figure.end,
        [series._replace(number=values[0]), *figure.readings],
        [series, *figure.implies],
        guesses=[Ordinal(int(values[0]))],
        is_stated=False,
        series=series,
    )
