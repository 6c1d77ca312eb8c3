"""Raised and lowered text, which plain text would run into the word or the figure before it."""

import re

RAISED_FIGURES = "⁰¹²³⁴⁵⁶⁷⁸⁹"
UP, DOWN, LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"
"""A reader puts `UP` or `DOWN` before such text and `LEVEL` after it. Unicode keeps these codes for a program's use."""

_FIGURES = "0123456789+-−"
_RAISED = str.maketrans(_FIGURES, f"{RAISED_FIGURES}⁺⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_OFF_THE_LINE = re.compile(f"(?:{UP}[^{UP}{DOWN}{LEVEL}]*+{LEVEL})++|(?:{DOWN}[^{UP}{DOWN}{LEVEL}]*+{LEVEL})++")
_LETTERS_OF_NOTES = re.compile(r"[a-z](?:, ?[a-z])*+")
# After less than this, a raised letter is a power or the end of an abbreviation.
_WORD_OR_CLAUSE_END = re.compile(r"(?:[^\W\d_]{2}[^\W\d_A-Z]|[^\W\d_][.,;:]|[%”])\Z")


def raised(text: str) -> str:
    """A superscript as text, so that 10² is not 102. Letters, as in `1st`, and `[1]` stay as they are."""
    return text if text.strip(f"{_FIGURES}, ") else text.translate(_RAISED)


def on_the_line(text: str) -> str:
    """The text with what is marked as raised or lowered written out: `10²`, `10^0.5`, `CO₂`, `limited[a]`."""
    return _unmarked(_OFF_THE_LINE.sub(_written_out, text))


def _written_out(marked: re.Match[str]) -> str:
    text, start = _unmarked(marked[0]), marked.start()
    before = marked.string[max(start - 3, 0) : start]
    if marked[0][0] == DOWN:
        return text.translate(_LOWERED) if text.strip().isdecimal() else text
    if _LETTERS_OF_NOTES.fullmatch(letters := text.rstrip()) and _WORD_OR_CLAUSE_END.search(before):
        return "".join(f"[{letter.strip()}]" for letter in letters.split(",")) + text[len(letters) :]
    is_power = before[-1:].isdecimal() and re.match(r"[-−+]?\w*[-−+./\d]", text)
    return f"^{text}" if is_power and raised(text) == text else raised(text)


def _unmarked(text: str) -> str:
    return text.replace(UP, "").replace(DOWN, "").replace(LEVEL, "")
