"""Write a rule once: it goes into the prompt, checks the reply, and asks again."""

from typing import TYPE_CHECKING, Any

from groundrules.documents.reply import read_reply
from groundrules.engine.checks import Check
from groundrules.engine.decisions import Decision, Verdict
from groundrules.engine.explanations import Explanation
from groundrules.engine.reports import Finding, Report
from groundrules.errors import Fault, GroundrulesError, InputError, PackError
from groundrules.pack import Pack, load
from groundrules.prompts.prompt import Prompt, Rendered

if TYPE_CHECKING:
    from groundrules.llm import Answer, AskError, ask, ask_async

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
    "read_reply",
]


def __getattr__(name: str) -> Any:
    """What asks a model is imported on first use, so that checking starts sooner."""
    if name not in __all__:
        raise AttributeError(f"module 'groundrules' has no attribute {name!r}")
    import groundrules.llm

    return getattr(groundrules.llm, name)
