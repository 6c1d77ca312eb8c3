"""Constrained decoding: from what is left of a prompt's rules to a schema and a grammar that a model cannot leave."""
