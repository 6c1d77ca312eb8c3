"""One form for all the ways to write the same words and numbers."""

import re
import string
from collections.abc import Callable, Iterable, Sequence
from functools import cache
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

Change = tuple[int, int, int]
"""The start and end of a piece of text, and the length of what took its place."""

_compiled = cache(re.compile)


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


def _as_sign(typed: re.Match[str]) -> str:
    return _TYPED_SIGNS[typed[0]]


def _accented(pair: re.Match[str]) -> str:
    return pair[0][1] + _ACCENTS[pair[0][0]]


# TeX draws an accent before its letter, so that a PDF's text has `sch¨on`.
_ACCENTS = {"¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˚": "\u030a"}
_LOWERED = "₀₁₂₃₄₅₆₇₈₉"
# Signs that would run into their neighbours once they are spelt out, and turn `1½` into `11/2`.
_COMPOSITE = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞①②③④⑤⑥⑦⑧⑨⑩™℠№"
_DIRECTIONS = "\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
# With the stroke that only stretches an Arabic word.
_INVISIBLE = f"\xad\u200b\u200c\u200d\u2060\ufe0e\ufe0f\ufeff{_DIRECTIONS}\u0640"
# PDF readers write a hyphen at a line's end as one of these, with or without the line break.
_PDF_HYPHENS = "\x02\ufffe"
_BULLETS = "•◦▪‣●■"
# How a keyboard writes them. `<=>` and `>>=` are other things.
_TYPED_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "+/-": "±", "+/−": "±"}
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
    # Some PDFs draw a soft hyphen for every hyphen. Where no word could be broken, it is a plain one.
    Rewriting("\xad", r"\xad(?:(?<=[\s(].)\xad?(?=\w)|(?<=\d.)(?=\d))", lambda _: "-"),
    Rewriting(_INVISIBLE, f"[{_INVISIBLE}]", _nothing),
    Rewriting("".join(_ACCENTS), f"[{''.join(_ACCENTS)}][a-zA-Zı]", _accented),
    Rewriting("\u0307", "\u0307(?<=[iI].)", _nothing),
    Rewriting("^", r"\^(?<=[^\W\d].)(?=-?\d)", _nothing),
    Rewriting(RAISED + _LOWERED, f"[⁺⁻]?[{RAISED}]+|[{_LOWERED}]+", _lowered),
    Rewriting(_COMPOSITE, f"[{_COMPOSITE}]", _set_apart),
    Rewriting("œŒ", "[œŒ]", lambda _: "oe"),
    # TeX, and the PDFs of some publishers, have two single quotation marks for a double one.
    Rewriting("‘’", r"‘‘|’’(?<!\d’’)", lambda _: '"'),
    Rewriting("º", "º(?=[CF]\\b)", lambda _: "°"),
    Rewriting("-", "---*", lambda _: "—"),
    # A pattern that starts with one character is found far sooner, so each of these has its own.
    *(Rewriting(typed[0], rf"{re.escape(typed)}(?<![<>=]..)(?![=>])", _as_sign) for typed in _TYPED_SIGNS),
    *(Rewriting(bullet, rf"{bullet}(?<![^\s\0].)(?=\s)", _nothing) for bullet in _BULLETS),
)
_STEPS_BY_SIGN = {
    sign: [number for number, step in enumerate(_REWRITINGS) if sign in step.signs]
    for each in _REWRITINGS
    for sign in each.signs
}

# These put one character for another: the first ahead of NFKC, and the last once the marks of numbers are known.
_LETTERS = {"İ": "i", "ı": "i", "″": "'", "´": "'", "ʼ": "'", "⩽": "≤", "⩾": "≥", "∆": "Δ"}
_DASHES = dict.fromkeys(f"‐‑‒–−־{_PDF_HYPHENS}", "-") | {"⁄": "/", "∕": "/", "٫": ".", "٬": ","}
_SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\u1680\u2028\u2029"
_PUNCTUATION = (
    dict.fromkeys('"`‘’‚‛“”„‟«»‹›′「」『』׳״', "'")
    | dict.fromkeys(_SPACES, " ")
    | {"—": "-", "―": "-", "。": ".", "、": ",", "،": ",", "∼": "~"}
)

_NUMBER_MARKS = (
    ("-", re.compile(rf"-(?<![\w)\]%°]-)(?=[{CURRENCIES}]?\.?\d)(?<!\d['\"′’”]-)"), MINUS),
    (".", re.compile(rf"\.(?=\d)(?<![^\d\s\0(\[=<>~+/:'\"“‘{MINUS}{CURRENCIES}-].)"), POINT),
    (",", re.compile(r",(?<=\d,)(?=\d)"), COMMA),
)
_LONG_TEXT = 20_000
_LETTERS_AND_DIGITS = f"{string.ascii_letters}{string.digits} {SEPARATOR}".encode()
# No step changes one space, hyphen or slash between two of ASCII's letters or digits.
_SHAPES = bytes(
    ord("a" if each.isalnum() else " " if each in f" -/{SEPARATOR}" else "!") for each in map(chr, range(256))
)
_SIMPLE = re.compile("[A-Za-z0-9]++(?:[ /-][A-Za-z0-9]++)*+")
"""A text whose canonical form is its lower case."""


