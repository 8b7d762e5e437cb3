"""The `truegym` command. Each other module here is a subcommand, through its `command` function."""

import importlib
import pkgutil
import sys

import typer

from truegym import cli
from truegym.core.errors import BadInput, TruegymError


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
            app.command(found.name, cls=getattr(module, "CLASS", None))(module.command)
    return app


def main() -> None:
    try:
        build()(prog_name="truegym")
    except TruegymError as error:
        print(f"truegym: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
