import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

from agent.tools import read_notes, save_note

from .scripted import build_call

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links, modes and signals")


@pytest.fixture
def path(home):
    return home / "notes.json"


def read_texts(path):
    return [note["text"] for note in json.loads(path.read_bytes())]


def write_many_notes(path, number):
    path.write_text(json.dumps([{"text": f"note number {n}.", "at": "2026-01-01T00:00:00"} for n in range(number)]))


def start_saving_process(loop):
    code = f"from agent.tools import save_note\nfor n in {loop}: print(save_note(str(n)), flush=True)"
    return subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE)


@pytest.mark.parametrize("text", ["milk", 'a "b"\\\n🎉 é', "\ud83d", "ééé ½½½ ÿþ"])
def test_note_is_stored_exactly(path, text):
    assert read_notes() == "There are no saved notes."
    save_note(text)
    [note] = json.loads(path.read_bytes())
    assert note["text"] == text
    assert datetime.fromisoformat(note["at"]).tzinfo
    assert read_notes().endswith(f":\n- {text} (saved today, {date.today()})")


def test_empty_note_is_rejected(path):
    assert save_note("  ").startswith("Error:")
    assert not path.exists()


def test_missing_home_is_created(home, monkeypatch):
    monkeypatch.setenv("AGENT_HOME", str(home / "a" / "b"))
    save_note("x")
    assert read_texts(home / "a" / "b" / "notes.json") == ["x"]


def test_failed_write_is_reported(home, monkeypatch):
    (home / "file").touch()
    monkeypatch.setenv("AGENT_HOME", str(home / "file"))
    assert save_note("x").startswith("Error: nothing was saved")


def test_concurrent_processes_lose_no_note(path):
    for process in [start_saving_process(f"range({10 * k}, {10 * k + 10})") for k in range(8)]:
        process.communicate()
    assert sorted(map(int, read_texts(path))) == list(range(80))


def test_killed_process_leaves_file_valid_and_unlocked(path):
    write_many_notes(path, 10_000)
    for delay in (0.003, 0.011, 0.019, 0.027):
        before = read_texts(path)
        with start_saving_process("range(10**6)") as process:
            process.stdout.readline()
            time.sleep(delay)
            process.kill()
        assert read_texts(path)[: len(before) + 1] == [*before, "0"]


@pytest.mark.parametrize(
    "content", [b'[{"text": "a"', b'{"notes": []}', b'["a"]', b'[{"title": "a"}]', b"null", b"\0\0\0"]
)
def test_invalid_file_is_reported_and_unchanged(path, content):
    path.write_bytes(content)
    for result in (save_note("x"), read_notes()):
        assert result.startswith("Error:") and "left untouched" in result
    assert path.read_bytes() == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_manual_edits_and_unknown_fields_are_preserved(path, encoding):
    save_note("stale")
    edited = {"text": "café", "tags": ["x"], "pinned": True}
    path.write_text(json.dumps([edited], ensure_ascii=False), encoding=encoding)
    save_note("né")
    first, second = json.loads(path.read_bytes().decode(encoding.replace("16", "8")))
    assert (first, second["text"]) == (edited, "né")


@posix_only
def test_symlink_and_permissions_are_preserved(path, tmp_path):
    real = tmp_path / "synced.json"
    real.write_text("[]")
    real.chmod(0o600)
    path.symlink_to(real)
    save_note("x")
    assert (read_texts(real), real.stat().st_mode & 0o777, path.is_symlink()) == (["x"], 0o600, True)


def test_newest_notes_are_shown_and_older_ones_are_searchable(path):
    write_many_notes(path, 10_000)
    output = read_notes()
    assert len(output) <= 4000
    assert "note number 9999." in output and "search=" in output and "number 17." not in output
    assert read_notes("Number 4217").splitlines()[1:-1] == ["- note number 4217. (saved Thursday, 2026-01-01)"]
    assert "number 4217." in read_notes("zebra 4217")


def test_notes_are_searchable_by_date(path):
    yesterday = datetime.now().astimezone() - timedelta(1)
    path.write_text(json.dumps([{"text": "a", "at": yesterday.isoformat()}, {"text": "b", "at": 7}, {"text": "c"}]))
    assert f"- a (saved yesterday, {yesterday.date()})" in read_notes("yesterday")
    assert read_notes().endswith("\n- b\n- c")


def test_format_version_1_opens_completely(path):
    shutil.copy(Path(__file__).with_name("fixtures") / "notes-v1.json", path)
    before = json.loads(path.read_bytes())
    assert len(before) == 3 and all(f"- {note['text']} (saved" in read_notes() for note in before)
    save_note("new")
    assert json.loads(path.read_bytes())[:-1] == before


@pytest.mark.parametrize("earlier", ["Łódź".encode("cp1250"), "é€".encode() + b"\x81\xe9", b"1e999 \\u00e9"])
def test_save_preserves_earlier_bytes(path, earlier):
    path.write_bytes(b'[{"text": "' + earlier + b'", "n": 1.10}]\r\n')
    save_note("née")
    assert path.read_bytes().startswith(b'[{"text": "' + earlier + b'", "n": 1.10},')
    assert "- née (saved" in read_notes()


@posix_only
def test_permissions_are_owner_only(home, monkeypatch):
    monkeypatch.setenv("AGENT_HOME", str(home / "new"))
    save_note("x")
    assert [path.stat().st_mode & 0o777 for path in (home / "new", home / "new" / "notes.json")] == [0o700, 0o600]


@posix_only
def test_sigint_interrupts_the_lock_wait(path, start_model_server):
    start_model_server(build_call("save_note", text="x"))
    lock = sqlite3.connect(path.with_name(".notes.json.lock"))
    lock.execute("BEGIN EXCLUSIVE")
    command = [sys.executable, "-m", "agent", "--json", "go"]
    options = {"stdin": subprocess.DEVNULL, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        next(line for line in process.stdout if b'"tool_call"' in line)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(15) == 130
    lock.close()


def test_save_leaves_a_readable_file_whatever_surrounds_the_list(path):
    rng = random.Random(2)
    for _ in range(40):
        before, after = ("".join(rng.choices(" \n\r\t\u00a0\u2003\u3000\x0c", k=rng.randint(0, 3))) for _ in range(2))
        path.write_bytes(f'{before}[{{"text": "a]"}}]{after}'.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
        assert save_note("b").startswith("Saved")
        assert read_notes().count("\n- ") == 2


def test_search_ignores_accents(path):
    notes = [{"text": "José has the key"}, *({"text": f"unrelated note {index}"} for index in range(500))]
    path.write_text(json.dumps(notes))
    assert "José has the key" in read_notes("Jose")


def test_file_written_by_release_3a154e5_opens_completely(path):
    shutil.copy(Path(__file__).with_name("fixtures") / "notes-v1-appended.json", path)
    before = read_texts(path)
    save_note("new")
    assert read_texts(path) == [*before, "new"] and all(text in read_notes() for text in before)
