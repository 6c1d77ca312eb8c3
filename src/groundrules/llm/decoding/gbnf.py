"""Writing GBNF.

No rule refers to itself, even through others. llguidance then reads a whole grammar as one lexeme, and so never has to
choose between two that start alike.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from groundrules.llm.decoding.automata import State
from groundrules.llm.decoding.regex import LAST, SURROGATES, Ranges, Unsupported

_END = -1
_NAME = re.compile(r"\br[0-9]+")
_MOST_SUBSTITUTIONS = 5000
_DEEPEST = 500
"""How many rules may lead one to the next before there is a stepping stone."""
_UNESCAPED = ((0x20, 0x21), (0x23, 0x5B), (0x5D, LAST))
_IN_ONE_ESCAPE = ((0, 0x1F), (0x7F, SURROGATES[0] - 1), (SURROGATES[1] + 1, 0xFFFF))
_SHORT_ESCAPES = '"\\\b\f\n\r\t'
_SPECIAL = re.compile(r'[\x00-\x1f"\\\x7f]')
_NAMED = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}


def literal(text: str) -> str:
    return '"{}"'.format(_SPECIAL.sub(lambda sign: _NAMED.get(sign[0]) or f"\\x{ord(sign[0]):02x}", text))


def either(options: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(options))
    return distinct[0] if len(distinct) == 1 else f"({' | '.join(distinct)})"


def spellings(value: object) -> list[str]:
    """A value in JSON, with the characters beyond ASCII as they are and escaped."""
    return list(dict.fromkeys(json.dumps(value, ensure_ascii=is_escaped) for is_escaped in (False, True)))


def _then(first: str, second: str) -> str:
    """One after the other. Only a group is ever repeated, so two literals that meet can be one."""
    if first.endswith('"') and second.startswith('"'):
        return first[:-1] + second[1:]
    return f"{first} {second}".strip()


class Rules:
    """The rules of one grammar. Each comes after those that it refers to."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._characters: dict[Ranges, str] = {}

    def named(self, body: str) -> str:
        if _NAME.fullmatch(body):
            return body
        return self._names.setdefault(body, f"r{len(self._names)}")

    def text(self, root: str) -> str:
        """The grammar, without the rules that `root` does not lead to."""
        needed, lines = {root}, []
        for body, name in reversed(self._names.items()):
            if name in needed:
                needed.update(_NAME.findall(body))
                lines.append(f"{name} ::= {body}\n")
        return "".join([f"root ::= {root}\n", *reversed(lines)])

    def automaton(self, states: dict[int, State], end: str) -> str:
        """A rule for the texts of an automaton, as JSON spells them, each followed by `end`."""
        equations = self._without_cycles(states)
        uses = Counter(target for equation in equations.values() for target in equation)
        written, depths, stepping_stones = {_END: end}, {_END: 0}, {}
        for number, equation in reversed(equations.items()):
            body = " | ".join(_then(label, written[target]) or '""' for target, label in equation.items())
            depths[number] = max(map(depths.__getitem__, equation))
            if len(equation) == 1 and uses[number] == 1:
                written[number] = body
            else:
                written[number] = self.named(body)
                depths[number] += 1
                if depths[number] == _DEEPEST:
                    stepping_stones[number], depths[number] = written[number], 0
        # llguidance compiles by recursion, and overflows its stack on a long text. These alternatives admit nothing
        # new, but lead it through the rules from the far end, a stretch at a time.
        ways = self._ways_to(stepping_stones, states)
        return either(
            [*(f"{way} {rule}" for way, rule in zip(ways, stepping_stones.values(), strict=True)), written[0]]
        )

    def _ways_to(self, targets: Collection[int], states: dict[int, State]) -> Iterator[str]:
        """A shortest way to each of some states. States are numbered breadth first."""
        sources: dict[int, int] = {}
        for number, state in states.items() if targets else ():
            for target in state.moves:
                sources.setdefault(target, number)
        for number in targets:
            way = ""
            while number:
                way, number = _then(self.characters(states[sources[number]].moves[number]), way), sources[number]
            yield way

    def _without_cycles(self, states: dict[int, State]) -> dict[int, dict[int, str]]:
        """For each state, what leads to each later one. This is Gaussian elimination, with Arden's rule for loops."""
        ranks = {number: rank for rank, number in enumerate(_reverse_postorder(states))}
        ranks[_END] = len(ranks)
        equations: dict[int, dict[int, str]] = {}
        substitutions = 0
        for number in list(ranks)[:-1]:
            moves, accepts = states[number]
            equation = {target: self.characters(ranges) for target, ranges in moves.items()}
            if accepts:
                equation[_END] = ""
            while ranks[earliest := min(equation, key=ranks.__getitem__)] < ranks[number]:
                lead = self.named(equation.pop(earliest))
                for target, label in equations[earliest].items():
                    path = f"{lead} {self.named(label)}" if label else lead
                    equation[target] = self.named(_or(path, equation[target])) if target in equation else path
                substitutions += len(equations[earliest])
                if substitutions > _MOST_SUBSTITUTIONS:
                    raise Unsupported
            if number in equation:
                loop = f"({equation.pop(number)})*"
                equation = {target: _then(loop, label) for target, label in equation.items()}
            equations[number] = equation
        return equations

    def characters(self, ranges: Ranges) -> str:
        """Any one of these characters, in a JSON string."""
        if ranges not in self._characters:
            if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
                options = [literal(each[1:-1]) for each in spellings(chr(ranges[0][0]))]
            else:
                options = list(_spellings_of_class(ranges))
            self._characters[ranges] = options[0] if len(options) == 1 else self.named(" | ".join(options))
        return self._characters[ranges]


