"""The Python that the built-in packs need: state and simulation. Their policy is in `rules/`."""

from functools import cache

from groundrules.pack import Pack, load


@cache
def built_in(name: str) -> Pack:
    """A pack cannot be changed, so all callers that bring none of their own share one."""
    return load(name)


def extending(name: str, pack: Pack | None) -> Pack:
    """`pack` if it extends the built-in pack `name`, and else that built-in pack."""
    return pack if pack and name in pack.content.lineage else built_in(name)
