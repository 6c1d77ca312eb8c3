"""Regular expressions on RE2, which runs in linear time whatever the pattern."""

from functools import lru_cache
from typing import Annotated, Any

import re2

from groundrules.functions.hints import Vetted
from groundrules.functions.registry import function


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> Any:
    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
        raise ValueError(f"invalid pattern: {cause}; patterns have no lookaround and no backreferences") from None


Pattern = Annotated[str, Vetted(compiled)]


@function(total=True)
def matches(text: str, pattern: Pattern) -> bool:
    """Whether the pattern is found anywhere in the text."""
    return compiled(pattern).search(text) is not None


@function(total=True)
def find(text: str, pattern: Pattern) -> str | None:
    """The first match, or its first group if the pattern has groups."""
    match = compiled(pattern).search(text)
    return None if match is None else _matched(match)


@function(total=True)
def find_all(text: str, pattern: Pattern) -> list[str]:
    return [_matched(match) for match in compiled(pattern).finditer(text)]


def _matched(match: Any) -> str:
    return match[min(match.re.groups, 1)] or ""
