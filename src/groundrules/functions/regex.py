"""Regular expressions, read as a schema reads them and run on RE2, which takes linear time."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, Any

import re2

from groundrules.functions.hints import Vetted
from groundrules.functions.registry import function
from groundrules.schemas.patterns import translated

_CONTINUATION_BYTES = range(0x80, 0xC0)


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(translated(pattern).text, options)
    except (re2.error, ValueError) as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"invalid pattern: {cause}; patterns have no lookaround and no backreferences") from None


Pattern = Annotated[str, Vetted(compiled)]


@function(total=True)
def matches(text: str, pattern: Pattern) -> bool:
    """Whether the pattern is found anywhere in the text."""
    return next(_matches(text, pattern), None) is not None


@function(total=True)
def find(text: str, pattern: Pattern) -> str | None:
    """The first match, or its first group if the pattern has groups."""
    return next(map(_matched, _matches(text, pattern)), None)


@function(total=True)
def find_all(text: str, pattern: Pattern) -> list[str]:
    return [_matched(match) for match in _matches(text, pattern)]


def _matches(text: str, pattern: str) -> Iterator[Any]:
    """RE2 works on bytes. It may find an empty match twice, or between the bytes of one character."""
    data, last = text.encode(), None
    for match in compiled(pattern).finditer(data):
        start, end = match.span()
        is_inside_character = start < len(data) and data[start] in _CONTINUATION_BYTES
        if (start, end) != last and not is_inside_character:
            yield match
        last = start, end


def _matched(match: Any) -> str:
    return (match[min(match.re.groups, 1)] or b"").decode()
