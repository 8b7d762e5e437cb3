"""`truegym eval`: evaluate an agent, and store its episodes in a run folder."""

import json
import re
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

import truegym
from truegym.cli.options import Encoding, parse_difficulties, parse_option, parse_value, split_words
from truegym.core.errors import BadInput
from truegym.envs import registry

if TYPE_CHECKING:
    from truegym.rollouts.runners.threads import RunnerOptions
    from truegym.rollouts.schedule import RunSchedule
    from truegym.rollouts.store.run_folder import RunFolder

_DEFAULT_TASKS = 20
_MODEL_CONCURRENCY = 16
_MIN_WIDE_COLUMNS = 130
_MODEL, _WHERE = "With --agent model", "Where it runs"


class _OptionalRayAddress(TyperCommand):
    """Reads a bare `--ray` as `--ray=local`, since Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        followers = [*args[1:], "-"]
        bare = [word.startswith("-") or word in registry.list_names() for word in followers]
        args = ["--ray=local" if word == "--ray" and bare[index] else word for index, word in enumerate(args)]
        return super().parse_args(ctx, args)


CLASS = _OptionalRayAddress


def _make_model_flag(text: str) -> Any:
    return Option(help=text, rich_help_panel=_MODEL)


def command(
    context: typer.Context,
    envs: Annotated[list[str] | None, Argument(help="Default: all that can be played.")] = None,
    agent: Annotated[
        str | None,
        Option(help="reference (default), random, noop, swarm, beam, model, or your own module:callable."),
    ] = None,
    split: Annotated[
        str | None, Option(help="train, validation or test (default). Of minted --tasks, the default is all.")
    ] = None,
    difficulty: Annotated[
        list[str] | None,
        Option(help="easy, normal (default), hard, expert, all (those four), or levels: 5,8-12."),
    ] = None,
    count: Annotated[int | None, Option("-n", min=1, help="Tasks per difficulty. Default: 20.")] = None,
    rollouts: Annotated[int, Option("-k", min=1, help="Rollouts per task.")] = 1,
    tasks: Annotated[Path | None, Option(help="Your own tasks, for one environment.")] = None,
    encoding: Encoding = None,
    skills: Annotated[Path | None, Option(help="A skill library that every rollout starts from.")] = None,
    option: Annotated[list[str] | None, Option(help="An extra reset argument, as NAME=VALUE.")] = None,
    max_steps: Annotated[int | None, Option(help="Replaces each task's own step limit.")] = None,
    seed: Annotated[int | None, Option(help="Seeds the agent's choices, and a model's.")] = None,
    diffs: Annotated[bool, Option("--diffs", help="Show only what changed in each observation.")] = False,
    out: Annotated[Path | None, Option(help="The run folder. Default: one under runs/.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    model: Annotated[str | None, _make_model_flag("Default: $MODEL_NAME. Implies --agent model.")] = None,
    base_url: Annotated[str | None, _make_model_flag("Default: $API_BASE_URL, $OPENAI_BASE_URL.")] = None,
    mode: Annotated[str, _make_model_flag("How actions are asked for: tools, schema or text.")] = "tools",
    api: Annotated[str, _make_model_flag("chat, responses, or auto: chat unless it is refused.")] = "auto",
    temperature: Annotated[float | None, _make_model_flag("Default: the endpoint's.")] = None,
    max_tokens: Annotated[int, _make_model_flag("The token limit per reply.")] = 4096,
    history_tokens: Annotated[int, _make_model_flag("Older turns are dropped beyond this.")] = 16_000,
    score_cut_off: Annotated[bool, _make_model_flag("Score episodes ended by cut-off replies.")] = False,
    extra_body: Annotated[str, _make_model_flag("Extra request fields, as JSON.")] = "{}",
    timeout: Annotated[float, Option(min=0.001, help="Seconds per reply.", rich_help_panel=_MODEL)] = 120,
    retries: Annotated[int, Option(min=0, help="Retries per request.", rich_help_panel=_MODEL)] = 4,
    concurrency: Annotated[
        int | None,
        Option(min=1, max=4096, help="Default: 16 for a model, else the cores.", rich_help_panel=_WHERE),
    ] = None,
    url: Annotated[str | None, Option(help="A running truegym server.", rich_help_panel=_WHERE)] = None,
    ray: Annotated[
        str | None,
        Option(metavar="[ADDRESS]", help="Run on Ray; with no address, locally.", rich_help_panel=_WHERE),
    ] = None,
) -> None:
    """Evaluate an agent. The same command resumes a run that was stopped."""
    from truegym.core.llm.client import Endpoint
    from truegym.core.tasks.levels import get_level
    from truegym.core.validation import validate
    from truegym.rollouts.runners.threads import RunnerOptions
    from truegym.rollouts.schedule import RunSchedule
    from truegym.rollouts.settings import RunSettings

    agent = agent or ("model" if model or base_url else "reference")
    if agent != "model" and (flags := _list_model_flags(context)):
        raise BadInput(f"{', '.join(flags)} can only go with --agent model, but the agent is {agent}")
    if tasks and (len(envs or ()) != 1 or difficulty):
        raise BadInput("--tasks needs exactly one environment, and no --difficulty")
    if encoding and not tasks:
        raise BadInput("--encoding needs --tasks")
    endpoint = Endpoint.find(model, base_url) if agent == "model" else None
    difficulties = parse_difficulties(difficulty)
    names = [registry.check_name(name) for name in split_words(envs)]
    names = names or _find_playable_envs(agent, url, max(map(get_level, difficulties)))
    own_tasks = truegym.load_tasks(names[0], tasks, encoding=encoding) if tasks else []
    if tasks and not own_tasks:
        raise BadInput(f"{tasks} holds no tasks")
    if split and any("split" in task for task in own_tasks):
        own_tasks = [task for task in own_tasks if task.get("split") == split]
        if not own_tasks:
            raise BadInput(f"{tasks} holds no tasks of the split {split!r:.40}")
    given = {
        "envs": names,
        "agent": agent,
        "split": split or "test",
        "difficulties": difficulties,
        "tasks": count or len(own_tasks) or _DEFAULT_TASKS,
        "rollouts": rollouts,
        "seed": seed,
        "max_steps": max_steps,
        "diffs": diffs,
        "options": {**dict(map(parse_option, option or ())), **_read_option_file("skills", skills, names)},
        "model": endpoint
        and {
            "name": endpoint.model,
            "base_url": endpoint.base_url,
            "mode": mode,
            "api": api,
            "temperature": temperature,
            "max_tokens": max_tokens,
            "history_tokens": history_tokens,
            "score_cut_off": score_cut_off,
            "extra_body": parse_value(extra_body),
        },
    }
    schedule = RunSchedule(validate(RunSettings, given, "settings"), own_tasks)
    concurrency = concurrency or (_MODEL_CONCURRENCY if endpoint else None)
    options = RunnerOptions(concurrency, url, ray, timeout, retries, endpoint.key if endpoint else "")
    run = _evaluate(schedule, out or _choose_default_folder(schedule), options)
    _print_results(run, as_json)


def _list_model_flags(context: typer.Context) -> list[str]:
    return [
        flag.opts[0]
        for flag in context.command.params
        if getattr(flag, "rich_help_panel", None) == _MODEL and context.params[flag.name] != flag.default
    ]


def _find_playable_envs(agent: str, url: str | None, level: int) -> list[str]:
    from truegym.rollouts.evaluation import explain_unplayable

    reasons = {name: explain_unplayable(name, agent, url) for name in registry.list_names()}
    for name, reason in reasons.items():
        if not reason and (top_level := registry.load(name).top_level) < level:
            reason = reasons[name] = f"its top level is {top_level}"
        if reason:
            print(f"Leaving out {name}: {reason}", file=sys.stderr)
    if all(reasons.values()):
        raise BadInput("no environment can be played")
    return [name for name, reason in reasons.items() if not reason]


def _read_option_file(option: str, path: Path | None, envs: list[str]) -> dict[str, object]:
    if path is None:
        return {}
    for env in envs:
        if read := registry.load(env).option_files.get(option):
            return {option: read(path)}
    raise BadInput(f"no environment of this run ({', '.join(envs)}) takes --{option}")


def _choose_default_folder(schedule: "RunSchedule") -> Path:
    """Named after the settings and the environments' versions, so that the same command finds it again."""
    from truegym.rollouts.schedule import hash_json

    settings = schedule.settings
    versions = [registry.load(env).environment.version for env in settings.envs]
    name = re.sub(r"[^\w.]+", "-", settings.short_label)[:60]
    digest = hash_json([settings.dump_for_folder_name(), versions, schedule.hash_own_tasks()])
    return Path("runs") / f"{name}-{digest[:8]}"


