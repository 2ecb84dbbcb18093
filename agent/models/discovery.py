"""Ask the configured server which model to use, and what that model supports."""

from typing import Any, NamedTuple

from ..settings import DEFAULT_MODELS, Settings, get_setting
from ..util.http_client import is_loopback
from .client import ClientOptions, Json, ModelClient
from .ollama import Ollama
lazy from .openai import OpenAI

SMALL_MODEL_PARAMETERS = 5e9
FALLBACK_MODEL = "qwen2.5:3b"  # preferred among the installed models


class DiscoveredModel(NamedTuple):
    """A client, and what the server reported about its model."""

    client: ModelClient
    guided_reason: str = ""  # why the model needs guided calls, if it does
    missing_default: str = ""  # the default model, if it is not installed
    supports_tools: bool = True


def discover_model(settings: Settings) -> DiscoveredModel:
    """Return a client for the model that `settings` names, or for the best one that the server has."""
    options = ClientOptions(
        settings.key,
        settings.key_source,
        settings.secrets,
        settings.temperature,
        settings.think,
        settings.timeout,
        settings.verbose > 1,
    )
    model = settings.model or DEFAULT_MODELS[settings.provider]
    client = (Ollama if settings.provider == "ollama" else OpenAI)(settings.url, model, options)
    try:
        return _inspect_ollama(client, settings) if isinstance(client, Ollama) else _inspect_openai(client, settings)
    except LookupError, TypeError, AttributeError:  # unexpected metadata; the chat request reports any real problem
        return DiscoveredModel(client)


def _inspect_ollama(probe: Ollama, settings: Settings) -> DiscoveredModel:
    model, missing_default = probe.model, ""
    metadata = probe.fetch_metadata("/api/show", {"model": model})
    if not metadata and not settings.model:
        installed = list_chat_models(probe.fetch_metadata("/api/tags"))
        if installed and model not in installed:
            missing_default, model = model, FALLBACK_MODEL if FALLBACK_MODEL in installed else installed[0]
            metadata = probe.fetch_metadata("/api/show", {"model": model})
    info, capabilities = metadata.get("model_info") or {}, metadata.get("capabilities") or ["tools"]
    lengths = [size for name, size in info.items() if name.endswith(".context_length") and isinstance(size, int)]
    client = Ollama(
        settings.url,
        model,
        probe.options,
        context=settings.context,
        max_context=min(lengths, default=None),
        can_think="thinking" in capabilities,
        keep_alive="1h" if is_loopback(settings.url) and not get_setting("OLLAMA_KEEP_ALIVE", "") else "",
    )
    if "tools" not in capabilities:
        return DiscoveredModel(client, "the model has no tool support", missing_default, supports_tools=False)
    return DiscoveredModel(client, _describe_if_small(info.get("general.parameter_count")), missing_default)


def _inspect_openai(probe: ModelClient, settings: Settings) -> DiscoveredModel:
    is_fully_configured = settings.model and settings.protocol != "auto"
    if is_fully_configured or not is_loopback(settings.url):
        return DiscoveredModel(probe)
    entries = probe.fetch_metadata("/models").get("data") or []
    # On Ollama's /v1, only /api/tags shows that a model with an ordinary name runs in the cloud.
    is_ollama = not settings.model and any(entry.get("owned_by") == "library" for entry in entries)
    tags = Ollama(probe.url.removesuffix("/v1"), "", probe.options).fetch_metadata("/api/tags") if is_ollama else {}
    local_models = list_chat_models(tags or {"models": [{"name": entry["id"]} for entry in entries]})
    served = {entry["id"]: entry for entry in entries if entry["id"] in local_models}
    model = settings.model or next(iter(served), probe.model)
    # llama.cpp serves its one model under any name.
    metadata = next(iter(served.values())) if len(served) == 1 else served.get(model, {})
    client = OpenAI(settings.url, model, probe.options)
    return DiscoveredModel(client, _describe_if_small((metadata.get("meta") or {}).get("n_params")))


def _describe_if_small(parameter_count: Any) -> str:
    if isinstance(parameter_count, int | float) and 0 < parameter_count < SMALL_MODEL_PARAMETERS:
        return f"a small model, {parameter_count / 1e9:.1f}B"
    return ""


def list_chat_models(tags: Json) -> list[str]:
    """Return the installed models that can chat and that run on this machine, not in Ollama's cloud."""
    return [
        model["name"]
        for model in tags.get("models") or []
        if not (model.get("remote_host") or model["name"].endswith("cloud") or "embed" in model["name"])
        and "bert" not in (model.get("details") or {}).get("family", "")
        and "completion" in model.get("capabilities", ["completion"])
    ]
