"""When two ways of writing a setting mean the same, and which other fixes a careful engineer would accept."""

import re
import shlex
from collections.abc import Callable
from typing import Any

from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import items, mapping
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, WORKFLOW, Kind
from truegym.envs.config.rules.kubernetes_pods import manifests, port_numbers
from truegym.envs.config.rules.kubernetes_schema import served
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get

Form = Callable[[Any], Any]
"""A value's meaning, for comparing; None where it has none."""


def text_of(value: Any) -> Any:
    """A scalar as the text that a tool would turn it into."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _unordered(form: Form = text_of) -> Form:
    def meaning(value: Any) -> Any:
        forms = [form(item) for item in (value if isinstance(value, list) else [value])]
        return None if None in forms else sorted(map(repr, forms))

    return meaning


def _assignments(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        pairs = [item.partition("=") for item in value]
        return {name: text if sign else None for name, sign, text in pairs}
    return {name: text_of(item) for name, item in value.items()} if isinstance(value, dict) else None


def _with_defaults(**defaults: Any) -> Form:
    """Names in a list, or as the keys of a mapping of their settings."""

    def meaning(value: Any) -> Any:
        if isinstance(value, list | str):
            value = dict.fromkeys(map(str, [value] if isinstance(value, str) else value))
        if not isinstance(value, dict):
            return None
        return {
            name: defaults | given if isinstance(given, dict) else given or defaults
            for name, given in value.items()
        }

    return meaning


def _words(value: Any) -> Any:
    if not isinstance(value, str):
        return [text_of(item) for item in value] if isinstance(value, list) else None
    try:
        return shlex.split(value) if len(value) < 2000 else None
    except ValueError:
        return None


def _health_test(value: Any) -> Any:
    test = ["CMD-SHELL", value] if isinstance(value, str) else items(value)
    if test[:1] == ["CMD"] and not re.search(r"[$|&;<>*`]", str(test)):
        return _words(test[1:])
    if len(test) == 2 and test[0] == "CMD-SHELL":
        return ("shell", test[1]) if re.search(r"[$|&;<>*`]", str(test[1])) else _words(test[1])
    return None


def _mount(value: Any) -> Any:
    if isinstance(value, str):
        source, target, modes, *_ = [*value.split(":"), "", ""]
        return source, target.rstrip("/"), sorted(set(modes.split(",")) - {"", "rw"})
    if isinstance(value, dict) and value.keys() <= {"type", "source", "target", "read_only"}:
        is_path = str(value.get("source")).startswith((".", "/", "~"))
        if value.get("type") == ("bind" if is_path else "volume"):
            return (
                value.get("source"),
                str(value.get("target")).rstrip("/"),
                ["ro"] * bool(value.get("read_only")),
            )
    return value


def _port(value: Any) -> Any:
    return units.port_mapping(value) or text_of(value)


def _expression(value: Any) -> Any:
    """Spaces between an expression's tokens mean nothing."""

    def squeezed(found: re.Match[str]) -> str:
        return re.sub(r"('[^']*')|\s+", r"\1", found[0])

    return (
        re.sub(r"\$\{\{.{0,1000}?\}\}", squeezed, value, flags=re.DOTALL) if isinstance(value, str) else value
    )


def _condition(value: Any) -> Any:
    written = text_of(value)
    if not isinstance(written, str):
        return None
    return _expression(written.strip() if "${{" in written else f"${{{{ {written} }}}}")


def _schedule(value: Any) -> Any:
    if not isinstance(value, str):
        return None
    written = _NAMED_SCHEDULES.get(value, value).lower().replace("?", "*")
    written = re.sub("|".join(_DAYS), lambda day: str(_DAYS.index(day[0])), written)
    return re.sub(r"\b0+(?=\d)", "", written).split()


_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_NAMED_SCHEDULES = {
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@hourly": "0 * * * *",
    "@weekly": "0 0 * * 0",
}

