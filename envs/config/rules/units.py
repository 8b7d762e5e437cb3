"""Quantities, durations, ports, images and schedules, read as the tools read them."""

import re
import shlex
from functools import lru_cache
from typing import Any, NamedTuple

_NUMBER = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})"
QUANTITY = rf"^\s*([+-]?{_NUMBER})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{{1,2}})?\s*$"
_QUANTITY = re.compile(QUANTITY, re.ASCII)
_QUANTITY_UNITS = {f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTPE", 1)} | {
    letter.strip(): 1000.0**power for power, letter in enumerate("num kMGTPE", -3)
}
_BYTES = re.compile(rf"({_NUMBER}) ?(?:([kmgtp])(?:i?b)?|b)?", re.ASCII | re.IGNORECASE)
_DURATION_UNITS = {
    "ns": 1e-9,
    "us": 1e-6,
    "µs": 1e-6,
    "ms": 1e-3,
    "s": 1,
    "m": 60,
    "h": 3600,
    "d": 86400,
    "w": 604800,
}
_DURATION_PART = re.compile(rf"({_NUMBER})({'|'.join(_DURATION_UNITS)})", re.ASCII)
_PORTS = r"\d{1,9}(?:-\d{1,9})?"
_PORT_MAPPING = re.compile(
    rf"(?:(?:(?P<ip>\[[0-9a-fA-F:.]+\]|[\d.]+\.\d+|[0-9a-fA-F]*:[0-9a-fA-F:]*|):)?(?P<host>{_PORTS}|):)?"
    rf"(?P<target>{_PORTS})(?:/(?P<protocol>\w*))?",
    re.ASCII,
)
_IMAGE = re.compile(
    r"(?:(?:localhost|[a-zA-Z0-9-]+(?:\.[a-zA-Z0-9-]+)+|[a-zA-Z0-9-]+(?=:\d+/))(?::\d+)?/)?"
    r"[a-z0-9]+(?:(?:[./_]|__|-+)[a-z0-9]+)*(?::\w[\w.-]{0,127})?(?:@\w+:[0-9a-fA-F]{32,})?",
    re.ASCII,
)
_LONGEST_COMMAND = 2000
_PLACEHOLDER = re.compile(r"[$<{%]|^[A-Z0-9_/:-]+$|[A-Z]{2,}_[A-Z]{2,}|[A-Z]{4,}")


def quantity(value: Any) -> float | None:
    """A Kubernetes quantity, in its base unit."""
    if type(value) in (int, float):
        return float(value)
    found = _QUANTITY.match(value) if isinstance(value, str) else None
    if not found:
        return None
    unit = found[2] or ""
    return float(f"{float(found[1]) * (_QUANTITY_UNITS.get(unit) or float('1' + unit)):.14g}")


def byte_size(value: Any) -> float | None:
    """A Compose size, such as `512m` or `1gb`, in bytes."""
    if type(value) in (int, float) or value == "-1":
        return float(value)
    found = _BYTES.fullmatch(value) if isinstance(value, str) else None
    return float(found[1]) * 1024.0 ** " kmgtp".index((found[2] or " ").lower()) if found else None


def duration(value: Any) -> float | None:
    """A Compose duration, such as `1m30s`, in seconds."""
    if value == "0":
        return 0.0
    if not isinstance(value, str) or not value or _DURATION_PART.sub("", value):
        return None
    return sum(float(number) * _DURATION_UNITS[unit] for number, unit in _DURATION_PART.findall(value))


class PortMapping(NamedTuple):
    ip: str
    host: range
    target: range
    protocol: str


def _span(written: str | None) -> range:
    if not written:
        return range(0)
    first, _, last = written.partition("-")
    return range(int(first), int(last or first) + 1)


def port_mapping(value: Any) -> PortMapping | None:
    """A Compose port in its short or long form, whatever its numbers."""
    if isinstance(value, dict):
        parts = (value.get("host_ip", ""), value.get("published", ""), value.get("target"))
        value = ":".join(map(str, parts)) + f"/{value.get('protocol', 'tcp')}"
    return _short_port(str(value)) if type(value) in (str, int) and len(str(value)) < 100 else None


@lru_cache(maxsize=1024)
def _short_port(written: str) -> PortMapping | None:
    found = _PORT_MAPPING.fullmatch(written)
    if not found or (found["host"] and not _span(found["host"])) or not _span(found["target"]):
        return None
    protocol = (found["protocol"] or "tcp").lower()
    return PortMapping(found["ip"] or "", _span(found["host"]), _span(found["target"]), protocol)


def arguments(command: str) -> list[str] | None:
    """A command line's words. A long one is left whole: shlex takes quadratic time."""
    try:
        return shlex.split(command) if len(command) < _LONGEST_COMMAND else [command]
    except ValueError:
        return None


def is_bad_image(value: Any) -> bool:
    """Whether no registry could serve it. A placeholder, such as `${IMAGE}` or `IMAGE_NAME`, is let be."""
    return isinstance(value, str) and not _IMAGE.fullmatch(value[:400]) and not _PLACEHOLDER.search(value)


_CRON_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_CRON_TERM = re.compile(r"(?:[*?]|(\w{1,9})(?:-(\w{1,9}))?)(?:/0*([1-9]\d{0,8}))?", re.ASCII)


def cron_fields(schedule: str) -> list[set[int] | None]:
    """The times that each of the first five fields stands for; None for one that is not valid."""
    fields = zip(schedule.lower().split(), _CRON_FIELDS, strict=False)
    return [_cron_times(field, low, high, words) for field, (_, low, high, words) in fields]


def _cron_times(field: str, low: int, high: int, words: str) -> set[int] | None:
    named = {word: number for number, word in enumerate(words.split(), low)}
    times: set[int] = set()
    for term in set(field.split(",")):
        if not (found := _CRON_TERM.fullmatch(term)):
            return None
        *written, step = found.groups()
        ends = [int(end) if end.isdigit() else named.get(end, -1) for end in written if end] or [low, high]
        if not low <= ends[0] <= ends[-1] <= high:
            return None
        last = high if step and len(ends) == 1 else ends[-1]
        times.update(range(ends[0], last + 1, int(step or 1)))
    return times


def cron_problem(schedule: str) -> str | None:
    if (count := len(schedule.split())) != len(_CRON_FIELDS):
        return f"a schedule has five fields, and this has {count}"
    wrong = (field[0] for field, times in zip(_CRON_FIELDS, cron_fields(schedule), strict=True) if not times)
    return next((f"the schedule's {name} is not valid" for name in wrong), None)
