"""Sets of texts as finite automata, so that a span, a pattern and a length can all hold of one string."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import inf
from typing import Any, NamedTuple, Protocol

from groundrules.functions.lookups import EMPHASIS, Spans
from groundrules.llm.decoding.regex import LAST, Ranges, Regex, Unsupported

Move = tuple[int, int, Any]
"""The first and the last of some characters, and the state that they lead to."""

MOST_STATES = 120_000
_MOST_PATTERN_STATES = 2000
_MOST_PLACES = 3_000_000


class Machine(Protocol):
    """A deterministic automaton, whose states are made as they are reached."""

    @property
    def start(self) -> Hashable: ...

    def moves(self, state: Any) -> Sequence[Move]:
        """In the order of their characters."""

    def accepts(self, state: Any) -> bool: ...


class State(NamedTuple):
    moves: dict[int, Ranges]
    """For the number of each next state, the characters that lead to it."""
    accepts: bool


class SpanMachine:
    """The suffix automaton of some texts. A state has the places at which what was read so far ends."""

    def __init__(self, spans: Spans) -> None:
        if sum(map(len, spans.texts)) > MOST_STATES:
            raise Unsupported
        self.codes, self.ends, starts = list[int | None](), set[int](), list[int]()
        for cuts in spans.cuts():
            starts += (len(self.codes) + at for at in sorted(cuts.starts))
            self.ends.update(len(self.codes) + at for at in cuts.ends)
            self.codes += [*map(ord, cuts.text), None]
        self.start = tuple(starts), not spans.may_be_blank
        self.places = 0

    def moves(self, state: tuple[tuple[int, ...], bool]) -> Sequence[Move]:
        places, is_blank = state
        # In a text that repeats itself, the work would grow by the square of its length.
        self.places += len(places)
        if self.places > _MOST_PLACES:
            raise Unsupported
        following: dict[int, list[int]] = {}
        for at in places:
            if (code := self.codes[at]) is not None:
                following.setdefault(code, []).append(at + 1)
        return [(code, code, (tuple(at), is_blank and _is_blank(chr(code)))) for code, at in sorted(following.items())]

    def accepts(self, state: tuple[tuple[int, ...], bool]) -> bool:
        places, is_blank = state
        return not is_blank and not self.ends.isdisjoint(places)


def _is_blank(character: str) -> bool:
    return character.isspace() or character in EMPHASIS


@dataclass
class LengthMachine:
    least: float
    most: float
    start = 0

    def moves(self, length: int) -> Sequence[Move]:
        if self.most == inf and length >= self.least:
            return [(0, LAST, length)]
        return [(0, LAST, length + 1)] if length < self.most else []

    def accepts(self, length: int) -> bool:
        return length >= self.least


@dataclass
class WordMachine:
    """Some whole texts, sorted. A state has those that start with what was read, and the length of that."""

    words: Sequence[str]

    @property
    def start(self) -> Hashable:
        return tuple(self.words), 0

    def moves(self, state: tuple[tuple[str, ...], int]) -> Sequence[Move]:
        words, length = state
        groups = groupby((word for word in words if len(word) > length), key=lambda word: ord(word[length]))
        return [(code, code, (tuple(alike), length + 1)) for code, alike in groups]

    def accepts(self, state: tuple[tuple[str, ...], int]) -> bool:
        words, length = state
        return any(len(word) == length for word in words)


@dataclass
class Complement:
    """The texts that a machine does not accept. The state `None` is that it has no move left."""

    machine: Machine

    @property
    def start(self) -> Hashable:
        return self.machine.start

    def moves(self, state: Any) -> Sequence[Move]:
        moves: list[Move] = []
        code = 0
        for first, last, target in () if state is None else self.machine.moves(state):
            moves += [(code, first - 1, None), (first, last, target)]
            code = last + 1
        return [move for move in [*moves, (code, LAST, None)] if move[0] <= move[1]]

    def accepts(self, state: Any) -> bool:
        return state is None or not self.machine.accepts(state)


@dataclass
class Both:
    one: Machine
    other: Machine

    @property
    def start(self) -> Hashable:
        return self.one.start, self.other.start

    def moves(self, state: tuple[Any, Any]) -> Sequence[Move]:
        ours, theirs, moves = self.one.moves(state[0]), self.other.moves(state[1]), []
        i = j = 0
        while i < len(ours) and j < len(theirs):
            first, last = max(ours[i][0], theirs[j][0]), min(ours[i][1], theirs[j][1])
            if first <= last:
                moves.append((first, last, (ours[i][2], theirs[j][2])))
            if ours[i][1] == last:
                i += 1
            else:
                j += 1
        return moves

    def accepts(self, state: tuple[Any, Any]) -> bool:
        return self.one.accepts(state[0]) and self.other.accepts(state[1])


def matching(pattern: str, answer: bool = True) -> Machine:
    """The texts in which a pattern is found, or the others. Raises `Unsupported`."""
    return Regex(pattern) if answer else Complement(Regex(pattern))


def states_of(machines: Iterable[Machine], most: int = _MOST_PATTERN_STATES) -> dict[int, State]:
    """The automaton of the texts that all accept, from state 0, without dead ends. Raises `Unsupported` past `most`."""
    machine, *others = machines
    for other in others:
        machine = Both(machine, other)
    numbers, pending, states = {machine.start: 0}, [machine.start], list[State]()
    sources: dict[int, list[int]] = {}
    for source, state in enumerate(pending):
        moves: dict[int, Ranges] = {}
        for first, last, target in machine.moves(state):
            if (number := numbers.setdefault(target, len(pending))) == len(pending):
                pending.append(target)
            ranges = moves.get(number, ())
            if ranges and ranges[-1][1] + 1 == first:
                first, ranges = ranges[-1][0], ranges[:-1]
            moves[number] = (*ranges, (first, last))
            sources.setdefault(number, []).append(source)
        if len(pending) > most:
            raise Unsupported
        states.append(State(moves, machine.accepts(state)))
    return _alive(states, sources)


def _alive(states: list[State], sources: dict[int, list[int]]) -> dict[int, State]:
    pending = [number for number, state in enumerate(states) if state.accepts]
    alive = set(pending)
    for number in pending:
        for source in sources.get(number, ()):
            if source not in alive:
                alive.add(source)
                pending.append(source)
    if len(alive) == len(states):
        return dict(enumerate(states))
    return {
        number: State({target: ranges for target, ranges in moves.items() if target in alive}, accepts)
        for number, (moves, accepts) in enumerate(states)
        if number in alive
    }


@lru_cache(maxsize=256)
def are_contradictory(patterns: tuple[tuple[str, bool], ...]) -> bool:
    """Whether it can be shown that no text gives each pattern its answer."""
    with suppress(Unsupported):
        return not states_of([matching(*each) for each in patterns])
    return False
