"""A function's signature and docstring become the JSON schema that a model reads."""

import annotationlib
import functools
import inspect
import re
import types
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

from .functions.annotations import build_schema, convert_value
from .functions.metadata import ToolMetadata
from .functions.validation import Schema as Schema


class Tool(NamedTuple):
    """A function and its description. Build one yourself to supply your own JSON schema as `parameters`."""

    name: str
    description: str
    parameters: Schema
    function: Callable[..., Any]

    @property
    def metadata(self) -> ToolMetadata:
        """What `declare` attached to the function."""
        return getattr(self.function, "tool_metadata", ToolMetadata())


def as_tool(function: Tool | Callable[..., Any]) -> Tool:
    """Return `function` as a `Tool`. Raise TypeError or ValueError if a model could not call it."""
    tool = function if isinstance(function, Tool) else _describe_function(function)
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", tool.name):
        raise ValueError(f"{tool.name!r} cannot name a tool. Use up to 64 letters, digits, _ and -.")
    return tool


def _describe_function(function: Callable[..., Any]) -> Tool:
    if not inspect.isroutine(function):
        raise TypeError(f"{getattr(function, '__name__', function)!r} is not a plain function. Give a def or a Tool.")
    description, _, argument_docs = (inspect.getdoc(function) or "").partition("Args:\n")
    # FORWARDREF tolerates a return type that only a type checker imports.
    signature = inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)
    schema: Schema = {"type": "object", "properties": {}, "required": []}
    hints = {}
    for name, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        try:
            hints[name] = _resolve_annotation(parameter, function)
            field = build_schema(hints[name])
        except (TypeError, NameError) as error:
            raise TypeError(f"The parameter {name} of {function.__name__} is unusable: {error}.") from None
        if parameter.default is parameter.empty:
            schema["required"].append(name)
        else:
            field = _remove_null(field)  # null counts as omitted
        if match := re.search(rf"^( *){name}(?: \(.*?\))?: (.+(?:\n\1 +.+)*)", argument_docs, re.MULTILINE):
            field["description"] = " ".join(filter(None, [*match[2].split(), field.get("description")]))
        schema["properties"][name] = field
    positional = [item for item in signature.parameters.values() if item.kind == item.POSITIONAL_ONLY]

    @functools.wraps(function)
    def call_with_converted_arguments(**arguments: Any) -> Any:
        values = {name: convert_value(value, hints[name], name) for name, value in arguments.items()}
        return function(*[values.pop(item.name, item.default) for item in positional], **values)

    return Tool(function.__name__, " ".join(description.split()), schema, call_with_converted_arguments)


def _resolve_annotation(parameter: inspect.Parameter, function: Callable[..., Any]) -> Any:
    holder = types.SimpleNamespace(__annotations__={"hint": parameter.annotation})
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    hint = typing.get_type_hints(holder, namespace, include_extras=True)["hint"]
    return Any if hint is parameter.empty else hint


def _remove_null(schema: Schema) -> Schema:
    choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return choices[0] | rest if len(choices) == 1 else schema
