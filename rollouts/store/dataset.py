"""A run's successful episodes as conversations for supervised training."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

from truegym.core.errors import BadInput
from truegym.core.llm.client import Message
from truegym.core.llm.conversation import pictures_of, system_message, text_of
from truegym.envs import registry
from truegym.rollouts.plan import digest
from truegym.rollouts.store.records import Episode
from truegym.rollouts.store.run_folder import Run, output_file


def write_dataset(runs: Sequence[Run], out: Path, min_score: float = 0, tools: bool = False) -> Counter[Path]:
    """Write each distinct successful episode as a line, and count the lines of each file.

    Episodes with pictures go to a file of their own, since a trainer takes one kind or the other.
    """
    written: Counter[Path] = Counter()
    files: dict[Path, BinaryIO] = {}
    seen: set[str] = set()
    with ExitStack() as stack:
        for run in runs:
            for episode in run.episodes():
                play = digest([episode.task_id, episode.actions])
                if not episode.success or episode.score < min_score or play in seen:
                    continue
                seen.add(play)
                row = _row(run, episode, tools)
                path = out.with_suffix(f".vision{out.suffix}") if "images" in row else out
                if path not in files:
                    files[path] = stack.enter_context(output_file(path))
                files[path].write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
                written[path] += 1
    if not written:
        floor = f" with a score of at least {min_score:g}" if min_score else ""
        raise BadInput(f"there is no successful episode{floor} in {', '.join(str(run.path) for run in runs)}")
    return written


def _row(run: Run, episode: Episode, tools: bool) -> dict[str, Any]:
    action_type = registry.load(episode.env).environment.action_type
    turns = [
        (system_message(action_type, tools), []),
        *_turns(episode, action_type.tool_name if tools else None),
    ]
    row: dict[str, Any] = {"env": episode.env, "task_id": episode.task_id, "score": episode.score}
    if images := [str(run.picture(name).resolve()) for _, pictures in turns for name in pictures]:
        row["images"] = images
        for message, pictures in turns:
            text = {"type": "text", "text": message["content"]}
            message["content"] = [text, *({"type": "image"} for _ in pictures)]
    if tools:
        row["tools"] = json.dumps([action_type.tool_schema()])
    return {**row, "messages": [message for message, _ in turns]}


def _turns(episode: Episode, tool: str | None) -> Iterator[tuple[Message, list[str]]]:
    """Each message with its pictures. Replies that held no action, and the last observation, are left out."""
    messages = episode.messages
    shown_from = 1
    for action, step in zip(episode.actions, episode.steps, strict=True):
        shown = _until_a_reply(messages[shown_from : step.message])
        role = "tool" if tool and shown_from > 1 else "user"
        pictures = [name for message in shown for name in pictures_of(message)]
        yield {"role": role, "content": text_of(shown[0])}, pictures
        yield _reply(messages[step.message], action, tool), []
        shown_from = step.message + 1


def _until_a_reply(messages: list[Message]) -> list[Message]:
    roles = [message["role"] for message in messages]
    return messages[: roles.index("assistant")] if "assistant" in roles else messages


def _reply(said: Message, action: dict[str, Any], tool: str | None) -> Message:
    # Beside a tool call, the text is the model's reasoning; without one it holds the action itself.
    called, text = "tool_calls" in said, text_of(said)
    if tool:
        call = {"type": "function", "function": {"name": tool, "arguments": action}}
        return {"role": "assistant", "content": text if called else "", "tool_calls": [call]}
    content = f"{text}\n{json.dumps(action, ensure_ascii=False)}".lstrip() if called else text
    return {"role": "assistant", "content": content}
