"""What a task asks for: the file that its author intended, and the bugs that keep it from being that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from truegym.envs.config.kinds.allowances import Allowance
from truegym.envs.config.kinds.findings import Finding, FindingKey
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, is_identical

INSTRUCTION = (
    "Mend every fault so that the file is valid and means what its author meant, and change nothing else."
)


@dataclass(frozen=True, slots=True)
class Bug:
    name: str
    places: tuple[Path, ...]
    # The findings that the bug causes.
    symptoms: frozenset[FindingKey] = frozenset()
    # The values at its places. While they remain, silencing the error from elsewhere is not a fix.
    bad_values: tuple[Any, ...] = ()
    # If nothing shows what the author meant, the intended file keeps the bug, and any valid value fixes it.
    is_open: bool = False
    # Whether a fix may leave the bad values as they are, as renaming a declaration does.
    can_stay: bool = False

    def is_untouched(self, data: list[Any]) -> bool:
        pairs = zip(self.places, self.bad_values, strict=False)
        return bool(self.bad_values) and all(is_identical(get(data, at), value) for at, value in pairs)

    def find_lost_sections(self, data: list[Any]) -> list[Path]:
        """The places where the bug had a mapping or list, if all of its places have been deleted."""
        pairs = zip(self.places, self.bad_values, strict=False)
        sections = [at for at, value in pairs if value and isinstance(value, dict | list)]
        return sections if sections and all(get(data, at) is ABSENT for at in self.places) else []


@dataclass(frozen=True, slots=True)
class Goal:
    kind: Kind
    description: str
    # For a user's file that does not parse, this is None until the agent makes it parse.
    intended: list[Any] | None
    bugs: tuple[Bug, ...]
    # The text at the start, and after each of the reference agent's fixes.
    texts: tuple[str, ...]
    allowances: tuple[Allowance, ...] = ()
    # Errors that a user's file had before bugs were injected.
    tolerated: frozenset[FindingKey] = frozenset()
    # A named task's checks, beyond those of its kind.
    requirements: Callable[[list[Any]], Iterable[Finding]] | None = None
    # Whether the last of `texts` solves the task. A user's file may need a value that nothing in it suggests.
    has_solution: bool = True
    # With open bugs, the values of the reference's solution. Their other forms count too.
    solution: list[Any] | None = None


def get_bad_values(data: list[Any], places: Iterable[Path], fixed: Any = None) -> tuple[Any, ...]:
    """Empty if the values are the same in `fixed`. A repeated key, for example, does not change them."""
    values = [get(data, place) for place in places]
    return () if fixed and is_identical(values, [get(fixed, place) for place in places]) else tuple(values)
