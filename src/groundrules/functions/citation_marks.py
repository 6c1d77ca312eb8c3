"""The marks, such as `[1]` and `[lease.pdf]`, by which prose cites its sources."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TypedDict
from urllib.parse import unquote

from groundrules.functions.prose_wording import MARK, Wording

_LONGEST_RANGE = 100

_LINK = r"""\((?P<target>(?:[^()\s]|\([^()\s]*+\))++)(?: ["'][^\n]{0,300}?["'])?\)"""
_CANDIDATE = (
    # A link such as `[#12](…)` is to a ticket.
    rf"(?<!!(?=\[\D))\\?[\[【［](?!#\d+\]\()\^?(?P<square>[^\[\]【】［］\n]{{1,300}}?)\^?\\?[\]】］](?P<link>{_LINK})?"
    r"|[(（](?P<round>[^()（）\[\]\n]{3,300})[)）]"
    # After a short number or a symbol, as in `10<sup>9</sup>` and `km<sup>2</sup>`, it is a power.
    r"|<sup>(?<!\b\w<sup>)(?<!\b\w\w<sup>)(?<!\)<sup>)(?P<raised>[\d, –-]{1,30})</sup>"
)
_FILE = r"\A.*[\w)]\.(?:[a-z]{2,4}|[A-Z]{2,4})(?=\Z|[#:_])"
_ADDRESS = r"\Ahttps?://(?:www\.)?"
_HOST = r"\.(?:com|org|net|edu|gov|io)\Z"
_HASH = r"(?i)(?<![a-z\d])(?=[a-z\d-]*\d[a-z]|\w{8}-\w{4}-)[a-z\d]{8}[a-z\d-]*"
# What parts a name from a title or a place: `leave.md#top`, `Source 1: Leave`, `leave.md (2021)`.
_ASIDE = r"[#?]|:(?!//) ?| [-–—>§] ?| \("
_CLOSING = r"(?m)(?: ?\[[^\[\]\n]{1,300}\]){0,9}(?:[.!?](?!\S)|。|[ \t]*+$)"


class Mark(TypedDict):
    name: str
    start: int
    end: int
    may_be_mention: bool
    """It has a form that prose also uses for what is no source, such as a link."""


class MarkReader:
    """Tells a mark from other brackets, by what the names of the sources look like."""

    def __init__(self, names: Sequence[str], wording: Wording) -> None:
        self.known, self.wording = set(names), wording
        self.worded = [name for name in names if not name.isdecimal()]

    def marks_in(self, text: str, masked: str) -> tuple[str, list[Mark]]:
        """The masked text with its marks masked too, and each name that they cite."""
        marks: list[Mark] = []

        def read(candidate: re.Match[str]) -> str:
            start, end = candidate.span()
            names = self._names_in(candidate, text)
            if candidate["link"] and (linked := self._linked(candidate["target"], names)):
                # The words of such a link are part of the sentence.
                names, start = linked, start if names else candidate.start("link")
            elif candidate["link"] and not re.search(r"[:/#.]", candidate["target"]):
                end = candidate.start("link")
            if not names:
                return candidate[0]
            marks.extend(_marks(names, start, end, may_be_mention=bool(candidate["link"] or candidate["round"])))
            return masked[candidate.start() : start] + MARK * (end - start) + masked[end : candidate.end()]

        return re.sub(_CANDIDATE, read, masked), marks

    def listed(self, entry: str, start: int) -> list[Mark]:
        """The names in an entry of a list of sources. One with spaces may be a description, unless it is known."""
        names = self._names(entry.strip(f"{MARK}:.—– "), may_be_words=False)
        names = [name for name in names if name in self.known or " " not in name]
        return _marks(names, start, start + len(entry), may_be_mention=True)

    def _names_in(self, candidate: re.Match[str], text: str) -> list[str]:
        """None, if it is no mark."""
        if candidate["raised"]:
            return self._names(candidate["raised"], may_be_words=False)
        if candidate["round"]:
            inside = text[slice(*candidate.span("round"))]
            if self.wording.label.match(inside):
                return self._names(inside, may_be_words=":" in inside and self._has_titles)
            # With no label, only a name that no prose would have by chance: `(leave.md)`, and not `(leave)`.
            name = self.wording.prefix.sub("", inside) if " " in inside else inside
            return self._meant(name.strip("`*")) if re.search(r"[^\W\d][-._/]?\d|\w[._/][^\W\d]", name) else []
        inside = text[slice(*candidate.span("square"))]
        if "†" in inside:
            # In `【4:0†leave.md】`, only the file says which source it is. In `【4†source】`, the number does.
            number, _, title = inside.partition("†")
            return self._named(title) or self._numbers(number)
        # An interval, where sources are counted from 1.
        if re.fullmatch(r"0, ?\d+", inside) and "0" not in self.known:
            return []
        # Brackets round words have other uses, so unknown ones are a mark only where a sentence has its marks.
        return self._names(inside, may_be_words=self._has_words and _closes_sentence(candidate))

    def _linked(self, target: str, in_its_words: list[str]) -> list[str]:
        """What the address of a link names. Its words come first, unless the address is that of a source."""
        if target in self.known and not target.isdecimal():
            return [target]
        address = re.split(r"[#?]", unquote(target))[0]
        return self._meant(address) if in_its_words else self._named(address)

    def _names(self, written: str, *, may_be_words: bool) -> list[str]:
        if written in self.known:
            return [written]
        written = self.wording.without_places(re.sub(r"[`*\"“”]", "", written)).strip()
        if self.wording.note.fullmatch(written):
            return self._meant(written)
        parts = self._parts(written, re.compile(r"[,;|，、；]"), self.wording.joiner)
        # Where a file is cited by its whole name, a word after it is a heading.
        may_be_words = may_be_words and not re.fullmatch(_FILE, parts[0])
        names = [self._name(part, may_be_words=may_be_words) for part in parts]
        # After a name, other words are a title or a place. After a bare number, they show that it is no mark.
        if not names[0] or (parts[0][0].isdecimal() and not all(names) and not self._named(parts[0])):
            return []
        return list(dict.fromkeys(name for each in names for name in each))

    def _parts(self, written: str, *separators: re.Pattern[str]) -> list[str]:
        """Splits at each kind of separator in turn, but not within a source's name."""
        if not separators or self._meant(written) or self._meant(self.wording.prefix.sub("", written)):
            return [written.strip()]
        return [part for piece in separators[0].split(written) for part in self._parts(piece, *separators[1:])]

    def _name(self, written: str, *, may_be_words: bool) -> list[str]:
        """The one name, or the range of numbers, that is written."""
        bare = self.wording.prefix.sub("", written)
        first, *others = re.split(_ASIDE, bare)
        # A title may come before a file, as in `Leave: leave.md`.
        file = others[-1] if others and re.fullmatch(_FILE, others[-1]) else bare
        if meant := self._meant(written) or self._meant(bare) or self._meant(file):
            return meant
        if named := self._named(bare) or self._named(written) or self._named(first):
            return named
        if numbers := self._numbers(bare) or (bare != written and self._numbers(first)):
            return numbers
        is_labelled = bare != written and ":" in written
        return self._words(bare if is_labelled else written, is_labelled=is_labelled) if may_be_words else []

    def _words(self, written: str, *, is_labelled: bool) -> list[str]:
        """A word, or a title. An editor's note and a placeholder such as `[EMAIL]` name no source."""
        if written.isupper() or self.wording.note.fullmatch(written):
            return []
        is_title = written[:1].isupper() and (self._has_titles or is_labelled)
        return [written] if is_title or re.fullmatch(r"[^\W\d_][\w-]+", written) else []

    def _meant(self, written: str) -> list[str]:
        """The source that a spelling means, if just one fits."""
        if written in self.known:
            return [written]
        meant = self._by_spelling.get(_spelling(written), [])
        return meant if len(meant) == 1 else []

    def _named(self, written: str) -> list[str]:
        """A source's name, or one that looks like it."""
        return self._meant(written) or ([written] if _shape(written) in self._shapes else [])

    def _numbers(self, written: str) -> list[str]:
        if not (numbered := re.fullmatch(r"(\d{1,3})(?: ?[-–] ?(\d{1,3}))?", written)):
            return []
        first, last = int(numbered[1]), int(numbered[2] or numbered[1])
        return list(map(str, range(first, last + 1) if 0 <= last - first < _LONGEST_RANGE else (first, last)))

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        meant: dict[str, list[str]] = {}
        for name in self.worded:
            for spelling in set(map(_spelling, _short_forms(name))):
                meant.setdefault(spelling, []).append(name)
        return meant

    @cached_property
    def _shapes(self) -> set[str]:
        shapes = {_shape(form) for name in self.worded for form in _short_forms(name)[:2]}
        if any(len(name) > 3 and name.isdecimal() for name in self.known):
            shapes.add("0")
        return shapes

    @cached_property
    def _has_words(self) -> bool:
        return self._has_titles or any(_spelling(_short_forms(name)[-1]).isalpha() for name in self.worded)

    @cached_property
    def _has_titles(self) -> bool:
        return any(" " in name for name in self.worded)


def _marks(names: list[str], start: int, end: int, *, may_be_mention: bool) -> list[Mark]:
    return [
        {"name": name, "start": start, "end": end, "may_be_mention": may_be_mention and not name.isdecimal()}
        for name in names
    ]


def _closes_sentence(bracket: re.Match[str]) -> bool:
    before = bracket.string[max(bracket.start() - 2, 0) : bracket.start()]
    # A link, an index such as `rows[key]`, or the start of a line.
    if bracket["link"] or re.search(r"(?:^|[A-Za-z\d\n])\Z", before):
        return False
    if before.rstrip(" ").endswith((".", "。")):
        return True
    return re.compile(_CLOSING).match(bracket.string, bracket.end()) is not None


def _short_forms(name: str) -> list[str]:
    """The name, and for a file also that without its folder, and without its ending."""
    file = name.rpartition("/")[2]
    return [name, file, file.rpartition(".")[0]] if re.fullmatch(_FILE, name) else [name]


def _spelling(name: str) -> str:
    """The same for `Leave Policy` and `leave_policy`, and for two ways to write an address."""
    return re.sub(rf"{_ADDRESS}|\A\./|/\Z|(?<!\d)[ _-]|[ _-](?!\d)", "", name.casefold())


def _shape(name: str) -> str:
    """What a made-up name shares with a real one: `doc7` with `doc1`, and one file, address or hash with another."""
    if re.match(_ADDRESS, name):
        return "<address>"
    if re.search(_HOST, name):
        return "<host>"
    return re.sub(r"\d+", "0", re.sub(_HASH, "<hash>", re.sub(_FILE, "<file>", name)))
