"""The prompts of a guided model. They differ only at the end, so that a server can reuse what it has read."""

import json

from ..functions.metadata import Example, ToolMetadata
from ..messages import DEFAULT_SYSTEM_PROMPT, Call, Message, find_turn_starts, get_current_turn
from ..models import Query
from ..models.errors import ModelError
from ..schema import Schema, Tool

ANSWER = "answer"  # the action that calls no tool
CHOOSE = "Choose the action."
ANSWER_RULES = (
    "Answer in the language of the request. If the given text lacks the answer, say so. "
    "You cannot delete, send or change anything yourself."
)
ANSWER_CUE = "Reply in plain text, in my language, from the information above. If it lacks something, say what."
CALL_FORMAT = 'Make one call for each thing asked: {"calls":[{"ACTION":{"PARAMETER":VALUE}},...],"then":"answer"}'
FORMAT_RULE = "Use JSON only if I ask for it."
FORMAT_ACKNOWLEDGEMENT = "Sure. I will answer in plain sentences, in your language."
ANSWER_EXAMPLES = [
    Example("write JS to halve n", 0).calls(ANSWER),
    Example("fax this to Jo", 2).calls(ANSWER),
    Example("who wrote Emma?", 5).calls(ANSWER),
]


def build_aliases(tools: list[Tool]) -> dict[str, str]:
    """Return the name that the model sees for each tool. A small model confuses names that start alike."""
    used_names = {ANSWER, *(tool.name for tool in tools)}
    aliases = {}
    for tool in tools:
        if tool.name == ANSWER:
            raise ModelError(f"Guided calls reserve the name {ANSWER}. Rename that tool.")
        alias = tool.metadata.alias or tool.name.removeprefix("get_")
        aliases[tool.name] = tool.name if alias in used_names else alias
        used_names.add(alias)
    return aliases


def build_prompt(query: Query, instruction: str = "", draft: str = "") -> Query:
    """Return the prompt for the answer, or for an `instruction`, which may be about a `draft` of the answer."""
    system = Message("system", f"{ANSWER_RULES}\n{query.messages[0].text}\n{query.date}")
    messages = [system, *_introduce_tools(query.tools), *_render_history(query)]
    ending = _build_answer_cue(query)
    if draft:
        messages[-1] = _append_paragraph(messages[-1], ending)
        messages += [Message("assistant", draft), Message("user", instruction)]
    else:
        messages[-1] = _append_paragraph(messages[-1], instruction or ending)
    return Query(messages, [], is_guided=True)


def _build_answer_cue(query: Query) -> str:
    """A small model responds to the last text that it read, so the request is repeated after the results."""
    request, *steps = get_current_turn(query.messages)
    lines = [ANSWER_CUE, request.text] if steps else []
    if is_calculation(query.messages[-1], query.tools):
        lines.append(f"Use the exact result, {steps[-1].text}.")
    if query.tools and query.messages[0].text != DEFAULT_SYSTEM_PROMPT:  # it outranks the rules for the format
        lines.append(query.messages[0].text)
    return "\n".join(lines)


def is_calculation(message: Message, tools: list[Tool]) -> bool:
    """Return whether `message` is the successful result of a tool that does arithmetic."""
    names = [tool.name for tool in tools if tool.metadata.arithmetic]
    return message.status == "ok" and message.tool_call is not None and message.tool_call.name in names


def _introduce_tools(tools: list[Tool]) -> list[Message]:
    """The tools are a finished exchange: in the system prompt, their examples would be imitated in answers."""
    if not tools:
        return []
    aliases = build_aliases(tools)
    lines = ["Actions:", *(_describe_tool(tool, aliases[tool.name]) for tool in tools)]
    if examples := [example for tool in tools for example in tool.metadata.examples]:
        examples = sorted([*ANSWER_EXAMPLES, *examples], key=lambda example: example.sort_key)
        lines += [f"{ANSWER}: Reply, write text or code, or say that you can't do something.", "", "Examples:"]
        lines += [_render_example(example, aliases) for example in examples]
    else:  # shown only the examples of answers, a small model never calls a tool
        lines += [f"{ANSWER}: Only if no other action fits the request.", "", CALL_FORMAT]
    lines += ["", FORMAT_RULE]
    return [Message("user", "\n".join(lines)), Message("assistant", FORMAT_ACKNOWLEDGEMENT)]


def _describe_tool(tool: Tool, alias: str) -> str:
    """Examples teach the parameters in fewer tokens, so only a tool without any lists them."""
    parameters = {} if tool.metadata.examples else tool.parameters.get("properties", {})
    lines = [f"{alias}: {tool.description}"]
    for name, schema in parameters.items():
        optional = "" if name in tool.parameters.get("required", []) else ", optional"
        lines.append(f"  {name} ({_describe_type(schema)}{optional}) {schema.get('description', '')}".rstrip())
    return "\n".join(lines)


def _describe_type(schema: Schema) -> str:
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_describe_type, schema["anyOf"]))
    if isinstance(schema.get("items"), dict):
        return f"array of {_describe_type(schema['items'])}"
    if fields := [f"{name}: {_describe_type(field)}" for name, field in schema.get("properties", {}).items()]:
        return f"object with {', '.join(fields)}"
    return str(schema.get("type", "any"))


def _render_example(example: Example, aliases: dict[str, str]) -> str:
    """One line each: as chat messages, the examples would take twice the tokens."""
    parts = [_render_calls(message, aliases) if message.calls else message.text for message in example.messages]
    return " => ".join([example.request, *parts])


def _render_calls(reply: Message, aliases: dict[str, str]) -> str:
    fields: dict[str, object] = {"calls": [{aliases.get(call.name, call.name): call.arguments} for call in reply.calls]}
    if reply.calls[0].name != ANSWER:
        fields["then"] = reply.text.removeprefix("then ") or ANSWER
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def _render_history(query: Query) -> list[Message]:
    """Return the history with each result as a paragraph of a user message."""
    messages: list[Message] = []
    turn_start, aliases = find_turn_starts(query.messages)[-1], build_aliases(query.tools)
    for index, message in enumerate(query.messages[1:], 1):
        if message.role != "tool" and not message.calls:
            messages.append(Message(message.role, message.content))
        elif message.tool_call and (message.status != "repeated" or not messages[-1].text):
            messages[-1] = _append_paragraph(messages[-1], _render_result(message.tool_call, message, query.tools))
        elif message.calls and query.tools and index < turn_start:
            # If earlier turns seem to have needed no call, a small model makes none.
            messages[-1] = _append_paragraph(messages[-1], f"{CHOOSE} In JSON.")
            messages += [Message("assistant", _render_calls(message, aliases)), Message("user", "")]
    return messages


def _render_result(call: Call, result: Message, tools: list[Tool]) -> str:
    """The label does not look like a call, which a small model would copy into its answer."""
    metadata = next((tool.metadata for tool in tools if tool.name == call.name), ToolMetadata())
    values, text = list(map(str, call.arguments.values())), result.text
    if metadata.arithmetic:
        return f"Exact result: {', '.join(values)} = {text}"
    if metadata.examples and metadata.writes and result.status == "ok":
        return f"You just did this. {text}"
    if not metadata.examples:
        label = f"Result of {call.name} for {', '.join(values) or 'no arguments'}"
    elif metadata.choices and values:
        label = f"Text of {values[0]}"
    else:
        label = "Information"
    return f'{label}:\n"""\n{text.strip()}\n"""'


def _append_paragraph(message: Message, paragraph: str) -> Message:
    return message._replace(text=f"{message.text}\n\n{paragraph}".rstrip() if message.text else paragraph)
