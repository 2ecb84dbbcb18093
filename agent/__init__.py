"""A minimal AI agent. The whole idea is in loop.py."""

# Lazy, so that importing the loop loads nothing else.
lazy from . import events as events
lazy from . import tools as tools
lazy from .api import Agent, NoAnswer
lazy from .cli.errors import exit_code
lazy from .cli.trace import Trace
lazy from .events import Stop
lazy from .functions.metadata import Example, declare
lazy from .schema import Tool
lazy from .settings import SettingsError, home

__version__ = "0.2.2"
__all__ = ["Agent", "Example", "NoAnswer", "SettingsError", "Stop", "Tool", "Trace", "declare", "exit_code", "home"]
