"""What is known about a crate once it has been surveyed. Tasks are composed from this, with no compiler."""

from typing import Literal

from truegym.envs.crates.build.crate import Record
from truegym.envs.crates.tasks.task import Change

# Indices into `Survey.tests`.
Tests = frozenset[int]


class Symptom(Record):
    """How a bug shows in one test."""

    test: int
    # The observed and the expected behaviour, as a bug report gives them.
    report: str
    # How many calls lie between the test and the bug.
    distance: int


class Mutant(Record):
    """A small change to a function that makes some tests fail."""

    edit: tuple[int, int, str]
    failing: Tests
    # Whether it changes a string or a character.
    is_text: bool = False
    # None unless it can be a task's bug.
    symptom: Symptom | None = None


class Function(Record):
    path: str
    title: str
    # The span of its body, with the braces.
    body: tuple[int, int]
    # The tests that call it.
    covering: Tests
    mutants: tuple[Mutant, ...]
    # Whether it is fair to remove its body.
    is_specified: bool


class Migration(Record):
    """A change to one function's signature or one field's type."""

    kind: Literal["rename", "reorder", "parameter", "result", "option", "flag", "field"]
    description: str
    # The names that it takes: of what it changes, and of what it adds.
    names: tuple[str, ...]
    given: tuple[Change, ...]
    repair: tuple[Change, ...]
    # How many places in the library use what has changed.
    uses: int
    # Whether the library still compiles before the repair, so that only tests can tell.
    is_silent: bool = False


class Survey(Record):
    # The passing tests' names without their modules. Tests that share one count as one.
    tests: tuple[str, ...]
    hideable: Tests
    functions: tuple[Function, ...]
    migrations: tuple[Migration, ...]


def are_compatible(first: Migration, second: Migration) -> bool:
    """Whether both can be made at once: no name is shared, and no two changes touch."""
    if set(first.names) & set(second.names):
        return False
    # New types all go to one place, in any order.
    ours, theirs = (
        [change for change in (*one.given, *one.repair) if not change.text.startswith("\n\n///")]
        for one in (first, second)
    )
    return not any(a.path == b.path and a.start <= b.end and b.start <= a.end for a in ours for b in theirs)
