"""Valid, commented files of each kind, composed from data/templates."""

import base64
from functools import cache
from random import Random

import jinja2

from truegym.core.tasks.ids import Split
from truegym.envs.config import datafiles
from truegym.envs.config.rules.kinds import KUBERNETES, WORKFLOW, Kind

_PURPOSES = {
    "compose": "runs the services of {project} on one host",
    "kubernetes": "deploys part of {project} to a cluster",
    "workflow": "checks each change to {project}",
    "training": "fine-tunes a model for {project} with Transformers and TRL",
}


@cache
def _template(kind: str) -> jinja2.Template:
    # Workflows are full of {{ }}, so values go between guillemets.
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(datafiles.DATA / "templates"),
        variable_start_string="«",
        variable_end_string="»",
        line_statement_prefix="%",
        keep_trailing_newline=True,
    )
    return templates.get_template(f"{kind}.yaml.j2")


def compose_file(kind: Kind, split: Split, size: int, rng: Random) -> tuple[str, str]:
    """A file's text, and what it is for. `size` runs from 0 to 3."""
    vocabulary = datafiles.load("vocabulary.yaml")
    project = rng.choice(vocabulary["projects"][split])
    text = _template(kind.name).render(
        project=project,
        owner=rng.choice(vocabulary["owners"]),
        release=f"{rng.randint(0, 4)}.{rng.randint(0, 19)}.{rng.randint(0, 9)}",
        size=size,
        q=rng.choice('""\''),
        pick=lambda *options: rng.choice(options),
        chance=lambda share: rng.random() < share,
        base64=lambda plain: base64.b64encode(plain.encode()).decode(),
    )
    if kind in (KUBERNETES, WORKFLOW) and rng.random() < 0.4:
        text = _with_indentless_lists(text)
    return text, _PURPOSES[kind.name].format(project=project)


def _with_indentless_lists(text: str) -> str:
    """Dashes under their key's first letter, as kubectl writes them."""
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
