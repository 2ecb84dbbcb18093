"""Git is run only in this project's own checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from .conftest import ROOT


def run_git(repository, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    return subprocess.check_output(["git", "-C", repository, *identity, *arguments], text=True)


def create_repository(path):
    path.mkdir(exist_ok=True)
    (path / "notes.json").write_text("[]")
    run_git(path, "init", "-q")
    run_git(path, "add", "-A")
    run_git(path, "commit", "-qm", "first")
    return path


def copy_project(path):
    for name in ("agent", "scripts"):
        shutil.copytree(ROOT / name, path / name)
    for name in ("pyproject.toml", ".gitignore"):
        shutil.copy(ROOT / name, path)
    return path


def save_note(project, home, **variables):
    environment = os.environ | {"PYTHONPATH": str(project), "AGENT_HOME": str(home)} | variables
    subprocess.run([sys.executable, "-c", "import agent; agent.tools.save_note('x')"], env=environment, check=True)


def read_git_state(repository):
    return {path: path.read_bytes() for path in (repository / ".git").rglob("*") if path.is_file()}


def test_own_checkout_neither_shows_nor_reverts_a_note(tmp_path):
    checkout, other = create_repository(copy_project(tmp_path / "checkout")), create_repository(tmp_path / "other")
    other_state = read_git_state(other)
    save_note(checkout, checkout, GIT_DIR=str(other / ".git"), GIT_INDEX_FILE=str(other / ".git/index"))
    assert read_git_state(other) == other_state
    assert run_git(checkout, "diff") + run_git(checkout, "status", "--short") == ""
    for command in (["reset", "--hard"], ["stash", "-u"], ["clean", "-fd"], ["checkout", "."]):
        run_git(checkout, *command)
        assert json.loads((checkout / "notes.json").read_text())[0]["text"] == "x"


@pytest.mark.parametrize("home_name", [".", "untracked", "vendored"])
def test_users_repository_is_untouched(tmp_path, home_name):
    project = copy_project(tmp_path / "repository" / "vendored")
    repository = create_repository(tmp_path / "repository")
    state = read_git_state(repository)
    save_note(project, repository / home_name)
    assert (repository / home_name / "notes.json").exists() and read_git_state(repository) == state
