"""Diagnostics as GitHub's workflow commands."""

from collections.abc import Iterable
from typing import Any

from groundrules.cli.output.blocks import Block, Diagnostic
from groundrules.cli.output.writer import Writer, in_project, without_commands
from groundrules.errors import printable


class Github(Writer):
    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        return "".join([_command(block) for block in blocks if isinstance(block, Diagnostic)])


def _command(diagnostic: Diagnostic) -> str:
    name = "notice" if diagnostic.severity == "info" else diagnostic.severity
    properties = f"file={_property(in_project(diagnostic.where))},title={_property(diagnostic.rule)}"
    if diagnostic.span:
        line, column = diagnostic.span.position()
        properties += f",line={line},col={column}"
    return f"::{name} {properties}::{_escaped(diagnostic.sentence)}\n"


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")


def _escaped(text: str) -> str:
    return "%0A".join([without_commands(printable(line)) for line in text.replace("%", "%25").split("\n")])
