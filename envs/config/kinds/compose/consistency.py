"""Check the settings of a merged project that must agree with each other, or that exclude each other."""

import ipaddress
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.kinds import findings, remedies, report, units
from truegym.envs.config.kinds.allowances import Allowance, Attempt, IntendedFile
from truegym.envs.config.kinds.compose import values
from truegym.envs.config.kinds.compose.dependencies import list_profiles
from truegym.envs.config.kinds.compose.project import Entry, Project, find_mount_point
from truegym.envs.config.kinds.findings import Finding, quote
from truegym.envs.config.kinds.remedies import Remedy
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, find_dicts, get, is_within

_SOURCES = {"secrets": ("file", "environment"), "configs": ("file", "environment", "content")}
_COPIES: tuple[Path, Path] = (("scale",), ("deploy", "replicas"))
# Each of a service's own limits, and the place where `deploy` has the same one.
_LIMITS: dict[str, Path] = {
    "cpus": ("deploy", "resources", "limits", "cpus"),
    "mem_limit": ("deploy", "resources", "limits", "memory"),
    "mem_reservation": ("deploy", "resources", "reservations", "memory"),
    "pids_limit": ("deploy", "resources", "limits", "pids"),
}
# Pairs of a service's settings that Compose refuses together, that must agree, and that must be in order.
_EXCLUSIVE: tuple[tuple[Path, Path], ...] = (
    (("network_mode",), ("networks",)),
    (("build", "dockerfile"), ("build", "dockerfile_inline")),
)
_SAME_SETTING: tuple[tuple[Path, Path], ...] = (_COPIES, *(((key,), at) for key, at in _LIMITS.items()))
_FLOOR_AND_CEILING: tuple[tuple[Path, Path], ...] = (
    (("mem_reservation",), ("mem_limit",)),
    (("deploy", "resources", "reservations", "memory"), ("deploy", "resources", "limits", "memory")),
    (("deploy", "resources", "reservations", "cpus"), ("deploy", "resources", "limits", "cpus")),
)


def _find_templates(project: Project) -> set[str]:
    """A service under a profile that others extend is a template, which nobody starts."""
    extended = {service.extends[1] for service in project.services.values() if service.extends}
    return {name for name in extended & project.services.keys() if list_profiles(project.services[name])}


def check_services(project: Project) -> Iterator[Finding]:
    templates = _find_templates(project)
    for name, service in project.services.items():
        keys = {key for _, part in service.parts for key in part}
        is_overridden = name in project.base_services and not _resets_image(project, name)
        is_base_to_blame = is_overridden or (service.extends and service.extends[1] not in templates)
        is_exempt = service.is_open or is_base_to_blame or name in templates or not project.is_whole
        if service.parts and not is_exempt and keys.isdisjoint(("image", "build", "provider")):
            yield _report_missing_image(project, service)
        yield from _check_pairs(project, service, keys)
        for key, check in _SETTING_CHECKS.items():
            if key in keys:
                yield from check(project, service)


def _resets_image(project: Project, name: str) -> bool:
    places = [("services", name, key) for key in ("image", "build")]
    return any(is_within(at, path) for layer in project.layers for path in layer.cleared for at in places)


def _report_missing_image(project: Project, service: Entry) -> Finding:
    """In an override, such a service is often a misspelling of one in the other file."""
    others = project.base_services - as_dict(get(project.data, service.path[:2])).keys()
    if project.is_own(service.path) and correct_spelling(service.name, others):
        message = "is not a service of the other file, and has no image or build"
        return replace(report.unknown_key(service.path, others), message=message, extra=False)
    return report.missing_key(service.path, "image", "build")


def _check_pairs(project: Project, service: Entry, keys: set[str]) -> Iterator[Finding]:
    def report_pair(left: Path, right: Path, words: str, extra: bool = True) -> Finding:
        message = f"{words} {'.'.join(map(str, right))}"
        return _report_sides(project, service.find(*left)[0], service.find(*right)[0], message, extra)

    for left, right in _EXCLUSIVE:
        if left[0] in keys and _is_set(service.get(*left)) and _is_set(service.get(*right)):
            yield report_pair(left, right, "cannot be used together with")
    for left, right in _SAME_SETTING + _FLOOR_AND_CEILING:
        if left[0] not in keys:
            continue
        one, other = values.parse_size(service.get(*left)), values.parse_size(service.get(*right))
        # A limit of 0 is no limit, but 0 copies are a number like any other.
        if one is None or other is None or (not one and (left, right) != _COPIES):
            continue
        if (left, right) in _SAME_SETTING and one != other:
            yield report_pair(left, right, "disagrees with")
        elif one > other > 0:
            yield report_pair(left, right, "is above", extra=False)
    for copies in _COPIES if "container_name" in keys else ():
        if _is_set(service.get("container_name")) and (values.parse_size(service.get(*copies)) or 0) > 1:
            yield report_pair(("container_name",), copies, "names one container, but there are several by")


