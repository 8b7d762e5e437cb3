"""What the owner of a generated project needs, as sentences with their checks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from truegym.envs.config.incidents.compose import programs
from truegym.envs.config.incidents.compose.model import reach
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.ports import ANY_ADDRESS, Port
from truegym.envs.config.incidents.compose.model.stack import HEALTHY, Stack
from truegym.envs.config.incidents.compose.programs import Deployments
from truegym.envs.config.incidents.incident import Requirement
from truegym.envs.config.incidents.keeping import Fact, Facts, keep

Pair = tuple[str, str]
# How many containers a network can hold.
ROOM = 5
# Every service runs there, and no host has fewer networks.
TIGHTEST_STAGE = "prod"
_KEPT_KEYS = ("image", "command", "entrypoint", "volumes")


class Opening(NamedTuple):
    """A port on the host."""

    service: str
    address: str
    port: str
    stages: tuple[str, ...]


class Request(NamedTuple):
    """A setting that must change."""

    stage: str
    service: str
    key: str
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Needs:
    commands: Mapping[str, Command]
    # The stages in which each service runs.
    runs: Mapping[str, Sequence[str]]
    stores: Sequence[str]
    calls: Sequence[Pair]
    apart: Sequence[Pair]
    online: Sequence[str]
    # How many networks each stage's host can create.
    pools: Mapping[str, int]
    openings: Sequence[Opening]
    requests: Sequence[Request]
    # The image of each service that has yet to be added.
    additions: Mapping[str, str]
    # The variables that programs read, beside those in `programs.RULES`.
    settings: Sequence[str]


def _join(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _tabulate(pairs: Iterable[Pair], sign: str) -> str:
    rows: dict[str, list[str]] = {}
    for first, second in pairs:
        rows.setdefault(first, []).append(second)
    return "".join(f"\n   {first} {sign} {', '.join(others)}" for first, others in rows.items())


def write_briefing(project: str, needs: Needs) -> str:
    commands = "".join(f"\n- {stage}: {command}" for stage, command in needs.commands.items())
    places = [
        f"{name} only in {_join(stages)}"
        for name, stages in needs.runs.items()
        if len(stages) < len(needs.commands)
    ]
    return (
        f"This is the Docker Compose project of {project}. Each of its deployments has a host of its own, "
        f"and is started from the project's folder with a command that you can't change:{commands}\n\n"
        f"{programs.RULES}\n\n"
        f"The hosts give every network a /29 subnet, which has room for {ROOM} running containers, and "
        "the requirements say how many networks each host can have. A container may join any number of them. "
        "The hosts support no `links`, `network_mode`, `extra_hosts` or `ipam`.\n\n"
        f"The services are {_join(needs.runs)}, of which {_join(needs.stores)} are stores. Each is to run in "
        f"every deployment{', except: ' + '; '.join(places) if places else ''}. "
        f"They make these calls, wherever both are to run:{_tabulate(needs.calls, 'calls')}"
    )


def list_requirements(needs: Needs, start: Deployments) -> list[Requirement[Deployments]]:
    def everywhere(
        text: str, check: Callable[[Needs, str, Stack], Iterable[str]], is_silent: bool = False
    ) -> Requirement[Deployments]:
        def check_all(deployments: Deployments) -> Iterator[str]:
            for stage, deployment in deployments.items():
                yield from (f"{stage}: {symptom}" for symptom in check(needs, stage, deployment.stack))

        return Requirement(text, check_all, is_silent)

    ports = "".join(
        f"\n   {one.service} on {one.address}:{one.port}, in {_join(one.stages)}" for one in needs.openings
    )
    kept = _join(["PORT", "PASSWORD", *needs.settings])
    return [
        *(
            Requirement(
                f"In {stage}, just the right services run, and all their calls work.",
                partial(_check_stage, needs, stage),
            )
            for stage in needs.commands
        ),
        *(
            everywhere(f"You add the service {name}, with the image {image}.", partial(_check_addition, name))
            for name, image in needs.additions.items()
        ),
        everywhere(
            f"These addresses of the host lead to the port that the service listens on:{ports}",
            _check_openings,
        ),
        everywhere(
            "No other port is published, and none of these at another address.", _check_other_ports, True
        ),
        everywhere(
            "No service starts until the stores that it calls are healthy. It may wait for them itself, or "
            "through the services that it depends on.",
            _check_order,
        ),
        *(_require_pool(needs, size) for size in sorted(set(needs.pools.values()), reverse=True)),
        everywhere(f"The internet can be reached from {_join(needs.online)}.", _check_online),
        everywhere("No store can reach the internet; other services may.", _check_offline, True),
        everywhere(
            "The first service of each line never shares a network with the others on it; all other pairs "
            f"may:{_tabulate(needs.apart, 'with')}",
            _check_apart,
            True,
        ),
        everywhere(
            "The PASSWORD that a store has in a deployment is in no variable of any container there but the "
            "store's and its callers'. To take it out of a variable, it is enough to make that empty.",
            _check_secrets,
            True,
        ),
        *(
            Requirement(
                f"In {one.stage}, {one.service} gets {one.key}={one.value}.",
                partial(_check_request, one),
                True,
            )
            for one in needs.requests
        ),
        keep(
            f"Otherwise, in each deployment where it is to run, every existing service keeps the values of "
            f"{kept} that its container gets from the files as you found them (or stays without them), "
            f"and its {_join(_KEPT_KEYS)}.",
            partial(_list_kept, needs),
            start,
            lambda fact, old, new: fact in {request[:3] for request in needs.requests},
        ),
    ]


def _check_stage(needs: Needs, stage: str, deployments: Deployments) -> Iterator[str]:
    stack, blocked = deployments[stage].stack, deployments[stage].blocked
    wanted = [name for name, stages in needs.runs.items() if stage in stages]
    yield from (f"{stage}: {name} does not start: {why}" for name, why in blocked.items())
    for caller, target in needs.calls:
        if caller in stack.services and target in stack.services:
            pair = stack.services[caller], stack.services[target]
            if error := programs.try_call(stack, *pair, target in needs.stores):
                yield f"{stage}: {caller} calling {target}: {error}"
    yield from (f"{stage}: {name} is not running" for name in wanted if name not in stack.services)
    yield from (f"{stage}: {name:.80} is running" for name in stack.services if name not in wanted)


def _check_addition(name: str, needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    service = stack.defined.get(name)
    if stage in needs.runs[name] and (
        service is None or service.settings.get("image") != needs.additions[name]
    ):
        yield f"there is no {name} with that image"


def _list_wanted_ports(needs: Needs, stage: str, stack: Stack) -> Iterator[tuple[Opening, Port | None]]:
    """Each opening of a stage, with the one published port that stands for it."""
    for opening in needs.openings:
        if stage in opening.stages:
            service, wanted = stack.services.get(opening.service), (opening.port, "tcp")
            found = [
                port
                for port in (service.ports if service else ())
                if (port.published, port.protocol) == wanted
            ]
            # Two on one host port can't both be bound.
            is_served = len(found) == 1 and found[0].address in (opening.address, ANY_ADDRESS)
            yield opening, found[0] if is_served else None


def _check_openings(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    for opening, port in _list_wanted_ports(needs, stage, stack):
        if port is None or not reach.has_route_out(stack, service := stack.services[opening.service]):
            yield f"{opening.address}:{opening.port}: connection refused"
        elif not programs.accepts(service, str(port.target)):
            yield f"{opening.address}:{opening.port}: connection reset by peer"


def _check_other_ports(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    wanted = {(one.service, one.address, one.port, "tcp") for one in needs.openings if stage in one.stages}
    for name, service in stack.services.items():
        for port in sorted(service.ports):
            if (name, port.address, port.published, port.protocol) not in wanted:
                yield f"{name} is published on {port.address}:{port.published or 'a random port'}"


def _check_order(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    waits = reach.list_waits(stack)
    for caller, target in needs.calls:
        if target in needs.stores and caller in waits and (target, HEALTHY) not in waits[caller]:
            yield f"{caller} sometimes crashes as it starts: {target} is not ready"


def _require_pool(needs: Needs, size: int) -> Requirement[Deployments]:
    stages = [stage for stage, pool in needs.pools.items() if pool == size]

    def check(deployments: Deployments) -> Iterator[str]:
        for stage in stages:
            stack = deployments[stage].stack
            if len(stack.networks) > size:
                yield f"{stage}: {len(stack.networks)} networks are needed, and the host has {size} subnets"
            members = Counter(network for service in stack.services.values() for network in service.networks)
            for network, count in members.items():
                if count > ROOM:
                    yield f"{stage}: network {network:.80} has too few addresses for {count} containers"

    return Requirement(
        f"In {_join(stages)}, the running containers are on at most {size} networks (`default` counts if one "
        f"is on it), and no network holds more than {ROOM} containers.",
        check,
    )


def _check_online(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    for name in needs.online:
        if name in stack.services and not reach.has_route_out(stack, stack.services[name]):
            yield f"{name} calling the internet: network is unreachable"


def _check_offline(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    for name in needs.stores:
        if name in stack.services and reach.has_route_out(stack, stack.services[name]):
            yield f"{name} can reach the internet"


def _check_apart(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    running = stack.services
    for one, other in needs.apart:
        if one in running and other in running and reach.share_network(running[one], running[other]):
            yield f"{one} shares a network with {other}"


def _check_secrets(needs: Needs, stage: str, stack: Stack) -> Iterator[str]:
    for store in needs.stores:
        if store in stack.services and (password := stack.services[store].environment.get("PASSWORD")):
            trusted = {store, *(caller for caller, target in needs.calls if target == store)}
            for name, service in stack.services.items():
                if name not in trusted and password in "\n".join(service.environment.values()):
                    yield f"{name} has the password of {store}"


def _check_request(request: Request, deployments: Deployments) -> Iterator[str]:
    service = deployments[request.stage].stack.services.get(request.service)
    if service is None or service.environment.get(request.key) != request.value:
        yield f"{request.stage}: {request.service} has another {request.key}"


def _list_kept(needs: Needs, deployments: Deployments) -> Facts:
    facts: dict[Fact, object] = {}
    for name, stages in needs.runs.items():
        for stage in stages:
            if name not in needs.additions and (service := deployments[stage].stack.defined.get(name)):
                facts[stage, name, "PORT"] = programs.get_port(service)
                for key in ("PASSWORD", *needs.settings):
                    facts[stage, name, key] = service.environment.get(key) or None
                for key in _KEPT_KEYS:
                    facts[stage, name, key] = service.settings.get(key) or None
    return facts
