"""A script without a model for Compose incidents. It reads the observation, and has a rule for each symptom
that a few lines can mend. It searches for a layout of networks, and copies values between files unevaluated.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

import yaml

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
    rng, banned = Random(0), {*bans, *(pair[::-1] for pair in bans)}
    for _ in range(_RESTARTS):
        layout = {name: set(members) for name, members in pinned.items()}
        for pair in rng.sample(joins, len(joins)):
            fitting = [net for net in layout.values() if not any((a, b) in banned for a in pair for b in net)]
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


def _repair_env_files(text: str, merged: dict[str, dict[str, Any]], files: dict[str, str]) -> None:
    """Set each variable to the text that wins in the stage, for Compose to evaluate."""
    for stage, command in re.findall(r"^- (\w+): (.* up -d)$", text, re.M):
        own, winning = re.findall(r"--env-file (\S+)", command)[-1:] or [".env"], {}
        for file in re.findall(r"-f (\S+)", command) or ["compose.yaml"]:
            for name, service in merged[file].items():
                winning |= {(name, key): value for key, value in service.get("environment", {}).items()}
        requests = re.findall(rf"In {stage}, (\w+) gets (\w+)=(\w+)", text)
        for (name, key), value in winning.items():
            if key in ("PORT", "PASSWORD") or re.search(rf"gets {key}=", text):
                files[own[0]] += f"{name.upper()}_{key}={'${PORT}' if value is None else value}\n"
        files[own[0]] += "".join(f"{key}={value}\n" for _, key, value in requests)


def play(env: Any) -> Iterator[ConfigAction]:
    """The score is 0 until the end, so there is nothing in it to use as an oracle."""
    seen = env.observation
    text, files = seen.task_description, dict(seen.files)
    roots = {name: parse(one, CORE).data[0] for name, one in files.items() if name.startswith("compose.")}
    merged = {name: root["services"] for name, root in roots.items()}
    _repair_env_files(text, merged, files)
    _repair_networks(
        text, roots["compose.yaml"], [one for name, one in merged.items() if name != "compose.yaml"]
    )
    _repair_services(text, merged["compose.yaml"], seen)
    files["compose.yaml"] = "\n".join(writing.to_block(roots["compose.yaml"])) + "\n"
    for name, new in files.items():
        if new != seen.files[name]:
            yield ConfigAction(operation="write", file=name, value=new)
    yield ConfigAction(operation="submit")
