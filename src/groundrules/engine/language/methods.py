"""Advice for someone who calls a method, as they would in Python. Values have none."""

from collections.abc import Sequence

from groundrules.functions.registry import built_in

_FUNCTIONS = {"startswith": "starts_with", "endswith": "ends_with", "casefold": "fold", "match": "matches"}


def instead_of_method(name: str, target: str, arguments: Sequence[str]) -> str:
    if name == "get" and arguments:
        return f"write `{target}[{arguments[0]}]`, which is `None` if the key is absent"
    if name == "count" and arguments:
        return f"write `len([x for x in {target} if x == {arguments[0]}])`"
    if target == "re" and name in ("search", "match", "fullmatch"):
        return f"call a function instead: `matches({', '.join(reversed(arguments))})`"
    if not built_in(function := _FUNCTIONS.get(name, name)):
        return "call a function instead; a pattern in `matches(text, pattern)` tests most things about a text"
    in_order = [*arguments, target] if name == "join" else [target, *arguments]
    return f"call a function instead: `{function}({', '.join(in_order)})`"
