"""Scoring a prompt on rows whose answers are known."""
