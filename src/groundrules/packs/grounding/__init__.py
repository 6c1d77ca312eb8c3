"""Using what the grounding pack checked: placing records by the signals that are in them."""

from groundrules.packs.grounding.scoring import CANNOT_DETERMINE, Classification, Classifier, classify
from groundrules.packs.grounding.signals import Signal

__all__ = ["CANNOT_DETERMINE", "Classification", "Classifier", "Signal", "classify"]
