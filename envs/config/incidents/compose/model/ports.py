"""Read the ports that a service publishes."""

import ipaddress
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from truegym.envs.config.incidents.incident import Rejected

ANY_ADDRESS = "0.0.0.0"
_MAX_PORT = 65535
_MAX_RANGE = 1000
_SHORT = re.compile(r"(?:(?:(\[.*\]|[^:]*):)?([^:]*):)?([^:/]+)(?:/(tcp|udp|sctp|))?", re.IGNORECASE)
_RANGE = re.compile(r"([0-9]{1,5})(?:-([0-9]{1,5}))?")


class Port(NamedTuple):
    address: str
    # Empty, or a range, where Docker chooses the host's port.
    published: str
    target: int
    protocol: str = "tcp"


def read_ports(entry: Any) -> Iterator[Port]:
    if isinstance(entry, dict):
        target = _read_range(str(entry.get("target")))[0]
        published = str(entry.get("published", ""))
        yield Port(_read_address(entry.get("host_ip")), published, target, entry.get("protocol", "tcp"))
        return
    found = _SHORT.fullmatch(str(entry))
    if found is None:
        raise Rejected(f"{entry!r:.80} is not [ADDRESS:][HOST_PORT:]PORT")
    address, targets, protocol = _read_address(found[1]), _read_range(found[3]), (found[4] or "tcp").lower()
    hosts = [str(port) for port in _read_range(found[2])] if found[2] else [""] * len(targets)
    if len(targets) == 1 and len(hosts) > 1:
        hosts = [found[2]]
    if len(hosts) != len(targets):
        raise Rejected(f"the ranges in {entry!r:.80} differ in length")
    yield from (Port(address, host, target, protocol) for host, target in zip(hosts, targets, strict=True))


def _read_address(text: str | None) -> str:
    try:
        return str(ipaddress.ip_address(text.strip("[]"))) if text else ANY_ADDRESS
    except ValueError:
        raise Rejected(f"invalid IP address: {text!r:.80}") from None


def _read_range(text: str) -> range:
    found = _RANGE.fullmatch(text)
    ports = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
    if not ports or ports[-1] > _MAX_PORT:
        raise Rejected(f"invalid port: {text!r:.80}")
    if len(ports) > _MAX_RANGE:
        raise Rejected(f"the model of Compose does not cover a range of more than {_MAX_RANGE:,} ports")
    return ports
