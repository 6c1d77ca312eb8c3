"""What is slack in a pack, though it loads."""

import re
from collections.abc import Iterator, Set
from typing import Any

from groundrules.analysis.patterns import without_warnings
from groundrules.analysis.remarks import Remark
from groundrules.documents.values import Path, kind_of
from groundrules.engine.language import tree
from groundrules.engine.language.operators import constant
from groundrules.engine.language.types import ANY
from groundrules.engine.language.unparse import unparse
from groundrules.engine.program.model import Program, TypedRule
from groundrules.functions.basics import str_
from groundrules.pack import Pack
from groundrules.prompts.prompt import check_prompts
from groundrules.schemas import keywords
from groundrules.spec.model import define_name
from groundrules.spec.reader import Content

_PADDED = re.compile(r"0\d+(\.\d+)?|\d+\.\d*0")
_SENTENCES = ("says", "message", "about", "description")


def style_remarks(pack: Pack) -> Iterator[Remark]:
    content = pack.content
    in_templates = check_prompts(pack.prompts, [])
    yield from _unused(pack, pack.program.used | in_templates)
    yield from _undeclared(pack.program)
    yield from _reprinted(pack, in_templates)
    yield from _silent(pack)
    yield from _cut(content.tree, ())
    yield from _refused_schemas(content)
    yield from _idle_keywords(content)


def _unused(pack: Pack, read: Set[str]) -> Iterator[Remark]:
    content, spec = pack.content, pack.content.spec
    used = {*read, *_vocabularies_in_schemas(content)}
    used |= {label.replace(f".{name}:", ".") for label in used for name in content.lineage}
    named = [
        *(("param", f"params.{name}", ("params", name)) for name in spec.params),
        *(("vocabulary", f"terms.{name}", ("terms", name)) for name in spec.terms),
        *(("define", f"define.{define_name(head)}", ("define", head)) for head in spec.define),
    ]
    for noun, label, path in named:
        if not {label, f"{path[0]}.*"} & used:
            name = label.partition(".")[2]
            message = f"nothing uses the {noun} `{name}`"
            for lender, other in content.borrowed.items():
                if path[1] in other.tree.get(str(path[0]), ()):
                    message += f"; to change that of `{lender}`, add `{lender}` to `extends`"
            yield Remark("unused", "warning", name, message, content.span(path, key=True))


def _vocabularies_in_schemas(content: Content) -> Iterator[str]:
    spec = content.spec
    yield from (f"terms.{name}" for name in spec.schemas)
    for schema in content.schemas.values():
        for path, inner in keywords.subschemas(schema):
            yield f"terms.{inner.get('x-terms')}"
            if len(path) == 2 and path[0] == "$defs":
                yield f"terms.{path[1]}"
    entries: list[Any] = [*spec.decisions.values(), *spec.checks.values(), *spec.prompts.values()]
    for entry in entries:
        slots = [*entry.inputs.values(), *getattr(entry, "outputs", {}).values()]
        yield from (f"terms.{slot.schema_}" for slot in slots)


def _undeclared(program: Program) -> Iterator[Remark]:
    """A misspelt field of such an object reads as `None`, so its rule would silently never hold."""
    found: dict[tuple[Path, str], Remark] = {}
    for path, expression in program.expressions():
        for node in tree.walk(expression):
            records = node.target.type.declared.records if isinstance(node, tree.Get) else []
            if isinstance(node, tree.Get) and records and all(r.rest is ANY and not r.fields for r in records):
                owner = unparse(node.target)
                message = f"the schema of `{owner}` declares no fields, so nothing shows that `{node.key}` is one"
                rule = next((rule.id for rule in program.rules() if rule.path == path), None)
                decision = str(path[1]) if path[0] == "decisions" else None
                found[path, message] = Remark(
                    "undeclared", "warning", rule, message, program.span(path), None, decision
                )
    yield from found.values()


def _reprinted(pack: Pack, in_templates: Set[str]) -> Iterator[Remark]:
    """Params such as `3.10` and `007`, which are numbers, and so lose their zeros in a prompt or a sentence."""
    printed = set(in_templates)
    for rule in pack.program.rules():
        parts = rule.says.parts if isinstance(rule.says, tree.Text) else [rule.says]
        printed.update(part.label for part in parts if isinstance(part, tree.Const) and part.label)
    for label in sorted(label for label in printed if label.startswith("params.")):
        path = tuple(label.split("."))
        value: Any = pack.params
        for key in path[1:]:
            value = value.get(key) if isinstance(value, dict) else None
        span = pack.content.span(path)
        if span and kind_of(value) == "number" and _PADDED.fullmatch(span.text) and float(span.text) == value:
            message = f"`{label}` is a number, so `{span.text}` prints as `{str_(value)}`; if it is a name, quote it"
            yield Remark("reprinted", "warning", None, message, span)


def _silent(pack: Pack) -> Iterator[Remark]:
    rules: list[TypedRule] = [rule for decision in pack.program.decisions.values() for rule in decision.rules]
    rules += [rule for check in pack.program.checks.values() for rule in check.rules]
    for rule in rules:
        if rule.says is None or rule.says == constant(""):
            message = f"`{rule.id}` has no `says`, so no prompt or report can state it"
            yield Remark("no_says", "warning", rule.id, message, pack.program.span(rule.path))


def _cut(value: Any, path: Path) -> Iterator[Remark]:
    """Sentences that end where YAML took the rest of the line for a comment."""
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, member in members:
        if isinstance(member, str) and (key in _SENTENCES or path[:1] == ("terms",)):
            span = value.spans[key]
            rest = span.source.text[span.end : span.end + 200].partition("\n")[0]
            is_finished = span.text.rstrip().endswith((".", "!", "?", '"', "'")) or span.text[:1] in "|>"
            if re.match(r"\s+#\S", rest) or (re.match(r" #", rest) and not is_finished):
                message = f"YAML cut this sentence at `{rest.strip()}`, as a comment; put it in quotes"
                rule = value.get("id") if isinstance(value, dict) else None
                yield Remark("cut_sentence", "warning", rule, message, span)
        elif key != "examples":
            yield from _cut(member, (*path, key))


def _refused_schemas(content: Content) -> Iterator[Remark]:
    """Users run the `jsonschema` package on a pack's schemas, and its patterns are not quite ours."""
    patterns = {
        pattern: path
        for path, schema in reversed(content.schemas.items())
        for _, inner in keywords.subschemas(schema)
        for _, pattern in keywords.patterns_of(inner)
    }
    for pattern, path in patterns.items():
        try:
            re.compile(without_warnings(pattern))
        except (re.error, OverflowError) as error:
            cause = error.msg if isinstance(error, re.error) else error
            message = f"jsonschema refuses this schema: Python cannot read the pattern `{pattern}`: {cause}"
            yield Remark("schema", "error", None, message, content.span(path))


def _idle_keywords(content: Content) -> Iterator[Remark]:
    for fault in content.idle_keywords:
        yield Remark("idle_keyword", "warning", None, fault.message, fault.span)
