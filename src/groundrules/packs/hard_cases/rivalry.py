"""The components of a hierarchy that can be taken for one another."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from groundrules.errors import InputError, suggest
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.hard_cases.functions import index_hierarchy, normal_form


@dataclass(frozen=True)
class Signals:
    """Designators by level, and terms, as the hierarchy writes them."""

    designators: dict[str, list[str]]
    terms: list[str]


@dataclass(frozen=True)
class Rival:
    """A component that can be taken for a target: what both have, what only the target has, and what only it has."""

    component: str
    shared: Signals
    ours: Signals
    theirs: Signals


def rivals(hierarchy: Mapping[str, Any], component: str, *, pack: Pack | None = None) -> list[Rival]:
    """The components that have a designator or a term of this one, those that share the most first.

    A designator is shared if both have it at the same level. One that they have at different levels makes a
    rival too, since it may be written bare. Raises `InputError` for a bad hierarchy or an unknown component.
    """
    pack = pack or built_in("hard_cases")
    hierarchy = pack.checks["hierarchy"].schema.accept("hierarchy", hierarchy)
    components = hierarchy["components"]
    index = index_hierarchy(hierarchy, pack.params["notation"], pack.params["path_reading"])
    if component not in components:
        raise InputError(f"the hierarchy has no component `{component}`; {suggest(component, components)}")

    def marks(entry: Mapping[str, Any]) -> dict[tuple[str, str], tuple[str | None, str]]:
        written = [(level, name) for level, names in entry["levels"].items() for name in names]
        written += [(None, term) for term in entry.get("terms", ())]
        return {(normal_form(index, at or ""), normal_form(index, name)): (at, str(name)) for at, name in written}

    ours, found = marks(components[component]), []
    our_names = {name for _, name in ours}
    for other, entry in components.items():
        theirs = marks(entry)
        if other != component and any(name in our_names for _, name in theirs):
            shared = [mark for key, mark in ours.items() if key in theirs]
            only_ours = [mark for key, mark in ours.items() if key not in theirs]
            only_theirs = [mark for key, mark in theirs.items() if key not in ours]
            found.append((len(shared), Rival(other, _signals(shared), _signals(only_ours), _signals(only_theirs))))
    return [rival for _, rival in sorted(found, key=lambda each: -each[0])]


def _signals(marks: list[tuple[str | None, str]]) -> Signals:
    signals = Signals({}, [])
    for level, name in marks:
        if level is None:
            signals.terms.append(name)
        else:
            signals.designators.setdefault(level, []).append(name)
    return signals
