"""Options, the environment and .env become one immutable record."""

import contextlib
import io
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from dotenv.parser import parse_stream

from .util.decoding import ENCODINGS, decode
from .util.http_client import is_loopback
from .util.text import redact_text

OLLAMA_CLOUD = "https://ollama.com:443"
OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_MODELS = {"ollama": "qwen3:4b-instruct-2507-q4_K_M", "openai": "gpt-6-luna"}
CHOICES = {"provider": ("ollama", "openai"), "protocol": ("auto", "native", "guided"), "think": ("on", "off")}
NUMBERS: dict[str, tuple[type, float, float]] = {
    "max_steps": (int, 1, 1000),
    "temperature": (float, 0, 2),
    "timeout": (float, 0.01, 86_400),
    "context": (int, 1, 10_000_000),
    "verbose": (int, 0, 2),
    "allow_send": (int, 0, 1),
}


class SettingsError(ValueError):
    """A setting is invalid. The message names it and the fix."""


class Settings(NamedTuple):
    """The configuration of one agent. docs/reference.md explains each setting."""

    url: str
    provider: str = "ollama"
    key: str = ""
    key_source: str = ""  # which variable `key` came from, for error messages
    model: str = ""  # if empty, the server is asked what it has
    protocol: str = "auto"
    think: str = ""
    max_steps: int = 6
    temperature: float | None = None
    timeout: float = 300
    context: int = 8192
    verbose: int = 1
    allow_send: int = 0
    secrets: tuple[str, ...] = ()  # every key that is set, in use or not

    def __repr__(self) -> str:
        return redact_text(f"Settings({self._asdict()})", self.secrets)


def home() -> Path:
    """Return the directory of .env and notes.json. It never depends on the current directory."""
    if configured := os.environ.get("AGENT_HOME", "").strip():
        return Path(os.path.expanduser(configured))
    config = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "")
    return find_checkout() or (Path(config) if os.path.isabs(config) else Path.home() / ".config") / "agent"


def find_checkout() -> Path | None:
    """Return this project's checkout, if the package runs from one."""
    root = Path(__file__).resolve().parent.parent
    return root if (root / "pyproject.toml").is_file() and (root / "scripts/quickstart").is_file() else None


def get_setting(name: str, default: str) -> str:
    """Return one variable. Tools use this, as they run with or without an `Agent`."""
    return (_read_dotenv() | _drop_empty(os.environ)).get(name, default)


def load_settings(**options: Any) -> Settings:
    """Options override the environment, which overrides .env. An empty value counts as unset."""
    if unknown := options.keys() - {"model", *CHOICES, *NUMBERS}:
        raise SettingsError(f"{min(unknown)} is not a setting. Use model, {', '.join(CHOICES | NUMBERS)}.")
    dotenv, shell = _read_dotenv(), _drop_empty(os.environ)
    variables = dotenv | shell
    # Only the agent's own .env may select a remote provider, never a key that is merely exported.
    values: dict[str, Any] = {
        "provider": "openai" if dotenv.keys() & {"OPENAI_API_KEY", "OPENAI_BASE_URL"} else "ollama"
    }
    for name in ("model", *CHOICES, *NUMBERS):
        variable = f"AGENT_{name.upper()}"
        if options.get(name) not in (None, ""):
            values[name] = _parse_setting(name, options[name], "--" + name.replace("_", "-"))
        elif variable in variables:
            values[name] = _parse_setting(name, variables[variable], variable)

    if values["provider"] == "ollama":
        url = _parse_ollama_host(variables.get("OLLAMA_HOST", ""))
        key_name, source = "OLLAMA_API_KEY", variables if url == OLLAMA_CLOUD else {}
    else:
        values.setdefault("model", variables.get("OPENAI_MODEL", ""))
        # A key is sent only to a URL that was set in the same source.
        key_name, source = "OPENAI_API_KEY", next((s for s in (shell, dotenv) if "OPENAI_BASE_URL" in s), variables)
        url = _parse_url(source.get("OPENAI_BASE_URL", OPENAI_URL), "OPENAI_BASE_URL")
    key = source.get(key_name, "")
    if not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{key_name} must contain only printable ASCII characters. Paste the key again.")
    if url == OPENAI_URL and not key:
        raise SettingsError("OpenAI needs a key. Set OPENAI_API_KEY, or OPENAI_BASE_URL for another server.")
    key_source = f"{key_name} from {'the environment, which overrides .env' if key == shell.get(key_name) else '.env'}"

    keys = [source.get(name, "") for source in (dotenv, shell) for name in ("OPENAI_API_KEY", "OLLAMA_API_KEY")]
    # Redacting a placeholder, such as "none" or a local server's "lm-studio", would alter ordinary words.
    placeholder = r".{0,6}|[a-z-]{0,11}" if is_loopback(url) else r".{0,6}"
    secrets = tuple(key for key in (*keys, urlsplit(url).password or "") if not re.fullmatch(placeholder, key))
    return Settings(url, key=key, key_source=key_source, secrets=secrets, **values)


