"""The Compose domain, with the two blunt repairs that the audit tries."""

from collections.abc import Callable
from typing import Any

from truegym.envs.config.incidents.compose.generator.generate import generate
from truegym.envs.config.incidents.compose.named_files import list_named_files
from truegym.envs.config.incidents.compose.own import build_own
from truegym.envs.config.incidents.incident import Domain
from truegym.envs.config.incidents.project import Changes, Project
from truegym.envs.config.yaml_text import writing
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.paths import as_dict, get


def _change_services(project: Project, change: Callable[[dict[str, Any]], dict[str, Any]]) -> Changes:
    changes = {}
    for name, document in project.documents.items():
        if services := as_dict(get(document.data, (0, "services"))):
            root = document.data[0] | {
                "services": {key: change(as_dict(one)) for key, one in services.items()}
            }
            changes[name] = "\n".join(writing.to_block(root)) + "\n"
    return changes


def _open_up(project: Project) -> Changes:
    """Every service runs, on one network, with its ports published."""
    opened = {"networks": ["default"], "profiles": [], "ports": ["8080"]}
    return _change_services(project, lambda service: service | opened)


def _tear_down(project: Project) -> Changes:
    """Every service is left with its image alone."""
    return _change_services(
        project, lambda service: {k: v for k, v in service.items() if k in ("image", "build")}
    )


DOMAIN = Domain(
    name="compose",
    dialect=CORE,
    generate=generate,
    build_own=build_own,
    list_named_files=list_named_files,
    open_up=_open_up,
    tear_down=_tear_down,
)
