"""One form for all the ways to write the same words and numbers."""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from groundrules.functions.folding import fold_letters
from groundrules.functions.matching import markup
from groundrules.functions.matching.characters import (
    COMMA,
    CURRENCIES,
    MINUS,
    POINT,
    RAISED,
    SEPARATOR,
    UNSPACED,
    kind,
)


class Rewriting(NamedTuple):
    """A step that may change a text's length. Only a text with one of the `signs` needs it."""

    signs: str
    pattern: str
    replacement: Callable[[re.Match[str]], str]


def _nothing(_: re.Match[str]) -> str:
    return ""


def _lowered(raised: re.Match[str]) -> str:
    """`10²` is `10^2`, and `m²` is `m2`. After anything else, it is a number of its own."""
    before, digits = raised.string[raised.start() - 1 : raised.start()], normalize("NFKC", raised[0])
    after = " " if raised.string[raised.end() : raised.end() + 1].isdecimal() else ""
    if before.isdecimal():
        return f"{'_' if raised[0][0] in _LOWERED else '^'}{digits}{after}"
    return f"{digits}{after}" if before.isalpha() else f" {digits}{after}"


def _set_apart(sign: re.Match[str]) -> str:
    return f" {sign[0]} "


_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
# Signs that would run into their neighbours once they are spelt out, and turn `1½` into `11/2`.
_COMPOSITE = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞①②③④⑤⑥⑦⑧⑨⑩™℠№"
_INVISIBLE = (
    "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
)
# PDF readers write a hyphen at a line's end as one of these, with or without the line break.
_PDF_HYPHENS = "\x02\ufffe"
_LETTER_BEFORE = r"(?<=[^\s\d!-@\[-`{-~\0\u2010-\u2027].)"
_LINE_END = r"[ \t]*+[\r\n\f]\s*+"
# Before a capital, the hyphen is the word's own, unless the word is all capitals.
BROKEN_WORD = (
    rf"[-‐‑\xad{_PDF_HYPHENS}]{_LETTER_BEFORE}"
    rf"(?:{_LINE_END}(?![A-Z])|(?<=[A-Z]{{2}}.){_LINE_END}|(?<=[{_PDF_HYPHENS}]))(?=[^\W\d_])"
)

_REWRITINGS = (
    Rewriting(f"\r\n\f{_PDF_HYPHENS}", BROKEN_WORD, _nothing),
    Rewriting("<", markup.TAG, markup.without_tag),
    Rewriting("&", markup.ENTITY, markup.unescaped),
    Rewriting("\\", markup.ESCAPE, _nothing),
    Rewriting("*", markup.STARS, markup.without_emphasis),
    Rewriting("_", markup.UNDERSCORES, markup.without_emphasis),
    Rewriting("`", markup.BACKTICKS, markup.without_emphasis),
    Rewriting(_INVISIBLE, f"[{_INVISIBLE}]", _nothing),
    Rewriting("\u0307", "\u0307(?<=[iI].)", _nothing),
    Rewriting("^", r"\^(?<=[^\W\d].)(?=-?\d)", _nothing),
    Rewriting(RAISED + _LOWERED, f"[⁺⁻]?[{RAISED}]+|[{_LOWERED}]+", _lowered),
    Rewriting(_COMPOSITE, f"[{_COMPOSITE}]", _set_apart),
    Rewriting("-", "--+", lambda _: "—"),
)
_SIGNS = frozenset("".join(each.signs for each in _REWRITINGS))

# These put one character for another: the first ahead of NFKC, and the last once the marks of numbers are known.
_LETTERS = {"İ": "i", "ı": "i", "″": "'", "´": "'", "ʼ": "'"}
_DASHES = dict.fromkeys(f"‐‑‒–−{_PDF_HYPHENS}", "-") | {"⁄": "/", "∕": "/", "٫": ".", "٬": ","}
_PUNCTUATION = (
    dict.fromkeys('"`‘’‚‛“”„‟«»‹›′「」『』', "'")
    | dict.fromkeys("\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029", " ")
    | {"—": "-", "―": "-", "。": ".", "、": ",", "،": ","}
)

