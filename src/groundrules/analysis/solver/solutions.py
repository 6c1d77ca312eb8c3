"""From one solution of the formulas to plain values."""

from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from functools import partial
from typing import Any

import z3

from groundrules.analysis.solver import codes, samples
from groundrules.analysis.solver.limits import admits
from groundrules.analysis.solver.logic import Truth, implies, key_of
from groundrules.analysis.solver.ranks import LAST_DAY, after_prefix, day
from groundrules.analysis.solver.values import ABSENT, Items, Number, Object, Symbol, Text, Value
from groundrules.analysis.solver.world import World
from groundrules.documents.values import identity

_LONGEST = 10_000
_LARGEST = Fraction(10**300)
_DEEPEST = 12
_DURATIONS = ("PT0S", "PT1H", "P1D", "P30D", "P1M", "P365D", "P1Y", "P100Y")
_AWKWARD = ("(", "")
"""Strings that some functions fail on."""


class Solution:
    def __init__(self, world: World) -> None:
        self.world, self.model = world, world.solver.model()
        self.texts: dict[Fraction, str] = {}

    def holds(self, truth: Truth) -> bool:
        return truth if isinstance(truth, bool) else bool(z3.is_true(self.model.eval(truth, model_completion=True)))

    def exact(self, term: Any) -> Fraction:
        number = self.model.eval(term, model_completion=True)
        number = number.approx(20) if z3.is_algebraic_value(number) else number
        return Fraction(number.as_string()) if z3.is_int_value(number) or z3.is_rational_value(number) else Fraction()

    def prefer_decimals(self) -> None:
        """An input is written with a few decimals, so it cannot be a third."""
        for term in self.world.real_inputs:
            exact = self.exact(term)
            if Fraction(repr(float(max(-_LARGEST, min(exact, _LARGEST))))) != exact:
                self.world.once(("decimal", key_of(term)), partial(self._prefer_decimal, term))
                if 10**400 % exact.denominator:
                    self.world.learn(term != z3.RealVal(str(exact), self.world.context))

    def _prefer_decimal(self, term: Any) -> None:
        self.world.soft_constraints += [z3.IsInt(term * 100), z3.IsInt(term * 10**9)]

    def read(self, value: Any, depth: int = 0) -> Any:
        match value:
            case Value():
                # A field that was made after the solution has no case that holds.
                atoms = [*(atom for guard, atom in value if self.holds(guard)), *(atom for _, atom in value), None]
                return self.read(atoms[0], depth)
            case Number():
                exact = max(-_LARGEST, min(self.exact(value.term), _LARGEST))
                return int(exact) if exact.denominator == 1 else float(exact)
            case Text():
                return self.text(value)
            case Items() if depth < _DEEPEST:
                length = None if value.length is None else min(int(self.exact(value.length)), _LONGEST)
                cells = [] if length == 0 else value.cells
                items = [self.read(cell, depth + 1) for guard, cell in cells if self.holds(guard)]
                return items + items[-1:] * ((length or 0) - len(items))
            case Object() if depth < _DEEPEST:
                if not value.names and not value.looked_up and value.has_others is not False:
                    self.world.soft_constraints.append(implies(value.has_others, value["key"].is_present))
                names = [name for name in value.names if name in value.fields or name in value.required]
                fields = {name: self.read(value[name], depth + 1) for name in names}
                for key, found in value.looked_up.items():
                    if fields.get(name := self.text(key), ABSENT) is ABSENT and name not in value.declared:
                        fields[name] = self.read(found, depth + 1)
                return {name: field for name, field in fields.items() if field is not ABSENT}
        return None if isinstance(value, Symbol) else value

    def text(self, text: Text) -> str:
        rank = self.exact(text.term)
        if text.term.is_int():
            return self.texts.setdefault(rank, day(max(1, min(int(rank), LAST_DAY))))
        below, above = self.world.ranks.around(rank)
        if ("format", "date-time") in text.limits and not (below == above and admits(text.limits, below)):
            return samples.of_moment(float(self.exact(text.moment)))
        if ("format", "time") in text.limits and not (below == above and admits(text.limits, below)):
            return _time_of_day(float(self.exact(text.moment)))
        if below == above:
            return below
        if rank not in self.texts:
            low = max([below, *(each for at, each in self.texts.items() if at < rank and text.is_ordered)])
            high = min([above or "\U0010ffff", *(each for at, each in self.texts.items() if at > rank)])
            wanted = [self.read(hint.result) for hint in text.hints]

            def merit(guess: str) -> tuple[bool, int, bool]:
                agreed = sum(
                    identity(c.function(guess)) == identity(w) for c, w in zip(text.hints, wanted, strict=True)
                )
                is_new = guess not in self.texts.values() and guess not in self.world.ranks.texts
                return admits(text.limits, guess), agreed + (text.is_ordered and low < guess < high), is_new

            self.texts[rank] = max(self.guesses(text, low, wanted), key=merit)
        return self.texts[rank]

    def guesses(self, text: Text, low: str, wanted: list[Any]) -> Iterator[str]:
        limits = dict(text.limits)
        words = [word for hint in text.hints for word in hint.words] + [each for each in wanted if type(each) is str]
        lengths: list[Any] = [limits.get("minLength"), limits.get("maxLength"), *wanted]
        sizes = [int(size) for size in lengths if type(size) in (int, float) and 0 < size <= _LONGEST]
        patterns = [*filter(None, [limits.get("pattern")]), *words]
        for number in range(len(self.texts) + 3):
            name = f"{text.name} {number + 1}" if number else text.name
            yield samples.of_format(limits["format"], number + 1) if "format" in limits else name
            yield from (samples.of_pattern(each, number, repeats) for each in patterns for repeats in (1, *sizes))
            yield from (f"{chr(97 + number % 26) * size}" for size in sizes)
        yield from (form.format(word) for word in words for form in ("{}", "{} a", "a {}", " {}", "a{}"))
        yield from (word.upper() for word in words)
        yield " ".join(samples.of_pattern(word, 0) for word in words)
        if limits.get("format") == "duration":
            yield from _DURATIONS
        if limits.get("format") == "decimal":
            yield from (str(each) for each in wanted if type(each) in (int, float))
        if text.hints:
            yield from _AWKWARD
        yield from filter(None, [codes.following(text.limits, low)])
        if text.is_ordered:
            yield from (low + suffix for suffix in "ma0 ")
            yield from (start.ljust(size, fill) for start in _starts(low) for size in sizes for fill in "a0 ")
            yield from (low + samples.of_pattern(pattern, 0)[len(low) :] for pattern in patterns)


def _starts(low: str) -> list[str]:
    """A string, and for each of its prefixes the first string after all that start so."""
    return [low, *filter(None, (after_prefix(low[:end]) for end in range(min(len(low), _DEEPEST), 0, -1)))]


def _time_of_day(seconds: float) -> str:
    """Only an offset can put a time before midnight in UTC, or after the next."""
    offset = 0 if 0 <= seconds < 86_400 else 1439 if seconds < 0 else -1439
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=offset)))
    return moment.timetz().isoformat().replace("+00:00", "Z")
