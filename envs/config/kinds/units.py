"""Parse the formats that several kinds share: quantities, ports, images and schedules."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

NUMBER = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})"
QUANTITY = rf"^\s*([+-]?{NUMBER})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{{1,2}})?\s*$"
_QUANTITY = re.compile(QUANTITY, re.ASCII)
_QUANTITY_UNITS = {f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTPE", 1)} | {
    letter.strip(): 1000.0**power for power, letter in enumerate("num kMGTPE", -3)
}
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
_PLACEHOLDER = re.compile(r"[$<{%]|^[A-Z0-9_/:-]+$|[A-Z]{2,}_[A-Z]{2,}|[A-Z]{4,}")


def parse_quantity(value: Any) -> float | None:
    """Parse a Kubernetes quantity, such as `512Mi` or `250m`, into its base unit."""
    if type(value) in (int, float):
        return float(value)
    found = _QUANTITY.match(value) if isinstance(value, str) else None
    if not found:
        return None
    unit = found[2] or ""
    return float(f"{float(found[1]) * (_QUANTITY_UNITS.get(unit) or float('1' + unit)):.14g}")


class PortMapping(NamedTuple):
    ip: str
    host: range
    target: range
    protocol: str


def _parse_range(written: str | None) -> range:
    if not written:
        return range(0)
    first, _, last = written.partition("-")
    return range(int(first), int(last or first) + 1)


def parse_port(value: Any) -> PortMapping | None:
    """Parse a Docker port in its short or long form. The numbers are not checked against their limits."""
    if isinstance(value, dict):
        parts = (value.get("host_ip", ""), value.get("published", ""), value.get("target"))
        value = ":".join(map(str, parts)) + f"/{value.get('protocol', 'tcp')}"
    return _parse_short_port(str(value)) if type(value) in (str, int) and len(str(value)) < 100 else None


@lru_cache(maxsize=1024)
def _parse_short_port(written: str) -> PortMapping | None:
    found = _PORT_MAPPING.fullmatch(written)
    if not found:
        return None
    host, target = _parse_range(found["host"]), _parse_range(found["target"])
    port = PortMapping(found["ip"] or "", host, target, (found["protocol"] or "tcp").lower())
    return port if target and (host or not found["host"]) else None


def match_image(image: str) -> re.Match[str] | None:
    """None if no registry could serve it. A placeholder, such as `${IMAGE}` or `IMAGE_NAME`, is accepted."""
    return _IMAGE.fullmatch(image[:400]) or _PLACEHOLDER.search(image)


_CRON_FIELDS = (
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day of the month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)
_CRON_WORDS = {
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
    "@weekly": "0 0 * * 0",
}
_CRON_TERM = re.compile(r"(?:[*?]|(\w{1,9})(?:-(\w{1,9}))?)(?:/0*([1-9]\d{0,8}))?", re.ASCII)


def normalize_cron(value: Any) -> list[set[int] | None] | None:
    return _parse_cron(_CRON_WORDS.get(value, value)) if isinstance(value, str) else None


def _parse_cron(schedule: str) -> list[set[int] | None]:
    """The times that each of the first five fields stands for, or None for a field that is not valid."""
    fields = zip(schedule.lower().split(), _CRON_FIELDS, strict=False)
    return [_parse_cron_field(field, low, high, words) for field, (_, low, high, words) in fields]


def _parse_cron_field(field: str, low: int, high: int, words: str) -> set[int] | None:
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


def find_cron_error(schedule: str) -> str | None:
    if (count := len(schedule.split())) != len(_CRON_FIELDS):
        return f"a schedule has five fields, and this has {count}"
    fields = zip(_CRON_FIELDS, _parse_cron(schedule), strict=True)
    return next((f"the schedule's {name} is not valid" for (name, *_), times in fields if not times), None)
