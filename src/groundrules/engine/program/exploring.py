"""Turning a function that asks about an unknown artifact into a residue, by running it once for each set of answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from groundrules.documents.values import identity, kind_of
from groundrules.engine.program.residue import (
    ITEM,
    UNDECIDED,
    Either,
    Every,
    OfKind,
    OneOf,
    Place,
    Question,
    Residue,
    Test,
)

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


class _Item(NamedTuple):
    """When one item of a list passes, and whether the rule may fail on one."""

    residue: Residue
    may_break: bool


@dataclass(frozen=True)
class _Answers:
    tests: dict[tuple[Place, Test], bool] = field(default_factory=dict)
    values: dict[Place, Any] = field(default_factory=dict)
    guesses: tuple[bool, ...] = ()
    items: Mapping[int, _Item] = field(default_factory=dict)
    """What the run before found of each list, by its turn. A run retraces that one, and need not find it again."""


@dataclass
class _Run:
    answers: _Answers
    item: Place = ()
    """The item that it is about, or else the whole artifact."""
    listed: Mapping[Place, Sequence[Any]] = field(default_factory=dict)
    """From the answers that it has used so far. If it drew on later ones, it would not retrace the run before it."""
    guessed: int = 0
    may_break: bool = False
    lists_entered: int = 0
    items: dict[int, _Item] = field(default_factory=dict)
    results: dict[Callable[[], Any], Any] = field(default_factory=dict)


class Explorer:
    """A question that has no answer yet ends the run, which is then started again with each answer."""

    def __init__(self) -> None:
        self._runs: list[_Run] = []
        """One for the artifact, and one for each list that is being gone through."""
        self._started = self._risky = 0

    def residue(self, passes: Callable[[], bool]) -> Residue:
        return self._explored(passes, _Run(_Answers()))

    def ask(self, place: Place, test: Test) -> bool:
        run = self._runs[-1]
        if (is_so := run.answers.tests.get((place, test))) is not None:
            if is_so and isinstance(test, OneOf):
                run.listed = {place: test.values, **run.listed}
            return is_so
        if place in run.answers.values and isinstance(test, OneOf):
            return identity(run.answers.values[place]) in test.identities
        if place in run.answers.values and isinstance(test, OfKind):
            return kind_of(run.answers.values[place]) == test.kind
        raise _Unanswered(place, test)

    def choose(self, place: Place, values: Sequence[Any]) -> Any:
        """The value at a place, which can only be one of these."""
        if place not in (chosen := self._runs[-1].answers.values):
            raise _Unanswered(place, values=values)
        return chosen[place]

    def candidates(self, place: Place) -> Sequence[Any] | None:
        """The few values that the answers so far leave to a place."""
        return self._runs[-1].listed.get(place)

    def guess(self) -> bool:
        """The answer to what cannot be asked."""
        run = self._runs[-1]
        if run.guessed == len(run.answers.guesses):
            raise _Unanswered(run.item)
        run.guessed += 1
        return run.answers.guesses[run.guessed - 1]

    def once_a_run(self, compute: Callable[[], Any]) -> Any:
        """The answers of a run are fixed, and so is what follows from them."""
        results = self._runs[-1].results
        if compute not in results:
            results[compute] = compute()
        return results[compute]

    def may_break(self) -> None:
        """Note that the rule may fail as it runs, so that a pass is not certain."""
        self._runs[-1].may_break = True

    def is_inside(self, place: Place) -> bool:
        return any(run.item == (*place, ITEM) for run in self._runs)

    def every_item(self, place: Place, passes: Callable[[], bool]) -> bool:
        """A question about anything but the item goes to the run outside, so it is settled once for all the items."""
        outer = self._runs[-1]
        turn, outer.lists_entered = outer.lists_entered, outer.lists_entered + 1
        if turn not in outer.items:
            answers, risky = _Answers(outer.answers.tests, outer.answers.values), self._risky
            residue = self._explored(passes, _Run(answers, (*place, ITEM), outer.listed))
            outer.items[turn] = _Item(residue, self._risky > risky)
        item = outer.items[turn]
        if item.residue is True or self.ask(place, Every(item.residue)):
            return True
        if item.may_break:
            self.may_break()
        return False

    def _explored(self, passes: Callable[[], bool], start: _Run) -> Residue:
        answers, item = start.answers, start.item
        self._started += 1
        if self._started > _MOST_RUNS or len(answers.tests) + len(answers.guesses) > _MOST_QUESTIONS:
            raise TooIntricate
        run = replace(start, items=dict(answers.items), results={})
        try:
            return self._verdict(passes, run)
        except _Unanswered as unanswered:
            if unanswered.place[: len(item)] != item:
                raise
            place, test, values = unanswered.place, unanswered.test, unanswered.values

        def given(**more: Any) -> Residue:
            return self._explored(passes, replace(start, answers=replace(answers, items=run.items, **more)))

        if values is not None:
            cases = [(value, given(values={**answers.values, place: value})) for value in values]
            return _by_value(place[len(item) :], cases)
        if test is None:
            # Once one way leaves everything open, the other cannot add to it.
            if (one := given(guesses=(*answers.guesses, True))) == UNDECIDED:
                return UNDECIDED
            other = given(guesses=(*answers.guesses, False))
            if other == UNDECIDED or (one, other) == (False, True):
                return UNDECIDED
            return one if one == other else Either(one, other)
        if_so, if_not = (given(tests={**answers.tests, (place, test): is_so}) for is_so in (True, False))
        return if_so if if_so == if_not else Question(place[len(item) :], test, if_so, if_not)

    def _verdict(self, passes: Callable[[], bool], run: _Run) -> Residue:
        self._runs.append(run)
        try:
            verdict = passes()
        # Answers may contradict each other or the schema, and so give a null where the rule's types allow none.
        except (Broken, TypeError, AttributeError):
            # To steer a model round a rule's failure would hide that the rule needs mending.
            verdict = run.may_break = True
        finally:
            self._runs.pop()
        if run.may_break:
            self._risky += 1
        return UNDECIDED if verdict and run.may_break else verdict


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
