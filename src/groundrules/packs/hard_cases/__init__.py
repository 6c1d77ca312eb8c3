"""Hard cases in Python. Where a function takes `pack`, that is `hard_cases` or one that extends it."""

from groundrules.packs.hard_cases.cases import (
    HardCase,
    analyze_hard_cases_by_layer,
    generate_reconciliation_summary,
    meta_counts,
    parse_hard_cases,
)
from groundrules.packs.hard_cases.rivalry import Rival, Signals, rivals
from groundrules.packs.hard_cases.runs import RUNS, reconcile_hard_cases, reconcile_patterns

__all__ = [
    "RUNS",
    "HardCase",
    "Rival",
    "Signals",
    "analyze_hard_cases_by_layer",
    "generate_reconciliation_summary",
    "meta_counts",
    "parse_hard_cases",
    "reconcile_hard_cases",
    "reconcile_patterns",
    "rivals",
]
