"""A task as it is stored, and the files that it stands for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from pydantic import Field

from truegym.core.tasks.arguments import MAX_STEPS
from truegym.core.tasks.ids import Split
from truegym.envs.crates.build.crate import Crate, Files, Record
from truegym.envs.crates.source.test_code import list_hiding_edits
from truegym.envs.rust_common.syntax.tokens import Edit, apply_edits

Form = Literal["repair", "implement", "migrate"]
FORMS: tuple[Form, ...] = get_args(Form)


class Change(NamedTuple):
    """New text for a span of one of the original's files. The offsets count characters."""

    path: str
    start: int
    end: int
    text: str


class Recipe(Record):
    """How to make a task from a crate. It is one line of a task file."""

    form: Form
    level: int = Field(ge=1)
    split: Split
    description: str
    max_steps: int = Field(ge=1, le=MAX_STEPS)
    # Changes in the start and in the solution: a migration's new signatures, and the tests that use them.
    given: tuple[Change, ...] = ()
    # Only in the start: bugs and removed bodies.
    damage: tuple[Change, ...] = ()
    # Only in the solution.
    repair: tuple[Change, ...] = ()
    # The tests that the agent never sees, by their names without modules.
    hidden: tuple[str, ...]
    # Functions and fields, such as `Parser::next`, that must be declared as in the solution, or not at all.
    pinned: tuple[str, ...] = ()
    # For the audit: changes to the solution that some test catches.
    mutants: tuple[Change, ...] = ()
    crate: Crate


@dataclass(frozen=True, slots=True)
class Task:
    recipe: Recipe
    # What the agent is given.
    start: Files
    # The solution, with all the tests.
    original: Files

    @property
    def crate(self) -> Crate:
        return self.recipe.crate

    def write_solution(self) -> Files:
        """Return the solution as an agent would have it: without the hidden tests."""
        return write_visible(self.recipe, self.recipe.repair)


def build_task(recipe: Recipe) -> Task:
    start = write_visible(recipe, recipe.damage)
    return Task(recipe, start, apply_changes(recipe.crate.files, [*recipe.given, *recipe.repair]))


def write_visible(recipe: Recipe, changes: Iterable[Change]) -> Files:
    """Return the files as an agent would see them with these changes: without the hidden tests."""
    hiding = list_hiding_edits(recipe.crate, recipe.hidden)
    cuts = [Change(path, *edit) for path, edits in hiding.items() for edit in edits]
    return apply_changes(recipe.crate.files, [*recipe.given, *changes, *cuts])


def apply_changes(files: Files, changes: Iterable[Change]) -> Files:
    edits: defaultdict[str, list[Edit]] = defaultdict(list)
    for path, start, end, text in changes:
        edits[path].append((start, end, text))
    return {**files, **{path: apply_edits(files[path], found) for path, found in edits.items()}}
