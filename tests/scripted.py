"""A model server that replies from a script, in either API, and is as strict as the strictest real ones."""

import itertools
import json
import re
from dataclasses import dataclass, field

from agent.guided.protocol import INCOMPLETE

from .loopback import HttpResponse

DEFAULT_MODEL = "qwen3:4b-instruct-2507-q4_K_M"
CHUNKED = {"Transfer-Encoding": "chunked"}


@dataclass
class ScriptedReply:
    """A reply, to be encoded for the API that was called. `extra` adds fields to the message."""

    text: object = ""
    calls: list = field(default_factory=list)
    finish: str = "stop"
    extra: dict = field(default_factory=dict)


def build_call(name, /, **arguments):
    return ScriptedReply(calls=[(name, arguments)])


def build_guided_call(tool, then="answer", **arguments):
    return json.dumps({"calls": [{tool: arguments}], "then": then})


CHOOSE_ANSWER = build_guided_call("answer")


def get_schema(body):
    return body.get("format") or body.get("response_format", {}).get("json_schema", {}).get("schema")


class GuidedScript:
    """A reply function for guided calls. After `calls` it chooses to answer; the last of `answers` repeats."""

    def __init__(self, calls=(), answers=("ok",), confirmation="yes", is_incomplete=False):
        self.calls = itertools.chain(calls, itertools.repeat(CHOOSE_ANSWER))
        self.answers = itertools.chain(answers, itertools.repeat(answers[-1]))
        self.confirmation, self.is_incomplete = confirmation, is_incomplete

    def __call__(self, body):
        if not (schema := get_schema(body)):
            return next(self.answers)
        if "calls" in schema["properties"]:
            return next(self.calls)
        if INCOMPLETE in schema["properties"]["choice"]["enum"]:
            return json.dumps({"choice": INCOMPLETE if self.is_incomplete else "the answer"})
        return json.dumps({"choice": self.confirmation})


