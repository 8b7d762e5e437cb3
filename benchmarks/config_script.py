"""A script without a language model for Compose incidents, which reads only the observation.

It searches for a layout of networks, evaluates variables, and has a rule for each cause that a line or two
mends.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

import yaml

from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.models import ConfigAction, ConfigObservation
from truegym.envs.config.yaml_text import writing
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.document import parse

Pairs = list[tuple[str, str]]
_RESTARTS = 2000


def _read_pairs(text: str, verb: str) -> Pairs:
    rows = re.findall(rf"^   (\w+) {verb} (.*)$", text, re.M)
    return [(first, second) for first, others in rows for second in others.split(", ")]


def _read_names(text: str, pattern: str) -> list[str]:
    return re.split(", | and ", re.findall(pattern, text)[0])


def _search_layout(joins: Pairs, bans: Pairs, pinned: dict[str, set[str]]) -> dict[str, set[str]]:
    """First fit, from many random orders."""
    rng, bans = Random(0), [*bans, *((other, one) for one, other in bans)]
    banned = {pair: {other for one, other in bans if one in pair} for pair in joins}
    for _ in range(_RESTARTS):
        layout = {name: set(members) for name, members in pinned.items()}
        for pair in rng.sample(joins, len(joins)):
            fitting = [net for net in layout.values() if net.isdisjoint(banned[pair])]
            if not fitting:
                break
            max(fitting, key=lambda net: (len(net.intersection(pair)), len(net))).update(pair)
        else:
            break
    return layout


def _repair_networks(text: str, base: dict[str, Any], overlays: list[dict[str, Any]]) -> None:
    pinned: dict[str, set[str]] = {name: set() for name in base["networks"]}
    for name, service in (item for overlay in overlays for item in overlay.items()):
        for network in service.get("networks", ()):
            pinned[network].add(name)
    joins = _read_pairs(text, "calls") + [(one, "") for one in _read_names(text, r"reached from (.*)\.")]
    bans = _read_pairs(text, "with") + [(one, "") for one in _read_names(text, "of which (.*) are stores")]
    layout = _search_layout(joins, bans, pinned)
    base["networks"] = {name: {"internal": "" not in members} for name, members in layout.items()}
    hosts = set(re.findall(r"'(\w+-\w+):", str([base, overlays])))
    for name, service in base["services"].items():
        aliases = {"aliases": sorted(host for host in hosts if host.startswith(f"{name}-"))}
        service["networks"] = {key: aliases for key, members in layout.items() if name in members}


def _repair_services(text: str, services: dict[str, Any], seen: ConfigObservation) -> None:
    calls, stores = _read_pairs(text, "calls"), _read_names(text, "of which (.*) are stores")
    ports = {name: one.get("environment", {}).get("PORT", "8080") for name, one in services.items()}
    for name, service in services.items():
        variables = service.setdefault("environment", {})
        variables["BIND"] = "0.0.0.0"
        variables |= {f"{store.upper()}_PASSWORD": "" for store in stores if (name, store) not in calls}
        for target in (target for caller, target in calls if caller == name and target in ports):
            key = f"{target.upper()}_ADDR"
            host = target if variables[key].startswith("$") else variables[key].partition(":")[0]
            variables[key] = f"{host}:{ports[target]}"
        if name in stores:
            service["healthcheck"] = {"test": "probe $${PORT:-8080}"}
        if service.pop("extends", None):
            variables["MODE"] = yaml.safe_load(seen.files["common.yaml"])["services"][f"{name}-base"][
                "environment"
            ]["MODE"]


def _repair_env_files(
    text: str, merged: dict[str, dict[str, Any]], seen: ConfigObservation, files: dict[str, str]
) -> None:
    """In each stage's own file, pin every variable to the value that its service gets today."""
    for stage, line in re.findall(r"^- (\w+): (.* up -d)$", text, re.M):
        command, values = Command.parse(line), {}
        variables = command.read_variables(seen.files, Budget())
        for file in command.files or ["compose.yaml"]:
            for name, service in merged[file].items():
                for key, value in service.get("environment", {}).items():
                    if key in ("PORT", "PASSWORD") or f"gets {key}=" in text:
                        variable = key if str(value).startswith(f"${{{key}:") else f"{name.upper()}_{key}"
                        values[variable] = (
                            interpolate("${PORT}" if value is None else value, variables) or "8080"
                        )
        values |= dict(re.findall(rf"In {stage}, \w+ gets (\w+)=(\w+)", text))
        files[(".env", *command.env_files)[-1]] += "".join(
            f"{key}={value}\n" for key, value in values.items()
        )


def play(env: Any) -> Iterator[ConfigAction]:
    """The score is 0 until the end, so there is nothing in it to use as an oracle."""
    seen = env.observation
    text, files = seen.task_description, dict(seen.files)
    roots = {name: parse(one, CORE).data[0] for name, one in files.items() if name.startswith("compose.")}
    merged = {name: root["services"] for name, root in roots.items()}
    _repair_env_files(text, merged, seen, files)
    _repair_networks(
        text, roots["compose.yaml"], [one for name, one in merged.items() if name != "compose.yaml"]
    )
    _repair_services(text, merged["compose.yaml"], seen)
    files["compose.yaml"] = "\n".join(writing.to_block(roots["compose.yaml"])) + "\n"
    for name, new in files.items():
        if new != seen.files[name]:
            yield ConfigAction(operation="write", file=name, value=new)
    yield ConfigAction(operation="submit")
