"""The columns of the trace: the step, the actor, the action, and a metric on the right."""

import textwrap

from .terminal import Terminal, escape_controls

MARGIN_WIDTH = 8
ACTOR_WIDTH = 14
NARROW_WIDTH = 70  # columns; below this, a step's name gets a line to itself
NBSP = "\N{NO-BREAK SPACE}"  # keeps two words of a sentence on one line


class Layout:
    """Prints the trace within the width of a terminal."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.step = ""  # goes in the margin of the next entry

    def print_entry(
        self, actor: str, text: str, style: str = "", max_lines: int | None = None, metric: str = ""
    ) -> str:
        """Print one action, with `text` wrapped to at most `max_lines`. Return the text that was printed."""
        margin, colorize = MARGIN_WIDTH, self.terminal.colorize
        if self.terminal.width < NARROW_WIDTH:
            margin = 1
            if self.step:
                self.terminal.write_symbols(colorize(self.step, "bold") + "\n")
                self.step = ""
            if metric and not max_lines:
                text = f"{text} ({metric})"
            metric = ""
        available_width = self.terminal.width - 1 - margin - ACTOR_WIDTH
        metric_width = len(metric) + 1 if metric else 0
        lines = _wrap_text(text, available_width - metric_width, max_lines)
        for line in lines:
            end = colorize(metric.rjust(available_width - len(line)), "dim") if metric else ""
            middle = f"{actor:{ACTOR_WIDTH}}{line}".rstrip()
            self.terminal.write_symbols(f"{colorize(self.step.ljust(margin), 'bold')}{colorize(middle, style)}{end}\n")
            self.step = actor = metric = ""
        return "\n".join(lines)

    def print_paragraph(self, text: str, label: str = "", style: str = "") -> None:
        """Print `text` across all columns."""
        margin, colorize = MARGIN_WIDTH if label else 0, self.terminal.colorize
        for line in _wrap_text(text, self.terminal.width - 1 - margin):
            spaced = line.replace(NBSP, " ")
            self.terminal.write_symbols(f"{colorize(label.ljust(margin), 'bold')}{colorize(spaced, style)}\n")
            label = ""


def _wrap_text(text: str, width: int, max_lines: int | None = None) -> list[str]:
    wrapper = textwrap.TextWrapper(width, break_on_hyphens=False)
    escaped = escape_controls(text[: 2 * max_lines * width] if max_lines else text)
    lines = [part for line in escaped.split("\n") for part in wrapper.wrap(line) or [""]]
    if max_lines and len(lines) > max_lines:
        lines[max_lines - 1 :] = [" ".join(lines[max_lines - 1 :])[: width - 1] + "…"]
    return lines
