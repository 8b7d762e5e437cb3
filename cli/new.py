"""`truegym new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

USES_OPENENV = False


def command(
    name: Annotated[str, Argument(help="The environment's name, such as word-ladder")],
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="A new or empty folder. Default: NAME")
    ] = None,
) -> None:
    """Write a small working environment as a package of its own, to change into yours."""
    from truegym.deploy.folder import write_folder
    from truegym.deploy.scaffold import render_scaffold

    files, folder = render_scaffold(name), folder or Path(name)
    write_folder(files, folder)
    print(f"Wrote {len(files)} files to {folder}. Next:\n")
    print(f"  pip install -e {shlex.quote(str(folder.resolve()))}\n  truegym audit {name}")
