"""`truegym eval`: play an agent on the environments, into a run folder that resumes."""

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
from truegym.cli.options import Encoding
from truegym.core.errors import BadInput
from truegym.envs import registry

if TYPE_CHECKING:
    from truegym.rollouts.plan import RunPlan
    from truegym.rollouts.runners.threads import Execution
    from truegym.rollouts.store.run_folder import Run

_DEFAULT_TASKS = 20
_MODEL_CONCURRENCY = 16
_ROOMY_COLUMNS = 130
_MODEL, _WHERE = "With --agent model", "Where it runs"


class _OptionalRayAddress(TyperCommand):
    """Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        followers = [*args[1:], "-"]
        bare = [word.startswith("-") or word in registry.names() for word in followers]
        args = ["--ray=local" if word == "--ray" and bare[place] else word for place, word in enumerate(args)]
        return super().parse_args(ctx, args)


CLASS = _OptionalRayAddress


def _model_option(text: str) -> Any:
    return Option(help=text, rich_help_panel=_MODEL)


def command(
    context: typer.Context,
    envs: Annotated[list[str] | None, Argument(help="Default: all that can be played.")] = None,
    agent: Annotated[
        str | None,
        Option(help="reference (default), random, noop, swarm, beam, model, or your own module:callable."),
    ] = None,
    split: Annotated[str, Option(help="train, validation or test.")] = "test",
    difficulty: Annotated[
        list[str] | None, Option(help="easy, normal (default), hard, expert or all; or several, with commas.")
    ] = None,
    count: Annotated[int | None, Option("-n", min=1, help="Tasks a difficulty. Default: 20.")] = None,
    rollouts: Annotated[int, Option("-k", min=1, help="Rollouts a task.")] = 1,
    tasks: Annotated[Path | None, Option(help="Your own tasks, for one environment.")] = None,
    encoding: Encoding = None,
    skills: Annotated[Path | None, Option(help="A skill library that every rollout starts from.")] = None,
    option: Annotated[list[str] | None, Option(help="A further reset argument, as NAME=VALUE.")] = None,
    max_steps: Annotated[int | None, Option(help="Instead of each task's own limit.")] = None,
    seed: Annotated[int | None, Option(help="For the agent's own choices; sent to a model too.")] = None,
    out: Annotated[Path | None, Option(help="The run folder. Default: one under runs/.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    model: Annotated[str | None, _model_option("Default: $MODEL_NAME. Implies --agent model.")] = None,
    base_url: Annotated[str | None, _model_option("Default: $API_BASE_URL, $OPENAI_BASE_URL.")] = None,
    mode: Annotated[str, _model_option("How actions are asked for: tools, schema or text.")] = "tools",
    temperature: Annotated[float | None, _model_option("Default: the endpoint's.")] = None,
    max_tokens: Annotated[int, _model_option("The limit of one reply.")] = 4096,
    history_tokens: Annotated[int, _model_option("Older turns are dropped beyond this.")] = 16_000,
    score_cut_off: Annotated[bool, _model_option("Score an episode that cut-off replies ended.")] = False,
    extra_body: Annotated[str, _model_option("Further fields of each request, as JSON.")] = "{}",
    timeout: Annotated[float, Option(min=0.001, help="Seconds a reply.", rich_help_panel=_MODEL)] = 120,
    retries: Annotated[int, Option(min=0, help="Of one request.", rich_help_panel=_MODEL)] = 4,
    concurrency: Annotated[
        int | None,
        Option(min=1, max=4096, help="Default: 16 for a model, else the cores.", rich_help_panel=_WHERE),
    ] = None,
    url: Annotated[str | None, Option(help="A running truegym server.", rich_help_panel=_WHERE)] = None,
    ray: Annotated[
        str | None,
        Option(metavar="[ADDRESS]", help="A Ray cluster; alone, a local one.", rich_help_panel=_WHERE),
    ] = None,
) -> None:
    """Evaluate an agent. The same command resumes a run that was stopped."""
    from truegym.core.llm.client import Endpoint
    from truegym.core.validation import validate
    from truegym.rollouts.plan import RunPlan
    from truegym.rollouts.runners.threads import Execution
    from truegym.rollouts.settings import Settings

    agent = agent or ("model" if model or base_url else "reference")
    if agent != "model" and (flags := _model_flags_given(context)):
        raise BadInput(f"{', '.join(flags)} can only go with --agent model, and the agent is {agent}")
    if tasks and (len(envs or ()) != 1 or difficulty):
        raise BadInput("--tasks needs the name of the one environment that they are for, and no --difficulty")
    if encoding and not tasks:
        raise BadInput("--encoding goes with --tasks")
    endpoint = Endpoint.find(model, base_url) if agent == "model" else None
    names = [registry.known(name) for name in _words(envs)] or _playable(agent, url)
    own_tasks = truegym.load_tasks(names[0], tasks, encoding=encoding) if tasks else []
    if tasks and not own_tasks:
        raise BadInput(f"{tasks} holds no tasks")
    given = {
        "envs": names,
        "agent": agent,
        "split": split,
        "difficulties": _difficulties(difficulty),
        "tasks": count or len(own_tasks) or _DEFAULT_TASKS,
        "rollouts": rollouts,
        "seed": seed,
        "max_steps": max_steps,
        "options": {**dict(map(_option, option or ())), **_from_file("skills", skills, names)},
        "model": endpoint
        and {
            "name": endpoint.model,
            "base_url": endpoint.base_url,
            "mode": mode,
            "temperature": temperature,
            "max_tokens": max_tokens,
            "history_tokens": history_tokens,
            "score_cut_off": score_cut_off,
            "extra_body": _json_or_text(extra_body),
        },
    }
    plan = RunPlan(validate(Settings, given, "settings"), own_tasks)
    concurrency = concurrency or (_MODEL_CONCURRENCY if endpoint else None)
    execution = Execution(concurrency, url, ray, timeout, retries, endpoint.key if endpoint else "")
    run = _evaluate(plan, out or _default_folder(plan), execution)
    _print_figures(run, as_json)


def _model_flags_given(context: typer.Context) -> list[str]:
    return [
        flag.opts[0]
        for flag in context.command.params
        if getattr(flag, "rich_help_panel", None) == _MODEL and context.params[flag.name] != flag.default
    ]


def _words(values: list[str] | None) -> list[str]:
    return list(dict.fromkeys(" ".join(values or ()).replace(",", " ").split()))


def _difficulties(values: list[str] | None) -> list[str]:
    from truegym.core.tasks.ids import DIFFICULTIES

    words = _words(values)
    return list(DIFFICULTIES) if words == ["all"] else words or ["normal"]


def _playable(agent: str, url: str | None) -> list[str]:
    from truegym.rollouts.evaluation import why_not_playable

    reasons = {name: why_not_playable(name, agent, url) for name in registry.names()}
    for name, reason in reasons.items():
        if reason:
            print(f"Leaving out {name}: {reason}", file=sys.stderr)
    if all(reasons.values()):
        raise BadInput("no environment can be played")
    return [name for name, reason in reasons.items() if not reason]


def _option(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadInput(f"--option takes NAME=VALUE, not {text!r}")
    return name.strip(), _json_or_text(value)


def _json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _from_file(option: str, path: Path | None, envs: list[str]) -> dict[str, object]:
    if path is None:
        return {}
    for env in envs:
        if read := registry.load(env).option_files.get(option):
            return {option: read(path)}
    raise BadInput(f"no environment of this run ({', '.join(envs)}) takes --{option}")


def _default_folder(plan: "RunPlan") -> Path:
    """Named by the settings, so that the same command finds it again."""
    from truegym.rollouts.plan import digest

    settings = plan.settings
    versions = [registry.load(env).environment.version for env in settings.envs]
    name = re.sub(r"[^\w.]+", "-", settings.label.rstrip("/").rpartition("/")[2])[:60]
    return Path("runs") / f"{name}-{digest([settings.model_dump(), versions, plan.tasks_digest()])[:8]}"


def _evaluate(plan: "RunPlan", out: Path, execution: "Execution") -> "Run":
    from truegym.rollouts.evaluation import evaluate
    from truegym.rollouts.progress import progress_bar

    with progress_bar(plan.settings.label, len(plan)) as progress:
        try:
            return evaluate(plan, out, execution, progress)
        except KeyboardInterrupt:
            print(f"Stopped. {out} keeps what was finished; the same command resumes.", file=sys.stderr)
            raise typer.Exit(130) from None


def _print_figures(run: "Run", as_json: bool) -> None:
    from rich.console import Console

    from truegym.rollouts.analysis.summary import Tally
    from truegym.rollouts.analysis.table import table

    rows = Tally(run).rows()
    if as_json:
        figures = {"run": str(run.path), **run.info.model_dump(), "results": [asdict(row) for row in rows]}
        print(json.dumps(figures))
    else:
        console = Console(markup=False, highlight=False)
        settings = run.info.settings
        source = "your own tasks" if run.info.own_tasks_digest else f"the {settings.split} split"
        print(f"{settings.label} on {source}")
        console.print(table(rows, settings.rollouts, roomy=console.width >= _ROOMY_COLUMNS))
        if idle := sum(row.nothing_to_do for row in rows):
            print(f"\nNothing to do, and in no figure: {idle:,}.")
        print(f"\nRanges are 95% intervals over tasks. To see the episodes: truegym report {run.path}")
    if causes := Counter(failure.error for failure in run.failures()):
        print(f"\nFailed, and in no figure: {causes.total()}. The same command tries again.", file=sys.stderr)
        for cause, times in causes.most_common(3):
            print(f"  {times} × {cause}", file=sys.stderr)
        raise typer.Exit(1)
