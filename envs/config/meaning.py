"""When two ways of writing a setting mean the same."""

import re
from collections.abc import Callable
from typing import Any

from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import items
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, WORKFLOW, Kind
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, walk

Form = Callable[[Any], Any]
"""A value's meaning, for comparing; None where it has none."""
_WORD = re.compile(r"[^\W_]+")


def text_of(value: Any) -> Any:
    """A scalar as the text that a tool would turn it into."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def words(value: Any) -> set[str]:
    """The words of all the scalars in `value`: what must turn up again if nothing is to be lost."""
    scalars = (text_of(part) for _, part in walk([value]))
    return {word.lower() for text in scalars if isinstance(text, str) for word in _WORD.findall(text)}


def words_and_keys(value: Any) -> set[str]:
    return words([value, [path[-1] for path, _ in walk(value) if isinstance(path[-1], str)]])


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
        if value is ABSENT or value is None:
            return {}
        if isinstance(value, list | str):
            value = dict.fromkeys(map(str, [value] if isinstance(value, str) else value))
        if not isinstance(value, dict):
            return None
        return {
            name: defaults | given if isinstance(given, dict) else given or defaults
            for name, given in value.items()
        }

    return meaning


def _arguments(value: Any) -> Any:
    if not isinstance(value, str):
        return [text_of(item) for item in value] if isinstance(value, list) else None
    return units.arguments(value)


def _health_test(value: Any) -> Any:
    test = ["CMD-SHELL", value] if isinstance(value, str) else items(value)
    if test[:1] == ["CMD"] and not re.search(r"[$|&;<>*`]", str(test)):
        return _arguments(test[1:])
    if len(test) == 2 and test[0] == "CMD-SHELL":
        return ("shell", test[1]) if re.search(r"[$|&;<>*`]", str(test[1])) else _arguments(test[1])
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
    return units.cron_fields(_NAMED_SCHEDULES.get(value, value)) if isinstance(value, str) else None


def _interpolated(value: Any) -> Any:
    return re.sub(r"(?<!\$)\$([A-Za-z_]\w*)", r"${\1}", value) if isinstance(value, str) else value


def _variables(value: Any) -> Any:
    """A container's variables, whose order matters only where one is made from another."""
    return None if "$(" in str(value) else _unordered()(value)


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
        **dict.fromkeys(("command", "entrypoint"), _arguments),
        **dict.fromkeys(("ports", "expose"), _unordered(_port)),
        "ports.*": _port,
        "volumes": lambda value: (_unordered(_mount) if items(value) else _with_defaults(driver="local"))(
            value
        ),
        "volumes.*": _mount,
        "depends_on": _with_defaults(condition="service_started", required=True, restart=False),
        "networks": _with_defaults(driver="bridge"),
        "test": _health_test,
        "cpus": units.quantity,
        "build": lambda value: {"context": value} if isinstance(value, str) else value,
    },
    KUBERNETES: {
        **dict.fromkeys(("cpu", "memory", "storage", "ephemeral-storage", "sizeLimit"), units.quantity),
        **dict.fromkeys(("accessModes", "verbs", "drop", "add"), _unordered()),
        **dict.fromkeys(("ports", "volumes", "volumeMounts", "tolerations"), _unordered()),
        "env": _variables,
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
    as_text = _expression if kind is WORKFLOW else _interpolated if kind is COMPOSE else text_of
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
