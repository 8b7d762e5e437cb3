"""The values of a Compose service that its schema takes as any string: ports, sizes, durations, modes."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import Finding, excluded, items, mapping, quoted, repeats
from truegym.envs.config.rules.schemas import missing, wrong_choice, wrong_type
from truegym.envs.config.yaml_text.dialects import KUBECTL
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, walk

Check = Callable[[Path, Any], Iterator[Finding]]
_PROPAGATION = ("shared", "slave", "private", "rshared", "rslave", "rprivate")
MOUNT_MODES = frozenset(
    ["ro", "rw", "z", "Z", "U", "O", "nocopy", "cached", "delegated", "consistent", *_PROPAGATION]
)
_WINDOWS_DRIVE = re.compile(r"(^|:)[A-Za-z]:[\\/]|^\\\\")
_BAD_VARIABLE = re.compile(r"\$\{(?![A-Za-z_]\w*(\}|:?[-?+][^}]*\}))")


def _form(rule: str, read: Callable[[Any], Any], wanted: str) -> Check:
    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and read(value) is None:
            yield Finding(path, rule, f"{quoted(value)} is not {wanted}")

    return check


def _choice(*choices: str, pattern: str = "(?!)") -> Check:
    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and value and value not in choices and not re.fullmatch(pattern, value):
            yield wrong_choice(path, value, choices)

    return check


def _typed(name: str, *types: type) -> Check:
    """Compose takes `"3"` for 3, but not `"three"`."""

    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and type(KUBECTL(value.lower())) not in types:
            yield wrong_type(path, value, [name])

    return check


_duration = _form("duration", units.duration, "a duration: a number and a unit (us, ms, s, m or h)")
_size = _form("size", units.byte_size, "a size that Compose can read")
_integer, _number, _boolean = _typed("integer", int), _typed("number", int, float), _typed("boolean", bool)


def _count(path: Path, value: Any) -> Iterator[Finding]:
    yield from _integer(path, value)
    if type(value) is int and value < 0:
        yield Finding(path, "minimum", f"{value} is negative")


def _image(path: Path, value: Any) -> Iterator[Finding]:
    if units.is_bad_image(value):
        yield Finding(path, "image", f"{quoted(value)} is not a valid image reference")


def _each(check: Check) -> Check:
    def check_each(path: Path, value: Any) -> Iterator[Finding]:
        for at, item in enumerate(items(value)):
            if "$" not in str(item):
                yield from check((*path, at), item)

    return check_each


def _address(written: str) -> Any:
    with suppress(ValueError):
        return ipaddress.ip_address(written.strip("[]"))
    return None


def _extra_host(written: str) -> Any:
    return re.search("[:=]", written)


def _limits(path: Path, value: Any) -> Iterator[Finding]:
    for name, limit in mapping(value).items():
        yield from check(path, {name: limit}, {name: _SOFT_AND_HARD if isinstance(limit, dict) else _integer})


def _device(path: Path, value: Any) -> Iterator[Finding]:
    device = mapping(value)
    if device.get("count") != "all":
        yield from _integer((*path, "count"), device.get("count"))
    if "count" in device and "device_ids" in device:
        yield excluded((*path, "count"), (*path, "device_ids"), "cannot be used together with device_ids")


def _long_mount(path: Path, mount: dict[str, Any]) -> Iterator[Finding]:
    for key in ("source", "target") if mount.get("type") == "bind" else ("target",):
        if key not in mount:
            yield missing(path, key)
    yield from check(path, mount, {"tmpfs": {"size": _size}})


def is_spaced_port(value: Any) -> bool:
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)).isdigit()


def _port(path: Path, value: Any) -> Iterator[Finding]:
    port = units.port_mapping(value)
    if is_spaced_port(value):
        yield Finding(path, "type", "a space after the colon makes this port a mapping", options=("string",))
    elif isinstance(value, dict):
        numbers = {key: value[key] for key in ("target", "published") if str(value.get(key, ""))}
        for key, number in numbers.items():
            yield from _port((*path, key), number if type(number) in (int, str) else 1)
        yield from _choice("tcp", "udp", "sctp", pattern="TCP|UDP|SCTP")(
            (*path, "protocol"), value.get("protocol")
        )
    elif port is None:
        if type(value) in (str, int, float):
            yield Finding(path, "port", f"{quoted(value)} is not HOST:CONTAINER")
    elif port.target[-1] > 65535 or (port.host and port.host[-1] > 65535):
        yield Finding(path, "maximum", f"{quoted(value)} has a port number above 65535")
    elif path[-2] == "ports" and not port.target[0]:
        yield Finding(path, "minimum", f"{quoted(value)} has 0 for the container's port")
    elif port.ip and _address(port.ip) is None:
        yield Finding(path, "form", f"{quoted(port.ip)} is not an IP address")
    elif len(port.target) > 1 and port.host and len(port.host) != len(port.target):
        yield Finding(path, "form", f"{quoted(value)} maps ranges of different lengths")
    elif port.protocol not in ("tcp", "udp", "sctp"):
        message = f"{quoted(port.protocol)} is not a protocol"
        yield Finding(path, "choice", message, port.protocol, ("tcp", "udp", "sctp"))


def _volumes(path: Path, value: Any) -> Iterator[Finding]:
    targets = []
    for at, item in enumerate(items(value)):
        if isinstance(item, dict):
            yield from _long_mount((*path, at), item)
        if not isinstance(item, str) or "$" in item or _WINDOWS_DRIVE.search(item):
            continue
        place, parts = (*path, at), item.split(":")
        target = parts[len(parts) > 1]
        if len(parts) > 3 or not all(parts):
            yield Finding(place, "form", f"{quoted(item)} is not SOURCE:TARGET or SOURCE:TARGET:MODE")
        elif not target.startswith("/"):
            yield Finding(place, "mount-target", "the path in the container is not absolute", target)
        else:
            targets.append((target.rstrip("/"), place))
            for mode in parts[2].split(",") if len(parts) == 3 else ():
                if mode not in MOUNT_MODES:
                    yield Finding(
                        place, "mount-mode", f"{quoted(mode)} is not a mount mode", mode, MOUNT_MODES
                    )
    yield from repeats(targets, "mount point")


def _health_test(path: Path, value: Any) -> Iterator[Finding]:
    kinds = ("CMD", "CMD-SHELL", "NONE")
    if items(value) and value[0] not in kinds:
        message = "a test written as a list must start with the word that says how to run it"
        yield Finding(path, "health-test", message, str(value[0]), kinds)


def _variable(path: Path, value: Any) -> Iterator[Finding]:
    if isinstance(value, str) and (spaced := re.match(r"[\w.]+\s+=|[\w.]+: ", value)):
        yield Finding(path, "variable", f"{quoted(spaced[0])} is not the start of NAME=VALUE")


_SOFT_AND_HARD = {"soft": _integer, "hard": _integer}
_RESOURCES = {"memory": _size, "cpus": _number, "pids": _integer, "devices": _each(_device)}
_ROLLOUT = {
    "delay": _duration,
    "monitor": _duration,
    "parallelism": _count,
    "max_failure_ratio": _number,
    "failure_action": _choice("continue", "rollback", "pause"),
}
_SERVICE: dict[str, Any] = {
    "image": _image,
    "ports": _each(_port),
    "expose": _each(_port),
    "volumes": _volumes,
    "environment": _each(_variable),
    "restart": _choice("no", "always", "on-failure", "unless-stopped", pattern=r"on-failure:\s*\d+|none"),
    "stop_grace_period": _duration,
    "extra_hosts": _each(_form("form", _extra_host, "HOST=ADDRESS")),
    "ulimits": _limits,
    **dict.fromkeys(
        ("command", "entrypoint"), _form("form", units.arguments, "a command whose quotes all close")
    ),
    "healthcheck": {
        "test": _health_test,
        "retries": _count,
        "disable": _boolean,
        **dict.fromkeys(("interval", "timeout", "start_period", "start_interval"), _duration),
    },
    "build": {"shm_size": _size, "no_cache": _boolean, "pull": _boolean},
    "deploy": {
        "mode": _choice("replicated", "global", "replicated-job", "global-job"),
        "replicas": _count,
        "resources": {"limits": _RESOURCES, "reservations": _RESOURCES},
        "restart_policy": {
            "condition": _choice("none", "on-failure", "any", pattern="no|always|unless-stopped"),
            "delay": _duration,
            "window": _duration,
            "max_attempts": _count,
        },
        "update_config": _ROLLOUT,
        "rollback_config": _ROLLOUT,
    },
    "scale": _count,
    "cpus": _number,
    **dict.fromkeys(("mem_limit", "mem_reservation", "memswap_limit", "shm_size"), _size),
    **dict.fromkeys(
        ("cpu_shares", "cpu_count", "cpu_period", "cpu_quota", "pids_limit", "oom_score_adj"), _integer
    ),
    **dict.fromkeys(("privileged", "read_only", "tty", "stdin_open", "init", "oom_kill_disable"), _boolean),
}


def check(path: Path, settings: dict[str, Any], checks: dict[str, Any] = _SERVICE) -> Iterator[Finding]:
    for key, value in settings.items():
        rule = checks.get(key)
        if isinstance(rule, dict):
            yield from check((*path, key), mapping(value), rule)
        elif rule and not (isinstance(value, str) and "$" in value):
            yield from rule((*path, key), value)


def interpolation(document: Document) -> Iterator[Finding]:
    if "${" in document.text:
        for path, value in walk(document.data):
            if (
                isinstance(value, str)
                and "${" in value
                and _BAD_VARIABLE.search(value.replace("$$", "")[:4000])
            ):
                yield Finding(
                    path, "interpolation", f"{quoted(value)} has a ${{...}} that Compose cannot read"
                )
