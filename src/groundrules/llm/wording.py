"""What a model is told of its faults, in the words of the rules that it broke and of the policy's templates."""

from typing import Any

from groundrules.engine.run.check import Check
from groundrules.engine.run.entry import Rule
from groundrules.engine.run.report import Report
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.prompts.prompt import Prompt


def feedback(judge: Check | Prompt, report: Report, *, policy: Pack | None = None) -> str:
    """The message that asks again: a report's errors, under the sentences of the check or prompt that gave it."""
    sentences = {rule.id: rule.says for rule in reversed(_rules(judge))}
    rules = [{"id": id, "says": sentences.get(id), "findings": found} for id, found in _by_rule(report).items()]
    return words(policy, "feedback", rules=rules) if rules else ""


def restatement(prompt: Prompt, report: Report, policy: Pack) -> str:
    """The message after a reset, with every rule that can fail an answer."""
    found = _by_rule(report)
    rules = {
        rule.says: {"id": rule.id, "says": rule.says, "findings": found.get(rule.id, [])}
        for rule in _rules(prompt)
        if rule.says and rule.severity not in ("warning", "info")
    }
    return words(policy, "restate", goal=prompt.about, rules=list(rules.values()))


def words(policy: Pack | None, prompt: str, **inputs: Any) -> str:
    return (policy or built_in("repair")).prompts[prompt](**inputs).user


def _by_rule(report: Report) -> dict[str, list[dict[str, str]]]:
    found: dict[str, list[dict[str, str]]] = {}
    for finding in report.errors:
        found.setdefault(finding.rule, []).append({"pointer": finding.pointer, "message": finding.message})
    return found


def _rules(judge: Check | Prompt) -> list[Rule]:
    return [rule for check in (judge.reply if isinstance(judge, Prompt) else [judge]) for rule in check.rules]
