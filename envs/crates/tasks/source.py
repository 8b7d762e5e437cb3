"""Declare where the tasks of `crates` come from."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.levels import list_difficulties
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.crates.tasks.builtin.catalog import choose_form, generate
from truegym.envs.crates.tasks.levels import TOP_LEVEL
from truegym.envs.crates.tasks.own.task_file import TASK_FORMAT, read_task
from truegym.envs.crates.tasks.task import FORMS
from truegym.envs.crates.tasks.unreported import UNREPORTED_BUGS

_TOP_LEVELS = dict.fromkeys(FORMS, TOP_LEVEL) | {"repair": max(UNREPORTED_BUGS)}

TASKS = TaskSource(
    generate=generate,
    top_level=max(_TOP_LEVELS.values()),
    families=lambda: [Family(form, list_difficulties(top)) for form, top in _TOP_LEVELS.items()],
    family_of=choose_form,
    build_own=read_task,
    task_format=TASK_FORMAT,
    max_cached_bytes=128 * MIB,
)
