"""The numbers of clauses and list items, which Word works out as it draws them and does not store."""

import re
from typing import Any

from groundrules.documents.numerals import LARGEST_LETTERED, roman

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_LEVELS = 9


def setting(element: Any, name: str) -> str | None:
    """The value of a child such as `<w:start w:val="1"/>`. One that is there with no value is on."""
    child = None if element is None else element.find(W + name)
    return None if child is None else str(child.get(W + "val", "true"))


class Numbering:
    """Counts the items of each list, in the order in which they are asked for."""

    def __init__(self, definitions: Any) -> None:
        self.kinds = {kind.get(W + "abstractNumId"): kind for kind in definitions.iter(W + "abstractNum")}
        self.lists = {each.get(W + "numId"): each for each in definitions.iter(W + "num")}
        # A kind may only name a style of list, which another kind defines.
        styled = {setting(kind, "styleLink"): id for id, kind in self.kinds.items()}
        self.links = {
            id: styled.get(name) for id, kind in self.kinds.items() if (name := setting(kind, "numStyleLink"))
        }
        self.begun: set[str | None] = set()
        self.counts: dict[str | None, dict[int, int]] = {}
        """The last number at each level. Lists of one kind count on from each other, unless one starts anew."""

    def next_label(self, list_id: str | None, depth: int) -> str:
        """Such as `4.2` or `(b)`. A bullet says nothing, and has none."""
        if (own := self.lists.get(list_id)) is None or (level := self.level(own, depth)) is None:
            return ""
        counts = self.counts.setdefault(self.kind_of(own), {})
        if list_id not in self.begun:
            self.begun.add(list_id)
            for override in own.iterfind(W + "lvlOverride"):
                if start := setting(override, "startOverride"):
                    counts[int(override.get(W + "ilvl"))] = int(start) - 1
        counts[depth] = counts[depth] + 1 if depth in counts else _start(level)
        for outer in range(min(depth, _LEVELS)):
            counts.setdefault(outer, _start(self.level(own, outer)))
        for deeper in [each for each in counts if each > depth]:
            # A level may count on through the levels above it, as the paragraphs of a pleading do.
            if depth < int(setting(self.level(own, deeper), "lvlRestart") or deeper):
                del counts[deeper]
        if setting(level, "numFmt") == "bullet":
            return ""

        def number(placeholder: re.Match[str]) -> str:
            outer = self.level(own, at := int(placeholder[1]) - 1)
            format = "decimal" if setting(level, "isLgl") else setting(outer, "numFmt")
            return _formatted(counts.get(at, _start(outer)), format)

        return re.sub(r"%(\d)", number, (setting(level, "lvlText") or "")[:100])

    def kind_of(self, own: Any) -> str | None:
        id = setting(own, "abstractNumId")
        return self.links.get(id, id)

    def level(self, own: Any, depth: int) -> Any:
        path = f"{W}lvl[@{W}ilvl='{depth}']"
        if (overridden := own.find(f"{W}lvlOverride/{path}")) is not None:
            return overridden
        kind = self.kinds.get(self.kind_of(own))
        return None if kind is None else kind.find(path)


def _start(level: Any) -> int:
    return int(setting(level, "start") or 0)


def _formatted(number: int, format: str | None) -> str:
    if format == "none":
        return ""
    if format == "decimalZero":
        return f"{number:02}"
    if not format or not format.endswith(("Letter", "Roman")) or not 0 < number <= LARGEST_LETTERED:
        return str(number)
    if format.endswith("Letter"):
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        text = roman(number)
    return text.upper() if format.startswith("upper") else text
