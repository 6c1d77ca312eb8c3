"""Hard cases as Python values: parsed from a reply, counted by layer, and reconciled between two runs.

Wherever flags are counted, a soldier counts once, under the first layer that they were given.
"""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from groundrules.documents.reply import is_message, read_reply
from groundrules.engine.reports import Report
from groundrules.errors import InputError, suggest
from groundrules.functions.folding import fold
from groundrules.functions.hierarchies import index_hierarchy, normal_form
from groundrules.pack import Pack, load

UNKNOWN = "unknown"
RUNS = ("forward", "reversed")

_log = logging.getLogger(__name__)


@dataclass
class HardCase:
    """A soldier who is hard to place, at one of the pack's layers or at `unknown`."""

    soldier_id: str
    layer: str
    reason: str
    notes: str = ""
    flagged_in: str = ""
    """The phase that raised the flag, such as `patterns`."""
    runs: tuple[str, ...] = ()
    """After reconciling: `forward`, `reversed` or both."""
    agreement: str = ""
    """After reconciling: `robust` if both runs flagged the soldier, else `order_dependent`."""
    other_layers: tuple[str, ...] = ()
    """The layers that other flags gave the same soldier."""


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


@cache
def _pack() -> Pack:
    return load("hard_cases")


def _flags(reply: Any) -> Report:
    report = _pack().checks["flags"](reply)
    if errors := [finding for finding in report.findings if finding.severity == "error"]:
        first = errors[0]
        raise InputError(f"the reply at `{first.pointer or '/'}`: {first.message}", ("reply", *first.path))
    return report


def parse_hard_cases(response: Any, phase_name: str = "") -> list[HardCase]:
    """Every flag of a reply, given as a value, as text or as an API message.

    A missing or unknown layer is logged and becomes `unknown`. Any other fault raises `InputError`.
    """
    is_unread = isinstance(response, str) or is_message(response) or hasattr(response, "stop_reason")
    report = _flags(read_reply(response) if is_unread else response)
    for finding in report.findings:
        if finding.rule == "unknown_layer":
            _log.warning("%r", finding.message)
    layer_named = _pack().decisions["layer_named"]
    return [
        HardCase(
            soldier_id=str(flag["soldier_id"]).strip(),
            layer=layer_named(written=str(flag.get("layer"))).out["layer"],
            reason=flag["reason"],
            notes=flag.get("notes") or "",
            flagged_in=phase_name,
        )
        for flag in report.value.get("hard_cases") or ()
    ]


def _one_each(hard_cases: Iterable[HardCase]) -> list[HardCase]:
    layers, by_id = _pack().terms["layer"], dict[str, list[HardCase]]()
    for case in hard_cases:
        by_id.setdefault(case.soldier_id, []).append(case)
    merged = []
    for flags in by_id.values():
        kept = next((case for case in flags if case.layer in layers), flags[0])
        given = dict.fromkeys(layer for case in flags for layer in (case.layer, *case.other_layers))
        merged.append(replace(kept, other_layers=tuple(x for x in given if x in layers and x != kept.layer)))
    return merged


def analyze_hard_cases_by_layer(hard_cases: Iterable[HardCase]) -> dict[str, list[HardCase]]:
    """A list for each layer and for `unknown`, with one case for each soldier."""
    by_layer: dict[str, list[HardCase]] = {layer: [] for layer in (*_pack().terms["layer"], UNKNOWN)}
    for case in _one_each(hard_cases):
        by_layer.get(case.layer, by_layer[UNKNOWN]).append(case)
    return by_layer


def generate_reconciliation_summary(hard_cases: Iterable[HardCase]) -> dict[str, Any]:
    """`total_hard_cases`, `by_layer`, and the ids of each layer, as in the summary of the check `flags`."""
    by_layer = analyze_hard_cases_by_layer(hard_cases)
    return {
        "total_hard_cases": sum(map(len, by_layer.values())),
        "by_layer": {layer: len(cases) for layer, cases in by_layer.items()},
        **{f"{layer}_cases": [case.soldier_id for case in by_layer[layer]] for layer in _pack().terms["layer"]},
    }


def meta_counts(hard_cases: Iterable[HardCase]) -> dict[str, Any]:
    """The counts for a resolver's `meta`. `unknown` is among the layers if it is needed to make them add up."""
    summary = generate_reconciliation_summary(hard_cases)
    by_layer = {layer: count for layer, count in summary["by_layer"].items() if count or layer != UNKNOWN}
    return {"hard_cases_flagged": summary["total_hard_cases"], "hard_cases_by_layer": by_layer}


def _agreement(key: str, *found: Iterable[str]) -> dict[str, Any]:
    runs = tuple(run for run, keys in zip(RUNS, found, strict=True) if key in keys)
    return {"runs": runs, "agreement": "robust" if runs == RUNS else "order_dependent"}


def reconcile_hard_cases(forward: Iterable[HardCase], reverse: Iterable[HardCase]) -> list[HardCase]:
    """One case for each soldier that either run flagged, with `runs`, `agreement` and `other_layers` set."""
    runs = [list(forward), list(reverse)]
    ids = [{case.soldier_id for case in run} for run in runs]
    return [replace(case, **_agreement(case.soldier_id, *ids)) for case in _one_each(runs[0] + runs[1])]


def reconcile_patterns(
    forward: Iterable[Mapping[str, Any]], reverse: Iterable[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """The first of each pattern that either run found, with `runs` and `agreement` added.

    Two are the same if `pattern` and `means` are, whatever their case and spacing. So a text that the runs read
    differently is there twice, and order-dependent.
    """
    runs: list[dict[str, Mapping[str, Any]]] = [{}, {}]
    for run, patterns in zip(runs, (forward, reverse), strict=True):
        for pattern in patterns:
            meaning = pattern.get("means", "").rpartition("=")[2].replace("_", " ")
            run.setdefault(f"{fold(pattern['pattern'])}\n{fold(meaning)}", pattern)
    firsts = runs[0] | runs[1] | runs[0]
    agreements = {key: _agreement(key, *runs) for key in firsts}
    return [{**firsts[key], **each, "runs": list(each["runs"])} for key, each in agreements.items()]


def rivals(hierarchy: Mapping[str, Any], component: str) -> list[Rival]:
    """The components that have a designator or a term of this one, those that share the most first.

    A designator is shared if both have it at the same level. One that they have at different levels makes a
    rival too, since it may be written bare. Raises `InputError` for a bad hierarchy or an unknown component.
    """
    hierarchy = _pack().checks["hierarchy"].schema.accept("hierarchy", hierarchy)
    components, index = hierarchy["components"], index_hierarchy(hierarchy, _pack().params["notation"])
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
            only = ([mark for key, mark in a.items() if key not in b] for a, b in ((ours, theirs), (theirs, ours)))
            found.append((len(shared), Rival(other, *map(_signals, (shared, *only)))))
    return [rival for _, rival in sorted(found, key=lambda each: -each[0])]


def _signals(marks: list[tuple[str | None, str]]) -> Signals:
    signals = Signals({}, [])
    for level, name in marks:
        (signals.terms if level is None else signals.designators.setdefault(level, [])).append(name)
    return signals