def _report_sides(project: Project, one: Path, other: Path, message: str, extra: bool = True) -> Finding:
    if project.is_own(one) and project.is_own(other):
        return report.conflict(one, message, other, extra=extra)
    # A setting of another file is dropped with `!reset`, which leaves an empty value here.
    sides = (Remedy(at, _is_amount, extra, ABSENT if extra else None) for at in (one, other))
    return remedies.conflict(one, "", message, *sides)


def _is_amount(value: Any) -> bool:
    return bool(values.parse_size(value))


def _is_set(value: Any) -> bool:
    return isinstance(value, str | list | dict) and bool(value)


def _check_limits(project: Project, service: Entry) -> Iterator[Finding]:
    """Where `deploy` has limits or reservations at all, Compose reads one that is missing there as 0."""
    for key, twin in _LIMITS.items():
        place, amount = service.find(key)
        if not _is_amount(amount) or service.is_open or service.get(*twin) is not ABSENT:
            continue
        at, section = service.find(*twin[:-1])
        if isinstance(section, dict):
            message = f"{'.'.join(map(str, twin[:-1]))} is given too, so it needs the same {twin[-1]}"
            copy = Remedy((*at, twin[-1]), example=amount)
            found = remedies.conflict(place, "limit", message, copy, Remedy(place), Remedy(at))
            allow = partial(_allow_same_limits, {k: _find_limit(service, k) for k in _LIMITS})
            yield replace(found, category=replace(found.category, allow=allow))


def _find_limit(service: Entry, key: str) -> float | None:
    return values.parse_size(service.get(key)) or values.parse_size(service.get(*_LIMITS[key]))


def _allow_same_limits(
    limits: dict[str, float | None], file: IntendedFile, finding: Finding
) -> Iterator[Allowance]:
    """Limits may be copied or moved between the two forms, as long as none is lost or changed."""
    intended = file.data
    homes = {place[:3] for place in finding.related}
    forms = {key: [(*home, *at) for home in homes for at in ((key,), twin)] for key, twin in _LIMITS.items()}
    for places in forms.values():
        places += [
            (*file.document.find_source(at[:-1]), at[-1]) if get(intended, at) is ABSENT else source
            for at in places
            if (source := file.document.find_source(at))
        ]

    def is_kept(key: str, data: list[Any]) -> bool:
        old, new = ([v for at in forms[key] if (v := get(d, at)) is not ABSENT] for d in (intended, data))
        return bool(new or not old) and all(
            _is_amount(v) and values.parse_size(v) == limits[key] for v in new
        )

    def allows(path: Path, attempt: Attempt) -> bool:
        if not any(is_within(place, path) for places in forms.values() for place in places):
            return False
        changes = remedies.find_changed_settings(get(intended, path), get(attempt.data, path), path)
        return all(any(at in forms[key] and is_kept(key, attempt.data) for key in forms) for at in changes)

    yield allows


def _check_platform(project: Project, service: Entry) -> Iterator[Finding]:
    place, platform = service.find("platform")
    built = [name for _, name in service.find_items("build", "platforms")]
    if built and remedies.is_text(platform) and platform not in built and "$" not in str(built):
        is_known = remedies.is_one_of(platform, *built)
        yield remedies.conflict(
            place,
            "platform",
            f"{quote(platform)} is not among build.platforms",
            Remedy(place, remedies.is_one_of(*built), can_drop=True, example=built[0]),
            Remedy(
                service.find("build", "platforms")[0],
                lambda value: bool(as_list(value)) and all(map(is_known, value)),
                can_drop=True,
            ),
        )


def _check_tmpfs(project: Project, service: Entry) -> Iterator[Finding]:
    taken: dict[str | None, tuple[Path, str]] = {}
    mounts = [(at, str(item).partition(":")[0], str(item)) for at, item in service.find_items("tmpfs")]
    for place, target, written in mounts:
        # Compose keeps the last of two items that are the same up to their first `=`.
        first, name = taken.setdefault(target, (place, written.partition("=")[0]))
        if name != written.partition("=")[0]:
            yield _report_sides(project, place, first, f"{quote(target)} is already a tmpfs")
    for place, volume in service.find_items("volumes"):
        if (point := find_mount_point(volume)) in taken:
            yield _report_sides(project, place, taken[point][0], f"{quote(point)} is already a tmpfs")


