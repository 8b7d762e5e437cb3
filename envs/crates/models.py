"""The action and the observation of `crates`."""

from typing import Literal, Self

from pydantic import Field

from truegym.core.messages import GymAction, GymObservation

Operation = Literal["view", "search", "edit", "test", "submit"]
_MAX_FILES_SHOWN = 80


class CratesAction(GymAction):
    """Read, search, edit or test the crate, or submit it."""

    tool_name = "crate"
    instructions = """
You work in a Rust crate, one operation a turn:

- `view` shows up to 400 lines of the file `path` from `line` on, or lists the folder `path`.
- `search` lists the lines that contain the plain text `pattern`, in all files or in those under `path`.
- `edit` replaces the text `old` with `new` in the file `path`. If `old` occurs more than once, give the \
`line` on which it starts. Without `old`, `new` becomes the whole file, which may be a new one.
- `test` builds the crate and runs the tests that you can see. With a `pattern`, it explains only the \
failures whose names contain it.
- `submit` ends the episode. So does the last step.

You succeed if all the crate's tests pass, including those that are hidden from you. Only your changes to \
the library count: you may change tests and add your own, such as `tests/mine.rs`, but all are put back as \
they were before grading, and unit tests may call any function that exists now.

Keep modules, public signatures and fields, macros, and the code by which existing types compare. Add no \
macro definition, trait, `cfg`, `unsafe`, `extern`, `include!`, `impl PartialEq` (derive it) or item with a \
standard name such as `Some` or `Vec`, and don't bring in `std::process`, `env`, `fs`, `os`, `thread`, \
`panic` or `backtrace`. `test` tells you if you have.
"""
    example = '{"operation": "view", "path": "src/lib.rs"}'

    operation: Operation = Field(description="What to do")
    path: str = Field(default="", max_length=1000, description="A path from the crate's root")
    line: int | None = Field(default=None, ge=1, description="Where to start viewing, or where `old` starts")
    pattern: str = Field(default="", max_length=1000, description="The plain text to look for")
    old: str | None = Field(default=None, description="The exact text to replace, without line numbers")
    new: str | None = Field(default=None, description="The text to put in its place")


class CratesObservation(GymObservation):
    """The task, the crate's files, and the result of the last operation."""

    description: str = ""
    files: dict[str, int] = Field(default_factory=dict, description="The number of lines in each Rust file")
    changed_files: list[str] = Field(default_factory=list)
    output: str = Field(default="", description="The result of the last operation")

    def describe(self) -> str:
        names = [f"{path} ({lines})" for path, lines in self.files.items()]
        more = f", and {len(names) - _MAX_FILES_SHOWN} more" if len(names) > _MAX_FILES_SHOWN else ""
        listing = f"Rust files, with their numbers of lines: {', '.join(names[:_MAX_FILES_SHOWN])}{more}."
        parts = [] if self.done or not self.description else [self.description, listing]
        return "\n\n".join(filter(None, [*parts, self.output]))

    def render_changes(self, previous: Self) -> str:
        """The task never changes, and a diff between the results of two operations would mean nothing."""
        text = self.model_copy(update={"description": ""}).render()
        return text if self.output else text.replace("\n\n\n\n", "\n\n")
