"""Check the arguments that a model wrote against a JSON schema, and coerce them where nothing is lost."""

import contextlib
import json
import math
from typing import Any

from ..messages import Call
from ..util.text import truncate_line

type Schema = dict[str, Any]
JSON_TYPES: dict[Any, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}


class InvalidCallError(Exception):
    """The call cannot be run. The message tells the model how to correct it."""


def validate_arguments(call: Call, parameters: Schema) -> dict[str, Any]:
    """Return the arguments of `call`, coerced to the schema `parameters`."""
    if call.invalid_arguments:
        arguments = truncate_line(call.invalid_arguments, 200)
        raise InvalidCallError(f"the arguments are not a valid JSON object: {arguments}. Call again.")
    return _coerce_object(call.name, call.arguments, parameters)


def coerce_value(name: str, value: Any, schema: Schema) -> Any:
    """Return `value` as the type that `schema` expects, or raise `InvalidCallError`."""
    expected = schema.get("type")
    choices = [schema | {"type": item} for item in expected] if isinstance(expected, list) else schema.get("anyOf")
    if choices:
        candidates = [coerce_value(name, value, choice) for choice in choices if _is_valid(value, choice)]
        if not candidates:
            expected = " or ".join(str(choice.get("enum") or choice.get("type")) for choice in choices)
            raise InvalidCallError(f"{name!r} must be of type {expected}, not {truncate_line(json.dumps(value), 80)}")
        return value if value in candidates else candidates[0]
    if expected in JSON_TYPES.values():
        value = _coerce_type(value, expected)
        is_number = type(value) is int or (type(value) is float and math.isfinite(value))
        if not (is_number if expected == "number" else JSON_TYPES.get(type(value)) == expected):
            raise InvalidCallError(f"{name!r} must be of type {expected}, not {truncate_line(json.dumps(value), 80)}")
    if "enum" in schema and value not in schema["enum"]:
        raise InvalidCallError(f"{name!r} must be one of {json.dumps(schema['enum'])}")
    if expected == "array":
        return [coerce_value(name, item, schema.get("items", {})) for item in value]
    return _coerce_object(name, value, schema) if expected == "object" and schema.get("required") else value


def _coerce_object(name: str, fields: dict[str, Any], schema: Schema) -> dict[str, Any]:
    properties, required = schema.get("properties", {}), schema.get("required", [])
    given = {key: value for key, value in fields.items() if not _is_omitted(value, properties.get(key, {}))}
    given |= {
        key: None for key in required if key not in given and _is_valid(None, properties.get(key) or {"enum": []})
    }
    if not schema.get("additionalProperties") and (unknown := [key for key in given if key not in properties]):
        raise InvalidCallError(f"{name} takes {', '.join(map(repr, properties)) or 'no arguments'}, not {unknown[0]!r}")
    given |= {key: None for key in required if key in fields and key not in given and not properties.get(key)}
    if missing := [key for key in required if key not in given]:
        raise InvalidCallError(f"{name} needs a value for {', '.join(map(repr, missing))}")
    return {key: coerce_value(key, value, properties.get(key, {})) for key, value in given.items()}


def _is_omitted(value: Any, schema: Schema) -> bool:
    """Models write null for an omitted argument, or an empty string whatever its type."""
    return value is None or (value == "" and not _is_valid(value, schema))


def _is_valid(value: Any, schema: Schema) -> bool:
    with contextlib.suppress(InvalidCallError):
        coerce_value("", value, schema)
        return True
    return False


def _coerce_type(value: Any, expected: Any) -> Any:
    if expected == "null":
        return None if value == "" else value
    if expected == "string":
        return str(value) if type(value) in (int, float) else value
    if isinstance(value, str):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value.lower() if expected == "boolean" else value.removeprefix("+"))
    is_integral = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if expected == "integer" and is_integral else value
