"""Turning a function that asks about an unknown artifact into a residue, by running it once for each set of answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from groundrules.documents.values import identity, kind_of
from groundrules.engine.program.residue import ITEM, Either, Every, OfKind, OneOf, Place, Question, Residue, Test

Listed = Mapping[Place, Sequence[Any]]

_MOST_RUNS = 5000
_MOST_QUESTIONS = 100
"""On the way to one verdict."""


class TooIntricate(Exception):
    """A rule has more cases than are worth telling apart."""


class Broken(Exception):
    """With these answers, the rule fails as it runs."""


@dataclass
class _Unanswered(Exception):
    place: Place
    test: Test | None = None
    values: Sequence[Any] | None = None


@dataclass(frozen=True)
class _Answers:
    tests: dict[tuple[Place, Test], bool] = field(default_factory=dict)
    values: dict[Place, Any] = field(default_factory=dict)
    guesses: tuple[bool, ...] = ()


class Explorer:
    """A question that has no answer yet ends the run, which is then started again with each answer."""

    def __init__(self) -> None:
        self._answers, self._guessed = _Answers(), 0
        self._listed: Listed = {}
        """From the answers that this run has used. If it drew on later ones, it would not retrace the last run."""
        self._items: list[Place] = []
        """The items that are being gone through, innermost last."""
        self._runs = self._breaks = 0

    def residue(self, passes: Callable[[], bool]) -> Residue:
        return self._explored(passes, (), self._answers, {})

    def ask(self, place: Place, test: Test) -> bool:
        if (place, test) not in self._answers.tests:
            if isinstance(test, OneOf) and place in self._answers.values:
                return identity(self._answers.values[place]) in test.identities
            if isinstance(test, OfKind) and place in self._answers.values:
                return kind_of(self._answers.values[place]) == test.kind
            raise _Unanswered(place, test)
        if (is_so := self._answers.tests[place, test]) and isinstance(test, OneOf):
            self._listed = {place: test.values, **self._listed}
        return is_so

    def choose(self, place: Place, values: Sequence[Any]) -> Any:
        """The value at a place, which can only be one of these."""
        if place not in self._answers.values:
            raise _Unanswered(place, values=values)
        return self._answers.values[place]

    def candidates(self, place: Place) -> Sequence[Any] | None:
        """The few values that the answers so far leave to a place."""
        return self._listed.get(place)

    def guess(self) -> bool:
        """The answer to what cannot be asked."""
        if self._guessed == len(self._answers.guesses):
            raise _Unanswered(self._items[-1] if self._items else ())
        self._guessed += 1
        return self._answers.guesses[self._guessed - 1]

    def is_inside(self, place: Place) -> bool:
        return (*place, ITEM) in self._items

    def every_item(self, place: Place, passes: Callable[[], bool]) -> bool:
        """A question about anything but the item goes to the run outside, so it is settled once for all the items."""
        answers, guessed, listed, breaks = self._answers, self._guessed, self._listed, self._breaks
        self._items.append(item := (*place, ITEM))
        try:
            residue = self._explored(passes, item, replace(answers, guesses=()), listed)
        finally:
            self._items.pop()
            self._answers, self._guessed, self._listed = answers, guessed, listed
        if residue is True or self.ask(place, Every(residue)):
            return True
        if self._breaks > breaks and self.guess():
            raise Broken
        return False

    def _explored(self, passes: Callable[[], bool], item: Place, answers: _Answers, listed: Listed) -> Residue:
        self._runs += 1
        if self._runs > _MOST_RUNS or len(answers.tests) + len(answers.guesses) > _MOST_QUESTIONS:
            raise TooIntricate
        self._answers, self._guessed, self._listed = answers, 0, listed
        try:
            return passes()
        except Broken:
            self._breaks += 1
            return False
        except _Unanswered as unanswered:
            if unanswered.place[: len(item)] != item:
                raise
            place, test, values = unanswered.place, unanswered.test, unanswered.values

        def given(**more: Any) -> Residue:
            return self._explored(passes, item, replace(answers, **more), listed)

        if values is not None:
            cases = [(value, given(values={**answers.values, place: value})) for value in values]
            return _by_value(place[len(item) :], cases)
        if test is None:
            one, other = (given(guesses=(*answers.guesses, guess)) for guess in (True, False))
            return one if one == other else Either(one, other)
        if_so, if_not = (given(tests={**answers.tests, (place, test): is_so}) for is_so in (True, False))
        return if_so if if_so == if_not else Question(place[len(item) :], test, if_so, if_not)


def _by_value(place: Place, cases: list[tuple[Any, Residue]]) -> Residue:
    groups: dict[Residue, list[Any]] = {}
    for value, residue in cases:
        groups.setdefault(residue, []).append(value)
    if len(groups) > _MOST_QUESTIONS:
        raise TooIntricate
    chain: Residue = False
    for residue, values in reversed(groups.items()):
        if residue is not False:
            chain = Question(place, OneOf.these(*values), residue, chain)
    return chain
