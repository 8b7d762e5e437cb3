"""List the families, and choose the family of an id."""

from truegym.core.tasks.ids import TaskId
from truegym.envs.gui.tasks.builtin.families import across, board, files, mail, settings, sheets, shop
from truegym.envs.gui.tasks.builtin.family import GuiFamily

# The order of these modules, and of the families in each, decides which family a released id gets.
FAMILIES = {
    member.name: member
    for module in (mail, sheets, files, shop, board, settings, across)
    for member in vars(module).values()
    if isinstance(member, GuiFamily)
}


def choose_family(task_id: TaskId) -> str:
    """The family that the id names. If it names none, the families of its difficulty take turns."""
    names = [name for name, family in FAMILIES.items() if task_id.difficulty in family.difficulties]
    # The demo's three tasks are spread over the list, so that they show different applications.
    stride = len(names) // 3 if task_id.split == "demo" else 1
    return task_id.variant or names[task_id.index * stride % len(names)]
