"""Artifacts on which two versions of a check disagree: one for each part of it that behaves differently."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import chain, combinations
from typing import Any

from groundrules.analysis.canonical import Canonical
from groundrules.analysis.focus import focus_of
from groundrules.analysis.solver.comparisons import equal
from groundrules.analysis.solver.findings import CheckEncoder, can_fail, is_prepared, lets_read
from groundrules.analysis.solver.logic import Truth, any_of, both, no, same
from groundrules.analysis.solver.search import Example, Search, common_slots
from groundrules.analysis.solver.values import known
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.witnesses import Tried, Witnesses, code_of, slots_of
from groundrules.documents.values import identity, to_json
from groundrules.engine.language.slots import Slot
from groundrules.engine.program.model import CheckRule, TypedCheck
from groundrules.engine.run.check import Check
from groundrules.engine.run.report import Finding, Report
from groundrules.schemas.validator import Schema

_STEPS_A_PART = 8000
_STEPS_A_CHECK = 12_000
"""How much may go into parts that the solver then cannot settle, before it is asked no more."""
_FEW_MUTANTS, _MANY_MUTANTS = 100, 2000
_MANY_SLOW_MUTANTS = 600
"""For a check that builds an index or the like, and so takes several times as long to run."""
_HAS_OWN_PART = {"name", "schema", "inputs", "doc", "variables", "lets", "rules", "summary"}
"""The fields of a check that are compared below, or as schemas. Any other is compared whole."""

Forms = tuple[Canonical, Canonical]
Shows = Callable[[Report, Report], bool]
Goals = Callable[[Search, CheckEncoder, CheckEncoder], tuple[Truth, Truth]]
"""Gives when a difference is plain to see, and when there may be any."""


@dataclass(eq=False)
class Part:
    """Something in a check whose text differs between the versions."""

    what: str
    how: str
    code: list[Any]
    """What is written in each version, if anything is."""
    shows: Shows
    goals: Goals
    shows_plainly: Shows | None = None
    """A better witness: one version reports a rule and the other does not."""
    rule: str | None = None
    example: Example | None = None
    is_plain: bool = False
    is_same: bool = False
    """Whether it is proved to behave the same."""

    def offer(self, example: Example, reports: list[Report]) -> None:
        if not self.is_plain and self.shows(*reports):
            self.is_plain = (self.shows_plainly or self.shows)(*reports)
            if self.is_plain or self.example is None:
                self.example = example


def changed_parts(old: Check, new: Check, forms: Forms, examples: list[Example], donors: list[Example]) -> list[Part]:
    """Those that are not proved the same. One with no `example` may or may not behave differently.

    `donors` are the inputs on which a decision has changed.
    """
    return [*_changed_settings(old, new, forms, examples), *_changed_rules(old, new, forms, examples, donors)]


def _changed_settings(old: Check, new: Check, forms: Forms, examples: list[Example]) -> Iterator[Part]:
    """A setting such as `by_row` matters for artifacts that break the schema."""
    for name in (field.name for field in fields(TypedCheck) if field.name not in _HAS_OWN_PART):
        if forms[0](getattr(old.typed, name)) != forms[1](getattr(new.typed, name)):
            part = Part(f"`{name}`", "changed", [None, None], _results_differ, lambda *_: (True, True))
            part.example = malformed_witness(old, new, examples, _results_differ)
            yield part


def malformed_witness(old: Check, new: Check, examples: list[Example], shows: Shows) -> Example | None:
    """An artifact that need meet neither schema."""
    versions = slots_of(old), slots_of(new)
    anything = Witnesses((old, new), common_slots(*versions) | {"doc": Slot("doc", Schema(True), False)}, [])
    for check, slots in zip((old, new), versions, strict=True):
        own = Witnesses((old, new), {**anything.slots, "doc": slots["doc"]}, examples)
        for example, reports in own.tried(code_of(check, check.typed.rules), _FEW_MUTANTS * 3):
            if shows(*reports):
                return anything.shrunk(example, shows)
            if isinstance(rows := example["doc"], list):
                spoilt = {**example, "doc": [*rows, None]}
                if shows(*anything.reports(spoilt)):
                    return anything.shrunk(spoilt, shows)
    return None


def _changed_rules(old: Check, new: Check, forms: Forms, examples: list[Example], donors: list[Example]) -> list[Part]:
    parts = list(_parts(old, new, forms))
    if not parts:
        return []
    witnesses = Witnesses((old, new), common_slots(_slots(old), _slots(new)), examples)
    _offer(parts, _mutants(parts, witnesses, _FEW_MUTANTS), until=lambda part: part.is_plain)
    steps = _STEPS_A_CHECK
    for part in parts:
        if not part.is_plain and steps > 0 and not _is_prepared_otherwise(part, (old, new), forms):
            search = witnesses.search(_STEPS_A_PART)
            with suppress(Unproved):
                _solve(part, search, witnesses)
            if not part.is_same and part.example is None:
                steps -= _STEPS_A_PART - int(search.world.steps)
    parts = [part for part in parts if not part.is_same]
    unshown = [part for part in parts if part.example is None]
    count = _MANY_SLOW_MUTANTS if any(map(is_prepared, new.typed.lets)) else _MANY_MUTANTS
    mutants = chain(witnesses.grafted(donors, count), _mutants(unshown, witnesses, count))
    # Beside other changes, a `let` mostly calls an edited decision and fails in neither version, so none waits for it.
    awaited = [part for part in unshown if part.goals is not _let_goals or len(parts) == 1]
    _offer(unshown, mutants, until=lambda part: part.example is not None or part not in awaited)
    for part in parts:
        if part.example is not None:
            part.example = witnesses.shrunk(part.example, (part.is_plain and part.shows_plainly) or part.shows)
    return parts


def _is_prepared_otherwise(part: Part, checks: tuple[Check, Check], forms: Forms) -> bool:
    """Whether the versions read different indexes or the like, so that the solver can relate none of their results."""
    old, new = (
        {form(let.value) for let in lets_read(check.typed, code) if is_prepared(let)}
        for check, form, code in zip(checks, forms, part.code, strict=True)
    )
    return not (old <= new or new <= old)


def _slots(check: Check) -> dict[str, Slot]:
    slots, schema = slots_of(check), check.schema.json
    if check.typed.by_row and isinstance(schema, dict) and "minItems" in schema:
        # The rules run on the valid rows, of which there may be fewer.
        slots["doc"] = Slot("doc", Schema({**schema, "minItems": 0}), optional=False)
    return slots


def _solve(part: Part, search: Search, witnesses: Witnesses) -> None:
    old, new = (CheckEncoder(search.world, check, search.inputs) for check in witnesses.checks)
    plainly, at_all = part.goals(search, old, new)
    if part.goals is not _let_goals:
        both_run = both(old.gets_to(None), new.gets_to(None))
        plainly, at_all = both(plainly, both_run), both(at_all, both_run)
    if part.example is None and search.is_impossible(at_all):
        part.is_same = True
        return
    if part.shows_plainly:
        with suppress(Unproved):
            if (example := witnesses.solve(search, plainly, part.shows_plainly)) is not None:
                part.offer(example, witnesses.reports(example))
    if part.example is None and (example := witnesses.solve(search, at_all, part.shows)) is not None:
        part.offer(example, witnesses.reports(example))
    part.is_same = part.example is None


def _mutants(parts: list[Part], witnesses: Witnesses, count: int) -> Iterator[Tried]:
    yield from witnesses.seeds
    code = [code_of(check, [part.code[side] for part in parts]) for side, check in enumerate(witnesses.checks)]
    focus = focus_of([check.backend.program for check in witnesses.checks], code)
    yield from witnesses.fuzzed([*code[0], *code[1]], count, focus)


def _offer(parts: list[Part], mutants: Iterator[Tried], until: Callable[[Part], bool]) -> None:
    while not all(map(until, parts)) and (mutant := next(mutants, None)):
        for part in parts:
            part.offer(*mutant)


def _parts(old: Check, new: Check, forms: Forms) -> Iterator[Part]:
    versions = old.typed, new.typed
    for form, check in zip(forms, versions, strict=True):
        form.enter([check.doc, *check.variables.values()], check.lets)

    def differ(written: list[Any]) -> bool:
        return forms[0](written[0]) != forms[1](written[1])

    def how(written: list[Any]) -> str:
        return "was added" if written[0] is None else "was removed" if written[1] is None else "changed"

    rules = [{rule.id: rule for rule in check.rules} for check in versions]
    for id in rules[0] | rules[1]:
        pair = [each.get(id) for each in rules]
        if differ(pair) or _sentence(old, pair[0]) != _sentence(new, pair[1]):
            shows = partial(_rule_differs, id, any(rule and rule.fix for rule in pair))
            plainly = partial(_only_one_reports, id) if differ([*map(_condition, pair)]) else None
            yield Part(f"the rule `{id}`", how(pair), [*pair], shows, partial(_rule_goals, pair), plainly, id)

    positions = {id: position for position, id in enumerate(rules[1])}
    kept = [id for id in rules[0] if id in positions]
    if swaps := [(a, b) for a, b in combinations(kept, 2) if positions[a] > positions[b]]:
        moved = [rules[0][id] for id in kept if any(id in swap for swap in swaps)]
        code = [tuple(node for rule in moved for node in code_of(old, [rule])), None]
        yield Part("the order of its rules", "changed", code, _order_differs, partial(_order_goals, moved, swaps))

    for key in {**old.typed.summary, **new.typed.summary}:
        if differ(entries := [check.summary.get(key) for check in versions]):
            shows = partial(_summary_differs, key)
            yield Part(f"the summary's `{key}`", how(entries), entries, shows, partial(_summary_goals, key))

    # All else reads a `let` as if it were written out. But each is computed first, and its failure ends the check.
    risky = [[let for let in check.lets if can_fail(let)] for check in versions]
    if {forms[0](let.value) for let in risky[0]} != {forms[1](let.value) for let in risky[1]}:
        yield Part("whether a `let` or a view fails", "changed", [*map(tuple, risky)], _one_stops, _let_goals)


def _condition(rule: CheckRule | None) -> CheckRule | None:
    """A rule without what it says once it reports."""
    return rule and replace(rule, at=None, related=(), severity=rule.when, message=None, data=rule.when, fix=())


def _sentence(check: Check, rule: CheckRule | None) -> str | None:
    """What a finding says if its rule has no message."""
    return check.backend.says(rule) if rule and not rule.message else None


def _is_stopped(report: Report) -> bool:
    return any(finding.is_failure and finding.rule.startswith("let.") for finding in report.findings)


def _one_stops(old: Report, new: Report) -> bool:
    return _is_stopped(old) != _is_stopped(new)


def _both_ran(*reports: Report) -> bool:
    return not any(map(_is_stopped, reports))


def _only_one_reports(rule: str, old: Report, new: Report) -> bool:
    reported = [any(finding.rule == rule for finding in report.findings) for report in (old, new)]
    return reported[0] != reported[1] and _both_ran(old, new)


def _rule_differs(rule: str, has_fix: bool, old: Report, new: Report) -> bool:
    def found(report: Report) -> list[Any]:
        return [_essence(finding) for finding in report.findings if finding.rule == rule]

    def fixes(report: Report) -> list[Any]:
        return [identity(fix) for fix in report.repair.report.rounds[0] if fix.rule == rule] if report.repair else []

    def is_fixed_otherwise() -> bool:
        # Another rule's fix may give the same copy, and the artifact would then show nothing.
        return has_fix and fixes(old) != fixes(new) and identity(old.fixed) != identity(new.fixed)

    return _both_ran(old, new) and (found(old) != found(new) or (bool(found(old)) and is_fixed_otherwise()))


def _essence(finding: Finding) -> Any:
    """Two failures are the same, whatever their causes."""
    said = None if finding.is_failure else (finding.severity, finding.message, identity(finding.data))
    return finding.rule, finding.pointer, finding.line, finding.column, said, _related(finding)


def _order_differs(old: Report, new: Report) -> bool:
    before, after = (list(dict.fromkeys(finding.rule for finding in report.findings)) for report in (old, new))
    return [rule for rule in before if rule in after] != [rule for rule in after if rule in before]


def _summary_differs(key: str, old: Report, new: Report) -> bool:
    def entry(report: Report) -> Any:
        fails = any(finding.rule == f"summary.{key}" for finding in report.findings)
        return fails, key in report.summary, identity(report.summary.get(key))

    return entry(old) != entry(new) and _both_ran(old, new)


def _results_differ(old: Report, new: Report) -> bool:
    before, after = differences(old, new)
    return bool(identity(before) != identity(after))


def _encoded(search: Search, *versions: Callable[[], Any]) -> list[Any]:
    old = versions[0]()
    search.world.is_impossible = search.is_impossible
    return [old, versions[1]()]


def _rule_goals(rules: list[CheckRule | None], search: Search, *sides: CheckEncoder) -> tuple[Truth, Truth]:
    old, new = _encoded(search, *(partial(side.findings, rule) for side, rule in zip(sides, rules, strict=True)))
    differs = old.differ_from(new, search.world) if old.is_general and new.is_general else True
    return no(same(old.reports, new.reports)), differs


def _order_goals(
    moved: list[CheckRule], swaps: list[tuple[str, str]], search: Search, old: CheckEncoder, new: CheckEncoder
) -> tuple[Truth, Truth]:
    findings = {rule.id: old.findings(rule).items for rule in moved}
    at_once = any_of(both(findings[a].truthy, findings[b].truthy) for a, b in swaps)
    return at_once, at_once


def _summary_goals(key: str, search: Search, *sides: CheckEncoder) -> tuple[Truth, Truth]:
    def entry(side: CheckEncoder) -> Any:
        return side.summary(key)[0] if key in side.typed.summary else known([])

    old, new = _encoded(search, *(partial(entry, side) for side in sides))
    differs = old.key != new.key and no(equal(search.world, old, new, depth=-1))
    return differs, differs


def _let_goals(search: Search, old: CheckEncoder, new: CheckEncoder) -> tuple[Truth, Truth]:
    differs = no(same(*_encoded(search, old.any_let_fails, new.any_let_fails)))
    return differs, differs


def differences(*reports: Report) -> list[dict[str, Any]]:
    """Of each of two reports, what the other does not say."""
    lines = [[finding.in_full for finding in report.findings] for report in reports]
    if Counter(lines[0]) == Counter(lines[1]):
        lines = [[_in_detail(finding) for finding in report.findings] for report in reports]
    is_reordered = lines[0] != lines[1] and Counter(lines[0]) == Counter(lines[1])
    results = []
    for report, other, own, others in zip(reports, reports[::-1], lines, lines[::-1], strict=True):
        summary = {
            key: value
            for key, value in report.summary.items()
            if key not in other.summary or identity(other.summary[key]) != identity(value)
        }
        findings = own if is_reordered else list((Counter(own) - Counter(others)).elements())
        results.append({"ok": report.ok, "findings": findings, "summary": summary})
    if lines[0] == lines[1] and identity(reports[0].fixed) != identity(reports[1].fixed):
        return [{**result, "fixed": report.fixed} for result, report in zip(results, reports, strict=True)]
    return results


def _in_detail(finding: Finding) -> str:
    data = [to_json(dict(sorted(finding.data.items())))] if finding.data else []
    # A finding in a slice of a string has a column even if the artifact came from no file.
    column = [f"(line {finding.line}, column {finding.column})"] if finding.column else []
    return " ".join([finding.in_full, *data, *column, *_related(finding)])


def _related(finding: Finding) -> list[str]:
    return [f"({each.label}: `{each.pointer}`)" for each in finding.related]
