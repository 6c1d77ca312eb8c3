"""Where the schema that a URI stands for may be, since nothing is fetched."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path as FilePath
from urllib.parse import unquote

from groundrules.documents.confined import File
from groundrules.documents.plain import plain
from groundrules.errors import Fault
from groundrules.schemas.drafts import DRAFT_4
from groundrules.schemas.resources import Part, Resource

SUFFIXES = (".json", ".yaml", ".yml")
_VALUE = r"""["']?\s*+:[\s"'>|-]*+([^\s"'#,}]*+)"""
"""What follows a key in JSON or YAML, up to any `#`."""


class Identifiers:
    """Which files may have an `$id`. Each folder is read once, and no file is parsed."""

    def __init__(self) -> None:
        self.folders: dict[tuple[FilePath, bool], dict[str, list[File]]] = {}

    def files_with(self, uri: str, referrer: Part) -> list[File]:
        if not (file := _confined(referrer.resource)):
            return []
        if (key := (file.root / file.folder, referrer.draft is DRAFT_4)) not in self.folders:
            self.folders[key] = _by_last_step(file, is_draft_4=key[1])
        return self.folders[key].get(_last_step(uri), [])


def _by_last_step(referrer: File, *, is_draft_4: bool) -> dict[str, list[File]]:
    """All under a `schemas/`. Any other folder may hold a whole project, so only the files directly in it count."""
    top, found = referrer.root / referrer.folder, dict[str, list[File]]()
    for file in _permitted(referrer, sorted(top.rglob("*") if top.name == "schemas" else top.glob("*"))):
        # A file that cannot be read is no fault, as long as nothing refers to it.
        with suppress(Fault):
            text = file.read().text
            keyword = "id" if is_draft_4 or "draft-04" in text else r"\$id"
            for step in set(map(_last_step, re.findall(keyword + _VALUE, text))):
                found.setdefault(step, []).append(file)
    return found


def _last_step(uri: str) -> str:
    return re.split("[/:]", uri)[-1]


def files_named_like(uri: str, referrer: Resource) -> Iterator[File]:
    """The files whose path is an ending of a URL, the longest first."""
    if (file := _confined(referrer)) and uri.startswith(("http://", "https://")):
        steps, top = unquote(uri).split("/")[2:], file.root / file.folder
        folders = [top] if referrer.is_inline else [file.path.parent, top]
        endings = ["/".join(steps[start:]) for start in range(len(steps))]
        yield from _permitted(file, [folder / ending for ending in endings for folder in folders])


def _confined(referrer: Resource) -> File | None:
    return referrer.file.confined_to("schemas") if referrer.file and referrer.is_inline else referrer.file


def _permitted(referrer: File, paths: list[FilePath]) -> Iterator[File]:
    for path in paths:
        if path.suffix.lower() in SUFFIXES:
            with suppress(Fault):
                yield referrer.neighbour(path.parent, path.name, None)


def metaschema(uri: str) -> Part | None:
    """A schema may say that a field holds a schema, by the address of a draft."""
    if not re.match(r"https?://json-schema\.org/", uri):
        return None
    from jsonschema_specifications import REGISTRY

    for address in uri.replace("http:", "https:"), uri.replace("https:", "http:"):
        if address in REGISTRY:
            return Resource("schema", plain(REGISTRY.contents(address)), lambda _: None).root
    return None
