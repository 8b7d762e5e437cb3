"""An episode as a conversation, in the form that is stored: chat messages, with pictures by path."""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from truegym.core.errors import Refusal
from truegym.core.llm.client import Message
from truegym.core.messages import GymAction, GymObservation
from truegym.core.text import printable

# A record nests an action this deep, and must still be within the depth that its reader accepts.
_RECORD_DEPTH = 4


@dataclass
class Transcript:
    messages: list[Message]
    pictures: dict[str, bytes] = field(default_factory=dict)
    replies: int = 0
    unparsed: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def observe(self, observation: GymObservation) -> None:
        """Add an observation: as the result of a tool call where it answers one, else as the user's turn."""
        text = printable(observation.render())
        pictures = [self._stored(image) for image in observation.images()]
        if calls := self.messages[-1].get("tool_calls"):
            self.messages.append({"role": "tool", "tool_call_id": calls[0]["id"], "content": text})
            if pictures:  # a tool's result may hold only text
                self.messages.append({"role": "user", "content": pictures})
        else:
            content = [{"type": "text", "text": text}, *pictures] if pictures else text
            self.messages.append({"role": "user", "content": content})

    def add_reply(self, message: Message) -> None:
        self.messages.append(message)
        self.replies += 1

    def add_action(self, action: GymAction) -> None:
        """Add the reply that a model would have given, for an agent that has no words of its own."""
        self.add_reply({"role": "assistant", "content": json.dumps(fields_of(action), ensure_ascii=False)})

    def add_unparsed(self, text: str, correction: str) -> None:
        self.add_reply({"role": "assistant", "content": printable(text) or "(empty)", "unparsed": True})
        self.messages.append({"role": "user", "content": printable(correction)})
        self.unparsed += 1

    def _stored(self, image: str) -> Message:
        picture = base64.b64decode(image)
        path = f"pictures/{hashlib.blake2b(picture, digest_size=12).hexdigest()}.png"
        self.pictures[path] = picture
        return {"type": "image", "path": path}


def system_message(action_type: type[GymAction], calls_tools: bool) -> Message:
    how = f" Send it by calling the {action_type.tool_name} tool." if calls_tools else ""
    return {"role": "system", "content": action_type.system_prompt() + how}


def fields_of(action: GymAction) -> dict[str, Any]:
    """The action as plain data, or a `Refusal` if no record could hold it."""
    try:
        written = action.model_dump_json(exclude_unset=True)
        from_json("[" * _RECORD_DEPTH + written + "]" * _RECORD_DEPTH)
    except ValueError:
        raise Refusal("Not a valid action: it is nested too deeply, or is not valid Unicode.") from None
    fields: dict[str, Any] = from_json(written)
    return fields


def parts_of(message: Message) -> Iterator[Message]:
    """A message's content as text and image parts, whichever form it has."""
    content = message.get("content") or []
    yield from [{"type": "text", "text": content}] if isinstance(content, str) else content


def text_of(message: Message) -> str:
    return "\n".join(part["text"] for part in parts_of(message) if part["type"] == "text")


def pictures_of(message: Message) -> list[str]:
    return [part["path"] for part in parts_of(message) if part["type"] == "image"]
