"""Write runs' successful episodes as conversations for supervised training."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any, BinaryIO

from truegym.core.errors import BadInput
from truegym.core.llm.apis.completions import get_reasoning
from truegym.core.llm.conversation import build_system_message
from truegym.core.llm.reply import Message
from truegym.core.llm.transcript import get_picture_paths, get_text
from truegym.envs import registry
from truegym.rollouts.schedule import hash_json
from truegym.rollouts.store.records import EpisodeRecord
from truegym.rollouts.store.run_folder import RunFolder, open_output


def write_dataset(runs: Sequence[RunFolder], out: Path, min_score: float, tools: bool) -> Counter[Path]:
    """Write one line per distinct successful episode, and return the number of lines in each file.

    Episodes with pictures go to a separate file, since a trainer takes either text or vision data.
    """
    written: Counter[Path] = Counter()
    files: dict[Path, BinaryIO] = {}
    seen: set[str] = set()
    with ExitStack() as stack:
        for run in runs:
            for episode in run.read_episodes():
                key = hash_json([episode.task_id, episode.actions])
                if not episode.success or episode.score < min_score or key in seen:
                    continue
                seen.add(key)
                row = _build_row(run, episode, tools)
                path = out.with_suffix(f".vision{out.suffix}") if "images" in row else out
                if path not in files:
                    files[path] = stack.enter_context(open_output(path))
                files[path].write(json.dumps(row, ensure_ascii=False).encode() + b"\n")
                written[path] += 1
    if not written:
        floor = f" with a score of at least {min_score:g}" if min_score else ""
        raise BadInput(f"there is no successful episode{floor} in {', '.join(str(run.path) for run in runs)}")
    return written


def _build_row(run: RunFolder, episode: EpisodeRecord, tools: bool) -> dict[str, Any]:
    action_type = registry.load(episode.env).environment.action_type
    tool = action_type.tool_name if tools else None
    system = build_system_message(action_type, tools, get_text(episode.messages[0]))
    turns = [(system, []), *_list_turns(episode, tool)]
    row: dict[str, Any] = {"env": episode.env, "task_id": episode.task_id, "score": episode.score}
    if images := [str(run.locate_picture(name).resolve()) for _, pictures in turns for name in pictures]:
        row["images"] = images
        for message, pictures in turns:
            text = {"type": "text", "text": message["content"]}
            message["content"] = [text, *({"type": "image"} for _ in pictures)]
    if tools:
        row["tools"] = json.dumps([action_type.tool_schema()])
    return {**row, "messages": [message for message, _ in turns]}


def _list_turns(episode: EpisodeRecord, tool: str | None) -> Iterator[tuple[Message, list[str]]]:
    """Each message with its pictures. Replies without an action and the last observation are left out."""
    messages = episode.messages
    start = 1
    for action, step in zip(episode.actions, episode.steps, strict=True):
        observed = list(takewhile(lambda one: one["role"] != "assistant", messages[start : step.message]))
        role = "tool" if tool and start > 1 else "user"
        pictures = [name for message in observed for name in get_picture_paths(message)]
        yield {"role": role, "content": get_text(observed[0])}, pictures
        reply = _convert_reply(messages[step.message], action, tool)
        # The field that the chat templates of Qwen, DeepSeek and GLM read.
        if reasoning := get_reasoning(messages[step.message]):
            reply["reasoning_content"] = reasoning
        yield reply, []
        start = step.message + 1


def _convert_reply(reply: Message, action: dict[str, Any], tool: str | None) -> Message:
    # In a reply with a tool call, the text is the model's reasoning. Otherwise it contains the action.
    has_call, text = "tool_calls" in reply, get_text(reply)
    if tool:
        call = {"type": "function", "function": {"name": tool, "arguments": action}}
        return {"role": "assistant", "content": text if has_call else "", "tool_calls": [call]}
    content = f"{text}\n{json.dumps(action, ensure_ascii=False)}".lstrip() if has_call else text
    return {"role": "assistant", "content": content}