def _check_addresses(project: Project, service: Entry) -> Iterator[Finding]:
    attachments = (found for path, part in service.parts for found in find_dicts(part, "networks", path))
    for name in dict.fromkeys(place[-1] for place, _ in attachments):
        at, written = service.find("networks", name, "ipv4_address")
        if not isinstance(written, str) or not written or "$" in written:
            continue
        if (address := values.parse_address(written)) is None:
            yield report.malformed(at, f"{quote(written)} is not an IP address")
        elif (network := project.sections["networks"].get(str(name))) and not network.is_open:
            with suppress(ValueError):
                pools = (str(get(pool, ("subnet",))) for _, pool in network.find_items("ipam", "config"))
                subnets = [ipaddress.ip_network(pool, strict=False) for pool in pools]
                if subnets and not any(address in subnet for subnet in subnets):
                    yield report.malformed(at, f"{quote(written)} is outside the network's subnets")


_SETTING_CHECKS = {
    "deploy": _check_limits,
    "platform": _check_platform,
    "tmpfs": _check_tmpfs,
    "networks": _check_addresses,
}


def check_declarations(project: Project) -> Iterator[Finding]:
    for section in _SOURCES:
        for entry in project.sections[section].values():
            yield from _check_source(project, section, entry) if entry.parts else ()
    for volume in project.sections["volumes"].values():
        for key in ("driver", "driver_opts", "labels") if _is_external(volume) else ():
            if volume.get(key) is not ABSENT:
                message = "an external volume cannot be configured here"
                yield _report_sides(project, volume.find(key)[0], volume.find("external")[0], message)
    for section in ("volumes", "networks", *_SOURCES):
        for entry in project.sections[section].values():
            names = entry.find("name"), entry.find("external", "name")
            if all(remedies.is_text(name) for _, name in names) and names[0][1] != names[1][1]:
                is_either = remedies.is_one_of(*(name for _, name in names))
                yield remedies.conflict(
                    names[0][0],
                    "name",
                    "disagrees with external.name",
                    Remedy(names[0][0], is_either, can_drop=True, example=ABSENT),
                    Remedy(names[1][0][:-1], remedies.is_one_of(True, {"name": names[0][1]})),
                )


def _is_external(entry: Entry) -> bool:
    return isinstance(entry.get("external"), dict) or values.parse_switch(entry.get("external")) is True


def _check_source(project: Project, section: str, entry: Entry) -> Iterator[Finding]:
    sources = _SOURCES[section]
    keys = {key for _, part in entry.parts for key in part}
    given = [key for key in sources if key in keys]
    for key in given[1:]:
        message = f"cannot be used together with {given[0]}"
        yield _report_sides(project, entry.find(key)[0], entry.find(given[0])[0], message)
    if given or entry.is_open:
        return
    if keys.isdisjoint(("external", "driver")):
        yield report.missing_key(entry.path, *sources)
    elif section == "secrets" and not _is_external(entry):
        place, external = entry.find("external")
        if external is ABSENT or values.parse_switch(external) is False:
            changes = [Remedy((*entry.path, key), remedies.is_text) for key in sources]
            message = "needs file or environment, since it is not external"
            switch = Remedy(place, remedies.is_one_of(True))
            yield remedies.conflict(entry.path, "source", message, *changes, switch)


def _check_container_names(project: Project) -> Iterator[Finding]:
    """Only services under different profiles may share a name, since they may never run together."""
    templates = _find_templates(project)
    # For each name, the first place that has it under each profile. A service without one is under "".
    taken: dict[str | int, dict[str, Path]] = {}
    for service in project.services.values():
        at, name = service.find("container_name")
        if service.name in templates or not isinstance(name, str | int):
            continue
        # A name that comes through `extends` is the error of the service that fails to override it.
        place = at if at[2] == service.name else (*service.path, "container_name")
        holders, profiles = taken.setdefault(name, {}), [str(one) for one in list_profiles(service)]
        rivals = (holders[one] for one in (["", *profiles] if profiles else holders) if one in holders)
        if first := next(rivals, None):
            yield from report.repeats([(name, first), (name, place)], "container name")
        for profile in profiles or [""]:
            holders.setdefault(profile, place)


def check_between_services(project: Project) -> Iterator[Finding]:
    yield from _check_container_names(project)
    # A service under a profile is often started in place of another on the same port.
    together = [service for service in project.services.values() if not list_profiles(service)]
    taken: dict[tuple[int, str], dict[str, Path]] = {}
    for service in together:
        for place, item in service.find_items("ports"):
            port = units.parse_port(item) if place[2] == service.name and len(place) > 4 else None
            if port is None or len(port.host) != 1 or not port.host[0]:
                continue
            holders = taken.setdefault((port.host[0], port.protocol), {})
            if (first := holders.setdefault(port.ip, place))[2] != place[2]:
                message = f"host port {port.host[0]} is published by {first[2]} too"
                yield Finding(place, findings.USED_TWICE, message, related=(first,))
