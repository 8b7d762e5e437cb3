"""The requirements that a user can state for a Compose project, with their words and checks."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.envs.config.incidents.compose.model import reach
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.ports import ANY_ADDRESS
from truegym.envs.config.incidents.compose.model.stack import (
    COMPLETED,
    HEALTHY,
    STARTED,
    Stack,
    is_true,
    load_stacks,
)
from truegym.envs.config.incidents.incident import Incident, Requirement
from truegym.envs.config.incidents.keeping import Fact, Facts, keep
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.yaml_text.paths import as_dict

Stacks = Mapping[str, Stack]
_Pair = Annotated[list[str], Field(min_length=2, max_length=2)]
_Port = Annotated[int, Field(ge=1, le=65535)]

_MAX_COMMANDS = 10
_CONDITIONS = {"started": STARTED, "healthy": HEALTHY, "completed": COMPLETED}
_ADDRESS = re.compile(
    r"(?P<head>(?:[\w+.:-]+://)?(?:[^/@]*@)?)(?P<host>[^:/?]*)(?::(?P<port>\d+))?(?P<tail>.*)", re.S
)
# The keys whose effect is judged, so that their text is free.
_MODELLED_KEYS = {
    *("environment", "env_file", "networks", "ports", "expose", "depends_on", "profiles", "links"),
    *("hostname", "container_name"),
}
_BRIEFING = """\
This is a Docker Compose project. A container answers to its service name, container_name and hostname on \
each of its networks, and to an alias on that alias's network. A call needs a name that leads, from the \
caller, to the right container and no other. A container whose networks are all `internal` has no route \
out, and its published ports don't work."""
_KEEP = """\
With each of these commands, all else stays as it is today, but for what the requirements above need: \
which services run, their variables, published ports and routes out, which pairs share a network, what \
they wait for (they may wait for more), where the addresses in their variables lead, and every other key \
of theirs but profiles, env_file, expose and their names. A service that has no health check may be given \
one."""


class _Need(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    command: str = "docker compose up"

    @abstractmethod
    def list_services(self) -> list[str]:
        """Those that must run."""

    @abstractmethod
    def describe(self) -> str: ...

    def check(self, stack: Stack) -> Iterator[str]:
        yield from ()

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        """Whether meeting it may change that fact of `_list_facts`."""
        return False


class _Runs(_Need):
    runs: str

    def list_services(self) -> list[str]:
        return [self.runs]

    def describe(self) -> str:
        return f"{self.runs} runs"


class _Calls(_Need):
    calls: _Pair
    # It holds a URL, a host:port or a host.
    variable: str
    port: _Port | None = None

    def list_services(self) -> list[str]:
        return self.calls

    def describe(self) -> str:
        port = f", which names port {self.port}" if self.port else ""
        changing = "host and port" if self.port else "host"
        return (
            f"{self.calls[0]} reaches {self.calls[1]} at the address in its {self.variable}{port} "
            f"(only its {changing} may change)"
        )

    def check(self, stack: Stack) -> Iterator[str]:
        caller, target = self.calls
        address = _split_address(stack.services[caller].environment.get(self.variable))
        found = reach.resolve(stack, stack.services[caller], address["host"])
        if found != [target] or (self.port and address["port"] != str(self.port)):
            yield f"{caller} calling {target}: {'connection refused' if found else 'no such host'}"

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        if fact == ("variable", self.calls[0], self.variable):
            before, after = _split_address(old), _split_address(new)
            parts = ("head", "tail") if self.port else ("head", "port", "tail")
            return not old or all(before[part] == after[part] for part in parts)
        return fact in (("address", self.calls[0], self.variable), ("shares", *sorted(self.calls)))


class _Apart(_Need):
    apart: _Pair

    def list_services(self) -> list[str]:
        return self.apart

    def describe(self) -> str:
        return f"{self.apart[0]} and {self.apart[1]} run, and share no network"

    def check(self, stack: Stack) -> Iterator[str]:
        if reach.share_network(*(stack.services[name] for name in self.apart)):
            yield f"{self.apart[0]} reaches {self.apart[1]}"

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        if fact[0] == "address":
            return any(fact[1] == one and old == [other] for one, other in (self.apart, self.apart[::-1]))
        return fact == ("shares", *sorted(self.apart))


class _Publishes(_Need):
    publishes: str
    port: _Port
    target: _Port
    address: str = ANY_ADDRESS

    def list_services(self) -> list[str]:
        return [self.publishes]

    def describe(self) -> str:
        place = f"{self.address}:{self.port}"
        return f"port {self.target} of {self.publishes} is published at {place}, and nowhere else"

    def check(self, stack: Stack) -> Iterator[str]:
        service, wanted = stack.services[self.publishes], (self.address, str(self.port), self.target, "tcp")
        ports = {port for port in service.ports if port.target == self.target or port.published == wanted[1]}
        if wanted not in ports or not reach.has_route_out(stack, service):
            yield f"{self.address}:{self.port}: connection refused"
        elif len(ports) > 1:
            yield f"{self.publishes} is published somewhere else too"

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        is_own_port = fact[:2] == ("port", self.publishes) and (
            fact[3] == str(self.port) or fact[4] == str(self.target)
        )
        return is_own_port or fact == ("route out", self.publishes)


class _Waits(_Need):
    waits: _Pair
    until: Literal["started", "healthy", "completed"] = "healthy"

    def list_services(self) -> list[str]:
        return self.waits

    def describe(self) -> str:
        state = "is healthy" if self.until == "healthy" else f"has {self.until}"
        return f"{self.waits[0]} starts only once {self.waits[1]} {state}"

    def check(self, stack: Stack) -> Iterator[str]:
        if (self.waits[1], _CONDITIONS[self.until]) not in reach.list_waits(stack)[self.waits[0]]:
            yield f"{self.waits[0]} sometimes crashes as it starts: {self.waits[1]} is not ready"
        elif self.until == "healthy" and not _is_on(
            stack.services[self.waits[1]].settings.get("healthcheck")
        ):
            yield f"dependency failed to start: {self.waits[1]} has no healthcheck configured"

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        return self.until == "healthy" and fact == ("key", self.waits[1], "healthcheck") and not _is_on(old)


class _Sets(_Need):
    sets: str
    variable: str
    value: str

    def list_services(self) -> list[str]:
        return [self.sets]

    def describe(self) -> str:
        return f"{self.sets} gets {self.variable}={self.value}"

    def check(self, stack: Stack) -> Iterator[str]:
        if stack.services[self.sets].environment.get(self.variable) != self.value:
            yield f"{self.sets} runs with another {self.variable}"

    def allows(self, fact: Fact, old: object, new: object) -> bool:
        return fact[0] in ("variable", "address") and fact[1:] == (self.sets, self.variable)


_NEEDS: dict[str, type[_Need]] = {
    "runs": _Runs,
    "calls": _Calls,
    "apart": _Apart,
    "publishes": _Publishes,
    "waits": _Waits,
    "sets": _Sets,
}


def build_own(project: Project, requirements: Sequence[Mapping[str, Any]]) -> Incident[Stacks]:
    needs = [_read_need(one, f"task: requirements.{index}") for index, one in enumerate(requirements)]
    commands = {need.command: Command.parse(need.command) for need in needs}
    if len(commands) > _MAX_COMMANDS:
        raise BadInput(f"task: the requirements have more than {_MAX_COMMANDS} different commands")
    start = load_stacks(project, commands)
    for index, need in enumerate(needs):
        for name in need.list_services():
            if name not in start[need.command].defined:
                known = ", ".join(start[need.command].defined) or "none"
                problem = f"`{need.command:.200}` has no service {name!r:.80}; it has {known:.500}"
                raise BadInput(f"task: requirements.{index}: {problem}")
    stated = [
        Requirement(f"With `{need.command}`, {need.describe()}.", partial(_check, need)) for need in needs
    ]
    return Incident(
        briefing=_BRIEFING,
        project=project,
        simulate=partial(load_stacks, commands=commands),
        requirements=[*stated, keep(_KEEP, _list_facts, start, partial(_may_change, needs, start))],
        repair=None,
    )


def _read_need(given: Mapping[str, Any], place: str) -> _Need:
    key = next((key for key in given if key in _NEEDS), None)
    if key is None:
        raise BadInput(f"{place}: it needs one of the keys {', '.join(_NEEDS)}")
    return validate(_NEEDS[key], given, place)


def _is_on(healthcheck: object) -> bool:
    """One without a `test` only tunes its image's, so it counts."""
    check = as_dict(healthcheck)
    return bool(check) and not is_true(check.get("disable")) and check.get("test") not in (["NONE"], [], "")


