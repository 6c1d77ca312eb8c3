"""From a list of words to a pattern."""

import re
from collections.abc import Iterable


def one_of(phrases: Iterable[str]) -> str:
    """A pattern for any of some phrases, the longest first. With none, it matches nothing."""
    longest_first = sorted(filter(str.strip, phrases), key=lambda phrase: (-len(phrase), phrase))
    alternatives = "|".join(r"\s+".join(map(re.escape, phrase.split())) for phrase in longest_first)
    return f"(?:{alternatives or '(?!)'})"
