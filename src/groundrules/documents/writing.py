"""Writing values back to files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import yaml

from groundrules.documents.plain import plain
from groundrules.documents.values import to_json


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """Write a file whole or not at all: the old one stays until the new one is complete."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise OSError(0, "not a regular file", os.fspath(path))
    if not target.parent.is_dir():
        raise OSError(0, "its folder does not exist", os.fspath(path))
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="\n") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


class _Dumper(yaml.SafeDumper):
    """Quotes what YAML 1.2 would read as a number, too: PyYAML knows only 1.1, where `1e3` is text."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else "'" if data[:1] in tuple("+-.0123456789") else None
        # PyYAML would write these as line breaks, which a reader does not give back as they were.
        style = '"' if set(data) & set("\x85\u2028\u2029") else style
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def serialized(value: Any, format: str) -> str:
    """A value as the text of a `json`, `jsonl` or `yaml` file."""
    if format == "yaml":
        return yaml.dump(plain(value), Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    return to_json(plain(value), indent=None if format == "jsonl" else 2) + "\n"
