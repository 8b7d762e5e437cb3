"""The value types of a Compose service. Its schema accepts any string for most of these."""

import ipaddress
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.kinds import findings, fixes, report, units, values
from truegym.envs.config.kinds.findings import MALFORMED, TOO_SMALL, WRONG_CHOICE, Category, Finding, quote
from truegym.envs.config.kinds.values import Check, ValueType, apply_defaults, ignore_order, make_parsed
from truegym.envs.config.yaml_text.dialects import KUBECTL
from truegym.envs.config.yaml_text.paths import Path, as_dict, as_list, to_text

_SIZE_FORM = re.compile(rf"({units.NUMBER}) ?(?:([kmgtp])(?:i?b)?|b)?", re.ASCII | re.IGNORECASE)
_FRACTIONS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3}
_SECONDS = _FRACTIONS | {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION_PART = re.compile(rf"({units.NUMBER})({'|'.join(_SECONDS)})", re.ASCII)
_TIME_WORDS = r"(?i)\s*(s)ec(?:ond)?s?\b|\s*(m)in(?:ute)?s?\b|\s*(h)(?:ou)?rs?\b|\s+"
_PROTOCOLS = ("tcp", "udp", "sctp")
_PROPAGATION = ("shared", "slave", "private", "rshared", "rslave", "rprivate")
_MOUNT_MODES = {"ro", "rw", "z", "Z", "U", "O", "nocopy", "cached", "delegated", "consistent", *_PROPAGATION}
_WINDOWS_DRIVE = re.compile(r"(^|:)[A-Za-z]:[\\/]|^\\\\")
_SHELL_SYNTAX = re.compile(r"[$|&;<>*`]")
_TEST_TYPES = ("CMD", "CMD-SHELL", "NONE")
_MAX_COMMAND_LENGTH = 2000


def check_settings(path: Path, settings: dict[str, Any], table: Mapping[str, ValueType]) -> Iterator[Finding]:
    """A value that holds a variable can't be checked until Compose fills it in."""
    for key, value in settings.items():
        if (value_type := table.get(key)) and value_type.fields:
            yield from check_settings((*path, key), as_dict(value), value_type.fields)
        elif value_type and not (isinstance(value, str) and "$" in value):
            yield from value_type.check((*path, key), value)


def _check_each(check_item: Check) -> Check:
    def check(path: Path, value: Any) -> Iterator[Finding]:
        for at, item in enumerate(as_list(value)):
            if "$" not in str(item):
                yield from check_item((*path, at), item)

    return check


def _make_choice(*choices: str, pattern: str = "(?!)") -> ValueType:
    """Words that match `pattern` are accepted too, but are never offered as a fix."""

    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and value and value not in choices and not re.fullmatch(pattern, value):
            yield report.wrong_choice(path, value, choices)

    return ValueType(check)


def _check_type(name: str, *types: type) -> Check:
    """Compose accepts `"3"` for 3, but not `"three"`."""

    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and type(KUBECTL(value.lower())) not in types:
            yield report.wrong_type(path, value, [name])

    return check


def _check_count(path: Path, value: Any) -> Iterator[Finding]:
    yield from _INTEGER.check(path, value)
    if type(value) is int and value < 0:
        yield Finding(path, TOO_SMALL, f"{value} is negative")


def parse_size(value: Any) -> float | None:
    """Parse a size such as `512m` or `1gb` into bytes."""
    if type(value) in (int, float) or value == "-1":
        return float(value)
    found = _SIZE_FORM.fullmatch(value) if isinstance(value, str) else None
    return float(found[1]) * 1024.0 ** " kmgtp".index((found[2] or " ").lower()) if found else None


def _parse_duration(value: Any) -> float | None:
    """Parse a duration such as `1m30s` into seconds."""
    if value == "0":
        return 0.0
    if not isinstance(value, str) or not value or _DURATION_PART.sub("", value):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in _DURATION_PART.findall(value))


