"""Which files may be read: those under the current directory that are neither hidden nor credentials."""

import contextlib
import os
import re
from pathlib import Path

from ..util.text import normalize_text
from . import ToolError

MAX_LISTED_PATHS = 500
DATA_SUFFIX = r"\.(json|ya?ml|toml|ini|cfg|conf|xml|properties|csv)"
CREDENTIAL_NAME = (
    r"id_(rsa|dsa|ecdsa|ed25519)(_sk)?|kubeconfig|htpasswd|_netrc|.*\.(p12|pfx|ppk|jks|kdbx|keystore|tfvars|tfstate|env)"
    rf"|env(?=\.)(?!{DATA_SUFFIX}|\.txt)|(credentials?|secrets?|passwords?|api[-_]?keys?|token)(\.txt|\.json|$)"
    # In the name of a data file, "secret" and "password" may only be adjectives, as in secret_santa.csv.
    r"|(.*[-_. ])?((credentials?|secrets|passwords|api[-_]?keys?|service[-_]?account|client[-_]secret)([-_. ].*)?"
    rf"|(secret|password)([-_ ](keys?|tokens?|\d.*)|\..*)?){DATA_SUFFIX}"
)
BACKUP_MARKER = r"^(copy of |#)|(?<=.)([-_. ]+(bak|backup|old|orig|save|copy|\(?\d+\)?)|[~#])(?=$|[-_. ~#])"
PUBLIC_SUFFIX = r"\.(example|sample|template|dist|pub|md|rst|html|py|js|ts|go|rs|rb|java|c|h)$"
PRIVATE_KEY_MARKERS = ("PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-1")
HOMOGLYPHS = str.maketrans("аеорсухіјѕкмтнвαοριν", "aeopcyxijskmthbaopiv")  # Cyrillic and Greek


def resolve_allowed_path(name: str) -> Path:
    """Return the real path of `name`, or raise `ToolError` if it may not be read."""
    root = Path.cwd().resolve()
    requested = Path(os.path.abspath(os.path.expanduser(name)))
    if requested.is_relative_to(root):
        requested = _find_stored_spelling(requested)
    # On Windows, merely resolving \\host\share would contact that host.
    path = Path(os.path.realpath(requested)) if requested.drive.lower() == root.drive.lower() else requested
    if not path.is_relative_to(root):
        raise ToolError(f"{name} is outside the current directory. Only files inside it can be read.")
    for candidate in (requested, path):
        parts = candidate.relative_to(root).parts if candidate.is_relative_to(root) else ()
        is_hidden = any(part.startswith(".") or part.lower() == "secrets" for part in parts)
        if is_hidden or (parts and _is_credential_name(candidate.name)):
            raise ToolError(f"{name} is hidden or holds credentials. Such files cannot be read.")
    return path


def list_directory(directory: Path) -> list[str]:
    """Return the sorted names in `directory` that are not hidden. A directory's name ends with a slash."""
    with os.scandir(directory) as entries:
        return sorted(entry.name + "/" * entry.is_dir() for entry in entries if not entry.name.startswith("."))


def walk_current_directory() -> list[str]:
    """Return the first paths under the current directory, breadth first. Links and credentials are not entered."""
    paths: list[str] = []
    directories = [""]
    for directory in directories:
        with contextlib.suppress(OSError), os.scandir(directory or ".") as entries:
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name.startswith("."):
                    continue
                paths.append(directory + entry.name)
                is_directory = entry.is_dir(follow_symlinks=False) and not entry.is_junction()
                if is_directory and not _is_credential_name(entry.name):
                    directories.append(f"{paths[-1]}/")
        if len(paths) > MAX_LISTED_PATHS:
            break
    return paths


def normalize_name(name: str) -> str:
    """Return the same text for file names that look the same."""
    return normalize_text(name).translate(HOMOGLYPHS).strip()


def reject_private_keys(text: str, name: str) -> None:
    """Raise `ToolError` if `text`, from the file `name`, holds a private key."""
    if any(marker in text for marker in PRIVATE_KEY_MARKERS):
        raise ToolError(f"{name} holds a private key, so it cannot be read.")


def _is_credential_name(name: str) -> bool:
    """A copy counts too, whether it has a backup marker or any further suffix that is not a public one."""
    original = re.sub(BACKUP_MARKER, "", normalize_name(name))
    return not re.search(PUBLIC_SUFFIX, original) and bool(re.fullmatch(rf"({CREDENTIAL_NAME})([-_.].*)?", original))


def _find_stored_spelling(path: Path) -> Path:
    """If `path` does not exist, return the one existing path that looks the same."""
    if os.path.lexists(path):
        return path
    directory = _find_stored_spelling(path.parent)
    names = os.listdir(directory) if directory.is_dir() else []
    matches = [name for name in names if name == path.name]
    matches = matches or [name for name in names if normalize_name(name) == normalize_name(path.name)]
    return directory / (matches[0] if len(matches) == 1 else path.name)
