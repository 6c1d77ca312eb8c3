"""The keyword arguments that `ask`, `ask_async`, `Asker` and `Conversation` share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from groundrules.errors import suggest
from groundrules.llm.providers import with_prefix
from groundrules.pack import Pack


class Options(TypedDict, total=False):
    model: str
    """A prefix such as `openai:` names another provider than Anthropic."""
    max_tokens: int
    """For each reply, with its thinking."""
    policy: Pack | None
    """The `repair` pack with other params, or one that extends it. By default the pack that is asked, if it does."""
    output: Any
    """A pydantic model for the answer's `value`."""
    messages: Sequence[Any]
    """Earlier turns, in the provider's own form."""
    settings: Mapping[str, Any] | None
    """The provider's own arguments."""


MODEL = "claude-sonnet-5-6"
MAX_TOKENS = 16_000
_DEFAULTS = Options(model=MODEL, max_tokens=MAX_TOKENS, policy=None, output=None, messages=(), settings=None)


def completed(options: Options, client: Any = None) -> Options:
    """With the default of each option that is not given, and with the prefix that the client implies for the model."""
    for name in options:
        if name not in _DEFAULTS:
            raise TypeError(f"unexpected keyword argument `{name}`; {suggest(name, _DEFAULTS)}")
    options = _DEFAULTS | options
    options["model"] = with_prefix(options["model"], client)
    return options
