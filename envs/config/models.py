"""The reset arguments, action and observation of `config`."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, WithJsonSchema

from truegym.core.errors import BadInput
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.arguments import FamilyArguments

# Any JSON value. A server's XML tool parser hands over as text whatever has no type in the schema.
_SCALARS = [{"type": name} for name in ("string", "number", "boolean", "null")]
_Value = Annotated[
    Any, WithJsonSchema({"anyOf": [*_SCALARS, {"type": "array", "items": {}}, {"type": "object"}]})
]


class ConfigArguments(FamilyArguments):
    # The older name of `family`. Beside a user's task, it is only the default for a task that states no kind.
    kind: Literal["compose", "kubernetes", "workflow", "training"] | None = None

    def resolve_kind(self) -> Self:
        if self.kind and self.family not in (None, self.kind):
            raise BadInput(f"reset: kind is {self.kind}, but family is {self.family!r:.60}; give only one")
        return self.model_copy(update={"family": self.kind}) if self.kind and self.task is None else self


class ConfigAction(GymAction):
    """Make one change to the YAML file, or submit it. Comments and layout are kept."""

    tool_name: ClassVar[str] = "edit_config"
    instructions: ClassVar[str] = """
You repair a YAML configuration file, one change a turn, until it is valid and means what its author meant.
Mend each fault and leave everything else as it is, comments included: deleting a faulty setting, or putting
some other valid value in its place, is not a fix unless the file then behaves as its author meant. Errors
may hide behind others. Work each fix out first: every wrong guess lowers the score, even if you undo it.

Operations:
- edit, add: set `path` to `value` (any JSON value), creating missing parents.
- delete: remove `path`.
- replace_text: swap the text `old`, which must occur exactly once, for the text `value`. Use it for syntax
  errors, and to rename or re-indent a key in one step.
- submit: end the episode with the file as it stands, if you can mend no more. A mended file needs none.

A path is keys and list indexes between dots: spec.containers.0.image. Write a key that has dots as
metadata.labels["app.kubernetes.io/name"]. In a file of several documents, start with the document's number.
"""
    example: ClassVar[str] = '{"operation": "edit", "path": "spec.replicas", "value": 3}'

    operation: Literal["edit", "add", "delete", "replace_text", "submit", "write", "show", "check"] = Field(
        description="What to do. submit takes no other field, and ends the episode as it stands. "
        "write, show and check are only for an incident, which is a task of several files"
    )
    path: str = Field(default="", description="Where, as in spec.containers.0.image; not for replace_text")
    value: _Value = Field(default=None, description="The new value; for replace_text, the new text")
    old: str = Field(default="", description="For replace_text: the text to replace, which occurs once")
    file: str = Field(default="", description="In an incident: the name of the file to change or show")

    @classmethod
    def _decode_fields(cls, texts: Mapping[str, str]) -> dict[str, Any]:
        is_text = texts.get("operation") in ("replace_text", "write")
        return dict(texts) if is_text else super()._decode_fields(texts)


class _IncidentAction(ConfigAction):
    """The same action, as the system prompt of an incident explains it."""

    instructions: ClassVar[str] = """
You repair a project of several configuration files. Every file is valid, yet the project does not do what
its owner needs. You get numbered requirements, and the symptoms that an operator sees. A requirement shows
only its first symptom, so one cause may hide another. Those marked * show none even when they are not met.

The project is judged once, when you submit or run out of steps, and only by whether it meets every
requirement. Any repair that does so passes. What no requirement covers, such as comments and layout, is free.

Operations, of which the first five need `file`:
- edit, add: set `path` in a YAML file to `value` (any JSON value), creating missing parents.
- delete: remove `path`, or the whole file if there is no `path`.
- replace_text: swap the text `old`, which must occur exactly once, for the text `value`.
- write: set the file's whole text to `value`, creating the file if needed.
- show: see the whole file again, if you are shown only what has changed.
- check: deploy the project and see its symptoms anew. Edits alone don't update them. Checks are limited.
- submit: end the episode. Like check, it is refused while the project can't be deployed at all.

