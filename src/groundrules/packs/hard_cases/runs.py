"""Reconciling a forward run over some batches with a reversed one."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from groundrules.functions.folding import fold
from groundrules.pack import Pack
from groundrules.packs import built_in
from groundrules.packs.grounding.signals import name_key
from groundrules.packs.hard_cases.cases import HardCase, one_each

RUNS = ("forward", "reversed")


def _agreement(key: str, *found: Iterable[str]) -> dict[str, Any]:
    runs = tuple(run for run, keys in zip(RUNS, found, strict=True) if key in keys)
    return {"runs": runs, "agreement": "robust" if runs == RUNS else "order_dependent"}


def reconcile_hard_cases(
    forward: Iterable[HardCase], reverse: Iterable[HardCase], *, pack: Pack | None = None
) -> list[HardCase]:
    """One case for each soldier that either run flagged, with `runs`, `agreement` and `other_layers` set."""
    runs = [list(forward), list(reverse)]
    ids = [{case.soldier_id for case in run} for run in runs]
    return [
        replace(case, **_agreement(case.soldier_id, *ids))
        for case in one_each(runs[0] + runs[1], pack or built_in("hard_cases"))
    ]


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
            run.setdefault(f"{fold(pattern['pattern'])}\n{name_key(pattern.get('means', ''))}", pattern)
    firsts = runs[0] | runs[1] | runs[0]
    agreements = {key: _agreement(key, *runs) for key in firsts}
    return [{**firsts[key], **each, "runs": list(each["runs"])} for key, each in agreements.items()]