# By a value's key; `key.*` is an item of the list under that key.
_FORMS: dict[Kind, dict[str, Form]] = {
    COMPOSE: {
        **dict.fromkeys(("environment", "labels", "args", "sysctls", "annotations"), _assignments),
        **dict.fromkeys(("interval", "timeout", "start_period", "start_interval"), units.duration),
        **dict.fromkeys(("stop_grace_period", "delay", "window", "monitor"), units.duration),
        **dict.fromkeys(
            ("memory", "mem_limit", "mem_reservation", "memswap_limit", "shm_size"), units.byte_size
        ),
        **dict.fromkeys(
            ("env_file", "dns", "tmpfs", "cap_add", "cap_drop", "profiles", "secrets"), _unordered()
        ),
        **dict.fromkeys(("command", "entrypoint"), _words),
        **dict.fromkeys(("ports", "expose"), _unordered(_port)),
        "ports.*": _port,
        "volumes": lambda value: _unordered(_mount)(value) if isinstance(value, list) else None,
        "volumes.*": _mount,
        "depends_on": _with_defaults(condition="service_started"),
        "networks": _with_defaults(),
        "test": _health_test,
        "cpus": units.quantity,
        "build": lambda value: {"context": value} if isinstance(value, str) else value,
    },
    KUBERNETES: {
        **dict.fromkeys(("cpu", "memory", "storage", "ephemeral-storage", "sizeLimit"), units.quantity),
        **dict.fromkeys(("accessModes", "verbs", "drop", "add"), _unordered()),
        "schedule": _schedule,
    },
    WORKFLOW: {
        **dict.fromkeys(("needs", "runs-on", "types"), _unordered()),
        **dict.fromkeys(
            ("branches", "tags", "paths"), lambda value: [value] if isinstance(value, str) else value
        ),
        "on": _with_defaults(),
        "if": _condition,
        "cron": _schedule,
        "ports.*": _port,
    },
    TRAINING: {"report_to": _unordered()},
}


def reworded(kind: Kind, path: Path, intended: list[Any], data: list[Any], unlike: set[Path]) -> Path | None:
    """The place, at or above `path`, whose value differs from the intended one only in how it is written.

    `unlike` gathers the places found to differ in meaning, so that each is compared once.
    """
    old, new = get(intended, path), get(data, path)
    if all(value is None or value == {} for value in (old, new)):
        return path
    as_text = _expression if kind is WORKFLOW else text_of
    if (
        kind is not TRAINING
        and isinstance(old, str | int | float)
        and as_text(text_of(old)) == as_text(text_of(new))
    ):
        return path
    for depth in range(len(path), 1, -1):
        place = path[:depth]
        form = _FORMS[kind].get(f"{place[-2]}.*" if isinstance(place[-1], int) else place[-1])
        if form and place not in unlike:
            if (meaning := form(get(intended, place))) is not None and meaning == form(get(data, place)):
                return place
            unlike.add(place)
    return None


def other_fixes(kind: Kind, path: Path, intended: list[Any]) -> list[Any]:
    """Values that mean something a little different from the intended one, and mend a fault there as well."""
    key, value = path[-1], get(intended, path)
    if kind is WORKFLOW and isinstance(value, str) and re.fullmatch(r"\d+\.\d*0", value):
        return [f"{value}.x"]
    if (
        kind is TRAINING
        and key in ("bf16", "fp16", "load_in_4bit", "load_in_8bit")
        and value in (False, ABSENT)
    ):
        return [False, ABSENT]
    if kind is not KUBERNETES or not isinstance(value, str | int):
        return []
    if key in ("memory", "storage", "ephemeral-storage") and (
        size := re.fullmatch(r"([\d.]+[MGT])(i?)", str(value))
    ):
        return [size[1] if size[2] else f"{size[1]}i"]
    if key == "restartPolicy":
        return [ABSENT] if value == "Always" else ["Never", "OnFailure"]
    if key == "apiVersion":
        return list(served().get(str(mapping(get(intended, path[:-1])).get("kind")), ()))
    if key == "targetPort" or path[-2:] in (("httpGet", "port"), ("tcpSocket", "port")):
        ports = [
            pair for manifest in manifests(intended) for pair in port_numbers(manifest.containers).items()
        ]
        return [twin for pair in ports if value in pair for twin in pair]
    return []
