"""The import graph has no cycle, and the loop runs without the rest of the package."""

import ast
import graphlib
import importlib.util
import re
import subprocess
import sys

from agent import tools

from .conftest import ROOT
from .scripted import build_call

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "agent").rglob("*.py")
}


def find_imports(path):
    package = ".".join(path.parent.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{source}.{alias.name}"
                yield submodule if submodule in MODULES else source


def run_and_list_modules(code):
    return subprocess.check_output([sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)"], text=True)


def test_import_graph_has_no_cycle():
    # The root package only re-exports names, lazily.
    graph = {name: set(find_imports(path)) & MODULES.keys() for name, path in MODULES.items() if name != "agent"}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("agent.dispatch") < order.index("agent.loop") < order.index("agent.api")


def test_request_path_names_no_built_in_tool():
    paths = [
        path for name, path in MODULES.items() if name.startswith(("agent.request", "agent.guided", "agent.checks"))
    ]
    source = " ".join(path.read_text(encoding="utf-8") for path in paths)
    assert [tool.__name__ for tool in tools.TOOLS if tool.__name__ in source] == []


def test_loop_runs_without_pipeline_or_settings(start_model_server):
    server = start_model_server(
        build_call("calculator", expression="6 * 7"), lambda body: f"It is {body['messages'][-1]['content']}."
    )
    output = run_and_list_modules(f"""
from agent import loop, tools
from agent.messages import Message
from agent.models.ollama import Ollama
from agent.schema import as_tool
history = [Message("system", "Be brief."), Message("user", "six sevens?")]
*_, stop = loop.run(Ollama({server.url!r}, "qwen2.5:3b"), [as_tool(tools.calculator)], history)
print(stop.answer)
""")
    assert output.startswith("It is 42.") and "agent.loop" in output
    assert re.findall(r"agent\.(?:request|guided|cli|api|settings)|dotenv", output) == []


def test_python_api_does_not_import_the_command_line():
    output = run_and_list_modules("from agent import Agent")
    assert "agent.api" in output and "agent.cli" not in output
