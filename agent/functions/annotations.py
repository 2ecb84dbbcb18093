"""A type annotation as a JSON schema, and a JSON value as an instance of that type."""

import collections.abc
import contextlib
import dataclasses
import datetime
import enum
import inspect
import pathlib
import typing
from typing import Annotated, Any, Literal

from .validation import JSON_TYPES, InvalidCallError, Schema, coerce_value

DATE_FORMATS = {datetime.date: "YYYY-MM-DD", datetime.datetime: "YYYY-MM-DDTHH:MM", datetime.time: "HH:MM"}
STRING_MODULES = ("decimal", "fractions", "uuid", "ipaddress", "zoneinfo")  # their classes are built from a string


def build_schema(hint: Any, parents: tuple[Any, ...] = ()) -> Schema:
    """Return the JSON schema for the annotation `hint`, or raise TypeError. `parents` ends a recursive type."""
    hint, origin, members = _resolve_hint(hint)
    if hint in (Any, object) or hint in parents:
        return {}
    parents = (*parents, hint)
    if origin is Annotated:
        # A string, or an object with a description, such as pydantic's Field.
        notes = [note if isinstance(note, str) else getattr(note, "description", None) for note in members[1:]]
        description = " ".join(filter(None, notes))
        return build_schema(members[0], parents) | ({"description": description} if description else {})
    if origin is typing.Union:
        return {"anyOf": [build_schema(member, parents) for member in members]}
    if origin is Literal or _is_subclass(origin, enum.Enum):
        values = [getattr(member, "value", member) for member in members or origin]
        return (build_schema(type(values[0])) if len(set(map(type, values))) == 1 else {}) | {"enum": values}
    if origin in DATE_FORMATS:
        return {"type": "string", "description": f"as {DATE_FORMATS[origin]}"}
    if origin is datetime.timedelta:
        return {"type": "number", "description": "in seconds"}
    if _is_built_from_string(origin):
        return {"type": "string"}
    if record := _get_record_fields(origin):
        properties = {name: build_schema(field, parents) for name, field in record[0].items()}
        return {"type": "object", "properties": properties, "required": record[1]}
    if _is_subclass(origin, collections.abc.Mapping):
        schemas = [build_schema(member, parents) for member in members]  # the keys are checked too
        return {"type": "object"} | ({"additionalProperties": schemas[1]} if len(schemas) > 1 and schemas[1] else {})
    if origin is tuple and members and ... not in members:
        items = build_schema(typing.Union[members], parents)  # noqa: UP007
        return {"type": "array", "items": items, "minItems": len(members), "maxItems": len(members)}
    if _is_collection(origin):
        return {"type": "array", "items": build_schema(members[0] if members else Any, parents)}
    if origin not in JSON_TYPES:
        raise TypeError(f"a model cannot pass a {hint}. Use a JSON type, a date, an Enum or a dataclass")
    return {"type": JSON_TYPES[origin]}


def convert_value(value: Any, hint: Any, name: str) -> Any:
    """Return the JSON `value` of the parameter `name` as an instance of `hint`, or raise an error."""
    hint, origin, members = _resolve_hint(hint)
    if origin is Annotated:
        return convert_value(value, members[0], name)
    if origin is typing.Union:
        # A member of the value's own JSON type comes first, so that "3" stays a string for int | str.
        for member in sorted(members, key=lambda member: build_schema(member).get("type") != JSON_TYPES[type(value)]):
            with contextlib.suppress(InvalidCallError, ValueError, TypeError, ArithmeticError):
                return convert_value(value, member, name)
        raise InvalidCallError(f"{name!r} must be of type {hint}")
    value = coerce_value(name, value, build_schema(hint))
    if origin is Literal:
        return next(member for member in members if getattr(member, "value", member) == value)
    if origin in DATE_FORMATS:
        return origin.fromisoformat(value)
    if origin is datetime.timedelta:
        return origin(seconds=value)
    if _is_subclass(origin, enum.Enum) or _is_built_from_string(origin):
        return origin(value)
    if record := _get_record_fields(origin):
        return origin(**{key: convert_value(item, record[0][key], key) for key, item in value.items()})
    if _is_subclass(origin, collections.abc.Mapping):
        key_hint, item_hint, *_ = (*members, Any, Any)
        items = {
            convert_value(key, key_hint, name): convert_value(item, item_hint, name) for key, item in value.items()
        }
        return items if inspect.isabstract(origin) or origin is collections.defaultdict else origin(items)
    if _is_collection(origin):
        hints = members if len(members) > 1 and ... not in members else (*members, Any)[:1] * len(value)
        constructor = (
            origin if not inspect.isabstract(origin) else set if issubclass(origin, collections.abc.Set) else list
        )
        return constructor(convert_value(item, item_hint, name) for item, item_hint in zip(value, hints, strict=True))
    return value


def _resolve_hint(hint: Any) -> tuple[Any, Any, tuple[Any, ...]]:
    """Look through aliases and qualifiers. Return the hint, its origin and its arguments."""
    origin, members = typing.get_origin(hint) or hint, typing.get_args(hint)
    if isinstance(origin, typing.TypeAliasType):
        return _resolve_hint(origin.__value__[members] if members else origin.__value__)
    if isinstance(origin, typing.NewType):
        return _resolve_hint(origin.__supertype__)
    if isinstance(origin, typing.TypeVar):
        return _resolve_hint(origin.__bound__ or Any)
    if origin in (typing.Required, typing.NotRequired, typing.ReadOnly, typing.Final):
        return _resolve_hint(members[0])
    return hint, type(None) if origin is None else origin, members


def _get_record_fields(origin: Any) -> tuple[dict[str, Any], list[str]] | None:
    """For a TypedDict, dataclass or NamedTuple, return the hint of each field and the names of the required ones."""
    if typing.is_typeddict(origin):
        return typing.get_type_hints(origin, include_extras=True), sorted(origin.__required_keys__)
    if not (dataclasses.is_dataclass(origin) or hasattr(origin, "_fields")):
        return None
    hints, parameters = typing.get_type_hints(origin, include_extras=True), inspect.signature(origin).parameters
    required = [name for name, parameter in parameters.items() if parameter.default is parameter.empty]
    return {name: hints.get(name, Any) for name in parameters}, required


def _is_subclass(origin: Any, classes: Any) -> bool:
    return isinstance(origin, type) and issubclass(origin, classes)


def _is_built_from_string(origin: Any) -> bool:
    return _is_subclass(origin, (str, pathlib.PurePath)) or getattr(origin, "__module__", "") in STRING_MODULES


def _is_collection(origin: Any) -> bool:
    is_abstract = getattr(origin, "__module__", "") == "collections.abc" and issubclass(
        origin, collections.abc.Iterable
    )
    return origin in (list, set, frozenset, tuple, collections.deque) or is_abstract
