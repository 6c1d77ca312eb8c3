"""Raised figures, which plain text would run into the figure before them."""

RAISED_FIGURES = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_FIGURES = "0123456789+-−"
_RAISED = str.maketrans(_FIGURES, f"{RAISED_FIGURES}⁺⁻⁻")


def raised(text: str) -> str:
    """A superscript as text, so that 10² is not 102. Letters, as in `1st`, and `[1]` stay as they are."""
    return text if text.strip(f"{_FIGURES}, ") else text.translate(_RAISED)
