"""One form for all the ways to write the same words and numbers."""

import re
import string
from collections.abc import Callable, Sequence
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


def _accented(pair: re.Match[str]) -> str:
    return pair[0][1] + _ACCENTS[pair[0][0]]


# TeX draws an accent before its letter, so that a PDF's text has `sch¨on`.
_ACCENTS = {"¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a"}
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
    Rewriting("".join(_ACCENTS), f"[{''.join(_ACCENTS)}][a-zA-Zı]", _accented),
    Rewriting("\u0307", "\u0307(?<=[iI].)", _nothing),
    Rewriting("^", r"\^(?<=[^\W\d].)(?=-?\d)", _nothing),
    Rewriting(RAISED + _LOWERED, f"[⁺⁻]?[{RAISED}]+|[{_LOWERED}]+", _lowered),
    Rewriting(_COMPOSITE, f"[{_COMPOSITE}]", _set_apart),
    Rewriting("-", "---*", lambda _: "—"),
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
    ("-", re.compile(rf"-(?<![\w)\]%°]-)(?=[{CURRENCIES}]?\.?\d)(?<!\d['\"′’”]-)"), MINUS),
    (".", re.compile(rf"\.(?=\d)(?<![^\d\s\0(\[=<>~+/:'\"“‘{MINUS}{CURRENCIES}-].)"), POINT),
    (",", re.compile(r",(?<=\d,)(?=\d)"), COMMA),
)
_LONG_TEXT = 20_000
_LETTERS_AND_DIGITS = f"{string.ascii_letters}{string.digits} {SEPARATOR}".encode()
# No step changes a hyphen or a slash between two of ASCII's letters or digits, so only a loose one counts as a sign.
_LOOSE = {sign: re.compile(f"{sign}(?!(?<=[A-Za-z0-9].)[A-Za-z0-9])") for sign in "-/"}
_SIMPLE = re.compile("[A-Za-z0-9]++(?:[ /-][A-Za-z0-9]++)*+")
"""A text whose canonical form is its lower case."""


def canonical(text: str) -> str:
    return text.lower() if _SIMPLE.fullmatch(text) else canonical_all([text])[0][1:-1]


def canonical_each(texts: Sequence[str]) -> list[str]:
    return canonical_all(texts)[0].split(SEPARATOR)[1:-1]


def canonical_all(texts: Sequence[str]) -> tuple[str, set[str]]:
    """The canonical texts, with a separator on both sides of each; and the signs that they were written with."""
    joined = SEPARATOR.join(["", *map(str.strip, texts), ""])
    if joined.count(SEPARATOR) > len(texts) + 1:
        joined = SEPARATOR.join(["", *(without_separator(text).strip() for text in texts), ""])
    signs = written_signs = signs_in(joined)
    for sign, loose in _LOOSE.items():
        if sign in signs and not loose.search(joined):
            signs.remove(sign)
    if not signs and "  " not in joined:
        return joined.lower(), signs
    rewritten, _ = rewrite(joined, signs)
    folded = fold_letters(same_letters(rewritten))
    if rewritten is not joined or not joined.isascii():
        # Either may have left a space at the edge of a text.
        signs = signs_in(folded) | {SEPARATOR}
    return _tightened(*_respelt(folded, signs)), written_signs


def without_separator(text: str) -> str:
    return text.replace(SEPARATOR, "\ufffd")


def signs_in(text: str) -> set[str]:
    """Its characters, other than the space and ASCII's letters and digits. Most steps are skipped by this."""
    rest = text.encode(errors="surrogatepass").translate(None, _LETTERS_AND_DIGITS)
    return set(rest.decode(errors="surrogatepass"))


def rewrite(text: str, signs: set[str]) -> tuple[str, list[tuple[Rewriting, str]]]:
    """The text after all the steps; and each step that applied, with the text as it found it."""
    applied = []
    for step in _REWRITINGS if not signs.isdisjoint(_SIGNS) else ():
        if not signs.isdisjoint(step.signs):
            rewritten, count = re.subn(step.pattern, step.replacement, text)
            if count:
                applied.append((step, text))
                text = rewritten
                signs = signs_in(text) if step.pattern in (markup.TAG, markup.ENTITY) else signs
    return text, applied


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
            text = pattern.sub(mark, text)
    if "-" in signs and not text.isascii() and _has_unspaced(signs):
        text = re.sub(rf"-(?=\d)(?<=[{UNSPACED}]-)", MINUS, text)
    return _replaced(text, signs, _PUNCTUATION)


def _replaced(text: str, signs: set[str], table: dict[str, str]) -> tuple[str, set[str]]:
    if table.keys().isdisjoint(signs):
        return text, signs
    for sign in signs & table.keys():
        text = text.replace(sign, table[sign])
    return text, {table.get(sign, sign) for sign in signs}


def _tightened(text: str, signs: set[str]) -> str:
    """A space is left only where it parts two words."""
    while "  " in text:
        text = text.replace("  ", " ")
    is_long = len(text) > _LONG_TEXT
    for sign in signs:
        if sign == " " or kind(sign) != "other":
            continue
        # In a long text, `re` sees that there is nothing to do several times sooner than `replace`.
        if not is_long or re.search(f"{re.escape(sign)}(?: |(?<= .))", text):
            text = text.replace(" " + sign, sign).replace(sign + " ", sign)
    if not text.isascii() and _has_unspaced(signs):
        text = re.sub(f" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))", "", text)
    return text


def _has_unspaced(signs: set[str]) -> bool:
    return any(kind(sign) in ("unspaced", "numeral") for sign in signs)
