"""The task source of `config`. Its families are the kinds of file, of which some have incidents too."""

from truegym.core.errors import BadInput
from truegym.core.tasks.cache import MIB
from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL, Difficulty, list_difficulties
from truegym.core.tasks.loading import TaskFormat, TextFiles
from truegym.core.tasks.source import Family, TaskSource
from truegym.envs.config.incidents import own as own_incidents
from truegym.envs.config.incidents import registry as incidents
from truegym.envs.config.incidents import task as incident_task
from truegym.envs.config.incidents.incident import FIRST_LEVEL, TOP_LEVEL
from truegym.envs.config.incidents.task import IncidentTask
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.models import ConfigArguments
from truegym.envs.config.tasks.builtin import generator, named
from truegym.envs.config.tasks.own import reading
from truegym.envs.config.tasks.task import Task, estimate_bytes


def _is_incident(task: TaskObject) -> bool:
    return "files" in task and "config" not in task


def _list_families() -> list[Family]:
    tops = dict.fromkeys(sorted(KINDS), DEFAULT_TOP_LEVEL) | dict.fromkeys(incidents.DOMAINS, TOP_LEVEL)
    return [Family(name, tuple(list_difficulties(top))) for name, top in tops.items()]


def _generate(task_id: TaskId) -> Task | IncidentTask:
    return generator.generate(task_id) if task_id.level < FIRST_LEVEL else incidents.generate(task_id)


def _choose_family(task_id: TaskId) -> str:
    return generator.choose_kind(task_id) if task_id.level < FIRST_LEVEL else incidents.choose_domain(task_id)


def _build_own(task: TaskObject, seed: int = 0, difficulty: Difficulty = "normal") -> Task | IncidentTask:
    if _is_incident(task):
        return own_incidents.build_task(task, seed)
    if isinstance(difficulty, int):
        raise BadInput(
            f"difficulty: faults go into a single file at easy to expert, not at level {difficulty}; "
            "for an incident, give a task with `files` and `requirements`"
        )
    return reading.build_task(task, seed, difficulty)


def _check_own(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    check = own_incidents.check_task if _is_incident(task) else reading.check_task
    return check(task, origin)


TASKS = TaskSource(
    generate=_generate,
    top_level=TOP_LEVEL,
    families=_list_families,
    family_of=_choose_family,
    named_families=named.NAMED_KINDS,
    build_own=_build_own,
    task_format=TaskFormat(
        model=reading.OwnTask,
        other_model=lambda task: own_incidents.OwnIncident if _is_incident(task) else None,
        convert=reading.rename_family,
        check=_check_own,
        family_key="kind",
        text_files=TextFiles((".yaml", ".yml"), reading.read_yaml_file, among_other_files=True),
    ),
    size=lambda task: estimate_bytes(task) if isinstance(task, Task) else incident_task.estimate_bytes(task),
    # So only two are kept: the garbage collector walks each, which adds about 5% to a first reset.
    builtin_bytes=15 * MIB,
)


def get_own_task(task: TaskObject, arguments: ConfigArguments) -> Task | IncidentTask:
    if not task.get("kind") and (default_kind := arguments.family or arguments.kind):
        task = task | {"kind": default_kind}
    # The seed and the difficulty only affect injected bugs. Without those, all resets share one task.
    options = (arguments.seed or 0, arguments.difficulty or "normal") if task.get("faults") else ()
    return TASKS.own(task, *options)
