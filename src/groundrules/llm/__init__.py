"""Asking a model for an answer that passes a pack's checks."""

from groundrules.llm.answers import Answer, AskError, Attempt, Usage
from groundrules.llm.asking import ask, ask_async
from groundrules.llm.conversation import Conversation
from groundrules.llm.holding import Constraints, constraints
from groundrules.llm.many import Asker
from groundrules.llm.scoring.score import Comparison, Score, evaluate
from groundrules.llm.tools import tool_calls
from groundrules.llm.wire.reduction import WireError, wire_schema
from groundrules.llm.wording import feedback

__all__ = [
    "Answer",
    "AskError",
    "Asker",
    "Attempt",
    "Comparison",
    "Constraints",
    "Conversation",
    "Score",
    "Usage",
    "WireError",
    "ask",
    "ask_async",
    "constraints",
    "evaluate",
    "feedback",
    "tool_calls",
    "wire_schema",
]
