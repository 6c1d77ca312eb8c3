"""Asking for one answer."""

from collections.abc import Mapping
from typing import Any, Unpack

from groundrules.llm.answers import Answer, AskError
from groundrules.llm.conversation import Conversation
from groundrules.llm.options import Options, completed
from groundrules.pack import Pack


def ask(
    pack: Pack, prompt: str, inputs: Mapping[str, Any] | None = None, *, client: Any = None, **options: Unpack[Options]
) -> Answer:
    """Send a pack's prompt, and return an answer that passed its checks. Raises `AskError` if none did.

    `client` is an `anthropic.Anthropic` or an `openai.OpenAI`.
    """
    conversation = Conversation(pack, prompt, inputs, **completed(options, client))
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
    pack: Pack, prompt: str, inputs: Mapping[str, Any] | None = None, *, client: Any = None, **options: Unpack[Options]
) -> Answer:
    """`ask`, with an `anthropic.AsyncAnthropic` or an `openai.AsyncOpenAI`."""
    conversation = Conversation(pack, prompt, inputs, **completed(options, client))
    async with conversation.provider.connected(client, is_async=True) as client:
        while request := conversation.request:
            try:
                message = await conversation.provider.send_async(client, request)
            except AskError as error:
                conversation.abandon(error)
            else:
                conversation.receive(message)
    return conversation.answer()
