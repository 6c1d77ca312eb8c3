"""The providers, by the prefix that names each in a model's name. An SDK is imported only when it is used."""

from typing import Any

from groundrules.llm.providers.anthropic import Anthropic
from groundrules.llm.providers.base import Provider
from groundrules.llm.providers.chat import Chat
from groundrules.llm.providers.openai_batches import OpenAIBatches

_GEMINI_HOST = "generativelanguage.googleapis.com"

PROVIDERS: dict[str, Provider] = {
    provider.name: provider
    for provider in [
        Anthropic("anthropic"),
        Chat("openai", "https://api.openai.com/v1", "max_completion_tokens", OpenAIBatches),
        Chat("gemini", f"https://{_GEMINI_HOST}/v1beta/openai"),
        Chat("vllm", "http://localhost:8000/v1"),
        Chat("llamacpp", "http://localhost:8080/v1"),
        Chat("ollama", "http://localhost:11434/v1"),
    ]
}


def provider_of(model: str) -> tuple[Provider, str]:
    """The provider that a model's prefix names, which is Anthropic if it has none, and the rest of its name."""
    prefix, colon, name = model.partition(":")
    # A prompt for `llama.cpp:` or `vLLM:` must not go to Anthropic for its spelling.
    provider = PROVIDERS.get("".join(filter(str.isalnum, prefix.lower())))
    return (provider, name) if colon and provider else (PROVIDERS["anthropic"], model)


def with_prefix(model: str, client: Any) -> str:
    """A model's name, with the prefix that a client of Chat Completions implies."""
    if provider_of(model)[1] != model or not hasattr(client, "chat") or hasattr(client, "messages"):
        return model
    return f"gemini:{model}" if _GEMINI_HOST in str(getattr(client, "base_url", "")) else f"openai:{model}"
