"""The guard in a loop of your own, on the Anthropic SDK."""

import anthropic
from guard import refusal
from shop import INSTRUCTIONS, TOOLS

MOST_TURNS = 20


def run(request: str, customer: str, model: str = "claude-sonnet-5-6") -> str:
    tools = {tool.name: tool for tool in map(anthropic.beta_tool, TOOLS)}
    schemas = [tool.to_dict() for tool in tools.values()]
    messages = [{"role": "user", "content": request}]
    with anthropic.Anthropic() as client:
        for _ in range(MOST_TURNS):
            reply = client.messages.create(
                model=model, max_tokens=16_000, system=INSTRUCTIONS, tools=schemas, messages=messages
            )
            if reply.stop_reason != "tool_use":
                return "".join(block.text for block in reply.content if block.type == "text")
            messages.append({"role": "assistant", "content": reply.content})
            results = []
            for call in (block for block in reply.content if block.type == "tool_use"):
                result = refusal(call.name, call.input, messages, customer) or tools[call.name].call(call.input)
                results.append({"type": "tool_result", "tool_use_id": call.id, "content": result})
            messages.append({"role": "user", "content": results})
    raise RuntimeError(f"the agent did not finish in {MOST_TURNS} turns")
