"""Write a rule once: it goes into the prompt, checks the reply, and asks again."""

from groundrules.documents.reply import read_reply
from groundrules.engine.checks import Check
from groundrules.engine.decisions import Decision, Verdict
from groundrules.engine.explanations import Explanation
from groundrules.engine.reports import Finding, Report
from groundrules.errors import Fault, GroundrulesError, InputError, PackError
from groundrules.pack import Pack, load
from groundrules.prompts.prompt import Prompt, Rendered

__all__ = [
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
    "load",
    "read_reply",
]
