"""Find the names that a Compose service uses, and report those that nothing declares."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from truegym.envs.config.kinds import findings, fixes, report
from truegym.envs.config.kinds.compose.project import Project
from truegym.envs.config.kinds.findings import Finding, Reference
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, find_names, get

Service = dict[str, Any]
NAMESPACES = ("network_mode", "ipc", "pid", "uts")
_NAMED_VOLUME = re.compile(r"([^./~$\\:][^:$]+):")


def check_names(project: Project) -> Iterator[Finding]:
    if not project.is_whole:
        return
    for service in project.services.values():
        for path, part in service.parts:
            uses = find_references(path, part, project.sections, int(project.find_home(path)[0]))
            yield from report.unknown_names(uses, _UNKNOWN_NAME)
        if service.extends and project.is_own(place := service.extends[0]):
            siblings = as_dict(get(project.data, place[:2]))
            if (name := service.extends[1]) in project.services and name not in siblings:
                yield report.malformed(place, "a service of another file is only found by its `file`")


def find_references(
    path: Path, service: Service, declared: Mapping[str, Collection[str]], number: int = 0
) -> Iterator[Reference]:
    """`declared` has the names in each section, and a new one would go into the document `number`."""
    for place, section, name in find_uses(path, service):
        yield Reference(place, section[:-1], name, declared.get(section, ()), (number, section, name))


def find_uses(path: Path, service: Service) -> Iterator[tuple[Path, str, str]]:
    """Each name in a service, with its place and the section that declares it."""
    contexts = get(service, ("build", "additional_contexts"))
    for key, context in enumerate(contexts) if isinstance(contexts, list) else as_dict(contexts).items():
        target = str(context).partition("=")[2] if isinstance(key, int) else str(context)
        if target.startswith("service:") and "$" not in target:
            yield (*path, "build", "additional_contexts", key), "services", target.removeprefix("service:")
    for key in filter(_USES.__contains__, service):
        section, find = _USES[key]
        for place, name in find(service, key, path):
            if "$" not in name and not (section == "networks" and name == "default"):
                yield place, section, name


def _find_sources(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    if key == "build":
        service, key, path = as_dict(service[key]), "secrets", (*path, key)
    for at, item in enumerate(as_list(service.get(key))):
        if isinstance(item, str):
            yield (*path, key, at), item
        elif isinstance(source := as_dict(item).get("source"), str):
            yield (*path, key, at, "source"), source


def _find_volumes(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    for at, item in enumerate(as_list(service[key])):
        if isinstance(item, str) and (named := _NAMED_VOLUME.match(item)):
            yield (*path, key, at), named[1]
        elif as_dict(item).get("type") == "volume" and item.get("source") and isinstance(item["source"], str):
            yield (*path, key, at, "source"), item["source"]


def _find_links(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    for place, link in find_names(service, key, path):
        if not link.startswith("container:"):
            yield place, link.partition(":")[0]


def _find_shared(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(mode := service[key], str) and mode.startswith("service:"):
        yield (*path, key), mode.removeprefix("service:")


def _find_base(service: Service, key: str, path: Path) -> list[tuple[Path, str]]:
    base = service[key]
    if isinstance(base, dict):
        return [] if "file" in base else find_names(base, "service", (*path, key))
    return find_names(service, key, path)


# For each key of a service: the section that declares the names in it, and how to find those names.
_USES: dict[str, tuple[str, Callable[[Service, str, Path], Any]]] = {
    "depends_on": ("services", find_names),
    **dict.fromkeys(("links", "volumes_from"), ("services", _find_links)),
    **dict.fromkeys(NAMESPACES, ("services", _find_shared)),
    "extends": ("services", _find_base),
    "networks": ("networks", find_names),
    "models": ("models", find_names),
    "volumes": ("volumes", _find_volumes),
    "secrets": ("secrets", _find_sources),
    "build": ("secrets", _find_sources),
    "configs": ("configs", _find_sources),
}


def _fix_name(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    """People often refer to a service by its container's name or its host name."""
    if finding.related[0][1] == "services":
        for name, service in as_dict(get(document.data, (0, "services"))).items():
            if finding.subject in (get(service, ("container_name",)), get(service, ("hostname",))):
                yield reshaping.respell(document, finding.path, finding.subject, name)
    yield from fixes.respell(kind, document, finding)


def _declare_name(kind: Kind, document: Document, finding: Finding) -> Iterator[Document]:
    if (home := finding.related[0])[1] in kind.bare_sections:
        yield editing.set_value(document, home, None)


_UNKNOWN_NAME = replace(findings.UNKNOWN_NAME, fix=_fix_name, guess=_declare_name)
