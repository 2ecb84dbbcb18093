"""How to start each loop on a task: ours through its command line, and the peers in their own environments."""

import json
import os
import subprocess
import sys
from pathlib import Path

from agent.models.client import encode_tool
from agent.schema import as_tool
from agent.tools import TOOLS

ROOT = Path(__file__).resolve().parents[2]
PEERS_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agent" / "peers"
PEERS = {
    "llm": ["llm==0.38", "llm-ollama==0.19.1"],
    "pydantic-ai": ["pydantic-ai-slim[cli,openai]==2.85.0"],
    "beeai": ["beeai-framework==0.1.87"],
    "forge": ["forge-guardrails==0.10.0"],
}
PEER_INTERPRETERS = {"beeai": "python3.14"}  # the newest that it supports
PEER_VARIABLES = {
    "PYTHONPATH": str(ROOT),
    "LLM_USER_PATH": str(PEERS_DIRECTORY / "llm-home"),
    # Without these two, a peer may download a price list or check for updates at start-up.
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
}
PROTOCOLS = ("auto", "native", "guided")


def install_peer(peer):
    """Return the interpreter of the virtual environment of `peer`, creating it if necessary."""
    directory = PEERS_DIRECTORY / peer
    python, stamp = directory / ("Scripts" if os.name == "nt" else "bin") / "python", directory / "installed"
    if not stamp.exists() or stamp.read_text() != str(PEERS[peer]):
        print(f"Installing {peer} into {directory}", file=sys.stderr)
        subprocess.run([PEER_INTERPRETERS.get(peer, sys.executable), "-m", "venv", directory], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEERS[peer], "requests", "python-dotenv"], check=True)
        stamp.write_text(str(PEERS[peer]))
    return python


def build_invocation(loop, task, model):
    """Return the command, its stdin and its environment variables. `loop` may be the path of another checkout."""
    prompts = [*task.earlier_prompts, task.prompt]
    if loop in PEERS:
        tools = [encode_tool(as_tool(tool))["function"] for tool in TOOLS]
        specification = {
            "model": model,
            "prompts": prompts,
            "system": task.system,
            "tools": tools,
            "python": sys.executable,
        }
        command = [install_peer(loop), Path(__file__).with_name("peers.py"), loop, json.dumps(specification)]
        return command, task.stdin, PEER_VARIABLES
    protocol, checkout = (loop, ROOT) if loop in PROTOCOLS else ("auto", Path(loop).resolve())
    variables = {"PYTHONPATH": str(checkout), "AGENT_PROTOCOL": protocol, "AGENT_ALLOW_SEND": "1"}
    command = [sys.executable, "-P", "-m", "agent", "--json", *(["--system", task.system] if task.system else [])]
    if task.earlier_prompts:
        return [*command, "--chat"], "\n".join(prompts), variables
    return [*command, task.prompt], task.stdin, variables
