"""What every writer does."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from groundrules.cli.output.blocks import Block

# A CI runner obeys `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere in one.
_COMMAND = re.compile(r"(^[^\S\n]*(?=::.*::)|##(?:vso)?(?=\[))(.)", re.MULTILINE)


class Writer:
    """Turns results into one format. A verb gives each result both as JSON data and as blocks, for it to choose."""

    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        """One result, perhaps in another process. `data` is `None` for what only people need."""
        raise NotImplementedError

    def whole(self, pieces: Iterable[str], says: Mapping[str, str | None]) -> Iterator[str]:
        """Rendered results, with whatever the format puts round them. `says` has each rule's sentence."""
        return iter(pieces)

    def write(self, data: Any, blocks: Iterable[Block] = ()) -> None:
        """Print one result, in a format that puts nothing round them."""
        emit([self.render(data, blocks)])


def emit(pieces: Iterable[str]) -> None:
    """Print what a writer made, as it comes."""
    for piece in pieces:
        sys.stdout.write(piece)
        sys.stdout.flush()


def without_commands(text: str, escape: str = "\\x{:02x}") -> str:
    """Text that a CI runner will not obey. `escape` is how the format spells a character by its number."""
    if "::" not in text and "#" not in text:
        return text
    return _COMMAND.sub(lambda match: match[1] + escape.format(ord(match[2])), text)


def in_project(file: str) -> str:
    """A file's name as CI wants it: from the working folder, if it is under that."""
    if os.path.isabs(file) and Path(file).is_relative_to(Path.cwd()):
        return str(Path(file).relative_to(Path.cwd()))
    return file
