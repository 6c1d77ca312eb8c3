"""What an edit changes: verdicts, checks, schemas and prompts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from groundrules.analysis.canonical import canonical, canonical_decision, canonical_right
from groundrules.analysis.solver.search import Example, Search, Unproved
from groundrules.analysis.verdict_changes import outcome, ways_to_differ
from groundrules.documents.values import dotted, plain, to_json
from groundrules.errors import InputError
from groundrules.pack import Pack
from groundrules.prompts.prompt import Prompt


@dataclass(frozen=True)
class Change:
    """One difference. For a `verdict`, `old` and `new` are what `example` gets; else they are texts, or `None`."""

    change: str
    """`verdict`, `unproved`, or what else changed: `decision`, `check`, `schema` or `prompt`."""
    name: str
    message: str
    old: Any = None
    new: Any = None
    example: Example | None = None

    def as_json(self) -> dict[str, Any]:
        return {"decision": self.name if self.change == "verdict" else None, **vars(self)}


def diff(old: Pack, new: Pack) -> list[Change]:
    """Each way in which two packs behave differently. A rewrite that means the same gives none."""
    return [*_decisions(old, new), *_checks(old, new), *_schemas(old, new), *_prompts(old, new)]


def _come_and_gone(noun: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    yield from (Change(noun, name, "it was removed") for name in old if name not in new)
    yield from (Change(noun, name, "it was added") for name in new if name not in old)


def _decisions(old: Pack, new: Pack) -> Iterator[Change]:
    yield from _come_and_gone("decision", old.decisions, new.decisions)
    for name in (name for name in new.decisions if name in old.decisions):
        before, after = old.decisions[name], new.decisions[name]
        if (hits := (before.typed.hit, after.typed.hit)).count("all") == 1:
            yield Change("decision", name, "`hit` went from `{}` to `{}`, and only `all` gives a list".format(*hits))
        if canonical_decision(old.program, name) != canonical_decision(new.program, name):
            for way in ways_to_differ(before, after):
                if isinstance(way, Unproved):
                    yield Change("unproved", name, f"cannot tell whether {way}")
                else:
                    yield Change("verdict", name, "a verdict changed", outcome(before, way), outcome(after, way), way)


def _checks(old: Pack, new: Pack) -> Iterator[Change]:
    def parts(pack: Pack, name: str) -> dict[str, Any]:
        check, views = pack.program.checks[name], pack.content.spec.checks[name].views
        says = {rule.id: rule.says for rule in pack.checks[name].rules}
        written: dict[str, Any] = {"`by_row`": check.by_row}
        for variable, value in check.lets:
            written[f"the {'view' if variable.name in views else 'let'} `{variable.name}`"] = value
        # A finding with no message of its own gives the rule's sentence.
        written |= {f"the rule `{rule.id}`": (rule, rule.message or says[rule.id]) for rule in check.rules}
        written |= {f"the summary's `{key}`": entry for key, entry in check.summary.items()}
        outer = [check.doc, *check.variables.values(), *(let.variable for let in check.lets)]
        names = {variable: variable.name for variable in outer}
        # A decision that it calls is compared on its own.
        return {what: canonical(part, names, called=str) for what, part in written.items()}

    yield from _come_and_gone("check", old.checks, new.checks)
    for name in (name for name in new.checks if name in old.checks):
        before, after = parts(old, name), parts(new, name)
        for what in {**before, **after}:
            if before.get(what) != after.get(what):
                how = "was added" if what not in before else "was removed" if what not in after else "changed"
                yield Change("check", name, f"{what} {how}")
        if before == after and list(before) != list(after):
            yield Change("check", name, "the order of its rules changed")


def _schemas(old: Pack, new: Pack) -> Iterator[Change]:
    def texts(pack: Pack) -> dict[str, str]:
        content, found = pack.content, {}
        for path, schema in content.schemas.items():
            if path[0] == "schemas" or all(path[1] in getattr(each, str(path[0])) for each in (old, new)):
                slot = (
                    getattr(getattr(content.spec, str(path[0]))[path[1]], str(path[2]))[path[3]] if path[4:] else None
                )
                name = str(path[1]) if path[0] == "schemas" else dotted(path if path[-1] == "expected" else path[:-1])
                text = to_json(_in_order(schema), indent=2)
                found[name] = f"optional\n{text}" if slot and slot.optional else text
        return found

    before, after = texts(old), texts(new)
    yield from _come_and_gone("schema", before, after)
    # A named schema comes before the places that use it, which then need no mention.
    seen = set()
    for name in (name for name in after if name in before):
        if before[name] != after[name] and (pair := (before[name], after[name])) not in seen:
            seen.add(pair)
            yield Change("schema", name, "it changed", *pair)


def _in_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value)}
    return list(map(_in_order, value)) if isinstance(value, list) else value


def _prompts(old: Pack, new: Pack) -> Iterator[Change]:
    yield from _come_and_gone("prompt", old.prompts, new.prompts)
    for name in (name for name in new.prompts if name in old.prompts):
        prompts = old.prompts[name], new.prompts[name]
        examples = [plain(each.given) for pack in (new, old) for each in pack.content.spec.prompts[name].examples]
        texts = [[_text(prompt, given) for prompt in prompts] for given in examples or _any_input(prompts[1])]
        sources = ["\n".join(text for each in p.templates.values() for text in each.texts()) for p in prompts]
        if changed := [pair for pair in texts if None not in pair and pair[0] != pair[1]]:
            yield Change("prompt", name, "its text changed", changed[0][0], changed[0][1])
        elif sources[0] != sources[1]:
            yield Change("prompt", name, "its templates changed", sources[0], sources[1])
        elif (seen := [to_json(_shown(p.view, _tag_words(sources[1])), indent=2) for p in prompts])[0] != seen[1]:
            yield Change("prompt", name, "what its templates read changed", seen[0], seen[1])
        elif _beside_templates(prompts[0]) != _beside_templates(prompts[1]):
            yield Change("prompt", name, "its `let`, `turns` or `sample` changed")
        if len({tuple(check.name for check in prompt.reply) for prompt in prompts}) > 1:
            yield Change("prompt", name, "other checks judge its reply")
        if canonical_right(old.program, name) != canonical_right(new.program, name):
            yield Change("prompt", name, "what counts as a right answer changed")


def _beside_templates(prompt: Prompt) -> Any:
    typed = prompt.typed
    names = {variable: variable.name for variable in (*typed.variables, *(let.variable for let in typed.lets))}
    lets = {variable.name: canonical(value, names, called=str) for variable, value in typed.lets}
    return lets, prompt.spec.turns, prompt.spec.sample


def _tag_words(template: str) -> set[str]:
    return {word for tag in re.findall(r"\{[{%].*?[%}]\}", template, re.DOTALL) for word in re.findall(r"[\w:-]+", tag)}


def _shown(value: Any, words: set[str], *, is_root: bool = True) -> Any:
    """What a template with these words may show of a value: the keys that it names, or else all of them."""
    if isinstance(value, dict):
        keys = [key for key in value if key in words] or ([] if is_root else list(value))
        return {key: _shown(value[key], words, is_root=False) for key in keys}
    return [_shown(item, words, is_root=False) for item in value] if isinstance(value, list) else value


def _any_input(prompt: Prompt) -> list[Example]:
    with suppress(Unproved):
        return [example for example in [Search(prompt.inputs).example(True, lambda _: True)] if example is not None]
    return []


def _text(prompt: Prompt, given: Example) -> str | None:
    with suppress(InputError):
        return str(prompt(**given))
    return None
