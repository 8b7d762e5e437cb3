"""`truegym tasks`: list an environment's built-in tasks, or write them in a trainer's format."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from truegym.cli.options import parse_difficulties, parse_option, split_words
from truegym.core.errors import BadInput
from truegym.core.tasks.ids import TaskId
from truegym.envs import registry

Options = Mapping[str, Any]

# The reset arguments that choose a task.
_CHOOSING = ("split", "index", "difficulty", "family", "seed", "task", "task_id", "snapshot")


def _write_list(task_ids: Sequence[TaskId], out: Path | None, options: Options) -> str:
    if options:
        raise BadInput("--option needs a --format that stores reset arguments")
    source = registry.load(task_ids[0].env).environment.task_source
    lines = "\n".join(f"{task_id}\t{source.family_of(task_id)}".rstrip() for task_id in task_ids)
    if out is None:
        return lines
    out.write_text(f"{lines}\n", encoding="utf-8")
    return f"Wrote {len(task_ids):,} tasks to {out}"


def _write_gui_rl(task_ids: Sequence[TaskId], out: Path | None, options: Options) -> str:
    from truegym.adapters.gui_rl import write_folder

    if out is None:
        raise BadInput("--format gui-rl needs --out, the folder to write")
    return write_folder(task_ids, out, options)


# Each returns what to print.
_FORMATS: dict[str, Callable[[Sequence[TaskId], Path | None, Options], str]] = {
    "list": _write_list,
    "gui-rl": _write_gui_rl,
}


def command(
    env: Annotated[str, Argument(help="The environment.")],
    split: Annotated[str, Option(help="train, validation or test.")] = "train",
    difficulty: Annotated[
        list[str] | None,
        Option(help="easy, normal (default), hard, expert, all (those four), or levels: 5,8-12."),
    ] = None,
    family: Annotated[list[str] | None, Option(help="Only this family; or several, with commas.")] = None,
    count: Annotated[int, Option("-n", min=1, help="Tasks per difficulty, and per family named.")] = 20,
    format_name: Annotated[str, Option("--format", help=f"{' or '.join(_FORMATS)}.")] = "list",
    out: Annotated[Path | None, Option(help="The file or folder to write.")] = None,
    option: Annotated[list[str] | None, Option(help="A reset argument to store, as NAME=VALUE.")] = None,
) -> None:
    """List built-in tasks with their families, or write them in a trainer's format."""
    from truegym.core.tasks.selection import select_tasks
    from truegym.core.validation import validate

    if format_name not in _FORMATS:
        raise BadInput(f"--format: {format_name!r:.40} is not one of {', '.join(_FORMATS)}")
    environment = registry.load(env).environment
    options = dict(map(parse_option, option or ()))
    if reserved := [name for name in options if name in _CHOOSING]:
        raise BadInput(f"{reserved[0]} can't be set by --option: the command's own flags choose the tasks")
    validate(environment.arguments_type, options, "--option")
    levels = parse_difficulties(difficulty) if difficulty else ()
    task_ids = select_tasks(env, environment.task_source, count, split, levels, split_words(family))
    try:
        said = _FORMATS[format_name](task_ids, out, options)
    except OSError as error:
        raise BadInput(f"--out: can't write {error.filename or out}: {error.strerror}") from None
    print(said)
