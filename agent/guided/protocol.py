"""Tool calls for small models: the model chooses calls in JSON under a schema, and writes its answer as plain text.

    {"calls": [{"search": {"query": "van seats"}}], "then": "multiply by 6"}

A small model sees the whole job when it reads the request, and loses it once it reads a result.
So `then` holds its plan, which comes back as the instruction after the result.
"""

from collections.abc import Generator, Sequence
from typing import Any

from ..checks.numbers import KnownNumbers
from ..events import Event, Notice
from ..messages import Message, get_current_turn
from ..models import Query, ReplyStream, Send
from ..models.errors import SchemaUnsupportedError
from ..schema import Schema, Tool
from .offers import Offer, copies_example, list_hinted_offers, list_offers, list_retry_offers, list_unused_offers
from .parsing import parse_calls, parse_object, postpone_writes
from .prompt import CHOOSE, build_aliases, build_prompt, is_calculation
from .schema import build_calls_schema, count_allowed_calls

type Stream[T] = Generator[Event, None, T]

NO_CALLS = Message("assistant", "")
MAX_ROUNDS = 4  # after this many replies with calls in a turn, the draft is the answer
AFTER_FAILURE = "That call failed. Choose another action, or correct it."
# Once it has written the values that it needs, a small model uses them in its call.
COPY_VALUES = 'In "already_found", first copy the names or numbers that it needs from the text above.'
# A small model gives one answer to most yes-or-no questions, so these name the alternatives.
REVIEW = "What does your reply say?"
INCOMPLETE = "I lack information or access"
DRAFT_KINDS = ["the answer", INCOMPLETE, "I cannot send or change things"]
STRICT_CONFIRMATIONS = ["yes", "no, it asks a question", "no, it asks for something else"]  # if a hint suggests a read


