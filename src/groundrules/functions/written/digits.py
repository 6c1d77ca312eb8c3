"""Numbers in digits of any script, with the marks that group them and that start their decimals."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from unicodedata import numeric

from groundrules.functions.written.amounts import CURRENCY, Amounts, Number
from groundrules.functions.written.figure import LONGEST, Figure
from groundrules.functions.written.languages import LANGUAGES, LEXICON, follows_label

_VULGAR = "¼-¾⅐-⅞"
_GAPS = " \u00a0\u2009\u202f'’"
_NUMBER = re.compile(
    rf"(?=[\d.{_VULGAR}])(?:"
    rf"(?:(?P<whole>\d{{1,9}}) ?)?(?P<vulgar>[{_VULGAR}])"
    r"|(?<!/)(?:(?P<units>\d{1,9})[ -])?(?P<over>\d{1,2})[/⁄](?P<under>\d{1,2})(?![.,/]?\d)"
    # The digits of a name such as `B12` start no group; those of `USD12 500` do.
    r"|(?:(?<![A-Za-z])(?<![A-Za-z]-)|(?<=\b[A-Z]{3})|(?<=\bkr))"
    rf"(?P<spaced>(?!0)\d{{1,3}}(?:[{_GAPS}]\d{{3}}(?!\d)){{1,8}}+(?:[.,]\d++)?(?![.,]\d))"
    r"|(?P<marked>(?:(?<![\w.)\]])\.)?\d++(?:[.,]\d++)*+)"
    r")(?:(?:[eE]|\s?[×x]\s?10(?:\^|(?=[⁻⁰¹²³⁴-⁹])))(?P<power>[-+−⁻]?[\d⁰¹²³⁴-⁹]{1,2})(?!\w))?"
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_NO_GAPS = str.maketrans(",", ".", _GAPS)
_WITH_DECIMAL = {
    # India groups in twos above the thousands.
    ".": re.compile(r"(?:\d*|(?!0)\d{1,3}(?:,\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|(?!0)\d{1,3}(?:\.\d{3})+)(?:,\d+)?"),
}
# A number that shows which mark is which: it has two decimals. A pair in brackets may be references.
_CENTS = re.compile(r"([.,])(?<=\d.)\d\d(?![.,]?\d|\])")
_GROUPED_BY_MARKS = re.compile(r"[.,](?<=\d.)\d{3}[.,]\d")
_NUMBER_AFTER = re.compile(rf" (?:{CURRENCY} ?){{0,2}}\d")
# Not at the start of a line, where it may number a section.
_ONE_DECIMAL = re.compile(r"\S \d+\.\d(?![.,]?\d)")
_ROW = re.compile(r"\d{2,3}(?: \d{3}){2,}")


def digits_in(text: str, languages: tuple[str, ...]) -> Iterator[Figure]:
    reader, position = _Reader(text, languages), 0
    for match in _NUMBER.finditer(text):
        if match.start() >= position and len(match[0]) <= LONGEST:
            for figure in reader.figures(match):
                position = figure.end
                yield figure


class _Reader:
    """What one text shows of its own conventions settles what `1,200` and `1 200` are in it."""

    def __init__(self, text: str, languages: tuple[str, ...]) -> None:
        self.text, self.amounts = text, Amounts(text, languages)
        cents = _CENTS.findall(text)
        self.decimal = max(".,", key=cents.count) if cents.count(".") != cents.count(",") else None
        self.usual_decimal = LANGUAGES[languages[0]]["decimal"] if languages else None

    @cached_property
    def groups_by_marks(self) -> bool:
        return bool(_GROUPED_BY_MARKS.search(self.text))

    @cached_property
    def has_decimal_points(self) -> bool:
        return bool(_ONE_DECIMAL.search(self.text))

    def figures(self, match: re.Match[str]) -> Iterator[Figure]:
        start, end = match.span()
        values: list[Number]
        parts: list[Number] = []
        if written := match["marked"]:
            values = [int(written)] if written.isdecimal() else self.marked(match)
            if not values:
                yield from self.listed(match)
                return
            if self.decimal == "." and re.fullmatch(r"\d+,\d\d?", written):
                parts = [int(part) for part in written.split(",")]
        elif written := match["spaced"]:
            values = [Fraction(written.translate(_NO_GAPS))]
            if " " in written and self.may_be_columns(match):
                parts = [Fraction(part.translate(_NO_GAPS)) for part in written.split(" ")]
        elif match["vulgar"]:
            values = [int(match["whole"] or 0) + Fraction(numeric(match["vulgar"])).limit_denominator(10)]
        else:
            units, over, under = (int(part or 0) for part in match.group("units", "over", "under"))
            # `24/7` and `50/50` are pairs of numbers.
            values = [units + Fraction(over, under)] if over < under else [over]
            if over >= under or not units:
                parts = [over, under, *([units] if units else [])]
        if match["power"]:
            values = [value * Fraction(10) ** int(match["power"].translate(_LOWERED)) for value in values]
        yield self.amounts.figure(start, end, values, parts)

    def marked(self, match: re.Match[str]) -> list[Number]:
        """The values of digits with points and commas."""
        written = match["marked"]
        values: dict[str, Number] = {}
        for decimal, group in (".,", ",."):
            if _WITH_DECIMAL[decimal].fullmatch(written):
                whole, _, decimals = written.replace(group, "").partition(decimal)
                values[decimal] = Fraction(int(whole + decimals), 10 ** len(decimals))
        if len(values) < 2:
            return list(values.values())
        if self.decimal:
            return [values[self.decimal]]
        beside = self.text[max(0, match.start() - 4) : match.end() + 4]
        is_sum = any(currency in beside for currency in LEXICON["grouped_by_points"])
        if "." in written and (self.usual_decimal == "," or is_sum):
            return [values[","]]
        if self.usual_decimal == "." or (self.usual_decimal is None and "," in written):
            return [values["."]]
        is_price = written[-1] != "0" and any(currency in beside for currency in LEXICON["decimal_by_points"])
        if "." in written and (is_price or self.has_decimal_points):
            return [values["."]]
        return list(values.values())

    def listed(self, match: re.Match[str]) -> Iterator[Figure]:
        """`1,2,3` is three numbers. A section or a version such as `1.2.3` is none, and stands for itself."""
        for part in re.finditer(r"[^,]+", match["marked"]):
            value = Fraction(part[0]) if _WITH_DECIMAL["."].fullmatch(part[0]) else part[0]
            yield Figure(match.start() + part.start(), match.start() + part.end(), [value])

    def may_be_columns(self, match: re.Match[str]) -> bool:
        """In the text of a table, `2 150.00` may be a quantity and a price."""
        if " 0" in match[0]:
            return False
        text, (start, end) = self.text, match.span()
        if self.groups_by_marks or "." in match[0] or _NUMBER_AFTER.match(text, end) or follows_label(text, start):
            return True
        is_sum = re.search(CURRENCY, text[max(0, start - 4) : end + 4])
        return bool(_ROW.fullmatch(match[0])) and not is_sum and "," not in (self.decimal, self.usual_decimal)
