"""An episode as a conversation, in its stored form: chat messages that refer to pictures by path."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from truegym.core.errors import Refusal
from truegym.core.llm.client import Message
from truegym.core.messages import GymAction, GymObservation
from truegym.core.text import escape_surrogates

# A stored episode nests each action this deep, and must stay within its JSON reader's depth limit.
_RECORD_DEPTH = 4


@dataclass
class Transcript:
    messages: list[Message]
    pictures: dict[str, bytes] = field(default_factory=dict)
    replies: int = 0
    unparsed: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def add_observation(self, observation: GymObservation) -> None:
        """Add it as a tool's result if the last message is a tool call, and otherwise as a user message."""
        text = escape_surrogates(observation.render())
        pictures = [self._store_picture(image) for image in observation.images()]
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
        """Add the reply that a model would have given, for an agent that produces no text."""
        self.add_reply({"role": "assistant", "content": json.dumps(dump_action(action), ensure_ascii=False)})

    def add_unparsed(self, text: str, correction: str) -> None:
        self.add_reply(
            {"role": "assistant", "content": escape_surrogates(text) or "(empty)", "unparsed": True}
        )
        self.messages.append({"role": "user", "content": escape_surrogates(correction)})
        self.unparsed += 1

    def _store_picture(self, image: str) -> Message:
        picture = base64.b64decode(image)
        path = f"pictures/{hashlib.blake2b(picture, digest_size=12).hexdigest()}.png"
        self.pictures[path] = picture
        return {"type": "image", "path": path}


def build_system_message(action_type: type[GymAction], calls_tools: bool) -> Message:
    how = f" Send it by calling the {action_type.tool_name} tool." if calls_tools else ""
    return {"role": "system", "content": action_type.system_prompt() + how}


def dump_action(action: GymAction) -> dict[str, Any]:
    """Return the action as plain data. Raise `Refusal` if it could not be stored and read back."""
    try:
        written = action.model_dump_json(exclude_unset=True)
        from_json("[" * _RECORD_DEPTH + written + "]" * _RECORD_DEPTH)
    except ValueError:
        raise Refusal("Not a valid action: it is nested too deeply, or is not valid Unicode.") from None
    fields: dict[str, Any] = from_json(written)
    return fields


def _get_parts(message: Message) -> list[Message]:
    """A message's content as a list of text and image parts, even if it is a plain string."""
    content = message.get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def get_text(message: Message) -> str:
    return "\n".join(part["text"] for part in _get_parts(message) if part["type"] == "text")


def get_picture_paths(message: Message) -> list[str]:
    return [part["path"] for part in _get_parts(message) if part["type"] == "image"]
