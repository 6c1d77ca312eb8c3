"""The texts that a pack's examples gave when they were last approved."""

from pathlib import Path

from groundrules.documents.confined import File
from groundrules.documents.plain import plain
from groundrules.documents.writing import replacing, serialized
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, PackError
from groundrules.spec.roots import root_of

_HEAD = "# Written by `groundrules test --update`.\n"


class Snapshots:
    """`snapshots/NAME.yaml` in a pack's root: a text for each example, by its id."""

    def __init__(self, pack_file: Path) -> None:
        root = root_of(pack_file)
        self.path = root / "snapshots" / f"{pack_file.stem}.yaml"
        self.exists = self.path.exists()
        if not self.path.resolve().is_relative_to(root.resolve()):
            raise Fault(f"`{self.path}` leads outside the pack's root")
        self.texts = _read(File(self.path, root)) if self.exists else {}

    def write(self, texts: dict[str, str]) -> None:
        if texts != self.texts:
            self.path.parent.mkdir(exist_ok=True)
            with replacing(self.path) as stream:
                stream.write(_HEAD + serialized({"format": 1, "snapshots": dict(sorted(texts.items()))}, "yaml"))


def _read(file: File) -> dict[str, str]:
    source, faults = file.read(), list[Fault]()
    content = load_yaml(source, faults)
    if faults:
        raise PackError(faults)
    match plain(content):
        case {"format": 1, "snapshots": dict(texts)} if all(isinstance(text, str) for text in texts.values()):
            return texts
    raise Fault("this is not a snapshot file of format 1", source.span(1), "remove it, and run `test --update`")
