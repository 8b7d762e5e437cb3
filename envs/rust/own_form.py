"""The fields of a user's own problem."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from truegym.core.tasks.files import TaskObject
from truegym.core.validation import validate

MAX_TESTS = 1000
MAX_CHARACTERS = 256 * 1024


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @field_validator("*")
    @classmethod
    def _with_plain_line_ends(cls, value: Any) -> Any:
        return value.removeprefix("\ufeff").replace("\r\n", "\n") if isinstance(value, str) else value


class OwnTest(_Strict):
    name: str | None = Field(default=None, max_length=200)
    test_assertion: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    # Says only that the starter code doesn't compile against this test. A submission must pass it.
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


class _TaskWithList(_Task):
    tests: list[OwnTest] = Field(min_length=1, max_length=MAX_TESTS)


class _TaskWithFile(_Task):
    tests: str = Field(max_length=MAX_CHARACTERS)


OwnTask = _TaskWithList | _TaskWithFile


def checked(given: TaskObject, what: str = "task") -> OwnTask:
    """The task, if it has the right fields. Nothing is compiled."""
    if isinstance(given.get("tests"), str):
        return validate(_TaskWithFile, given, what)
    return validate(_TaskWithList, given, what)
