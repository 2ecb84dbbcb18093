"""Choosing a model and a protocol, and servers that fail."""

import time

import pytest

from agent import Agent

from .conftest import filter_events, find_closed_port, get_notice_kinds, run_cli
from .loopback import HttpResponse, serve_http
from .scripted import DEFAULT_MODEL

RETRY_IMMEDIATELY = {"Retry-After": "0"}
KEY = "sk-test-0123456789abcdef"


def get_error_detail(**settings):
    stop = list(Agent(**settings).run("go"))[-1]
    assert stop.reason == "error"
    assert len(stop.detail.splitlines()) <= 2
    return stop.detail


@pytest.mark.parametrize(
    "failure_response",
    [
        HttpResponse({"error": {"message": "slow down"}}, 429, RETRY_IMMEDIATELY),
        HttpResponse([{"error": {"message": "overloaded"}}], 503, {"retry-after-ms": "1"}),
        HttpResponse("<html>Bad gateway</html>", 502, {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}),
        HttpResponse({"error": {"code": 502, "message": "upstream failed"}}, 200, RETRY_IMMEDIATELY),
        HttpResponse({"error": "runner crashed"}, 200, RETRY_IMMEDIATELY),
        HttpResponse({"error": {"code": "json_validate_failed", "message": "Failed to generate JSON"}}, 400),
        HttpResponse('{"message": {"content": "The tot'),
        HttpResponse('{"message": {"content": "The tot', 200, {"Content-Length": 500}),
        HttpResponse('{"message": {"thinking": "hm"}}\n{"error": "XML syntax error"}\n'),
    ],
)
def test_transient_error_is_retried(start_each_provider, failure_response):
    start_each_provider(failure_response, "ok")
    events = list(Agent().run("go"))
    assert (get_notice_kinds(events), events[-1].answer) == (["retry"], "ok")


def test_retries_are_bounded(start_each_provider):
    model = start_each_provider(
        HttpResponse({"error": {"message": "upstream failed", "metadata": {"raw": "no GPU"}}}, 500, RETRY_IMMEDIATELY)
    )
    assert "upstream failed (no GPU)" in get_error_detail()
    assert len(model.chat_requests) == 3


def test_retry_after_is_honored(start_model_server):
    start_model_server(HttpResponse({"error": "slow down"}, 429, {"Retry-After": "1"}), "ok")
    started = time.monotonic()
    Agent().ask("go")
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (HttpResponse({"error": {"message": "Incorrect API key"}}, 401), "OPENAI_API_KEY"),
        (HttpResponse([{"error": {"message": "Please pass a valid API key"}}], 400), "OPENAI_API_KEY"),
        (HttpResponse({"error": {"code": 401, "message": "No auth"}}), "OPENAI_API_KEY"),
        (HttpResponse({"error": {"type": "insufficient_quota", "message": "no"}}, 429), "billing"),
        (HttpResponse({"error": {"message": "credit"}}, 402), "billing"),
        (HttpResponse({"error": {"message": "slow down"}}, 429, {"Retry-After": "3600"}), "in 3,600 s"),
        (HttpResponse({"error": {"message": "The model `x` does not exist"}}, 404), "--model"),
        (HttpResponse("<html>\n<h1>Not Found</h1>\n</html>", 404), "OPENAI_BASE_URL"),
        (HttpResponse({"error": {"message": "Limit reached. Please try again in 2m3.5s."}}, 429), "in 124 s"),
        (HttpResponse([{"error": {"message": "quota", "details": [{"retryDelay": "90s"}]}}], 429), "in 90 s"),
        (HttpResponse({"error": {"message": "The model `x` has been deprecated"}}, 404), "OPENAI_MODEL"),
        (
            HttpResponse({"error": "model requires more system memory (9 GiB) than is available"}, 500),
            "smaller --model",
        ),
        (HttpResponse({"error": "Unexpected endpoint or method. (POST /chat/completions)"}), "OPENAI_BASE_URL"),
        (HttpResponse(b"x" * 100_000 for _ in range(5000)), "over 16 MB"),
        (HttpResponse("<html>Sign in</html>"), "OPENAI_BASE_URL"),
        (HttpResponse({"hello": "world"}), "OPENAI_BASE_URL"),
        (HttpResponse([1, 2]), "OPENAI_BASE_URL"),
        (HttpResponse({"object": "error", "message": "bad id or role order"}, 400), "bad id or role order"),
    ],
)
def test_permanent_error_names_the_fix_and_is_not_retried(start_model_server, reply, fix):
    model = start_model_server(reply, provider="openai")
    assert fix in get_error_detail()
    assert len(model.chat_requests) == 1


def test_unreachable_server_names_the_fix(monkeypatch):
    assert "ollama serve" in get_error_detail()
    monkeypatch.setenv("OPENAI_BASE_URL", find_closed_port())
    assert "OPENAI_BASE_URL" in get_error_detail(provider="openai")


