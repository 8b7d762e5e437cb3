"""The programs inside generated projects: the rules that a task states, and the code that follows them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from truegym.envs.config.incidents.compose.model import reach
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.stack import (
    COMPLETED,
    HEALTHY,
    Service,
    Stack,
    is_true,
    load_stacks,
)
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.yaml_text.paths import as_dict

DEFAULT_PORT = "8080"
RULES = f"""\
All images follow one convention, and see only their container's environment. An empty variable counts as \
unset.
- A program listens on the port in PORT ({DEFAULT_PORT} if unset), at the address in BIND (0.0.0.0 if \
unset).
- It calls a service such as `db` at the host:port in DB_ADDR (db:{DEFAULT_PORT} if unset). To a store \
it also sends DB_PASSWORD, which must equal that store's own PASSWORD.
- The only health check that the images have is `probe N`, which passes if the program listens on port N.
- A container answers to its service name, container_name and hostname on each of its networks, and to an \
alias on that alias's network. A call needs a name that leads, from the caller, to the right container \
and no other.
- A container whose networks are all `internal` has no route to the internet, and its published ports \
don't work.

Compose works as usual. In particular:
- It reads a command's env files in order, and fills in a ${{VARIABLE}} in one as it reads that line. A \
later value wins, and the shell wins over them all. The shell sets only what the command shows.
- `environment` wins over `env_file`, whichever file each is in. A name without a value there, such as \
`PORT:`, takes the variable of that name from the shell or the command's env files. If they have none, it is \
unset, even if an `env_file` sets it."""

_UNCOVERED_KEYS = ("links", "extra_hosts", "dns", "dns_search", "scale", "volumes_from", "secrets", "configs")
_NETWORK_KEYS = {"internal", "name", "labels", "attachable", "driver"}
_PROBE = re.compile(r"""probe ["']?([^\s"']*)["']?(?: \|\| exit 1)?""")


@dataclass(frozen=True, slots=True)
class Deployment:
    stack: Stack
    # Why each service that should run never starts.
    blocked: Mapping[str, str]


Deployments = Mapping[str, Deployment]


def deploy(commands: Mapping[str, Command], project: Project) -> Deployments:
    stacks = load_stacks(project, commands)
    for stack in stacks.values():
        _check_coverage(stack)
    return {name: Deployment(stack, _find_blocked(stack)) for name, stack in stacks.items()}


def name_variable(service: str, suffix: str) -> str:
    return f"{service.upper()}_{suffix}"


def get_port(service: Service) -> str:
    return service.environment.get("PORT") or DEFAULT_PORT


def accepts(service: Service, port: str) -> bool:
    """Whether a connection from outside the container gets through."""
    return port == get_port(service) and service.environment.get("BIND", "") in ("", "0.0.0.0", "::", "[::]")


def try_call(stack: Stack, caller: Service, target: Service, needs_password: bool) -> str | None:
    """What the caller logs, if the call fails."""
    address = caller.environment.get(name_variable(target.name, "ADDR")) or f"{target.name}:{DEFAULT_PORT}"
    host, _, port = address.rpartition(":")
    if not host:
        return "missing host or port in address"
    found = reach.resolve(stack, caller, host)
    if not found:
        return "no such host"
    if found != [target.name]:
        return "works only now and then" if target.name in found else "connection refused"
    if not accepts(target, port):
        return "connection refused"
    sent = caller.environment.get(name_variable(target.name, "PASSWORD"), "")
    return (
        "authentication failed" if needs_password and sent != target.environment.get("PASSWORD", "") else None
    )


def _check_coverage(stack: Stack) -> None:
    for name, service in stack.services.items():
        keys = [key for key in _UNCOVERED_KEYS if key in service.settings]
        keys += ["deploy.replicas"] * ("replicas" in as_dict(service.settings.get("deploy")))
        if keys:
            raise Rejected(f"service {name!r:.80}: the model of Compose does not cover `{keys[0]}`")
    for name, network in stack.networks.items():
        if not network.keys() <= _NETWORK_KEYS or network.get("driver", "bridge") != "bridge":
            raise Rejected(f"network {name!r:.80}: the model covers only bridge networks, and `internal`")


def _find_health(service: Service) -> bool | None:
    """None if it has no health check."""
    check = as_dict(service.settings.get("healthcheck"))
    test = check.get("test") or ["NONE"]
    form, *words = ["CMD-SHELL", test] if isinstance(test, str) else test
    if form == "NONE" or is_true(check.get("disable")):
        return None
    if words[:2] == ["sh", "-c"]:
        form, words = "CMD-SHELL", words[2:]
    line = " ".join(words).strip()
    probe = _PROBE.fullmatch(interpolate(line, service.environment) if form == "CMD-SHELL" else line)
    if probe is None:
        raise Rejected(f"service {service.name!r:.80}: the only health check that its image has is `probe N`")
    return probe[1] == get_port(service)


def _find_blocked(stack: Stack) -> dict[str, str]:
    health = {name: _find_health(service) for name, service in stack.services.items()}
    blocked: dict[str, str] = {}
    for name, service in stack.services.items():
        for other, condition in service.waits.items():
            if other in blocked:
                blocked[name] = blocked[other]
            elif condition == COMPLETED:
                blocked[name] = f"still waiting for {other} to exit"
            elif condition == HEALTHY and not health[other]:
                state = "has no healthcheck configured" if health[other] is None else "is unhealthy"
                blocked[name] = f"dependency failed to start: {other} {state}"
    return blocked
