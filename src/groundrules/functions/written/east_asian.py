"""The numbers and the dates of Chinese, Japanese and Korean."""

import re
from collections.abc import Iterator
from fractions import Fraction
from unicodedata import numeric

from groundrules.documents.phrases import one_of
from groundrules.functions.written.figure import LONGEST, Day, Figure, dated
from groundrules.functions.written.languages import LEXICON

_ERAS: dict[str, int] = LEXICON["eras"]
_AS_HAN = str.maketrans("两元십백천만억조", "二一十百千万億兆", ", ")
_DIGITS = r"\d{1,16}(?:[.,]\d{1,3})*"
_HAN_DIGITS = "〇零一二两三四五六七八九十"
_KOREAN = rf"{_DIGITS}[십백천만억조]{{1,3}}"
# This and `_DATE` are slow to compile, and most texts need neither.
_NUMBER = (
    # `제3조` is the third article, and no three trillion.
    rf"(?=[\d{_HAN_DIGITS}])(?:(?<![제\d]){_KOREAN}(?: ?{_KOREAN}){{0,5}}(?: ?{_DIGITS}(?= ?원))?"
    rf"|(?:{_DIGITS}|[{_HAN_DIGITS}百千万萬亿億兆])++)"
)
_PIECE = re.compile(r"[\d.]+|.")
_MYRIAD = 10_000
_DIGIT = rf"[\d{_HAN_DIGITS}]"
_DATE = (
    rf"(?:(?P<era>{one_of(_ERAS)}) ?|(?<!{_DIGIT}))"
    rf"(?:(?P<year>(?(era)(?:{_DIGIT}{{1,3}}|元)|{_DIGIT}{{4}})) ?[年년] ?)?"
    rf"(?P<month>{_DIGIT}{{1,2}}) ?[月월](?: ?(?P<day>{_DIGIT}{{1,3}}) ?[日号일])?"
)


def east_asian_numbers_in(text: str) -> Iterator[Figure]:
    """Such as `五百`, `1.2万` and `3억 5천만`."""
    for match in () if text.isascii() or not re.search("[〇一-龥가-힣]", text) else re.finditer(_NUMBER, text):
        written = match[0]
        if len(written) <= LONGEST and not re.fullmatch(r"[\d.,]+", written) and not re.search(r"\.[\d,]+\.", written):
            # One character alone is more often a part of a word.
            yield Figure(*match.span(), [_value(written)], is_stated=len(written) > 1)


def east_asian_dates_in(text: str) -> Iterator[Figure]:
    for match in re.finditer(_DATE, text) if "月" in text or "월" in text else ():
        year, month, day = (int(_value(part or "")) for part in match.group("year", "month", "day"))
        if year and match["era"]:
            year += _ERAS[match["era"]] - 1
        if (year or day) and (found := Day(year or None, month, day or None)).exists():
            yield dated(*match.span(), [found])


def _value(written: str) -> Fraction:
    myriads = section = digits = Fraction()
    for piece in _PIECE.findall(written.translate(_AS_HAN)):
        if piece[0].isdecimal():
            digits = Fraction(piece)
        elif (value := int(numeric(piece))) < 10:
            digits = 10 * digits + value
        elif value < _MYRIAD:
            section, digits = section + (digits or 1) * value, Fraction()
        elif section + digits:
            myriads, section, digits = myriads + (section + digits) * value, Fraction(), Fraction()
        else:
            myriads *= value
    return myriads + section + digits
