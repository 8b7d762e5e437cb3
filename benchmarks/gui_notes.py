"""How well the rule for open text sorts notes that it was not tuned on. No browser is needed."""

from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.harness import Figure
from truegym.core.tasks.ids import TaskId
from truegym.envs.gui.grading.goal import Add, Rule
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES
from truegym.envs.gui.tasks.source import TASKS

NOTES = Path(__file__).parent.parent / "tests/envs/gui/notes"
WITH_OPEN_BODY = ("mail-forward-latest", "send-card-file")


def load_notes(name: str) -> dict[str, list[str]]:
    notes: dict[str, list[str]] = yaml.safe_load((NOTES / f"{name}.yaml").read_text(encoding="utf-8"))
    return notes


def is_accepted(template: str, family: str, field: str = "body") -> bool:
    """Whether the family's first test task accepts this text, with its names filled in."""
    task = TASKS.builtin(TaskId("gui", "test", FAMILIES[family].difficulties[0], 0, family))
    [sent] = [change.fields for change in task.goal if isinstance(change, Add)]
    rule, subject, to, files = (sent[name] for name in (field, "subject", "to", "attachments"))
    assert isinstance(rule, Rule) and isinstance(subject, Rule)
    assert isinstance(to, list) and isinstance(files, list)
    first, last = to[0].partition("@")[0].title().split(".")
    names = {"to": first, "last": last, "me": task.scene["user"], "file": files[0]}
    return rule.accepts(template.format(**names, subject=subject.example))


def list_misjudged(notes: list[str], *, polite: bool) -> list[str]:
    return [note for note in notes if any(is_accepted(note, one) != polite for one in WITH_OPEN_BODY)]


def measure() -> Iterator[Figure]:
    for kind, notes in load_notes("held_out").items():
        wrong = list_misjudged(notes, polite=kind == "polite")
        name = f"{kind.capitalize()} notes that {'fail' if kind == 'polite' else 'pass'}"
        yield Figure(name, len(wrong), " | ".join([f"of {len(notes)}", *wrong]))
