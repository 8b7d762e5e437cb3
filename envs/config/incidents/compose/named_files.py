"""Find the files that a user's Compose project names, which may be called anything."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from truegym.envs.config.incidents.compose.model.command import DEFAULT_FILES, Command
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.yaml_text.paths import as_dict


def list_named_files(project: Project, requirements: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    yield from DEFAULT_FILES
    for requirement in requirements:
        if isinstance(line := requirement.get("command"), str):
            command = Command.parse(line)
            yield from (*command.files, *command.env_files)
    for name, document in project.documents.items():
        for path in _list_env_files(document.data or ()):
            # It is relative to a command's first file, which is usually beside this one or at the top.
            yield from (posixpath.join(posixpath.dirname(name), path), path)


def _list_env_files(roots: Sequence[Any]) -> Iterator[str]:
    for root in roots:
        for service in as_dict(as_dict(root).get("services")).values():
            entries = as_dict(service).get("env_file")
            for entry in entries if isinstance(entries, list) else [entries]:
                if isinstance(path := as_dict(entry).get("path", entry), str):
                    yield path
