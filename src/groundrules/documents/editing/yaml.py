"""Edits to YAML text.

An alias stays for as long as it gives the right value. One whose anchor has changed or gone is written out.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from groundrules.documents.editing.brackets import regrouped
from groundrules.documents.editing.changes import (
    Change,
    Edit,
    additions,
    indent_before,
    is_same,
    line_start,
    next_line,
    scalar_text,
)
from groundrules.documents.editing.outline import Node

_TO_DASH = re.compile(r"(?:\s|#.*|[&!]\S*)*+-")
_TO_COLON = re.compile(r"(?:\s|#.*)*+:")
_TO_CONTENT = re.compile(r"(?:\s|#.*|[&!][^\s,\[\]{}]*)*+")
_PROPERTIES = re.compile(r"(?:[ \t]+[&!]\S*)*")
_SPACE = re.compile(r"\s*")
_BLOCK_SCALAR = re.compile(r"([|>])\S*(.*\n)(?: *\n)*( +)")
# Text that no version of YAML takes for anything else, even between brackets.
_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off|y|n)\Z)[^\W\d][\w ./()'@+-]*(?<! )")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def inline(value: Any, quote: str = "") -> str:
    """A value as YAML on one line. Text keeps the given quotes if it can."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{inline(key)}: {inline(item)}' for key, item in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str) and quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, str) and quote != '"' and _PLAIN.fullmatch(value):
        return value
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", scalar_text(value))


class _Member(NamedTuple):
    start: int
    """Where its key or dash is."""
    lead: int | None
    """The offset after its colon or dash, in block style."""
    node: Node


def _after(pattern: re.Pattern[str], text: str, offset: int) -> int:
    return found.end() if (found := pattern.match(text, offset)) else offset


class YamlEditor:
    """Edits one document, from top to bottom."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.anchors: dict[str | None, Any] = {}
        """The value that each anchor so far will have."""

    def edits(self, node: Node, change: Change, lead: int | None = None) -> Iterator[Edit]:
        old, new = change.old, change.new
        if node.style == "*":
            if node.anchor not in self.anchors or not is_same(self.anchors[node.anchor], new):
                yield Edit(node.start, node.end, inline(new))
            return
        if change.is_empty and not (node.is_linked and isinstance(old, dict | list)):
            pass
        elif isinstance(old, dict) and isinstance(new, dict) and node.style != "pair":
            yield from self.mapping(node, change, lead)
        elif isinstance(old, list) and isinstance(new, list):
            yield from self.sequence(node, change, lead)
        else:
            yield from self.replaced(node, new, lead)
        if node.anchor:
            self.anchors[node.anchor] = new

    def sequence(self, node: Node, change: Change, lead: int | None) -> Iterator[Edit]:
        kept = change.survivors()
        if not kept and (change.old or change.new):
            yield from self.replaced(node, change.new, lead)
            return
        members, end = [], node.start
        for child in node.children:
            if node.style == "block":
                dash = _after(_TO_DASH, self.text, end)
                members.append(_Member(dash - 1, dash, child))
            else:
                members.append(_Member(child.start, None, child))
            end = child.end
        changed = change.differences(kept)
        for old, new in kept.items():
            if members[old].node.is_linked or old in changed:
                yield from self.edits(members[old].node, change.inside(old, new), members[old].lead)
        mark = "- " if node.style == "block" else ""
        added = {at: [mark + inline(item) for item in items] for at, items in additions(kept, change.new).items()}
        yield from self.regrouped(node, members, kept, added)

    def mapping(self, node: Node, change: Change, lead: int | None) -> Iterator[Edit]:
        keys, values = node.children[::2], node.children[1::2]
        members = [
            _Member(key.start, _after(_TO_COLON, self.text, key.end) if node.style == "block" else None, value)
            for key, value in zip(keys, values, strict=True)
        ]
        kept, own, inherited = set(), set(), {}
        changed = change.differences({key: key for key in change.old if key in change.new})
        for position, (key, member) in enumerate(zip(keys, members, strict=True)):
            if key.text == "<<" and not key.style:
                merged = self.merged(member.node)
                if merged is not None and merged.keys() <= change.new.keys():
                    kept.add(position)
                    inherited = merged
            elif key.text in change.new:
                kept.add(position)
                own.add(key.text)
                if member.node.is_linked or key.text in changed:
                    yield from self.edits(member.node, change.inside(key.text, key.text), member.lead)
        if not kept:
            yield from self.replaced(node, change.new, lead) if members or change.new else ()
            return
        fields = [
            f"{inline(key)}: {inline(value)}"
            for key, value in change.new.items()
            if key not in own and not (key in inherited and is_same(inherited[key], value))
        ]
        yield from self.regrouped(node, members, kept, {max(kept): fields} if fields else {})

    def merged(self, node: Node) -> dict[str, Any] | None:
        """What `<<: *defaults` will bring, or `None` if it is not aliases that will still give mappings."""
        merged: dict[str, Any] = {}
        for source in [node] if node.style == "*" else node.children:
            if source.style != "*" or not isinstance(value := self.anchors.get(source.anchor), dict):
                return None
            merged = value | merged
        return merged

    def regrouped(
        self, node: Node, members: list[_Member], kept: Collection[int], added: Mapping[int, list[str]]
    ) -> Iterator[Edit]:
        if len(kept) == len(members) and not added:
            return
        text, first = self.text, min(kept)
        if node.style == "flow":
            yield from regrouped(text, [(each.start, each.node.end) for each in members], kept, added, ", ")
            return
        indent = " " * (members[0].start - line_start(text, members[0].start))
        for position, lines in added.items():
            if position < first:
                yield Edit(members[first].start, members[first].start, "".join(f"{line}\n{indent}" for line in lines))
            else:
                end = next_line(text, members[position].node.end)
                yield Edit(end, end, "".join(f"{indent}{line}\n" for line in lines))
        follows_dash = indent_before(text, members[0].start) is None
        for position, member in enumerate(members):
            if position in kept:
                continue
            end = next_line(text, member.node.end)
            if follows_dash and position < first:
                yield Edit(member.start, _after(_SPACE, text, end))
            else:
                yield Edit(line_start(text, member.start), end)

    def replaced(self, node: Node, value: Any, lead: int | None) -> Iterator[Edit]:
        """The whole of a node, but for its anchor."""
        text, anchor = self.text, f"&{node.anchor} " if node.anchor else ""
        start = min(_after(_TO_CONTENT, text, node.start), node.end)
        if node.style == "block" and lead is not None and indent_before(text, start) is not None:
            # The value moves up beside its key: under it, `[]` would need more indentation than a dash does.
            yield Edit(lead, _after(_PROPERTIES, text, lead), f" {anchor}{inline(value)}")
            yield Edit(line_start(text, start), next_line(text, node.end))
        elif node.style in ("|", ">") and (block := _BLOCK_SCALAR.match(text, start, node.end)):
            comment, indent = block[2], block[3]
            lines = value.removesuffix("\n").split("\n") if isinstance(value, str) else [""]
            if lines[0][:1].strip() and lines[-1].strip() and "".join(lines).isprintable():
                mark = (block[1] if len(lines) == 1 else "|") + ("" if value.endswith("\n") else "-")
                body = "\n".join(line and indent + line for line in lines)
                yield Edit(start, next_line(text, node.end) - 1, mark + comment + body)
            else:
                yield Edit(node.start, next_line(text, node.end) - 1, anchor + inline(value) + comment.rstrip("\n"))
        else:
            space = " " if node.start == node.end and text[node.start - 1] != " " else ""
            yield Edit(node.start, node.end, space + anchor + inline(value, node.style))
