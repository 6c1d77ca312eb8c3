"""One writer for each output format. Verbs print nothing themselves, so all escaping is done here."""

import sys
from importlib import import_module

from groundrules.cli.output.blocks import Block
from groundrules.cli.output.text import Text
from groundrules.cli.output.writer import Writer


def writer_for(format: str) -> Writer:
    """The writer of standard output. Each format is a module, imported only when it is used."""
    writer: Writer = getattr(import_module(f"{__name__}.{format}"), format.capitalize())()
    return writer


def tell(*blocks: Block) -> None:
    """Say something on standard error, which is text whatever the format."""
    sys.stderr.write(Text(sys.stderr).render(None, blocks))
