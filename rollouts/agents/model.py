"""The agent that asks a language model for each action."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from truegym.core.errors import Refusal, TruegymError
from truegym.core.llm import history
from truegym.core.llm.client import ContextTooLong, Endpoint, ModelClient, Reply
from truegym.core.llm.conversation import fields_of
from truegym.core.messages import GymAction
from truegym.rollouts.agents.base import MAX_UNPARSED_IN_A_ROW, Scene
from truegym.rollouts.settings import ModelSettings, ReplyMode


class OutOfTokens(TruegymError):
    """A token limit, and not the model's choice of action, ended the episode. Trying again won't help."""


def play_model(
    scene: Scene, client: ModelClient, settings: ModelSettings, seeded: bool
) -> Iterator[GymAction]:
    transcript, options = scene.transcript, _request_options(scene.action_type, client.endpoint, settings)
    budget = settings.history_tokens
    misses: list[Reply] = []
    while len(misses) < MAX_UNPARSED_IN_A_ROW:
        seed = {"seed": scene.stream.getrandbits(31)} if seeded else {}
        reply, budget = _ask(scene, client, {**options, **seed}, budget)
        transcript.prompt_tokens += reply.prompt_tokens
        transcript.completion_tokens += reply.completion_tokens
        try:
            action = reply.action(scene.action_type)
            fields_of(action)
        except Refusal as refusal:
            # Kept as text: a malformed tool call in the history makes servers refuse the next request.
            called = [call["function"]["arguments"] for call in reply.tool_calls]
            transcript.add_unparsed("\n".join([reply.text, *called]).strip(), str(refusal))
            misses.append(reply)
            continue
        misses.clear()
        transcript.add_reply(Reply(reply.text, reply.tool_calls[:1]).as_message())
        yield action
    if any(reply.cut_off for reply in misses) and not settings.score_cut_off:
        raise OutOfTokens(
            f"replies kept being cut off at {settings.max_tokens} tokens: "
            "raise --max-tokens, or count it against the model with --score-cut-off"
        )


def _ask(scene: Scene, client: ModelClient, options: dict[str, Any], budget: int) -> tuple[Reply, int]:
    """The reply, and the budget that proved to fit: it shrinks when the endpoint says that it must."""
    transcript = scene.transcript
    while True:
        shown = history.trimmed(transcript.messages, budget)
        try:
            return client.complete(history.for_endpoint(shown, transcript.pictures), **options), budget
        except ContextTooLong as error:
            if shown == history.trimmed(transcript.messages, 0):
                raise OutOfTokens(f"the task and one turn don't fit the model's context: {error}") from None
            budget = history.size(shown) // 2


def _request_options(
    action_type: type[GymAction], endpoint: Endpoint, settings: ModelSettings
) -> dict[str, Any]:
    limit = endpoint.token_limit(settings.max_tokens)
    temperature = {} if settings.temperature is None else {"temperature": settings.temperature}
    return {**_reply_format(action_type, settings.mode), **limit, **temperature, **settings.extra_body}


@cache
def _reply_format(action_type: type[GymAction], mode: ReplyMode) -> dict[str, Any]:
    tool = action_type.tool_schema()
    schema = {"name": action_type.tool_name, "schema": tool["function"]["parameters"]}
    formats: dict[ReplyMode, dict[str, Any]] = {
        "tools": {"tools": [tool]},
        "schema": {"response_format": {"type": "json_schema", "json_schema": schema}},
        "text": {},
    }
    return formats[mode]
