"""Decisions and checks as z3 formulas.

Whatever a real input can do, the formulas allow, so "impossible" is a proof. They may allow more, where
something is left open; so a solution counts only once the real engine has confirmed it.
"""
