"""The `truegym` command. Each other module here is a subcommand, through its `command` function."""

import importlib
import pkgutil
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from types import ModuleType

import typer

from truegym import cli
from truegym.core.errors import BadInput, TruegymError
from truegym.server.lean_openenv import defer_heavy_imports


def build() -> typer.Typer:
    app = typer.Typer(
        help="Reinforcement-learning environments for LLM agents.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for found in pkgutil.iter_modules(cli.__path__):
        module = importlib.import_module(f"{cli.__name__}.{found.name}")
        if hasattr(module, "command"):
            app.command(found.name, cls=getattr(module, "CLASS", None))(_wrap_command(module))
    return app


def main() -> None:
    try:
        build()(prog_name="truegym")
    except TruegymError as error:
        print(f"truegym: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)


def _wrap_command(module: ModuleType) -> Callable[..., None]:
    """Give a command what all share: a quick start, and warnings printed as one plain line."""

    @wraps(module.command)
    def run(**options: object) -> None:
        if getattr(module, "USES_OPENENV", True):
            defer_heavy_imports()
        with warnings.catch_warnings():
            warnings.filterwarnings("default", category=UserWarning, module="truegym")
            warnings.showwarning = _print_warning
            module.command(**options)

    return run


def _print_warning(message: Warning | str, *source: object, **more: object) -> None:
    print(f"truegym: warning: {message}", file=sys.stderr)
