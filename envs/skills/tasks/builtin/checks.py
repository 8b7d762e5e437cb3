"""Programs that are known to be right or wrong for each pattern. The hidden frames must tell them apart."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from truegym.envs.skills.tasks.builtin.catalog import DATA, load_catalog, read_yaml
from truegym.envs.skills.tasks.builtin.mutation import Mutant, mutate


class Checks(BaseModel):
    """A pattern's entry in `data/checks/`. All code in it is a template over the pattern's parameters."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    # Each sentence of the conventions is a key of one of these two: a rule has programs that break it, and a
    # promise about the table has an expression that is true where it is kept.
    wrong: dict[str, tuple[str, ...]] = {}
    promises: dict[str, str] = {}
    # Programs with other mistakes, such as one in what the question itself asks for.
    also_wrong: tuple[str, ...] = ()
    # Expressions that are true of a table unless the question leaves its answer open.
    assumes: tuple[str, ...] = ()
    # Right programs that are built unlike the pattern's own.
    right: tuple[str, ...]
    # Text that the question's column may also hold, because the question's rules cover it.
    odd_cells: tuple[str, ...] = ()

    @property
    def wrong_programs(self) -> list[str]:
        return [*(code for codes in self.wrong.values() for code in codes), *self.also_wrong]


@cache
def load_checks() -> dict[str, Checks]:
    files = sorted(DATA.glob("checks/*.yaml"))
    return {name: Checks(**entry) for file in files for name, entry in read_yaml(file).items()}


@cache
def load_equivalents() -> dict[str, dict[str, str]]:
    """Map each pattern to the names of its equivalent mutants, and each of those to the reason."""
    reasons: dict[str, dict[str, str]] = {pattern: {} for pattern in load_catalog().patterns}
    for entry in read_yaml(DATA / "equivalent_mutants.yaml"):
        for pattern, names in entry["mutants"].items():
            reasons[pattern] |= dict.fromkeys(names, entry["reason"])
    return reasons


@cache
def list_mutants(pattern_name: str) -> tuple[Mutant, ...]:
    """Return the mutants of the pattern's reference, without the equivalent ones."""
    pattern, equivalents = load_catalog().patterns[pattern_name], load_equivalents()[pattern_name]
    return tuple(m for m in mutate(pattern.template, pattern.numbers) if m.name not in equivalents)