def test_missing_model_names_the_fix(start_model_server):
    start_model_server("ok", installed=["other:1b"])
    assert "ollama pull wanted" in get_error_detail(model="wanted")
    start_model_server("ok", installed=[])
    assert f"ollama pull {DEFAULT_MODEL}" in get_error_detail()


@pytest.mark.parametrize("pause", [0.02, 3])
def test_slow_reply_times_out(start_each_provider, pause):
    start_each_provider(HttpResponse(time.sleep(pause) or b" " for _ in range(500)))
    assert "--timeout" in get_error_detail(timeout=0.5)


@pytest.mark.parametrize("flags", [[], ["-v"], ["--json", "-v"]])
@pytest.mark.parametrize(
    "reply", [HttpResponse({"error": {"message": f"{'x' * 180} bad key {KEY}"}}, 401), f"It is {KEY}"]
)
def test_api_key_is_sent_but_never_printed(start_model_server, flags, reply):
    model = start_model_server(reply, provider="openai")
    process = run_cli(*flags, "go", OPENAI_API_KEY=KEY)
    assert model.received[-1].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY[:9] not in process.stdout + process.stderr


def test_loopback_ignores_proxy_and_needs_no_key(start_model_server, monkeypatch):
    model = start_model_server("ok", provider="openai")
    monkeypatch.setenv("http_proxy", find_closed_port())
    monkeypatch.setenv("no_proxy", "")
    assert Agent().ask("go") == "ok"
    assert "Authorization" not in model.received[-1].headers


def test_installed_chat_model_replaces_missing_default(start_model_server):
    start_model_server("ok", installed=["nomic-embed-text", "big:120b-cloud", "llama3:8b"])
    events = list(Agent().run("go"))
    assert (events[0].model, get_notice_kinds(events)) == ("llama3:8b", ["model"])


def test_loopback_server_is_asked_for_its_model(start_model_server):
    model = start_model_server("ok", provider="openai", installed=["text-embedding", "local.gguf"])
    Agent().ask("go")
    assert (model.chat_requests[0]["model"], model.chat_requests[0]["temperature"]) == ("local.gguf", 0)


@pytest.mark.parametrize(
    ("parameters", "setting", "protocol"),
    [
        (5e9, "auto", "native"),
        (4.9e9, "auto", "guided"),
        (3.1e9, "auto", "guided"),
        (1.7e9, "native", "native"),
        (8e9, "guided", "guided"),
    ],
)
def test_protocol_depends_on_model_size(start_each_provider, parameters, setting, protocol):
    model = start_each_provider("ok", parameters=parameters)
    start, *_ = Agent(protocol=setting).run("go")
    assert (start.protocol, "tools" in model.chat_requests[0]) == (protocol, protocol == "native")


def test_model_without_tool_support_is_guided(start_model_server):
    start_model_server("ok", capabilities=["completion"])
    assert next(Agent().run("go"))[2:4] == ("guided", "the model has no tool support")


@pytest.mark.parametrize(
    "rejection",
    [
        HttpResponse({"error": "library/gemma does not support tools"}, 400),
        HttpResponse({"error": {"message": "tools param requires --jinja flag"}}, 500),
        HttpResponse({"message": '"auto" tool choice requires --enable-auto-tool-choice', "object": "error"}, 400),
        HttpResponse({"error": {"message": "No endpoints found that support tool use."}}, 404),
    ],
)
def test_tools_rejection_switches_to_guided_unless_native_is_set(start_each_provider, rejection):
    start_each_provider(lambda body: rejection if "tools" in body else "ok")
    events = list(Agent().run("go"))
    assert (get_notice_kinds(events), events[-1].answer) == (["protocol"], "ok")
    assert "--protocol guided" in get_error_detail(protocol="native")


def test_schema_rejection_falls_back_to_no_schema(start_model_server):
    rejection = HttpResponse({"error": {"message": "This response_format type is unavailable now"}}, 400)
    start_model_server(lambda body: rejection if "response_format" in body else "ok", provider="openai")
    events = list(Agent(protocol="guided").run("go"))
    assert (len(filter_events(events, "Notice")), events[-1].answer) == (1, "ok")


def test_reasoning_is_disabled_when_tools_require_it(start_model_server):
    words = "Function tools with reasoning_effort are not supported for m. Set reasoning_effort to 'none'."
    rejection = HttpResponse({"error": {"message": words, "param": "reasoning_effort"}}, 400)
    model = start_model_server(
        lambda body: "ok" if body.get("reasoning_effort") == "none" else rejection, provider="openai"
    )
    agent = Agent()
    assert (agent.ask("a"), agent.ask("b"), len(model.chat_requests), "tools" in model.chat_requests[-1]) == (
        "ok",
        "ok",
        3,
        True,
    )
    start_model_server(rejection, provider="openai")
    assert "--model" in get_error_detail()


