"""Generate the built-in task of an id."""

from truegym.core.tasks.ids import TaskId
from truegym.envs.gui.tasks.builtin.applications import board, files, mail, settings, sheets, shop
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES, choose_family
from truegym.envs.gui.tasks.builtin.computer import APPS, Computer
from truegym.envs.gui.tasks.builtin.family import launch
from truegym.envs.gui.tasks.builtin.task import BuiltinTask

# How often a task above `easy` starts with a random application in front.
_RANDOM_APP_PROBABILITY = 0.3
# An agent gets twice the reference's steps, and this many more for scrolling and looking around.
_SPARE_STEPS = 12


def generate(task_id: TaskId) -> BuiltinTask:
    family, pc = FAMILIES[choose_family(task_id)], Computer(task_id.random(), task_id.split)
    # Every task has all six applications. The shop comes before the sheets, which list its products.
    for application in (mail, files, shop, sheets, board, settings):
        application.populate(pc)
    other_messages = dict(pc.tables["messages"])
    draft = family.write(pc)
    has_random_app = task_id.difficulty != "easy" and pc.rng.random() < _RANDOM_APP_PROBABILITY
    front = pc.choose(APPS) if has_random_app else family.apps[0]
    max_steps = 2 * len(draft.reference) + _SPARE_STEPS
    scene, tables = pc.scene | {"app": front}, dict(pc.tables)
    task = BuiltinTask(
        **vars(draft),
        family=family.name,
        apps=family.apps,
        max_steps=max_steps,
        scene=scene,
        tables=tables,
        other_messages=other_messages,
    )
    opening = () if front == family.apps[0] else (launch(family.apps[0]),)
    return task.start_with(*opening)
