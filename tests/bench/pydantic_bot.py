"""An agent for pydantic-ai's own command, which has no option for a tool."""

from pydantic_ai import Agent

from agent.tools import calculator

bot = Agent(tools=[calculator])
