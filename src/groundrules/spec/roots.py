"""Where packs live, and the rule that a pack reads nothing outside its root."""

import os
from dataclasses import dataclass
from pathlib import Path

from groundrules.documents.document import MB, read_source
from groundrules.errors import Fault, Source, Span, suggest

MAX_PACK_BYTES = 16 * MB

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the built-in packs inside the package; a checkout keeps them at its top.
BUILT_IN_ROOT = _PACKAGE / "built_in" if (_PACKAGE / "built_in").is_dir() else _PACKAGE.parent.parent


def built_in_names() -> list[str]:
    return sorted(path.stem for path in (BUILT_IN_ROOT / "rules").glob("*.yaml"))


def built_in_path(name: str) -> Path:
    return BUILT_IN_ROOT / "rules" / f"{name}.yaml"


def packs_in(project: str | os.PathLike[str]) -> list[Path]:
    return sorted(path for path in Path(project, "rules").glob("*") if path.suffix in (".yaml", ".yml"))


def find_pack(name: str | os.PathLike[str]) -> Path:
    """The file of a built-in pack, a project's only pack, or the path itself."""
    if isinstance(name, str) and name in built_in_names():
        return built_in_path(name)
    if len(own := packs_in(name)) == 1:
        return own[0]
    if not os.path.isfile(name):
        help = "give the path of a pack's YAML file" if os.path.isdir(name) else None
        is_name = os.fspath(name).isidentifier()
        help = help or (suggest(os.fspath(name), built_in_names()) if is_name else None)
        raise Fault(f"no built-in pack or file is named `{os.fspath(name)}`", help=help)
    return Path(name)


def root_of(pack: Path) -> Path:
    """The folder that holds a pack's `rules/`, or for a lone file its own folder."""
    in_rules = Path(os.path.abspath(pack)).parent.name == "rules"
    return Path(os.path.normpath(pack.parent / "..")) if in_rules else pack.parent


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
