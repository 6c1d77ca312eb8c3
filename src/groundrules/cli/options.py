"""The options and arguments that verbs share, and what they lead to."""

import os
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import click

from groundrules.cli import user_functions
from groundrules.documents.document import Document, Shape
from groundrules.documents.extraction import read_as_input, with_name
from groundrules.documents.files import FORMATS, STDIN, files_in, format_of, read_file
from groundrules.documents.values import dotted
from groundrules.engine.language.slots import InputsRow, Slot
from groundrules.engine.language.types import Type
from groundrules.engine.program.build import EntryName
from groundrules.errors import Fault, PackError, shortened, suggest
from groundrules.pack import Pack, load_from
from groundrules.spec.model import SEVERITIES
from groundrules.spec.params import Typed
from groundrules.spec.roots import built_in_names, packs_in, packs_under

F = TypeVar("F", bound=Callable[..., Any])

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)
FILE_OR_FOLDER = click.Path(exists=True, allow_dash=True)


def _assignments(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for assignment in given:
        name, equals, value = assignment.partition("=")
        if not equals or name in values:
            raise click.BadParameter(f"`{name}` is given twice" if equals else f"expected {option.metavar}")
        values[name] = value
    return values


params = click.option(
    "-p", "--param", "params", multiple=True, metavar="NAME=VALUE", callback=_assignments, help="Set a param."
)
inputs = click.option(
    "-i", "--input", "inputs", multiple=True, metavar="NAME=FILE", callback=_assignments, help="Give an input."
)
read_as = click.option(
    "--as", "read_as", type=click.Choice(list(FORMATS)), help="What FILE or standard input is, whatever its name."
)
records_as = click.option(
    "--as", "read_as", type=click.Choice(list(FORMATS)), help="What RECORDS is, whatever its name."
)
jobs = click.option("-j", "--jobs", type=click.IntRange(1, 256), default=1, help="Work in this many processes.")


fail_on = click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES),
    default="error",
    callback=lambda ctx, option, mildest: set(SEVERITIES[: SEVERITIES.index(mildest) + 1]),
    help="The mildest severity that fails.",
)


def each_file(names: Iterable[str]) -> tuple[str, ...]:
    """A folder stands for its files."""
    files = []
    for name in names:
        if not (found := files_in(name)):
            raise Fault(f"the folder `{name}` has no files")
        files += found
    return tuple(files)


def files(metavar: str = "FILE...") -> Callable[[F], F]:
    """The argument that names files or folders. In brackets, it may be left out."""
    return click.argument(
        "files",
        metavar=metavar,
        nargs=-1,
        required=not metavar.startswith("["),
        type=FILE_OR_FOLDER,
        callback=lambda ctx, argument, names: each_file(names),
    )


recursive = click.option("-r", "--recursive", is_flag=True, help="Take every pack under a folder, however deep.")


def each_pack(names: tuple[str, ...], *, is_recursive: bool) -> list[str]:
    """A folder stands for the packs in its `rules/`. One that has none there stands for every pack under it."""

    def packs_of(folder: str) -> list[Path]:
        return (not is_recursive and packs_in(folder)) or packs_under(folder)

    own = {name: [str(path) for path in packs_of(name)] for name in names if name not in built_in_names()}
    return [each for name in names for each in own.get(name) or [name]]


def extension(built_in: str) -> Callable[[F], F]:
    """`--pack`, for `load_extension`."""
    return click.option("--pack", "name", metavar="PACK", default=built_in, help=f"A pack that extends `{built_in}`.")


def formats(*others: str) -> Callable[[F], F]:
    choice = click.Choice(["text", "json", *others])
    return click.option("--format", type=choice, default="text", help="`json` prints one object a line.")


def load_pack(name: str, params: Mapping[str, str], *, will_render: bool = True, only: EntryName | None = None) -> Pack:
    typed = {key: Typed(value) for key, value in params.items()}
    return load_from(name, typed, user_functions.given(), will_render=will_render, only=only)


def load_extension(name: str, built_in: str, params: Mapping[str, str], *, will_render: bool = True) -> Pack:
    """A built-in pack that Python relies on, or a pack that extends it."""
    pack = load_pack(name, params, will_render=will_render)
    if built_in not in (pack.name, *pack.content.lineage):
        raise Fault(f"`{pack.name}` does not extend `{built_in}`")
    return pack