class ScriptedModel:
    """Each reply is text, a `ScriptedReply`, an `HttpResponse`, or a function of the request. The last repeats."""

    def __init__(
        self,
        replies,
        parameters=7e9,
        capabilities=("completion", "tools"),
        installed=(DEFAULT_MODEL, "qwen2.5:3b"),
        max_characters=None,
        max_context=32768,
        streams=None,
        chunk_size=4,
    ):
        self.replies = itertools.chain(replies, itertools.repeat(replies[-1]))
        self.parameters, self.capabilities, self.installed = int(parameters), capabilities, installed
        self.max_characters, self.max_context = max_characters, max_context
        self.streams, self.chunk_size = streams, chunk_size  # streams=None follows the request
        self.chat_requests, self.received, self.ids = [], [], itertools.count(1)

    @property
    def last_messages(self):
        """The messages of the latest request."""
        return self.chat_requests[-1]["messages"]

    def __call__(self, request):
        self.received.append(request)
        if request.path == "/api/tags":
            return {"models": [{"name": name, "remote_host": "remote" in name} for name in self.installed]}
        if request.path == "/v1/models":
            return {
                "data": [
                    {"id": name, "owned_by": "library", "meta": {"n_params": self.parameters}}
                    for name in self.installed
                ]
            }
        if request.path not in ("/api/show", "/api/chat", "/v1/chat/completions"):
            return HttpResponse("404 page not found", 404)
        body, is_ollama = request.json, request.path.startswith("/api")
        if is_ollama and body["model"] not in self.installed:
            return HttpResponse({"error": f"model '{body['model']}' not found"}, 404)
        if request.path == "/api/show":
            options = {"general.parameter_count": self.parameters, "llama.context_length": self.max_context}
            return {"capabilities": self.capabilities, "model_info": options}
        if body.get("_debug_render_only"):
            prompt = "".join(f"<{m['role']}>{m['content']}\n" for m in body["messages"])
            return {"_debug_info": {"rendered_template": prompt}}
        self.chat_requests.append(body)
        if fault := find_history_error(body["messages"], is_ollama):
            return HttpResponse({"error": f"invalid history: {fault}"}, 400)
        if self.max_characters and sum(len(message["content"]) for message in body["messages"]) > self.max_characters:
            if is_ollama:
                return HttpResponse({"error": "the input length exceeds the context length"}, 400)
            return HttpResponse({"error": {"message": "too long", "code": "context_length_exceeded"}}, 400)
        reply = next(self.replies)
        reply = reply(body) if callable(reply) else reply
        if isinstance(reply, HttpResponse):
            return reply
        complete = self.encode_reply(ScriptedReply(reply) if isinstance(reply, str) else reply, is_ollama)
        if not (body.get("stream") if self.streams is None else self.streams):
            return complete
        return HttpResponse(
            encode_chunks(self.encode_ndjson(complete) if is_ollama else self.encode_sse(complete)), 200, CHUNKED
        )

    def split_text(self, text):
        return [text[index : index + self.chunk_size] for index in range(0, len(text), self.chunk_size)]

    def encode_ndjson(self, complete):
        for text in self.split_text(complete["message"]["content"]):
            yield json.dumps({"message": {"content": text}, "done": False}, ensure_ascii=False) + "\n"
        yield json.dumps(complete | {"message": complete["message"] | {"content": ""}}) + "\n"

    def encode_sse(self, complete):
        [choice] = complete["choices"]
        deltas = [{"content": text} for text in self.split_text(choice["message"]["content"])]
        for index, entry in enumerate(choice["message"].get("tool_calls", [])):
            deltas.append({"tool_calls": [entry | {"index": index, "function": {"name": entry["function"]["name"]}}]})
            for text in self.split_text(entry["function"]["arguments"]):
                deltas.append({"tool_calls": [{"index": index, "function": {"arguments": text}}]})
        events = [{"choices": [{"delta": delta}]} for delta in deltas]
        events += [{"choices": [{"finish_reason": choice["finish_reason"]}]}, complete | {"choices": []}]
        yield from (f"data: {json.dumps(event, ensure_ascii=False)}\n\n" for event in events)
        yield "data: [DONE]\n\n"

    def encode_reply(self, reply, is_ollama):
        message = {"role": "assistant", "content": reply.text}
        for name, arguments in reply.calls:
            written = json.dumps(arguments) if isinstance(arguments, dict) and not is_ollama else arguments
            entry = {"id": f"call{next(self.ids):05}", "function": {"name": name, "arguments": written}}
            message.setdefault("tool_calls", []).append(entry)
        message |= reply.extra
        if is_ollama:
            return {"message": message, "done": True, "done_reason": reply.finish, "prompt_eval_count": 412}
        return {"choices": [{"message": message, "finish_reason": reply.finish}], "usage": {"prompt_tokens": 412}}


def encode_chunks(texts):
    """HTTP chunks of five bytes, which end inside lines and characters."""
    for data in map(str.encode, texts):
        for index in range(0, len(data), 5):
            yield b"%x\r\n%s\r\n" % (len(data[index : index + 5]), data[index : index + 5])
    yield b"0\r\n\r\n"


def find_history_error(messages, is_ollama):
    order = "".join(message["role"][0] for message in messages)
    if not re.fullmatch(r"s(u(at+)*a?)+", order) or re.search("tu|a$", order):
        return f"roles in the order {order}"
    pending_ids = []
    for message in messages:
        if not isinstance(message["content"], str):
            return "content is not a string"
        if message["role"] == "tool":
            if not pending_ids or pending_ids.pop(0) != message["tool_call_id"]:
                return "a result without its call"
        elif pending_ids:
            return "a call without its result"
        for entry in message.get("tool_calls", []):
            arguments = entry["function"]["arguments"]
            if not isinstance(arguments if is_ollama else json.loads(arguments), dict):
                return "arguments in the wrong form"
            if not re.fullmatch("[A-Za-z0-9]{9}", entry["id"]):
                return "a bad id"
            pending_ids.append(entry["id"])
    return "a call without its result" if pending_ids else None
