"""Folding a name, so that it can be compared with another."""

from unicodedata import normalize

from groundrules.functions.registry import function


@function(total=True)
def fold(text: str) -> str:
    """NFKC, case folding, and one space for each run of white space inside the text."""
    return " ".join(fold_letters(text).split())


def fold_letters(text: str) -> str:
    return normalize("NFKC", text).casefold()
