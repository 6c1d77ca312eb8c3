"""JSON, one object a line."""

import re
from collections.abc import Iterable
from json import dumps
from typing import Any

from groundrules.cli.output.blocks import Block
from groundrules.cli.output.writer import Writer, without_commands
from groundrules.documents.values import to_json
from groundrules.errors import UNPRINTABLE

_ESCAPE = "\\u{:04x}"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Json(Writer):
    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        return "" if data is None else json_text(data) + "\n"


def json_text(value: Any, indent: int | None = None) -> str:
    """JSON that parses to the same value, and cannot steer a terminal or a CI runner."""
    try:
        text = to_json(value, indent)
    except ValueError:
        # A file's name need not be Unicode. JSON cannot hold such bytes, so they are spelt out.
        text = dumps(value, ensure_ascii=False, separators=(",", ":"))
        text = _SURROGATE.sub(lambda match: "\\" + _ESCAPE.format(ord(match[0])), text)
    if text.isascii() and "\x7f" not in text and "#" not in text:
        return text
    if not text.isprintable():
        text = UNPRINTABLE.sub(lambda match: "\n" if match[0] == "\n" else _ESCAPE.format(ord(match[0])), text)
    return without_commands(text, _ESCAPE)
