"""The containers and networks that one command starts: what `docker compose config` prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.compose.model.command import Command, locate
from truegym.envs.config.incidents.compose.model.merging import Merger, Tree
from truegym.envs.config.incidents.compose.model.ports import Port, read_ports
from truegym.envs.config.incidents.compose.model.variables import read_env_file
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.kinds.compose.project import Layer
from truegym.envs.config.kinds.schema import load_published
from truegym.envs.config.yaml_text.paths import as_dict, show, to_text

STARTED, HEALTHY, COMPLETED = "service_started", "service_healthy", "service_completed_successfully"
_MAX_SERVICES = 200
# Each changes what a container can reach in a way that the model does not follow.
_UNCOVERED_KEYS = ("network_mode", "external_links", "provider")


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    # Without the variables that are left unset.
    environment: Mapping[str, str]
    # Its aliases on each network, by the network's key.
    networks: Mapping[str, Sequence[str]]
    ports: frozenset[Port]
    # The condition for each service that it waits for.
    waits: Mapping[str, str]
    # The service behind each name that `links` gives it.
    links: Mapping[str, str]
    # Its whole definition, merged.
    settings: Tree


@dataclass(frozen=True, slots=True)
class Stack:
    # Those that run, each after the ones that it waits for.
    services: Mapping[str, Service]
    # With those whose profiles are off.
    defined: Mapping[str, Service]
    # The definitions of the networks that are in use.
    networks: Mapping[str, Tree]
    # For each host name, in lower case, the running services that have it, and on which networks.
    owners: Mapping[str, Mapping[str, set[str]]]
    # The merged file.
    root: Tree


def load_stacks(project: Project, commands: Mapping[str, Command]) -> dict[str, Stack]:
    layers: dict[str, Sequence[Layer]] = {}
    stacks, budget = {}, Budget()
    for name, command in commands.items():
        try:
            stacks[name] = _load(project, command, layers, budget)
        except Rejected as rejection:
            raise Rejected(f"{name}: {rejection}") from None
    return stacks


def is_true(value: Any) -> bool:
    """A switch may be text, since it may come from a variable."""
    return str(value).lower() in ("true", "y", "yes", "on")


def _load(project: Project, command: Command, layers: dict[str, Sequence[Layer]], budget: Budget) -> Stack:
    variables = command.read_variables(project.texts, budget)
    root = Merger(project, variables, layers, budget).merge(command.find_files(project.texts, variables))
    for error in load_published("compose").check(root, (0,))[:1]:
        raise Rejected(f"{show(error.path, []):.200}: {error.message}")
    definitions, profiles = as_dict(root.get("services")), command.find_profiles(variables)
    if "include" in root or len(definitions) > _MAX_SERVICES:
        raise Rejected(f"the model of Compose does not cover `include`, or over {_MAX_SERVICES} services")
    active = {
        name
        for name, service in definitions.items()
        if not service.get("profiles") or "*" in profiles or profiles.intersection(service["profiles"])
    }
    defined = {}
    for name, service in definitions.items():
        try:
            environment = _read_environment(service, variables, project.texts, name in active, budget)
            defined[name] = _read_service(name, service, environment, active, budget)
            if name in active:
                _check_service(defined[name], root, active)
        except Rejected as rejection:
            raise Rejected(f"service {name!r:.80}: {rejection}") from None
    running = _sort({name: service for name, service in defined.items() if name in active})
    declared = as_dict(root.get("networks"))
    networks = {key: as_dict(declared.get(key)) for one in running.values() for key in one.networks}
    _check_names([one.settings.get("container_name") for one in running.values()], "container name")
    _check_names([network.get("name") for network in networks.values()], "network name")
    return Stack(running, defined, networks, _find_owners(running), root)


def _find_owners(services: Mapping[str, Service]) -> dict[str, dict[str, set[str]]]:
    owners: dict[str, dict[str, set[str]]] = {}
    for name, service in services.items():
        own = (name, service.settings.get("container_name"), service.settings.get("hostname"))
        for host in filter(None, own):
            owners.setdefault(host.lower(), {})[name] = set(service.networks)
        for network, aliases in service.networks.items():
            for alias in filter(None, aliases):
                owners.setdefault(alias.lower(), {}).setdefault(name, set()).add(network)
    return owners


def _read_environment(
    service: Tree, variables: Mapping[str, str], texts: Mapping[str, str], is_active: bool, budget: Budget
) -> dict[str, str]:
    own = {
        name: variables.get(name) if value is None else to_text(value)
        for name, value in as_dict(service.get("environment")).items()
    }
    given = {name: value for name, value in own.items() if value is not None}
    from_files: dict[str, str] = {}
    for entry in service.get("env_file", ()):
        if entry.get("format"):
            raise Rejected("the model of Compose does not cover an env_file's `format`")
        if entry["path"] in texts or (is_active and is_true(entry.get("required", True))):
            name = locate(texts, "", entry["path"])
            from_files = read_env_file(name, texts[name], {**given, **variables}, from_files, budget)
            budget.spend(0, len(given) + len(variables))
    # A name without a value also hides what the files give it.
    return {name: value for name, value in from_files.items() if name not in own} | given


def _read_service(
    name: str, service: Tree, environment: dict[str, str], active: set[str], budget: Budget
) -> Service:
    ports: set[Port] = set()
    for entry in service.get("ports", ()):
        ports.update(listed := list(read_ports(entry)))
        budget.spend(len(listed))
    networks = service.get("networks") or {"default": None}
    links = {link.rpartition(":")[2]: link.partition(":")[0] for link in service.get("links", ())}
    waits = dict.fromkeys(links.values(), STARTED) | {
        other: wait["condition"]
        for other, wait in as_dict(service.get("depends_on")).items()
        if other in active or is_true(wait.get("required", True))
    }
    return Service(
        name,
        environment,
        {key: as_dict(network).get("aliases", ()) for key, network in networks.items()},
        frozenset(ports),
        waits,
        links,
        service,
    )


def _check_service(service: Service, root: Tree, active: set[str]) -> None:
    settings = service.settings
    for key in _UNCOVERED_KEYS:
        if key in settings:
            raise Rejected(f"the model of Compose does not cover `{key}`")
    if not settings.get("image") and "build" not in settings:
        raise Rejected("has neither an image nor a build context")
    for network in service.networks:
        if network != "default" and network not in as_dict(root.get("networks")):
            raise Rejected(f"refers to undefined network {network:.80}")
    for other in service.waits:
        if other not in active:
            raise Rejected(
                f"depends on undefined service {other!r:.80}; it may be under a profile that is off"
            )
    for volume in filter(None, map(_find_named_volume, settings.get("volumes", ()))):
        if volume not in as_dict(root.get("volumes")):
            raise Rejected(f"refers to undefined volume {volume:.80}")
    test = as_dict(settings.get("healthcheck")).get("test")
    if isinstance(test, list) and test and test[0] not in ("CMD", "CMD-SHELL", "NONE"):
        raise Rejected('healthcheck.test must start with "CMD", "CMD-SHELL" or "NONE"')


def _find_named_volume(mount: Any) -> str | None:
    if isinstance(mount, dict):
        return mount.get("source") if mount["type"] == "volume" else None
    source, colon, _ = mount.partition(":")
    return source if colon and not source.startswith((".", "/", "~")) else None


def _check_names(names: list[str | None], noun: str) -> None:
    for name in filter(None, names):
        if names.count(name) > 1:
            raise Rejected(f"the {noun} {name!r:.80} is used twice")


def _sort(services: dict[str, Service]) -> dict[str, Service]:
    try:
        order = TopologicalSorter({name: service.waits for name, service in services.items()}).static_order()
        return {name: services[name] for name in order}
    except CycleError as cycle:
        raise Rejected(f"dependency cycle detected: {' -> '.join(cycle.args[1]):.200}") from None