def _split_address(value: object) -> dict[str, str]:
    found = _ADDRESS.fullmatch(str(value or ""))
    assert found, "every part of an address is optional"
    return found.groupdict("")


def _check(need: _Need, stacks: Stacks) -> Iterator[str]:
    stack = stacks[need.command]
    missing = [f"{name} is not running" for name in need.list_services() if name not in stack.services]
    yield from missing or need.check(stack)


def _list_facts(stacks: Stacks) -> Facts:
    return {
        (line, *fact): value for line, stack in stacks.items() for fact, value in _list_stack_facts(stack)
    }


def _list_stack_facts(stack: Stack) -> Iterator[tuple[Fact, object]]:
    """What services under a profile that is off would do is listed too, since a repair may start them."""
    declared = as_dict(stack.root.get("networks"))
    for name, waits in reach.list_waits(stack).items():
        yield ("runs", name), True
        yield from ((("waits", name, *wait), True) for wait in sorted(waits))
    for name, service in stack.defined.items():
        yield (
            ("route out", name),
            any(not is_true(as_dict(declared.get(k)).get("internal")) for k in service.networks),
        )
        yield from ((("port", name, *map(str, port)), True) for port in sorted(service.ports))
        yield from (
            (("key", name, k), value) for k, value in service.settings.items() if k not in _MODELLED_KEYS
        )
        for variable, value in service.environment.items():
            yield ("variable", name, variable), value
            if name in stack.services and (
                found := reach.resolve(stack, service, _split_address(value)["host"])
            ):
                yield ("address", name, variable), found
    for one, other in combinations(sorted(stack.defined), 2):
        yield ("shares", one, other), reach.share_network(stack.defined[one], stack.defined[other])
    for section in ("volumes", "secrets", "configs"):
        yield from (((section, name), as_dict(one)) for name, one in as_dict(stack.root.get(section)).items())


def _may_change(needs: Sequence[_Need], start: Stacks, fact: Fact, old: object, new: object) -> bool:
    own, fact, stack = [need for need in needs if need.command == fact[0]], fact[1:], start[fact[0]]
    if old is None and (fact[0] in ("waits", "address") or fact[::2] == ("key", "healthcheck")):
        return True
    if fact[0] == "runs":
        return old is None and fact[1] in _list_needed(stack, own)
    return any(need.allows(fact, old, new) for need in own)


def _list_needed(stack: Stack, needs: Sequence[_Need]) -> list[str]:
    """The services that must run, with those that they can't start without."""
    needed = [name for need in needs for name in need.list_services()]
    for name in needed:
        needed += [
            other for other in stack.defined[name].waits if other in stack.defined and other not in needed
        ]
    return needed
