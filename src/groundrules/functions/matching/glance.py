"""Whether a term appears in a text, where that is plain without a search. A test holds the two together."""

import re

# Latin, Greek and Cyrillic letters that are in normal form, and signs that are no markup and join no two words.
_PLAIN = re.compile(r"[ -%'-)+-;=-\[\]a-~«»£€–—‘-„À-įĴ-ľŁ-ňŊ-őŔ-žΆΈ-ΊΌΎΏΑ-ΡΣ-ία-ώЀ-џ]*+")
_WORD = re.compile(r"[^\W\d]+|\d+")
_DIGIT = re.compile(r"\d")
# The edges at which no dash can tie a prefix or a suffix on, and no number can go on.
_SURE_START = re.compile(r"(?:^|(?<=[^\W\d] )|(?<=[^\W\d][.,;:] ))\w|(?:(?<=[a-z])|(?<=[a-z\d]-))\d|(?<=\d)[a-z]")
_SURE_END = re.compile(r"(?<=\w)(?:[.,;:!?)]?(?:$| [^\W\d])|-\d)|(?<=[^\W\d]) ?\d|(?<=\d)[a-z]")


def at_a_glance(term: str, text: str) -> bool | None:
    """`None` if it takes a search to tell."""
    if not (_PLAIN.fullmatch(text) and _PLAIN.fullmatch(term)):
        return None
    words, folded = term.casefold(), text.casefold()
    if (at := folded.find(words)) < 0:
        for word in _WORD.findall(words):
            if word not in folded:
                return False
        return None
    if not (words and _SURE_START.match(folded, at) and _SURE_END.match(folded, at + len(words))):
        return None
    # After a number, letter case may tell two units apart.
    return True if text.startswith(term, at) or not _DIGIT.search(term) else None
