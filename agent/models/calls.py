"""Parse a tool call in any of the formats that servers send."""

import json
import math
from typing import Any

from ..messages import Call, generate_call_id


def _parse_finite_float(number: str) -> float | str:
    return float(number) if math.isfinite(float(number)) else number  # servers reject NaN in a history


DECODER = json.JSONDecoder(strict=False, parse_float=_parse_finite_float, parse_constant=str)


def parse_call(function: dict[str, Any], call_id: Any = None) -> Call:
    """Return a call from `function`, whose arguments may be an object, JSON text, doubly encoded, empty or invalid."""
    raw_arguments = arguments = function.get("arguments", function.get("parameters"))
    while isinstance(arguments, str):
        try:
            arguments = DECODER.decode(arguments.strip() or "{}")
        except ValueError, RecursionError:
            break
    call = Call(str(function.get("name") or ""), {}, str(call_id or generate_call_id()))
    if arguments is None or arguments == []:
        return call
    return (
        call._replace(arguments=arguments)
        if isinstance(arguments, dict)
        else call._replace(invalid_arguments=str(raw_arguments))
    )