class Folding(NamedTuple):
    """A text halfway to its canonical form. From here on, it only loses spaces."""

    steps: list[list[Change]]
    rewritten: str
    folded: str


class Canonical(NamedTuple):
    joined: str
    """The canonical texts, with a separator on both sides of each."""
    signs: set[str]
    """Those that they were written with, if any matters."""
    folding: Folding | None


def canonical(text: str) -> str:
    return text.lower() if _SIMPLE.fullmatch(text) else canonical_all([text]).joined[1:-1]


def canonical_each(texts: Sequence[str]) -> list[str]:
    return canonical_all(texts).joined.split(SEPARATOR)[1:-1]


def canonical_all(texts: Sequence[str]) -> Canonical:
    joined = joined_as_written(texts)
    if joined.isascii() and b"!" not in (shape := joined.encode().translate(_SHAPES)) and b"  " not in shape:
        return Canonical(joined.lower(), set(), None)
    signs = written_signs = signs_in(joined)
    folding = folding_of(joined, signs)
    if folding.steps or not joined.isascii():
        # Either may have left a space at the edge of a text.
        signs = signs_in(folding.folded) | {SEPARATOR}
    return Canonical(_tightened(*_respelt(folding.folded, signs)), written_signs, folding)


def joined_as_written(texts: Sequence[str]) -> str:
    joined = SEPARATOR.join(["", *map(str.strip, texts), ""])
    if joined.count(SEPARATOR) == len(texts) + 1:
        return joined
    return SEPARATOR.join(["", *(text.replace(SEPARATOR, "\ufffd").strip() for text in texts), ""])


def folding_of(text: str, signs: set[str]) -> Folding:
    text, steps = _rewritten(text, signs)
    if not text.isascii():
        for old, new in _LETTERS.items():
            text = text.replace(old, new)
    return Folding(steps, text, fold_letters(text))


def signs_in(text: str) -> set[str]:
    """Its characters, other than the space and ASCII's letters and digits. Most steps are skipped by this."""
    rest = text.encode(errors="surrogatepass").translate(None, _LETTERS_AND_DIGITS)
    return set(rest.decode(errors="surrogatepass"))


def _rewritten(text: str, signs: set[str]) -> tuple[str, list[list[Change]]]:
    """The text after all the steps, and the changes of each step that made any."""
    steps, pending = [], _steps_for(signs)
    while pending:
        pending.remove(number := min(pending))
        step = _REWRITINGS[number]
        pieces, changes, at = list[str](), list[Change](), 0
        for match in _compiled(step.pattern).finditer(text):
            if (new := step.replacement(match)) != match[0]:
                start, end = match.span()
                pieces += text[at:start], new
                changes.append((start, end, len(new)))
                at = end
        if changes:
            steps.append(changes)
            text = "".join([*pieces, text[at:]])
            if step.pattern in (markup.TAG, markup.ENTITY):
                pending |= {later for later in _steps_for("".join(pieces[1::2])) if later > number}
    return text, steps


def _steps_for(signs: Iterable[str]) -> set[int]:
    return {number for sign in signs if sign in _STEPS_BY_SIGN for number in _STEPS_BY_SIGN[sign]}


def with_plain_spaces(folded: str) -> str:
    """A folded text that differs from its canonical form, place by place, only by the spaces that it has more."""
    for space in _SPACES:
        folded = folded.replace(space, " ")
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
    marks = [sign for sign in signs if sign != " " and kind(sign) == "other"]
    if len(text) > _LONG_TEXT:
        # One pass costs a pattern to compile, which only a long text pays for.
        mark = f"[{re.escape(''.join(sorted(marks)))}\0]"
        text = re.sub(f" (?:(?<={mark} ) *|(?={mark}| ))", "", text)
    else:
        while "  " in text:
            text = text.replace("  ", " ")
        for sign in marks:
            text = text.replace(" " + sign, sign).replace(sign + " ", sign)
    if not text.isascii() and _has_unspaced(signs):
        text = re.sub(f" (?:(?<=[{UNSPACED}] )|(?=[{UNSPACED}]))", "", text)
    return text


def _has_unspaced(signs: set[str]) -> bool:
    return any(kind(sign) in ("unspaced", "numeral") for sign in signs)
