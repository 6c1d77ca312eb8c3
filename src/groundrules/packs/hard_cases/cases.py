"""Hard cases as Python values: parsed from a reply, and counted by layer.

Wherever flags are counted, a soldier counts once, under the layer that the decision `counted_layer` gives.
"""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from groundrules.documents.reply import is_reply, read_reply
from groundrules.errors import InputError
from groundrules.pack import Pack
from groundrules.packs import built_in

UNKNOWN = "unknown"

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


def parse_hard_cases(response: Any, phase_name: str = "", *, pack: Pack | None = None) -> list[HardCase]:
    """Every flag of a reply, given as a value, as text or as an API message.

    A missing or unknown layer is logged and becomes `unknown`. Any other fault raises `InputError`.
    """
    pack = pack or built_in("hard_cases")
    report = pack.checks["flags"](read_reply(response) if is_reply(response) else response)
    for finding in report.findings:
        if finding.severity == "error":
            raise InputError(f"the reply at `{finding.pointer or '/'}`: {finding.message}", ("reply", *finding.path))
        if finding.rule == "unknown_layer":
            _log.warning("%r", finding.message)
    layer_named = pack.decisions["layer_named"]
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


def one_each(hard_cases: Iterable[HardCase], pack: Pack) -> list[HardCase]:
    layers, by_id = pack.terms["layer"], dict[str, list[HardCase]]()
    for case in hard_cases:
        by_id.setdefault(case.soldier_id, []).append(case)
    merged = []
    for flags in by_id.values():
        counted = pack.decisions["counted_layer"](layers=[case.layer for case in flags]).out["layer"]
        kept = next((case for case in flags if case.layer == counted), flags[0])
        given = dict.fromkeys(layer for case in flags for layer in (case.layer, *case.other_layers))
        merged.append(replace(kept, other_layers=tuple(x for x in given if x in layers and x != kept.layer)))
    return merged


def analyze_hard_cases_by_layer(
    hard_cases: Iterable[HardCase], *, pack: Pack | None = None
) -> dict[str, list[HardCase]]:
    """A list for each layer and for `unknown`, with one case for each soldier."""
    pack = pack or built_in("hard_cases")
    by_layer: dict[str, list[HardCase]] = {layer: [] for layer in (*pack.terms["layer"], UNKNOWN)}
    for case in one_each(hard_cases, pack):
        by_layer.get(case.layer, by_layer[UNKNOWN]).append(case)
    return by_layer


def generate_reconciliation_summary(hard_cases: Iterable[HardCase], *, pack: Pack | None = None) -> dict[str, Any]:
    """`total_hard_cases`, `by_layer`, and the ids of each layer, as in the summary of the check `flags`."""
    by_layer = analyze_hard_cases_by_layer(hard_cases, pack=pack)
    return {
        "total_hard_cases": sum(map(len, by_layer.values())),
        "by_layer": {layer: len(cases) for layer, cases in by_layer.items()},
        **{f"{layer}_cases": [case.soldier_id for case in by_layer[layer]] for layer in by_layer if layer != UNKNOWN},
    }


def meta_counts(hard_cases: Iterable[HardCase], *, pack: Pack | None = None) -> dict[str, Any]:
    """The counts for a resolver's `meta`. `unknown` is among the layers if it is needed to make them add up."""
    summary = generate_reconciliation_summary(hard_cases, pack=pack)
    by_layer = {layer: count for layer, count in summary["by_layer"].items() if count or layer != UNKNOWN}
    return {"hard_cases_flagged": summary["total_hard_cases"], "hard_cases_by_layer": by_layer}
