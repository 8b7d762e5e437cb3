"""Fit textbook idioms to a question from its observation alone, for the weak agent and the guesser."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd
import yaml

from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Value, decode
from truegym.envs.skills.models import SkillForgeObservation
from truegym.envs.skills.templates import fill

_HEADER = re.compile(r"(.*?) \(([\w\[\]]+)\)(?: \| |$)")
_MAX_CHOICES = 3


@cache
def load_recipes() -> tuple[str, ...]:
    return tuple(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))


def read_column_types(seen: SkillForgeObservation) -> dict[str, str]:
    return dict(_HEADER.findall(seen.snapshot_data.partition("\n")[0]))


def fill_recipe(recipe: str, x: str, y: str, n: int) -> str:
    """Names go in as string literals, so a table's header can't become code."""
    return fill(recipe, {"x": repr(x), "y": repr(y), "n": n})


def find_fitting(seen: SkillForgeObservation) -> Iterator[str]:
    """Yield each recipe that gives the example, on the columns and numbers that the question mentions."""
    try:
        frame, example = _read_rows(seen), decode(encode(ast.literal_eval(seen.expected_output or "")))
    except (SyntaxError, TypeError, ValueError):
        return
    columns = [name for name in frame.columns if f"`{name}`" in seen.task_description][:_MAX_CHOICES]
    numbers = [int(text) for text in re.findall(r"\b\d{1,2}\b", seen.task_description)] or [0]
    choices = product(load_recipes(), columns, columns, list(dict.fromkeys(numbers))[:_MAX_CHOICES])
    for code in dict.fromkeys(fill_recipe(*choice) for choice in choices):
        if is_same(example, _run(code, frame)):
            yield code


def _read_rows(seen: SkillForgeObservation) -> pd.DataFrame:
    rows = [line.split(" | ") for line in seen.snapshot_data.splitlines()[1:]]
    columns = zip(read_column_types(seen).items(), zip(*rows, strict=True), strict=True)
    return pd.DataFrame({name: _read_cells(cells, dtype) for (name, dtype), cells in columns})


def _read_cells(cells: Sequence[str], dtype: str) -> pd.Series:
    is_date = dtype.startswith("datetime")
    values = [cell if is_date else None if cell == "NaN" else ast.literal_eval(cell) for cell in cells]
    column: pd.Series = pd.Series(values, dtype=dtype)
    return column


def _run(code: str, frame: pd.DataFrame) -> Value:
    """The code is one of our own recipes, so it needs no sandbox. Most don't suit their columns' types."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return decode(encode(compile_program(code).run(frame)))
    except Exception:
        return None
