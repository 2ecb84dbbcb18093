"""Valid UTF-8 survives invalid bytes and truncation."""

import random

from agent.util.decoding import decode

ALPHABET = ["a", "José ", "€5", "\n", "日本語", "🎉", "ß", " "]


def generate_texts(seed):
    rng = random.Random(seed)
    for _ in range(400):
        yield rng, "".join(rng.choices(ALPHABET, k=rng.randint(1, 30)))


def test_invalid_byte_affects_only_itself():
    for rng, text in generate_texts(1):
        index, invalid_byte = rng.randint(0, len(text)), bytes([rng.randrange(0x80, 0x100)])
        expected = text[:index] + invalid_byte.decode("cp1252", "replace") + text[index:]
        assert decode(text[:index].encode() + invalid_byte + text[index:].encode()) == expected


def test_truncation_affects_only_the_split_character():
    for rng, text in generate_texts(2):
        data = text.encode()
        start, end = sorted(rng.choices(range(len(data) + 1), k=2))
        whole_characters = data[start:end].decode(errors="ignore")
        decoded = decode(data[start:end])
        assert whole_characters in decoded and len(decoded) <= len(whole_characters) + 6
