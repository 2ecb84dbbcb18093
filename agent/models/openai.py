"""Any OpenAI-compatible /chat/completions endpoint."""

import json
import re

from ..events import Notice
from ..messages import Call, Message
from ..util.http_client import is_loopback
from . import Query, ReplyStream
from .calls import parse_call
from .client import ClientOptions, ErrorAdvice, Json, ModelClient, encode_tool
from .errors import (
    ContextOverflowError,
    ModelError,
    RequestRejectedError,
    ToolsUnsupportedError,
    TransientError,
    TruncatedReplyError,
    extract_error_message,
)
from .parsing import extract_text

# Servers that send these fields reject a history without them, and other servers reject a history with them.
PROVIDER_FIELDS = ("reasoning_content", "reasoning_details", "extra_content", "reasoning")
KNOWN_FINISH_REASONS = "(?i)stop|eos|^end|tool|function|^complete|length|content_filter"  # any other aborts a reply


class OpenAI(ModelClient):
    """A model on an OpenAI-compatible server."""

    def __init__(self, url: str, model: str, options: ClientOptions | None = None) -> None:
        super().__init__(url, model, options)
        self.overrides: Json = {}  # replace the defaults that this server rejected; None omits a field

    def reply(self, query: Query) -> ReplyStream:
        """POST the messages and the tools. If the server rejects a default parameter, retry without it."""
        while True:
            try:
                response = yield from self.post("/chat/completions", self._build_body(query), query)
            except RequestRejectedError as error:
                yield self._override_default(error, query)
            else:
                with self.expect_chat_reply():
                    return self._decode_reply(response)

    def get_error_advice(self) -> ErrorAdvice:
        """Return the fix for each kind of error."""
        return ErrorAdvice(
            url="Check that the server is running, and OPENAI_BASE_URL (most end in /v1).",
            key="No key was sent. Set OPENAI_API_KEY where OPENAI_BASE_URL is set: in .env or in the environment.",
            model="Pick a model that it serves with --model, or set OPENAI_MODEL.",
            context="Raise the context size on the server (--context reaches only Ollama), or change --model",
        )

    def _build_body(self, query: Query) -> Json:
        body: Json = {"model": self.model, "messages": [_encode_message(message) for message in query.messages]}
        body |= self._build_defaults(query)
        if self.options.temperature is not None:
            body["temperature"] = self.options.temperature
        if self.options.think == "on":
            body["reasoning_effort"] = "medium"
        if query.schema:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": query.schema}}
        if query.tools:
            body["tools"] = [encode_tool(tool) for tool in query.tools]
        return body

    def _build_defaults(self, query: Query) -> Json:
        """Return the parameters that the user did not set."""
        fields: Json = {"stream_options": {"include_usage": True}} if query.stream else {}
        fields["stream"] = query.stream
        # gpt-6-luna accepts tools and a temperature only without reasoning.
        if self.options.think == "off" or query.is_guided or self.model.startswith("gpt-6-luna"):
            fields["reasoning_effort"] = "none"
        if is_loopback(self.url):  # hosted reasoning models reject both of these
            fields["temperature"] = 0 if self.options.temperature is None else None
            fields["max_tokens"] = 2048 if query.schema else None
        fields |= self.overrides | ({"reasoning_effort": None} if self.options.think == "on" else {})
        return {field: value for field, value in fields.items() if value is not None}

    def _override_default(self, error: RequestRejectedError, query: Query) -> Notice:
        """Change the default parameter that `error` names, or raise `error` if there is none."""
        for field in self._build_defaults(query):
            if re.search(rf"\b{field}\b", error.body):
                self.overrides[field] = None
                return Notice("protocol", f"stopped sending {field}, as the server rejects it")
        if "reasoning_effort" not in error.body or not query.tools:
            raise error
        if "reasoning_effort" in self.overrides or self.options.think == "on":
            raise ToolsUnsupportedError(f"{error} Or use --protocol guided.")
        self.overrides["reasoning_effort"] = "none"
        return Notice("protocol", "turned reasoning off, as the server rejects it beside tools")

    def _decode_reply(self, response: Json) -> Message:
        choice = (response["choices"] or [{"message": {}}])[0]
        finish_reason = choice.get("finish_reason") or "stop"
        if choice.get("error") or not re.search(KNOWN_FINISH_REASONS, finish_reason):
            cause = self.quote_text(extract_error_message(choice.get("error") or finish_reason))
            raise TransientError(f"{self.name} aborted its reply: {cause}.")
        if finish_reason == "content_filter":
            raise ModelError(f"{self.name}'s content filter stopped the reply. Reword the request.")
        message, usage = choice["message"], response.get("usage") or {}
        calls = tuple(
            parse_call(call["function"], call.get("id"))._replace(provider_fields=_get_provider_fields(call))
            for call in message.get("tool_calls") or []
        )
        if finish_reason in ("length", "model_length"):
            if _is_context_full(usage):
                raise ContextOverflowError("The reply filled the context.")
            # A call with truncated arguments goes back to the model as an error, which it can correct.
            if not any(call.invalid_arguments for call in calls):
                raise TruncatedReplyError
        text = extract_text(message.get("content") or message.get("refusal"))
        provider_fields = _get_provider_fields(message if calls else message | {"reasoning": None})
        return Message(
            "assistant",
            text,
            calls=calls,
            request_tokens=(usage.get("prompt_tokens"),),
            provider_fields=provider_fields,
        )


def _is_context_full(usage: Json) -> bool:
    """No output limit is as low as 1,000 tokens, so a long prompt must be what truncated a shorter reply."""
    is_reply_short = 0 < (usage.get("completion_tokens") or 0) < 1000
    is_prompt_long = (usage.get("prompt_tokens") or 0) > 1000
    return is_reply_short and is_prompt_long


def _get_provider_fields(received: Json) -> Json:
    return {field: received[field] for field in PROVIDER_FIELDS if received.get(field) is not None}


def _encode_message(message: Message) -> Json:
    encoded: Json = {"role": message.role, "content": message.content, **(message.provider_fields or {})}
    if message.calls:
        encoded["tool_calls"] = [_encode_call(call) for call in message.calls]
    if message.tool_call:
        encoded["tool_call_id"] = message.tool_call.id
    return encoded


def _encode_call(call: Call) -> Json:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[:64] or "unnamed"  # an invented name may be invalid
    function = {"name": name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": call.id, "type": "function", "function": function, **(call.provider_fields or {})}