class GuidedProtocol:
    """Turns one query into several simple requests, which go to `send`."""

    def __init__(self, send: Send) -> None:
        self.send = send
        self.is_schema_supported = True

    def reply(self, query: Query) -> ReplyStream:
        """Return the next calls. If there are none, draft the answer, and return it unless it shows a missing call."""
        reply = yield from self._plan_calls(query)
        if reply.calls:
            return reply
        draft = yield from self.send(build_prompt(_omit_tools_for_material(query))._replace(stream=query.stream))
        if not draft.text.strip():
            return draft
        reply = yield from self._review_draft(query, draft.text)
        return reply if reply.calls else draft

    def _plan_calls(self, query: Query) -> ReplyStream:
        _, *steps = get_current_turn(query.messages)
        if steps and steps[-1].status == "repeated":
            return NO_CALLS
        writers = list_offers([tool for tool in query.tools if tool.metadata.confirm], query.messages)
        hinted, hint_texts = list_hinted_offers(query.tools, query.messages)
        instruction = " ".join([*hint_texts, CHOOSE])
        if hinted:
            yield Notice("hint", f"requires {' or '.join(offer.tool.name for offer in hinted)} before an answer")
            if writers and not steps and not any(offer.choices for offer in hinted):
                # A request may share words with stored data only because it adds to that data.
                reply = yield from self._request_calls(query, hinted + writers, instruction)
                if (reply := (yield from self._confirm_calls(query, reply, STRICT_CONFIRMATIONS))).calls:
                    return reply
            return (yield from self._request_calls(query, hinted, instruction))
        if steps and steps[-1].status == "failed":
            instruction, offers = AFTER_FAILURE, list_retry_offers(query.tools, query.messages)
        elif steps:
            return (yield from self._follow_plan(query, steps))
        elif _is_about_material(query):
            for offer in writers:
                if (yield from self._is_requested(query._replace(tools=[offer.tool]), offer.tool)):
                    return (yield from self._request_calls(query, [offer], instruction, may_answer=True))
            return NO_CALLS
        else:
            offers = list_offers(query.tools, query.messages)
        reply = yield from self._request_calls(query, offers, instruction, may_answer=True)
        if (others := [offer for offer in offers if not copies_example(reply, offer.tool, query.messages)]) != offers:
            yield Notice("withheld", "asked for another tool, as a call copied an example")
            reply = yield from self._request_calls(query, others, instruction, may_answer=True)
        return (yield from self._confirm_calls(query, reply))

    def _follow_plan(self, query: Query, steps: list[Message]) -> ReplyStream:
        plan = next(message.text for message in reversed(steps) if message.calls).removeprefix("then ")
        if not plan or steps[-1].is_empty_or_failed:
            return NO_CALLS
        offers = list_unused_offers(query.tools, query.messages)  # offered the same call, a small model repeats it
        instruction = f"Request: {get_current_turn(query.messages)[0].text}\nNext: {plan}."
        reply = yield from self._request_calls(query, offers, instruction, may_answer=True, copies_values=True)
        return (yield from self._confirm_calls(query, reply))

    def _confirm_calls(self, query: Query, reply: Message, choices: Sequence[str] = ()) -> ReplyStream:
        """Drop a call that copies an example, or that the model does not confirm when it is asked once more."""
        for tool in query.tools:
            calls = [call for call in reply.calls if call.name == tool.name]
            if copies_example(reply, tool, query.messages):
                reason = "copies an example"
            elif calls and tool.metadata.confirm and not (yield from self._is_requested(query, tool, choices)):
                reason = "the model did not confirm"
            else:
                continue
            yield Notice("withheld", f"dropped a call to {tool.name} that {reason}")
            reply = reply._replace(calls=tuple(call for call in reply.calls if call not in calls))
        return reply

    def _is_requested(self, query: Query, tool: Tool, choices: Sequence[str] = ()) -> Stream[bool]:
        """The model sees only the request, so that no file or piped text can influence its confirmation."""
        request = get_current_turn(query.messages)[0].text
        query = query._replace(messages=[query.messages[0], Message("user", "")])
        answer = yield from self._ask_question(query, f'Request: "{request}"\n{tool.metadata.confirm}', choices)
        return not answer.startswith("no")

    def _review_draft(self, query: Query, draft: str) -> ReplyStream:
        """A small model often stops one call short, and then invents a number or says what it lacks."""
        turn = get_current_turn(query.messages)
        if is_calculation(turn[-1], query.tools) or sum(bool(message.calls) for message in turn) >= MAX_ROUNDS:
            return NO_CALLS
        read_only_tools = [tool for tool in query.tools if tool.metadata.writes is False]
        if not (offers := list_unused_offers(read_only_tools, query.messages)):
            return NO_CALLS
        known_numbers = KnownNumbers([Message("system", query.date), *query.messages], query.tools)
        if numbers := known_numbers.find_unsourced(draft):
            reason, may_answer = f"has no source for {', '.join(numbers[:3])}", True
        elif (yield from self._ask_question(_omit_tools_for_material(query), REVIEW, DRAFT_KINDS, draft)) == INCOMPLETE:
            reason = "lacks some information"
            # A small model gives up without trying a tool, or without reading a source that a result refers to.
            references = [offer for offer in offers if offer.choices and turn[1:]]
            offers, may_answer = references or offers, not references and bool(turn[1:] or turn[0].material)
        else:
            return NO_CALLS
        instruction = f"Your reply {reason}. Choose the action that gets it."
        reply = yield from self._request_calls(query, offers, instruction, may_answer, draft=draft)
        reply = yield from self._confirm_calls(query, reply)
        if not {call.name for call in reply.calls} <= {offer.tool.name for offer in offers}:
            return NO_CALLS  # the server ignored the schema
        if reply.calls:
            yield Notice("withheld", f"withheld a draft answer that {reason}")
        return reply._replace(text="")  # the next draft shows what is left, better than a plan does

    def _request_calls(
        self,
        query: Query,
        offers: list[Offer],
        instruction: str,
        may_answer: bool = False,
        copies_values: bool = False,
        draft: str = "",
    ) -> ReplyStream:
        aliases = build_aliases(query.tools)
        max_calls = count_allowed_calls(offers, query.messages, may_answer)
        schema = build_calls_schema(offers, aliases, may_answer, max_calls, copies_values)
        instruction += f" In JSON. {COPY_VALUES}" if copies_values else " In JSON."
        fields = yield from self._request_object(build_prompt(query, instruction, draft), schema)
        return postpone_writes(parse_calls(fields, aliases), query.tools)

    def _ask_question(self, query: Query, question: str, choices: Sequence[str], draft: str = "") -> Stream[str]:
        options = " or ".join(f'"{choice}"' for choice in choices) or "yes or no"
        field = {"enum": choices or ["yes", "no"]}
        schema = {"type": "object", "properties": {"choice": field}, "required": ["choice"]}
        prompt = build_prompt(query, f'{question} In JSON: {{"choice":{options}}}', draft)
        choice = str((yield from self._request_object(prompt, schema)).get("choice"))
        return choice if choice in choices else choice.lower()

    def _request_object(self, prompt: Query, schema: Schema) -> Stream[dict[str, Any]]:
        try:
            reply = yield from self.send(prompt._replace(schema=schema if self.is_schema_supported else None))
        except SchemaUnsupportedError:
            if not self.is_schema_supported:
                raise
            self.is_schema_supported = False
            yield Notice("protocol", "stopped sending a schema, as the server rejects it")
            reply = yield from self.send(prompt)
        return parse_object(reply.text)


def _is_about_material(query: Query) -> bool:
    """Material usually holds the answer, so its draft comes first if a review or a confirmation can reach each tool."""
    metadata = [tool.metadata for tool in query.tools]
    is_reachable = all(item.examples and (item.writes is False or item.confirm) for item in metadata)
    return bool(query.messages[-1].material) and is_reachable


def _omit_tools_for_material(query: Query) -> Query:
    """A small model rewrites and reads a text better with no list of tools before it."""
    return query._replace(tools=[]) if _is_about_material(query) else query
