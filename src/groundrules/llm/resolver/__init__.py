"""A resolver: all that tells one component of a hierarchy from its rivals, found by a model and checked."""

from groundrules.llm.resolver.generation import generate_resolver

__all__ = ["generate_resolver"]
