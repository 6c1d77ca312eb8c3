"""What each provider can hold a model to: one record for each, from its own documentation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from groundrules.errors import InputError, suggest
from groundrules.llm.wire.patterns import anchored_pattern, no_pattern, simple_pattern
from groundrules.schemas.keywords import BOUNDS


@dataclass(frozen=True)
class Limits:
    """The most that one schema may have of each thing."""

    optional_fields: float = inf
    unions: float = inf
    fields: float = inf
    levels: float = inf
    enum_values: float = inf
    characters: float = inf
    """In the names of fields and the values of enums."""
    long_enum_characters: float = inf
    """In one enum of more than `LONG_ENUM` values."""


LONG_ENUM = 250


@dataclass(frozen=True)
class Profile:
    """The part of JSON Schema that a provider enforces, beyond types, `enum`, `anyOf` and closed objects."""

    formats: frozenset[str] = frozenset()
    pattern: Callable[[str], str | None] = no_pattern
    """Gives a pattern as the provider takes it, or `None` if it does not."""
    bounded_types: frozenset[str] = frozenset()
    """The types for which it takes the keywords of `BOUNDS_OF`. Every provider takes `minItems: 1`."""
    requires_all_fields: bool = False
    """If so, an optional field is sent as one that may be null, and null is read as its absence."""
    needs_enum_type: bool = True
    not_in_enums: str = ""
    """Characters that the value of an enum may not have."""
    limits: Limits = Limits()
    grammar_field: tuple[str, ...] = ()
    """Where a GBNF grammar goes in the body of a request, if it takes one."""


BOUNDS_OF = {
    "integer": tuple(BOUNDS),
    "number": tuple(BOUNDS),
    "array": ("minItems", "maxItems"),
}

_DATES = frozenset({"date", "date-time", "time"})
_COMMON_FORMATS = _DATES | {"duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

ANTHROPIC = Profile(
    formats=_COMMON_FORMATS | {"uri"},
    pattern=simple_pattern,
    needs_enum_type=False,
    limits=Limits(optional_fields=24, unions=16),
)
OPENAI = Profile(
    formats=_COMMON_FORMATS,
    # OpenAI itself takes more, but any server may stand behind its client.
    pattern=anchored_pattern,
    bounded_types=frozenset(BOUNDS_OF),
    requires_all_fields=True,
    not_in_enums='"\n',
    limits=Limits(fields=5000, levels=10, enum_values=1000, characters=120_000, long_enum_characters=15_000),
)
GEMINI = Profile(formats=_DATES, bounded_types=frozenset(BOUNDS_OF), limits=Limits(enum_values=100))
VLLM = Profile(
    formats=_DATES | {"uuid"},
    pattern=anchored_pattern,
    bounded_types=frozenset(BOUNDS_OF),
    grammar_field=("structured_outputs", "grammar"),
)
LLAMA_CPP = replace(VLLM, bounded_types=frozenset({"integer", "array"}), grammar_field=("grammar",))
OLLAMA = replace(LLAMA_CPP, grammar_field=())

PROFILES = {
    "anthropic": ANTHROPIC,
    "openai": OPENAI,
    "gemini": GEMINI,
    "vllm": VLLM,
    "llamacpp": LLAMA_CPP,
    "ollama": OLLAMA,
}


def profile_of(provider: str) -> Profile:
    if provider not in PROFILES:
        raise InputError(f"there is no provider `{provider}`; {suggest(provider, PROFILES)}")
    return PROFILES[provider]
