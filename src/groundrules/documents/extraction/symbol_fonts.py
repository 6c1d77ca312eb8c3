"""Fonts that draw signs in place of letters: `m` in Symbol is μ. Word also stores that `m` as U+F06D."""

import re

PRIVATE_CODES = re.compile("[\uf020-\uf0ff]")
_PRIVATE = 0xF000

# Adobe's Symbol encoding, from code 0x20 and from 0xA0.
_SYMBOL_LOW = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_SYMBOL_HIGH = "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\uf0f0⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
_SYMBOL = dict(enumerate(_SYMBOL_LOW, 0x20)) | dict(enumerate(_SYMBOL_HIGH, 0xA0))
# The bullets, boxes, ticks and arrows that Word itself puts in. The other pictures keep their private codes.
_WINGDINGS = dict(
    zip(b" JKLlnoqv\x9f\xa7\xa8\xd8\xdf\xe0\xe7\xe8\xfb\xfc\xfd\xfe", " ☺😐☹•■□❑❖•▪☐➢←→←→✗✓☒☑", strict=True)
)


def _table(signs: dict[int, str]) -> dict[int, str]:
    codes = range(0x20, 0x100)
    return {offset + code: signs.get(code, chr(_PRIVATE + code)) for code in codes for offset in (0, _PRIVATE)}


_TABLES = {
    "symbol": _table(_SYMBOL),
    "wingdings": _table(_WINGDINGS),
    # LibreOffice draws both of those with this one, so only Word's bullets are sure.
    "opensymbol": {0xF0B7: "•", 0xF0A7: "▪"},
}


def as_drawn(text: str, font: str | None) -> str:
    table = _TABLES.get(font.lower()) if font else None
    return text if table is None else text.translate(table)
