"""The environments for TRL's GRPO trainers: an `environment_factory`, and a dataset of tasks for it."""

from __future__ import annotations

import asyncio
import base64
import inspect
import io
import json
import operator
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial, reduce
from types import MethodType
from typing import TYPE_CHECKING, Any, Literal, overload

from PIL import Image

from truegym.adapters.task_rows import list_rows, select_task
from truegym.chat import ChatSession
from truegym.core.errors import BadInput, Fault
from truegym.core.llm.conversation import build_system_message
from truegym.core.llm.reply import Message
from truegym.core.messages import ChatContent, GymAction
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import Split, TaskId
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL, Difficulty, check_level
from truegym.envs import registry
from truegym.envs.spec import EnvSpec
from truegym.rollouts.schedule import select_arguments

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["TrlEnvironment", "environment_factory", "task_dataset"]

_PYTHON_TYPES = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "array": list,
    "object": dict,
    "null": type(None),
}


def task_dataset(
    envs: str | Sequence[str],
    n: int = 1000,
    *,
    split: Split = "train",
    difficulty: Difficulty | Sequence[Difficulty] = "normal",
    variant: str = "",
    tasks: Sequence[TaskObject] | None = None,
) -> Dataset:
    """Interleave `n` tasks per environment and difficulty, or list your own `tasks` for one environment."""
    from datasets import Dataset

    rows = list_rows(envs, n, split, difficulty, variant, tasks)
    return Dataset.from_list([{"prompt": _build_prompt(row), **row} for row in rows])


def _build_prompt(row: Mapping[str, Any]) -> list[Message]:
    # TRL appends the first observation to the last message, with no separator.
    opening = {"role": "user", "content": ""}
    spec, task_id = registry.load(row["environment"]), TaskId.parse(row.get("task_id", ""))
    if task_id and task_id.level > DEFAULT_TOP_LEVEL:
        check_level(spec.name, spec.top_level, task_id.difficulty)
        # Such a task may have rules of its own, which only its reset tells.
        return [opening]
    if "task" in row and _has_own_rules(spec, row):
        return [opening]
    return [build_system_message(spec.environment.action_type, calls_tools=True), opening]


def _has_own_rules(spec: EnvSpec[Any], row: Mapping[str, Any]) -> bool:
    """Whether a user's task is of the sort that the numbered levels have. A costly reset is not tried."""
    if spec.top_level <= DEFAULT_TOP_LEVEL or spec.is_costly:
        return False
    # A task that needs the factory's options is refused here, and a bad one again at its rollout.
    with suppress(BadInput), spec.make() as env:
        return env.reset(**select_task(None, row["task"], row.get("seed"))).system_prompt() is not None
    return False


@overload
def environment_factory(
    envs: str, url: str | None = None, *, diffs: bool = False, overlap: bool | None = None, **options: Any
) -> Callable[[], TrlEnvironment]: ...
@overload
def environment_factory(
    envs: list[str] | tuple[str, ...],
    url: str | None = None,
    *,
    diffs: bool = False,
    overlap: bool | None = None,
    **options: Any,
) -> dict[str, Callable[[], TrlEnvironment]]: ...
def environment_factory(
    envs: str | Sequence[str],
    url: str | None = None,
    *,
    diffs: bool = False,
    overlap: bool | None = None,
    **options: Any,
) -> object:
    """Return a factory for one environment, or a dict of factories for a list of them. They pickle.

    They run in this process, or on the server at `url`. With `diffs`, observations leave out text that hasn't
    changed. With `overlap` the tool is a coroutine function, so `GRPOTrainer` runs a batch's steps together.
    By default that holds for the instances that TRL makes, and any other caller gets a plain method.
    `options` are extra reset arguments, such as `max_steps`. Each is passed to the environments that take it.
    """
    factories, unused = {}, set(options)
    for name in [envs] if isinstance(envs, str) else envs:
        arguments = select_arguments(name, options)
        unused -= arguments.keys()
        factories[name] = partial(_make_environment, name, url, arguments, diffs, overlap)
    if unused:
        given = ", ".join(f"{name}={options[name]!r:.60}" for name in sorted(unused))
        raise BadInput(f"no environment here takes the reset argument {given}")
    return factories[envs] if isinstance(envs, str) else factories


