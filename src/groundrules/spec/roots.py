"""Where packs live."""

import os
import re
from contextlib import suppress
from pathlib import Path

from groundrules.documents.built_in import BUILT_IN_ROOT
from groundrules.documents.confined import File
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, suggest
from groundrules.spec.params import param_files

# These tell a pack from another tool's YAML even when it cannot be parsed. JSON indents its keys.
_NAMES_ITSELF = re.compile(r"""^(?:\{.*|[ \t]+(?="))?["']?\bpack["']?\s*:""", re.MULTILINE)
_HAS_FORMAT = re.compile(r"""^(?:\{.*|[ \t]+(?="))?["']?\bformat["']?\s*:\s*\d""", re.MULTILINE)
_INSTALLED = ("node_modules", "site-packages")


def built_in_names() -> list[str]:
    return sorted(path.stem for path in (BUILT_IN_ROOT / "rules").glob("*.yaml"))


def built_in_path(name: str) -> Path:
    return BUILT_IN_ROOT / "rules" / f"{name}.yaml"


def packs_in(project: str | os.PathLike[str]) -> list[Path]:
    """The YAML files in a project's `rules/`, but for those that hold a param of another."""
    files = sorted(path for path in Path(project, "rules").glob("*") if path.suffix in (".yaml", ".yml"))
    of_params: set[Path] = set()
    for path in files if len(files) > 1 else ():
        # What is wrong with a file is reported when it is loaded.
        with suppress(Fault):
            names = param_files(load_yaml(File(path, path.parent).read(), [])).values()
            of_params.update(path.parent / name.removeprefix("rules/") for name in names)
    return [path for path in files if path not in of_params]


def packs_under(top: str) -> list[Path]:
    """The packs of a project and of every folder in it, but for hidden folders and installed packages."""
    found = set(packs_in(top))
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in _INSTALLED]
        if Path(folder).name == "rules":
            files = packs_in(Path(folder).parent)
        else:
            files = [Path(folder, name) for name in names if name.endswith((".yaml", ".yml"))]
        found.update(filter(_is_pack, files))
    return sorted(found)


def _is_pack(path: Path) -> bool:
    try:
        text = File(path, path.parent).read().text
    except Fault:
        # Loading it will say why it cannot be read.
        return path.parent.name == "rules"
    signs = _NAMES_ITSELF.search(text), _HAS_FORMAT.search(text)
    return any(signs) if path.parent.name == "rules" else all(signs)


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
