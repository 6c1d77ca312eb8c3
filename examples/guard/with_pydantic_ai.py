"""The guard around the tools of a Pydantic AI agent."""

from guard import refusal
from pydantic_ai import Agent, FunctionToolset, WrapperToolset
from shop import INSTRUCTIONS, TOOLS


class Guarded(WrapperToolset):
    async def call_tool(self, name, tool_args, ctx, tool):
        # `tool_args` has been converted, and the messages have not. Judge the call as later verdicts will see it.
        [call] = [each for each in ctx.messages[-1].tool_calls if each.tool_call_id == ctx.tool_call_id]
        refused = refusal(name, call.args_as_dict(), ctx.messages, customer=ctx.deps)
        return refused or await super().call_tool(name, tool_args, ctx, tool)


def run(request: str, customer: str, model="anthropic:claude-sonnet-5-6") -> str:
    agent = Agent(model, instructions=INSTRUCTIONS, deps_type=str, toolsets=[Guarded(FunctionToolset(TOOLS))])
    return agent.run_sync(request, deps=customer, model_settings={"max_tokens": 16_000}).output
