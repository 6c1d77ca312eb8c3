"""Packs as git has them at some revision."""

import os
import subprocess
from pathlib import Path, PurePosixPath

from groundrules.documents.confined import MAX_PACK_BYTES
from groundrules.errors import Fault
from groundrules.spec.roots import built_in_names, find_pack, packs_in, root_of

_PACK_FOLDERS = ("rules", "schemas", "templates")


def committed_packs(name: str, revision: str, folder: Path) -> dict[Path, tuple[Path | None, Path | None]]:
    """For a pack, or each one of a project: its copy in `folder` as it was committed, and its file today."""
    if name not in built_in_names() and os.path.isdir(name):
        project = Path(name) if Path(name, "rules").is_dir() else root_of(Path(name, "pack.yaml"))
        _export(project, revision, folder, None)
        copies = {project / copy.relative_to(folder): copy for copy in packs_in(folder)}
        today = packs_in(project)
        if not copies:
            raise Fault(f"`{name}` has no pack in git at `{revision}`", help="a project keeps its packs in `rules/`")
        return {file: (copies.get(file), file if file in today else None) for file in sorted({*today, *copies})}
    pack = find_pack(name)
    _export(root_of(pack), revision, folder, pack.name)
    if not (copy := folder / os.path.relpath(pack, root_of(pack))).is_file():
        raise Fault(f"`{pack}` is not in git at `{revision}`")
    return {pack: (copy, pack)}


def _export(root: Path, revision: str, folder: Path, pack: str | None) -> None:
    """Write the files that a pack can read into a folder. Its own file may have any name."""
    commit = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    for entry in filter(None, _git(root, "ls-tree", "-r", "-l", "-z", commit).split(b"\0")):
        details, _, name = entry.partition(b"\t")
        (mode, kind, blob, size), path = details.decode().split(), PurePosixPath(os.fsdecode(name))
        is_wanted = path.parts[0] in _PACK_FOLDERS or path.suffix in (".yaml", ".yml") or path.name == pack
        if is_wanted and kind == "blob" and int(size) <= MAX_PACK_BYTES and _is_inside(folder / path, folder):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            content = _git(root, "cat-file", "blob", blob)
            if mode == "120000":
                (folder / path).symlink_to(os.fsdecode(content))
            else:
                (folder / path).write_bytes(content)


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _git(folder: Path, *arguments: str) -> bytes:
    done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, check=False)
    if done.returncode:
        raise Fault(f"git cannot read that revision: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
