"""Looking for an artifact with some property: among a pack's examples, by the solver, and by fuzzing.

Here an example has `doc` beside the other inputs. Whoever proposed it, it counts only once the engine has run it.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from groundrules.analysis.focus import Focus
from groundrules.analysis.fuzzing import Fuzzer
from groundrules.analysis.solver.findings import expressions, lets_read
from groundrules.analysis.solver.logic import Truth
from groundrules.analysis.solver.search import Example, Search, is_valid
from groundrules.analysis.solver.shrinking import shrunk
from groundrules.analysis.solver.world import Unproved
from groundrules.documents.plain import plain
from groundrules.documents.values import Path, identity, to_json
from groundrules.engine.language.slots import Slot
from groundrules.engine.language.tree import Node
from groundrules.engine.run.check import BoundCheck, Check
from groundrules.engine.run.report import Report
from groundrules.pack import Pack

_SPARE_CELLS = 2
_MOST_LEFT_OPEN = 120

Tried = tuple[Example, list[Report]]
"""An artifact, with the report of each check."""


def slots_of(check: Check) -> dict[str, Slot]:
    return {"doc": Slot("doc", check.schema, optional=False), **check.inputs}


def examples_of(*packs: Pack) -> list[Example]:
    """Those of every check, since checks often share a schema."""
    found = []
    for content in (each for pack in packs for each in (pack.content, *pack.content.borrowed.values())):
        for example in (example for check in content.spec.checks.values() for example in check.examples):
            docs = [example.doc, example.fixed] if example.fixed is not None else [example.doc]
            found += [plain({"doc": doc, **example.given}) for doc in docs]
    return found


def code_of(check: Check, parts: Iterable[Any]) -> list[Node]:
    """The expressions of some rules or summary entries, and of the `let` values that they read."""
    own = tuple(node for part in parts for node in expressions(part))
    return [*own, *(let.value for let in lets_read(check.typed, own))]


def replay(check: Check, example: Example) -> Report:
    return _bound(check, example)(example["doc"])


def _bound(check: Check, example: Example) -> BoundCheck:
    return check.bind(**{name: example[name] for name in check.inputs if name in example})


def as_shown(example: Example) -> dict[str, Any]:
    return {"doc": example["doc"], "given": {name: value for name, value in example.items() if name != "doc"}}


def _behaviour(reports: list[Report]) -> tuple[Hashable, set[Path]]:
    """Roughly how often each rule reports and which entries of the summary are empty; and where the findings are."""
    findings = [finding for report in reports for finding in report.findings]
    counts = Counter(finding.rule for finding in findings)
    filled = frozenset(key for report in reports for key, value in report.summary.items() if value)
    reported = frozenset((rule, min(n, 3)) for rule, n in counts.items())
    return (reported, filled), {("doc", *each.path) for each in findings}


class Witnesses:
    """The artifacts that meet some slots, for some checks that are run side by side."""

    def __init__(self, checks: Sequence[Check], slots: Mapping[str, Slot], examples: list[Example]) -> None:
        self.checks, self.slots, self.examples = checks, slots, examples
        self.bound: dict[str, list[BoundCheck]] = {}
        """The checks, by the other inputs. Preparing those may take far longer than judging an artifact."""

    def reports(self, example: Example) -> list[Report]:
        if (given := to_json(as_shown(example)["given"])) not in self.bound:
            self.bound[given] = [_bound(check, example) for check in self.checks]
        return [check(example["doc"]) for check in self.bound[given]]

    @cached_property
    def seeds(self) -> list[Tried]:
        fitted = ({name: each[name] for name in self.slots if name in each} for each in self.examples)
        distinct = {identity(each): each for each in fitted}.values()
        return [(each, self.reports(each)) for each in distinct if is_valid(self.slots, each)]

    def tried(self, code: list[Node], count: int) -> Iterator[Tried]:
        yield from self.seeds
        # Other inputs must be prepared anew whenever they change, which may take far longer than judging.
        yield from self.fuzzed(code, count, Focus(input="doc"))

    def fuzzed(self, code: list[Node], count: int, focus: Focus) -> Iterator[Tried]:
        """The valid ones among `count` mutants."""
        fuzzer = Fuzzer(self.slots, [example for example, _ in self.seeds], code, focus)
        for example, reports in self.seeds:
            fuzzer.note(example, *_behaviour(reports))
        for example in fuzzer.inputs(count):
            if is_valid(self.slots, example):
                reports = self.reports(example)
                fuzzer.note(example, *_behaviour(reports))
                yield example, reports

    def grafted(self, donors: list[Example], count: int) -> Iterator[Tried]:
        """The `donors` are inputs of decisions. A check that calls one mostly passes it parts of the artifact."""
        fuzzer = Fuzzer(self.slots, [example for example, _ in self.seeds], [], Focus())
        for example in fuzzer.grafts(donors, count):
            if is_valid(self.slots, example):
                yield example, self.reports(example)

    def fuzz(self, code: list[Node], count: int, shows: Callable[..., object]) -> bool:
        """Whether a seed or a mutant shows something."""
        return any(shows(*reports) for _, reports in self.tried(code, count))

    def search(self, steps: int, *, is_general: bool = True) -> Search:
        """A solver of its own. A proof about every item of a list `is_general`, and needs some cells kept for it."""
        return Search(self.slots, steps=steps, spare_cells=_SPARE_CELLS if is_general else 0)

    def solve(self, search: Search, goal: Truth, shows: Callable[..., object]) -> Example | None:
        """An artifact whose reports show something, or `None` if it is proved that none meets the goal."""
        if len(search.world.soft_constraints) + len(search.world.refinements) > _MOST_LEFT_OPEN:
            # A solution is then so unlikely to be real that the time is better spent on fuzzing.
            if search.is_impossible(goal):
                return None
            raise Unproved("it turns on something that the solver cannot model")
        return search.confirmed(goal, lambda example: bool(shows(*self.reports(example))))

    def shrunk(self, example: Example, shows: Callable[..., object]) -> Example:
        return shrunk(example, lambda each: is_valid(self.slots, each) and bool(shows(*self.reports(each))))
