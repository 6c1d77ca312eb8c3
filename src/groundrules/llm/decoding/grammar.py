"""From shapes to a GBNF grammar of their JSON, with fields in the order of the schema."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from math import inf, isinf
from typing import NamedTuple

from groundrules.engine.program.residue import Cut, Matches
from groundrules.functions.lookups import Spans
from groundrules.llm.decoding.automata import (
    MOST_STATES,
    Complement,
    LengthMachine,
    Machine,
    SpanMachine,
    WordMachine,
    matching,
    states_of,
)
from groundrules.llm.decoding.gbnf import Rules, either, literal, spellings
from groundrules.llm.decoding.regex import Unsupported
from groundrules.llm.decoding.shapes import ABSENT, ANYTHING, HIGHEST, UNLIMITED, Choice, Shape, intervals

_QUOTE = literal('"')
_DEEPEST = 6
"""How far a value of any type may nest."""
_MOST_COUNTED = 1000
"""llama.cpp refuses a much larger count of repeats."""
_MOST_OTHER_STATES = 5000
"""For a string that is no span."""

_WHOLE = "-?(?:0|[1-9][0-9]*)"
_DATE = "[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-9])|(?:0[13-9]|1[0-2])-30|(?:0[13578]|1[02])-31)"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:(?:[0-5][0-9]|60)(?:\.[0-9]+)?(?:[Zz]|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])"
_FORMATS = {
    "date": _DATE,
    "time": _TIME,
    "date-time": f"{_DATE}[Tt]{_TIME}",
    "uuid": "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
}


class Grammar(NamedTuple):
    text: str
    admits: Choice
    """The shapes, without the tests that the grammar had to leave out."""


class _Written(NamedTuple):
    rule: str
    admits: Choice
    """If it has no values that are written, `rule` is empty."""


def grammar_of(choice: Choice) -> Grammar | None:
    """`None` if the shapes turn out to have no values."""
    writer = _Writer()
    rule, admits = writer.choice(choice, _DEEPEST)
    return Grammar(writer.rules.text(writer.rules.named(rule)), admits) if rule else None


class _Writer:
    def __init__(self) -> None:
        self.rules = Rules()
        self.space = self.rules.named(r'(" " | "\n" [ \t]{0,40})?')
        self.comma = f'"," {self.space}'
        self.states_left = MOST_STATES
        self.scalars: list[tuple[Shape, _Written]] = []
        self.any_value: dict[int, _Written] = {}

    def choice(self, choice: Choice, depth: int) -> _Written:
        parts = [self.shape(shape, depth) for shape in choice]
        rules = [part.rule for part in parts if part.rule]
        return _Written(either(rules) if rules else "", tuple(shape for part in parts for shape in part.admits))

    def contents(self, shape: Shape, depth: int) -> _Written:
        if shape.inner is not None:
            return self.choice(shape.inner, depth)
        if depth not in self.any_value:
            scalars = tuple(each for each in ANYTHING if each.kind not in ("object", "array"))
            rule = self.choice(ANYTHING if depth else scalars, depth - 1).rule
            self.any_value[depth] = _Written(self.rules.named(rule), ANYTHING)
        return self.any_value[depth]

    def shape(self, shape: Shape, depth: int) -> _Written:
        if shape.kind == "absent":
            return _Written("", (shape,))
        if shape.kind == "object":
            return self.object(shape, depth)
        if shape.kind == "array":
            return self.array(shape, depth)
        if shape.options is not None:
            texts = [text for option in shape.options for text in _spellings_of(option, shape.kind)]
            return _Written(self.rules.named(" | ".join(map(literal, dict.fromkeys(texts)))), (shape,))
        shape = replace(
            shape, tests={test: answer for test, answer in shape.tests.items() if _is_writable(test, answer)}
        )
        for earlier, written in self.scalars:
            if earlier == shape:
                return written
        self.scalars.append((shape, self.string(shape) if shape.kind == "string" else self.number(shape)))
        return self.scalars[-1][1]

    def object(self, shape: Shape, depth: int) -> _Written:
        fields = {name: self.choice(each, depth) for name, each in shape.fields.items()}
        if not all(each.admits for each in fields.values()):
            return _Written("", ())
        # What may follow a member, and what may come first, from the last field backwards.
        following, openings, may_be_empty = "", list[str](), True
        if value := self.contents(shape, depth).rule:
            key = self.shape(replace(UNLIMITED["string"], excluded=dict.fromkeys(fields)), depth).rule
            member = self.rules.named(f'{key} ":" {self.space} {value}')
            following = f"({self.comma} {member})*"
            openings = [f"{member} {following}"]
        for name, (value, admits) in reversed(fields.items()):
            if value:
                key = either(literal(f"{each}:") for each in spellings(name))
                member = self.rules.named(f"{key} {self.space} {value}")
                if ABSENT in admits:
                    openings.insert(0, f"{member} {following}".strip())
                    following = self.rules.named(f"({self.comma} {member})? {following}".strip())
                else:
                    openings, may_be_empty = [f"{member} {following}".strip()], False
                    following = self.rules.named(f"{self.comma} {member} {following}".strip())
        members = either(openings) if openings else ""
        rule = self.enclosed("{}", members, may_be_empty)
        return _Written(rule, (replace(shape, fields={name: each.admits for name, each in fields.items()}),))

    def array(self, shape: Shape, depth: int) -> _Written:
        item, admits = _Written("", ()) if shape.is_empty_list else self.contents(shape, depth)
        if not item:
            empty = shape.between(Cut(0), Cut(1))
            return _Written(self.enclosed("[]", "", True) if empty else "", empty)
        low = min(shape.low, Cut(_MOST_COUNTED))
        high = shape.high if shape.high.number <= _MOST_COUNTED else HIGHEST
        item, least, most = self.rules.named(item), max(low.number - 1, 0), high.number - 2
        count = "*" if (least, most) == (0, inf) else f"{{{least},{'' if isinf(most) else most}}}"
        items = f"{item} {self.rules.named(f'{self.comma} {item}')}{count}" if most else item
        return _Written(self.enclosed("[]", items, not low.number), (replace(shape, inner=admits, low=low, high=high),))

    def enclosed(self, brackets: str, inside: str, may_be_empty: bool) -> str:
        if inside:
            inside = f"({inside} {self.space})? " if may_be_empty else f"{inside} {self.space} "
        return self.rules.named(f'"{brackets[0]}" {self.space} {inside}"{brackets[1]}"')

    def string(self, shape: Shape) -> _Written:
        for each in _looser(shape):
            is_span = any(isinstance(test, Spans) for test in each.tests)
            with suppress(Unsupported):
                states = states_of(_machines(each), self.states_left if is_span else _MOST_OTHER_STATES)
                if not states:
                    return _Written("", ())
                rule = self.rules.automaton(states, _QUOTE)
                if is_span:
                    self.states_left -= len(states)
                return _Written(self.rules.named(f"{_QUOTE} {rule}"), (each,))
        raise AssertionError(shape)

    def number(self, shape: Shape) -> _Written:
        with suppress(Unsupported):
            pieces = [states for each in intervals(shape) if (states := states_of(_number_machines(each)))]
            rules = [self.rules.automaton(states, "") for states in pieces]
            return _Written(either(rules), (shape,)) if rules else _Written("", ())
        return self.number(UNLIMITED[shape.kind])


def _spellings_of(option: object, kind: str) -> list[str]:
    if isinstance(option, int | float) and kind != "boolean" and option % 1 == 0:
        return [str(int(option)), json.dumps(option), *([f"{int(option)}.0"] if kind == "number" else [])]
    return spellings(option)


def _looser(shape: Shape) -> Iterator[Shape]:
    """A shape of strings, and then the same with ever fewer limits, for when its automaton is too large."""
    yield shape
    if not isinf(shape.high.number):
        yield (shape := replace(shape, high=HIGHEST))
    for test in reversed(list(shape.tests)):
        yield (shape := replace(shape, tests={each: given for each, given in shape.tests.items() if each != test}))
    yield UNLIMITED["string"]


def _is_writable(test: object, answer: bool) -> bool:
    """What is no span in its exact spelling may still be found in another, so "not found" cannot be written."""
    if isinstance(test, Matches):
        with suppress(Unsupported):
            return bool(matching(test.pattern))
    return isinstance(test, Spans) and answer


def _machines(shape: Shape) -> Iterator[Machine]:
    longest = inf
    for test, answer in shape.tests.items():
        if isinstance(test, Spans):
            longest = min(longest, max(map(len, test.texts), default=0))
            yield SpanMachine(test)
        elif isinstance(test, Matches):
            yield matching(test.pattern, answer)
    if shape.excluded:
        yield Complement(WordMachine(sorted(shape.excluded)))
    if pattern := _FORMATS.get(shape.notes.get("format", "")):
        yield matching(f"^{pattern}$")
    if isinf(longest) or shape.low.number or shape.high.number <= longest:
        yield LengthMachine(shape.low.number, shape.high.number - 1 if shape.high.number <= longest else inf)


def _number_machines(shape: Shape) -> Iterator[Machine]:
    """A number with a bound has no exponent, so that its digits tell on which side it is."""
    if shape.kind == "integer":
        yield matching(f"^{_WHOLE}$")
    else:
        exponent = "(?:[eE][+-]?[0-9]{1,2})?" if isinf(shape.low.number) and isinf(shape.high.number) else ""
        yield matching(rf"^{_WHOLE}(?:\.[0-9]+)?{exponent}$")
    for cut, is_above in (shape.low, True), (shape.high, False):
        if not isinf(cut.number):
            if cut > Cut(0):
                yield matching(f"^{_from(cut.number, cut.is_past)}", is_above)
            else:
                yield matching(f"^-{_from(-cut.number, not cut.is_past)}", not is_above)


def _from(number: float, is_past: bool) -> str:
    """A pattern for the start of each unsigned number from this one on, or past it."""
    whole, _, fraction = f"{abs(Decimal(repr(number))):f}".partition(".")
    written = f"{whole}.{fraction.rstrip('0')}"
    options = [f"[0-9]{{{len(whole) + 1}}}"]
    for at, digit in enumerate(written):
        if digit not in ".9":
            options.append(f"{re.escape(written[:at])}[{int(digit) + 1}-9][0-9]{{{max(len(whole) - at - 1, 0)}}}")
    options.append(f"{re.escape(written)}0*[1-9]" if is_past else re.escape(written.removesuffix(".")))
    return f"(?:{'|'.join(options)})"
