"""For --tools: built-in tools by name, and the functions in a file that the user names."""

import inspect
import os
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..api import TOOLS, as_tool
from .errors import UsageError
from .terminal import redirect_stdout

type Function = Callable[..., Any]


def load_tools(option: str | None) -> list[Function]:
    """Return the functions that the value of --tools selects."""
    items = [item.strip() for item in (option or "").split(",")]
    files = list(dict.fromkeys(item for item in items if item.endswith(".py")))
    names = {name for item in items if item not in files for name in item.split()}
    built_in = {tool.__name__: tool for tool in TOOLS}
    if not files and not names:
        return list(TOOLS)
    if not files and names == {"none"}:
        return []
    if unknown := names - built_in.keys():
        raise UsageError(f"there is no tool {min(unknown)!r}. Choose from {', '.join(built_in)}; a .py file; or none.")

    selected: list[Function] = [tool for name, tool in built_in.items() if name in names]
    sources = dict.fromkeys(names, "the built-in tools")
    for file in files:
        for source, function in _load_functions(file):
            name = function.__name__
            if name in sources:
                raise UsageError(f"{source}: the name {name} is also in {sources[name]}. Rename it, or leave one out.")
            sources[name] = source
            selected.append(function)
    return selected


def _load_functions(file: str) -> Iterator[tuple[str, Function]]:
    """Yield the public functions that `file` itself defines, each with its file name and line."""
    module = _import_file(file)
    public = [value for name, value in vars(module).items() if not name.startswith("_") and inspect.isroutine(value)]
    functions = [value for value in dict.fromkeys(public) if getattr(value, "__module__", "") == module.__name__]
    if not functions:
        raise UsageError(f"{file} defines no public function. Write each tool as a def whose name has no _ in front.")
    for function in functions:
        code = getattr(inspect.unwrap(function), "__code__", None)
        source = f"{file}, line {code.co_firstlineno}" if code else file
        try:
            as_tool(function)
        except (TypeError, ValueError) as error:
            raise UsageError(f"{source}: {error} If it is not meant as a tool, start its name with _.") from None
        yield source, function


def _import_file(file: str) -> types.ModuleType:
    path = Path(os.path.abspath(os.path.expanduser(file)))
    try:
        source = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}. Check the path that --tools names.") from None
    # A name of its own, so that a file called json.py shadows nothing.
    module = types.ModuleType(f"agent_tools_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # it may import modules in its directory
    try:
        with redirect_stdout():
            exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        raise UsageError(f"{file}, line {line}: {type(error).__name__}: {error}") from None
    return module