def _or(label: str, other: str) -> str:
    return f"{label} | {other}" if other else f"({label})?"


def _reverse_postorder(states: dict[int, State]) -> list[int]:
    """An order in which only a move that closes a cycle goes back."""
    order, seen, path = [], {0}, [(0, iter(states[0].moves))]
    while path:
        number, targets = path[-1]
        for target in targets:
            if target not in seen:
                seen.add(target)
                path.append((target, iter(states[target].moves)))
                break
        else:
            order.append(number)
            path.pop()
    return order[::-1]


def _spellings_of_class(ranges: Ranges) -> Iterator[str]:
    if unescaped := _common(ranges, _UNESCAPED):
        yield _class(unescaped)
    for sign in _SHORT_ESCAPES:
        if _common(ranges, ((ord(sign), ord(sign)),)):
            yield literal(json.dumps(sign)[1:-1])
    escape = literal("\\u")
    if codes := [digits for first, last in _common(ranges, _IN_ONE_ESCAPE) for digits in _hex(first, last, 4)]:
        yield f"{escape} {either(codes)}"
    if _common(ranges, ((0x10000, LAST),)) == [(0x10000, LAST)]:
        yield f"{escape} {either(_hex(0xD800, 0xDBFF, 4))} {escape} {either(_hex(0xDC00, 0xDFFF, 4))}"


def _common(ours: Ranges, theirs: Ranges) -> list[tuple[int, int]]:
    pairs = ((max(a, c), min(b, d)) for a, b in ours for c, d in theirs)
    return [(first, last) for first, last in pairs if first <= last]


def _class(ranges: list[tuple[int, int]]) -> str:
    negation = "^" if ranges[-1][1] == LAST else ""
    if negation:
        gaps = zip([-1, *(last for _, last in ranges)], (first for first, _ in ranges), strict=False)
        ranges = [(before + 1, after - 1) for before, after in gaps]
    # Half of a surrogate pair is in no text.
    ranges = _common(tuple(ranges), ((0, SURROGATES[0] - 1), (SURROGATES[1] + 1, LAST)))
    members = (_member(first) if first == last else f"{_member(first)}-{_member(last)}" for first, last in ranges)
    return f"[{negation}{''.join(members)}]"


def _member(code: int) -> str:
    """llguidance misreads a `\\u` with a leading zero, so a character past those of `\\x` is written as itself."""
    return chr(code) if code > 0xFF or (code < 0x80 and chr(code).isalnum()) else f"\\x{code:02x}"


def _hex(first: int, last: int, width: int) -> Iterator[str]:
    """The numbers from one to another, in so many hexadecimal digits."""
    if not width:
        yield ""
        return
    unit = 16 ** (width - 1)
    while first <= last:
        whole = (last + 1 - first) // unit if first % unit == 0 else 0
        end = first + whole * unit - 1 if whole else min(last, first - first % unit + unit - 1)
        digits = "".join(f"{digit:x}" for digit in range(first // unit, end // unit + 1))
        lead = "[0-9a-fA-F]" if whole == 16 else f"[{''.join(dict.fromkeys(digits + digits.upper()))}]"
        yield from (f"{lead} {rest}".strip() for rest in _hex(first % unit, end % unit, width - 1))
        first = end + 1
