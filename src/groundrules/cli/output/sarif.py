"""Diagnostics as a SARIF 2.1.0 log, with what GitHub's code scanning requires and within its limits."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from json import loads
from pathlib import Path
from typing import Any
from urllib.parse import quote

from groundrules.cli.output import tell
from groundrules.cli.output.blocks import Block, Diagnostic
from groundrules.cli.output.json import json_text
from groundrules.cli.output.writer import Writer, in_project
from groundrules.errors import Span, counted, printable, shortened

MOST_RESULTS = 25_000
_MOST_RELATED = 100
_LONGEST_DESCRIPTION = 1024
_HASHED_CHARACTERS = 200
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}

# In a message, braces make a placeholder and square brackets a link. A backslash would undo a bracket's escape.
_MARKUP = re.compile(r"[{}\[\]]|(?<!\\)\\+(?=[\[\]])")
_MAY_BE_MARKUP = re.compile(r"[{}\[\]]")


class Sarif(Writer):
    """A rendered result is a line: its level, rule, hash and other members, parted by tabs. `whole` makes it JSON."""

    def __init__(self) -> None:
        self.uris: dict[str, str] = {}
        self.ids: dict[str, str] = {}

    def render(self, data: Any, blocks: Iterable[Block] = ()) -> str:
        return "".join([self.line(block) for block in blocks if isinstance(block, Diagnostic)])

    def line(self, diagnostic: Diagnostic) -> str:
        severity, _, span, where, rule, _, _, related, _ = diagnostic
        if where not in self.uris:
            self.uris[where] = _uri(where)
        if rule not in self.ids:
            self.ids[rule] = json_text(rule)
        uri, text, others = self.uris[where], _literal(diagnostic.sentence or rule), ""
        digest = _digest(uri, rule, text, span)
        if related:
            numbered = [(n, _literal(label), other) for n, (label, other) in enumerate(related[:_MOST_RELATED], 1)]
            # GitHub shows a related location only if the message links to it.
            text += "; see " + ", ".join([f"[{label}]({n})" for n, label, _ in numbered])
            locations = [
                f'{{"id":{n},"message":{{"text":{json_text(label)}}},{_physical(uri, other)}}}'
                for n, label, other in numbered
            ]
            others = f',"relatedLocations":[{",".join(locations)}]'
        members = f'"message":{{"text":{json_text(text)}}},"locations":[{{{_physical(uri, span)}}}]{others}'
        return f"{_LEVELS[severity]}\t{self.ids[rule]}\t{digest}\t{members}\n"

    def whole(self, pieces: Iterable[str], says: Mapping[str, str | None]) -> Iterator[str]:
        log = _Log()
        yield f'{{"$schema":"{_SCHEMA}","version":"2.1.0","runs":[{{"columnKind":"unicodeCodePoints","results":['
        yield from map(log.take, pieces)
        yield log.held_back()
        # Only now is it known which rules reported, and what was left out.
        rules = {**says, **{id: says.get(id) for id in map(loads, log.rules)}}
        rest: dict[str, Any] = {"tool": {"driver": {"name": "groundrules", "rules": [*map(_rule, rules.items())]}}}
        if left_out := ", ".join(counted(count, level) for level, count in log.left_out.items() if count):
            message = f"GitHub takes at most {MOST_RESULTS:,} results, so the log leaves out {left_out}"
            notification = {"level": "error" if log.left_out["error"] else "warning", "message": {"text": message}}
            rest["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notification]}]
            tell(Diagnostic("warning", message, help="`--format json` gives every finding"))
        yield f"\n],{json_text(rest).removeprefix('{')}]}}\n"


class _Log:
    """Writes errors as they come. Milder results wait for the room that the errors leave."""

    def __init__(self) -> None:
        self.written = 0
        self.waiting: dict[str, list[str]] = {"warning": [], "note": []}
        self.left_out = Counter(dict.fromkeys(_LEVELS.values(), 0))
        self.rules: dict[str, None] = {}
        self.repeats: dict[str, int] = {}

    def take(self, piece: str) -> str:
        results = []
        for line in piece.split("\n")[:-1]:
            level = line[: line.index("\t")]
            if level == "error":
                results.append(self.result(line))
            elif len(self.waiting[level]) < MOST_RESULTS:
                self.waiting[level].append(line)
            else:
                self.left_out[level] += 1
        return "".join(results)

    def held_back(self) -> str:
        return "".join([self.result(line) for lines in self.waiting.values() for line in lines])

    def result(self, line: str) -> str:
        level, rule, digest, members = line.split("\t")
        if self.written == MOST_RESULTS:
            self.left_out[level] += 1
            return ""
        separator = ",\n" if self.written else "\n"
        self.written += 1
        self.rules[rule] = None
        self.repeats[digest] = repeat = self.repeats.get(digest, 0) + 1
        fingerprints = f'"partialFingerprints":{{"primaryLocationLineHash":"{digest}:{repeat}"}}'
        return f'{separator}{{"ruleId":{rule},"level":"{level}",{members},{fingerprints}}}'


def _digest(uri: str, rule: str, message: str, span: Span | None) -> str:
    """The same for a finding wherever it moves to in its file."""
    marked = span.source.text[span.start : min(span.end, span.start + _HASHED_CHARACTERS)] if span else ""
    return blake2b(f"{uri}\n{rule}\n{message}\n{marked}".encode(errors="replace"), digest_size=8).hexdigest()


def _physical(uri: str, span: Span | None) -> str:
    """GitHub needs a region, so what is about a whole file is put at its start."""
    line = column = last_line = end_column = 1
    if span:
        source, start, end = span
        line, column = span.position()
        if source.text.find("\n", start, end) < 0:
            last_line, end_column = line, column + end - start
        else:
            last_line, end_column = Span(source, end, end).position()
    region = f'"startLine":{line},"startColumn":{column},"endLine":{last_line},"endColumn":{end_column}'
    return f'"physicalLocation":{{"artifactLocation":{{"uri":"{uri}"}},"region":{{{region}}}}}'


def _rule(rule: tuple[str, str | None]) -> dict[str, Any]:
    id, says = rule
    text = printable(says or f"The rule `{id}`.").replace("{", "{{").replace("}", "}}")
    description = {"text": shortened(text, _LONGEST_DESCRIPTION)}
    return {"id": id, "shortDescription": description, "fullDescription": description, "help": {"text": text}}


def _literal(text: str) -> str:
    text = printable(text)
    return _MARKUP.sub(_escape, text) if _MAY_BE_MARKUP.search(text) else text


def _escape(markup: re.Match[str]) -> str:
    return f"\\{markup[0]}" if markup[0] in "[]" else markup[0] * 2


def _uri(file: str) -> str:
    path = Path(in_project(file))
    return path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="replace")
