"""A check, ready to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from groundrules.documents.document import Document
from groundrules.documents.values import Path, frozen, pointer
from groundrules.engine import fixes
from groundrules.engine.check_compiler import CheckCompiler, Rules
from groundrules.engine.check_reader import Checklist
from groundrules.engine.entries import Entry, Rule
from groundrules.engine.forms import check_form
from groundrules.engine.places import Place, Places
from groundrules.engine.reports import FAILURE, Finding, Repair, Report
from groundrules.engine.runtime import cause
from groundrules.engine.tree import Const
from groundrules.engine.validation import Schema, accept_inputs
from groundrules.errors import Span

MAX_FIX_ROUNDS = 10


class Check(Entry):
    """Call it with an artifact, and its other inputs by name, for a `Report`."""

    section = "checks"
    checklist: Checklist
    schema: Schema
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
        report, wanted = self._judge(doc)
        if wanted:
            report._repair = partial(self._repair, report.value, wanted)
        return report

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundCheck, (self._check, self._inputs)

    def _judge(self, doc: Any) -> tuple[Report, list[list[fixes.Change]]]:
        document, report, is_valid = check_form(self._check.schema, doc)
        if not is_valid:
            return report, []
        run = _Run(document, report)
        report.summary = self._rules(report.value, run)
        return report, run.fixes

    def _repair(self, value: Any, wanted: list[list[fixes.Change]]) -> Repair | None:
        made: list[fixes.Fix] = []
        repair = None
        for _ in range(MAX_FIX_ROUNDS):
            value, changed = fixes.apply(value, fixes.choose(wanted))
            if not changed:
                break
            made += changed
            report, wanted = self._judge(Document(value))
            repair = Repair(made, report)
            if not wanted:
                break
        return repair


class _Run:
    """Takes down what compiled rules find in one artifact."""

    def __init__(self, document: Document, report: Report) -> None:
        self.locate, self.findings = document.locate, report.findings
        self.places = Places(report.value)
        self.fixes: list[list[fixes.Change]] = []
        self.located: dict[Any, tuple[str, Span | None, Path]] = {}

    def report(
        self, rule: str, severity: str, message: str, at: Place, data: Any, steps: tuple[tuple[Place, Any], ...]
    ) -> None:
        # Containers of the artifact, and those derived from it, live as long as the run: their ids hold.
        if (found := self.located.get(key := (id(at[0]), at[1]))) is None:
            path = self.places.nearest(at)
            found = pointer(path or ()), self.locate(path or ()), path or ()
            if path is not None:
                self.located[key] = found
        self.findings.append(Finding(rule, severity, message, found[0], data, found[1], found[2]))
        if steps:
            self.fixes.append([fixes.Change(rule, self.exact(place), value) for place, value in steps])

    def exact(self, place: Place) -> Path:
        if (path := self.places.exact(place)) is None:
            raise ValueError("its fix names a place that is not in `doc`")
        return path

    def fail(self, rule: str, error: Exception, at: Place) -> None:
        self.report(rule, "error", f"the rule `{rule}` failed: {cause(error)}", at, {FAILURE: cause(error)}, ())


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
        rules=tuple(rules),
    )
