"""A pattern as a finite automaton. RE2 itself says which characters each class has."""

import re
import sys
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import re2

from groundrules.schemas.patterns import translated

Ranges = tuple[tuple[int, int], ...]
"""Characters, as the first and the last code of each run."""

LAST = sys.maxunicode
SURROGATES = (0xD800, 0xDFFF)

_TOKEN = re.compile(
    r"\[(?:\[:\^?[a-z]+:\]|\\[xpP]\{[^}]*\}|[^]])+\]|\\[xpP]\{[^}]*\}|\\.|\((?:\?[^:)]*[:)])?"
    r"|(?:[*+?]|\{\d+(?:,\d*)?\})\??|.",
    re.DOTALL,
)
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}
_ANCHORS = {"^": "start", r"\A": "start", "$": "end", r"\z": "end"}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]|^\.$|\^|\\[pP]|\\x\{(?:[89a-f].|...)")
_MOST_STATES = 5000
_FOUND = "found"


class Unsupported(Exception):
    """No automaton of a useful size has these texts."""


class _Repeat(NamedTuple):
    part: Any
    least: int
    most: int | None


class _Options(NamedTuple):
    sequences: list[list[Any]]


class Regex:
    """The texts in which a pattern is found. A state is a set of those of its Thompson automaton."""

    def __init__(self, pattern: str) -> None:
        translation = translated(pattern)
        if translation.looks_around:
            raise Unsupported
        self.edges: list[list[tuple[Ranges | str | None, int]]] = [[], []]
        """For each state, the characters or the anchor that each edge needs, if any. State 1 is the last."""
        self.edges[0].append((None, self.built(_parsed(_TOKEN.findall(translation.text)[::-1], ""), 1)))
        self.start = self.state({0}, is_at_start=True)
        self.known_moves: dict[Any, Sequence[tuple[int, int, Any]]] = {_FOUND: [(0, LAST, _FOUND)]}

    def built(self, part: Any, then: int) -> int:
        """A state from which a part of the pattern leads to `then`."""
        if len(self.edges) > _MOST_STATES:
            raise Unsupported
        self.edges.append(edges := [])
        state = len(self.edges) - 1
        match part:
            case _Options(sequences):
                for sequence in sequences:
                    target = then
                    for each in reversed(sequence):
                        target = self.built(each, target)
                    edges.append((None, target))
            case _Repeat(repeated, least, most):
                edges.append((None, then))
                if most is None:
                    edges.append((None, self.built(repeated, state)))
                for _ in range(least, most or 0):
                    self.edges.append([(None, self.built(repeated, state)), (None, then)])
                    state = len(self.edges) - 1
                for _ in range(least):
                    state = self.built(repeated, state)
            case _:
                edges.append((part, then))
        return state

    def closure(self, states: set[int], *anchors: str) -> set[int]:
        pending = list(states)
        for state in pending:
            for needs, target in self.edges[state]:
                if (needs is None or needs in anchors) and target not in states:
                    states.add(target)
                    pending.append(target)
        return states

    def state(self, states: set[int], is_at_start: bool = False) -> Any:
        anchors = ["start"] if is_at_start else []
        states = self.closure(states, *anchors)
        if 1 in states:
            return _FOUND
        reading = frozenset(each for each in states if any(isinstance(needs, tuple) for needs, _ in self.edges[each]))
        return reading, 1 in self.closure(states, "end", *anchors)

    def moves(self, state: Any) -> Sequence[tuple[int, int, Any]]:
        if state not in self.known_moves:
            edges = [(needs, to) for each in state[0] for needs, to in self.edges[each] if isinstance(needs, tuple)]
            limits = {0, LAST + 1}.union(*((first, last + 1) for ranges, _ in edges for first, last in ranges))
            # A match may start anywhere, so state 0 is in every set.
            self.known_moves[state] = [
                (first, past - 1, self.state({0, *(target for ranges, target in edges if _has(ranges, first))}))
                for first, past in pairwise(sorted(limits))
            ]
        return self.known_moves[state]

    def accepts(self, state: Any) -> bool:
        return bool(state == _FOUND or state[1])


def _has(ranges: Ranges, code: int) -> bool:
    position = bisect_right(ranges, (code, LAST))
    return position > 0 and code <= ranges[position - 1][1]


def _parsed(tokens: list[str], flags: str) -> _Options:
    """Takes tokens from the end of the list, up to the one that closes the group."""
    sequences: list[list[Any]] = [[]]
    while tokens and (token := tokens.pop()) != ")":
        sequence = sequences[-1]
        if token == "|":
            sequences.append([])
        elif token[0] == "(":
            # `(?m)` changes what the anchors mean.
            if "m" in token:
                raise Unsupported
            added, _, removed = token[2:-1].partition("-")
            changed = "".join(flag for flag in "is" if flag in flags + added and flag not in removed)
            if token.endswith(")"):
                flags = changed
            else:
                sequence.append(_parsed(tokens, changed))
        elif token[0] in "*+?{":
            least, comma, most = (_COUNTS.get(token[0]) or token.strip("{}?")).partition(",")
            sequence.append(_Repeat(sequence.pop(), int(least), int(most) if most else None if comma else int(least)))
        elif token in (r"\b", r"\B"):
            raise Unsupported
        else:
            sequence.append(_ANCHORS.get(token) or _characters(token, flags))
    return _Options(sequences)


@lru_cache(maxsize=1024)
def _characters(token: str, flags: str) -> Ranges:
    if len(token) == 1 and token != "." and "i" not in flags:
        return ((ord(token), ord(token)),)
    alphabet = _alphabet(LAST if "i" in flags or _BEYOND_ASCII.search(token) else 0x7F)
    runs = (match[0].decode() for match in re2.finditer(f"(?{flags}:{token})+".encode(), alphabet))
    return tuple((ord(run[0]), ord(run[-1])) for run in runs)


@lru_cache
def _alphabet(last: int) -> bytes:
    """Every character up to this one, in order."""
    return array("I", range(last + 1)).tobytes().decode(f"utf-32-{sys.byteorder[0]}e", "ignore").encode()
