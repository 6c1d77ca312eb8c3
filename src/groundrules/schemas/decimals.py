"""Which schemas describe a decimal number that is written as text, such as `"19.99"`."""

from typing import Any

from groundrules.schemas.alternatives import Conjunction

_PYDANTIC_PATTERNS = (
    (r"^(?!^[-+.]*$)[+-]?0*", ""),
    (r"^[+-]?(?:", r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"),
    (r"^-?(?:", r"|0E[+-][1-9][0-9]*"),
)
"""How each pattern that pydantic writes for a `Decimal` starts, and a part of it that no constraint changes."""


def describes_decimal(schemas: Conjunction) -> bool:
    """Whether a string that meets all these schemas stands for a number."""
    if formats := {schema["format"] for schema in schemas if "format" in schema}:
        return formats == {"decimal"}
    if patterns := [schema["pattern"] for schema in schemas if "pattern" in schema]:
        return any(text.startswith(start) and part in text for text in patterns for start, part in _PYDANTIC_PATTERNS)
    return any(_is_number_or_any_text(schema.get("anyOf", [])) for schema in schemas)


def _is_number_or_any_text(options: list[Any]) -> bool:
    """This is all that pydantic says of a `Decimal` when it writes no pattern."""
    match [option for option in options if option not in ({"type": "integer"}, {"type": "null"})]:
        case [{"type": "number"}, text]:
            return bool(text == {"type": "string"})
    return False
