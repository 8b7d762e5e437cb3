"""`truegym space`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    env: Annotated[str, Argument(help="An environment, or `all`")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder")],
    push: Annotated[str | None, Option(metavar="REPO", help="Upload it to this Space, as OWNER/NAME")] = None,
) -> None:
    """Write a folder that is a complete Hugging Face Space."""
    from truegym.deploy.folder import write_folder
    from truegym.deploy.space import push_space, render_space

    files = render_space(env)
    write_folder(files, folder)
    print(f"Wrote {len(files)} files to {folder}")
    if push:
        print(f"Pushed to {push_space(files, push)}")
