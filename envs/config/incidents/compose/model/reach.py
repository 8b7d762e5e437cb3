"""What Docker does with a stack: who shares a network, what a name leads to, and who waits for whom."""

from truegym.envs.config.incidents.compose.model.stack import STARTED, Service, Stack, is_true

_LOOPBACK = ("localhost", "127.0.0.1", "0.0.0.0", "::1", "[::1]")


def share_network(one: Service, other: Service) -> bool:
    return not one.networks.keys().isdisjoint(other.networks)


def has_route_out(stack: Stack, service: Service) -> bool:
    """Published ports need this too."""
    return any(not is_true(stack.networks[key].get("internal")) for key in service.networks)


def resolve(stack: Stack, caller: Service, host: str) -> list[str]:
    """The services that a host name may lead to from inside `caller`."""
    if host in caller.links and share_network(caller, stack.services[caller.links[host]]):
        return [caller.links[host]]
    host = host.lower()
    if host in _LOOPBACK or host == caller.settings.get("hostname"):
        return [caller.name]
    owners = stack.owners.get(host, {})
    return [name for name, networks in owners.items() if not networks.isdisjoint(caller.networks)]


def list_waits(stack: Stack) -> dict[str, set[tuple[str, str]]]:
    """Each service with the conditions that hold before it starts, through other services too."""
    waits: dict[str, set[tuple[str, str]]] = {}
    for name, service in stack.services.items():
        waits[name] = set(service.waits.items())
        for other in service.waits:
            waits[name] |= {(other, STARTED), *waits[other]}
    return waits
