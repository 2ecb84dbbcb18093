"""The JSON schemas that a guided reply must match. A server compiles them to a grammar."""

import json
import re
from typing import Any

from ..messages import Message
from ..schema import Schema, Tool
from .offers import Offer
from .prompt import ANSWER

MAX_FIRST_CALLS = 8
MAX_LATER_CALLS = 2
SHORT_STRING = {"type": "string", "maxLength": 200}  # without a limit, a confused model writes for minutes
ANY_VALUE = {"anyOf": [{"type": name} for name in ("string", "number", "boolean", "null", "array", "object")]}
# Other keywords, such as `pattern`, crash or fail in some servers' grammar compilers.
PORTABLE_KEYWORDS = ("type", "enum", "const", "$ref", "required", "minItems", "maxItems")


def build_calls_schema(
    offers: list[Offer], aliases: dict[str, str], may_answer: bool, max_calls: int, copies_values: bool
) -> Schema:
    """Return the schema of {"calls": [{ALIAS: ARGUMENTS}, ...], "then": PLAN}."""
    calls, definitions = [], {}
    for tool, choices in offers:
        parameters = _prefix_references(tool)
        for name, definition in (parameters.get("definitions", {}) | parameters.get("$defs", {})).items():
            definitions[f"{tool.name}-{name}"] = _make_portable(definition)
        properties = {name: _make_portable(field) for name, field in parameters.get("properties", {}).items()}
        properties |= {name: {"enum": values} for name, values in choices.items()}
        if tool.metadata.arithmetic:
            properties[tool.metadata.arithmetic] = SHORT_STRING
        calls.append(_build_object({aliases[tool.name]: _build_object(properties, _list_required(tool))}))
    if may_answer:
        calls.append(_build_object({ANSWER: _build_object({})}))
    array = {"type": "array", "items": {"anyOf": calls}, "minItems": 1, "maxItems": max_calls}
    # Some servers sort the keys, so their alphabetical order is the order in which the model should write them.
    required = {"already_found": SHORT_STRING, "calls": array} if copies_values else {"calls": array}
    schema = _build_object(required | {"then": SHORT_STRING}, list(required))
    return schema | {"$defs": definitions} if definitions else schema


def count_allowed_calls(offers: list[Offer], history: list[Message], may_answer: bool) -> int:
    """Return the most calls in one reply. A small model pads the list with variants of its first call."""
    if not may_answer or (history[-1].material and all(offer.tool.metadata.confirm for offer in offers)):
        return max([1, *(len(values) for offer in offers for values in offer.choices.values())])
    return MAX_FIRST_CALLS if history[-1].role == "user" else MAX_LATER_CALLS


def _build_object(properties: Schema, required: list[str] | None = None) -> Schema:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _make_portable(schema: Any) -> Schema:
    """To a grammar compiler an empty schema means any object, so spell out "any value"."""
    schema = schema if isinstance(schema, dict) else {}
    portable = {keyword: schema[keyword] for keyword in PORTABLE_KEYWORDS if keyword in schema}
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return {"anyOf": list(map(_make_portable, choices))}
    if "properties" in schema:
        portable["properties"] = {name: _make_portable(field) for name, field in schema["properties"].items()}
    if schema.get("additionalProperties"):
        portable["additionalProperties"] = _make_portable(schema["additionalProperties"])
    if schema.get("type") == "array":
        portable["items"] = _make_portable(schema.get("items"))
    return portable or ANY_VALUE


def _prefix_references(tool: Tool) -> Any:
    """The definitions of all tools share one root, so each is prefixed with its tool's name."""
    return json.loads(re.sub(r'"#/(\$defs|definitions)/', f'"#/$defs/{tool.name}-', json.dumps(tool.parameters)))


def _list_required(tool: Tool) -> list[str]:
    """A small model omits optional arguments, so one that every example gives is required too."""
    messages = [message for example in tool.metadata.examples for message in example.messages]
    calls = [call for message in messages for call in message.calls if call.name == tool.name]
    usual = [name for name in tool.parameters.get("properties", {}) if all(name in call.arguments for call in calls)]
    return list(dict.fromkeys(tool.parameters.get("required", []) + (usual if calls else [])))
