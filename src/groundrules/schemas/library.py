"""A pack's schemas: read, vetted, and bundled so that each stands alone."""

import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path as FilePath
from typing import Any
from urllib.parse import unquote

import jsonschema_rs

from groundrules.documents import marked
from groundrules.documents.confined import File, Files
from groundrules.documents.json import JsonLocator, parse_json
from groundrules.documents.values import Path, brief, plain
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, PackError, Span, listing, suggest
from groundrules.schemas import keywords

_DRAFTS = re.compile(r"https?://json-schema\.org/(draft/2020-12|draft/2019-09|draft-0[67])/schema#?")
_MOST_APPLIED = 10_000
_SAME_VALUE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas")


class Broken(Exception):
    """A schema cannot be used, for faults that have already been reported."""


@dataclass(eq=False)
class Resource:
    """A schema as it was written: in a file of its own, or inline in a pack."""

    name: str
    schema: Any
    locate: Callable[[Path], Span | None]
    file: File | None
    is_inline: bool = False
    is_sound: bool | None = None
    targets: dict[str, tuple["Resource", Any]] = field(default_factory=dict)


class Library:
    """Resolves the schemas that one pack names. `$ref` reaches these and nothing else."""

    def __init__(
        self,
        files: Files,
        terms: Mapping[str, Mapping[str, Any]],
        borrow: Callable[[str, Span | None], "tuple[Library, str] | None"],
        faults: list[Fault],
        broken: set[str],
    ) -> None:
        self.files, self.terms, self.borrow, self.faults, self.broken = files, terms, borrow, faults, broken
        self.named: dict[str, Resource] = {}
        self.by_file: dict[str, Resource] = {}

    def add(self, name: str, written: Any, locate: Callable[[Path], Span | None]) -> None:
        """Take in an entry of `schemas`."""
        try:
            if isinstance(written, str):
                span = locate(())
                self.named[name] = self.from_file(self.files.holding(span).under("schemas", written, span))
            else:
                self.named[name] = self.inline(name, written, locate)
        except Fault as fault:
            self.faults.append(fault)
            self.broken.add(name)

    def inline(self, name: str, schema: Any, locate: Callable[[Path], Span | None]) -> Resource:
        return Resource(name, plain(schema), locate, self.files.holding(locate(())), is_inline=True)

    def from_file(self, file: File) -> Resource:
        key = os.path.realpath(file.path)
        if key not in self.by_file:
            source, name = self.files.read(file), file.path.name.partition(".")[0]
            if file.path.suffix.lower() in (".yaml", ".yml"):
                tree = load_yaml(source, self.faults)
                self.by_file[key] = Resource(name, plain(tree), partial(marked.locate, tree), file)
            else:
                self.by_file[key] = Resource(name, parse_json(source), JsonLocator(source), file)
        return self.by_file[key]

    def find(self, name: str, span: Span | None) -> Resource:
        """The schema or vocabulary with a name, in this pack or, as `pack:name`, in a built-in one."""
        if name in self.broken:
            raise Broken
        if name in self.named:
            return self.named[name]
        if name in self.terms:
            return Resource(name, {"enum": list(self.terms[name])}, lambda _: span, None)
        if borrowed := self.borrow(name, span):
            return borrowed[0].find(borrowed[1], span)
        inline = f"write a schema in its place: `{{type: {name}}}`" if name in keywords.TYPES else None
        raise Fault(f"unknown schema `{name}`", span, inline or suggest(name, [*self.named, *self.terms]))

    def bundle(self, resource: Resource) -> Any:
        """One schema with all that it refers to under `$defs`. Raises `Broken` if any part is at fault."""
        names: dict[int, str] = {id(resource.schema): "#"}
        definitions: dict[str, Any] = {}
        pending: list[tuple[str, Resource, Any]] = []

        def copied(owner: Resource, schema: Any) -> Any:
            if not isinstance(schema, dict):
                return schema
            kept = {keyword: value for keyword, value in schema.items() if keyword not in keywords.ADDRESSING}
            copy = keywords.map_subschemas(kept, partial(copied, owner))
            if "$ref" in schema:
                target_owner, target = owner.targets[schema["$ref"]]
                if id(target) not in names:
                    last = schema["$ref"].partition("#")[2].rpartition("/")[2]
                    name = re.sub(r"[^A-Za-z0-9_.-]", "_", last or target_owner.name)
                    if name in definitions:
                        name += f"_{len(names)}"
                    names[id(target)], definitions[name] = f"#/$defs/{name}", True
                    pending.append((name, target_owner, target))
                copy["$ref"] = names[id(target)]
            return copy

        if not all(each.is_sound for each in self.reachable(resource)):
            raise Broken
        root = copied(resource, resource.schema)
        for name, owner, target in pending:
            definitions[name] = copied(owner, target)
        root = {**root, "$defs": definitions} if definitions else root
        counted: dict[int, float] = {}
        applied = max((_applied(root, schema, counted) for _, schema in keywords.subschemas(root)), default=0)
        if applied == math.inf:
            raise Fault("this schema refers to itself without going inside the value", resource.locate(()))
        if applied > _MOST_APPLIED:
            raise Fault(
                f"this applies more than the limit of {_MOST_APPLIED:,} schemas to a value", resource.locate(())
            )
        return root

    def reachable(self, resource: Resource) -> list[Resource]:
        """A schema and all that it refers to, each vetted."""
        found = [resource]
        for each in found:
            self.vet(each)
            found += {owner: None for owner, _ in each.targets.values() if owner not in found}
        return found

    def vet(self, resource: Resource) -> None:
        """Report what is wrong with a schema, once, and resolve its references."""
        if resource.is_sound is None:
            faults, resource.is_sound = list[Fault](), True
            for path, schema in keywords.subschemas(resource.schema):
                faults += self.keyword_faults(schema, lambda *steps, path=path: resource.locate(path + steps))
                try:
                    if isinstance(reference := schema.get("$ref"), str):
                        span = resource.locate((*path, "$ref"))
                        resource.targets[reference] = self.resolve(reference, resource, span)
                except Fault as fault:
                    faults.append(fault)
                except Broken:
                    resource.is_sound = False
            faults = faults or list(_form_faults(resource))
            self.faults += faults
            resource.is_sound = resource.is_sound and not faults

    def resolve(self, reference: str, owner: Resource, span: Span | None) -> tuple[Resource, Any]:
        address, _, fragment = map(unquote, reference.partition("#"))
        if re.match(r"[A-Za-z][\w+.-]*:/|//|urn:", address):
            raise Fault(f"`{reference}` is not one of the pack's schemas", span, "nothing is fetched; copy it in")
        if address and (address in self.named or not re.search(r"\.(json|ya?ml)$", address, re.IGNORECASE)):
            owner = self.find(address, span)
        elif address and (file := owner.file):
            near = partial(file.under, "schemas") if owner.is_inline else partial(file.neighbour, file.path.parent)
            owner = self.from_file(near(address, span))
        steps = [step.replace("~1", "/").replace("~0", "~") for step in fragment.split("/")[1:]]
        is_anchor = fragment and not fragment.startswith("/")
        for path, schema in keywords.subschemas(owner.schema):
            if schema.get("$anchor") == fragment if is_anchor else list(map(str, path)) == steps:
                return owner, schema
        if fragment:
            raise Fault(f"`{reference}` leads to no schema", span)
        return owner, owner.schema

    def keyword_faults(self, schema: dict[str, Any], at: Callable[..., Span | None]) -> Iterator[Fault]:
        for keyword in schema:
            if keyword not in keywords.KEYWORDS and not keyword.startswith("x-"):
                help = keywords.RENAMED.get(keyword) or suggest(keyword, sorted(keywords.KEYWORDS))
                yield Fault(f"unknown schema keyword `{keyword}`", at(keyword), help)
        if (
            isinstance(format := schema.get("format"), str)
            and format not in keywords.FORMATS | keywords.DESCRIPTIVE_FORMATS
        ):
            yield Fault(f"unknown format `{format}`", at("format"), suggest(format, sorted(keywords.FORMATS)))
        types = schema.get("type", [])
        for name in types if isinstance(types, list) else [types]:
            if name not in keywords.TYPES:
                help = "put it in quotes" if name is None else suggest(str(name), keywords.TYPES)
                yield Fault(f"unknown type `{'null' if name is None else name}`", at("type"), help)
        if isinstance(schema.get("items"), list):
            yield Fault("`items` takes one schema", at("items"), "use `prefixItems` for a list of them")
        if "$schema" in schema and not _DRAFTS.fullmatch(str(schema["$schema"])):
            yield Fault(f"the dialect `{schema['$schema']}` is not supported", at("$schema"), "use 2020-12")
        if "x-terms" in schema and self.terms:
            yield from self.binding_faults(str(schema["x-terms"]), schema, at)

    def binding_faults(self, name: str, schema: Any, at: Callable[..., Span | None]) -> Iterator[Fault]:
        """A vocabulary that is bound to an `enum` has exactly its values."""
        if name not in self.terms:
            yield Fault(f"unknown vocabulary `{name}`", at("x-terms"), suggest(name, self.terms))
            return
        enum = schema.get("enum") if isinstance(schema, dict) else None
        values = {str(value) for value in enum if value is not None} if isinstance(enum, list) else set()
        if odd := sorted(values ^ set(self.terms[name])):
            message = f"this `enum` does not match the vocabulary `{name}`"
            yield Fault(message, at("enum"), f"only one of them has {listing(odd)}")


