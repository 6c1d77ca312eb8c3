"""Reconciling a forward run over some batches with a reversed one."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from typing import Any

from groundrules.functions.folding import fold
from groundrules.pack import Pack
from groundrules.packs import built_in, extending
from groundrules.packs.grounding.signals import name_key
from groundrules.packs.hard_cases.cases import HardCase, one_each

RUNS = ("forward", "reversed")


def reconcile_hard_cases(
    forward: Iterable[HardCase], reverse: Iterable[HardCase], *, pack: Pack | None = None
) -> list[HardCase]:
    """One case for each soldier that either run flagged, with `runs`, `agreement` and `other_layers` set."""
    pack = pack or built_in("hard_cases")
    flags = [list(forward), list(reverse)]
    ids = [{case.soldier_id for case in run} for run in flags]
    reconciled = []
    for case in one_each(flags[0] + flags[1], pack):
        runs, agreement = _agreement(case.soldier_id, ids, pack)
        reconciled.append(replace(case, runs=runs, agreement=agreement))
    return reconciled


def reconcile_patterns(
    forward: Iterable[Mapping[str, Any]], reverse: Iterable[Mapping[str, Any]], *, pack: Pack | None = None
) -> list[dict[str, Any]]:
    """The first of each pattern that either run found, with `runs` and `agreement` added.

    Two are the same if `pattern` and `means` are, whatever their case and spacing. So a text that the runs read
    differently is there twice, and order-dependent.
    """
    pack, grounding = pack or built_in("hard_cases"), extending("grounding", pack)
    firsts: dict[tuple[str, str], Mapping[str, Any]] = {}
    keys: list[set[tuple[str, str]]] = [set(), set()]
    for of_run, patterns in zip(keys, (forward, reverse), strict=True):
        for pattern in patterns:
            key = fold(pattern["pattern"]), name_key(pattern.get("means", ""), grounding)
            firsts.setdefault(key, pattern)
            of_run.add(key)
    reconciled = []
    for key, pattern in firsts.items():
        runs, agreement = _agreement(key, keys, pack)
        reconciled.append({**pattern, "runs": list(runs), "agreement": agreement})
    return reconciled


def _agreement(key: object, found: Iterable[Container[object]], pack: Pack) -> tuple[tuple[str, ...], str]:
    """The runs that found something, and what the pack calls that."""
    was_found = {run: key in keys for run, keys in zip(RUNS, found, strict=True)}
    verdict = pack.decisions["run_agreement"](**was_found)
    return tuple(run for run in RUNS if was_found[run]), verdict.out["agreement"]
