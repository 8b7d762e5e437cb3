"""The patterns, domains and names in `data/`, read and checked once."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field

from truegym.core.tasks.ids import Difficulty

_DATA = Path(__file__).parent / "data"

Form = Literal["value", "list", "set", "mapping", "table", "rows"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Pattern(_Entry):
    """A kind of question. Every text in it is a template over `params`."""

    name: str
    level: Difficulty
    # Only the test split shows it.
    held_out: bool = False
    # Each is a kind of column with its flaws ("amount gaps ties"), a range ("3..6"), or a value that
    # occurs in another parameter's column ("level of c").
    params: dict[str, str]
    wordings: tuple[str, ...] = Field(min_length=3)
    # Order, ties, missing values and rounding: what makes one answer the right one.
    rules: str
    form: Form
    template: str
    also_right: tuple[str, ...] = Field(min_length=2)
    near_misses: dict[str, str] = Field(min_length=2)


class Domain(_Entry):
    """A subject for tables: the names, ranges and vocabularies of its columns."""

    name: str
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


class Names(_Entry):
    given: tuple[str, ...]
    family: tuple[str, ...]
    hosts: tuple[str, ...]


def _read(path: Path) -> Any:
    return yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@cache
def patterns() -> dict[str, Pattern]:
    files = sorted((_DATA / "patterns").glob("*.yaml"))
    return {name: Pattern(name=name, **entry) for file in files for name, entry in _read(file).items()}


@cache
def domains() -> tuple[Domain, ...]:
    return tuple(Domain(name=name, **entry) for name, entry in _read(_DATA / "domains.yaml").items())


@cache
def names() -> Names:
    return Names(**_read(_DATA / "names.yaml"))
