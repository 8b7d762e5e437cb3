"""`truegym serve`, and the `server` script."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from truegym.cli import main as truegym


def command(
    envs: Annotated[list[str] | None, Argument(help="Environments to serve [default: all]")] = None,
    host: Annotated[str, Option(help="Address to listen on")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, envvar="PORT")] = 8000,
    workers: Annotated[int | None, Option(min=1, help="Processes [default: 1]")] = None,
    max_sessions: Annotated[int | None, Option(min=1, help="For each environment and worker")] = None,
    min_envs: Annotated[int | None, Option(min=0, help="Environments to keep warm for leases")] = None,
    lease_ttl: Annotated[
        float | None, Option(help="Seconds until an unused lease expires [default: 600]")
    ] = None,
    recordings: Annotated[Path | None, Option(help="Folder for the lease pool's recordings")] = None,
) -> None:
    """Serve the environments over OpenEnv's protocol and the lease pool."""
    from truegym.server.launch import launch

    launch(
        host,
        port,
        envs=",".join(envs) if envs else None,
        workers=workers,
        max_sessions=max_sessions,
        min_envs=min_envs,
        lease_ttl=lease_ttl,
        recordings=recordings,
    )


def main() -> None:
    sys.argv.insert(1, "serve")
    truegym.main()