def _parse_command(value: Any) -> list[Any] | None:
    """Split a command into its words. A long one is left whole, because shlex takes quadratic time."""
    if isinstance(value, str):
        with suppress(ValueError):
            return shlex.split(value) if len(value) < _MAX_COMMAND_LENGTH else [value]
    return [to_text(item) for item in value] if isinstance(value, list) else None


def parse_address(written: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with suppress(ValueError):
        return ipaddress.ip_address(written)
    return None


def parse_switch(value: Any) -> bool | None:
    """Compose also reads `"true"`, `"no"` and the like."""
    switch = KUBECTL(value.lower()) if isinstance(value, str) else value
    return switch if isinstance(switch, bool) else None


def get_context(build: Any) -> Any:
    return build.get("context", ".") if isinstance(build, dict) and build else build


def _check_ulimits(path: Path, value: Any) -> Iterator[Finding]:
    for name, limit in as_dict(value).items():
        value_type = _ULIMIT if isinstance(limit, dict) else _INTEGER
        yield from check_settings(path, {name: limit}, {name: value_type})


def _check_device(path: Path, value: Any) -> Iterator[Finding]:
    device, place = as_dict(value), (*path, "count")
    if str(device.get("count")).lower() != "all":
        yield from _INTEGER.check(place, device.get("count"))
    if "count" in device and "device_ids" in device:
        yield report.excluded(place, (*path, "device_ids"), "cannot be used together with device_ids")


def is_spaced_port(value: Any) -> bool:
    """Whether this is `8080: 80`, which YAML reads as a mapping."""
    return isinstance(value, dict) and len(value) == 1 and next(iter(value)).isdigit()


def _check_port(path: Path, value: Any) -> Iterator[Finding]:
    port = units.parse_port(value)
    if is_spaced_port(value):
        message = "a space after the colon makes this port a mapping"
        yield Finding(path, findings.WRONG_TYPE, message, options=("string",))
    elif isinstance(value, dict):
        for key in ("target", "published"):
            if (number := value.get(key)) != "" and type(number) in (int, str):
                yield from _check_port((*path, key), number)
        yield from _PROTOCOL.check((*path, "protocol"), value.get("protocol"))
        if isinstance(ip := value.get("host_ip"), str) and parse_address(ip) is None:
            yield report.malformed((*path, "host_ip"), f"{quote(ip)} is not an IP address")
    elif port is None:
        if type(value) in (str, int, float):
            yield Finding(path, values.BAD_PORT, f"{quote(value)} is not HOST:CONTAINER")
    elif port.target[-1] > 65535 or (port.host and port.host[-1] > 65535):
        yield Finding(path, findings.TOO_LARGE, f"{quote(value)} has a port number above 65535")
    elif path[-2] == "ports" and not port.target[0]:
        yield Finding(path, TOO_SMALL, f"{quote(value)} has 0 for the container's port")
    elif port.ip and parse_address(port.ip.strip("[]")) is None:
        yield report.malformed(path, f"{quote(port.ip)} is not an IP address")
    elif len(port.target) > 1 and port.host and len(port.host) != len(port.target):
        yield report.malformed(path, f"{quote(value)} maps ranges of different lengths")
    elif port.protocol not in _PROTOCOLS:
        message = f"{quote(port.protocol)} is not a protocol"
        yield Finding(path, WRONG_CHOICE, message, port.protocol, _PROTOCOLS)


def _check_volumes(path: Path, value: Any) -> Iterator[Finding]:
    targets = []
    for at, item in enumerate(as_list(value)):
        place = (*path, at)
        if isinstance(item, dict):
            required = ("source", "target") if item.get("type") == "bind" else ("target",)
            yield from (report.missing_key(place, key) for key in required if key not in item)
            yield from check_settings(place, item, _LONG_MOUNT)
        if not isinstance(item, str) or "$" in item or _WINDOWS_DRIVE.search(item):
            continue
        parts = item.split(":")
        target = parts[len(parts) > 1]
        if len(parts) > 3 or not all(parts):
            yield report.malformed(place, f"{quote(item)} is not SOURCE:TARGET or SOURCE:TARGET:MODE")
        elif not target.startswith("/"):
            yield Finding(place, findings.RELATIVE_PATH, "the path in the container is not absolute", target)
        else:
            targets.append((target.rstrip("/"), place))
            for mode in parts[2].split(",") if len(parts) == 3 else ():
                if mode not in _MOUNT_MODES:
                    yield Finding(place, _BAD_MODE, f"{quote(mode)} is not a mount mode", mode, _MOUNT_MODES)
    yield from report.repeats(targets, "mount point")


def _normalize_mount(value: Any) -> Any:
    if isinstance(value, str):
        source, target, modes, *_ = [*value.split(":"), "", ""]
        return source, target.rstrip("/"), sorted(set(modes.split(",")) - {"", "rw"})
    if isinstance(value, dict) and value.keys() <= {"type", "source", "target", "read_only"}:
        is_path = str(value.get("source")).startswith((".", "/", "~"))
        if value.get("type") == ("bind" if is_path else "volume"):
            target = str(value.get("target")).rstrip("/")
            return value.get("source"), target, ["ro"] if value.get("read_only") else []
    return value


def _normalize_volumes(value: Any) -> Any:
    """A list holds a service's mounts, and a mapping holds the top-level declarations."""
    return (ignore_order(_normalize_mount) if as_list(value) else apply_defaults(driver="local"))(value)


def _check_health_test(path: Path, value: Any) -> Iterator[Finding]:
    if as_list(value) and value[0] not in _TEST_TYPES:
        message = "a test written as a list must start with the word that says how to run it"
        yield Finding(path, _BAD_HEALTH_TEST, message, str(value[0]), _TEST_TYPES)


def _normalize_health_test(value: Any) -> Any:
    test = ["CMD-SHELL", value] if isinstance(value, str) else as_list(value)
    if test[:1] == ["CMD"] and not _SHELL_SYNTAX.search(str(test)):
        return _parse_command(test[1:])
    if len(test) == 2 and test[0] == "CMD-SHELL":
        return ("shell", test[1]) if _SHELL_SYNTAX.search(str(test[1])) else _parse_command(test[1])
    return None


def _repair_health_test(test: list[Any], finding: Finding) -> list[Any]:
    if word := correct_spelling(finding.subject, finding.options):
        return [word, *test[1:]]
    return ["CMD" if len(test) > 1 else "CMD-SHELL", *test]


def _check_variable(path: Path, value: Any) -> Iterator[Finding]:
    if isinstance(value, str) and (spaced := re.match(r"[\w.]+\s+=|[\w.]+: ", value)):
        yield Finding(path, _BAD_VARIABLE, f"{quote(spaced[0])} is not the start of NAME=VALUE")


def _normalize_assignments(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return {name: text if sign else None for name, sign, text in (item.partition("=") for item in value)}
    return {name: to_text(item) for name, item in value.items()} if isinstance(value, dict) else None


_BAD_DURATION = Category("duration", fixes.substitute((r"^(\d+)$", r"\1s"), (_TIME_WORDS, r"\1\2\3")))
_BAD_SIZE = Category("size", fixes.substitute((r"(?i)([kmg])i$", r"\1")))
_BAD_VARIABLE = Category("variable", fixes.substitute((r"^([\w.]+)(?:\s+=\s*|: )", r"\1=")))
_BAD_HEALTH_TEST = Category("health-test", fixes.compute(_repair_health_test))
_BAD_MODE = Category("mount-mode", fixes.respell)

_DURATION = make_parsed(_parse_duration, _BAD_DURATION, "a duration: a number and a unit (us, ms, s, m or h)")
_SIZE = make_parsed(parse_size, _BAD_SIZE, "a size that Compose can read")
_COMMAND = make_parsed(_parse_command, MALFORMED, "a command whose quotes all close")
_EXTRA_HOST = values.check_text(re.compile("[^:=]+(=|:[^=]*$)").match, MALFORMED, "HOST=ADDRESS")
_RESTART = _make_choice("no", "always", "on-failure", "unless-stopped", pattern=r"on-failure:\s*\d+|none")
_DEPENDENCY_DEFAULTS = {"condition": "service_started", "required": True, "restart": False}
_INTEGER = ValueType(_check_type("integer", int))
_BOOLEAN = ValueType(_check_type("boolean", bool))
_COUNT = ValueType(_check_count)
_CPUS = ValueType(_check_type("number", int, float), units.parse_quantity)
_PROTOCOL = _make_choice(*_PROTOCOLS, pattern="TCP|UDP|SCTP")
_ASSIGNMENTS = ValueType(normalize=_normalize_assignments)
_ULIMIT = ValueType(fields={"soft": _INTEGER, "hard": _INTEGER})
_LONG_MOUNT = values.make_table({"tmpfs": {"size": _SIZE}})

_SERVICE_ROWS = {
    "image": values.IMAGE,
    "ports expose": ValueType(_check_each(_check_port), ignore_order(values.normalize_port)),
    "ports.*": ValueType(normalize=values.normalize_port),
    "volumes": ValueType(_check_volumes, _normalize_volumes),
    "volumes.*": ValueType(normalize=_normalize_mount),
    "environment": ValueType(_check_each(_check_variable), _normalize_assignments),
    "labels sysctls annotations": _ASSIGNMENTS,
    "env_file dns tmpfs cap_add cap_drop profiles secrets": values.UNORDERED,
    "depends_on": ValueType(normalize=apply_defaults(**_DEPENDENCY_DEFAULTS)),
    "networks": ValueType(normalize=apply_defaults(driver="bridge")),
    "restart": _RESTART,
    "extra_hosts": ValueType(_check_each(_EXTRA_HOST)),
    "ulimits": ValueType(_check_ulimits),
    "command entrypoint": _COMMAND,
    "stop_grace_period": _DURATION,
    "scale": _COUNT,
    "cpus": _CPUS,
    "mem_limit mem_reservation memswap_limit shm_size": _SIZE,
    "cpu_shares cpu_count cpu_period cpu_quota pids_limit oom_score_adj": _INTEGER,
    "privileged read_only tty stdin_open init oom_kill_disable": _BOOLEAN,
    "healthcheck": {
        "test": ValueType(_check_health_test, _normalize_health_test),
        "retries": _COUNT,
        "disable": _BOOLEAN,
        "interval timeout start_period start_interval": _DURATION,
    },
    "build": ValueType(
        normalize=lambda value: {"context": value} if isinstance(value, str) else value,
        fields={"args": _ASSIGNMENTS, "shm_size": _SIZE, "no_cache": _BOOLEAN, "pull": _BOOLEAN},
    ),
    "deploy": {
        "mode": _make_choice("replicated", "global", "replicated-job", "global-job"),
        "replicas": _COUNT,
        "resources": {
            "limits reservations": {
                "memory": _SIZE,
                "cpus": _CPUS,
                "pids": _INTEGER,
                "devices": ValueType(_check_each(_check_device)),
            }
        },
        "restart_policy": {
            "condition": _make_choice("none", "on-failure", "any", pattern="no|always|unless-stopped"),
            "delay window": _DURATION,
            "max_attempts": _COUNT,
        },
        "update_config rollback_config": {
            "delay monitor": _DURATION,
            "parallelism": _COUNT,
            "max_failure_ratio": ValueType(_check_type("number", int, float)),
            "failure_action": _make_choice("continue", "rollback", "pause"),
        },
    },
}
# A value is checked only at its exact place in a service, but is compared by its key wherever it is.
SERVICE = values.make_table(_SERVICE_ROWS)
VALUE_TYPES = values.flatten_table(SERVICE)
