"""`groundrules test`."""

import sys

import click

from groundrules.analysis.examples import examples
from groundrules.cli import options
from groundrules.cli.terminal import Painter


@click.command("test")
@click.argument("packs", metavar="PACK...", nargs=-1, required=True)
@options.params
def command(packs: tuple[str, ...], params: dict[str, str]) -> None:
    """Run the examples of packs."""
    paint, passed, failed = Painter.of(sys.stdout), 0, 0
    for name in packs:
        found = list(examples(options.load_pack(name, params)))
        if not found:
            failed += 1
            print(paint.diagnostic("error", "this pack has no examples", name), end="")
        for example in found:
            failures = example.run().failures
            passed, failed = passed + (not failures), failed + bool(failures)
            for failure in failures:
                print(paint.diagnostic("error", failure, example.span, example.id), end="")
    print(f"{passed} passed, {failed} failed")
    sys.exit(int(bool(failed)))
