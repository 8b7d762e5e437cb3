"""`truegym doctor`."""

import importlib.util
import shutil
from collections.abc import Iterator
from importlib import metadata
from typing import Annotated, NamedTuple

import typer

_EXTRAS = {"miniwob": "MiniWoB++ tasks", "ray": "eval --ray", "trl": "training", "gymnasium": "Gymnasium"}


class _Finding(NamedTuple):
    part: str
    works: bool
    detail: str
    needed: bool = True


def command(
    envs: Annotated[list[str] | None, typer.Argument(help="Environments to check [default: all]")] = None,
) -> None:
    """Say what works on this machine, and how to mend the rest. Exits 1 if an environment can't run."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from truegym.envs import registry

    names = [registry.known(name) for name in envs or registry.names()]
    findings = [_openenv(), *_environments(names), *_optional()]
    table = Table("part", "status", "detail", box=None)
    for finding in findings:
        lacking = Text("broken", "red") if finding.needed else Text("absent", "yellow")
        table.add_row(finding.part, Text("ok", "green") if finding.works else lacking, Text(finding.detail))
    Console().print(table)
    raise typer.Exit(any(finding.needed and not finding.works for finding in findings))


def _openenv() -> _Finding:
    owners = metadata.packages_distributions().get("openenv", [])
    if any(owner.replace("_", "-") == "openenv-core" for owner in owners):
        mend = "pip uninstall openenv-core openenv, then pip install 'openenv>=0.10,<0.11'"
        return _Finding("openenv", False, f"openenv-core owns the same import name: {mend}")
    return _Finding("openenv", True, metadata.version("openenv"))


def _environments(names: list[str]) -> Iterator[_Finding]:
    from truegym.server.catalog import examine

    for entry in map(examine, names):
        if entry.spec is None or entry.unavailable:
            yield _Finding(entry.name, False, entry.unavailable or "")
            continue
        try:
            with entry.spec.make() as env:
                env.reset(seed=0, difficulty="easy")
                env.step(next(entry.spec.reference(env)))
        except Exception as error:
            yield _Finding(entry.name, False, f"a trial step failed: {error}")
            continue
        sandbox = f", sandbox {level}" if (level := entry.sandbox_level) else ""
        yield _Finding(entry.name, True, f"version {env.version}, {entry.spec.capacity()} sessions{sandbox}")


def _optional() -> Iterator[_Finding]:
    ffmpeg = shutil.which("ffmpeg")
    without = "recordings are animated images; for MP4, apt-get install ffmpeg"
    yield _Finding("ffmpeg", bool(ffmpeg), ffmpeg or without, needed=False)
    for extra, purpose in _EXTRAS.items():
        found = importlib.util.find_spec(extra) is not None
        detail = purpose if found else f"for {purpose}, in a clone: pip install '.[{extra}]'"
        yield _Finding(extra, found, detail, needed=False)
