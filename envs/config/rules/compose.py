"""What Docker Compose checks beyond its schema, and what fails as soon as the stack starts."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.rules import compose_values, units
from truegym.envs.config.rules.findings import (
    Finding,
    Reference,
    cycle,
    dangling,
    excluded,
    items,
    mapping,
    mappings,
    names,
    quoted,
    repeats,
)
from truegym.envs.config.rules.schemas import Schema, missing
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get

Service = dict[str, Any]
_NAMED_VOLUME = re.compile(r"([^./~$\\:][^:$]+):")
# Pairs of a service's settings that Compose refuses together, or unless they agree.
_EXCLUSIVE: tuple[tuple[Path, Path], ...] = (
    (("network_mode",), ("networks",)),
    (("build", "dockerfile"), ("build", "dockerfile_inline")),
)
_SAID_TWICE: tuple[tuple[Path, Path], ...] = (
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


@cache
def schema() -> Schema:
    return Schema(datafiles.load("schemas/compose.json"))


def check(document: Document) -> Iterator[Finding]:
    whole = _is_whole(document.data)
    for number, root in enumerate(document.data):
        for finding in schema().findings(root, (number,)):
            if finding.path[3:4] == ("ports",) and compose_values.is_spaced_port(
                get(root, finding.path[1:5])
            ):
                continue
            # Variables are filled in before the schema is applied, and `!reset` takes a key away.
            value = get(document.data, finding.path)
            is_reset = value is None and getattr(document.outline.find(finding.path), "tag", None) == "!reset"
            if finding.rule == "unknown-key" or not (is_reset or (isinstance(value, str) and "$" in value)):
                yield finding
        services = mappings(mapping(root), "services", (number,))
        for path, service in services:
            yield from compose_values.check(path, service)
            yield from _contradictions(path, service)
            if whole and not (service.keys() & {"image", "build", "extends", "provider"}):
                yield missing(path, "image", "build")
        yield from _declarations(mapping(root), (number,))
        yield from _between_services(services)
        yield from _addresses(mapping(root), services)
    yield from compose_values.interpolation(document)
    yield from dangling(references(document.data))


def _is_whole(data: list[Any]) -> bool:
    """Whether every name must be declared here, rather than in a file that this one is merged with."""
    return len(data) == 1 and "include" not in mapping(data[0])


def references(data: list[Any]) -> Iterator[Reference]:
    if not _is_whole(data):
        return
    root = mapping(data[0])
    for path, service in mappings(root, "services", (0,)):
        contexts = mapping(get(service, ("build", "additional_contexts")))
        for key in contexts:
            for place, name in _shared(contexts, key, (*path, "build", "additional_contexts")):
                yield Reference(place, "service", name, mapping(root["services"]), (0, "services", name))
        for key in filter(_USES.__contains__, service):
            section, find = _USES[key]
            declared = mapping(root.get(section))
            for place, name in find(service, key, path):
                if "$" not in name and not (section == "networks" and name == "default"):
                    yield Reference(place, section[:-1], name, declared, (0, section, name))


def _sources(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    if key == "build":
        service, key, path = mapping(service[key]), "secrets", (*path, key)
    for at, item in enumerate(items(service.get(key))):
        if isinstance(item, str):
            yield (*path, key, at), item
        elif isinstance(source := mapping(item).get("source"), str):
            yield (*path, key, at, "source"), source


def _volumes(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    for at, item in enumerate(items(service[key])):
        if isinstance(item, str) and (named := _NAMED_VOLUME.match(item)):
            yield (*path, key, at), named[1]
        elif mapping(item).get("type") == "volume" and item.get("source") and isinstance(item["source"], str):
            yield (*path, key, at, "source"), item["source"]


def _linked(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    for place, link in names(service, key, path):
        if not link.startswith("container:"):
            yield place, link.partition(":")[0]


def _shared(service: Service, key: str, path: Path) -> Iterator[tuple[Path, str]]:
    if isinstance(mode := service[key], str) and mode.startswith("service:"):
        yield (*path, key), mode.removeprefix("service:")


def _extended(service: Service, key: str, path: Path) -> list[tuple[Path, str]]:
    base = service[key]
    if isinstance(base, dict):
        return [] if "file" in base else names(base, "service", (*path, key))
    return names(service, key, path)


_USES: dict[str, tuple[str, Callable[[Service, str, Path], Any]]] = {
    "depends_on": ("services", names),
    "links": ("services", _linked),
    "volumes_from": ("services", _linked),
    "network_mode": ("services", _shared),
    "ipc": ("services", _shared),
    "pid": ("services", _shared),
    "extends": ("services", _extended),
    "networks": ("networks", names),
    "models": ("models", names),
    "volumes": ("volumes", _volumes),
    "secrets": ("secrets", _sources),
    "build": ("secrets", _sources),
    "configs": ("configs", _sources),
}


def _contradictions(path: Path, service: Service) -> Iterator[Finding]:
    def conflict(left: Path, right: Path, words: str) -> Finding:
        message = f"{words} {'.'.join(map(str, right))}"
        related = ((*path, *right),)
        return Finding((*path, *left), "conflict", message, related=related, extra=words != "is above")

    for left, right in _EXCLUSIVE:
        if left[0] in service and _is_set(get(service, left)) and _is_set(get(service, right)):
            yield conflict(left, right, "cannot be used together with")
    for left, right in _SAID_TWICE + _FLOOR_AND_CEILING:
        if left[0] not in service:
            continue
        one, other = units.byte_size(get(service, left)), units.byte_size(get(service, right))
        if one and other and (left, right) in _SAID_TWICE and one != other:
            yield conflict(left, right, "disagrees with")
        elif one and other and one > other > 0:
            yield conflict(left, right, "is above")
    if "container_name" in service:
        for copies in _SAID_TWICE[0]:
            if (units.byte_size(get(service, copies)) or 0) > 1:
                yield conflict(("container_name",), copies, "names one container, but there are several by")


def _is_set(value: Any) -> bool:
    return isinstance(value, str | list | dict) and bool(value)


def _declarations(root: dict[str, Any], at: Path) -> Iterator[Finding]:
    for section, sources in (
        ("secrets", ("file", "environment")),
        ("configs", ("file", "environment", "content")),
    ):
        for path, entry in mappings(root, section, at):
            if not entry.keys() & {*sources, "external", "driver"}:
                yield missing(path, *sources)
    for path, volume in mappings(root, "volumes", at):
        if volume.get("external") is True:
            for key in ("driver", "driver_opts", "labels"):
                if key in volume:
                    message = "an external volume cannot be configured here"
                    yield excluded((*path, key), (*path, "external"), message)


def _between_services(services: list[tuple[Path, Service]]) -> Iterator[Finding]:
    waits = {
        str(path[-1]): {name: place for place, name in names(service, "depends_on", path)}
        for path, service in services
        if "depends_on" in service
    }
    yield from cycle(waits, "services")
    # Services under profiles are often alternatives that never run together.
    together = [(path, service) for path, service in services if not service.get("profiles")]
    yield from repeats(
        ((s.get("container_name"), (*path, "container_name")) for path, s in together), "container name"
    )
    taken: dict[tuple[int, str], dict[str, Path]] = {}
    for path, service in together:
        for at, item in enumerate(items(service.get("ports"))):
            port = units.port_mapping(item)
            if port is None or len(port.host) != 1 or not port.host[0]:
                continue
            place, holders = (*path, "ports", at), taken.setdefault((port.host[0], port.protocol), {})
            if (first := holders.setdefault(port.ip, place)) != place and first[:-1] != place[:-1]:
                message = f"host port {port.host[0]} is published by {first[2]} too"
                yield Finding(place, "repeat", message, related=(first,))


def _addresses(root: dict[str, Any], services: list[tuple[Path, Service]]) -> Iterator[Finding]:
    for path, service in services:
        for place, attachment in mappings(service, "networks", path):
            written = attachment.get("ipv4_address")
            if not isinstance(written, str) or not written or "$" in written:
                continue
            pools = items(get(root, ("networks", place[-1], "ipam", "config")))
            try:
                address = ipaddress.ip_address(written)
            except ValueError:
                yield Finding((*place, "ipv4_address"), "form", f"{quoted(written)} is not an IP address")
                continue
            try:
                subnets = [
                    ipaddress.ip_network(str(mapping(pool).get("subnet")), strict=False) for pool in pools
                ]
            except ValueError:
                continue
            if subnets and not any(address in subnet for subnet in subnets):
                yield Finding(
                    (*place, "ipv4_address"), "form", f"{quoted(written)} is outside the network's subnets"
                )
