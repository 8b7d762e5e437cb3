"""Generate a task: render a valid, commented file from its kind's template, and inject bugs into it."""

import base64
from functools import cache
from random import Random

import jinja2

from truegym.core.tasks.ids import Split, TaskId
from truegym.envs.config import datafiles
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.mutate import FileIndex
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.tasks.injection import LEVELS, inject_bugs
from truegym.envs.config.tasks.task import Task

# An id without a family draws one of these. A change to this list would change released tasks.
_DRAWN_KINDS = ("compose", "kubernetes", "workflow", "training")


def choose_kind(task_id: TaskId, rng: Random | None = None) -> str:
    return task_id.variant or (rng or task_id.random()).choice(_DRAWN_KINDS)


def generate(task_id: TaskId) -> Task:
    rng, level = task_id.random(), LEVELS[task_id.difficulty]
    kind = KINDS[choose_kind(task_id, rng)]
    text, purpose = render_file(kind, task_id.split, level.size, rng)
    opening, count = f"This {kind.title} {purpose}.", rng.choice(level.bugs)
    return inject_bugs(FileIndex(kind, kind.read(text), rng), [], opening, count, level)


@cache
def _load_template(kind: str) -> jinja2.Template:
    # Workflows are full of {{ }}, so values go between guillemets.
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(datafiles.ROOT / "kinds" / kind),
        variable_start_string="«",
        variable_end_string="»",
        line_statement_prefix="%",
        keep_trailing_newline=True,
    )
    return templates.get_template("template.yaml.j2")


def render_file(kind: Kind, split: Split, size: int, rng: Random) -> tuple[str, str]:
    """Return a valid file's text, and what the file is for."""
    vocabulary = datafiles.load("tasks/builtin/vocabulary.yaml")
    project = rng.choice(vocabulary["projects"][split])
    text = _load_template(kind.name).render(
        project=project,
        owner=rng.choice(vocabulary["owners"]),
        release=f"{rng.randint(0, 4)}.{rng.randint(0, 19)}.{rng.randint(0, 9)}",
        size=size,
        q=rng.choice('""\''),
        pick=lambda *options: rng.choice(options),
        chance=lambda share: rng.random() < share,
        base64=lambda plain: base64.b64encode(plain.encode()).decode(),
    )
    if kind.has_indentless_lists and rng.random() < 0.4:
        text = _unindent_lists(text)
    return text, kind.purpose.format(project=project)


def _unindent_lists(text: str) -> str:
    """Put each list's dashes in the column of its key, as kubectl does."""
    lines = []
    dashes: list[int] = []
    for line in text.splitlines(keepends=True):
        content = line.lstrip(" ")
        column = len(line) - len(content)
        if content.strip():
            dashes = [dash for dash in dashes if dash <= column]
            if content.startswith("- ") and column not in dashes:
                dashes.append(column)
            line = line[2 * len(dashes) :]
        lines.append(line)
    return "".join(lines)
