"""The value types of Kubernetes manifests. The schema parses most of them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from truegym.envs.config.kinds import fixes, report, units, values
from truegym.envs.config.kinds.findings import TOO_SMALL, Finding, quote
from truegym.envs.config.kinds.kubernetes.manifests import find_manifests, find_named_ports
from truegym.envs.config.kinds.kubernetes.schema import load_versions
from truegym.envs.config.kinds.values import Check, ValueType
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, get, to_text

_SCHEDULE_WORDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly", "@every ")
# 1GB is 953.7Mi, which people round.
_ROUNDING_TOLERANCE = 0.002


def check_amount(path: Path, value: Any) -> Iterator[Finding]:
    """Report an amount of a resource that parses, but that nobody means."""
    if (isinstance(value, str) and value.startswith("-")) or (type(value) in (int, float) and value < 0):
        yield Finding(path, TOO_SMALL, f"{quote(value)} is negative")
    elif value_type := VALUE_TYPES.get(str(path[-1])):
        yield from value_type.check(path, value)


def _check_unit(wrong: str, complaint: str) -> Check:
    def check(path: Path, value: Any) -> Iterator[Finding]:
        if isinstance(value, str) and re.fullmatch(wrong, value):
            yield report.malformed(path, f"{quote(value)} {complaint}")

    return check


def _is_other_size(path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
    """`512mb` and `512m` may be meant in powers of ten or of two."""
    size, given = re.fullmatch(r"([\d.]+) ?(?:m|([kmgt])b)", str(bad).lower()), units.parse_quantity(value)
    if not size or not given or (units.parse_quantity(bad) and not str(bad).endswith("m")):
        return False
    letter = (size[2] or "m").upper()
    readings = (units.parse_quantity(size[1] + unit) for unit in (f"{letter}i", letter.replace("K", "k")))
    return any(reading and abs(given / reading - 1) < _ROUNDING_TOLERANCE for reading in readings)


def _check_port(path: Path, port: Any) -> Iterator[Finding]:
    """A number in quotes is read as a port's name."""
    if isinstance(port, str) and port.isdigit():
        yield report.wrong_type(path, port, ["integer"])


def _is_same_port(path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
    """A service or a probe may refer to a container's port by its name or by its number."""
    is_service, wanted = path[-1] == "targetPort", get(intended, path)
    if not is_service and path[-2] not in ("httpGet", "tcpSocket"):
        return False
    owners = [manifest for manifest in find_manifests(intended) if is_service or manifest.path[0] == path[0]]
    ports = [pair for owner in owners for pair in find_named_ports(owner.containers).items()]
    return (wanted, value) in ports or (value, wanted) in ports


def _is_other_policy(path: Path, bad: Any, intended: list[Any], value: Any) -> bool:
    """`Always` is the default, and a job may have either of the other policies."""
    if get(intended, path) == "Always":
        return value is ABSENT and bad in ("Never", "OnFailure")
    return bad in ("Always", ABSENT) and value in ("Never", "OnFailure")


def _list_versions(root: Any) -> list[str]:
    return list(load_versions().get(str(as_dict(root).get("kind")), ()))


def pick_newest(versions: Iterable[str]) -> str | None:
    return max(versions, key=lambda version: (not re.search("alpha|beta", version), version), default=None)


def _normalize_variables(value: Any) -> Any:
    """The order of a container's variables matters only if one is built from another."""
    return None if "$(" in str(value) else values.ignore_order()(value)


def _convert_variables(value: Any) -> Any:
    is_by_name = isinstance(value, dict) and "name" not in value
    return [{"name": name, "value": to_text(item)} for name, item in value.items()] if is_by_name else None


def _convert_variable(value: Any) -> Any:
    name, sign, text = value.partition("=") if isinstance(value, str) else ("", "", "")
    return {"name": name, "value": text} if sign else None


def _guess_selector(spec: dict[str, Any]) -> Any:
    return {"matchLabels": as_dict(get(spec, ("template", "metadata", "labels")))}


PORT = ValueType(_check_port, is_other_fix=_is_same_port)
SCHEDULE = values.make_schedule(_SCHEDULE_WORDS)
_ROWS = {
    "memory storage ephemeral-storage sizeLimit": ValueType(
        _check_unit(r"[\d.]{1,6}m", "is in thousandths of a byte"),
        units.parse_quantity,
        fixes.substitute((r"(?i)^([\d.]+) ?([kmgt])i?b?$", lambda found: f"{found[1]}{found[2].upper()}i")),
        is_other_fix=_is_other_size,
    ),
    "cpu": ValueType(
        _check_unit(r"[\d.]+[KMG]i?", "has a unit of memory, not of CPU"),
        units.parse_quantity,
        fixes.substitute(
            (r"(?i)^(\d+) ?m(?:i|c|cpu|illicores?)?$", r"\1m"), (r"^([\d.]+) ?(?:cores?|cpus?)$", r"\1")
        ),
    ),
    "name namespace": ValueType(
        repair=fixes.substitute((r".+", lambda m: re.sub("[_ ]", "-", m[0].lower())))
    ),
    "host": ValueType(repair=fixes.substitute((r"^https?://|/$", ""))),
    "apiVersion": ValueType(
        infer=lambda root: pick_newest(_list_versions(root)),
        is_other_fix=lambda path, bad, intended, value: value in _list_versions(get(intended, path[:-1])),
    ),
    "image": values.IMAGE,
    "port targetPort": PORT,
    "schedule": SCHEDULE,
    "env": ValueType(normalize=_normalize_variables, convert=_convert_variables),
    "env.*": ValueType(convert=_convert_variable),
    "restartPolicy": ValueType(guess=lambda pod: "OnFailure", is_other_fix=_is_other_policy),
    "pathType": ValueType(guess=lambda route: "Prefix"),
    "selector": ValueType(guess=_guess_selector),
    "accessModes verbs drop add ports volumes volumeMounts tolerations": values.UNORDERED,
}
VALUE_TYPES = values.make_table(_ROWS)
