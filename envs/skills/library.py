"""An agent's library of skills: its limits, its updates, and the file that it is saved in."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from truegym.core.errors import BadInput, Refusal
from truegym.core.files import write_atomically
from truegym.core.text import clip, read_text
from truegym.core.validation import validate
from truegym.envs.skills.grading.linking import read_definitions

FORMAT_VERSION = 1
MAX_SKILLS = 64
MAX_NAME_LENGTH = 64
MAX_TEMPLATE_LENGTH = 2000
MAX_DESCRIPTION_LENGTH = 300
_MAX_FILE_BYTES = 4 * 2**20


class Skill(BaseModel):
    """A saved template. A plain string is accepted as a skill with that template."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    template: str = Field(min_length=1, max_length=MAX_TEMPLATE_LENGTH)
    description: str = Field(default="", max_length=MAX_DESCRIPTION_LENGTH)
    used_count: int = Field(default=0, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"template": given} if isinstance(given, str) else given


Library = Mapping[str, Skill]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)]
BoundedLibrary = Annotated[dict[_Name, Skill], Field(max_length=MAX_SKILLS)]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: int
    skills: BoundedLibrary


def add_skill(library: Library, name: str, template: str, description: str) -> Library:
    """Return the library with a new skill, which replaces any skill of that name."""
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal(f"create_skill needs a skill_name of 1 to {MAX_NAME_LENGTH} characters")
    if not template.strip() or len(template) > MAX_TEMPLATE_LENGTH:
        raise Refusal(f"create_skill needs a template of 1 to {MAX_TEMPLATE_LENGTH} characters as content")
    if name not in library and len(library) >= MAX_SKILLS:
        raise Refusal(f"the library is full at {MAX_SKILLS} skills; reuse a name to replace that skill")
    # Where two skills define one name the later counts, so a function skill goes to the end.
    kept = (
        {key: one for key, one in library.items() if key != name} if read_definitions(template) else library
    )
    return {**kept, name: Skill(template=template, description=clip(description, MAX_DESCRIPTION_LENGTH))}


def record_use(library: Library, name: str) -> Library:
    skill = library[name]
    return {**library, name: skill.model_copy(update={"used_count": skill.used_count + 1})}


def to_dicts(library: Library) -> dict[str, dict[str, Any]]:
    """Return the library as observations show it and as `reset(skills=…)` takes it."""
    return {name: skill.model_dump() for name, skill in library.items()}


def save_library(skills: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    """Write a library to a file atomically: an interrupted save leaves the old file."""
    content = validate(_File, {"format_version": FORMAT_VERSION, "skills": dict(skills)}, "library")
    try:
        with write_atomically(Path(path)) as file:
            file.write(content.model_dump_json(indent=2).encode() + b"\n")
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from error


def load_library(path: str | os.PathLike[str]) -> dict[str, dict[str, Any]]:
    """Read a saved library, for `reset(skills=…)`."""
    text = read_text(Path(path), _MAX_FILE_BYTES)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not JSON: {error}") from None
    if not isinstance(content, dict) or content.get("format_version") != FORMAT_VERSION:
        raise BadInput(f'{path}: expected {{"format_version": {FORMAT_VERSION}, "skills": {{…}}}}')
    return to_dicts(validate(_File, content, str(path)).skills)
