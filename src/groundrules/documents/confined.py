"""The files of a pack, and the rule that it reads each kind of file from one folder of its root."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from groundrules.documents.document import MB, read_source
from groundrules.errors import Fault, Source, Span, suggest

MAX_PACK_BYTES = 16 * MB


@dataclass(frozen=True)
class File:
    """A file of a pack. Whatever it refers to is inside the root, and inside the root's `folder` if it has one."""

    path: Path
    root: Path
    folder: str = ""

    def neighbour(self, start: Path, name: str, span: Span | None) -> "File":
        """The file that `name` leads to from the folder `start`. It has the same bounds as this one."""
        path = Path(os.path.normpath(start / name))
        # The folder's own name is not resolved, or a link called `templates` could stand for the whole root.
        if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(self.root.resolve() / self.folder):
            bound = f"`{self.folder}/`" if self.folder else "root"
            help = f"keep the file itself, and not a link to it, under `{self.root / self.folder}`"
            raise Fault(f"`{name}` is outside the pack's {bound}", span, help)
        if not os.path.isfile(path):
            nearby = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
            raise Fault(f"the file `{path}` does not exist", span, suggest(path.name, nearby))
        return replace(self, path=path)

    def confined_to(self, folder: str) -> "File":
        """This file, able to refer only to what is in one folder of the root."""
        return replace(self, folder=folder)

    def under(self, folder: str, name: str, span: Span | None) -> "File":
        """A file in one folder of the root, such as `schemas`. What it refers to in turn stays in that folder."""
        return self.confined_to(folder).neighbour(self.root / folder, name.removeprefix(f"{folder}/"), span)

    def read(self) -> Source:
        try:
            with self.path.open("rb") as stream:
                return read_source(stream, str(self.path), MAX_PACK_BYTES)
        except OSError as error:
            raise Fault(f"cannot read `{self.path}`: {error.strerror}") from None


class Files:
    """The files that one load has read, so that a place in any of them leads back to its root."""

    def __init__(self) -> None:
        self.by_name: dict[str, File] = {}

    def read(self, file: File) -> Source:
        source = file.read()
        self.by_name[source.name] = file
        return source

    def holding(self, span: Span | None) -> File:
        assert span is not None
        return self.by_name[span.source.name]
