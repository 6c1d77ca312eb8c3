"""Carrying out what the `repair` pack decides."""

from groundrules.packs.repair.memory import Memory
from groundrules.packs.repair.session import OutOfOrderError, Plan, Session

__all__ = ["Memory", "OutOfOrderError", "Plan", "Session"]
