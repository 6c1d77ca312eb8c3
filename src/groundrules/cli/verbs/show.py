"""`groundrules show`."""

from collections.abc import Iterator
from typing import Any

import click

from groundrules.cli import options
from groundrules.cli.output import writer_for
from groundrules.cli.output.blocks import Section
from groundrules.documents.values import to_json
from groundrules.engine.run.check import Check
from groundrules.engine.run.decision import Decision
from groundrules.errors import Fault, suggest
from groundrules.pack import Pack
from groundrules.spec.model import CheckSpec, DecisionSpec
from groundrules.spec.reader import read_pack
from groundrules.spec.roots import built_in_names

_HITS = {
    "first": "The first rule that holds decides.",
    "unique": "Exactly one rule holds.",
    "all": "Every rule that holds counts.",
}


def _cell(value: Any) -> str:
    if value is None:
        return ""
    return " ".join(value.split()) if isinstance(value, str) else to_json(value)


def _section(title: str, note: str, columns: list[str], rows: list[list[Any]]) -> Section:
    return Section(title, note, tuple(columns), tuple(tuple(map(_cell, row)) for row in rows))


def _sentences(*parts: str | None) -> str:
    return " ".join(_cell(part) for part in parts if part)


def _built_ins() -> Section:
    specs = [read_pack(name, {}, []).spec for name in built_in_names()]
    return _section("Built-in packs", "", ["pack", "version", "about"], [[s.pack, s.version, s.about] for s in specs])


def _decision(decision: Decision, spec: DecisionSpec) -> Iterator[Section]:
    typed = decision.typed
    both_ways = spec.symmetric and f"Each is tried with {' and '.join(spec.symmetric)} both ways round."
    note = _sentences(decision.about, f"Inputs: {', '.join(decision.inputs)}.", _HITS[spec.hit], both_ways or None)
    rules = filter(None, [*decision.rules, decision.otherwise])
    rows = [[rule.id, *map((rule.then or {}).get, typed.outputs), rule.says, rule.when or "always"] for rule in rules]
    if decision.otherwise:
        rows[-1][-1] = "otherwise"
    yield _section(f"Decision {decision.name}", note, ["rule", *typed.outputs, "says", "when"], rows)
    yield from _values(decision.name, spec)
    if spec.symmetric:
        by_verdict: dict[tuple[str, ...], list[str]] = {}
        for id, *cells in rows:
            by_verdict.setdefault(tuple(map(_cell, cells[:-2])), []).append(str(id))
        rows = [[*verdict, ", ".join(ids)] for verdict, ids in by_verdict.items()]
        yield _section(f"Verdicts of {decision.name}", "", [*typed.outputs, "rules"], rows)
    if typed.invariants:
        written = zip(typed.invariants, spec.invariants, strict=True)
        rows = [[each.id, decision.backend.says(each), own.when, own.always] for each, own in written]
        yield _section(f"Invariants of {decision.name}", "", ["invariant", "says", "when", "always"], rows)


def _values(name: str, spec: DecisionSpec | CheckSpec) -> Iterator[Section]:
    columns, rows = ["name", "means"], [[key, text] for key, text in spec.let.items()]
    if isinstance(spec, DecisionSpec) and any(rule.let for rule in spec.rules):
        columns, rows = [*columns, "in rule"], [[*row, ""] for row in rows]
        rows += [[key, text, rule.id] for rule in spec.rules for key, text in rule.let.items()]
    if rows:
        yield _section(f"Values of {name}", "", columns, rows)


def _views(check: str, spec: CheckSpec) -> Iterator[Section]:
    for name, view in spec.views.items():
        when = f", when {_cell(view.when)}" if view.when else ""
        rows = [[field, text] for field, text in view.fields.items()]
        yield _section(f"View {name} of {check}", f"For each {_cell(view.each)}{when}.", ["field", "means"], rows)


def _check(check: Check, spec: CheckSpec, judges_replies: bool) -> Section:
    written = zip(check.rules, spec.rules, strict=True)
    rows = [[rule.id, rule.severity, rule.says, "yes" if own.fix else ""] for rule, own in written]
    note = _sentences(check.about, f"Inputs: {', '.join(['doc', *check.inputs])}.")
    columns = ["rule", "severity", "says", "fix"]
    if judges_replies:
        from groundrules.llm.decoding.enforcers import enforcers

        held = enforcers(check, [example.given for example in spec.examples])
        columns, rows = [*columns, "enforced by"], [[*row, held.get(str(row[0]))] for row in rows]
    return _section(f"Check {check.name}", note, columns, rows)


def _pack(pack: Pack, name: str | None) -> Iterator[Section]:
    yield Section(f"{pack.name} {pack.version}", _sentences(pack.about, f"Digest {pack.digest[:12]}."))
    if pack.params:
        yield _section("Params", "", ["param", "value"], [list(item) for item in pack.params.items()])
    for vocabulary, terms in pack.terms.items():
        rows = [[term, said["says"] if isinstance(said, dict) else said] for term, said in terms.items()]
        yield _section(f"Vocabulary {vocabulary}", "", ["term", "says"], rows)
    if defines := pack.content.spec.define:
        yield _section("Definitions", "", ["name", "means"], [list(item) for item in defines.items()])
    for decision in pack.decisions.values():
        yield from _decision(decision, pack.content.spec.decisions[decision.name])
    for check in pack.checks.values():
        if name in (None, check.name):
            judges_replies = any(check in prompt.reply for prompt in pack.prompts.values())
            spec = pack.content.spec.checks[check.name]
            yield _check(check, spec, judges_replies)
            yield from _views(check.name, spec)
            yield from _values(check.name, spec)
    if pack.prompts:
        rows = [
            [p.name, ", ".join(p.inputs), ", ".join(c.name for c in p.reply), p.about] for p in pack.prompts.values()
        ]
        yield _section("Prompts", "", ["prompt", "inputs", "judged by", "about"], rows)


@click.command("show")
@click.argument("target", metavar="[PACK[:NAME]]", required=False)
@options.params
@options.formats("markdown")
def command(target: str | None, params: dict[str, str], format: str) -> None:
    """List the built-in packs, or print a pack's rules as tables."""
    if target is None:
        sections = [_built_ins()]
    else:
        path, name = options.split_target(target)
        pack = options.load_pack(path, params)
        sections = [section for section in _pack(pack, name or None) if not name or section.title.endswith(f" {name}")]
        if not sections:
            raise Fault(
                f"`{pack.name}` has no decision or check `{name}`", help=suggest(name, [*pack.decisions, *pack.checks])
            )
    sections[0] = sections[0]._replace(is_top=True)
    writer = writer_for(format)
    for section in sections:
        rows = [dict(zip(section.columns, row, strict=True)) for row in section.rows]
        writer.write({"title": section.title, "note": section.note, "rows": rows}, [section])