def split_target(target: str) -> tuple[str, str]:
    """The two halves of `PACK:NAME`. A colon inside a path does not count."""
    path, colon, name = target.rpartition(":")
    return (path, name) if colon and "/" not in name and "\\" not in name else (target, "")


def load_entry(target: str, section: str, params: Mapping[str, str]) -> tuple[Pack, Any]:
    """The pack and the entry that `PACK:NAME` names. The name may be left out if there is only one."""
    path, name = split_target(target)
    pack = load_pack(path, params, will_render=section == "prompts", only=(section, name))
    entries = getattr(pack, section)
    if not name and len(entries) == 1:
        [name] = entries
    if name not in entries:
        noun = section.removesuffix("s")
        message = f"`{pack.name}` has no {noun} `{name}`" if name else f"name a {noun}: `{path}:NAME`"
        raise Fault(message, help=suggest(name, entries) or f"it has no {section}")
    return pack, entries[name]


def revision(pack: Pack) -> dict[str, str]:
    """What every JSON result says of the pack that gave it."""
    return {"pack": pack.name, "version": pack.version, "digest": pack.digest}


def inputs_shape(slots: Mapping[str, Slot]) -> Type:
    """The shape of an object that holds inputs by name."""
    return Type(InputsRow(slots).members)


def file_format(read_as: str | None, inputs: Mapping[str, str]) -> str | None:
    """The format that `--as` gives to FILE. While an input comes from standard input, it speaks of that instead."""
    return None if STDIN in inputs.values() else read_as


def read_one(file: str, shape: Shape, format: str | None = None, *, replies: bool = True) -> Document:
    """A file that must hold one readable value."""
    document, *others = islice(read_file(file, shape, format, replies=replies), 2)
    if document.faults:
        raise PackError(document.faults)
    if others:
        raise Fault(f"`{file}` holds more than one value, and one is needed", others[0].locate(()))
    return document


def read_stdin_once(*files: str | None) -> None:
    if files.count(STDIN) > 1:
        raise Fault("standard input can be read only once")


def read_inputs(
    files: Mapping[str, str], slots: Mapping[str, Slot], *others: str | None, read_as: str | None = None
) -> dict[str, Any]:
    """The valid values of `-i NAME=FILE`. `others` are the files that the verb itself reads.

    `read_as` is the format of standard input or, if the verb reads no file itself, of each input whose name gives none.
    """
    read_stdin_once(*files.values(), *others)
    values = {}
    for name, file in files.items():
        if name not in slots:
            raise Fault(f"there is no input `{name}`", help=suggest(name, slots) or "none is needed")
        is_meant = file == STDIN or not (any(others) or STDIN in files.values() or format_of(file))
        values[name] = read_input(file, slots[name], read_as if is_meant else None)
    return values


def with_file_names(values: Mapping[str, Any], files: Mapping[str, str], slots: Mapping[str, Slot]) -> dict[str, Any]:
    """For a check, a lone text file is a record with a name. A prompt gets bare text: journals know it by its words."""
    return {name: with_name(value, files[name], slots[name].given_type) for name, value in values.items()}


def read_input(file: str, slot: Slot, format: str | None = None) -> Any:
    if file != STDIN and not os.path.exists(file):
        help = f"to give the value itself, pipe it in: `echo VALUE | groundrules … -i {slot.name}=-`"
        raise Fault(f"there is no file `{shortened(file, 200)}` for the input `{slot.name}`", help=help)
    if (document := read_as_input(file, slot.given_type, format)) is None:
        if file != STDIN and os.path.isdir(file):
            help = "name one file; a folder can give only a list of records, each with a `text`"
            raise Fault(f"`{file}` is a folder, and the input `{slot.name}` is read from one file", help=help)
        document = read_one(file, slot.given_type, format)
    if problems := slot.schema.problems(document.value):
        raise PackError(
            Fault(f"`{dotted((slot.name, *path))}`: {message}", document.locate(path))
            for path, _, message, _ in problems[:20]
        )
    return document.value
