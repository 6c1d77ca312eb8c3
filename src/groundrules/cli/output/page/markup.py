"""From users' text to HTML: escaped, with its marks, and in the direction in which it is read."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from unicodedata import bidirectional

from markupsafe import Markup, escape

from groundrules.cli.output.page.marks import Marked
from groundrules.errors import printable

_TAGS = {
    None: "{}",
    "found": "<mark>{}</mark>",
    "near": '<mark class="near">{}</mark>',
    "differs": '<mark class="differs" title="Not as quoted">{}</mark>',
    "gap": '<span class="gap">{}</span>',
}
_MAY_BE_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_WORD = re.compile(r"[^\W\d_]+")
# What parts one value from the next in a line of JSON, YAML or CSV, or in a message.
_BETWEEN_VALUES = re.compile(r"""(?<!\\)"|[`\t\n]|,(?![\s\d])|^\s*(?:- )?(?:[A-Za-z_]+: )?""", re.MULTILINE)
# Text in backticks, which may have words in backticks of its own.
_CODE = re.compile(r"((?<![^\s(\[])`(?:[^`]|(?<=[\s(`])`\w[^`]*`)+`(?!\w))")


def visible(text: str) -> str:
    """Control characters are spelt out, so that text cannot hide or reorder what is round it."""
    lines = text.replace("\r\n", "\n").replace("\f", "\n").replace("\t", "    ").split("\n")
    return "\n".join(map(printable, lines))


def words(text: str | Marked) -> Markup:
    """Text that stands alone. Each of its lines has a direction of its own."""
    stretches, whole = _both_forms(text)
    if not _MAY_BE_RIGHT_TO_LEFT.search(whole):
        return _tagged(stretches)
    shown = []
    for line in re.finditer(r".*\n|.+", whole):
        way, part = _direction(line[0]), _between(stretches, *line.span())
        shown.append(Markup('<span class="line" dir="{}">{}</span>').format(way, _running(way, part)))
    return Markup().join(shown)


def values(text: str | Marked) -> Markup:
    """Text that runs from left to right. A value in it that does not is set apart, to keep its words in order."""
    stretches, whole = _both_forms(text)
    if not _MAY_BE_RIGHT_TO_LEFT.search(whole):
        return _tagged(stretches)
    cuts = [0, *(at for run in _right_to_left_runs(whole) for at in run), len(whole)]
    parts = [_tagged(_between(stretches, start, end)) for start, end in pairwise(cuts)]
    parts[1::2] = [Markup('<bdi dir="rtl">{}</bdi>').format(part) for part in parts[1::2]]
    return Markup().join(parts)


def message(text: str) -> Markup:
    """What is in backticks is set as code. They stay, since nothing tells them from those of a quoted text."""
    parts = _CODE.split(text)
    way = _direction(" ".join(parts[::2]))
    shown = [_code(part[1:-1]) if n % 2 else _running(way, [(part, None)]) for n, part in enumerate(parts)]
    return Markup('<span dir="{}">{}</span>').format(way, Markup().join(shown))


def _code(text: str) -> Markup:
    way = _direction(text)
    return Markup('<code dir="{}"><i>`</i>{}<i>`</i></code>').format(way, _running(way, [(text, None)]))


def _running(way: str, stretches: Marked) -> Markup:
    return _tagged(stretches) if way == "rtl" else values(stretches)


def _both_forms(text: str | Marked) -> tuple[Marked, str]:
    if isinstance(text, str):
        return [(text, None)], text
    return text, "".join([stretch for stretch, _ in text])


def _direction(text: str) -> str:
    """That of most of its words, or of its first and last. A browser would go by the first letter alone."""
    if not _MAY_BE_RIGHT_TO_LEFT.search(text) or not (each := list(map(_is_right_to_left, _WORD.findall(text)))):
        return "ltr"
    return "rtl" if 2 * sum(each) >= len(each) or (each[0] and each[-1]) else "ltr"


def _is_right_to_left(word: str) -> bool:
    return bidirectional(word[0]) in ("R", "AL")


def _right_to_left_runs(text: str) -> Iterator[tuple[int, int]]:
    cuts = [0, *(at for match in _BETWEEN_VALUES.finditer(text) for at in match.span()), len(text)]
    for start, end in zip(cuts[::2], cuts[1::2], strict=True):
        if _direction(text[start:end]) == "rtl":
            yield start, end
        elif found := [word for word in _WORD.finditer(text, start, end) if _is_right_to_left(word[0])]:
            inner = text[found[0].start() : found[-1].end()]
            if 2 * len(found) >= len(_WORD.findall(inner)):
                yield found[0].start(), found[-1].end()


def _between(stretches: Marked, start: int, end: int) -> Marked:
    offsets = accumulate([len(text) for text, _ in stretches], initial=0)
    placed = zip(stretches, offsets, strict=False)
    return [(text[max(start - at, 0) : max(end - at, 0)], kind) for (text, kind), at in placed]


def _tagged(stretches: Marked) -> Markup:
    return Markup("".join([_TAGS[kind].format(escape(visible(text))) for text, kind in stretches if text]))