_NUMBER_MARKS = (
    ("-", rf"-(?=[{CURRENCIES}]?\.?\d)(?<![\w)\]%°]-)(?<!\d['\"′’”]-)", MINUS),
    (".", r"\.(?=\d)(?<![^\d\s\0(\[=<>~+/:'\"“‘\-" + f"{MINUS}{CURRENCIES}].)", POINT),
    (",", r",(?=\d)(?<=\d,)", COMMA),
)
_LETTERS_AND_DIGITS = f"{string.ascii_letters}{string.digits} {SEPARATOR}".encode()
_SIMPLE = re.compile("[A-Za-z0-9]++(?:[ /-][A-Za-z0-9]++)*+")


def canonical(text: str) -> str:
    return text.lower() if _SIMPLE.fullmatch(text) else canonical_all([text])[1:-1]


def canonical_all(texts: Sequence[str]) -> str:
    """The canonical texts, with a separator on both sides of each."""
    joined = SEPARATOR.join(["", *texts, ""])
    if joined.count(SEPARATOR) > len(texts) + 1:
        joined = SEPARATOR.join(["", *map(without_separator, texts), ""])
    signs = signs_in(joined)
    *_, (rewritten, _) = rewritings(joined, signs)
    folded = fold_letters(same_letters(rewritten))
    if rewritten is not joined or not joined.isascii():
        signs = signs_in(folded)
    return _tightened(*_respelt(folded, signs))


def without_separator(text: str) -> str:
    return text.replace(SEPARATOR, "\ufffd")


def signs_in(text: str) -> set[str]:
    """Its characters, other than the space and ASCII's letters and digits. Most steps are skipped by this."""
    rest = text.encode(errors="surrogatepass").translate(None, _LETTERS_AND_DIGITS)
    return set(rest.decode(errors="surrogatepass"))


def rewritings(text: str, signs: set[str]) -> Iterator[tuple[str, Rewriting | None]]:
    """Each step that changes the text, with the text as it found it; and then the result, with no step."""
    if not signs.isdisjoint(_SIGNS):
        for step in _REWRITINGS:
            if signs.isdisjoint(step.signs):
                continue
            rewritten, count = re.subn(step.pattern, step.replacement, text)
            if count:
                yield text, step
                text, signs = rewritten, signs_in(rewritten)
    yield text, None


def same_letters(text: str) -> str:
    if not text.isascii():
        for old, new in _LETTERS.items():
            text = text.replace(old, new)
    return text


def with_plain_spaces(folded: str) -> str:
    """A folded text that differs from its canonical form, place by place, only by the spaces that it has more."""
    for sign in signs_in(folded) & _PUNCTUATION.keys():
        folded = folded.replace(sign, _PUNCTUATION[sign])
    return folded


def _respelt(text: str, signs: set[str]) -> tuple[str, set[str]]:
    text, signs = _replaced(text, signs, _DASHES)
    for sign, pattern, mark in _NUMBER_MARKS:
        if sign in signs:
            text = re.sub(pattern, mark, text)
    if "-" in signs and not text.isascii():
        text = re.sub(rf"-(?=\d)(?<=[{UNSPACED}]-)", MINUS, text)
    return _replaced(text, signs, _PUNCTUATION)


def _replaced(text: str, signs: set[str], table: dict[str, str]) -> tuple[str, set[str]]:
    if signs.isdisjoint(table):
        return text, signs
    for sign in signs & table.keys():
        text = text.replace(sign, table[sign])
    return text, {table.get(sign, sign) for sign in signs}


def _tightened(text: str, signs: set[str]) -> str:
    """A space is left only where it parts two words."""
    while len(shorter := text.replace("  ", " ")) < len(text):
        text = shorter
    for sign in (SEPARATOR, *(sign for sign in signs if sign != " " and kind(sign) == "other")):
        text = text.replace(f" {sign}", sign).replace(f"{sign} ", sign)
    if not text.isascii() and any(kind(sign) in ("unspaced", "numeral") for sign in signs):
        text = re.sub(f" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))", "", text)
    return text
