"""The claims of an artifact: its objects that hold a quote, or in prose the words round one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from groundrules.cli.output.page.marks import Mark, Marked, in_context, marked
from groundrules.cli.output.page.passages import Passage
from groundrules.documents.substrings import Substring
from groundrules.documents.values import Path, flat, follow
from groundrules.engine.run.report import Finding
from groundrules.errors import counted

_MOST_FIELDS = 20
_CONTEXT_IN_PROSE = 600

Fields = list[tuple[str, Marked]]
"""A claim as the page shows it. Prose is one field with no name."""


def quote_of(value: Any) -> str | None:
    """The artifact's own words, in a finding's `data` or a row of a summary."""
    return quote if isinstance(value, dict) and isinstance(quote := value.get("quote"), str) else None


def fields_of(claim: dict[str, Any], marks: dict[Any, list[Mark]]) -> Fields:
    names = dict.fromkeys([*islice(claim, _MOST_FIELDS), *marks])
    fields: Fields = [(name, marked(flat(claim[name]), marks.get(name, []))) for name in names]
    if len(names) < len(claim):
        fields.append(("…", [(f"{counted(len(claim) - len(names), 'field')} left out", "gap")]))
    return fields


class Objects:
    """The claims of an artifact that is data. Each is known by its path."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.passages: dict[Path, list[Passage]] = {}
        self.reported: dict[Path, None] = {}

    @cached_property
    def holders(self) -> dict[str, list[Path]]:
        """For each string, the objects that have it as a field. A `quote` comes last, and so is taken first."""
        as_other, as_quote = defaultdict[str, list[Path]](list), defaultdict[str, list[Path]](list)
        for path, each in _objects(self.value, ()):
            for name, text in each.items():
                if isinstance(text, str):
                    (as_quote if name == "quote" else as_other)[text].append(path)
        return {text: paths[::-1] for text, paths in (as_other | as_quote).items()}

    def add(self, quote: str, passages: list[Passage]) -> bool:
        """Give some passages to the next claim with this quote, if there is one."""
        if holders := self.holders.get(quote):
            self.passages[holders.pop()] = passages
            return True
        return False

    def note(self, finding: Finding) -> None:
        if (path := self.claim_at(finding)) is not None:
            self.reported[path] = None

    def claim_at(self, finding: Finding) -> Path | None:
        """The object that a finding about a quote is in."""
        if quote_of(finding.data) is None:
            return None
        value, found = self.value, None
        for depth, key in enumerate(path := finding.path):
            if isinstance(value, dict):
                found = path[:depth]
            value = value.get(key) if isinstance(value, dict) else value[key]
        return path if isinstance(value, dict) else found

    def of(self, finding: Finding, own: list[Passage]) -> tuple[Fields, list[Passage]] | None:
        if (path := self.claim_at(finding)) is None:
            return None
        claim, marks = follow(self.value, path), {}
        if len(finding.path) > len(path) and (name := finding.path[len(path)]) in claim:
            text = flat(claim[name])
            is_slice = isinstance(finding.span, Substring) and isinstance(claim[name], str)
            marks[name] = _marks(text, _slice(finding) if is_slice else (0, len(text)), own)
        return fields_of(claim, marks), own or self.passages.get(path, [])

    def others(self) -> Iterator[tuple[Fields, list[Passage]]]:
        """The claims with no finding. Whatever shares a list with a claim is one too, though it quotes nothing."""
        claims: dict[Path, None] = {}
        for path in (*self.passages, *self.reported):
            if path not in claims and path and isinstance(siblings := follow(self.value, path[:-1]), list):
                claims |= {(*path[:-1], n): None for n, each in enumerate(siblings) if isinstance(each, dict)}
            claims[path] = None
        for path in claims:
            if path not in self.reported:
                yield fields_of(follow(self.value, path), {}), self.passages.get(path, [])


class Prose:
    """The claims of an artifact that is text. Each is shown in its paragraph."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.quotes: dict[tuple[int, int], list[Passage]] = {}
        self.reported: set[tuple[int, int]] = set()
        self.searched = 0

    def add(self, quote: str, passages: list[Passage]) -> bool:
        start = self.text.find(quote, self.searched)
        if start < 0 and (start := self.text.find(quote)) < 0:
            return False
        self.searched = start + len(quote)
        self.quotes[start, self.searched] = passages
        return True

    def note(self, finding: Finding) -> None:
        if isinstance(finding.span, Substring):
            self.reported.add(_slice(finding))

    def of(self, finding: Finding, own: list[Passage]) -> tuple[Fields, list[Passage]] | None:
        if not isinstance(finding.span, Substring):
            return None
        span = _slice(finding)
        return self.paragraph(_marks(self.text, span, own)), own or self.quotes.get(span, [])

    def others(self) -> Iterator[tuple[Fields, list[Passage]]]:
        for span, passages in self.quotes.items():
            if span not in self.reported:
                yield self.paragraph([Mark(*span)]), passages

    def paragraph(self, marks: list[Mark]) -> Fields:
        start, end = self.text.rfind("\n\n", 0, marks[0].start), self.text.find("\n\n", marks[0].end)
        bounds = 0 if start < 0 else start + 2, None if end < 0 else end
        return [("", in_context(self.text, marks, _CONTEXT_IN_PROSE, *bounds))]


def _objects(value: Any, path: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    if isinstance(value, dict):
        yield path, value
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _objects(part, (*path, key))


def _slice(finding: Finding) -> tuple[int, int]:
    assert isinstance(finding.span, Substring)
    return finding.span.in_string


def _marks(text: str, span: tuple[int, int], passages: Sequence[Passage]) -> list[Mark]:
    """A finding's place in a text. If a passage is near to it, the words that differ are marked too."""
    near = next((each for each in passages if each.differences is not None), None)
    if near is None or near.span is None:
        return [Mark(*span)]
    marks, shift = [Mark(*span, "near")], span[0] - near.span[0]
    for first, last, words in near.differences or ():
        if not isinstance(words, str):
            continue
        # A difference gives the quote's words and not their place, which is about where it is in the passage.
        pattern = re.compile(r"\s+".join(map(re.escape, words.split())))
        places = [(abs(it.start() - first - shift), *it.span()) for it in pattern.finditer(text, *span) if it[0]]
        if places:
            _, start, end = min(places)
            marks.append(Mark(start, end, "differs"))
            shift = end - last
        else:
            shift -= last - first
    return marks
