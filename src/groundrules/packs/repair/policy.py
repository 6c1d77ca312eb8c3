"""The pack that a repair follows."""

from groundrules.errors import InputError, listing
from groundrules.pack import Pack


def kept_at(level: str, pack: Pack) -> frozenset[str]:
    """The parts that a reset at a level keeps."""
    levels = pack.terms["level"]
    if level not in levels:
        raise InputError(f"unknown level `{level}`; expected {listing(levels, 'or')}", ["level"])
    return frozenset(levels[level]["keeps"])
