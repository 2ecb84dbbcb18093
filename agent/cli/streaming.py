"""Print the model's text as it arrives."""

from .terminal import Terminal, escape_controls


class StreamedReply:
    """The part of a reply that the terminal shows so far."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.parts: list[str] = []
        self.pending_whitespace = ""  # held back, as the answer may end here, and "\r\n" may come in two halves

    def append(self, words: str) -> None:
        """Print the next piece of the reply."""
        text = self.pending_whitespace + words if self.parts else (self.pending_whitespace + words).lstrip("\n")
        visible = text.rstrip()
        self.pending_whitespace = text[len(visible) :]
        if visible:
            self.terminal.write(("" if self.parts else "\n") + escape_controls(visible))
            self.parts.append(visible)

    def finish(self, answer: str = "") -> bool:
        """Print the rest of `answer`, and return whether the terminal now shows all of it."""
        printed = "".join(self.parts)
        is_prefix = answer.startswith(printed)
        rest = answer[len(printed) :] if is_prefix else ""
        self.terminal.write(escape_controls(rest) + "\n\n")
        self.parts, self.pending_whitespace = [], ""
        return bool(answer) and (is_prefix or printed.endswith(answer))
