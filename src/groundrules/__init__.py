"""Write a rule once: it goes into the prompt, checks the reply, and asks again."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from groundrules.documents.extraction import read_documents
    from groundrules.documents.reply import read_reply
    from groundrules.engine.run.check import Check
    from groundrules.engine.run.decision import Decision, Verdict
    from groundrules.engine.run.explain import Explanation
    from groundrules.engine.run.report import Finding, Report
    from groundrules.errors import Fault, GroundrulesError, InputError, PackError
    from groundrules.llm import Answer, AskError, ask, ask_async
    from groundrules.pack import Pack, load
    from groundrules.prompts.prompt import Prompt, Rendered

__all__ = [
    "Answer",
    "AskError",
    "Check",
    "Decision",
    "Explanation",
    "Fault",
    "Finding",
    "GroundrulesError",
    "InputError",
    "Pack",
    "PackError",
    "Prompt",
    "Rendered",
    "Report",
    "Verdict",
    "ask",
    "ask_async",
    "load",
    "read_documents",
    "read_reply",
]
_HOMES = [
    "errors",
    "pack",
    "engine.run.check",
    "engine.run.decision",
    "engine.run.report",
    "prompts.prompt",
    "documents.reply",
    "documents.extraction",
    "llm",
]


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that a command loads only what it needs."""
    for home in _HOMES if name in __all__ else ():
        if name in (names := vars(import_module(f"{__name__}.{home}"))):
            return globals().setdefault(name, names[name])
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
