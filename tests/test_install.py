"""The package works away from the checkout."""

import os
import subprocess
import sys

import pytest

from .conftest import ROOT
from .scripted import build_call

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_package_runs_outside_the_checkout(start_model_server, tmp_path, monkeypatch, source):
    monkeypatch.delenv("PYTHONPATH")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    programs, package = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin"), f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([programs / "pip", "install", "-q", package], check=True)

    monkeypatch.delenv("AGENT_HOME")
    monkeypatch.setenv("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME", str(tmp_path / "config"))
    for command in ([programs / "agent"], [programs / "python", "-m", "agent"]):
        start_model_server(build_call("save_note", text="figs"), "Saved.")
        assert subprocess.check_output([*command, "go"], input="", text=True) == "Saved.\n"
    assert (tmp_path / "config" / "agent" / "notes.json").read_text().count("figs") == 2
    start_model_server("ok")
    assert "[9/9]" in subprocess.check_output([programs / "python", "-m", "agent.examples.tour"], text=True)
