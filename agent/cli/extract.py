"""For -x: the first fenced code block of an answer."""

import re

CODE_BLOCK = r"(?ms)^(?P<indent> *)(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})[^\n]*\n(?P<code>.*?)(?:^ *(?P=fence)[`~]* *$|\Z)"


def extract_code(answer: str) -> str:
    """Return the first fenced block of `answer` without the indentation of its fence, or else all of `answer`."""
    block = re.search(CODE_BLOCK, answer.replace("\r\n", "\n"))
    return re.sub(f"(?m)^{block['indent']}", "", block["code"]).removesuffix("\n") if block else answer
