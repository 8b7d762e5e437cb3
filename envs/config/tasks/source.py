"""The task source of `config`. Its families are the kinds of file."""

from truegym.core.tasks.cache import MIB
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.loading import TaskFormat, TextFiles
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.models import ConfigArguments
from truegym.envs.config.tasks.builtin import generator, named
from truegym.envs.config.tasks.own import reading
from truegym.envs.config.tasks.task import Task, estimate_bytes

TASKS = TaskSource(
    generate=generator.generate,
    families=lambda: map(Family, sorted(KINDS)),
    family_of=generator.choose_kind,
    named_families=named.NAMED_KINDS,
    build_own=reading.build_task,
    task_format=TaskFormat(
        model=reading.OwnTask,
        convert=reading.rename_family,
        check=reading.check_task,
        family_key="kind",
        text_files=TextFiles((".yaml", ".yml"), reading.read_yaml_file, among_other_files=True),
    ),
    size=estimate_bytes,
    # So only two are kept: the garbage collector walks each, which adds about 5% to a first reset.
    builtin_bytes=15 * MIB,
)


def get_own_task(task: TaskObject, arguments: ConfigArguments) -> Task:
    if not task.get("kind") and (default_kind := arguments.family or arguments.kind):
        task = task | {"kind": default_kind}
    # The seed and the difficulty only affect injected bugs. Without those, all resets share one task.
    options = (arguments.seed or 0, arguments.difficulty or "normal") if task.get("faults") else ()
    return TASKS.own(task, *options)