def _form_faults(resource: Resource) -> Iterator[Fault]:
    """What the metaschema refuses, and patterns that cannot run in linear time."""
    schema = resource.schema
    if not isinstance(schema, dict | bool):
        yield Fault("a schema is a mapping, `true` or `false`", resource.locate(()))
        return
    try:
        jsonschema_rs.meta.validate(schema and {"allOf": [schema]})
    except jsonschema_rs.ValidationError as error:
        path = tuple(error.instance_path[2:])
        message = f"`{brief(error.instance)}` is not valid for `{path[-1] if path else 'a schema'}`"
        yield Fault(message, resource.locate(path), error.message)
        return
    for path, inner in keywords.subschemas(schema):
        patterns = [(("patternProperties", pattern), pattern) for pattern in inner.get("patternProperties", ())]
        for steps, pattern in [*patterns, (("pattern",), inner.get("pattern"))]:
            try:
                if pattern is not None:
                    jsonschema_rs.validator_for({"pattern": pattern}, pattern_options=jsonschema_rs.RegexOptions())
            except jsonschema_rs.ValidationError:
                help = "patterns run in linear time, so they have no lookaround and no backreferences"
                yield Fault(f"`{pattern}` is not a usable pattern", resource.locate(path + steps), help)


def _applied(root: Any, schema: Any, counted: dict[int, float]) -> float:
    """How many schemas a validator applies to one value. A loop of references, which it takes as a pass, has no end."""
    if not isinstance(schema, dict):
        return 1
    if id(schema) not in counted:
        counted[id(schema)] = math.inf
        inner = [keywords.dereference(root, schema)] if "$ref" in schema else []
        keywords.map_subschemas({key: schema[key] for key in _SAME_VALUE if key in schema}, inner.append)
        counted[id(schema)] = 1 + sum(_applied(root, each, counted) for each in inner)
    return counted[id(schema)]


def read_schema(path: FilePath) -> Any:
    """A schema file that belongs to no pack, bundled. It reaches its own folder, or the `schemas/` above it."""
    faults: list[Fault] = []
    library = Library(Files(), {}, lambda *_: None, faults, set())
    root = next((folder for folder in path.parents if folder.name == "schemas"), path.parent)
    try:
        schema = library.bundle(library.from_file(File(path, root)))
    except Fault as fault:
        faults.append(fault)
    except Broken:
        pass
    if faults:
        raise PackError(faults)
    return schema
