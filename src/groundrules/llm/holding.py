"""`constraints`: what holds a model to a prompt's rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from groundrules.engine.language.slots import accept_inputs
from groundrules.errors import InputError
from groundrules.llm.judging import is_prose, prompt_of
from groundrules.llm.wire.profiles import profile_of
from groundrules.pack import Pack


@dataclass(frozen=True)
class Constraints:
    """Neither the schema nor the grammar is a check: a server may drop either, so judge the reply all the same."""

    schema: Any = field(repr=False)
    """A JSON Schema."""
    grammar: str | None = field(repr=False)
    """GBNF."""
    rules: tuple[str, ...]
    """The ids of the rules that no reply can break under the grammar or, if there is none, under the schema."""
    schema_rules: tuple[str, ...]
    """Those that the schema alone enforces. It cannot say that a text is a span of another."""


def constraints(
    pack: Pack, prompt: str, inputs: Mapping[str, Any] | None = None, *, provider: str | None = None
) -> Constraints:
    """The tightest schema and grammar that a prompt's rules give for these inputs.

    With `provider`, they are as that provider takes them, and either is `None` if it would take none.
    """
    from groundrules.llm.decoding.narrowing import Narrowing

    entry, inputs = prompt_of(pack, prompt), inputs or {}
    if not entry.reply or is_prose(entry.schema):
        raise InputError(f"the reply to `{prompt}` is prose, and only JSON can be held to rules")
    accept_inputs(entry.inputs, inputs)
    narrowing = Narrowing(entry.schema, entry.bound_checks(inputs))
    profile = None if provider is None else profile_of(provider)
    if profile is None:
        schema, schema_rules = narrowing.in_schema()
    else:
        asked, schema_rules = narrowing.on_wire(profile)
        schema = asked.wire
    grammar, rules = narrowing.in_grammar() if profile is None or profile.grammar_field else (None, schema_rules)
    return Constraints(schema, grammar, rules, schema_rules)
