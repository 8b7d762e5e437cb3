"""The patterns, domains, levels and names in `data/`, read and checked once."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field

from truegym.core.tasks.levels import Difficulty

DATA = Path(__file__).parent / "data"

AnswerForm = Literal["value", "list", "set", "mapping", "table", "rows"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Pattern(_Entry):
    """A kind of question. Every text in it is a template over `params`."""

    name: str
    level: Difficulty
    # A held-out pattern appears only in the test split.
    held_out: bool = False
    # Each is a column's role with its flaws ("amount gaps ties"), a range of numbers ("3..6"), or a
    # threshold that occurs in another parameter's column ("level of c").
    params: dict[str, str]
    wordings: tuple[str, ...] = Field(min_length=3)
    # How to treat order, ties, missing values and rounding, so that only one answer is right.
    conventions: str
    form: AnswerForm
    template: str
    # Code that the hidden frames now refuse, but whose length decides that of released chains.
    sized_by: str | None = None
    also_right: tuple[str, ...] = Field(min_length=2)
    near_misses: dict[str, str] = Field(min_length=2)

    @property
    def ordered(self) -> bool:
        return self.form in ("list", "rows")

    @property
    def columns(self) -> dict[str, list[str]]:
        """The role and the flaws of each parameter that is a column."""
        words = {param: kind.split() for param, kind in self.params.items()}
        return {param: kind for param, kind in words.items() if ".." not in kind[0] and kind[0] != "level"}

    @property
    def numbers(self) -> list[str]:
        return [param for param in self.params if param not in self.columns]


class Domain(_Entry):
    """A subject for tables: the names, ranges and vocabularies of its columns."""

    rows: str
    categories: dict[str, tuple[str, ...]]
    amounts: dict[str, tuple[int, int]]
    counts: dict[str, tuple[int, int]]
    flag: str
    dates: tuple[str, str]
    person: str
    code: str
    tags: dict[str, tuple[str, ...]]
    parent: str


class Level(_Entry):
    patterns: int
    min_questions: tuple[int, int]
    rows: tuple[int, int]
    distractors: tuple[str, ...]


class Catalog(_Entry):
    patterns: dict[str, Pattern]
    domains: dict[str, Domain]
    levels: dict[Difficulty, Level]
    names: dict[Literal["given", "family", "hosts"], tuple[str, ...]]


@cache
def load_catalog() -> Catalog:
    files = sorted(DATA.glob("patterns/*.yaml"))
    patterns = {
        name: Pattern(name=name, **entry) for file in files for name, entry in read_yaml(file).items()
    }
    others = {part: read_yaml(DATA / f"{part}.yaml") for part in ("domains", "levels", "names")}
    return Catalog(patterns=patterns, **others)


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
