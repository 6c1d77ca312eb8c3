"""A check, ready to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from groundrules.documents.document import MB, Document
from groundrules.documents.values import NotJson, Path, frozen, to_json
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Const
from groundrules.engine.language.types import Type
from groundrules.engine.program.checks import Checklist
from groundrules.engine.python.checks import CheckCompiler, Rules
from groundrules.engine.python.runtime import cause, uncollected
from groundrules.engine.run import fixes
from groundrules.engine.run.by_row import as_rows, valid_rows
from groundrules.engine.run.entry import Entry, Rule
from groundrules.engine.run.places import Place, Places
from groundrules.engine.run.report import FAILURE, Finding, Repair, Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.schemas.validator import Schema

MAX_FIX_ROUNDS = 10
_MOST_GROWTH = 10


class Check(Entry):
    """Call it with an artifact, and its other inputs by name, for a `Report`."""

    section = "checks"
    checklist: Checklist
    schema: Schema
    doc_type: Type
    rules: tuple[Rule, ...]

    def __call__(self, doc: Any, /, **inputs: Any) -> Report:
        return self.bind(**inputs)(doc)

    def bind(self, /, **inputs: Any) -> "BoundCheck":
        """The check with its inputs given, validated and prepared once for any number of artifacts."""
        return BoundCheck(self, accept_inputs(self.inputs, inputs))

    @cached_property
    def _binder(self) -> Callable[..., Rules]:
        return CheckCompiler(self.checklist).binder()


class BoundCheck:
    """Call it with an artifact for a `Report`."""

    def __init__(self, check: Check, inputs: list[Any]) -> None:
        self._check, self._inputs = check, inputs
        self._rules = check._binder(*inputs)

    def __call__(self, doc: Any) -> Report:
        report, wanted = uncollected(self._judge, doc)
        if wanted:
            report._repair = partial(self._repair, report.value, wanted)
        return report

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundCheck, (self._check, self._inputs)

    def _judge(self, doc: Any) -> tuple[Report, list[list[fixes.Change]]]:
        by_row = self._check.checklist.spec.by_row
        document, report, is_valid = check_form(self._check.schema, as_rows(doc) if by_row else doc)
        if is_valid:
            run = _Run(Places(report.value, document.locate), report)
        elif by_row and (rows := valid_rows(document, report)):
            run = _Run(rows, report)
        else:
            return report, []
        report.summary = self._rules(run.places.doc, run)
        return report, run.fixes

    def _repair(self, value: Any, wanted: list[list[fixes.Change]]) -> Repair | None:
        rounds: list[list[fixes.Fix]] = []
        repair, largest = None, MB + _MOST_GROWTH * len(to_json(value))
        for _ in range(MAX_FIX_ROUNDS):
            try:
                value, changed = fixes.apply(value, fixes.choose(wanted))
            except NotJson:
                break
            if not changed:
                break
            rounds.append(changed)
            report, wanted = self._judge(Document(value))
            report.rounds = rounds
            repair = Repair([fix for made in rounds for fix in made], report)
            if not wanted or len(to_json(value)) > largest:
                break
        return repair


class _Run:
    """Takes down what compiled rules find in one artifact."""

    __slots__ = ("findings", "fixes", "places")

    def __init__(self, places: Places, report: Report) -> None:
        self.findings = report.findings
        self.places = places
        self.fixes: list[list[fixes.Change]] = []

    def fix(self, rule: str, steps: tuple[tuple[Place, Any], ...]) -> None:
        self.fixes.append([fixes.Change(rule, self.exact(place), value) for place, value in steps])

    def exact(self, place: Place) -> Path:
        if (path := self.places.exact(place)) is None:
            raise ValueError("its fix names a place that is not in `doc`")
        return path

    def fail(self, rule: str, error: Exception, at: Place) -> None:
        message = f"the rule `{rule}` failed: {cause(error)}"
        self.findings.append(Finding(rule, "error", message, {FAILURE: cause(error)}, at, self.places.where))


def make_check(pack: object, checklist: Checklist) -> Check:
    written = {rule.id: rule for rule in checklist.spec.rules}
    rules = (
        Rule(
            test.id,
            test.says,
            when=(rule := written[test.id]).when and rule.when.strip(),
            require=rule.require and rule.require.strip(),
            severity=test.severity.value if isinstance(test.severity, Const) else rule.severity,
        )
        for test in checklist.tests
    )
    return Check(
        pack,
        name=checklist.name,
        about=checklist.spec.about,
        inputs=frozen(checklist.inputs),
        checklist=checklist,
        schema=checklist.schema,
        doc_type=checklist.doc.type,
        rules=tuple(rules),
    )
