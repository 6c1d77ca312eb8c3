"""What an edit changes: verdicts, findings, schemas and prompts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache
from typing import Any

from groundrules.analysis.canonical import canonical_pair
from groundrules.analysis.check_changes import changed_parts, differences, malformed_witness
from groundrules.analysis.solver.search import Example, Search
from groundrules.analysis.solver.world import Unproved
from groundrules.analysis.template_reads import readable
from groundrules.analysis.verdict_changes import outcome, ways_to_differ
from groundrules.analysis.witnesses import as_shown, examples_of, replay
from groundrules.documents.plain import plain
from groundrules.documents.values import dotted, to_json
from groundrules.engine.language.slots import Slot
from groundrules.engine.program.model import Program, TypedDecision, TypedPrompt
from groundrules.engine.run.decision import Decision
from groundrules.engine.run.report import Report
from groundrules.errors import InputError
from groundrules.pack import Pack
from groundrules.prompts.prompt import Prompt, check_prompts
from groundrules.schemas.keywords import subschemas

_HAS_OWN_COMPARISON = {
    Program: {"params", "terms", "schemas", "decisions", "checks", "prompts", "borrowed", "used", "span"},
    TypedPrompt: {"name", "inputs", "variables", "lets", "templates", "reply", "right"},
}
"""Any other field is compared whole. A borrowed pack is built in, and so is the same for both versions."""


@dataclass(frozen=True)
class Change:
    """One difference. For a verdict or a check, `old` and `new` are what `example` gets; else texts, or `None`."""

    change: str
    """`verdict`, `unproved`, or the kind of thing that changed, such as `check`, `schema` or `prompt`."""
    name: str
    message: str
    old: Any = None
    new: Any = None
    example: Example | None = None
    check: str | None = None
    rule: str | None = None
    """The rule of a check that the example is for."""

    def as_json(self) -> dict[str, Any]:
        return {"decision": self.name if self.change == "verdict" else None, **vars(self)}


def diff(old: Pack, new: Pack, *, only: str | None = None) -> list[Change]:
    """Each way in which two packs behave differently, or may do. A rewrite that is proved the same gives none.

    `only` names the one entry to compare, beside the schemas.
    """
    comparison = _Diff(old, new, only)
    changes = list(comparison.changes())
    return changes if only else [*changes, *comparison.unread_constants(is_by_part=not changes)]


def _come_and_gone(noun: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    for ours, theirs, message in (old, new, "it was removed"), (new, old, "it was added"):
        for name in (name for name in ours if name not in theirs):
            yield Change(noun, name, message, check=name if noun == "check" else None)


class _Diff:
    def __init__(self, old: Pack, new: Pack, only: str | None) -> None:
        self.packs = self.old, self.new = old, new
        self.only = only
        self.forms = canonical_pair(old.program, new.program)
        self.changed_verdicts: list[Example] = []
        """The inputs that have shown a decision to differ, which may show the same of a check that calls it."""

    def changes(self) -> Iterator[Change]:
        for noun, compare in ("decision", self.decision), ("check", self.check):
            yield from self.entries(noun, compare)
        yield from self.schemas()
        yield from self.entries("prompt", self.prompt)
        if self.only is None:
            yield from self.other_fields("pack", self.new.name, self.old.program, self.new.program)

    def entries(self, noun: str, compare: Callable[[str], Iterator[Change]]) -> Iterator[Change]:
        sections = (getattr(pack, f"{noun}s") for pack in self.packs)
        before, after = ({name: None for name in section if self.only in (None, name)} for section in sections)
        yield from _come_and_gone(noun, before, after)
        for name in (name for name in after if name in before):
            yield from compare(name)

    def other_fields(self, noun: str, name: str, old: Any, new: Any) -> Iterator[Change]:
        for field in (each.name for each in fields(old) if each.name not in _HAS_OWN_COMPARISON[type(old)]):
            if self.forms[0](getattr(old, field)) != self.forms[1](getattr(new, field)):
                yield Change(noun, name, f"`{field}` changed")

    def given_in_examples(self, section: str, name: str) -> list[Example]:
        specs = (getattr(pack.content.spec, section)[name] for pack in (self.new, self.old))
        return [plain(example.given) for spec in specs for example in spec.examples]

    def decision(self, name: str) -> Iterator[Change]:
        before, after = self.old.decisions[name], self.new.decisions[name]
        if (hits := (before.typed.hit, after.typed.hit)).count("all") == 1:
            yield Change("decision", name, "`hit` went from `{}` to `{}`, and only `all` gives a list".format(*hits))
        shown = set()
        if self.forms[0].decision(name) != self.forms[1].decision(name):
            ways = list(ways_to_differ(before, after, self.given_in_examples("decisions", name)))
            if not ways and self.frame_of(0, before.typed) == self.frame_of(1, after.typed):
                # From now on, a call of the one is the same as a call of the other.
                self.forms[1].decisions[name] = self.forms[0].decisions[name]
            for way in ways:
                if isinstance(way, Unproved):
                    yield Change("unproved", name, f"cannot tell whether {way}")
                else:
                    self.changed_verdicts.append(way)
                    results = outcome(before, way), outcome(after, way)
                    shown |= {rule for result in results for rule in _rules_of(result)}
                    yield Change("verdict", name, "a verdict changed", *results, way)
        # A verdict carries its rule's sentence, which mostly changes along with the rule.
        old, new = _sentences(before), _sentences(after)
        for rule in (rule for rule in new if rule in old and rule not in shown and old[rule] != new[rule]):
            yield Change("decision", name, f"the sentence of `{rule}` changed", old[rule], new[rule])

    def frame_of(self, side: int, decision: TypedDecision) -> Any:
        """All that a caller can tell of a decision, but for which of its rules hold."""
        form = self.forms[side]
        outs = {rule.id: [form(branch.out) for branch in rule.branches] for rule in decision.every_rule}
        return decision.hit, form(decision.inputs), outs

    def check(self, name: str) -> Iterator[Change]:
        checks = self.old.checks[name], self.new.checks[name]
        parts = changed_parts(*checks, self.forms, examples_of(self.new, self.old), self.changed_verdicts)
        for part in parts:
            if part.example is not None:
                old, new = differences(*(replay(check, part.example) for check in checks))
                example = as_shown(part.example)
                yield Change("check", name, f"{part.what} {part.how}", old, new, example, name, part.rule)
        # One edit of a `let` may reach every rule.
        if undecided := [part for part in parts if part.example is None]:
            edits = ", ".join(f"{part.what} {part.how}" for part in undecided)
            message = f"{edits}, so results have possibly changed: no artifact shows it, and no proof rules it out"
            yield Change("unproved", name, message, check=name, rule=None if undecided[1:] else undecided[0].rule)

    def schemas(self) -> Iterator[Change]:
        before, after = self.schema_texts(self.old), self.schema_texts(self.new)
        yield from _come_and_gone("schema", before, after)
        # A named schema comes before the places that use it, which then need no mention.
        seen = set()
        for name in (name for name in after if name in before):
            if before[name] != after[name] and (pair := (before[name], after[name])) not in seen:
                seen.add(pair)
                yield Change("schema", name, "it changed", *pair, *self.schema_witness(pair, before, after))

    def schema_witness(self, pair: tuple[str, str], before: dict[str, str], after: dict[str, str]) -> tuple[Any, Any]:
        """An artifact that only one version of a check's schema accepts, and that check; or `None` for both."""
        for name in self.new.checks:
            if (before.get(key := dotted(("checks", name))), after.get(key)) == pair:
                checks = self.old.checks[name], self.new.checks[name]
                example = malformed_witness(*checks, examples_of(self.new, self.old), _only_one_is_valid)
                return (None, None) if example is None else (as_shown(example), name)
        return None, None

    def schema_texts(self, pack: Pack) -> dict[str, str]:
        slots = {name: Slot(name, schema, optional=False) for name, schema in pack.program.schemas.items()}
        for section in ("decisions", "checks", "prompts"):
            for name, entry in getattr(pack.program, section).items():
                if all(name in getattr(each, section) for each in self.packs):
                    if section == "checks":
                        slots[dotted((section, name))] = Slot(name, entry.schema, optional=False)
                    if section == "prompts" and entry.right:
                        slots[dotted((section, name, "expected"))] = Slot(name, entry.right.expected, optional=False)
                    for side in ("inputs", "outputs"):
                        own = getattr(entry, side, {})
                        slots |= {dotted((section, name, side, key)): slot for key, slot in own.items()}
        texts = {name: to_json(_sorted(slot.schema.json), indent=2) for name, slot in slots.items()}
        return {name: f"optional\n{text}" if slots[name].optional else text for name, text in texts.items()}

    def prompt(self, name: str) -> Iterator[Change]:
        prompts = self.old.prompts[name], self.new.prompts[name]
        sources = [_source(prompt) for prompt in prompts]
        seen = [to_json(readable(prompt), indent=2) for prompt in prompts]
        others = [(form.lets(name), p.spec.turns, p.spec.sample) for form, p in zip(self.forms, prompts, strict=True)]
        if sources[0] != sources[1] or seen[0] != seen[1] or others[0] != others[1]:
            examples = self.given_in_examples("prompts", name) or _any_input(prompts[1])
            texts = ([_text(prompt, given) for prompt in prompts] for given in examples)
            if changed := next((pair for pair in texts if None not in pair and pair[0] != pair[1]), None):
                yield Change("prompt", name, "its text changed", changed[0], changed[1])
            elif sources[0] != sources[1]:
                yield Change("prompt", name, "its templates changed", sources[0], sources[1])
            elif seen[0] != seen[1]:
                yield Change("prompt", name, "what its templates read changed", seen[0], seen[1])
            else:
                yield Change("prompt", name, "its `let`, `turns` or `sample` changed")
        if _judges(self.old, name) != _judges(self.new, name):
            yield Change("prompt", name, "other checks judge its reply")
        elif _is_reordered(*(prompt.schema for prompt in prompts)):
            yield Change("prompt", name, "the order of the fields of its reply changed")
        if self.forms[0].right(name) != self.forms[1].right(name):
            yield Change("prompt", name, "what counts as a right answer changed")
        yield from self.other_fields("prompt", name, *(pack.program.prompts[name] for pack in self.packs))

    def unread_constants(self, *, is_by_part: bool) -> Iterator[Change]:
        """What a rule or a template reads shows in its results. Anything else is there for a program to read.

        Only if nothing else has changed is it plain that no rule reads a whole mapping, as well as some of its keys.
        """

        @cache
        def read() -> set[str]:
            return {label for pack in self.packs for label in pack.program.used | check_prompts(pack.prompts, [])}

        def unread(label: str, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
            if to_json(old) == to_json(new):
                return
            if label not in read():
                yield label, old, new
            elif is_by_part and isinstance(old, dict) and isinstance(new, dict) and f"{label}.*" not in read():
                parts = {f"{label}.{key}": (old.get(key), new.get(key)) for key in {**old, **new}}
                for part, pair in parts.items() if read() & parts.keys() else ():
                    yield from unread(part, *pair)

        for noun, section in ("param", "params"), ("vocabulary", "terms"):
            before, after = (getattr(pack, section) for pack in self.packs)
            for name in (name for name in after if name in before):
                for label, old, new in unread(f"{section}.{name}", before[name], after[name]):
                    texts = to_json(old, indent=2), to_json(new, indent=2)
                    yield Change(noun, label.partition(".")[2], "it changed, and no rule or template reads it", *texts)


def _only_one_is_valid(old: Report, new: Report) -> bool:
    return len({any(finding.rule == "schema" for finding in report.findings) for report in (old, new)}) == 2


def _rules_of(result: dict[str, Any]) -> list[str]:
    rule = result.get("rule", [])
    return rule if isinstance(rule, list) else [rule]


def _sentences(decision: Decision) -> dict[str, str]:
    return {rule.id: decision.backend.says(rule) or "" for rule in decision.typed.every_rule}


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value


def _is_reordered(old: Any, new: Any) -> bool:
    """A model that is held to a schema writes the fields in its order."""
    before, after = ({path: list(each.get("properties", ())) for path, each in subschemas(s or {})} for s in (old, new))
    return bool(old == new and before != after)


def _judges(pack: Pack, prompt: str) -> list[tuple[str, str]]:
    reply = pack.program.prompts[prompt].reply
    return [("" if lender in pack.content.lineage else lender, check) for lender, check in reply]


def _source(prompt: Prompt) -> str:
    roles = sorted(prompt.templates.items())
    return "\n".join(f"--- {role} ---\n{text}" for role, template in roles for text in template.texts())


def _any_input(prompt: Prompt) -> list[Example]:
    with suppress(Unproved):
        return [example for example in [Search(prompt.inputs).example(True, lambda _: True)] if example is not None]
    return []


def _text(prompt: Prompt, given: Example) -> str | None:
    with suppress(InputError):
        return str(prompt(**given))
    return None
