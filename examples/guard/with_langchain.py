"""The guard as middleware of a LangChain agent."""

from guard import refusal
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain.messages import ToolMessage
from shop import INSTRUCTIONS, TOOLS


def run(request: str, customer: str, model="anthropic:claude-sonnet-5-6") -> str:
    @wrap_tool_call
    def guarded(request, handler):
        call = request.tool_call
        if refused := refusal(call["name"], call["args"], request.state["messages"], customer):
            return ToolMessage(refused, tool_call_id=call["id"], status="error")
        return handler(request)

    agent = create_agent(model, TOOLS, system_prompt=INSTRUCTIONS, middleware=[guarded])
    return agent.invoke({"messages": [("user", request)]})["messages"][-1].text
