"""`--functions MODULE`, which every verb takes."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from groundrules.errors import Fault

_KEY = "groundrules.functions"


def add_option(command: click.Command) -> click.Command:
    """For a verb that has verbs of its own, each of those."""
    if isinstance(command, click.Group):
        for inner in command.commands.values():
            add_option(inner)
    elif all(option.name != "functions" for option in command.params):
        help = "A Python file or module whose functions expressions may call. Its code is run."
        command.params.append(
            click.Option(["--functions"], metavar="MODULE", expose_value=False, callback=_remember, help=help)
        )
    return command


def given() -> dict[str, Callable[..., Any]]:
    """The functions that the running command was given."""
    return dict(click.get_current_context().meta.get(_KEY, {}))


def _remember(ctx: click.Context, option: click.Parameter, name: str | None) -> None:
    if name is None:
        return
    module = _imported(name)
    own = [key for key, value in vars(module).items() if inspect.getmodule(value) is module and key[0] != "_"]
    members = {key: getattr(module, key) for key in getattr(module, "__all__", own)}
    ctx.meta[_KEY] = {key: value for key, value in members.items() if callable(value)}
    if not ctx.meta[_KEY]:
        raise Fault(f"`{name}` defines no function", help="list those that it imports in its `__all__`")


def _imported(name: str) -> ModuleType:
    """It is imported by name, from `sys.path`, so that a worker process can find its functions too."""
    file = Path(name).resolve() if name.endswith(".py") else None
    if file and not file.is_file():
        raise Fault(f"the file `{name}` does not exist")
    # At the end, so that a file of the user's cannot take the place of a library that is imported later.
    sys.path.append(str(file.parent if file else Path.cwd()))
    try:
        module = import_module(file.stem if file else name)
    except Exception as error:
        raise Fault(f"cannot import `{name}`: {type(error).__name__}: {error}") from None
    if file and Path(getattr(module, "__file__", None) or "").resolve() != file:
        raise Fault(f"another module is already called `{file.stem}`", help=f"rename `{name}`")
    return module
