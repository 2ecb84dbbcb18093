"""read_file(find=...), and directories."""

import json
import random
import re
import tracemalloc
from pathlib import Path

import pytest

from agent import Agent
from agent.toolkit.scanning import BLOCK_SIZE
from agent.tools import read_file

from .conftest import get_notice_kinds
from .scripted import build_call

FILLER = "nothing to see\n" * 500


def write_file(text, name="a.txt", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_matches_are_counted_and_shown_in_any_encoding(encoding, line_end):
    text = f"{FILLER}CAFÉ (a.*)\n{FILLER}the Café (A.*) shut".replace("\n", line_end)
    result = read_file(write_file(text, encoding=encoding), find="café (a.*)")
    assert "\nCAFÉ (a.*)\n" in result and "\nthe Café (A.*) shut\n[2 lines matched" in result
    assert "of 1,002 shown" in result and ("Windows-1252" in result) == (encoding == "cp1252")


@pytest.mark.parametrize("stored", ["Jose\u0301 paid", "JOSÉ paid", "José\u00a0paid"])
def test_match_ignores_case_and_accents(stored):
    assert f"{stored}\n[1 line matched" in read_file(write_file(FILLER + stored), find="Jose paid")


def test_count_is_exact_across_blocks_and_both_ends_are_shown():
    rng = random.Random(5)
    lines = [rng.choice(["hay", f"needle {index}, NEEDLE", "", "x" * 90]) for index in range(90_000)]
    matches = [line for line in lines if "needle" in line]
    result = read_file(write_file("\n".join(lines)), find="needle")
    assert f"[{len(matches):,} lines matched 'needle', {2 * len(matches):,} times in all. Only " in result
    assert matches[0] in result and matches[-1] in result and len(result) < 4000


@pytest.mark.parametrize("offset", [2 * BLOCK_SIZE - 3, 2 * BLOCK_SIZE - 50, 3 * 10**6, 3 * 10**6 + 197])
def test_match_in_a_huge_line_counts_once(offset):
    result = read_file(write_file("x" * offset + "needle" + "y" * 2_000_000 + "\nend"), find="needle")
    assert "[1 line matched 'needle'. " in result and "xneedley" in result


def test_memory_is_independent_of_file_size():
    peaks = []
    for copies in (200, 2000):
        with open("big.txt", "w") as file:
            file.writelines(FILLER.replace("\n", " " * 50 + "\n") for _ in range(copies))
        tracemalloc.start()
        assert f"[{500 * copies:,} lines matched" in read_file("big.txt", find="see")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_no_match_shows_the_ends_and_the_unusual_line():
    result = read_file(write_file(f"first\n{FILLER}kernel panic, process halted\n{FILLER}last\n"), find="crash")
    assert result.startswith("first\n") and "kernel panic" in result and "\nlast\n[0 lines matched" in result


@pytest.mark.parametrize(
    "record",
    [
        "A refund is paid\nwithin 14 days.",
        "Some words. " * 40 + "A refund is paid " + "if all is well and " * 12 + "within 14 days.",
        "@book{key14,\n  title = {Refund},\n  note = {within 14 days}\n}",
        "policy:\n  name: refund\n  terms:\n    - within 14 days",
        "# Refund\n\nwithin 14 days",
    ],
)
@pytest.mark.parametrize("separator", ["\n", ""])
def test_match_comes_with_its_record(record, separator):
    assert "within 14 days" in read_file(write_file(f"{FILLER}{separator}{record}\n{separator}{FILLER}"), find="refund")


def test_match_comes_with_its_headings():
    result = read_file(write_file(f"## 2.0\n### Removed\n{FILLER[:1500]}the flag\n{FILLER}"), find="flag")
    assert "## 2.0\n### Removed" in result


def test_request_breaks_the_tie_between_matches(start_model_server):
    write_file("".join(f"order {index} was shipped by road\n" for index in range(5000)))
    model = start_model_server(build_call("read_file", path="a.txt", find="shipped"), "ok")
    Agent().ask("How did order 2718 travel?")
    assert "order 2718 was" in model.last_messages[-1]["content"]


def test_omitted_matches_in_minified_json_are_reported(start_model_server):
    write_file(json.dumps([{"id": index, "state": "refund", "note": "n" * 80} for index in range(50)]))
    model = start_model_server(build_call("read_file", path="a.txt", find="refund"), "ok")
    assert get_notice_kinds(Agent().run("go")) == ["partial"]
    assert "50 times in all" in model.last_messages[-1]["content"]


@pytest.mark.parametrize("title", ["", "Report\n\n", "Report,,\n,,\n", '"Report, 2030"\n', "sep=,\n", "Account,123\n"])
def test_table_comes_with_its_real_header(title):
    result = read_file(write_file(f"{title}id,item,cost\n" + "1,pen,2\n" * 900 + "7,lamp,9", "a.csv"), find="lamp")
    assert "id,item,cost\n…\n7,lamp,9" in result


def test_short_file_is_returned_whole():
    assert read_file(write_file("a\nb\nb"), find="zebra") == "a\nb\nb"
    assert read_file("a.txt", find="B") == "a\nb\nb\n[2 lines matched 'B'.]"


def test_restrictions_apply_with_find():
    write_file(FILLER * 90 + "-----BEGIN RSA PRIVATE KEY-----\nSECRET")
    assert read_file("a.txt", find="secret") == "Error: a.txt holds a private key, so it cannot be read."
    assert "binary" in read_file(write_file("\0" + FILLER), find="see")
    assert "200 characters" in read_file("a.txt", find="x" * 201)


def test_small_directory_is_read_whole_without_restricted_files():
    for name in ["docs/a.txt", "docs/.hidden", "docs/secrets.yaml"]:
        write_file(f"text of {name}", name)
    assert read_file(".") == "The current directory holds: docs/"
    assert read_file("docs") == "The directory docs holds: a.txt, secrets.yaml\n\n[a.txt]\ntext of docs/a.txt"
    assert read_file("docs/no/such.txt").endswith("does not exist. The directory docs holds: a.txt, secrets.yaml")
    assert "outside" in read_file("..")


def test_larger_directory_gives_its_best_passages():
    for index in range(60):
        write_file(
            f"Invoice {index}\n{'details ' * 20}\nStatus: {'overdue' if index == 41 else 'paid'}", f"{index}.txt"
        )
    assert "[41.txt]\nInvoice 41" in read_file(".", find="overdue")


def test_large_directory_is_listed_in_parts():
    names = [write_file("", f"file-number-{number:04}.txt") for number in range(300)]
    parts = [read_file(".", part) for part in (1, 2)]
    assert max(map(len, parts)) < 4000 and "only part 1 of 2" in parts[0]
    assert re.findall(r"file\S+txt", "".join(parts)) == names
