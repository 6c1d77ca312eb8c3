"""What can be shown of a check: that an artifact can pass it, that each rule can report, and that none fails."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from groundrules.analysis.remarks import Remark, switches
from groundrules.analysis.solver.findings import CheckEncoder, can_fail, expressions, is_prepared, is_small
from groundrules.analysis.solver.logic import Truth, any_of, both, no
from groundrules.analysis.solver.search import Example, Search, common_slots
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.tables.conditions import SCALARS
from groundrules.analysis.witnesses import Witnesses, as_shown, code_of, replay, slots_of
from groundrules.documents.values import Path
from groundrules.engine.language import tree
from groundrules.engine.language.operators import constant
from groundrules.engine.language.tree import Node
from groundrules.engine.program.model import CheckRule, Program
from groundrules.engine.run.check import Check
from groundrules.engine.run.report import Finding, Report
from groundrules.errors import listing
from groundrules.prompts.prompt import Prompt

_STEPS_FOR_A_PROOF = 8000
_STEPS_FOR_A_FAULT = 1500
_FEW_MUTANTS, _MANY_MUTANTS = 100, 1500


@dataclass
class _Question:
    """Is there an artifact whose report `shows` something?"""

    shows: Callable[..., object]
    example: Example | None = None


def prove_check(check: Check, examples: list[Example]) -> Iterator[Remark]:
    return _CheckProver(check, examples).remarks()


def prove_reply(prompt: Prompt, program: Program, examples: list[Example]) -> Iterator[Remark]:
    """Checks that can each be passed may still clash with each other, or with the inputs that the prompt allows."""
    checks = prompt.reply
    taken = [slot for check in checks for slot in check.inputs.values()]
    # A stricter schema for a list or an object would rule out the checks' own examples, and seldom gives a clash.
    given = {name: slot for name, slot in prompt.inputs.items() if slot.type.kinds <= SCALARS}
    stricter = {own.name: slot for own in taken if (slot := given.get(own.name, own)).schema.json != own.schema.json}
    if len(checks) < 2 and not stricter:
        return
    slots = common_slots(*map(slots_of, checks), stricter)
    witnesses = Witnesses(checks, slots, examples)
    path = "prompts", prompt.name, "reply"
    try:
        if (clash := _clash(witnesses)) is not None:
            names = [f"{check}.{id}" for check, id in clash]
            cause = _cause(names) if names else f"the schemas of {listing(each.name for each in checks)} allow none"
            message, check = f"no reply to `{prompt.name}` can pass: {cause}", clash[0][0] if clash else checks[0].name
            rules = tuple(id for _, id in clash)
            yield Remark("unsatisfiable", "error", None, message, program.span(path), check=check, rules=rules)
    except Unproved as reason:
        message = f"cannot tell whether a reply to `{prompt.name}` can pass: {reason}"
        yield Remark("unproved", "info", None, message, program.span(path), check=checks[0].name)


def _passes(*reports: Report) -> bool:
    return all(report.ok for report in reports)


def _clash(witnesses: Witnesses) -> list[tuple[str, str]] | None:
    """Rules that no artifact meets at once, none of them spare, each after its check; `None` if an artifact passes."""
    code = _whole_code(witnesses.checks)
    if witnesses.fuzz(code, _FEW_MUTANTS, _passes):
        return None
    search = witnesses.search(_STEPS_FOR_A_PROOF, is_general=False)
    kept = {(check.name, id): truth for check in witnesses.checks for id, truth in _demands(search, check)}
    try:
        if witnesses.solve(search, both(*kept.values()), _passes) is not None:
            return None
    except Unproved:
        if witnesses.fuzz(code, _MANY_MUTANTS, _passes):
            return None
        raise
    for spare in reversed(list(kept)):
        if search.is_impossible(*(truth for key, truth in kept.items() if key != spare)):
            del kept[spare]
    return list(kept)


def _demands(search: Search, check: Check) -> Iterator[tuple[str, Truth]]:
    """What passing takes. What is too large to encode is left out, which can only hide a clash."""
    encoder, typed = CheckEncoder(search.world, check, search.inputs), check.typed
    with suppress(Unproved):
        yield from ((rule.id, no(encoder.findings(rule).errs)) for rule in typed.rules)
        yield from ((f"let.{let.variable.name}", no(encoder.let_fails(let))) for let in typed.lets if can_fail(let))
        yield from ((f"summary.{key}", no(encoder.summary(key)[1])) for key in typed.summary)


def _cause(names: list[str]) -> str:
    return f"{listing(names)} cannot be met together" if len(names) > 1 else f"`{names[0]}` can never be met"


def _whole_code(checks: Sequence[Check]) -> list[Node]:
    return [node for each in checks for node in code_of(each, [*each.typed.rules, *each.typed.summary.values()])]


class _CheckProver:
    def __init__(self, check: Check, examples: list[Example]) -> None:
        self.check, self.typed, self.path = check, check.typed, ("checks", check.name)
        self.witnesses = Witnesses([check], slots_of(check), examples)

    def remarks(self) -> Iterator[Remark]:
        yield from self.unsatisfiable()
        rules, parts = self.typed.rules, self.fallible_parts()
        reports = {rule: _Question(partial(_reports, rule.id)) for rule in rules}
        failures = {id: _Question(partial(_failure, id)) for id in parts}
        futile = {rule: _Question(partial(_uncured, rule.id)) for rule in rules if rule.fix}
        self.try_out([*reports.values(), *failures.values(), *futile.values()])
        for rule in (rule for rule in rules if reports[rule].example is None):
            yield from self.silent(rule)
        for id, (part, path, goal) in parts.items():
            if example := self.fault(failures[id], part, goal):
                failure = _failure(id, replay(self.check, example))
                yield self.remark("failure", "warning", id, failure.message if failure else "", path, example)
        for rule, question in futile.items():
            if example := self.fault(question, rule, partial(_reports_after_fix, rule)):
                message = f"the fix of `{rule.id}` {_uncured(rule.id, replay(self.check, example))}"
                yield self.remark("futile_fix", "warning", rule.id, message, rule.path, example)

    def remark(
        self, code: str, severity: str, rule: str | None, message: str, path: Path, example: Example | None = None
    ) -> Remark:
        span = self.check.backend.program.span(path)
        return Remark(code, severity, rule, message, span, example and as_shown(example), check=self.typed.name)

    def unsatisfiable(self) -> Iterator[Remark]:
        name = self.typed.name
        try:
            if (clash := _clash(self.witnesses)) is not None:
                ids = [id for _, id in clash]
                last = next((rule for rule in self.typed.rules if [rule.id] == ids[-1:]), None)
                message = f"no artifact can pass `{name}`: {_cause(ids) if ids else 'its schemas allow none'}"
                remark = self.remark(
                    "unsatisfiable", "error", last.id if last else None, message, last.path if last else self.path
                )
                yield replace(remark, rules=tuple(ids))
        except Unproved as reason:
            yield self.remark("unproved", "info", None, f"cannot tell whether `{name}` can pass: {reason}", self.path)

    def fallible_parts(self) -> Mapping[str, tuple[Any, Path, Callable[[CheckEncoder], Truth]]]:
        """By the id under which it would fail: each part, where it is written, and when it fails."""
        parts: dict[str, tuple[Any, Path, Callable[[CheckEncoder], Truth]]] = {}
        # A function that prepares an input for others, such as an index, is there to refuse a bad one.
        for let in (let for let in self.typed.lets if not is_prepared(let)):
            section = "views" if isinstance(let.value, tree.Comprehension) and let.value.is_view else "let"
            path = *self.path, section, let.variable.name
            parts[f"let.{let.variable.name}"] = let, path, partial(CheckEncoder.let_fails, let=let)
        for rule in self.typed.rules:
            parts[rule.id] = rule, rule.path, partial(_rule_fails, rule)
        for key, entry in self.typed.summary.items():
            parts[f"summary.{key}"] = entry, (*self.path, "summary", key), partial(_entry_fails, key)
        # A fix fails if it names a place that is not in the artifact.
        fixing = {rule.id for rule in self.typed.rules if rule.fix}
        return {id: each for id, each in parts.items() if can_fail(each[0]) or id in fixing}

    def try_out(self, questions: list[_Question]) -> None:
        for example, reports in self.witnesses.tried(_whole_code([self.check]), _FEW_MUTANTS):
            for question in questions:
                if question.example is None and question.shows(*reports):
                    question.example = example
            if all(question.example is not None for question in questions):
                return

    def silent(self, rule: CheckRule) -> Iterator[Remark]:
        shows = partial(_reports, rule.id)
        try:
            search = self.witnesses.search(_STEPS_FOR_A_PROOF)
            encoder = CheckEncoder(search.world, self.check, search.inputs)
            findings = encoder.findings(rule)
            goal = both(findings.reports if findings.is_general else findings.items.truthy, encoder.gets_to(rule))
            if self.witnesses.solve(search, goal, shows) is None:
                message = f"`{rule.id}` can never report: no valid artifact breaks it"
                if names := switches([rule.when, rule.require, *expressions(rule.loops)]):
                    message += f", with {listing(names)} as set"
                yield self.remark("unreachable", "warning", rule.id, message, rule.path)
        except Unproved as reason:
            if not self.witnesses.fuzz(code_of(self.check, [rule]), _MANY_MUTANTS, shows):
                message = f"cannot tell whether `{rule.id}` can report: {reason}"
                yield self.remark("unproved", "info", rule.id, message, rule.path)

    def fault(self, question: _Question, part: Any, goal: Callable[[CheckEncoder], Truth]) -> Example | None:
        """An artifact that shows a fault. To find none is no proof, and gives no remark."""
        example = question.example
        if example is None and is_small(self.typed, part):
            search = self.witnesses.search(_STEPS_FOR_A_FAULT, is_general=False)
            with suppress(Unproved):
                encoder = CheckEncoder(search.world, self.check, search.inputs)
                truth = both(goal(encoder), encoder.gets_to(part))
                example = self.witnesses.solve(search, truth, question.shows)
        return example and self.witnesses.shrunk(example, question.shows)


def _reports(rule: str, report: Report) -> bool:
    return any(finding.rule == rule for finding in report.findings)


def _failure(rule: str, report: Report) -> Finding | None:
    return next((finding for finding in report.findings if finding.rule == rule and finding.is_failure), None)


def _rule_fails(rule: CheckRule, encoder: CheckEncoder) -> Truth:
    return encoder.findings(rule).fails


def _entry_fails(key: str, encoder: CheckEncoder) -> Truth:
    return encoder.summary(key)[1]


def _uncured(rule: str, report: Report) -> str | None:
    """What is wrong with the repaired copy, as far as a rule's fix is to blame."""
    if not _reports(rule, report) or _failure(rule, report):
        return None
    if _reports(rule, report.repair.report if report.repair else report):
        return "does not cure its finding"
    if report.repair and _reports("schema", report.repair.report):
        is_to_blame = {fix.rule for fix in report.repair.report.rounds[-1]} == {rule}
        return "gives an artifact that breaks the schema" if is_to_blame else None
    return None


def _reports_after_fix(rule: CheckRule, encoder: CheckEncoder) -> Truth:
    """A guess for the engine to confirm: the rule with each place that it fixes replaced by the new value."""
    fixed = {place: to or constant(None) for place, to in rule.fix}

    def after(node: Node) -> Node:
        return fixed.get(node) or tree.with_children(node, after)

    lets = [tuple(let._replace(value=after(let.value)) for let in each) for each in (rule.before_when, rule.after_when)]
    again = replace(rule, before_when=lets[0], when=after(rule.when), after_when=lets[1], require=after(rule.require))
    cells = zip(encoder.findings(rule).items.cells, encoder.findings(again).items.cells, strict=True)
    return any_of(both(before, still) for (before, _), (still, _) in cells)
