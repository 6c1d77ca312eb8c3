"""Making, solving and measuring cases for the `evidence` pack.

Each function takes `pack`, which is `evidence` or one that extends it.
"""

from groundrules.packs.evidence.balancing import Balance, BalanceRow, balance
from groundrules.packs.evidence.deriving import derive
from groundrules.packs.evidence.generating import generate, simulate
from groundrules.packs.evidence.injecting import inject
from groundrules.packs.evidence.items import slice_for
from groundrules.packs.evidence.policy import CaseError
from groundrules.packs.evidence.solving import Comparison, Solution, compare, solve

__all__ = [
    "Balance",
    "BalanceRow",
    "CaseError",
    "Comparison",
    "Solution",
    "balance",
    "compare",
    "derive",
    "generate",
    "inject",
    "simulate",
    "slice_for",
    "solve",
]
