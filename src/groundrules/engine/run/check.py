"""A check, ready to call."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from groundrules.documents.document import MB, Document
from groundrules.documents.frames import require_polars
from groundrules.documents.plain import NotJson
from groundrules.documents.saved import opened_value
from groundrules.documents.values import Path, to_json
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.language.tree import Const
from groundrules.engine.language.types import Type
from groundrules.engine.program.model import CheckRule, TypedCheck
from groundrules.engine.python.backend import Backend
from groundrules.engine.python.checks import Rules
from groundrules.engine.python.runtime import cause
from groundrules.engine.run import fixes
from groundrules.engine.run.by_row import as_rows, copy_of_rows, valid_rows
from groundrules.engine.run.entry import Entry, Rule
from groundrules.engine.run.fixes import REMOVE
from groundrules.engine.run.places import Place, Places
from groundrules.engine.run.report import FAILURE, Finding, Repair, Report
from groundrules.engine.run.schema_stage import check_form
from groundrules.schemas.validator import Schema
from groundrules.spec import model

MAX_FIX_ROUNDS = 10
_MOST_GROWTH = 10


class Check(Entry):
    """Call it with an artifact, and its other inputs by name, for a `Report`."""

    section = "checks"
    backend: Backend
    typed: TypedCheck
    schema: Schema
    doc_type: Type
    rules: tuple[Rule, ...]

    def __call__(self, doc: Any, /, **inputs: Any) -> Report:
        return self.bind(**inputs)(doc)

    def over(self, frame: Any, /, **inputs: Any) -> Report:
        """One report on all the rows of a pandas, Polars or Arrow table. Its pointers start with the row's position."""
        require_polars()
        from groundrules.engine.run.over import check_over

        return check_over(self.bind(**inputs), frame)

    def bind(self, /, **inputs: Any) -> "BoundCheck":
        """The check with its inputs given, validated and prepared once for any number of artifacts."""
        return BoundCheck(self, accept_inputs(self.inputs, inputs))

    @cached_property
    def _binder(self) -> Callable[..., Rules]:
        return self.backend.check(self.typed)


class BoundCheck:
    """Call it with an artifact for a `Report`."""

    def __init__(self, check: Check, inputs: list[Any]) -> None:
        self.check, self.inputs = check, inputs
        self.rules = check._binder(*inputs)
        self._copy_of = partial(copy_of_rows, check.schema) if check.typed.by_row else check.schema.copy_of

    def __call__(self, doc: Any) -> Report:
        return self.as_it_stands(opened_value(doc, self.check.doc_type, self._copy_of))

    def as_it_stands(self, doc: Any) -> Report:
        """The report on a value that is not taken for an API message, such as a row of a table."""
        report, wanted = judge(self.check.typed, self.rules, doc)
        if wanted:
            report._repair = partial(self._repair, report.value, wanted)
        return report

    def __reduce__(self) -> tuple[Any, ...]:
        return BoundCheck, (self.check, self.inputs)

    def _repair(self, value: Any, wanted: list[list[fixes.Change]]) -> Repair | None:
        rounds: list[list[fixes.Fix]] = []
        repair, original = None, value
        for _ in range(MAX_FIX_ROUNDS):
            try:
                value, changed = fixes.apply(value, fixes.choose(wanted))
            except NotJson:
                break
            if not changed:
                break
            rounds.append(changed)
            report, wanted = judge(self.check.typed, self.rules, Document(value))
            report.rounds = rounds
            repair = Repair([fix for made in rounds for fix in made], report)
            if not wanted or len(to_json(value)) > MB + _MOST_GROWTH * len(to_json(original)):
                break
        return repair


def judge(check: TypedCheck, rules: Rules, doc: Any) -> tuple[Report, list[list[fixes.Change]]]:
    """The report on an artifact, and the fixes that its findings ask for."""
    document, report, is_valid = check_form(check.schema, as_rows(check.schema, doc) if check.by_row else doc)
    if is_valid:
        return report, run_rules(rules, Places(report.value, document.locate), report)
    if check.by_row and (rows := valid_rows(document, report)):
        return report, run_rules(rules, rows, report)
    return report, []


def run_rules(rules: Rules, places: Places, report: Report) -> list[list[fixes.Change]]:
    """Add their findings and their summary to a report. Gives the fixes that they ask for."""
    run = _Run(places, report)
    report.summary = rules(places.doc, run)
    return run.fixes


class _Run:
    """Takes down what compiled rules find in one artifact."""

    __slots__ = ("findings", "fixes", "places")
    finding, remove = Finding, REMOVE

    def __init__(self, places: Places, report: Report) -> None:
        self.findings = report.findings
        self.places = places
        self.fixes: list[list[fixes.Change]] = []

    def fix(self, rule: str, steps: list[tuple[Place, Any]]) -> None:
        changes = [fixes.Change(rule, self.exact(place), value) for place, value in steps]
        # A new list would lack the rows that the rules did not see.
        if self.places.is_whole or all(change.path for change in changes):
            self.fixes.append(changes)

    def exact(self, place: Place) -> Path:
        if (path := self.places.exact(place)) is None:
            raise ValueError("its fix names a place that is not in `doc`")
        return path

    def fail(self, rule: str, error: Exception, at: Place) -> None:
        message = f"the rule `{rule}` failed: {cause(error)}"
        self.findings.append(Finding(rule, "error", message, {FAILURE: cause(error)}, at, self.places.where))


def make_check(pack: object, backend: Backend, name: str, spec: model.CheckSpec) -> Check:
    typed, written = backend.program.checks[name], {rule.id: rule for rule in spec.rules}

    def shown(rule: CheckRule) -> Rule:
        own = written[rule.id]
        return Rule(
            rule.id,
            backend.says(rule),
            when=own.when and own.when.strip(),
            require=own.require and own.require.strip(),
            severity=rule.severity.value if isinstance(rule.severity, Const) else own.severity,
        )

    return Check(
        pack,
        name=name,
        about=spec.about,
        inputs=typed.inputs,
        backend=backend,
        typed=typed,
        schema=typed.schema,
        doc_type=typed.doc.type,
        rules=tuple(map(shown, typed.rules)),
    )
