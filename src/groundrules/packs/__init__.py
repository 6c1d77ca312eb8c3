"""The Python that the built-in packs need: state and simulation. Their policy is in `rules/`."""

from functools import cache

from groundrules.pack import Pack, load


@cache
def built_in(name: str) -> Pack:
    """A pack cannot be changed, so all callers that bring none of their own share one."""
    return load(name)
