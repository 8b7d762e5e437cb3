"""The environments for TRL's `GRPOTrainer`: an `environment_factory`, and a dataset of tasks for it."""

from __future__ import annotations

import base64
import inspect
import io
import json
import operator
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, Literal, overload

from PIL import Image

from truegym.core.errors import BadInput, Fault, Refusal
from truegym.core.llm.conversation import fields_of, system_message
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import DIFFICULTIES, SPLITS, Difficulty, Split, TaskId
from truegym.envs import registry
from truegym.rollouts.runners.sessions import Session, open_session

if TYPE_CHECKING:
    from datasets import Dataset

__all__ = ["TrlEnvironment", "environment_factory", "task_dataset"]

_ATTEMPTS = 3
_PYTHON_TYPES = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "array": list,
    "object": dict,
    "null": type(None),
}

Content = str | list[dict[str, Any]]


def task_dataset(
    envs: str | Sequence[str],
    n: int = 1000,
    *,
    split: Split = "train",
    difficulty: Difficulty | Sequence[Difficulty] = "normal",
    variant: str = "",
    tasks: Sequence[TaskObject] | None = None,
) -> Dataset:
    """`n` tasks of each environment at each difficulty, interleaved; or the user's own `tasks`, for one."""
    from datasets import Dataset

    names = [envs] if isinstance(envs, str) else list(envs)
    levels: list[Difficulty] = [difficulty] if isinstance(difficulty, str) else list(difficulty)
    if split not in SPLITS or not set(levels) <= set(DIFFICULTIES):
        raise BadInput(f"split is one of {', '.join(SPLITS)}, and difficulty of {', '.join(DIFFICULTIES)}")
    if tasks is None:
        ids = [TaskId(env, split, level, i, variant) for i in range(n) for level in levels for env in names]
        rows = [{**_row(task_id.env), "task_id": str(task_id)} for task_id in ids]
    elif len(names) == 1:
        # As text, because Arrow would give every task the union of all tasks' fields.
        rows = [{**_row(names[0]), "task": json.dumps(task), "seed": seed} for seed, task in enumerate(tasks)]
    else:
        raise BadInput("tasks belong to one environment; name only that")
    return Dataset.from_list(rows)


def _row(env: str) -> dict[str, Any]:
    # TRL appends the first observation to the last message, with no separator.
    system = system_message(registry.load(env).environment.action_type, calls_tools=True)
    return {"prompt": [system, {"role": "user", "content": ""}], "environment": env}


@overload
def environment_factory(
    envs: str, url: str | None = None, **options: Any
) -> Callable[[], TrlEnvironment]: ...
@overload
def environment_factory(
    envs: list[str] | tuple[str, ...], url: str | None = None, **options: Any
) -> dict[str, Callable[[], TrlEnvironment]]: ...
def environment_factory(envs: str | Sequence[str], url: str | None = None, **options: Any) -> object:
    """A factory for one environment, or a dict of them for a mix: in process, or on the server at `url`.

    `options` are further reset arguments, such as `max_steps`; each goes to the environments that take it.
    """
    factories, unused = {}, set(options)
    for name in [envs] if isinstance(envs, str) else envs:
        spec = registry.load(name)
        known = spec.environment.arguments_type.model_fields
        unused -= known.keys()
        arguments = {**spec.fresh_arguments, **{key: options[key] for key in options if key in known}}
        action_type = spec.environment.action_type
        # TRL logs an environment's reward under its class's name.
        with_tool = type(name, (TrlEnvironment,), {action_type.tool_name: _tool(action_type)})
        factories[name] = partial(with_tool, name, url, arguments)
    if unused:
        raise BadInput(f"no environment here takes the reset argument {', '.join(sorted(unused))}")
    return factories[envs] if isinstance(envs, str) else factories


