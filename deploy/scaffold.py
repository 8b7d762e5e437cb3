"""The files of a new environment package, from the templates in `new_environment/`."""

import keyword
import re
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import jinja2

from truegym.core.errors import BadInput
from truegym.envs import registry

_TEMPLATES = Path(__file__).with_name("new_environment")
_NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
_MAX_NAME_LENGTH = 24
# The server has these at its root, where each environment is mounted under its name. `all` means all.
_RESERVED = """all docs envs health list_environments mcp metadata metrics playground pool redoc reset schema
state step t web ws"""


def render_scaffold(name: str) -> dict[str, bytes]:
    """Each file's content by its path."""
    package = name.replace("-", "_")
    if not _NAME.fullmatch(name) or len(name) > _MAX_NAME_LENGTH:
        raise BadInput(
            f"{name!r:.60} can't be an environment's name: use at most {_MAX_NAME_LENGTH} lower-case "
            "letters and digits, such as word-ladder"
        )
    if name in registry.list_names():
        raise BadInput(f"there is already an environment {name}; choose another name")
    if name in _RESERVED.split():
        raise BadInput(f"the server uses the name {name} itself; choose another")
    if keyword.iskeyword(package) or package in {*sys.stdlib_module_names, *packages_distributions()}:
        raise BadInput(f"{package} is a keyword or a module of Python already; choose another name")
    values = {"name": name, "package": package, "Name": package.title().replace("_", "")}
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(_TEMPLATES), keep_trailing_newline=True)
    return {
        path.replace("PACKAGE", package).removesuffix(".j2"): templates.get_template(path)
        .render(values)
        .encode()
        for path in templates.list_templates(extensions=["j2"])
    }
