"""Asking for one answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from groundrules.llm.answers import Answer, AskError
from groundrules.llm.conversation import MAX_TOKENS, MODEL, Conversation
from groundrules.llm.providers import with_prefix
from groundrules.pack import Pack


def ask(
    pack: Pack,
    prompt: str,
    inputs: Mapping[str, Any] | None = None,
    *,
    client: Any = None,
    model: str = MODEL,
    max_tokens: int = MAX_TOKENS,
    policy: Pack | None = None,
    output: Any = None,
    messages: Sequence[Any] = (),
    settings: Mapping[str, Any] | None = None,
) -> Answer:
    """Send a pack's prompt, and return an answer that passed its checks. Raises `AskError` if none did.

    `client` is an `anthropic.Anthropic` or an `openai.OpenAI`. `policy` is the `repair` pack with other params, or
    one that extends it; by default `pack`, if that is one. `output` is a pydantic model for the answer's `value`,
    `messages` are earlier turns, and `settings` are the provider's own arguments.
    """
    conversation = Conversation(
        pack,
        prompt,
        inputs,
        model=with_prefix(model, client),
        max_tokens=max_tokens,
        policy=policy,
        output=output,
        messages=messages,
        settings=settings,
    )
    with conversation.provider.connected(client) as client:
        while request := conversation.request:
            try:
                message = conversation.provider.send(client, request)
            except AskError as error:
                conversation.abandon(error)
            else:
                conversation.receive(message)
    return conversation.answer()


async def ask_async(
    pack: Pack,
    prompt: str,
    inputs: Mapping[str, Any] | None = None,
    *,
    client: Any = None,
    model: str = MODEL,
    max_tokens: int = MAX_TOKENS,
    policy: Pack | None = None,
    output: Any = None,
    messages: Sequence[Any] = (),
    settings: Mapping[str, Any] | None = None,
) -> Answer:
    """`ask`, with an `anthropic.AsyncAnthropic` or an `openai.AsyncOpenAI`."""
    conversation = Conversation(
        pack,
        prompt,
        inputs,
        model=with_prefix(model, client),
        max_tokens=max_tokens,
        policy=policy,
        output=output,
        messages=messages,
        settings=settings,
    )
    async with conversation.provider.connected(client, is_async=True) as client:
        while request := conversation.request:
            try:
                message = await conversation.provider.send_async(client, request)
            except AskError as error:
                conversation.abandon(error)
            else:
                conversation.receive(message)
    return conversation.answer()
