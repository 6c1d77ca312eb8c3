"""A pack's schemas: finding them, and what their references lead to."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path as FilePath
from typing import Any
from urllib.parse import unquote

from groundrules.documents import marked
from groundrules.documents.confined import File, Files
from groundrules.documents.json import JsonLocator, parse_json
from groundrules.documents.plain import plain
from groundrules.documents.values import Path
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, PackError, Source, Span, listing, suggest
from groundrules.schemas import keywords
from groundrules.schemas.at_hand import SUFFIXES, Identifiers, files_named_like, metaschema
from groundrules.schemas.bundles import bundled
from groundrules.schemas.drafts import REFERENCES, UNDECLARED, Draft
from groundrules.schemas.resources import Part, Resource, joined
from groundrules.schemas.vetting import form_faults, idle_keywords, keyword_faults, name_faults

_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:/|//|urn:|tag:")


class Broken(Exception):
    """A schema cannot be used, for faults that have already been reported."""


class Library:
    """Resolves the schemas that one pack names. `$ref` reaches these and nothing else."""

    def __init__(
        self,
        files: Files,
        terms: Mapping[str, Mapping[str, Any]],
        borrow: Callable[[str, Span | None], Resource | None],
        faults: list[Fault],
        broken: set[str],
    ) -> None:
        self.files, self.terms, self.borrow, self.faults, self.broken = files, terms, borrow, faults, broken
        self.named: dict[str, Resource] = {}
        self.by_file: dict[str, dict[Draft, Resource]] = {}
        self.by_uri: dict[str, Part | None] = {}
        self.identifiers = Identifiers()
        self.bundles: dict[Resource, Any] = {}
        self.used_whole: set[Resource] = set()
        self.idle_keywords: list[Fault] = []

    def add(self, name: str, written: Any, locate: Callable[[Path], Span | None]) -> None:
        """Take in an entry of `schemas`."""
        try:
            self.named[name] = self.read(name, written, locate)
        except Fault as fault:
            self.faults.append(fault)
            self.broken.add(name)

    def read(self, name: str, written: Any, locate: Callable[[Path], Span | None]) -> Resource:
        if not isinstance(written, str):
            return self.inline(name, written, locate)
        span = locate(())
        return self.from_file(self.files.holding(span).under("schemas", written, span), UNDECLARED)

    def inline(self, name: str, schema: Any, locate: Callable[[Path], Span | None]) -> Resource:
        return Resource(name, plain(schema), locate, self.files.holding(locate(())), is_inline=True)

    def from_file(self, file: File, draft: Draft) -> Resource:
        """A file that names no draft is in that of the schema that refers to it."""
        by_draft = self.by_file.setdefault(os.path.realpath(file.path), {})
        for resource in by_draft.values():
            if isinstance(resource.schema, dict) and "$schema" in resource.schema:
                return resource
        if draft not in by_draft:
            by_draft[draft] = _parsed(file, self.files.read(file), draft, self.faults)
        return by_draft[draft]

    def find(self, name: str, span: Span | None) -> Resource:
        """The schema or vocabulary with a name, in this pack or, as `pack:name`, in a built-in one."""
        if borrowed := self.borrow(name, span):
            return borrowed
        if name in self.broken:
            raise Broken
        if name in self.named:
            return self.named[name]
        if name in self.terms:
            return Resource(name, {"enum": list(self.terms[name])}, lambda _: span)
        inline = f"write a schema in its place: `{{type: {name}}}`" if name in keywords.TYPES else None
        raise Fault(f"unknown schema `{name}`", span, inline or suggest(name, [*self.named, *self.terms]))

    def bundle(self, resource: Resource) -> Any:
        """One schema with all that it refers to under `$defs`. Raises `Broken` if any part is at fault."""
        if resource not in self.bundles:
            self.use_whole(resource)
            if not all(each.is_sound for each in self.reachable(resource)):
                raise Broken
            self.bundles[resource] = bundled(resource.root)
        return self.bundles[resource]

    def reachable(self, resource: Resource) -> set[Resource]:
        """A schema and all that it refers to, each vetted."""
        found, pending = {resource}, [resource]
        while pending:
            for each in pending:
                self.vet(each)
            parts = (part for each in pending for part in each.parts)
            targets = dict.fromkeys(target.resource for part in parts for target in part.targets.values())
            # A reference may have added parts to a schema that was vetted before.
            pending = [each for each in targets if each not in found or each.vetted < len(each.parts)]
            found.update(pending)
        return found

    def vet(self, resource: Resource) -> None:
        """Report what is wrong with each part of a schema, once, and resolve its references."""
        if not (parts := resource.parts[resource.vetted :]):
            return
        resource.vetted += len(parts)
        faults: list[Fault] = []
        for part in parts:
            if part is not resource.root:
                faults += keyword_faults(part)
                self.idle_keywords += idle_keywords(part)
            if isinstance(part.written, dict):
                faults += name_faults(part)
            if "x-terms" in part.in_force and self.terms:
                faults += self.bind(str(part.written["x-terms"]), part)
            for keyword in REFERENCES:
                try:
                    if keyword in part.in_force:
                        part.targets[keyword] = self.resolve(part, keyword)
                except Fault as fault:
                    faults.append(fault)
                except Broken:
                    resource.is_sound = False
        faults = faults or list(form_faults(parts))
        self.faults += faults
        resource.is_sound = resource.is_sound and not faults

    def use_whole(self, resource: Resource) -> None:
        """Until then, the top of a file need not be a schema: it may be an OpenAPI document, or hold schemas."""
        if resource not in self.used_whole:
            self.used_whole.add(resource)
            self.idle_keywords += idle_keywords(resource.root)
            if faults := list(keyword_faults(resource.root)):
                self.faults += faults
                resource.is_sound = False

    def resolve(self, part: Part, keyword: str) -> Part:
        if not isinstance(reference := part.in_force[keyword], str):
            help = "put it in quotes, or YAML takes `#` for a comment" if reference is None else None
            raise Fault(f"`{keyword}` takes text", part.locate(keyword), help)
        address, _, fragment = reference.partition("#")
        start = self.addressed(address, part, keyword) if address else part.resource.by_path[part.scope.path]
        fragment = unquote(fragment)
        is_anchor = fragment and not fragment.startswith("/")
        if target := start.scope.anchors.get(fragment) if is_anchor else start.resource.at(start, fragment):
            if target is target.resource.root:
                self.use_whole(target.resource)
            return target
        raise Fault(f"`{reference}` leads to no schema", part.locate(keyword))

    def addressed(self, address: str, part: Part, keyword: str) -> Part:
        """The schema that the part of a reference before its `#` stands for."""
        owner, name, uri = part.resource, unquote(address), joined(part.scope.uri, address)
        if uri in owner.by_uri:
            return owner.by_uri[uri]
        span = part.locate(keyword)
        try:
            if _ABSOLUTE.match(name):
                help = "nothing is fetched; copy it in, with this as its `$id`"
                raise Fault(f"`{part.in_force[keyword]}` is not one of the pack's schemas", span, help)
            if name in self.named or not name.lower().endswith(SUFFIXES) or not (file := owner.file):
                return self.find(name, span).root
            # Under an inner `$id`, a relative address no longer starts from the file's own folder.
            if part.scope.path and (found := self.identified(uri, part)):
                return found
            near = partial(file.under, "schemas") if owner.is_inline else partial(file.neighbour, file.path.parent)
            return self.from_file(near(name, span), part.draft).root
        except Fault:
            if found := self.identified(uri, part):
                return found
            raise

    def identified(self, uri: str, part: Part) -> Part | None:
        """The schema at hand that a URI stands for."""
        if uri not in self.by_uri:
            self.by_uri[uri] = self.with_id(uri, part) or self.saved_as(uri, part) or metaschema(uri)
        return self.by_uri[uri]

    def with_id(self, uri: str, part: Part) -> Part | None:
        resources = [resource for resource in self.named.values() if resource.is_inline]
        for file in self.identifiers.files_with(uri, part):
            with suppress(Fault):
                if uri in _parsed(file, file.read(), part.draft, []).by_uri:
                    resources.append(self.from_file(file, part.draft))
        found = [resource for resource in dict.fromkeys(resources) if uri in resource.by_uri]
        if any(resource.by_uri[uri].written != found[0].by_uri[uri].written for resource in found):
            names = [each.name if each.is_inline or not each.file else each.file.path for each in found]
            raise Fault(f"{listing(names)} have the same `$id`, `{uri}`", part.locate())
        return found[0].by_uri[uri] if found else None

    def saved_as(self, uri: str, part: Part) -> Part | None:
        """The file with no `$id` whose path is the longest ending of a URL."""
        for file in files_named_like(uri, part.resource):
            resource = self.from_file(file, part.draft)
            if resource is not part.resource and resource.root not in resource.by_uri.values():
                return resource.root
        return None

    def bind(self, name: str, part: Part) -> list[Fault]:
        """Give an `enum` the terms of its vocabulary that it lacks. It may list nothing else but `null`."""
        if name not in self.terms:
            return [Fault(f"unknown vocabulary `{name}`", part.locate("x-terms"), suggest(name, self.terms))]
        enum = part.upgraded.get("enum", [] if "x-terms" in part.upgraded else None)
        if not isinstance(enum, list):
            return [Fault(f"this schema is bound to the vocabulary `{name}`, and has no `enum`", part.locate())]
        listed = {str(value): value for value in enum if value is not None}
        if odd := [value for value in listed if value not in self.terms[name]]:
            message = f"this `enum` does not match the vocabulary `{name}`"
            return [Fault(message, part.locate("enum"), f"the vocabulary lacks {listing(odd)}")]
        # A term is a key, and so text, even where the `enum` has numbers.
        has_numbers = any(type(value) is int for value in enum)
        new = [int(t) if has_numbers and t.isdecimal() else t for t in self.terms[name] if t not in listed]
        part.upgraded["enum"] = [*enum, *new]
        return []


def _parsed(file: File, source: Source, draft: Draft, faults: list[Fault]) -> Resource:
    name = file.path.name.partition(".")[0]
    if file.path.suffix.lower() in (".yaml", ".yml"):
        tree = load_yaml(source, faults)
        return Resource(name, plain(tree), partial(marked.locate, tree), file, draft=draft)
    return Resource(name, parse_json(source), JsonLocator(source), file, draft=draft)


def read_schema(path: FilePath) -> Any:
    """A schema file that belongs to no pack, bundled. It reaches its own folder, or the `schemas/` above it."""
    faults: list[Fault] = []
    library = Library(Files(), {}, lambda *_: None, faults, set())
    root = next((folder for folder in path.parents if folder.name == "schemas"), path.parent)
    try:
        schema = library.bundle(library.from_file(File(path, root), UNDECLARED))
    except Fault as fault:
        faults.append(fault)
    except Broken:
        pass
    if faults:
        raise PackError(faults)
    return schema
