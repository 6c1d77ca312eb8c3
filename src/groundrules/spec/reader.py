"""Everything that a pack says, with its files read and `extends` applied."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path as FilePath
from typing import Any, NamedTuple

from groundrules.documents import marked
from groundrules.documents.confined import File, Files
from groundrules.documents.marked import MarkedDict
from groundrules.documents.plain import plain
from groundrules.documents.values import Path, follow, to_json
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, PackError, Span, suggest
from groundrules.schemas.library import Broken, Library
from groundrules.schemas.resources import Resource
from groundrules.schemas.validator import Schema
from groundrules.spec.extends import merge_layers
from groundrules.spec.layers import built_in_file, read_layers
from groundrules.spec.model import PackSpec
from groundrules.spec.params import overridden, param_files
from groundrules.spec.parsing import parse_pack
from groundrules.spec.roots import built_in_names, built_in_path, find_pack, root_of

_MOST_TEMPLATES = 2000
_INCLUDE = re.compile(r"""\{%[-+]?\s*include\s+(["'])(?P<name>.+?)\1""")
_BORROWED = re.compile(r"""["'](\w+:[\w.-]+)["']""")


class Template(NamedTuple):
    """A template's text, where it was written, and the templates that it includes by name."""

    text: str
    span: Span
    includes: Mapping[str, "Template"]

    def texts(self) -> Iterator[str]:
        yield self.text
        for included in self.includes.values():
            yield from included.texts()


@dataclass
class Content:
    """A pack's resolved content. Nothing here needs a file any more."""

    spec: PackSpec
    tree: MarkedDict
    params: dict[str, Any]
    lineage: list[str]
    """The built-in packs that this one is or extends. To it, `name:entry` of these is its own entry."""
    broken: set[str]
    """Names whose definition is at fault. Using one is no further fault."""
    schemas: dict[Path, Any] = field(default_factory=dict)
    """A self-contained schema for each place in the pack that has one."""
    templates: dict[Path, Template] = field(default_factory=dict)
    borrowed: dict[str, "Content"] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    """The names of the files that it was read from."""
    missing_files: dict[str, Fault] = field(default_factory=dict)
    """By param. `{file: …}` names no file after all if the pack reads that key, which only its types can show."""
    idle_keywords: list[Fault] = field(default_factory=list)
    """The keywords of its schemas that have no effect. They are for `lint` to report."""

    def span(self, path: Path, *, key: bool = False) -> Span | None:
        return marked.locate(self.tree, path, key=key)

    @cached_property
    def digest(self) -> str:
        """A hash of what the pack means, whatever its comments, line ends and file names."""
        said = self.spec.model_dump(exclude={"extends"}, exclude_defaults=True, warnings=False)
        said["params"] = self.params
        for path, schema in self.schemas.items():
            follow(said, path[:-1])[path[-1]] = schema
        for path, template in self.templates.items():
            follow(said, path[:-1])[path[-1]] = list(template.texts())
        said["borrowed"] = {name: other.digest for name, other in sorted(self.borrowed.items())}
        return hashlib.sha256(to_json(said).encode()).hexdigest()


def read_pack(name: str | os.PathLike[str], params: Mapping[str, Any], faults: list[Fault]) -> Content:
    """Read a pack. What is wrong joins `faults`; if nothing can be read, that is a `PackError` at once."""
    try:
        return _Reader(find_pack(name), params, faults).content
    except Fault as fault:
        raise PackError([*faults, fault]) from None


class _Reader:
    def __init__(self, path: FilePath, params: Mapping[str, Any], faults: list[Fault]) -> None:
        self.faults, self.files = faults, Files()
        self.template_reads = 0
        self.missing_files: dict[str, Fault] = {}
        self.lenders: dict[str, _Reader] = {}
        broken: set[str] = set()
        layers = read_layers(File(path, root_of(path)), self.files, faults)
        self.built_ins = {layer.built_in: layer.tree for layer in layers if layer.built_in}
        tree, self.shadowed = merge_layers(layers, faults)
        self.hidden: dict[Span, Resource] = {}
        self.read_param_files(tree)
        spec = parse_pack(tree, faults, broken)
        self.content = Content(spec, tree, self.params(spec, params), list(self.built_ins), broken)
        self.content.missing_files = self.missing_files
        self.library = Library(self.files, spec.terms, self.schema_elsewhere, faults, broken)
        self.read_schemas(spec)
        self.vet_terms(spec)
        self.content.idle_keywords = self.library.idle_keywords
        self.read_prompts(spec)
        self.content.files += self.files.by_name

    def read_param_files(self, tree: MarkedDict) -> None:
        """Each `{file: …}` among the params becomes what its file holds."""
        for param, name in param_files(tree).items():
            span = tree["params"][param].spans["file"]
            try:
                holder = self.files.holding(span)
                folder = "rules" if holder.path.resolve().parent == holder.root.resolve() / "rules" else ""
                file = holder.confined_to(folder).neighbour(holder.root / folder, name.removeprefix("rules/"), span)
            except Fault as fault:
                self.missing_files[param] = fault
                continue
            try:
                tree["params"][param] = load_yaml(self.files.read(file), self.faults)
            except Fault as fault:
                self.faults.append(fault)

    def params(self, spec: PackSpec, given: Mapping[str, Any]) -> dict[str, Any]:
        params: dict[str, Any] = plain(spec.params)
        for name, value in given.items():
            try:
                if name not in params:
                    raise Fault(f"the pack has no param `{name}`", help=suggest(name, params))
                params[name] = overridden(name, params[name], value)
            except Fault as fault:
                self.faults.append(fault)
        return params

    def lender(self, reference: str) -> "_Reader | None":
        """The built-in pack that a name such as `pack:entry` points into."""
        name, colon, _ = reference.partition(":")
        if not colon or name not in built_in_names():
            return None
        if name not in self.lenders:
            self.lenders[name] = _Reader(built_in_path(name), {}, self.faults)
            self.content.borrowed[name] = self.lenders[name].content
        return self.lenders[name]

    def schema_elsewhere(self, reference: str, span: Span | None) -> Resource | None:
        """The schema that a name means, if that is not the pack's entry of the same name."""
        source = span.source if span else None
        pack, colon, name = reference.partition(":")
        if colon and pack in self.built_ins:
            return self.inherited_schema(pack, name, span)
        for schemas, layers in self.shadowed:
            if reference in schemas and any(source == layer.tree.span.source for layer in layers):
                return self.hidden_schema(schemas, reference)
        lender = self.lender(reference)
        return lender.library.find(name, span) if lender else None

    def inherited_schema(self, pack: str, name: str, span: Span | None) -> Resource:
        """`pack:name`, of a built-in pack that this one extends."""
        taken = [schemas for schemas, layers in self.shadowed if any(pack == layer.built_in for layer in layers)]
        current = next((schemas for schemas in taken if name in schemas), None)
        original = self.built_ins[pack]["schemas"]
        is_replaced = (current or self.content.tree.get("schemas", {})).get(name) is not original.get(name)
        is_ours = span is not None and all(span.source != tree.span.source for tree in self.built_ins.values())
        # A pack that replaces a built-in schema builds its own from that one.
        if name in original and is_replaced and is_ours:
            return self.hidden_schema(original, name)
        if current:
            return self.hidden_schema(current, name)
        return self.library.find(name, None if name in self.library.named else span)

    def hidden_schema(self, schemas: MarkedDict, name: str) -> Resource:
        """An entry of `schemas` that a later one has replaced."""
        if (span := schemas.key_spans[name]) not in self.hidden:
            self.hidden[span] = self.library.read(name, schemas[name], lambda at: marked.locate(schemas, (name, *at)))
        return self.hidden[span]

    def read_schemas(self, spec: PackSpec) -> None:
        library = self.library
        for name, written in spec.schemas.items():
            library.add(name, written, partial(self.locate, ("schemas", name)))
        for name in spec.terms.keys() & library.named.keys():
            self.faults += library.bind(name, library.named[name].root)
        for path, written in [*((("schemas", name), name) for name in spec.schemas), *_schema_uses(spec)]:
            locate = partial(self.locate, path)
            try:
                if isinstance(written, str):
                    resource = library.find(written, locate(()))
                else:
                    resource = library.inline(str(path[-2]), written, locate)
                self.content.schemas[path] = library.bundle(resource)
            except Fault as fault:
                self.faults.append(fault)
            except Broken:
                pass

    def vet_terms(self, spec: PackSpec) -> None:
        """Each term of a vocabulary meets the schema `terms.NAME`, if there is one."""
        for name, vocabulary in spec.terms.items():
            if (json := self.content.schemas.get(("schemas", f"terms.{name}"))) is not None:
                schema = Schema(json)
                for term, said in plain(vocabulary).items():
                    for problem in schema.problems({"says": said} if isinstance(said, str) else said):
                        span = self.content.span(("terms", name, term, *problem.path))
                        self.faults.append(Fault(f"the term `{term}`: {problem.message}", span))

    def locate(self, path: Path, inner: Path) -> Span | None:
        if len(path) == 5 and not (isinstance(slot := follow(self.content.tree, path[:-1]), dict) and "schema" in slot):
            path = path[:-1]
        return self.content.span(path + inner)

    def read_prompts(self, spec: PackSpec) -> None:
        for name, prompt in spec.prompts.items():
            references = list(prompt.reply)
            for role, written in (("system", prompt.system), ("user", prompt.user)):
                try:
                    if written is not None:
                        path = ("prompts", name, role)
                        template = self.content.templates[path] = self.template(path, written)
                        references += _BORROWED.findall("".join(template.texts()))
                except Fault as fault:
                    self.faults.append(fault)
            for reference in references:
                if reference.partition(":")[0] not in self.built_ins:
                    self.lender(reference)

    def template(self, path: Path, written: str | dict[str, str]) -> Template:
        span = self.content.span(path if isinstance(written, str) else (*path, "text"))
        assert span is not None
        if isinstance(written, str):
            return self.template_file(self.files.holding(span), written, span, ())
        return self.with_includes(written["text"], span, ())

    def template_file(self, user: File, name: str, span: Span, trail: tuple[str, ...]) -> Template:
        pack, colon, rest = name.partition(":")
        if colon and pack in built_in_names():
            user, name = built_in_file(pack), f"{pack}/{rest}"
        self.template_reads += 1
        if self.template_reads > _MOST_TEMPLATES:
            raise Fault(f"this pack's templates and includes come to more than the limit of {_MOST_TEMPLATES:,}", span)
        source = self.files.read(user.under("templates", name, span))
        if source.name in trail:
            raise Fault(f"`{name}` includes itself", span)
        return self.with_includes(source.text, Span(source, 0, len(source.text)), (*trail, source.name))

    def with_includes(self, text: str, span: Span, trail: tuple[str, ...]) -> Template:
        includes = {
            match["name"]: self.template_file(
                self.files.holding(span), match["name"], marked.within(span, text, *match.span("name")), trail
            )
            for match in _INCLUDE.finditer(text)
        }
        return Template(text, span, includes)


def _schema_uses(spec: PackSpec) -> Iterator[tuple[Path, Any]]:
    for name, check in spec.checks.items():
        yield ("checks", name, "schema"), check.schema_
    for name, prompt in spec.prompts.items():
        if prompt.expected is not None:
            yield ("prompts", name, "expected"), prompt.expected
    for section in ("decisions", "checks", "prompts"):
        for name, entry in getattr(spec, section).items():
            for part in ("inputs", "outputs"):
                for key, slot in getattr(entry, part, {}).items():
                    yield (section, name, part, key, "schema"), slot.schema_
