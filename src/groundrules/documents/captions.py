"""How a caption or a footnote starts, by which both the reader of PDFs and the matching of quotes know one."""

from collections.abc import Iterable

from groundrules.documents.lexicon import built_in_lexicon
from groundrules.documents.phrases import one_of

NOTE_SIGNS = "∗†‡"
"""Besides numbers, the marks of footnotes. A plain star is as often a bullet."""


def caption_start(names: Iterable[str] | None = None) -> str:
    """A pattern for one of the names, as given or in capitals, and a number. `Table 2 shows` is prose."""
    names = built_in_lexicon("matching")["captions"] if names is None else names
    name = one_of(spelling for each in names for spelling in (each, each.upper()))
    return rf"{name} ?(?:[A-Z]?\d++(?:\.\d++)*+|[IVX]++)(?: ?[.:|–—]| [A-ZА-Я]|\r?\n)"
