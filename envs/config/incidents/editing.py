"""Carry out an action on one file of a project."""

import re
from collections.abc import Collection

from truegym.core.errors import Refusal
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.step import edit_document
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import MAX_BYTES, LimitExceeded

MAX_FILES = 100
_NAME = re.compile(r"(?!(.*/)?\.\.?(/|\Z))[\w.@+-]{1,100}(/[\w.@+-]{1,100}){0,8}")


def is_file_name(name: str) -> bool:
    """A relative path that stays inside the project. Nothing is ever written to a disk."""
    return bool(_NAME.fullmatch(name))


def is_too_large(project: Project) -> bool:
    size = sum(map(len, project.texts.values())) + sum(one.aliased for one in project.documents.values())
    return len(project.texts) > MAX_FILES or size > MAX_BYTES


def find_file(names: Collection[str], action: ConfigAction) -> str:
    """The action's file, which must be one of `names` unless the action creates it."""
    name = action.file.removeprefix("./")
    if name not in names and not (action.operation == "write" and name):
        raise Refusal(f"`file` must be one of {', '.join(names)}; only write creates a file")
    return name


def change_project(project: Project, locked: Collection[str], action: ConfigAction) -> Project:
    if action.file.removeprefix("./") in locked:
        raise Refusal(f"{action.file} is read-only")
    name = find_file([one for one in project.texts if one not in locked], action)
    try:
        changed = _change_file(project, name, action)
    except LimitExceeded as limit:
        raise Refusal(f"after this change {limit}") from None
    if is_too_large(changed):
        raise Refusal(f"after this change the project has more than {MAX_FILES} files, or 1 MB")
    return changed


def _change_file(project: Project, name: str, action: ConfigAction) -> Project:
    if action.operation == "delete" and not action.path:
        return project.apply({name: None})
    if action.operation in ("write", "replace_text"):
        if not isinstance(action.value, str):
            raise Refusal(f"{action.operation} needs `value`, the new text, as a string")
        if not is_file_name(name):
            raise Refusal(f"{name!r:.80} is not a file's name, such as env/prod.env")
        if action.operation == "write":
            return project.apply({name: action.value.lstrip("\ufeff")})
        return project.apply({name: editing.swap_text(project.texts[name], action.old, action.value)})
    if name not in project.documents:
        raise Refusal(f"{name} is not YAML, so it has no paths; use replace_text or write")
    return project.with_document(name, edit_document(project.open(name), action)[0])
