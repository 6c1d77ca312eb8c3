"""Python's own reading of a pattern, without the warnings that it gives for sets such as `[[a]` and `[a--b]`.

Only the whole process can be told to ignore a warning, so the characters that Python would warn of are escaped first.
"""

import re

_ESCAPE_OR_SET = re.compile(r"\\.|(?P<opening>\[\^?)(?P<members>\]?(?:\\.|[^\]\\])*)", re.DOTALL)
_MEMBER = re.compile(r"(\\.|.)(?:-(\\.|.))?", re.DOTALL)
_RESERVED = {"[", "-", "&", "~", "|"}


def without_warnings(pattern: str) -> str:
    """A pattern that means the same to Python."""
    return _ESCAPE_OR_SET.sub(_escaped_set, pattern)


def _escaped_set(found: re.Match[str]) -> str:
    return found["opening"] + _MEMBER.sub(_escaped_member, found["members"]) if found["opening"] else found[0]


def _escaped_member(found: re.Match[str]) -> str:
    """A character, or the two ends of a range."""
    return "-".join(f"\\{end}" if end in _RESERVED else end for end in found.groups() if end)
