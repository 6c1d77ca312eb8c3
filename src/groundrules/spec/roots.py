"""Where packs live."""

import os
from pathlib import Path

from groundrules.errors import Fault, suggest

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
