"""The command line. Each verb is a module, imported only when it is used."""

import csv
import gc
import io
import sys
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from groundrules.cli.output import tell
from groundrules.cli.output.blocks import Diagnostic
from groundrules.cli.output.writer import without_commands
from groundrules.cli.user_functions import add_option
from groundrules.errors import Fault, InputError, PackError, counted, printable

VERBS = ["check", "validate", "decide", "render", "ask", "eval", "show", "schema", "new", "lint", "test", "diff"]


def _pack_verbs(first: str = "") -> Iterator[click.Command]:
    """A built-in pack brings a verb as `command` in its `commands` module. Each is imported when it is reached."""
    packs = {path.parent.name for path in Path(__file__).parent.parent.glob("packs/*/commands*")}
    for pack in sorted(packs, key=lambda pack: (pack != first, pack)):
        yield import_module(f"groundrules.packs.{pack}.commands").command


class _Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*VERBS, *(str(command.name) for command in _pack_verbs())]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in VERBS:
            return add_option(import_module(f"{__name__}.verbs.{cmd_name}").command)
        return next((add_option(verb) for verb in _pack_verbs(first=cmd_name) if verb.name == cmd_name), None)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PackError as error:
            for fault in error.faults:
                tell(Diagnostic.of(fault), "")
            tell(f"stopped by {counted(len(error.faults), 'error')}")
        except Fault as fault:
            tell(Diagnostic.of(fault))
        except InputError as error:
            tell(Diagnostic("error", str(error)))
        except (BrokenPipeError, click.exceptions.NoArgsIsHelpError):
            raise
        except click.UsageError as error:
            # Click prints this itself, and it may hold the name of a file that a glob found.
            raise click.UsageError(without_commands(printable(error.format_message())), error.ctx) from None
        except OSError as error:
            tell(Diagnostic("error", f"`{error.filename}`: {error.strerror}" if error.filename else str(error)))
        raise click.exceptions.Exit(2)


@click.group("groundrules", cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="groundrules")
def main() -> None:
    """Write a rule once: it goes into the prompt, checks the reply, and asks again.

    PACK is a built-in pack's name or a path. The exit status is 0 if all is well; 1 if an artifact, test or
    proof failed; and 2 for a wrong call, a missing file or a broken pack.
    """
    # The csv module has only a process-wide limit, whose default would refuse a cell of 128 KB.
    csv.field_size_limit(2**31 - 1)
    # These are about styles and extensions that would be lost on saving, and no workbook is ever saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def run() -> None:
    """The program. Modules and artifacts hold no garbage cycles, and looking for some is a fifth of a short run."""
    gc.set_threshold(200_000)
    try:
        main()
    finally:
        gc.freeze()
