import codecs
import os
import random
import re
from pathlib import Path

import pytest

from agent.tools import read_file

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
ENCODING_WARNING = "\n[This was read as Windows-1252 where it is not UTF-8, so accented letters may be wrong.]"
ENCODERS = {
    "utf-8": lambda text: text.encode(),
    "utf-8 with BOM": lambda text: text.encode("utf-8-sig"),
    "utf-16 little": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 big": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


def write_file(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def get_error(name, **options):
    result = read_file(name, **options)
    assert result.startswith("Error:")
    assert "SECRET" not in result
    return result


def read_all_parts(name):
    """Concatenate the parts of a file, following each pointer to the next."""
    text, part = "", 1
    while True:
        result = read_file(name, part)
        assert len(result) <= 4000
        body, notice = result.rsplit("\n[This is only part ", 1)
        text += body
        if not (more := re.search(r"part=(\d+)", notice)):
            return text
        part = int(more[1])


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize(
    "text", ["hi", "café", "é", "£5", "20 °C", "“Größe” – 12 €\nnaïve\n", "a;b\nZoë;½\n", "ÅÄÖ åäö ñ ¿¡"]
)
def test_supported_encodings_are_decoded(encoding, text):
    needs_fallback = encoding == "windows-1252" and not text.isascii()
    assert (
        read_file(write_file("a.txt", ENCODERS[encoding](text.replace("\n", "\r\n"))))
        == text + ENCODING_WARNING * needs_fallback
    )


def test_other_code_page_gets_a_warning():
    assert read_file(write_file("a.txt", "Łódź jest duża".encode("cp1250"))).endswith(ENCODING_WARNING)


def test_file_name_matches_in_any_unicode_normal_form():
    write_file("Bu\u0308ro/Ka\u0308se.txt", "mine")
    assert read_file("Büro/Käse.txt") == "mine"


@pytest.mark.parametrize(
    "text", ["\x1b[31mFAILED\x1b[0m é\n" * 5, "┌─┬─┐\n│✓│✗│\n└─┴─┘", "日本語 и русский 🎉", "{{[[$$%%]]}} → ≠"]
)
def test_unusual_utf8_is_unchanged(text):
    assert read_file(write_file("a.txt", text)) == text


@pytest.mark.parametrize(
    "data",
    [
        "今天天气很好，我们一起去公园散步吧。".encode("gbk"),
        "こんにちは、今日はいい天気ですね。".encode("shift_jis"),
        "Привет, как дела? Сегодня хорошая погода.".encode("cp1251"),
        "hi".encode("utf-32"),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        random.Random(1).randbytes(5000),
    ],
    ids=range(6),
)
def test_unsupported_encoding_or_binary_file_is_an_error(data):
    assert "UTF-8" in get_error(write_file("a.dat", data))


@pytest.mark.parametrize("encoding", list(ENCODERS)[:4])
@pytest.mark.parametrize("line_end", ["", "\r\n"])
def test_parts_concatenate_to_the_file(encoding, line_end):
    rng = random.Random(3)
    text = "".join(rng.choice(["word ", "é", "日本", "🎉", "123" + line_end]) for _ in range(9000))
    assert read_all_parts(write_file("long.txt", ENCODERS[encoding](text))) == text.replace("\r\n", "\n")


def test_cp1252_byte_in_a_late_part_is_decoded():
    text = "plain line\n" * 9000 + "café"
    assert read_all_parts(write_file("long.txt", text.encode("cp1252"))) == text + ENCODING_WARNING


def test_huge_file_is_read_in_parts():
    with open("huge.txt", "wb") as file:
        file.write(b"line\n" * 20_000)
        file.truncate(10**9)
    assert "only part 1 of 285715" in read_file("huge.txt")
    assert "1 to 285715" in get_error("huge.txt", part=0)


def test_empty_file_is_reported():
    assert read_file(write_file("a.txt", "")) == "(The file is empty.)"


def test_path_outside_working_directory_is_rejected(tmp_path):
    write_file(tmp_path / "work-other" / "a.txt", "SECRET")
    for name in [
        "../work-other/a.txt",
        str(tmp_path / "work-other" / "a.txt"),
        "sub/../../work-other/a.txt",
        "../nothing",
        "~",
    ]:
        assert "outside" in get_error(name)
    assert read_file(str(Path(write_file("a.txt", "mine")).resolve())) == read_file("./a.txt") == "mine"


@pytest.mark.parametrize("name", [".env", ".git/config", "sub/.ssh/known_hosts", "id_rsa", "keys/ID_ED25519"])
def test_hidden_files_and_keys_are_rejected(name):
    assert "hidden or holds credentials" in get_error(write_file(name, "SECRET"))


@pytest.mark.parametrize("offset", [0, 3490, 100_000])
def test_private_key_is_detected_by_content(offset):
    write_file("a.txt", "x" * offset + "\n-----BEGIN OPENSSH PRIVATE KEY-----\n" + "SECRET\n" * 700)
    assert all("SECRET" not in read_file("a.txt", part) for part in range(1, 33))
    assert "private key" in get_error("a.txt", part=offset // 3500 + 1)


@posix_only
def test_symlinks_cannot_escape_restrictions(tmp_path):
    write_file(tmp_path / "outside.txt", "SECRET")
    write_file(".env", "SECRET")
    write_file("real.txt", "mine")
    for link, target in {
        "out": "../outside.txt",
        "up": "..",
        "env": ".env",
        "fine": "real.txt",
        "loop": "loop",
    }.items():
        os.symlink(target, link)
    assert "outside" in get_error("out")
    assert "outside" in get_error("up/outside.txt")
    assert "hidden" in get_error("env")
    get_error("loop")
    get_error("loop/../out")
    assert read_file("fine") == "mine"


@posix_only
def test_fifo_is_rejected_without_blocking():
    os.mkfifo("pipe")
    assert "pipe or a device" in get_error("pipe")


@pytest.mark.parametrize("name", ["a\0b", "x" * 5000], ids=["nul", "long"])
def test_invalid_file_name_is_an_error(name):
    assert get_error(name)


@pytest.mark.parametrize(
    ("stored", "requested"),
    [
        ("a\u202fPM.txt", "a PM.txt"),
        ("re\u200bport.txt", "report.txt"),
        ("Bob’s – list.txt", "Bob's - list.txt"),
        ("\u0441v.txt", "cv.txt"),
    ],
)
def test_file_name_matches_despite_look_alike_characters(stored, requested):
    write_file(stored, "content")
    assert read_file(requested) == "content"


def test_ambiguous_look_alike_name_is_not_guessed():
    write_file("a\u00a0b.txt", "one")
    write_file("a\u202fb.txt", "two")
    assert "does not exist" in get_error("a b.txt")
