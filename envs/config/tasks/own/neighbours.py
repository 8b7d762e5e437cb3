"""Find the file that Compose merges a user's file with, from the names of the files in its folder."""

import re
from contextlib import suppress
from os.path import normpath
from pathlib import Path

from truegym.core.errors import BadInput
from truegym.core.text import read_text
from truegym.envs.config.kinds.compose.kind import Compose
from truegym.envs.config.kinds.compose.project import overrides_another_file
from truegym.envs.config.yaml_text.document import MAX_BYTES, LimitExceeded
from truegym.envs.config.yaml_text.paths import as_list, find_dicts, get, walk

# Compose takes the first name of each list that exists.
_BASES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
_OVERRIDES = tuple(
    f"{tool}.override.{end}" for tool in ("compose", "docker-compose") for end in ("yml", "yaml")
)
# The base of a file that looks like an override, but by its name is none.
NO_BASE = "{}"
_VARIANT = re.compile(r"(docker-)?compose[._-].+\.ya?ml", re.IGNORECASE)


def is_override(file: Path) -> bool:
    return file.name in _OVERRIDES


def find_neighbours(file: Path, text: str, encoding: str | None) -> dict[str, str]:
    """The keys to add to the task of a Compose file. An empty `base` is one that we don't have."""
    if file.name in _BASES:
        override = _read_first(file.parent, _OVERRIDES, encoding)
        found = {"override": override} if override and _is_helped(text, "override", override) else {}
        return found | ({"base": NO_BASE} if overrides_another_file(Compose().read(text)) else {})
    base = _read_first(file.parent, _BASES, encoding)
    if is_override(file):
        return {"base": base}
    # A file such as compose.prod.yaml may be an override, or may stand alone.
    if base and _VARIANT.fullmatch(file.name) and _is_helped(text, "base", base):
        return {"base": base}
    folders = (file.parent, file.absolute().parent.parent)
    is_part = any(_is_used_by(folder, file, encoding) for folder in folders)
    return {"base": ""} if is_part and _is_helped(text, "base", "") else {}


def _read_first(folder: Path, names: tuple[str, ...], encoding: str | None) -> str:
    file = next((folder / name for name in names if (folder / name).is_file()), None)
    with suppress(BadInput, LimitExceeded):
        # A file that can't be read is reported when it is loaded as a task itself.
        return Compose().read(read_text(file, 4 * MAX_BYTES, encoding)).text if file else ""
    return ""


def _is_helped(text: str, role: str, other: str) -> bool:
    """Whether the other file takes away any of the errors that the text has alone."""
    alone = Compose()
    document = alone.read(text)
    if document.problem:
        return True
    errors = {finding.key for finding in alone.find_errors(document)}
    together = Compose(**{role: other})
    return bool(errors and errors - {finding.key for finding in together.find_errors(document)})


def _is_used_by(folder: Path, file: Path, encoding: str | None) -> bool:
    """Whether the folder's main file includes this one, or extends a service in it."""
    names = []
    for root in Compose().read(_read_first(folder, _BASES, encoding)).data:
        services = find_dicts(root, "services", ()) if isinstance(root, dict) else []
        names += [get(service, ("extends", "file")) for _, service in services]
        names += [value for _, value in walk(as_list(get(root, ("include",))))]
    paths = (folder / name for name in names if isinstance(name, str))
    return any(normpath(path.absolute()) == normpath(file.absolute()) for path in paths)
