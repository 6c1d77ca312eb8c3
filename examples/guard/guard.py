"""The guard that the three agents in this folder share."""

from pathlib import Path

import groundrules
from groundrules.llm import tool_calls

PACK = groundrules.load(Path(__file__).with_name("support.yaml"))


def refusal(name: str, args: object, messages: list, customer: str) -> str | None:
    """What to tell the agent in place of this call's result, or `None` if the call may be made."""
    call, others = {"name": name, "args": args, "result": None}, tool_calls(messages)
    if call in others:
        others.remove(call)
    try:
        verdict = PACK.decisions["guard"](call=call, others=others, customer=customer)
    except groundrules.InputError as error:
        # An unknown tool, or arguments that break the schema: what cannot be judged is not run.
        return f"{PACK.params['refused']}{error}"
    return None if verdict.out["allow"] else f"{PACK.params['refused']}{verdict.says}"
