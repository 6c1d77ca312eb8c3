"""The files of a pack, and the rule that it reads nothing outside its root."""

import os
from dataclasses import dataclass
from pathlib import Path

from groundrules.documents.document import MB, read_source
from groundrules.errors import Fault, Source, Span, suggest

MAX_PACK_BYTES = 16 * MB


@dataclass(frozen=True)
class File:
    """A file of a pack, and the root that bounds whatever it refers to."""

    path: Path
    root: Path

    def neighbour(self, folder: Path, name: str, span: Span | None) -> "File":
        """The file that `name` leads to from a folder, if it exists inside the same root."""
        path = Path(os.path.normpath(folder / name))
        if "\0" in name or not Path(os.path.realpath(path)).is_relative_to(self.root.resolve()):
            raise Fault(f"`{name}` is outside the pack's root", span, f"keep it under `{self.root}`")
        if not os.path.isfile(path):
            nearby = sorted(os.listdir(path.parent)) if os.path.isdir(path.parent) else []
            raise Fault(f"the file `{path}` does not exist", span, suggest(path.name, nearby))
        return File(path, self.root)

    def under(self, folder: str, name: str, span: Span | None) -> "File":
        """A file under the root's `schemas/` or `templates/`."""
        return self.neighbour(self.root / folder, name.removeprefix(f"{folder}/"), span)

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