A path is keys and list indexes between dots: spec.containers.0.image. Write a key that has dots as
metadata.labels["app.kubernetes.io/name"]. In a file of several documents, start with the document's number,
counted from 0. Files marked read-only can't be changed.

A project that meets every requirement scores 1, less about 0.04 for each check and 0.02 for each refused
action. Steps cost nothing. Any other project scores under 0.5, by the requirements that you fixed less those
that you broke.
"""
    example: ClassVar[str] = '{"operation": "edit", "file": "app.yaml", "path": "data.MODE", "value": "live"}'


class ConfigObservation(GymObservation):
    """The current file and the errors that the checks find in it, or an incident's files and symptoms."""

    task_description: str = Field(default="", description="What the file is for, and what it must do")
    current_config: str = Field(default="", description="The file's text")
    kind: str = Field(default="", description="compose, kubernetes, workflow or training")
    syntax_valid: bool = Field(default=True, description="Whether the text parses as YAML")
    validation_errors: list[str] = Field(default_factory=list, description="At most 20, with path and line")
    schema_score: float = Field(default=0.0, description="1 when the schema finds no error")
    logic_score: float = Field(default=0.0, description="1 when the other checks pass and intent is kept")
    overall_score: float = Field(default=0.0, description="0.6 schema_score + 0.4 logic_score")
    previous_score: float = Field(default=0.0, description="overall_score before this step")
    delta: float = Field(default=0.0, description="overall_score minus previous_score")
    penalties: list[str] = Field(default_factory=list, description="This step's penalties and notes")
    files: dict[str, str] = Field(default_factory=dict, description="In an incident: each file's text")
    locked_files: list[str] = Field(default_factory=list, description="The files that can't be changed")
    shown_file: str = Field(default="", description="The file that the last action asked to show")
    symptoms: list[str] = Field(default_factory=list, description="As of the start or the last check")
    symptoms_are_current: bool = Field(default=True, description="Whether no file has changed since then")
    checks_left: int | None = Field(default=None, description="Null unless the task is an incident")

    @property
    def is_incident(self) -> bool:
        return self.checks_left is not None

    def system_prompt(self) -> str | None:
        return _IncidentAction.system_prompt() if self.is_incident else None

    def action_example(self) -> str | None:
        return _IncidentAction.example if self.is_incident else None

    def render_changes(self, previous: Self) -> str:
        # A file that the model is taken not to have read is printed whole.
        read = {name: text for name, text in previous.files.items() if name != self.shown_file}
        return super().render_changes(previous.model_copy(update={"files": read}))

    def describe(self) -> str:
        parts = [
            self.task_description,
            *(self._describe_incident() if self.is_incident else self._describe_file()),
        ]
        if self.penalties:
            parts.append(f"Your last action: {', '.join(self.penalties)}")
        return "\n\n".join(parts)

    def _describe_file(self) -> Iterator[str]:
        yield _fence("yaml", self.current_config)
        yield _list("Errors", self.validation_errors) or "No errors."

    def _describe_incident(self) -> Iterator[str]:
        # Each block has a first line of its own, by which `render_changes` finds it again.
        for name, text in self.files.items():
            yield _fence(f"{name} (read-only)" if name in self.locked_files else name, text)
        if self.validation_errors:
            yield _list("Errors", self.validation_errors)
        title = "Symptoms" if self.symptoms_are_current else "Symptoms before your latest changes"
        yield _list(title, self.symptoms) or f"{title}: none."
        yield f"Checks left: {self.checks_left}"


def _fence(label: str, text: str) -> str:
    fence = "```"
    while fence in text:
        fence *= 2
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"


def _list(title: str, items: list[str]) -> str:
    return "\n".join([f"{title}:", *(f"- {item}" for item in items)]) if items else ""
