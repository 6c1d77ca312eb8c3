"""How a value changed, and the edits that carry that into its text."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from groundrules.documents.values import OWN_IDENTITY, Path, identity, pointer, to_json
from groundrules.errors import Fault

BYTE_ORDER_MARK = "\ufeff"
_RANGE = itemgetter(0, 1)
_FEW = 20
_LINE_END = re.compile(r"\r\n?|\n")


class Change(NamedTuple):
    """A value before and after its repair."""

    old: Any
    new: Any
    removed: Mapping[str, Sequence[int]]
    """By the pointer of each list in the whole artifact, the positions that it lost."""
    pointer: str = ""
    """Where it is in the whole artifact, which matters only if something was removed."""

    @property
    def is_empty(self) -> bool:
        return is_same(self.old, self.new)

    def inside(self, old_key: str | int, new_key: str | int) -> "Change":
        inner = self.pointer + pointer((old_key,)) if self.removed else ""
        return Change(self.old[old_key], self.new[new_key], self.removed, inner)

    def differences(self, kept: Mapping[Any, Any]) -> dict[Any, "Change"]:
        """By their old keys, the changes to those members that stay and differ. `kept` has their new keys."""
        old, new = self.old, self.new
        if len(kept) > _FEW:
            # Python takes `True` for `1`. One look at all the members that it finds equal shows whether it did.
            equal = {was: now for was, now in kept.items() if old[was] == new[now]}
            if is_same([old[was] for was in equal], [new[now] for now in equal.values()]):
                kept = {was: now for was, now in kept.items() if was not in equal}
        return {was: self.inside(was, now) for was, now in kept.items() if not is_same(old[was], new[now])}

    def scalars_set(self, path: Path = ()) -> list[tuple[Path, Any]] | None:
        """The path and the new value of each scalar that differs, or `None` if more than scalars changed."""
        old, new = self.old, self.new
        if not isinstance(old, dict | list):
            return [(path, new)]
        if type(old) is not type(new) or len(old) != len(new) or self.pointer in self.removed:
            return None
        if isinstance(old, dict) and old.keys() != set(new):
            return None
        found = []
        keys = old if isinstance(old, dict) else range(len(old))
        for key, inner in self.differences({key: key for key in keys}).items():
            if (scalars := inner.scalars_set((*path, key))) is None:
                return None
            found += scalars
        return found

    def survivors(self) -> dict[int, int]:
        """For two lists: the new position of each old item that stays, changed or not."""
        gone = set(self.removed.get(self.pointer, ()))
        kept = [position for position in range(len(self.old)) if position not in gone]
        if len(kept) == len(self.new):
            return {old: new for new, old in enumerate(kept)}
        # A fix set the list as a whole.
        if len(self.old) > len(self.new):
            return {old: new for new, old in enumerate(_embedded(self.new, self.old))}
        return dict(enumerate(_embedded(self.old, self.new)))


def _embedded(short: list[Any], long: list[Any]) -> list[int]:
    """Rising positions in a list for the items of a shorter one: each at its equal, where there is one in reach."""
    places: dict[Any, list[int]] = {}
    for position, item in enumerate(long):
        places.setdefault(identity(item), []).append(position)
    positions, earliest = [], 0
    for latest, item in enumerate(short, len(long) - len(short)):
        equals = places.get(identity(item), [])
        nth = bisect_left(equals, earliest)
        positions.append(equals[nth] if nth < len(equals) and equals[nth] <= latest else earliest)
        earliest = positions[-1] + 1
    return positions


def is_same(one: Any, other: Any) -> bool:
    """Equal as JSON. Python alone would take `True` for `1`, and `identity` alone is slow."""
    if one is other:
        return True
    if one != other:
        return False
    if type(one) is type(other) and type(one) in OWN_IDENTITY:
        return True
    return to_json(one) == to_json(other) or bool(identity(one) == identity(other))


def additions(survivors: Mapping[int, int], items: Sequence[Any]) -> dict[int, list[Any]]:
    """The new items of a list, by the old position that they follow, or -1 if they come first."""
    if len(survivors) == len(items):
        return {}
    origins = {new: old for old, new in survivors.items()}
    added, after = dict[int, list[Any]](), -1
    for position, item in enumerate(items):
        if position in origins:
            after = origins[position]
        else:
            added.setdefault(after, []).append(item)
    return added


class Edit(NamedTuple):
    """New text for a range of a source, in which every line end is `\\n`."""

    start: int
    end: int
    text: str = ""


def scalar_text(value: Any) -> str:
    """As JSON. An exponent is written as Python writes it."""
    return repr(value) if type(value) is float else to_json(value)


def unfaithful() -> Fault:
    help = "give `--fix` a name in another format, such as `.json` or `.yaml`, to have the copy written anew"
    return Fault("no copy was written: the edited text would not read back as the repaired value", help=help)


def edited(written: str, edits: Callable[[str], Iterable[Edit]]) -> str:
    """Editors see a text as readers do, with no byte-order mark and one kind of line end, and with a last line end."""
    mark, body = (BYTE_ORDER_MARK, written[1:]) if written.startswith(BYTE_ORDER_MARK) else ("", written)
    missing = "" if body.endswith(("\n", "\r")) else first[0] if (first := _LINE_END.search(body)) else "\n"
    body += missing
    made = edits(body.replace("\r\n", "\n").replace("\r", "\n"))
    return mark + spliced(body, _as_written(body, made)).removesuffix(missing)


def _as_written(written: str, edits: Iterable[Edit]) -> Iterable[Edit]:
    """The same edits for a text with its own line ends. New lines end as its first does."""
    if "\r" not in written or not (first := _LINE_END.search(written)):
        return edits
    pairs = [match.start() - nth for nth, match in enumerate(re.finditer("\r\n", written))]
    return [
        Edit(start + bisect_left(pairs, start), end + bisect_left(pairs, end), text.replace("\n", first[0]))
        for start, end, text in edits
    ]


def spliced(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(edits, key=_RANGE):
        pieces += text[done:start], new
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def next_line(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1 or len(text)


def indent_before(text: str, offset: int) -> str | None:
    """The space before an offset, if nothing else is before it on its line."""
    start = offset
    while start and text[start - 1] in " \t":
        start -= 1
    return text[start:offset] if not start or text[start - 1] == "\n" else None
