"""`truegym audit`: look for ways to get the reward without doing the job."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

import truegym
from truegym.cli.options import Encoding
from truegym.core.errors import BadInput
from truegym.envs import registry
from truegym.server.lean_openenv import defer_heavy_imports

if TYPE_CHECKING:
    from truegym.audit import Report

_REMOTE = "Any OpenEnv server"


def command(
    envs: Annotated[list[str] | None, Argument(metavar="[ENV]...", help="Default: all")] = None,
    n: Annotated[int | None, Option("-n", min=1, help="Tasks per environment")] = None,
    rubric: Annotated[Literal["default", "classic"], Option(help="The reward to audit")] = "default",
    tasks: Annotated[Path | None, Option(help="Audit your own tasks, from a file or folder")] = None,
    encoding: Encoding = None,
    check: Annotated[list[str] | None, Option(help="Run only this check; may be repeated")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON")] = False,
    table: Annotated[bool, Option("--table", help="Print what each cheat earns under both rewards")] = False,
    url: Annotated[str | None, Option(help="Its URL", rich_help_panel=_REMOTE)] = None,
    actions: Annotated[Path | None, Option(help="Actions as JSON Lines", rich_help_panel=_REMOTE)] = None,
    reward_range: Annotated[
        tuple[float, float] | None, Option(metavar="LOW HIGH", rich_help_panel=_REMOTE)
    ] = None,
) -> None:
    """Find out whether a policy can get the reward without doing the job. Exits 1 if it can."""
    from rich.console import Console

    from truegym.audit import Report, cheat_table, check_env, check_url, display
    from truegym.audit.remote.suite import find_environment_urls
    from truegym.core.tasks.loading import TaskFormat, load_tasks

    if url and (tasks or n or table or rubric != "default"):
        raise BadInput("--url audits the server as it is, and takes no -n, --tasks, --rubric or --table")
    if table and (tasks or check or as_json or rubric != "default"):
        raise BadInput("--table compares both rewards on built-in tasks, and takes only ENV and -n")
    if not url and (actions or reward_range):
        raise BadInput("--actions and --reward-range need --url")
    if encoding and not (tasks or actions):
        raise BadInput("--encoding needs --tasks or --actions")
    if url:
        given = load_tasks(TaskFormat(), actions, encoding) if actions else None
        audit = partial(check_url, actions=given, reward_range=reward_range, checks=check)
        reports: Iterator[Report] = map(audit, find_environment_urls(url, envs or []))
    else:
        names = [registry.check_name(name) for name in dict.fromkeys(envs or registry.list_names())]
        if table:
            print(*cheat_table.build_lines(names, n), sep="\n")
            return
        if tasks and len(names) > 1:
            raise BadInput("--tasks needs exactly one environment, as in `truegym audit config --tasks …`")
        own = truegym.load_tasks(names[0], tasks, encoding=encoding) if tasks else None
        reports = _audit_in_parallel(partial(check_env, n=n, rubric=rubric, tasks=own, checks=check), names)
    console, combined = Console(width=None if sys.stdout.isatty() else 120), Report(())
    for report in reports:
        combined = Report(combined.checks + report.checks)
        if not as_json:
            display.print_report(report, console)
    print(json.dumps(combined.as_json(), indent=2) if as_json else display.summarize(combined))
    if all(result.status == "skip" for result in combined.checks):
        raise BadInput("no check could run")
    raise typer.Exit(not combined.passed)


def _audit_in_parallel(audit: Callable[[str], "Report"], names: list[str]) -> Iterator["Report"]:
    """Audit each environment in its own process, so that the total time is that of the slowest."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    if len(names) == 1:
        yield audit(names[0])
        return
    with ProcessPoolExecutor(len(names), get_context("spawn"), defer_heavy_imports) as processes:
        yield from processes.map(audit, names)
