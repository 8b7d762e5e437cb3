"""The agent that asks a language model for each action."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from truegym.core.errors import Refusal, TruegymError
from truegym.core.llm import history
from truegym.core.llm.client import ContextTooLong, Endpoint, ModelClient, Reply
from truegym.core.llm.conversation import dump_action
from truegym.core.messages import GymAction
from truegym.rollouts.agents.base import MAX_CONSECUTIVE_UNPARSED, AgentContext
from truegym.rollouts.settings import ModelSettings, ReplyMode


class OutOfTokens(TruegymError):
    """The episode ended because of a token limit, not the model's actions. A retry would not help."""


def play_model(
    context: AgentContext, client: ModelClient, settings: ModelSettings, seeded: bool
) -> Iterator[GymAction]:
    transcript, options = context.transcript, _build_options(context.action_type, client.endpoint, settings)
    budget = settings.history_tokens
    unparsed: list[Reply] = []
    while len(unparsed) < MAX_CONSECUTIVE_UNPARSED:
        seed = {"seed": context.rng.getrandbits(31)} if seeded else {}
        reply, budget = _ask(context, client, {**options, **seed}, budget)
        transcript.prompt_tokens += reply.prompt_tokens
        transcript.completion_tokens += reply.completion_tokens
        try:
            action = reply.parse_action(context.action_type)
            dump_action(action)  # refuses an action that can't be stored
        except Refusal as refusal:
            # Stored as text, since servers refuse a request whose history has a malformed tool call.
            calls = [call["function"]["arguments"] for call in reply.tool_calls]
            transcript.add_unparsed("\n".join([reply.text, *calls]).strip(), str(refusal))
            unparsed.append(reply)
            continue
        unparsed.clear()
        transcript.add_reply(Reply(reply.text, reply.tool_calls[:1]).as_message())
        yield action
    if any(reply.cut_off for reply in unparsed) and not settings.score_cut_off:
        raise OutOfTokens(
            f"replies kept being cut off at {settings.max_tokens} tokens: "
            "raise --max-tokens, or count it against the model with --score-cut-off"
        )


def _ask(
    context: AgentContext, client: ModelClient, options: dict[str, Any], budget: int
) -> tuple[Reply, int]:
    """Return the reply and the history budget, which is halved whenever the context is too long."""
    transcript = context.transcript
    while True:
        shown = history.trim(transcript.messages, budget)
        try:
            return client.complete(history.to_request_messages(shown, transcript.pictures), **options), budget
        except ContextTooLong as error:
            if shown == history.trim(transcript.messages, 0):
                raise OutOfTokens(f"the task and one turn don't fit the model's context: {error}") from None
            budget = history.estimate_tokens(shown) // 2


def _build_options(
    action_type: type[GymAction], endpoint: Endpoint, settings: ModelSettings
) -> dict[str, Any]:
    limit = endpoint.build_token_limit(settings.max_tokens)
    temperature = {} if settings.temperature is None else {"temperature": settings.temperature}
    return {**_build_reply_format(action_type, settings.mode), **limit, **temperature, **settings.extra_body}


@cache
def _build_reply_format(action_type: type[GymAction], mode: ReplyMode) -> dict[str, Any]:
    tool = action_type.tool_schema()
    schema = {"name": action_type.tool_name, "schema": tool["function"]["parameters"]}
    formats: dict[ReplyMode, dict[str, Any]] = {
        "tools": {"tools": [tool]},
        "schema": {"response_format": {"type": "json_schema", "json_schema": schema}},
        "text": {},
    }
    return formats[mode]
