"""The conversation layer: a model's replies go in, and actions and messages come out.

It does no I/O. Whoever owns the environment steps it with each action, and passes the observation back.
"""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from truegym.core.errors import Refusal
from truegym.core.llm import history
from truegym.core.llm.replies import from_tool_call
from truegym.core.llm.reply import Message, Reply
from truegym.core.llm.transcript import Transcript
from truegym.core.messages import GymAction, GymObservation
from truegym.core.text import escape_surrogates

# After this many replies in a row without an action, the episode ends with its current score.
MAX_CONSECUTIVE_UNPARSED = 3

# A stored episode nests each action this deep, and must stay within its JSON reader's depth limit.
_RECORD_DEPTH = 4
_CUT_OFF = "Your reply was cut off at the token limit, and nothing was done. Send one action, more briefly."
_SAME_CALL = "The calls of one reply are one step. See the result of the first."
_OVER = "The episode is over. Make no further call."


class Conversation:
    """One episode as a model sees it, from its first observation on."""

    def __init__(
        self, action_type: type[GymAction], first: GymObservation, *, tools: bool = True, diffs: bool = False
    ) -> None:
        self.action_type, self.observation = action_type, first
        self.tools = [action_type.tool_schema()] if tools else []
        self.transcript = Transcript([build_system_message(action_type, tools, first.system_prompt())])
        # Why the last reply held no action, or None if it held one.
        self.correction: str | None = None
        self._diffs = diffs
        self._misses: list[Reply] = []
        self._calls: Sequence[Message] = ()
        self._latest: list[Message] = []
        self.observe(first)
        self._latest = list(self.transcript.messages)

    @property
    def is_over(self) -> bool:
        return self.observation.done or len(self._misses) >= MAX_CONSECUTIVE_UNPARSED

    @property
    def is_out_of_tokens(self) -> bool:
        """Whether it ended without an action, and the token limit had a part in that."""
        return self.is_over and any(reply.cut_off for reply in self._misses)

    def get_next_messages(self) -> list[Message]:
        """For a caller who keeps the history: the opening, or what to append after the last reply."""
        return history.to_request_messages(self._latest, self.transcript.pictures)

    def read(self, reply: Reply) -> GymAction | None:
        """The reply's action. If it has none, the next messages tell the model what to send."""
        self._calls = reply.tool_calls
        if self.is_over:
            self.correction, self._latest = _OVER, _answer(reply.tool_calls, _OVER)
            return None
        self.transcript.replies += 1
        self.transcript.prompt_tokens += reply.prompt_tokens
        self.transcript.completion_tokens += reply.completion_tokens
        try:
            # A truncated program can look like a complete action, so a reply that was cut off is never run.
            if reply.cut_off:
                raise Refusal(_CUT_OFF)
            action = self.action_type.parse(reply.text, reply.tool_calls)
            dump_action(action)
        except Refusal as refusal:
            usual = self.action_type.example
            self._add_miss(reply, str(refusal).replace(usual, self.observation.action_example() or usual))
            return None
        self.correction, self._misses = None, []
        calls = tuple(map(_repair_call, reply.tool_calls))
        stored = replace(reply, text=escape_surrogates(reply.text), tool_calls=calls)
        self.transcript.messages.append(stored.as_message())
        return action

    def add_action(self, action: GymAction) -> None:
        """Add the reply that a model would have given, for an agent that produces no text."""
        text = json.dumps(dump_action(action), ensure_ascii=False)
        self.correction, self._misses, self._calls = None, [], ()
        self.transcript.replies += 1
        self.transcript.messages.append(Reply(text).as_message())

    def refuse(self, text: str, correction: str) -> None:
        """Add a reply that the caller has found to hold no action."""
        self._calls = ()
        self.transcript.replies += 1
        self._add_miss(Reply(text), correction)

    def observe(self, observation: GymObservation) -> None:
        """Add what the last action led to."""
        previous, self.observation = self.observation, observation
        text = escape_surrogates(observation.render())
        if self._diffs and self.transcript.replies:
            self.transcript.full_texts[len(self.transcript.messages)] = text
            text = escape_surrogates(observation.render_changes(previous))
        pictures = [self.transcript.store_picture(image) for image in observation.images()]
        self._latest = _answer(self._calls, text, pictures)
        self.transcript.messages += self._latest

    @contextlib.contextmanager
    def undo_on_error(self) -> Iterator[None]:
        """Around one turn: if it raises, the conversation is as before, and can take the same reply again."""
        transcript = self.transcript
        before, counts, length = dict(vars(self)), dict(vars(transcript)), len(transcript.messages)
        try:
            yield
        except BaseException:
            vars(self).update(before)
            vars(transcript).update(counts)
            del transcript.messages[length:]
            transcript.full_texts.pop(length + 1, None)
            raise

    def _add_miss(self, reply: Reply, correction: str) -> None:
        self.correction = escape_surrogates(correction)
        self._misses = [*self._misses, reply]
        self._latest = _answer(reply.tool_calls, self.correction)
        # Stored as text, since servers refuse a request whose history has a malformed tool call.
        said = "\n".join([reply.text, *(call["function"]["arguments"] for call in reply.tool_calls)]).strip()
        stored = replace(reply, text=escape_surrogates(said) or "(empty)", tool_calls=())
        self.transcript.messages += [{**stored.as_message(), "unparsed": True}, *_answer((), self.correction)]
        self.transcript.unparsed += 1


def _answer(calls: Sequence[Message], text: str, pictures: Sequence[Message] = ()) -> list[Message]:
    """A result for each tool call, as endpoints demand, or else a user's message."""
    if not calls:
        return [
            {"role": "user", "content": [{"type": "text", "text": text}, *pictures] if pictures else text}
        ]
    results: list[Message] = [
        {"role": "tool", "tool_call_id": call["id"], "content": _SAME_CALL if position else text}
        for position, call in enumerate(calls)
    ]
    # A tool's result may hold only text.
    return [*results, {"role": "user", "content": list(pictures)}] if pictures else results


def _repair_call(call: Message) -> Message:
    """Arguments that we could read may still be more than a server will parse in the next request."""
    with contextlib.suppress(ValueError):
        if isinstance(from_json(call["function"]["arguments"]), dict):
            return call
    try:
        arguments = from_tool_call(call)
    except Refusal:  # The call's name was the whole action.
        arguments = {}
    text = escape_surrogates(json.dumps(arguments, ensure_ascii=False))
    return {**call, "function": {**call["function"], "arguments": text}}


def build_system_message(
    action_type: type[GymAction], calls_tools: bool, prompt: str | None = None
) -> Message:
    """`prompt` replaces the action's own. It may be the text of an earlier system message."""
    how = f" Send it by calling the {action_type.tool_name} tool."
    rules = (prompt or action_type.system_prompt()).removesuffix(how)
    return {"role": "system", "content": rules + how if calls_tools else rules}


def dump_action(action: GymAction) -> dict[str, Any]:
    """Return the action as plain data. Raise `Refusal` if it could not be stored and read back."""
    try:
        written = action.model_dump_json(exclude_unset=True)
        from_json("[" * _RECORD_DEPTH + written + "]" * _RECORD_DEPTH)
    except ValueError:
        raise Refusal("Not a valid action: it is nested too deeply, or is not valid Unicode.") from None
    fields: dict[str, Any] = from_json(written)
    return fields