def _drop_empty(values: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value.strip() for name, value in values.items() if value and value.strip()}


def _read_dotenv() -> dict[str, str]:
    path = home() / ".env"
    try:
        text = decode(path.read_bytes()) if path.is_file() else ""
    except OSError as error:
        raise SettingsError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from None
    if text is None:
        raise SettingsError(f"{path} is not {ENCODINGS} text. Save it as UTF-8.")
    bindings = list(parse_stream(io.StringIO(text)))
    for binding in bindings:
        # Skipping a line could send prompts to another server. It is not quoted, as it may hold a key.
        if binding.error or not re.fullmatch(r"[\w.]*", binding.key or "", re.ASCII):
            statement, line_number = binding.original
            line_number += statement.removesuffix(statement.lstrip()).count("\n")
            raise SettingsError(f"Line {line_number} of {path} is invalid. Write it as NAME=value, or start it with #.")
    return _drop_empty({binding.key: binding.value for binding in bindings if binding.key})


def _parse_setting(name: str, value: Any, source: str) -> str | float:
    if name in CHOICES:
        choice = {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value).lower()
        if choice not in CHOICES[name]:
            raise SettingsError(f"{source} is {value!r}. Use {' or '.join(CHOICES[name])}.")
        return choice
    if name not in NUMBERS:
        return str(value)
    number_type, minimum, maximum = NUMBERS[name]
    with contextlib.suppress(ValueError):
        number: float = number_type(value if isinstance(value, bool) else str(value))
        if minimum <= number <= maximum:
            return number
    expected = "an integer" if number_type is int else "a number"
    raise SettingsError(f"{source} is {value!r}. Use {expected} from {minimum:,} to {maximum:,}.")


def _parse_url(url: str, source: str, default_port: int | None = None) -> str:
    """Return `url` as a base URL. A bind address, such as 0.0.0.0, becomes loopback."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.netloc and parts.port != 0:
            host = {None: "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(parts.hostname) or parts.hostname or ""
            netloc = "".join(parts.netloc.rpartition("@")[:2]) + (f"[{host}]" if ":" in host else host)
            netloc += f":{port}" if (port := parts.port or default_port) else ""
            return parts._replace(netloc=netloc, path=parts.path.rstrip("/").removesuffix("/chat/completions")).geturl()
    raise SettingsError(f"{source} is not a valid URL. Write it like http://localhost:8080.")


def _parse_ollama_host(value: str) -> str:
    """Read OLLAMA_HOST as Ollama's own client does."""
    scheme, _, address = value.strip("\"' ").rpartition("://")
    scheme = scheme or ("https" if address.partition("/")[0] == "ollama.com" else "")
    if re.fullmatch(r"[\da-fA-F]*(:[\da-fA-F]*){2,}", address):
        address = f"[{address}]"
    default_port = {"http": 80, "https": 443}.get(scheme, 11434)
    return _parse_url(f"{scheme or 'http'}://{address or '127.0.0.1'}", "OLLAMA_HOST", default_port)
