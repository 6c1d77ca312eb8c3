"""Diagnostics as a SARIF 2.1.0 log."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from groundrules.cli.output.blocks import Block, Diagnostic
from groundrules.cli.output.json import json_text
from groundrules.cli.output.writer import Writer, in_project
from groundrules.errors import printable

# In a message, braces make a placeholder and square brackets a link. A backslash would undo a bracket's escape.
_MARKUP = re.compile(r"[{}\[\]]|(?<!\\)\\+(?=[\[\]])")


class Sarif(Writer):
    def __init__(self) -> None:
        self.uris: dict[str, str] = {}

    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        return "".join([self.result(block) for block in blocks if isinstance(block, Diagnostic)])

    def whole(self, pieces: Iterable[str]) -> Iterator[str]:
        yield '{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"groundrules"}},'
        yield '"columnKind":"unicodeCodePoints","results":['
        separator = "\n"
        for lines in filter(None, pieces):
            yield separator + lines.removesuffix("\n").replace("\n", ",\n")
            separator = ",\n"
        yield "\n]}]}\n"

    def result(self, diagnostic: Diagnostic) -> str:
        if diagnostic.where not in self.uris:
            self.uris[diagnostic.where] = _uri(diagnostic.where)
        place: dict[str, Any] = {"artifactLocation": {"uri": self.uris[diagnostic.where]}}
        if diagnostic.span:
            line, column = diagnostic.span.position()
            place["region"] = {"startLine": line, "startColumn": column}
        result = {
            "ruleId": diagnostic.rule,
            "level": "note" if diagnostic.severity == "info" else diagnostic.severity,
            "message": {"text": _MARKUP.sub(_literal, printable(diagnostic.sentence))},
            "locations": [{"physicalLocation": place}],
        }
        return json_text(result) + "\n"


def _literal(markup: re.Match[str]) -> str:
    return f"\\{markup[0]}" if markup[0] in "[]" else markup[0] * 2


def _uri(file: str) -> str:
    path = Path(in_project(file))
    return path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
