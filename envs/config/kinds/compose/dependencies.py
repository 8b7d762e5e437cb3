"""Check what services need of each other: that it runs when they do, and that none needs itself."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from truegym.envs.config.kinds import remedies, report
from truegym.envs.config.kinds.compose import references, values
from truegym.envs.config.kinds.compose.project import Entry, Project
from truegym.envs.config.kinds.findings import Finding, quote
from truegym.envs.config.kinds.remedies import Remedy
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, get

# Compose starts a service after those that it names under these keys.
_WAITING_KEYS = {"depends_on", "links", "volumes_from", *references.NAMESPACES}
# What is named under these keys is needed even if depends_on calls it optional.
_NEVER_OPTIONAL = ("network_mode", "build")
_NEEDING_KEYS = _WAITING_KEYS | {"build"}
_DEFAULTS = {"condition": "service_started", "required": True, "restart": False}


def check_dependencies(project: Project) -> Iterator[Finding]:
    waits: dict[str, dict[str, Path]] = {}
    for name, service in project.services.items():
        for place, other in _find_needs(service):
            if place[3] in _WAITING_KEYS:
                waits.setdefault(name, {})[other] = place
            if needed := project.services.get(other):
                yield from _check_need(project, service, place, needed)
    yield from _check_cycle(waits)
    bases = {name: {s.extends[1]: s.extends[0]} for name, s in project.services.items() if s.extends}
    for found in _check_cycle(bases) if bases else ():
        yield replace(found, message=found.message.replace("wait for", "extend", 1), extra=False)


def _find_needs(service: Entry) -> Iterator[tuple[Path, str]]:
    for path, part in service.parts:
        needing = {key: value for key, value in part.items() if key in _NEEDING_KEYS}
        uses = references.find_uses(path, needing) if needing else ()
        yield from ((place, name) for place, section, name in uses if section == "services")


def _check_cycle(edges: Mapping[str, Mapping[str, Path]]) -> Iterator[Finding]:
    for found in report.cycle([((name,), {"": to}) for name, to in edges.items()], "", "services"):
        first, *others = (edges[str(at[0])][str(at[-1])] for at in (found.path, *found.related))
        yield replace(found, path=first, related=tuple(others))


def list_profiles(service: Entry) -> list[Any]:
    return [name for _, name in service.find_items("profiles")]


def _check_need(project: Project, service: Entry, place: Path, needed: Entry) -> Iterator[Finding]:
    if place[3] == "build" and needed.parts and needed.get("build") is ABSENT and not needed.is_open:
        yield remedies.conflict(
            place,
            "context",
            f"the service {quote(needed.name)} has no build, so it cannot be a build context",
            Remedy(place, lambda value: _is_context(value, needed.get("image"))),
            Remedy(needed.find("build")[0], lambda value: remedies.is_text(values.get_context(value))),
        )
    # Two services under different profiles are fine: whoever starts the stack may turn on both.
    profiles = list_profiles(needed)
    if not profiles or list_profiles(service) or service.is_open or "$" in str(profiles):
        return
    entries = _read_dependencies(service)
    if place[3] not in _NEVER_OPTIONAL and _is_optional(entries.get(needed.name)):
        return
    is_its_profile = remedies.is_one_of(*profiles)
    changes = [
        remedies.drop(needed.find("profiles")[0]),
        Remedy(
            service.find("profiles")[0],
            lambda value: bool(as_list(value)) and all(map(is_its_profile, value)),
            example=profiles,
        ),
    ]
    if place[3] == "depends_on":
        listed = _parse_dependencies(get(project.data, project.find_home(place[:4])))
        changes.append(Remedy(place[:4], partial(_only_makes_optional, project, entries, listed)))
    message = f"{quote(needed.name)} runs only under a profile, but {quote(service.name)} always needs it"
    yield remedies.conflict(place, f"profile of {needed.name} for {service.name}", message, *changes)


def _is_context(value: Any, image: Any) -> bool:
    """Whether this is the image that the service runs, or a service, which the checks then look at."""
    target = str(value).rpartition("=")[2]
    return target == f"docker-image://{image}" or (target.startswith("service:") and "$" not in target)


def _parse_dependencies(value: Any) -> dict[str, dict[str, Any]]:
    listed = {name: _DEFAULTS for name in as_list(value) if isinstance(name, str)}
    return listed or {name: as_dict(entry) for name, entry in as_dict(value).items()}


def _read_dependencies(service: Entry) -> dict[str, dict[str, Any]]:
    merged: dict[str, dict[str, Any]] = {}
    for _, part in service.parts:
        for name, entry in _parse_dependencies(part.get("depends_on")).items():
            merged[name] = merged.get(name, _DEFAULTS) | entry
    return merged


def _is_optional(entry: dict[str, Any] | None) -> bool:
    required = (entry or _DEFAULTS)["required"]
    return values.parse_switch(required) is False or "$" in str(required)


def _only_makes_optional(
    project: Project, merged: dict[str, dict[str, Any]], listed: Mapping[str, Any], value: Any
) -> bool:
    """No dependency may be dropped, added or changed, except that one under a profile may become optional."""
    new = _parse_dependencies(value)

    def is_kept(name: str) -> bool:
        entry, old = (_DEFAULTS if name in listed else merged[name]) | new[name], merged[name]
        can_be_optional = name in project.services and list_profiles(project.services[name])
        is_optional = values.parse_switch(entry["required"]) is False
        return entry == old or bool(can_be_optional and is_optional and entry | {"required": True} == old)

    return bool(new) and listed.keys() <= new.keys() <= merged.keys() and all(map(is_kept, new))
