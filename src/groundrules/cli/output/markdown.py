"""Sections as Markdown."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from groundrules.cli.output.blocks import Block, Section
from groundrules.cli.output.writer import Writer, without_commands
from groundrules.errors import printable

_MARKUP = re.compile(r"[\\`*\[\]<>|~&]|(?<!\w)_|_(?!\w)")


class Markdown(Writer):
    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        paragraphs = (each for block in blocks if isinstance(block, Section) for each in _paragraphs(block))
        return without_commands("".join(f"{paragraph}\n\n" for paragraph in paragraphs), "&#{};")


def _paragraphs(section: Section) -> Iterator[str]:
    yield f"{'#' if section.is_top else '##'} {_escaped(section.title)}"
    if section.note:
        yield _escaped(section.note)
    if section.rows:
        rows = [section.columns, ["---"] * len(section.columns), *section.rows]
        yield "\n".join(f"| {' | '.join(map(_escaped, row))} |" for row in rows)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