class TrlEnvironment:
    """Plays one rollout at a time. Add no public methods: TRL would offer them to the model as tools."""

    def __init__(
        self,
        name: str,
        url: str | None,
        arguments: Mapping[str, Any],
        *,
        diffs: bool = False,
        overlap: bool = False,
    ) -> None:
        self._options, self._overlap = arguments, overlap
        self._session = ChatSession(name, url, diffs=diffs)
        # When steps overlap, one thread has the session to itself, and keeps the calls of a reply in order.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=f"truegym-{name}")
        self._reward = 0.0
        self._fault: Exception | None = None
        weakref.finalize(self, self._session.close)  # TRL never closes an environment

    def reset(
        self, task_id: str | None = None, task: str | None = None, seed: int | None = None, **row: Any
    ) -> ChatContent:
        reset = partial(self._session.reset, **{**self._options, **select_task(task_id, task, seed)})
        opening = self._thread.submit(reset).result() if self._overlap else reset()
        self._reward, self._fault = 0.0, None
        has_rules = "prompt" not in row or row["prompt"][0]["role"] == "system"
        needs_rules = opening.observation.system_prompt() or not has_rules
        return _to_content(opening.messages if needs_rules else opening.messages[1:])

    def get_reward(self) -> float:
        """The episode's score, or the sum of its rewards under `rubric="classic"`."""
        if self._fault:
            raise Fault(f"a rollout has no reward, because its environment failed: {self._fault}")
        return self._reward

    def _act(self, fields: dict[str, Any]) -> ChatContent:
        if self._fault:
            return "The episode is over. Make no further call."
        function = {"name": self._session.action_type.tool_name, "arguments": json.dumps(fields, default=str)}
        try:
            turn = self._session.step({"tool_calls": [{"function": function}]})
        except Exception as error:
            # TRL shows a tool's exception to the model and keeps training, so `get_reward` raises it.
            self._fault = error
            raise
        self._reward = self._reward + turn.reward if self._options.get("rubric") == "classic" else turn.score
        return _to_content(turn.messages)


def _make_environment(
    name: str, url: str | None, arguments: Mapping[str, Any], diffs: bool, overlap: bool | None
) -> TrlEnvironment:
    """What a factory calls. A class made at run time doesn't pickle, so each process makes its own."""
    if overlap is None:
        # TRL awaits a coroutine function. Other callers, a user's wrapper among them, expect the result.
        overlap = sys._getframe(1).f_globals.get("__name__", "").startswith("trl.")
    return _build_class(name)(name, url, arguments, diffs=diffs, overlap=overlap)


@cache
def _build_class(name: str) -> type[TrlEnvironment]:
    """Made once, since TRL tells environments apart by their classes, and logs rewards under their names."""
    action_type = registry.load(name).environment.action_type
    return type(name, (TrlEnvironment,), {action_type.tool_name: _Tool(action_type)})


class _Tool:
    """The action as a method, which is a coroutine function on an instance whose steps overlap."""

    def __init__(self, action_type: type[GymAction]) -> None:
        self._plain, self._overlapping = _build_tool(action_type, False), _build_tool(action_type, True)

    def __get__(self, environment: TrlEnvironment | None, owner: type | None = None) -> object:
        if environment is None:
            return self._plain
        return MethodType(self._overlapping if environment._overlap else self._plain, environment)


def _to_content(messages: Sequence[Message]) -> ChatContent:
    """Messages as the one content that TRL takes: text, or PIL images and then text."""
    parts: list[Message] = []
    for content in (message["content"] for message in messages):
        parts += [{"type": "text", "text": content}] if isinstance(content, str) else content
    text = "\n\n".join(part["text"] for part in parts if part["type"] == "text")
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    files = [io.BytesIO(base64.b64decode(url.partition(",")[2])) for url in urls]
    images = [{"type": "image", "image": Image.open(file).convert("RGB")} for file in files]
    return [*images, {"type": "text", "text": text}] if images else text


def _build_tool(action_type: type[GymAction], overlap: bool) -> Callable[..., object]:
    """Build a method whose signature and docstring match the action's schema. TRL reads only those."""

    def act(self: TrlEnvironment, /, **fields: Any) -> ChatContent:
        return self._act(fields)

    async def act_on_thread(self: TrlEnvironment, /, **fields: Any) -> ChatContent:
        return await asyncio.wrap_future(self._thread.submit(self._act, fields))

    tool: Callable[..., object] = act_on_thread if overlap else act
    function = action_type.tool_schema()["function"]
    schema = function["parameters"]
    fields, required = schema["properties"], schema.get("required", ())
    lines = [
        f"    {name}: {' '.join(field.get('description', name).split())}" for name, field in fields.items()
    ]
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=inspect.Parameter.empty if name in required else field.get("default"),
            annotation=_to_python_type(field, schema.get("$defs", {})),
        )
        for name, field in fields.items()
    ]
    tool.__name__ = function["name"]
    tool.__doc__ = "\n".join([" ".join(function["description"].split()), "", "Args:", *lines])
    tool.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(tool)["__signature__"] = inspect.Signature([receiver, *parameters])
    return tool


def _to_python_type(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> Any:
    if "$ref" in schema:
        return _to_python_type(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if "anyOf" in schema:
        return reduce(operator.or_, (_to_python_type(option, definitions) for option in schema["anyOf"]))
    names = schema.get("type", _PYTHON_TYPES)
    return reduce(
        operator.or_, (_PYTHON_TYPES[name] for name in ([names] if isinstance(names, str) else names))
    )
