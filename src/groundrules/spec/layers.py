"""The files that a pack is made of: itself and all that it extends, in the order in which they are merged."""

import re
from pathlib import Path as FilePath
from typing import NamedTuple

from groundrules.documents.confined import File, Files
from groundrules.documents.marked import MarkedDict, MarkedList
from groundrules.documents.yaml import load_yaml
from groundrules.errors import Fault, Span, suggest
from groundrules.spec.roots import built_in_names, built_in_path, root_of


class Layer(NamedTuple):
    """One file of a pack, as it was written."""

    tree: MarkedDict
    built_in: str | None
    """Its name, if it is a built-in pack."""


_Lineage = dict[FilePath, Layer]


def built_in_file(name: str) -> File:
    return File(built_in_path(name), root_of(built_in_path(name)))


def read_layers(file: File, files: Files, faults: list[Fault]) -> list[Layer]:
    """Each comes once, after all that it extends. The pack itself is last."""
    known: dict[FilePath, _Lineage] = {}

    def lineage(file: File, extenders: tuple[FilePath, ...]) -> _Lineage:
        path = file.path.resolve()
        if path not in known:
            layer, parents = _read(file, files, faults), []
            for name, span in _parent_names(layer.tree):
                parent = _parent(file, name, span)
                if parent.path.resolve() in (*extenders, path):
                    raise Fault(f"`{name}` extends this pack in turn", span)
                parents.append(lineage(parent, (*extenders, path)))
            inherited = {key: each for parent in _lenders_first(parents) for key, each in parent.items()}
            known[path] = inherited | {path: layer}
        return known[path]

    return list(lineage(file, ()).values())


def _read(file: File, files: Files, faults: list[Fault]) -> Layer:
    source = files.read(file)
    tree = load_yaml(source, faults)
    if not isinstance(tree, MarkedDict):
        raise Fault("a pack is a mapping, with `format`, `pack` and `version`", source.span(1))
    is_built_in = file.path.resolve() == built_in_path(file.path.stem).resolve()
    return Layer(tree, file.path.stem if is_built_in else None)


def _parent_names(tree: MarkedDict) -> list[tuple[str, Span]]:
    written = tree.get("extends")
    if written is None:
        return []
    spans = written.spans if isinstance(written, MarkedList) else [tree.spans["extends"]]
    names = list(zip(written if isinstance(written, MarkedList) else [written], spans, strict=True))
    for name, span in names:
        if not isinstance(name, str):
            raise Fault("expected a built-in pack's name or a path", span)
    return names


def _parent(file: File, name: str, span: Span) -> File:
    if name in built_in_names():
        return built_in_file(name)
    if name.isidentifier():
        raise Fault(f"no built-in pack is named `{name}`", span, suggest(name, built_in_names()))
    parent = file.neighbour(file.root if name.startswith("rules/") else file.path.parent, name, span)
    # An error in a parent shows its lines, and those of a file such as `.env` must not reach a log.
    if parent.path.resolve().suffix.lower() not in (".yaml", ".yml", ".json"):
        raise Fault(f"`{name}` is not a pack's file", span, "a parent's name ends in `.yaml`, `.yml` or `.json`")
    return parent


def _lenders_first(parents: list[_Lineage]) -> list[_Lineage]:
    """A built-in pack that names the entries of another, as `pack:entry`, is built on it and so comes after it."""
    if len(parents) < 2:
        return parents
    built_ins = [{layer.built_in: layer.tree for layer in parent.values() if layer.built_in} for parent in parents]

    def lends(names: dict[str, MarkedDict]) -> bool:
        others = [tree for trees in built_ins for name, tree in trees.items() if name not in names]
        return any(re.search(rf"\b{name}:\w", tree.span.source.text) for name in names for tree in others)

    lenders = [parent for parent, names in zip(parents, built_ins, strict=True) if lends(names)]
    return lenders + [parent for parent in parents if parent not in lenders]
