"""Get Ollama running with a chat model, skipping whatever is already done.

With --for-tests, always set up SmolLM2 and also llama-server: the real-model tests and the benchmark use them.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import requests

from agent import settings
from agent.models.discovery import list_chat_models
from agent.util.http_client import StreamingRequest, is_loopback

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "agent"
CONDA_PACKAGES = {"ollama": "ollama=0.24.0=cpu*", "llama-server": "llama.cpp=9222=cpu*"}
OFFICIAL_INSTALL = {
    "ollama": "Install it from https://ollama.com/download (on Linux: curl -fsSL https://ollama.com/install.sh | sh)",
    "llama-server": "Install it from https://github.com/ggml-org/llama.cpp",
}
SMOLLM = "smollm2:1.7b-agent"
SMOLLM_URL = "https://huggingface.co/HuggingFaceTB/SmolLM2-1.7B-Instruct/resolve/main/"
SMOLLM_FILES = (
    "config.json",
    "generation_config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "model.safetensors",
)


def print_status(text: str) -> None:
    """Print `text` to stderr."""
    print(text, file=sys.stderr, flush=True)


def announce_download(message: str) -> None:
    """Print `message`, and how to avoid the download."""
    if os.environ.get("OPENAI_API_KEY"):
        print_status("OPENAI_API_KEY is exported: add --provider openai to use it and skip this download.")
    print_status(message)


def run_command(*command: str | Path, **environment: str) -> None:
    """Run `command` with its output on stderr."""
    subprocess.run(command, check=True, stdout=sys.stderr, env=os.environ | environment)


def find_program(name: str) -> str:
    """Return the path of a program, installing it from conda-forge if necessary."""
    prefix = CACHE / name
    if found := shutil.which(name) or shutil.which(name, path=prefix / "bin"):
        return found
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not conda:
        sys.exit(f"{name} is not installed. {OFFICIAL_INSTALL[name]}, then run this again.")
    announce_download(f"Installing {name} from conda-forge into {prefix} (a download of up to 300 MB).")
    run_command(conda, "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", CONDA_PACKAGES[name])
    return str(prefix / "bin" / name)


def list_installed_models(url: str) -> list[str] | None:
    """Return the chat models that Ollama has, or None if it is not running."""
    try:
        with StreamingRequest("GET", f"{url}/api/tags", timeout=5, max_megabytes=16) as request:
            return list_chat_models(json.loads(b"".join(request.iter_chunks())))
    except requests.RequestException, ValueError:
        return None


def start_ollama(url: str) -> None:
    """Start Ollama in the background, and wait until it answers at `url`."""
    if not is_loopback(url):
        sys.exit("The Ollama that OLLAMA_HOST names does not answer. Start it there, or unset OLLAMA_HOST.")
    CACHE.mkdir(parents=True, exist_ok=True)
    log = CACHE / "ollama.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [find_program("ollama"), "serve"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    deadline = time.monotonic() + 60
    while list_installed_models(url) is None:
        if server.poll() is not None or time.monotonic() > deadline:
            sys.exit(f"Ollama did not start. Its log is {log}.")
        time.sleep(0.2)
    print_status(f"Started Ollama in the background. Stop it with: kill {server.pid}")


def download_file(url: str, target: Path) -> None:
    """Download `url` to `target`, resuming a partial download."""
    partial = target.with_suffix(".partial")
    downloaded_bytes = partial.stat().st_size if partial.exists() else 0
    resume = {"Range": f"bytes={downloaded_bytes}-"} if downloaded_bytes else {}
    with requests.get(url, headers=resume, stream=True, timeout=300) as response:
        response.raise_for_status()
        downloaded_bytes = downloaded_bytes if response.status_code == 206 else 0
        total, reported_step = downloaded_bytes + int(response.headers.get("Content-Length", 0)), 0
        with partial.open("ab" if downloaded_bytes else "wb") as file:
            for chunk in response.iter_content(1 << 20):
                downloaded_bytes += file.write(chunk)
                if total > 1e8 and 20 * downloaded_bytes // total > reported_step:
                    reported_step = 20 * downloaded_bytes // total
                    print_status(f"  {target.name}: {5 * reported_step}% of {total / 1e9:.1f} GB")
    partial.rename(target)


def find_weights(model: str) -> str:
    """Return the GGUF file of an Ollama model."""
    modelfile = subprocess.check_output([find_program("ollama"), "show", "--modelfile", model], text=True)
    return str(re.findall(r"^FROM (.+)$", modelfile, re.MULTILINE)[0])


def import_smollm() -> None:
    """Import SmolLM2 from Hugging Face into Ollama."""
    with StreamingRequest("GET", f"{os.environ['OLLAMA_HOST']}/api/version", timeout=10, max_megabytes=1) as request:
        version = json.loads(b"".join(request.iter_chunks()))["version"]
    if tuple(map(int, re.findall(r"\d+", version)[:3])) >= (0, 34, 1):
        sys.exit(f"Ollama {version} cannot import SmolLM2's safetensors. Use `ollama pull`, or run Ollama 0.24.")
    announce_download(
        "Importing SmolLM2-1.7B-Instruct from Hugging Face (a 3.4 GB download; 11 GB of disk at the peak)."
    )
    source = CACHE / "smollm2"
    source.mkdir(parents=True, exist_ok=True)
    for name in SMOLLM_FILES:
        if not (source / name).exists():
            download_file(SMOLLM_URL + name, source / name)
    ollama, temporary_model = find_program("ollama"), "smollm2:import-draft"
    template = Path(__file__).with_name("smollm2.template").read_text()
    with tempfile.TemporaryDirectory(dir=CACHE) as temporary_directory:
        modelfile, repaired_weights = Path(temporary_directory, "Modelfile"), Path(temporary_directory, "repaired.gguf")
        modelfile.write_text(f'FROM "{source}"\n')
        run_command(ollama, "create", temporary_model, "-q", "q8_0", "-f", modelfile)
        try:
            # Ollama's import names the wrong pre-tokenizer, which puts stray characters into JSON strings.
            run_command(sys.executable, "-m", "pip", "install", "-q", "--target", temporary_directory, "gguf")
            repair_command = (sys.executable, "-m", "gguf.scripts.gguf_new_metadata", "--pre-tokenizer", "smollm")
            run_command(
                *repair_command, find_weights(temporary_model), repaired_weights, PYTHONPATH=temporary_directory
            )
        finally:
            run_command(ollama, "rm", temporary_model)
        modelfile.write_text(
            f'FROM "{repaired_weights}"\nTEMPLATE """{template}"""\n'
            "PARAMETER stop <|im_start|>\nPARAMETER stop <|im_end|>\nPARAMETER num_ctx 8192\n"
        )
        run_command(ollama, "create", SMOLLM, "-f", modelfile)
    shutil.rmtree(source)


def pull_or_import(requested_model: str) -> None:
    """Pull the requested or the default model; import SmolLM2 if the default is unavailable."""
    default = settings.DEFAULT_MODELS["ollama"]
    model = requested_model or default
    announce_download(f"Pulling {model} from Ollama's registry" + (" (2.5 GB)." if model == default else "."))
    try:
        run_command(find_program("ollama"), "pull", model)
    except subprocess.CalledProcessError:
        if requested_model:
            sys.exit(f"Could not pull {requested_model}. Check its name and your network, or leave the model unset.")
        print_status(
            "Ollama's registry cannot be reached, or the pull failed. A smaller model will be imported instead."
        )
        import_smollm()


def main() -> None:
    """Set up whatever is missing."""
    parser = argparse.ArgumentParser(description=__doc__, add_help=False)
    parser.add_argument("--for-tests", action="store_true")
    parser.add_argument("--provider")
    parser.add_argument("-m", "--model")
    parser.add_argument("-h", "--help", "--version", action="store_true")
    flags, _ = parser.parse_known_args()  # the quickstart passes on all of the agent's arguments
    if flags.help:
        return
    configuration = settings.load_settings(provider="ollama" if flags.for_tests else flags.provider, model=flags.model)
    if configuration.provider == "openai":
        return
    os.environ["OLLAMA_HOST"] = configuration.url
    if list_installed_models(configuration.url) is None:
        start_ollama(configuration.url)
    models = list_installed_models(configuration.url) or []
    requested_model = SMOLLM if flags.for_tests else configuration.model
    if requested_model == SMOLLM and requested_model not in models:
        import_smollm()
    elif not models or (requested_model and not {requested_model, f"{requested_model}:latest"} & set(models)):
        pull_or_import(requested_model)
    if flags.for_tests:
        find_program("llama-server")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
    except settings.SettingsError as error:
        print_status(f"error: {error} (home: {settings.home()})")
        sys.exit(2)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Set-up failed: {error}\nCheck your network and free disk space, then run this again.")
