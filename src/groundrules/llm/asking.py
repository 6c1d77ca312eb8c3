"""Asking for one answer."""

from collections.abc import Mapping
from typing import Any

from groundrules.llm.answers import Answer, AskError
from groundrules.llm.conversation import MAX_TOKENS, MODEL, Conversation
from groundrules.llm.service import connected, send, send_async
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
) -> Answer:
    """Send a pack's prompt, and return an answer that passed its checks. Raises `AskError` if none did.

    `client` is an `anthropic.Anthropic`. `policy` is the `repair` pack with other params, or one that extends it.
    """
    conversation = Conversation(pack, prompt, inputs, model=model, max_tokens=max_tokens, policy=policy)
    with connected(client) as client:
        while request := conversation.request:
            try:
                message = send(client, request)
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
) -> Answer:
    """`ask`, with an `anthropic.AsyncAnthropic`."""
    conversation = Conversation(pack, prompt, inputs, model=model, max_tokens=max_tokens, policy=policy)
    async with connected(client, is_async=True) as client:
        while request := conversation.request:
            try:
                message = await send_async(client, request)
            except AskError as error:
                conversation.abandon(error)
            else:
                conversation.receive(message)
    return conversation.answer()
