"""Which regular expressions a provider can hold a string to. One that is not sent is still checked on return."""

import re

_ESCAPE = r"\\[dDsSwWnrt]|\\[^A-Za-z0-9]"
_SIMPLE_TOKEN = re.compile(
    rf"""
      {_ESCAPE}
    | \[ (?: {_ESCAPE} | [^\\\[\]] )+ \]
    | \( (?: \?: )? (?! \? )
    | (?: [*+?] | \{{ [0-9]{{1,2}} (?: ,[0-9]{{0,2}} )? \}} ) (?! [*+?] )
    | [^\\\[\](*+?{{}}]
    """,
    re.VERBOSE,
)
_RANGES = {r"\d": "0-9", r"\w": "A-Za-z0-9_"}


def no_pattern(pattern: str) -> None:
    return None


def simple_pattern(pattern: str) -> str | None:
    r"""The pattern, unless it has lookaround, a backreference, `\b`, a flag, a lazy repeat or a count past 99."""
    return pattern if _tokens(pattern) else None


def anchored_pattern(pattern: str) -> str | None:
    r"""A simple pattern for the whole string, with `\d` and `\w` written out.

    llama.cpp refuses one that is not anchored, and drops the whole schema if it meets a class such as `\d`.
    """
    tokens = _tokens(pattern)
    if tokens[:1] != ["^"] or tokens[-1] != "$":
        return None
    depth, written = 0, []
    for token in tokens[1:-1]:
        depth += token.startswith("(") - (token == ")")
        if token in ("^", "$") or (token == "|" and depth == 0):
            return None
        if any(escape in (r"\D", r"\s", r"\S", r"\W") for escape in re.findall(r"\\.", token)):
            return None
        spelt = re.sub(r"\\.", lambda escape: _RANGES.get(escape[0], escape[0]), token)
        written.append(f"[{spelt}]" if token in _RANGES else spelt)
    return f"^{''.join(written)}$"


def _tokens(pattern: str) -> list[str]:
    """The parts of a simple pattern. Any other has none."""
    tokens: list[str] = _SIMPLE_TOKEN.findall(pattern)
    return tokens if "".join(tokens) == pattern else []
