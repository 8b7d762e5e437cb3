"""An episode as the report's viewer shows it: turn by turn, with its pictures made small."""

from __future__ import annotations

import base64
import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PIL import Image

from truegym.core.llm.client import Message
from truegym.core.llm.conversation import pictures_of, text_of
from truegym.rollouts.store.records import Episode
from truegym.rollouts.store.run_folder import Run

_LARGEST_PICTURE = (1280, 1280)


class Pictures:
    """Puts each distinct picture in the page once, up to a limit."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._known: dict[str, dict[str, Any]] = {}
        self._new: list[tuple[str, str]] = []

    def view(self, path: Path) -> dict[str, Any]:
        """The picture's id in the page and its original size, or why it is not there."""
        if path.name in self._known:
            return self._known[path.name]
        if len(self._known) >= self._limit:
            return {"absent": f"{path.name} is beyond --max-pictures; it is in the run's pictures folder."}
        try:
            with Image.open(path, formats=["PNG"]) as original:
                picture, size = original.convert("RGB"), original.size
        except OSError:
            return {"absent": f"{path.name} is missing from the run's pictures folder, or damaged."}
        picture.thumbnail(_LARGEST_PICTURE)
        packed, name = io.BytesIO(), f"picture-{len(self._known)}"
        picture.save(packed, "WEBP", quality=75, method=2)
        self._new.append((name, base64.b64encode(packed.getvalue()).decode()))
        self._known[path.name] = {"id": name, "size": size}
        return self._known[path.name]

    def take_new(self) -> list[tuple[str, str]]:
        """The pictures not yet written, each with its id."""
        new, self._new = self._new, []
        return new


def episode_view(run: Run, episode: Episode, pictures: Pictures) -> dict[str, Any]:
    def seen(messages: Sequence[Message]) -> dict[str, Any]:
        return {
            "text": "\n".join(filter(None, map(text_of, messages))),
            "pictures": [pictures.view(run.picture(name)) for each in messages for name in pictures_of(each)],
        }

    messages = episode.messages
    replies = [place for place, message in enumerate(messages) if message["role"] == "assistant"]
    ends = [*replies, len(messages)]
    steps = {
        step.message: (step, action) for step, action in zip(episode.steps, episode.actions, strict=True)
    }
    opening, turns = seen(messages[1 : ends[0]]), []
    for place, end in zip(replies, ends[1:], strict=True):
        turn: dict[str, Any] = {"said": text_of(messages[place]), "seen": seen(messages[place + 1 : end])}
        if place in steps:
            step, action = steps[place]
            if turn["said"] == json.dumps(action, ensure_ascii=False):
                turn["said"] = ""
            fields = [[name, _as_text(value)] for name, value in action.items()]
            turn |= {"action": fields, **step.model_dump(exclude={"message"})}
        turns.append(turn)
    tokens = [episode.prompt_tokens, episode.completion_tokens]
    return {"system": text_of(messages[0]), "opening": opening, "turns": turns, "tokens": tokens}


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
