"""Proving a decision's table."""