class TrlEnvironment:
    """One rollout at a time. TRL offers every other public method to the model, so there are none."""

    def __init__(self, name: str, url: str | None, arguments: Mapping[str, Any]) -> None:
        self._action_type: type[GymAction] = registry.load(name).environment.action_type
        self._options = arguments
        self._link = _Link(name, url)
        self._reward = 0.0
        self._done = False
        self._fault: Exception | None = None
        weakref.finalize(self, self._link.close)  # TRL never closes an environment

    def reset(
        self, task_id: str | None = None, task: str | None = None, seed: int | None = None, **row: Any
    ) -> Content:
        if task_id is None and task is None:
            raise BadInput("a row needs a task_id, so that a whole group plays one task: use task_dataset")
        chosen = {"task_id": task_id} if task is None else {"task": json.loads(task), "seed": seed}
        observation = self._link.reset({**self._options, **chosen})
        self._reward, self._done, self._fault = 0.0, observation.done, None
        return _content(observation)

    def get_reward(self) -> float:
        """The episode's score; under `rubric="classic"`, the sum of its rewards."""
        if self._fault:
            raise Fault(f"a rollout has no reward, because its environment failed: {self._fault}")
        return self._reward

    def _act(self, fields: dict[str, Any]) -> Content:
        if self._done:
            return "The episode is over. Make no further call."
        try:
            action = self._action_type.parse(None, [{"arguments": fields}])
            fields_of(action)
        except Refusal as refusal:
            return str(refusal)
        try:
            observation = self._link.step(action)
        except Exception as error:
            # TRL shows a tool's exception to the model and trains on; `get_reward` raises it for real.
            self._fault, self._done = error, True
            raise
        classic = self._options.get("rubric") == "classic"
        self._reward = self._reward + (observation.reward or 0) if classic else observation.score
        self._done = observation.done
        return _content(observation)


class _Link:
    """A session that outlives a dropped socket or a crashed browser, by playing its episode again."""

    def __init__(self, name: str, url: str | None) -> None:
        self._open = partial(open_session, name, url)
        self._session: Session | None = None
        self._arguments: dict[str, Any] = {}
        self._actions: list[GymAction] = []

    def reset(self, arguments: dict[str, Any]) -> GymObservation:
        self._arguments, self._actions = arguments, []
        return self._surely(lambda session: session.reset(**arguments))

    def step(self, action: GymAction) -> GymObservation:
        self._actions.append(action)
        return self._surely(lambda session: session.step(action))

    def close(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            with suppress(Exception):  # a session that broke may not close cleanly either
                session.close()

    def _surely(self, call: Callable[[Session], GymObservation]) -> GymObservation:
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._from_the_start() if self._session is None else call(self._session)
            except Fault:
                self.close()
        return self._from_the_start()

    def _from_the_start(self) -> GymObservation:
        self._session = self._open()
        observation = self._session.reset(**self._arguments)
        for action in self._actions:
            observation = self._session.step(action)
        return observation


def _content(observation: GymObservation) -> Content:
    pictures = [
        Image.open(io.BytesIO(base64.b64decode(image))).convert("RGB") for image in observation.images()
    ]
    if not pictures:
        return observation.render()
    return [
        *({"type": "image", "image": each} for each in pictures),
        {"type": "text", "text": observation.render()},
    ]


def _tool(action_type: type[GymAction]) -> Callable[..., Content]:
    """A method whose signature and docstring say what the action's schema does: TRL reads only those."""

    def tool(self: TrlEnvironment, /, **fields: Any) -> Content:
        return self._act(fields)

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
            annotation=_python_type(field, schema.get("$defs", {})),
        )
        for name, field in fields.items()
    ]
    tool.__name__ = function["name"]
    tool.__doc__ = "\n".join([" ".join(function["description"].split()), "", "Args:", *lines])
    tool.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    receiver = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(tool)["__signature__"] = inspect.Signature([receiver, *parameters])
    return tool


def _python_type(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> Any:
    if "$ref" in schema:
        return _python_type(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "enum" in schema:
        return Literal[tuple(schema["enum"])]
    if "anyOf" in schema:
        return reduce(operator.or_, (_python_type(option, definitions) for option in schema["anyOf"]))
    return _PYTHON_TYPES[schema["type"]] if "type" in schema else reduce(operator.or_, _PYTHON_TYPES.values())
