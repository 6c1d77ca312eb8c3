"""How the validator runs a schema's patterns: in linear time, or under a bound if one of them looks around."""

from functools import lru_cache
from typing import Any

import jsonschema_rs

from groundrules.schemas.keywords import map_subschemas, patterns_of, subschemas
from groundrules.schemas.patterns import translated

_MOST_STEPS = 1_000_000
_LONGEST_RESCANNED = 10_000
PAST_THE_LIMIT = (
    f"a pattern with lookaround went past the limit of {_MOST_STEPS:,} steps or {_LONGEST_RESCANNED:,} characters"
)

_W = "[[:word:]]"
_LINEAR_BOUNDARIES = (r"(?-u:\b)", r"(?-u:\B)")
_BACKTRACKING_BOUNDARIES = (f"(?:(?<={_W})(?!{_W})|(?<!{_W})(?={_W}))", f"(?:(?<={_W})(?={_W})|(?<!{_W})(?!{_W}))")
# The engine does not count what a lookaround reads. On a long text this uses up the steps before any are taken.
_GIVE_UP_IF_LONG = rf"\A(?=(?s:.){{{_LONGEST_RESCANNED + 1}}})" + r"(?:(?=[\s\S])|(?!\z))" * 21 + r"(?=\z)"


class PatternEngine:
    """A schema with its patterns rewritten, and the options under which the validator is to run them.

    The validator takes a pattern that runs out of steps as neither true nor false, so that `not` cannot make it a pass.
    """

    def __init__(self, schema: Any) -> None:
        patterns = dict.fromkeys(pattern for _, inner in subschemas(schema) for _, pattern in patterns_of(inner))
        backtracks = any(translated(pattern).looks_around for pattern in patterns)
        self.written: dict[str, str] = {}
        """The patterns as they were written, by their new text."""
        for pattern in patterns:
            text = _rewritten(pattern, backtracks)
            while text in self.written:
                text = f"(?:{text})"
            self.written[text] = pattern
        self.schema = _with_patterns(schema, {old: new for new, old in self.written.items()}) if patterns else schema
        self.options: Any = (
            jsonschema_rs.FancyRegexOptions(backtrack_limit=_MOST_STEPS, syntax="engine")
            if backtracks
            else jsonschema_rs.RegexOptions(syntax="engine")
        )


@lru_cache(maxsize=1024)
def why_unusable(pattern: str) -> str | None:
    try:
        engine = PatternEngine({"pattern": pattern})
        jsonschema_rs.Draft202012Validator(engine.schema, pattern_options=engine.options)
    except jsonschema_rs.ValidationError:
        return "it is not a valid regular expression, or it is too large"
    except ValueError as error:
        return f"patterns run in linear time or under a bound, with the escapes of ECMA-262; {error}"
    return None


def _rewritten(pattern: str, backtracks: bool) -> str:
    translation = translated(pattern, _BACKTRACKING_BOUNDARIES if backtracks else _LINEAR_BOUNDARIES)
    return f"{_GIVE_UP_IF_LONG}|{translation.text}" if translation.rescans else translation.text


def _with_patterns(schema: Any, texts: dict[str, str]) -> Any:
    if not isinstance(schema, dict):
        return schema
    copy = map_subschemas(schema, lambda inner: _with_patterns(inner, texts))
    if "pattern" in copy:
        copy["pattern"] = texts[copy["pattern"]]
    if "patternProperties" in copy:
        copy["patternProperties"] = {texts[pattern]: inner for pattern, inner in copy["patternProperties"].items()}
    return copy
