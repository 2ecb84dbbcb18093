"""Run one task through a peer's Python API, with the product's tool functions: peers.py PEER SPECIFICATION.

A peer runs in its own environment, set up as its documentation advises. The last line printed is the answer.
"""

import asyncio
import json
import os
import subprocess
import sys
from datetime import date

MAX_STEPS = 6
CONTEXT_TOKENS = 8192
SYSTEM_PROMPT = "You are a helpful assistant. Be brief, and never guess."
CALL_TOOL = "import json, sys, agent.tools; print(getattr(agent.tools, sys.argv[1])(**json.loads(sys.argv[2])))"


def build_llm(specification, system):
    import llm

    from agent.tools import TOOLS

    def log_call(tool, call, result):
        print(call.name, call.arguments, "->", result.output, file=sys.stderr)

    model = llm.get_model(f"ollama/{specification['model']}")
    chat = model.conversation(tools=TOOLS, chain_limit=MAX_STEPS, after_call=log_call)

    def ask(prompt):
        chain = chat.chain(prompt, system=system, options={"temperature": 0, "num_ctx": CONTEXT_TOKENS})
        return [response.text() for response in chain.responses()][-1]

    return ask


def build_pydantic_ai(specification, system):
    from pydantic_ai import Agent, UsageLimits
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.providers.ollama import OllamaProvider

    from agent.tools import TOOLS

    provider = OllamaProvider(base_url=os.environ["OLLAMA_HOST"] + "/v1")
    agent = Agent(
        OllamaModel(specification["model"], provider=provider),
        tools=TOOLS,
        instructions=system,
        model_settings={"temperature": 0},
    )
    history = []

    def ask(prompt):
        result = agent.run_sync(prompt, message_history=history, usage_limits=UsageLimits(request_limit=MAX_STEPS))
        print(*(message.parts for message in result.new_messages()), sep="\n", file=sys.stderr)
        history[:] = result.all_messages()
        return result.output

    return ask


def build_beeai(specification, system):
    from beeai_framework.agents.requirement import RequirementAgent
    from beeai_framework.backend import ChatModel, ChatModelParameters
    from beeai_framework.tools import tool
    from beeai_framework.utils.models import JSONSchemaModel

    def build_tool(name, description, parameters):
        def call_tool(**arguments):
            """BeeAI's Python is too old to import the tools, so they run in the product's interpreter."""
            arguments = {key: value for key, value in arguments.items() if value is not None}
            result = subprocess.check_output(
                [specification["python"], "-c", CALL_TOOL, name, json.dumps(arguments)], encoding="utf-8"
            )
            print(name, arguments, "->", result, file=sys.stderr)
            return result.strip()

        return tool(
            call_tool, name=name, description=description, input_schema=JSONSchemaModel.create(name, parameters)
        )

    model = ChatModel.from_name(
        f"ollama:{specification['model']}", ChatModelParameters(temperature=0), base_url=os.environ["OLLAMA_HOST"]
    )
    agent = RequirementAgent(
        llm=model, tools=[build_tool(**item) for item in specification["tools"]], instructions=system
    )
    runner = asyncio.Runner()

    async def run_agent(prompt):
        return (await agent.run(prompt)).last_message.text

    return lambda prompt: runner.run(run_agent(prompt))


def build_forge(specification, system):
    import forge
    from forge import MessageType

    import agent.tools

    tools = {"respond": forge.respond_tool()}
    for item in specification["tools"]:
        spec = forge.ToolSpec.from_json_schema(item["name"], item["description"], item["parameters"])
        tools[spec.name] = forge.ToolDef(spec, getattr(agent.tools, spec.name))
    workflow = forge.Workflow("assistant", "Answer a request.", tools, [], "respond", "{system}")
    client = forge.OllamaClient(specification["model"], os.environ["OLLAMA_HOST"], temperature=0)
    client.set_num_ctx(CONTEXT_TOKENS)
    history, event_loop = [], asyncio.Runner()

    def record_message(message):
        print(message.metadata.type.value, message.content, message.tool_calls or "", file=sys.stderr)
        if message.metadata.type not in (MessageType.RETRY_NUDGE, MessageType.TEXT_RESPONSE):
            history.append(message)

    context = forge.ContextManager(forge.TieredCompact(keep_recent=2), budget_tokens=CONTEXT_TOKENS)
    runner = forge.WorkflowRunner(client, context, on_message=record_message)

    def ask(prompt):
        if history:
            history.append(forge.Message(forge.MessageRole.USER, prompt, forge.MessageMeta(MessageType.USER_INPUT)))
        return event_loop.run(runner.run(workflow, prompt, {"system": system}, initial_messages=history or None))

    return ask


if __name__ == "__main__":
    builders = {"llm": build_llm, "pydantic-ai": build_pydantic_ai, "beeai": build_beeai, "forge": build_forge}
    specification = json.loads(sys.argv[2])
    system = f"{specification['system'] or SYSTEM_PROMPT} Today is {date.today():%A, %d %B %Y}."
    ask, material = builders[sys.argv[1]](specification, system), sys.stdin.read()
    answers = [ask(f"{prompt}\n\n{material}".strip()) for prompt in specification["prompts"]]
    print("\n" + json.dumps({"event": "stop", "answer": answers[-1]}))
