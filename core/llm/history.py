"""Fit a conversation into a model's context, and put it in the form that endpoints take."""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence

from truegym.core.llm.client import Message
from truegym.core.llm.conversation import pictures_of, text_of

# No tokenizer is at hand for a remote model. Code and JSON run near three characters a token.
_CHARACTERS_A_TOKEN = 3
_TOKENS_A_PICTURE = 1500
_PICTURES_SHOWN = 3


def trimmed(messages: Sequence[Message], budget: int) -> list[Message]:
    """The opening, which states the task, and the latest whole turns that fit. The last one always stays."""
    starts = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    shown = _with_latest_pictures(messages)
    if not starts:
        return shown
    opening = shown[: starts[0]]
    first = _start_of_last_observed_turn(messages, starts)
    spent = size(opening) + size(shown[first:])
    for start in reversed([start for start in starts if start < first]):
        spent += size(shown[start:first])
        if spent > budget:
            break
        first = start
    return opening + shown[first:]


def size(messages: Sequence[Message]) -> int:
    """An estimate of the tokens in `messages`."""
    characters = sum(len(text_of(each)) + len(str(each.get("tool_calls", ""))) for each in messages)
    pictures = sum(len(pictures_of(each)) for each in messages)
    return characters // _CHARACTERS_A_TOKEN + pictures * _TOKENS_A_PICTURE


def for_endpoint(messages: Sequence[Message], pictures: Mapping[str, bytes]) -> list[Message]:
    """`messages` with each picture's path replaced by the picture, and without our own marks."""

    def sent(part: Message) -> Message:
        if part["type"] != "image":
            return part
        encoded = base64.b64encode(pictures[part["path"]]).decode()
        return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{encoded}"}}

    outgoing = [{name: value for name, value in each.items() if name != "unparsed"} for each in messages]
    for message in outgoing:
        if isinstance(message["content"], list):
            message["content"] = [sent(part) for part in message["content"]]
    return outgoing


def _start_of_last_observed_turn(messages: Sequence[Message], starts: Sequence[int]) -> int:
    """A correction shows no state, so the turns since the last real step all stay."""
    return next((start for start in reversed(starts) if not messages[start].get("unparsed")), starts[0])


def _with_latest_pictures(messages: Sequence[Message]) -> list[Message]:
    shown = list(messages)
    illustrated = [place for place, message in enumerate(messages) if isinstance(message["content"], list)]
    for place in illustrated[:-_PICTURES_SHOWN]:
        text = f"{text_of(messages[place])}\n(An earlier picture is left out.)"
        shown[place] = {**messages[place], "content": text.lstrip()}
    return shown