def test_rejected_field_is_dropped_unless_user_set_it(start_model_server):
    rejection = HttpResponse(
        {"error": {"message": "Unsupported value: 'temperature' does not support 0 with this model."}}, 400
    )
    start_model_server(lambda body: rejection if "temperature" in body else "ok", provider="openai")
    assert Agent().ask("go") == "ok"
    assert "temperature" in get_error_detail(temperature=0)


def test_base_url_query_is_preserved(start_model_server, monkeypatch):
    model = start_model_server("ok", provider="openai")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{model.url}/v1/chat/completions?api-version=7")
    assert (Agent().ask("go"), model.received[-1].query) == ("ok", {"api-version": "7"})


def test_thinking_model_keeps_its_default_temperature(start_model_server):
    model = start_model_server("ok", capabilities=["completion", "tools", "thinking"], max_context=None)
    Agent().ask("go")
    Agent(temperature=0).ask("go")
    assert [body["options"].get("temperature") for body in model.chat_requests] == [None, 0]


def test_previous_default_is_preferred_among_installed_models(start_model_server):
    start_model_server("ok", installed=["llama3:8b", "qwen2.5:3b"])
    assert next(Agent().run("go")).model == "qwen2.5:3b"


def test_cloud_model_on_v1_is_never_chosen(start_model_server):
    start_model_server("ok", provider="openai", installed=["big:120b-cloud", "big:cloud", "renamed-remote", "local:1b"])
    assert next(Agent().run("go")).model == "local:1b"


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (500, "invalid JSON schema in format"),
        (400, "failed to parse grammar"),
        (501, "structured output is unavailable"),
    ],
)
def test_ollama_schema_rejection_falls_back_to_no_schema(start_model_server, status, message):
    start_model_server(lambda body: HttpResponse({"error": message}, status) if "format" in body else "ok")
    assert Agent(protocol="guided").ask("go") == "ok"


@pytest.mark.parametrize(
    ("protocol", "think", "expected"),
    [("guided", None, False), ("native", None, None), ("guided", "on", True), ("native", "off", False)],
)
def test_thinking_is_off_for_guided_calls_unless_set(start_model_server, protocol, think, expected):
    for provider, field, values in [
        ("ollama", "think", {False: False, True: True}),
        ("openai", "reasoning_effort", {False: "none", True: "medium"}),
    ]:
        model = start_model_server("ok", provider=provider, capabilities=["completion", "tools", "thinking"])
        run_cli("--protocol", protocol, *(["--think", think] if think else []), "go")
        assert {body.get(field) for body in model.chat_requests} == {values.get(expected)}


def test_default_openai_model_gets_no_reasoning_at_once(start_model_server):
    model = start_model_server("ok", provider="openai")
    Agent(model="gpt-6-luna", temperature=0.5).ask("go")
    assert [body["reasoning_effort"] for body in model.chat_requests] == ["none"]


def test_model_that_rejects_tools_and_no_reasoning_is_guided(start_model_server):
    rejection = HttpResponse({"error": {"message": "unsupported", "param": "reasoning_effort"}}, 400)
    start_model_server(
        lambda body: rejection if body.keys() & {"tools", "reasoning_effort"} else "ok", provider="openai"
    )
    events = list(Agent().run("go"))
    assert events[-1].answer == "ok" and "guided" in filter_events(events, "Notice")[-1].text


def test_credentials_in_ollama_host_become_basic_authentication(start_model_server):
    model = start_model_server("ok")
    process = run_cli("-v", "go", OLLAMA_HOST=model.url.replace("//", "//user:p%40ss@"))
    assert model.received[-1].headers["Authorization"] == "Basic dXNlcjpwQHNz" and "p%40ss" not in process.stderr


def test_rejected_key_is_traced_to_its_source(start_model_server, home, monkeypatch):
    model = start_model_server(HttpResponse({"error": "bad key"}, 401), provider="openai")
    (home / ".env").write_text(f"OPENAI_API_KEY=new-key-1\nOPENAI_BASE_URL={model.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert "OPENAI_API_KEY from the environment" in get_error_detail()
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert "OPENAI_API_KEY from .env" in get_error_detail()


def test_loading_server_is_awaited(start_model_server):
    start_model_server(*[HttpResponse({"error": {"message": "Loading model"}}, 503)] * 4, "ok", provider="openai")
    assert Agent().ask("go") == "ok"


def test_bind_address_is_local(start_model_server, monkeypatch):
    model = start_model_server("ok", provider="openai", installed=["local.gguf"])
    monkeypatch.setenv("OPENAI_BASE_URL", model.url.replace("127.0.0.1", "0.0.0.0") + "/v1")
    assert next(Agent().run("go")).model == "local.gguf"


def test_setup_script_stops_before_the_download_on_a_new_ollama(stack, tmp_path):
    url = stack.enter_context(serve_http(lambda request: {"version": "0.34.1", "models": []}))
    process = run_cli(
        "--for-tests", module="scripts.local_model", OLLAMA_HOST=url, XDG_CACHE_HOME=str(tmp_path / "cache")
    )
    assert process.returncode == 1 and "cannot import" in process.stderr and not (tmp_path / "cache").exists()
