"""The plugin `truegym` for verifiers: a taskset, and a harness that plays it on a server's lease pool.

verifiers can't be installed beside OpenEnv, so nothing here may import an environment.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from openai import APIStatusError, AsyncOpenAI, omit
from pydantic import Field, FilePath, TypeAdapter, ValidationError
from verifiers.v1.harnesses.utils.compaction import is_context_overflow

from truegym.adapters.task_rows import list_rows, read_row
from truegym.core.clients.pool_chat import PoolChat, open_pool_chat
from truegym.core.errors import BadInput, Fault
from truegym.core.tasks.ids import Split, hash_task
from truegym.core.tasks.levels import DifficultyField

__all__ = ["TruegymEnv", "TruegymHarness", "TruegymTaskset"]

_FAILED_FINISHES = ("error", "abort", "content_filter")
# The key in a trace's `info`. It is absent while the pool owes an answer.
_RESULT = "truegym"


class TruegymConfig(vf.TasksetConfig):
    url: str = "http://127.0.0.1:8000"
    """A running `truegym serve`."""
    envs: list[str] = Field(default=["algebra"], min_length=1)
    """The environments to interleave."""
    split: Split = "train"
    difficulty: list[DifficultyField] = Field(default=["normal"], min_length=1)
    n: int = Field(default=1000, ge=1)
    """Tasks per environment and difficulty."""
    variant: str = ""
    """The last part of each task id, such as a family."""
    tasks: FilePath | None = None
    """A JSON list of your own tasks for one environment, in place of the built-in ones."""
    options: dict[str, Any] = Field(default_factory=dict)
    """More reset arguments, such as `max_steps`."""
    tools: bool = True
    """Offer the action as a tool. Otherwise the model writes it as JSON text."""
    diffs: bool = False
    """Leave text that hasn't changed out of observations."""


class TruegymData(vf.TaskData):
    url: str
    env: str
    arguments: dict[str, Any]
    tools: bool
    diffs: bool


class TruegymTask(vf.Task[TruegymData]):
    @property
    def key(self) -> str:
        """The task's id, which stays the same when the server moves."""
        return str(self.data.id)

    @vf.reward
    async def truegym(self, trace: vf.Trace) -> float:
        return float(_get_result(trace)["score"])

    @vf.metric
    async def success(self, trace: vf.Trace) -> float:
        return float(_get_result(trace)["success"])


class TruegymTaskset(vf.Taskset[TruegymTask, TruegymConfig]):
    def load(self) -> Iterator[TruegymTask]:
        config = self.config
        own = None if config.tasks is None else _read_tasks(config.tasks)
        for row in list_rows(config.envs, config.n, config.split, config.difficulty, config.variant, own):
            env, chosen = read_row(row)
            name = row.get("task_id") or f"{env}/own/{hash_task(chosen)}"
            # verifiers demands a prompt. The model never sees this one: the pool words the opening.
            labels = {"id": name, "name": name, "prompt": name}
            how = {"url": config.url, "tools": config.tools, "diffs": config.diffs}
            data = TruegymData(**labels, **how, env=env, arguments={**config.options, **chosen})
            yield TruegymTask(data, config.task)


class TruegymHarness(vf.Harness[vf.HarnessConfig]):
    """Relays messages between the model and the pool, in this process. It runs nothing in the runtime."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace,
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: TruegymData,
    ) -> vf.ProgramResult:
        async with (
            open_pool_chat(data.url, data.env, data.arguments, tools=data.tools, diffs=data.diffs) as chat,
            # verifiers' own timeouts bound a rollout.
            AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client,
        ):
            messages = list(chat.messages)
            if data.system_prompt:
                messages[0] = {**messages[0], "content": f"{messages[0]['content']}\n\n{data.system_prompt}"}
            while True:
                trace.info[_RESULT] = {"score": chat.total_reward, "success": chat.success}
                if chat.done or not (sampled := await _sample(client, ctx.model, messages, chat, trace)):
                    return vf.ProgramResult(exit_code=0, stdout="", stderr="")
                reply, cut_off = sampled
                del trace.info[_RESULT]
                await chat.step(reply, cut_off=cut_off)
                messages += [reply, *chat.messages]


class TruegymEnvConfig(vf.SingleAgentEnvConfig):
    # verifiers' default rents a cloud sandbox for each rollout, and opens a public tunnel to this machine.
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig(type="subprocess"))


class TruegymEnv(vf.Env[TruegymEnvConfig]):
    async def run(self, task: vf.Task, agents: vf.Agents) -> None:
        await agents.agent.run(task)


async def _sample(
    client: AsyncOpenAI, model: str, messages: list[Any], chat: PoolChat, trace: vf.Trace
) -> tuple[dict[str, Any], bool] | None:
    """The model's reply, and whether it was cut off. None if the rollout has used up a budget."""
    tools: Any = chat.tools or omit
    try:
        completion = await client.chat.completions.create(model=model, messages=messages, tools=tools)
    except APIStatusError as error:
        if trace.num_turns and is_context_overflow(error):
            trace.stop("context_length")
        if trace.stop_condition is None:
            raise
        return None
    choice = completion.choices[0]
    if choice.finish_reason in _FAILED_FINISHES:
        raise vf.ProviderError(f"the endpoint ended a reply with finish_reason {choice.finish_reason!r}")
    # Every field goes back as it came: thinking models need their reasoning, and verifiers an exact history.
    reply = choice.message.model_dump(exclude_none=True)
    return reply if choice.message.tool_calls else {"content": "", **reply}, choice.finish_reason == "length"


def _get_result(trace: vf.Trace) -> Any:
    # verifiers scores a rollout that timed out, even if it was waiting for us and not for the model.
    if _RESULT not in trace.info:
        raise Fault("the rollout has no score: the pool had not answered, or another harness played it")
    return trace.info[_RESULT]


def _read_tasks(path: Path) -> list[dict[str, Any]]:
    try:
        return TypeAdapter(list[dict[str, Any]]).validate_json(path.read_bytes())
    except ValidationError:
        raise BadInput(f"tasks: {path} is not a JSON list of objects, as `load_tasks` returns") from None
