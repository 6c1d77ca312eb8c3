"""The pack that a repair follows."""

from collections.abc import Iterable

from groundrules.errors import InputError, listing
from groundrules.pack import Pack


def vet_policy(pack: Pack, **needed: Iterable[str]) -> None:
    """Refuse a pack that lacks a name that is needed in one of its sections, as a copy of an older `repair` does."""
    missing = [f"{part}.{name}" for part, names in needed.items() for name in names if name not in getattr(pack, part)]
    if missing:
        advice = "a policy extends `repair`, so give it `extends: repair`, and keep only what it changes"
        raise InputError(f"the policy `{pack.name}` has no {listing(missing, 'or')}; {advice}")


def kept_at(level: str, pack: Pack) -> frozenset[str]:
    """The parts that a reset at a level keeps."""
    levels = pack.terms["level"]
    if level not in levels:
        raise InputError(f"unknown level `{level}`; expected {listing(levels, 'or')}", ["level"])
    return frozenset(levels[level]["keeps"])
