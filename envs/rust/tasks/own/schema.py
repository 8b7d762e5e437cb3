"""The fields of a user's task, and the conversion of HumanEval-X and MultiPL-E rows to them."""

import re
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.loading import TaskFormat
from truegym.core.validation import validate

MAX_TESTS = 1000
MAX_CHARACTERS = 256 * 1024
# Every HumanEval-X header imports these crates, though few of its tasks use them.
_FOREIGN_IMPORT = re.compile(r"^use (rand|regex|md5)\b.*\n", re.MULTILINE)

# Which values are compared with their type's own `==`, instead of by what `{:?}` prints: as few as
# possible, all but literals of standard types, or all of them.
Comparison = Literal["strict", "custom_types", "plain"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @field_validator("*")
    @classmethod
    def _normalize_text(cls, value: Any) -> Any:
        return value.removeprefix("\ufeff").replace("\r\n", "\n") if isinstance(value, str) else value


class OwnTest(_Strict):
    name: str | None = Field(default=None, max_length=200)
    test_assertion: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    # False only notes that the starter code doesn't compile with this test. A submission must still pass it.
    should_compile: bool = True
    example: bool = False


class _Task(_Strict):
    id: str | int | None = None
    title: str | None = Field(default=None, max_length=500)
    description: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    header_section: str | None = Field(default=None, max_length=MAX_CHARACTERS)
    solution: str | None = Field(default=None, max_length=MAX_CHARACTERS)
    performance_baseline_ms: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    edition: Literal[2021, 2024, "2021", "2024"] = 2021
    allow_unsafe: bool = False
    comparison: Comparison | None = None


class _TaskWithList(_Task):
    tests: list[OwnTest] = Field(min_length=1, max_length=MAX_TESTS)


class _TaskWithFile(_Task):
    tests: str = Field(max_length=MAX_CHARACTERS)


OwnTask = _TaskWithList | _TaskWithFile


def parse_task(given: TaskObject) -> OwnTask:
    """Check the task's fields. Nothing is compiled."""
    if isinstance(given.get("tests"), str):
        return validate(_TaskWithFile, given, "task")
    return validate(_TaskWithList, given, "task")


def _check_row(row: TaskObject, _: object) -> TaskObject:
    parse_task(row)
    return row


def _convert_row(row: TaskObject) -> TaskObject:
    def has_text(*names: str) -> bool:
        return "description" not in row and all(isinstance(row.get(name), str) for name in names)

    if has_text("prompt", "declaration", "test"):  # HumanEval-X
        header = _FOREIGN_IMPORT.sub("", row["declaration"])
        body = row.get("canonical_solution")
        return {
            "id": row.get("task_id"),
            "description": row["prompt"].strip().removeprefix("/*").removesuffix("*/").strip(),
            "header_section": header,
            "tests": row["test"],
            "solution": header + body if isinstance(body, str) else None,
        }
    if has_text("prompt", "tests"):  # MultiPL-E
        return {
            "id": row.get("name"),
            "description": "Complete this function as its comment says.",
            "header_section": row["prompt"],
            "tests": row["tests"],
        }
    return row


TASK_FORMAT = TaskFormat(model=_TaskWithList, convert=_convert_row, check=_check_row)
