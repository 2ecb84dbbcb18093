"""The options, and their help."""

import argparse
from typing import NoReturn

from .. import __version__
from ..api import TOOLS
from ..settings import DEFAULT_MODELS, home
from .errors import UsageError

USAGE = "agent [options] PROMPT..."


class Parser(argparse.ArgumentParser):
    """Raises `UsageError` where argparse would exit."""

    def error(self, message: str) -> NoReturn:
        """Raise `UsageError`."""
        if message.startswith("unrecognized"):
            message += '. If that is part of your prompt, put the prompt in quotes: agent "..."'
        raise UsageError(f"{message}. See agent --help.")


def build_parser() -> Parser:
    """Return the parser of the `agent` command."""
    epilog = f"tools: {', '.join(tool.__name__ for tool in TOOLS)}\nhome (.env, notes.json): {home()}"
    parser = Parser(
        prog="agent",
        usage=USAGE,
        description="Ask a model that can use tools. The answer goes to stdout and the trace to stderr.\n"
        "Piped input joins the prompt.",
        epilog=epilog.replace("%", "%%"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("prompt", nargs="*", metavar="PROMPT", help="the request; its words are joined")
    add("--provider", metavar="ollama|openai", help="default: ollama, unless .env names an OpenAI key or URL")
    add("-m", "--model", metavar="NAME", help=f"default: {' or '.join(DEFAULT_MODELS.values())}")
    add("--protocol", metavar="auto|native|guided", help="how the model asks for tools (default: auto)")
    add("--tools", metavar="a,b.py|none", help="built-in tools, and files of your own functions (default: all six)")
    add("--max-steps", metavar="N", help="most model replies for one prompt (default: 6)")
    add("-s", "--system", metavar="TEXT", help="your own system prompt")
    add("--temperature", metavar="T", help="default: 0 on Ollama and local servers")
    add("--think", metavar="on|off", help="default: off for guided calls, or else the server's choice")
    add("--timeout", metavar="SECONDS", help="longest wait for one reply (default: 300)")
    add("--context", metavar="TOKENS", help="Ollama's context size (default: 8192)")
    add("--allow-send", action="store_true", default=None, help="send private text to web services without asking")
    add("-x", "--extract", action="store_true", help="print only the first fenced code block of the answer")
    add("-q", dest="verbose", action="store_const", const=0, help="print only the answer, warnings, writes and errors")
    add("-v", dest="verbose", action="store_const", const=2, help="also show what is sent and received")
    add("--json", action="store_true", help="print the events as JSON Lines on stdout")
    add("--chat", action="store_true", help="a conversation with memory, until exit or end of input")
    add("--version", action="version", version=f"agent {__version__}")
    return parser
