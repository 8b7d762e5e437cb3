"""`truegym doctor`: say what works on this machine."""

import importlib.util
import shutil
from collections.abc import Iterator
from importlib import metadata
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

if TYPE_CHECKING:
    from truegym.server.catalog import Availability

_EXTRAS = {"miniwob": "MiniWoB++ tasks", "ray": "eval --ray", "trl": "training", "gymnasium": "Gymnasium"}


class _Status(NamedTuple):
    part: str
    works: bool
    detail: str
    is_required: bool = True


def command(
    envs: Annotated[list[str] | None, typer.Argument(help="Environments to check [default: all]")] = None,
) -> None:
    """Say what works on this machine, and how to fix the rest. Exits 1 if an environment can't run."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from truegym.envs import registry
    from truegym.server.catalog import examine

    names = [registry.check_name(name) for name in envs or registry.list_names()]
    entries = [examine(name) for name in names]
    statuses = [_check_openenv(), *_check_environments(entries), *_check_sandbox(entries)]
    statuses += _check_optional_parts()
    table = Table("part", "status", "detail", box=None)
    for one in statuses:
        problem = Text("broken", "red") if one.is_required else Text("absent", "yellow")
        table.add_row(one.part, Text("ok", "green") if one.works else problem, Text(one.detail))
    Console().print(table)
    raise typer.Exit(any(one.is_required and not one.works for one in statuses))


def _check_openenv() -> _Status:
    owners = metadata.packages_distributions().get("openenv", [])
    if any(owner.replace("_", "-") == "openenv-core" for owner in owners):
        fix = "pip uninstall openenv-core openenv, then pip install 'openenv>=0.10,<0.11'"
        return _Status("openenv", False, f"openenv-core owns the same import name: {fix}")
    return _Status("openenv", True, metadata.version("openenv"))


def _check_environments(entries: "list[Availability]") -> Iterator[_Status]:
    from truegym.envs.spec import play

    for entry in entries:
        if entry.spec is None or entry.unavailable:
            yield _Status(entry.name, False, entry.unavailable or "")
            continue
        try:
            with entry.spec.make() as env:
                env.reset(seed=0, difficulty="easy")
                # To the end, since an environment may compile or run nothing before the last step.
                _, last = play(env, entry.spec.reference)[-1]
        except Exception as error:
            yield _Status(entry.name, False, f"a trial episode failed: {error}")
            continue
        if not last.success:
            yield _Status(entry.name, False, f"a right answer to {last.task_id} was not accepted")
            continue
        sandbox = f", sandbox {level}" if (level := entry.sandbox_level) else ""
        yield _Status(entry.name, True, f"version {env.version}, {entry.spec.capacity()} sessions{sandbox}")


def _check_sandbox(entries: "list[Availability]") -> Iterator[_Status]:
    """Say what the `reduced` level goes without here. At `full`, an environment's own row says it."""
    from truegym.core import sandbox

    if any(not entry.unavailable and entry.sandbox_level == "reduced" for entry in entries):
        for gap in sandbox.list_gaps():
            yield _Status(gap.layer, False, gap.loss, is_required=False)


def _check_optional_parts() -> Iterator[_Status]:
    ffmpeg = shutil.which("ffmpeg")
    advice = "recordings are animated images; for MP4, apt-get install ffmpeg"
    yield _Status("ffmpeg", bool(ffmpeg), ffmpeg or advice, is_required=False)
    for extra, purpose in _EXTRAS.items():
        found = importlib.util.find_spec(extra) is not None
        detail = purpose if found else f"for {purpose}, in a clone: pip install '.[{extra}]'"
        yield _Status(extra, found, detail, is_required=False)