def _evaluate(schedule: "RunSchedule", out: Path, options: "RunnerOptions") -> "RunFolder":
    from truegym.rollouts.evaluation import evaluate
    from truegym.rollouts.progress import show_progress

    with show_progress(schedule.settings.label, len(schedule)) as on_progress:
        try:
            return evaluate(schedule, out, options, on_progress)
        except KeyboardInterrupt:
            print(f"Stopped. {out} has the finished episodes; the same command resumes.", file=sys.stderr)
            raise typer.Exit(130) from None


def _print_results(run: "RunFolder", as_json: bool) -> None:
    from rich.console import Console

    from truegym.rollouts.analysis.summary import RunSummary
    from truegym.rollouts.analysis.table import build_table

    rows = RunSummary(run).build_rows()
    if as_json:
        output = {"run": str(run.path), **run.info.model_dump(), "results": [asdict(row) for row in rows]}
        print(json.dumps(output))
    else:
        console = Console(markup=False, highlight=False)
        settings = run.info.settings
        source = "your own tasks" if run.info.own_tasks_digest else f"the {settings.split} split"
        print(f"{settings.label} on {source}")
        console.print(build_table(rows, settings.rollouts, is_wide=console.width >= _MIN_WIDE_COLUMNS))
        if idle := sum(row.nothing_to_do for row in rows):
            print(f"\nEpisodes with nothing to do, left out of the results: {idle:,}.")
        print(f"\nRanges are 95% intervals over tasks. To see the episodes: truegym report {run.path}")
    if causes := Counter(failure.error for failure in run.read_failures()):
        print(f"\n{causes.total()} failed and have no score. Run it again to retry them.", file=sys.stderr)
        for cause, times in causes.most_common(3):
            print(f"  {times} × {cause}", file=sys.stderr)
        raise typer.Exit(1)
