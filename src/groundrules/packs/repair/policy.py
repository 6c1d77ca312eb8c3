"""The pack that a repair follows."""

from groundrules.errors import InputError, listing, suggest
from groundrules.pack import Pack

PARTS = ("session_id", "identity", "constraints", "goal", "notes", "earlier_steps")
"""What a level can keep. None keeps the last step."""


def kept_at(level: str, pack: Pack) -> frozenset[str]:
    """The parts that a reset at a level keeps."""
    levels = pack.terms["level"]
    if level not in levels:
        raise InputError(f"unknown level `{level}`; expected {listing(levels, 'or')}", ["level"])
    for part in levels[level]["keeps"]:
        if part not in PARTS:
            raise InputError(f"the level `{level}` keeps `{part}`, which is no part of memory; {suggest(part, PARTS)}")
    return frozenset(levels[level]["keeps"])
