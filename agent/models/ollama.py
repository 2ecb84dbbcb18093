"""Ollama's chat API: the messages and the tools go out in one HTTP POST, and one message comes back."""

from ..messages import Message
from . import Query, ReplyStream
from .calls import parse_call
from .client import ClientOptions, ErrorAdvice, Json, ModelClient, encode_tool
from .errors import ContextOverflowError, InvalidReplyError, ModelError, TruncatedReplyError
from .parsing import extract_text


class Ollama(ModelClient):
    """A model on an Ollama server. `context` and `max_context` are in tokens."""

    context: int

    def __init__(
        self,
        url: str,
        model: str,
        options: ClientOptions | None = None,
        *,
        context: int = 8192,
        max_context: int | None = None,
        can_think: bool = False,
        keep_alive: str = "",
    ) -> None:
        super().__init__(url, model, options)
        self.name = "Ollama"
        self.context = min(context, max_context or context)
        self.is_context_capped = self.context < context
        self.can_think = can_think
        self.keep_alive = keep_alive

    def reply(self, query: Query) -> ReplyStream:
        """POST the messages and the tools to /api/chat, and return the model's message."""
        body = {
            "model": self.model,
            "messages": [encode_message(message) for message in query.messages],
            **self._build_parameters(query),
        }
        if query.tools:
            body["tools"] = [encode_tool(tool) for tool in query.tools]
        response = yield from self.post("/api/chat", body, query)
        with self.expect_chat_reply():
            return self._decode_reply(response)

    def _build_parameters(self, query: Query) -> Json:
        options: Json = {"num_ctx": self.context, "num_predict": 4096}
        # A guided query is for a small model, which calls tools through a JSON schema: see guided/protocol.py.
        think = self.options.think or ("off" if query.is_guided else "")
        is_thinking = self.can_think and think != "off"
        if self.options.temperature is not None or not is_thinking:  # at 0, a thinking model may loop endlessly
            options["temperature"] = self.options.temperature or 0
        parameters: Json = {"options": options}
        if think:
            parameters["think"] = think == "on"
        if query.schema:
            parameters["format"] = query.schema
            options["num_predict"] = 4096 if is_thinking else 1024
        if query.is_guided or query.tools:  # a penalty stops a model from copying a value, or making a second call
            options["repeat_penalty"] = 1.0
        if query.is_guided and self.keep_alive:  # unloading the model discards the cached prompt
            parameters["keep_alive"] = self.keep_alive
        # By default Ollama silently drops the start of a long prompt, including the question.
        return parameters | {"stream": query.stream, "truncate": False, "shift": False}

    def _decode_reply(self, response: Json) -> Message:
        message, tokens = response["message"], response.get("prompt_eval_count")
        if not response.get("done"):
            raise InvalidReplyError("the model's reply ended prematurely")
        if response.get("done_reason") == "length":
            is_context_full = (tokens or 0) + response.get("eval_count", 0) >= self.context - 1
            raise ContextOverflowError("The reply filled the context.") if is_context_full else TruncatedReplyError()
        calls = tuple(parse_call(call["function"], call.get("id")) for call in message.get("tool_calls") or [])
        thinking = {"thinking": message["thinking"]} if calls and message.get("thinking") else None
        text = extract_text(message.get("content"))
        return Message("assistant", text, calls=calls, request_tokens=(tokens,), provider_fields=thinking)

    def get_error_advice(self) -> ErrorAdvice:
        """Return the fix for each kind of error."""
        context_fix = ": raise --context (AGENT_CONTEXT)"
        if self.is_context_capped:
            context_fix = ", this model's maximum: use a larger --model"
        return ErrorAdvice(
            url="Start Ollama with `ollama serve` (https://ollama.com/download), or check OLLAMA_HOST.",
            key="Set OLLAMA_API_KEY for ollama.com, user:password@ in OLLAMA_HOST for a proxy, or run `ollama signin`.",
            model=f"Run `ollama pull {self.model}`, or pick another with --model.",
            context=f"The context is {self.context:,} tokens{context_fix}",
        )

    def render_prompt(self, body: Json) -> str | None:
        """Return the text that the model reads after templating, which -v shows."""
        # num_predict limits the versions that ignore the debug field and generate a reply.
        probe = body | {"_debug_render_only": True, "stream": False, "options": body["options"] | {"num_predict": 1}}
        try:
            debug_info: dict[str, str] = self.fetch_metadata("/api/chat", probe).get("_debug_info") or {}
        except ModelError:
            return None
        return debug_info.get("rendered_template")


def encode_message(message: Message) -> Json:
    """Return `message` in Ollama's JSON format."""
    encoded: Json = {"role": message.role, "content": message.content, **(message.provider_fields or {})}
    if message.calls:
        encoded["content"] = ""  # many templates omit the calls of a message that has text
        encoded["tool_calls"] = [
            {"id": call.id, "function": {"name": call.name, "arguments": call.arguments}} for call in message.calls
        ]
    if message.tool_call:
        encoded |= {"tool_name": message.tool_call.name, "tool_call_id": message.tool_call.id}
    return encoded
