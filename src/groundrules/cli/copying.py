"""What `check --fix` and `decide --out` share: each writes a copy of the file that it reads."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from groundrules.documents.files import STDIN, files_in, open_file
from groundrules.errors import Fault
from groundrules.pack import Pack


class PartlyUnread(Exception):
    """A copy would lose what could not be read."""


def is_same_file(one: str, other: str) -> bool:
    return os.path.exists(one) and os.path.exists(other) and os.path.samefile(one, other)


def files_read(pack: Pack, inputs: Mapping[str, str]) -> dict[str, str]:
    """The files of a pack and of its inputs, each with what it is."""
    roles = dict.fromkeys(map(str, pack.content.files), "a file of the pack")
    return roles | {file: f"the input `{name}`" for name, path in inputs.items() for file in files_in(path)}


def refuse_to_replace(option: str, out: str, roles: Mapping[str, str]) -> None:
    for file, role in roles.items():
        if file != STDIN and is_same_file(file, out):
            raise Fault(f"`{option}` would write over `{out}`, which is {role}", help="give it another name")


@contextmanager
def saved_if_piped(name: str) -> Iterator[str]:
    """The path of a file with the same bytes, since a pipe can be read only once."""
    if name != STDIN and os.path.isfile(name):
        yield name
        return
    with TemporaryDirectory() as folder:
        with open_file(name) as pipe, open(path := os.path.join(folder, "piped"), "wb") as saved:
            shutil.copyfileobj(pipe, saved)
        yield path
