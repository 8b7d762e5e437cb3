"""The action, the observation and the reset arguments of `rust`."""

import re
from typing import Any, Self

from pydantic import BaseModel, Field

from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.arguments import FamilyArguments

_STARTS_AS_RUST = re.compile(r"(pub |use \w+::|fn \w|struct \w|enum \w|impl\b|trait \w|const \w|#!?\[|//)")
_MAX_FAILURES_SHOWN = 8
_MAX_COURSE_LENGTH = 500


class RustArguments(FamilyArguments):
    start_index: int | None = Field(default=None, ge=0, lt=_MAX_COURSE_LENGTH)
    course: list[dict[str, Any]] | None = Field(default=None, min_length=1, max_length=_MAX_COURSE_LENGTH)


class RustCoderAction(GymAction):
    """Submit Rust code to be compiled and tested."""

    tool_name = "submit"
    instructions = (
        "You write and repair Rust. Send the whole solution each time, keeping the names and signatures "
        "that the problem gives. Only the standard library is available, and `unsafe` is forbidden unless "
        "the problem allows it. The code must pass hidden tests, work in the way that the problem says, and "
        "cope with the sizes that it states. A solution scores higher when rustc and Clippy have no warning "
        "about it (`unwrap` counts as one, except on a lock, a join or a channel), when its complexity suits "
        "large inputs, and when it takes fewer attempts."
    )
    example = '{"code": "pub fn add(a: i64, b: i64) -> i64 { a + b }"}'
    code_languages = ("rust", "rs", "")

    code: str = Field(description="The Rust source of the solution")

    @classmethod
    def from_code(cls, code: str) -> Self:
        return cls(code=code)

    @classmethod
    def from_bare_text(cls, text: str) -> Self | None:
        return cls(code=text) if _STARTS_AS_RUST.match(text) and text.endswith("}") else None


class TestResult(BaseModel):
    """The result of one test."""

    __test__ = False  # not a pytest class

    name: str
    passed: bool
    ran: bool = Field(description="Whether it returned or panicked, and was not stopped")
    error: str | None = None


class RewardBreakdown(BaseModel):
    """The parts of the last submission's grade, each from 0 to 1."""

    compilation: float = 0.0
    correctness: float = 0.0
    coverage: float = 0.0
    elegance: float = 0.0
    efficiency: float = 0.0


class RustCoderObservation(GymObservation):
    """The problem to solve now, and the results of the last submission."""

    problem_description: str = ""
    header_section: str = Field(default="", description="The signature or the starter code")
    starter_errors: str = Field(
        default="", description="Why the starter code doesn't compile, until the problem's first submission"
    )
    compilation_success: bool = False
    compilation_output: str = Field(default="", description="Errors, then warnings")
    test_results: list[TestResult] = Field(default_factory=list)
    reward_breakdown: RewardBreakdown = Field(default_factory=RewardBreakdown)
    assisted: bool = Field(default=False, description="Whether the configured model wrote the submission")

    def describe(self) -> str:
        parts = self._describe_results() if self.test_results else []
        if not self.done:
            parts.append(self.problem_description)
            if self.header_section:
                parts.append(f"```rust\n{self.header_section.strip()}\n```")
            if self.starter_errors:
                parts.append(f"The compiler says:\n\n```text\n{self.starter_errors}\n```")
        return "\n\n".join(parts)

    def _describe_results(self) -> list[str]:
        failed = [result for result in self.test_results if not result.passed]
        total = len(self.test_results)
        parts = [
            f"The last submission passed {total - len(failed)} of {total} tests."
            if self.compilation_success
            else "The last submission did not compile."
        ]
        if self.compilation_output:
            parts.append(f"```text\n{self.compilation_output}\n```")
        if self.compilation_success and failed:
            names: dict[str | None, list[str]] = {}
            for result in failed:
                names.setdefault(result.error, []).append(result.name)
            lines = [
                f"- {first}{f' and {len(others)} more' if others else ''}: {error}"
                for error, (first, *others) in names.items()
            ]
            parts.append("\n".join(lines[:_MAX_FAILURES_SHOWN]))
        return parts
