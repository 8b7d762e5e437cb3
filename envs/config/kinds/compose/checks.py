"""Check a Compose file: its schema, what Compose itself checks, and what fails when the stack starts."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from truegym.envs.config.kinds import findings, fixes, report, units
from truegym.envs.config.kinds.compose import values
from truegym.envs.config.kinds.findings import Category, Finding, Reference, quote
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.schema import load_published
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, find_dicts, find_names, get, walk

Service = dict[str, Any]
_NAMED_VOLUME = re.compile(r"([^./~$\\:][^:$]+):")
_BAD_VARIABLE = re.compile(r"\$\{(?![A-Za-z_]\w*(\}|:?[-?+][^}]*\}))")
_SOURCES = {"secrets": ("file", "environment"), "configs": ("file", "environment", "content")}
# Pairs of a service's settings that Compose refuses together, that must agree, and that must be in order.
_EXCLUSIVE: tuple[tuple[Path, Path], ...] = (
    (("network_mode",), ("networks",)),
    (("build", "dockerfile"), ("build", "dockerfile_inline")),
)
_SAME_SETTING: tuple[tuple[Path, Path], ...] = (
    (("scale",), ("deploy", "replicas")),
    (("cpus",), ("deploy", "resources", "limits", "cpus")),
    (("mem_limit",), ("deploy", "resources", "limits", "memory")),
    (("mem_reservation",), ("deploy", "resources", "reservations", "memory")),
    (("pids_limit",), ("deploy", "resources", "limits", "pids")),
)
_FLOOR_AND_CEILING: tuple[tuple[Path, Path], ...] = (
    (("mem_reservation",), ("mem_limit",)),
    (("deploy", "resources", "reservations", "memory"), ("deploy", "resources", "limits", "memory")),
    (("deploy", "resources", "reservations", "cpus"), ("deploy", "resources", "limits", "cpus")),
)


def check_file(document: Document) -> Iterator[Finding]:
    schema = load_published("compose")
    is_whole = _is_whole(document.data)
    for number, value in enumerate(document.data):
        root, at = as_dict(value), (number,)
        yield from (found for found in schema.check(value, at) if not _is_harmless(found, document))
        services = find_dicts(root, "services", at)
        for path, service in services:
            yield from values.check_settings(path, service, values.SERVICE)
            yield from _check_contradictions(path, service)
            if is_whole and not (service.keys() & {"image", "build", "extends", "provider"}):
                yield report.missing_key(path, "image", "build")
        yield from _check_declarations(root, at)
        yield from _check_between_services(services)
        yield from _check_addresses(root, services)
    for path, text in walk(document.data) if "${" in document.text else ():
        if isinstance(text, str) and "${" in text and _BAD_VARIABLE.search(text.replace("$$", "")[:4000]):
            yield Finding(path, _BAD_INTERPOLATION, f"{quote(text)} has a ${{...}} that Compose cannot read")
    yield from report.unknown_names(find_references(document.data), _UNKNOWN_NAME)


def _is_harmless(finding: Finding, document: Document) -> bool:
    """Whether a schema error is one that Compose accepts, or that the port check explains better."""
    path, value = finding.path, get(document.data, finding.path)
    if path[3:4] == ("ports",) and values.is_spaced_port(get(document.data, path[:5])):
        return True
    # Compose fills in variables before it applies the schema, and `!reset` removes a key.
    is_reset = value is None and getattr(document.outline.find(path), "tag", None) == "!reset"
    has_variable = isinstance(value, str) and "$" in value
    return (is_reset or has_variable) and finding.category is not findings.UNKNOWN_KEY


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
_BAD_INTERPOLATION = Category("interpolation", fixes.substitute((r"(\$\{[^}]*)$", r"\1}")))


def _is_whole(data: list[Any]) -> bool:
    """Whether every name must be declared here, rather than in a file that this one is merged with."""
    return len(data) == 1 and "include" not in as_dict(data[0])


def find_references(data: list[Any]) -> Iterator[Reference]:
    if not _is_whole(data):
        return
    root = as_dict(data[0])
    for path, service in find_dicts(root, "services", (0,)):
        contexts = as_dict(get(service, ("build", "additional_contexts")))
        for key in contexts:
            for place, name in _find_shared(contexts, key, (*path, "build", "additional_contexts")):
                yield Reference(place, "service", name, as_dict(root["services"]), (0, "services", name))
        for key in filter(_USES.__contains__, service):
            section, find = _USES[key]
            declared = as_dict(root.get(section))
            for place, name in find(service, key, path):
                if "$" not in name and not (section == "networks" and name == "default"):
                    yield Reference(place, section[:-1], name, declared, (0, section, name))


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
    **dict.fromkeys(("network_mode", "ipc", "pid"), ("services", _find_shared)),
    "extends": ("services", _find_base),
    "networks": ("networks", find_names),
    "models": ("models", find_names),
    "volumes": ("volumes", _find_volumes),
    "secrets": ("secrets", _find_sources),
    "build": ("secrets", _find_sources),
    "configs": ("configs", _find_sources),
}


def _check_contradictions(path: Path, service: Service) -> Iterator[Finding]:
    def report_pair(left: Path, right: Path, words: str, extra: bool = True) -> Finding:
        message = f"{words} {'.'.join(map(str, right))}"
        return report.conflict((*path, *left), message, (*path, *right), extra=extra)

    for left, right in _EXCLUSIVE:
        if left[0] in service and _is_set(get(service, left)) and _is_set(get(service, right)):
            yield report_pair(left, right, "cannot be used together with")
    for left, right in _SAME_SETTING + _FLOOR_AND_CEILING:
        if left[0] not in service:
            continue
        one, other = values.parse_size(get(service, left)), values.parse_size(get(service, right))
        if one and other and (left, right) in _SAME_SETTING and one != other:
            yield report_pair(left, right, "disagrees with")
        elif one and other and one > other > 0:
            yield report_pair(left, right, "is above", extra=False)
    for copies in _SAME_SETTING[0] if "container_name" in service else ():
        if (values.parse_size(get(service, copies)) or 0) > 1:
            yield report_pair(("container_name",), copies, "names one container, but there are several by")


def _is_set(value: Any) -> bool:
    return isinstance(value, str | list | dict) and bool(value)


def _check_declarations(root: dict[str, Any], at: Path) -> Iterator[Finding]:
    for section, sources in _SOURCES.items():
        for path, entry in find_dicts(root, section, at):
            if not entry.keys() & {*sources, "external", "driver"}:
                yield report.missing_key(path, *sources)
    for path, volume in find_dicts(root, "volumes", at):
        for key in ("driver", "driver_opts", "labels"):
            if key in volume and volume.get("external") is True:
                message = "an external volume cannot be configured here"
                yield report.excluded((*path, key), (*path, "external"), message)


def _check_between_services(services: list[tuple[Path, Service]]) -> Iterator[Finding]:
    waiting = [(path, service) for path, service in services if "depends_on" in service]
    yield from report.cycle(waiting, "depends_on", "services")
    # Services under profiles are often alternatives that never run together.
    together = [(path, service) for path, service in services if not service.get("profiles")]
    yield from report.repeated_values(together, "container_name", "container name")
    taken: dict[tuple[int, str], dict[str, Path]] = {}
    for path, service in together:
        for at, item in enumerate(as_list(service.get("ports"))):
            port = units.parse_port(item)
            if port is None or len(port.host) != 1 or not port.host[0]:
                continue
            place, holders = (*path, "ports", at), taken.setdefault((port.host[0], port.protocol), {})
            if (first := holders.setdefault(port.ip, place)) != place and first[:-1] != place[:-1]:
                message = f"host port {port.host[0]} is published by {first[2]} too"
                yield Finding(place, findings.USED_TWICE, message, related=(first,))


def _check_addresses(root: dict[str, Any], services: list[tuple[Path, Service]]) -> Iterator[Finding]:
    for path, service in services:
        for place, attachment in find_dicts(service, "networks", path):
            written = attachment.get("ipv4_address")
            if not isinstance(written, str) or not written or "$" in written:
                continue
            at, address = (*place, "ipv4_address"), values.parse_address(written)
            if address is None:
                yield report.malformed(at, f"{quote(written)} is not an IP address")
                continue
            pools = as_list(get(root, ("networks", place[-1], "ipam", "config")))
            with suppress(ValueError):
                subnets = [ipaddress.ip_network(str(get(pool, ("subnet",))), strict=False) for pool in pools]
                if subnets and not any(address in subnet for subnet in subnets):
                    yield report.malformed(at, f"{quote(written)} is outside the network's subnets")
