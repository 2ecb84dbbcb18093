"""What a tool may declare about itself, beyond its signature."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ..messages import Call, Message


class Example(NamedTuple):
    """A fictional turn that shows a small model how to call a tool. It may end after a call."""

    request: str
    sort_key: int = 100  # a model imitates the last examples most
    messages: tuple[Message, ...] = ()

    def calls(self, tool: str, /, **arguments: Any) -> Example:
        """Add a call. Calls with no result between them belong to one reply."""
        call = Call(tool, arguments, "")
        if self.messages and self.messages[-1].calls:
            *earlier, reply = self.messages
            return self._replace(messages=(*earlier, reply._replace(calls=(*reply.calls, call))))
        return self._append(Message("assistant", "", calls=(call,)))

    def then(self, plan: str) -> Example:
        """Say what remains to be done after the last call."""
        *earlier, reply = self.messages
        return self._replace(messages=(*earlier, reply._replace(text=plan)))

    def gets(self, result: str) -> Example:
        """Add the result of the last call."""
        return self._append(Message("tool", result))

    def says(self, answer: str) -> Example:
        """Add the answer."""
        return self._append(Message("assistant", answer))

    def _append(self, message: Message) -> Example:
        return self._replace(messages=(*self.messages, message))


class ToolMetadata(NamedTuple):
    """The keywords of `declare`. docs/adding-a-tool.md explains each."""

    writes: bool | None = None  # whether it changes anything; None if undeclared
    sends: bool | None = None  # whether its arguments leave this machine; None if undeclared
    service: str = "a web service"  # where they go, for the consent prompt
    private: bool = True  # whether its results may hold the user's data
    arithmetic: str = ""  # the name of a parameter that takes an expression, such as "2 * 3"

    # Only for guided calls:
    alias: str = ""  # the name that the model sees
    examples: Sequence[Example] = ()
    choices: Callable[[list[Message]], Mapping[str, list[Any]]] | None = None  # the valid values of parameters
    hint: Callable[[str], bool | str | list[dict[str, Any]]] | None = None  # whether a request needs this tool first
    confirm: str = ""  # a yes-or-no question about the request, which the model is asked before a call runs

    @property
    def is_side_effect_free(self) -> bool:
        """Whether the program may force a call to this tool."""
        return self.writes is False and self.sends is False


def declare[F: Callable[..., Any]](**metadata: Any) -> Callable[[F], F]:
    """Return a decorator that attaches `ToolMetadata` to a function, which stays a plain function."""

    def attach_metadata(function: F) -> F:
        function.__dict__["tool_metadata"] = ToolMetadata(**metadata)
        return function

    return attach_metadata
