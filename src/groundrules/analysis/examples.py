"""Running the examples that a pack carries."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from groundrules.documents.plain import plain
from groundrules.documents.values import identity, to_json
from groundrules.engine.language.slots import accept_inputs
from groundrules.engine.run.check import Check
from groundrules.engine.run.decision import Decision, Verdict
from groundrules.engine.run.explain import Explainer
from groundrules.errors import InputError, Span, listing
from groundrules.pack import Pack
from groundrules.prompts.prompt import Prompt
from groundrules.spec import model
from groundrules.spec.roots import built_in_names, built_in_path

_LONG_TABLE = 50
"""With an example for each rule, whole explanations grow with the square of the number of rules."""


@dataclass
class Outcome:
    """What came of one example. It passed if there are no `failures`."""

    failures: list[str] = field(default_factory=list)
    reached: set[str] = field(default_factory=set)
    """The rules that gave its verdict or its findings."""
    describe: Callable[[], str] = str
    abridge: Callable[[], str] | None = None

    @cached_property
    def text(self) -> str:
        """The prompt, the findings, or an explanation, which goes through every earlier rule."""
        return self.describe()

    @cached_property
    def snapshot(self) -> str:
        """What `test --update` writes: the text, but for a long table only what it says of the rules that held."""
        return self.abridge() if self.abridge else self.text

    def matches(self, locked: str | None) -> bool:
        """A snapshot from when a table was shorter, or from an earlier release, has the whole text."""
        return locked is not None and (locked == self.snapshot or locked == self.text)


@dataclass(frozen=True, eq=False)
class Example:
    entry: Decision | Check | Prompt
    label: str
    """The example's name, or else its position."""
    span: Span | None
    _run: Callable[[], Outcome]

    @property
    def id(self) -> str:
        return f"{self.entry.section}.{self.entry.name}.{self.label}"

    @property
    def is_built_in(self) -> bool:
        return self.span is not None and self.span.source.name in map(str, map(built_in_path, built_in_names()))

    def run(self) -> Outcome:
        try:
            return self._run()
        except InputError as error:
            return Outcome([str(error)])


def examples(pack: Pack) -> Iterator[Example]:
    content = pack.content
    runners: dict[str, Callable[..., Outcome]] = {"decisions": _decide, "checks": _check, "prompts": _render}
    for section, run in runners.items():
        for name, entry in getattr(pack, section).items():
            taken = Counter[str]()
            for position, example in enumerate(getattr(content.spec, section)[name].examples):
                span, label = content.span((section, name, "examples", position)), example.name or str(position + 1)
                taken[label] += 1
                if taken[label] > 1:
                    label += f" ({taken[label]})"
                yield Example(entry, label, span, partial(run, entry, example))
    for name, prompt in pack.prompts.items():
        for position, turn in enumerate(prompt.spec.turns):
            span = content.span(("prompts", name, "turns", position))
            yield Example(prompt, f"turns[{position}]", span, partial(_judge, prompt, turn))
        if sample := prompt.spec.sample:
            yield Example(
                prompt, "[sample]", content.span(("prompts", name, "sample")), partial(_judge, prompt, sample)
            )


def unreached(pack: Pack, results: Mapping[Example, Outcome]) -> tuple[list[str], int]:
    """The rules that no example reaches, and how many rules there are."""
    reached = {(example.entry, rule) for example, outcome in results.items() for rule in outcome.reached}
    entries: list[Decision | Check] = [*pack.decisions.values(), *pack.checks.values()]
    rules = [(each, rule.id) for each in entries for rule in (*each.rules, getattr(each, "otherwise", None)) if rule]
    return [f"{entry.section}.{entry.name}.{id}" for entry, id in rules if (entry, id) not in reached], len(rules)


def _decide(decision: Decision, example: model.DecisionExample) -> Outcome:
    given = plain(example.given)
    result = decision(**given)
    verdicts = result if isinstance(result, list) else [result]
    rules = [verdict.rule for verdict in verdicts]
    outcome = Outcome(reached=set(rules), describe=lambda: str(decision.explain(**given)))
    if len(decision.rules) > _LONG_TABLE:
        outcome.abridge = partial(_explained_by_its_own, decision, given, result)
    if example.rule is None and example.then is None:
        outcome.failures.append("this example expects nothing: give it `rule`, `then` or both")
    if example.rule is not None and example.rule != rules:
        outcome.failures.append(
            f"expected the rule {listing(example.rule) or 'of none'}, got {listing(rules) or 'none'}"
        )
    if example.then is not None:
        expected = example.then if isinstance(example.then, list) else [example.then]
        if len(expected) != len(verdicts):
            outcome.failures.append(f"`then` has {len(expected)} outputs for the {len(verdicts)} rules that hit")
        for then, verdict in zip(expected, verdicts, strict=False):
            outcome.failures += _differences("out.", then, verdict.out)
    return outcome


def _explained_by_its_own(decision: Decision, given: dict[str, Any], result: Verdict | list[Verdict]) -> str:
    """An explanation that leaves out the rules which did not hold."""
    held = {verdict.rule for verdict in (result if isinstance(result, list) else [result])}
    own = replace(decision.typed, rules=tuple(rule for rule in decision.typed.rules if rule.id in held))
    return str(Explainer(decision.backend, own).explain(accept_inputs(decision.inputs, given), lambda: result))


def _check(check: Check, example: model.CheckExample) -> Outcome:
    report = check(example.doc, **example.given)
    found, expected = Counter(finding.rule for finding in report.findings), Counter(example.finds)
    outcome = Outcome(reached=set(found), describe=lambda: "\n".join(finding.in_full for finding in report.findings))
    for rule in {**expected, **found}:
        if not expected[rule]:
            message = next(finding.message for finding in report.findings if finding.rule == rule)
            outcome.failures.append(f"unexpected finding `{rule}`: {message}")
        elif not found[rule] or expected[rule] not in (1, found[rule]):
            outcome.failures.append(f"expected {expected[rule]} of `{rule}`, found {found[rule]}")
    # A rule that fails while running reports under its own id, but that is not what an example means.
    outcome.failures += [finding.message for finding in report.findings if finding.is_failure]
    outcome.failures += _differences("summary.", example.summary, report.summary)
    if "fixed" in example.model_fields_set:
        outcome.failures += _differences("", {"fixed": example.fixed}, {"fixed": report.fixed})
    return outcome


def _render(prompt: Prompt, example: model.PromptExample) -> Outcome:
    return Outcome(describe=partial(str, prompt(**example.given)))


def _judge(prompt: Prompt, exchange: model.Exchange) -> Outcome:
    prompt(**exchange.given)
    findings = [finding for check in prompt.bound_checks(exchange.given) for finding in check(exchange.reply).findings]
    errors = [f"its reply breaks `{each.rule}`: {each.message}" for each in findings if each.severity == "error"]
    return Outcome(errors, describe=lambda: "\n".join(finding.in_full for finding in findings))


def _differences(prefix: str, expected: Mapping[str, Any], actual: Mapping[str, Any]) -> list[str]:
    return [
        f"expected `{prefix}{key}` to be {to_json(value)}, "
        + (f"got {to_json(actual[key])}" if key in actual else "but there is none")
        for key, value in expected.items()
        if key not in actual or identity(value) != identity(actual[key])
    ]
