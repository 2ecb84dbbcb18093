"""The implementation of the six tools."""

import functools
from collections.abc import Callable


class ToolError(Exception):
    """A failure whose message tells the model the cause and the fix."""


def return_errors_as_text[**P](function: Callable[P, str]) -> Callable[P, str]:
    """Make `function` return "Error: ..." where it would raise a `ToolError`."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> str:
        try:
            return function(*args, **kwargs)
        except ToolError as error:
            return f"Error: {error}"

    return wrapper
