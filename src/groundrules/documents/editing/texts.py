"""The edits to a whole file, for each format that is not edited a line at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from groundrules.documents.document import Document, Shape, wants_array
from groundrules.documents.editing.changes import Change, Edit, additions, line_start, next_line
from groundrules.documents.editing.csv import csv_edits
from groundrules.documents.editing.json import json_edits
from groundrules.documents.editing.outline import outlines
from groundrules.documents.editing.yaml import YamlEditor, inline
from groundrules.documents.json import JsonLocator, scan
from groundrules.documents.values import Path


class Repaired(NamedTuple):
    document: Document
    change: Change

    def offset(self, path: Path = ()) -> int:
        span = self.document.locate(path)
        return span.start if span else 0


Editor = Callable[[str, Sequence[Repaired], Shape], Iterator[Edit]]
"""Takes a file's text, which ends in a line end, with each of its artifacts and their shape."""


def edit_json(text: str, artifacts: Sequence[Repaired], shape: Shape) -> Iterator[Edit]:
    [(document, change)] = artifacts
    yield from json_edits(text, change, document.locate.members if isinstance(document.locate, JsonLocator) else None)


def edit_yaml(text: str, artifacts: Sequence[Repaired], shape: Shape) -> Iterator[Edit]:
    if (edits := _scalar_edits(text, artifacts)) is not None:
        yield from edits
        return
    documents = list(outlines(text))
    # A document with nothing in it, as after a last `---`, is no artifact.
    roots = [(position, root) for position, (_, root) in enumerate(documents) if root.end > root.start]
    if len(roots) == len(artifacts):
        for (_, root), (_, change) in zip(roots, artifacts, strict=True):
            if not change.is_empty:
                yield from YamlEditor(text).edits(root, change)
        return
    # The documents are the items of one list.
    change = artifacts[0].change
    kept, starts = change.survivors(), [*(start for start, _ in documents), len(text)]
    added = additions(kept, change.new)
    yield Edit(starts[0], starts[0], "".join(f"{inline(item)}\n---\n" for item in added.get(-1, ())))
    for old, (position, root) in enumerate(roots):
        start, end = starts[position : position + 2]
        if old not in kept:
            yield Edit(start, end)
            continue
        yield from YamlEditor(text).edits(root, change.inside(old, kept[old]))
        yield Edit(end, end, "".join(f"---\n{inline(item)}\n" for item in added.get(old, ())))


def _scalar_edits(text: str, artifacts: Sequence[Repaired]) -> list[Edit] | None:
    """Most fixes only set ordinary scalars. The reader knows where those are, which saves parsing the text again."""
    if "&" in text and "*" in text:
        return None  # An alias may repeat one.
    edits = []
    for document, change in artifacts:
        if (scalars := [] if change.is_empty else change.scalars_set()) is None:
            return None
        for path, value in scalars:
            if not (span := document.locate(path)) or not span.text or span.text[0] in "&!|>":
                return None
            edits.append(Edit(span.start, span.end, inline(value, span.text[0])))
    return edits


def edit_csv(text: str, artifacts: Sequence[Repaired], shape: Shape) -> Iterator[Edit]:
    if not wants_array(shape):
        yield from csv_edits(
            text, shape, {each.offset(): each.change for each in artifacts if not each.change.is_empty}, {}
        )
        return
    [table] = artifacts
    change, kept = table.change, table.change.survivors()
    rows = {**change.differences(kept), **{old: None for old in range(len(change.old)) if old not in kept}}
    changed = {table.offset((old,)): row for old, row in rows.items()}
    added = {table.offset((old,)) if old >= 0 else -1: new for old, new in additions(kept, change.new).items()}
    yield from csv_edits(text, shape.item, changed, added)


def edit_text(text: str, artifacts: Sequence[Repaired], shape: Shape) -> Iterator[Edit]:
    """A text that is one string, or a string a line."""
    [artifact] = artifacts
    change = artifact.change
    if not isinstance(change.old, list) or not isinstance(change.new, list):
        yield Edit(0, len(text) - 1, str(change.new))
        return
    kept = change.survivors()
    added = additions(kept, change.new)
    yield Edit(0, 0, "".join(f"{line}\n" for line in added.get(-1, ())))
    for old in range(len(change.old)):
        start = artifact.offset((old,))
        end = start + len(change.old[old])
        after = next_line(text, end)
        yield Edit(start, end, str(change.new[kept[old]])) if old in kept else Edit(line_start(text, start), after)
        yield Edit(after, after, "".join(f"{line}\n" for line in added.get(old, ())))


def edit_reply(text: str, artifacts: Sequence[Repaired], shape: Shape) -> Iterator[Edit]:
    """The JSON value among a model's words."""
    [artifact] = artifacts
    start = artifact.offset()
    for edit in json_edits(text[start : scan(text, start)[1]], artifact.change):
        yield Edit(start + edit.start, start + edit.end, edit.text)
