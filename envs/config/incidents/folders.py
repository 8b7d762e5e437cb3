"""Read a user's folder, in which a project may lie among the files of other tools."""

import os
import posixpath
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.text import read_text
from truegym.envs.config.incidents.editing import MAX_FILES, is_file_name
from truegym.envs.config.incidents.incident import Domain
from truegym.envs.config.incidents.project import Project, is_yaml
from truegym.envs.config.kinds.registry import detect_kind
from truegym.envs.config.yaml_text.document import MAX_BYTES

_MAX_NAMES_SHOWN = 5


def read_folder(folder: Path, encoding: str | None) -> dict[str, str]:
    """The YAML and env files."""
    texts = {name: read_text(folder / name, 4 * MAX_BYTES, encoding) for name in sorted(_list_files(folder))}
    if not texts:
        raise BadInput(f"task: files: {folder} is not a folder with YAML files in it")
    return texts


def _list_files(folder: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [one for one in folders if not one.startswith(".") and one != "node_modules"]
        for name in names:
            # Hidden YAML belongs to other tools, and macOS puts a binary `._NAME` beside a copied file.
            is_env = (name.endswith(".env") or name.startswith(".env.")) and not name.startswith("._")
            file = Path(parent, name)
            if (is_env or (is_yaml(name) and not name.startswith("."))) and file.is_file():
                yield file.relative_to(folder).as_posix()


def select_files(
    folder: Path,
    encoding: str | None,
    texts: Mapping[str, str],
    domain: Domain,
    requirements: Sequence[Mapping[str, Any]],
    wanted: Sequence[str],
) -> dict[str, str]:
    """Those of `texts` that are the domain's, with any other file that they name or that is `wanted`."""
    own = {name: text for name, text in texts.items() if not is_yaml(name) or _is_of_domain(text, domain)}
    if len(own) > MAX_FILES:
        raise BadInput(
            f"task: files: {folder} has {len(own)} of the project's files; the limit is {MAX_FILES}"
        )
    named = [*wanted, *domain.list_named_files(Project.read(domain.dialect, own), requirements)]
    for name in map(posixpath.normpath, named):
        if name not in own and is_file_name(name) and (folder / name).is_file():
            own[name] = read_text(folder / name, 4 * MAX_BYTES, encoding)
    if left_out := [name for name in texts if name not in own]:
        names = ", ".join(left_out[:_MAX_NAMES_SHOWN]) + ", …" * (len(left_out) > _MAX_NAMES_SHOWN)
        warnings.warn(f"{folder}: left out, as no part of a {domain.name} project: {names}", stacklevel=2)
    return dict(sorted(own.items()))


def _is_of_domain(text: str, domain: Domain) -> bool:
    kind = detect_kind(text[:MAX_BYTES])
    return kind is not None and kind.name == domain.name
