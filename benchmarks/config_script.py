"""A script without a language model for Compose incidents, which reads only the observation.

It has a rule for every part of the generator, and uses the model of Compose as a person would use
`docker compose config`. It writes a new `compose.yaml` around a layout from `config_packing`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any

from benchmarks.config_packing import Group, pack
from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.stack import HEALTHY, load_stacks
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.models import ConfigAction, ConfigObservation
from truegym.envs.config.yaml_text import writing
from truegym.envs.config.yaml_text.dialects import CORE

BASE, OVERRIDE = "compose.yaml", "compose.override.yaml"
Search = Callable[..., list[Group]]


def _split(names: str) -> list[str]:
    return re.split(", | and ", names)


class _Task:
    """What the observation says."""

    def __init__(self, seen: ConfigObservation) -> None:
        self.text, project = seen.task_description, Project.read(CORE, seen.files)
        lines = re.findall(r"^- (\w+): (.* up -d)$", self.text, re.M)
        self.commands = {stage: Command.parse(line) for stage, line in lines}
        self.stacks = load_stacks(project, self.commands)
        self.roots = {name: document.data[0] for name, document in project.documents.items()}
        # Each service's entries in the read-only overlays.
        self.locked = [
            entry
            for name in seen.locked_files
            if name.startswith("compose.")
            for entry in self.roots[name]["services"].items()
        ]
        self.services = self.read_names("The services are (.*), of which")
        self.stores = self.read_names("of which (.*) are stores")
        self.calls = self.read_pairs("calls")
        self.runs = {
            name: _split(stages) for name, stages in re.findall(r"(\w+) only in ([^;.]*)", self.text)
        }
        self.openings = re.findall(r"^   (\w+) on ([\d.]+):(\d+), in (.*)$", self.text, re.M)

    def read_names(self, pattern: str) -> list[str]:
        return _split(re.findall(pattern, self.text)[0])

    def read_pairs(self, verb: str) -> list[tuple[str, str]]:
        rows = re.findall(rf"^   (\w+) {verb} (.*)$", self.text, re.M)
        return [(first, second) for first, others in rows for second in others.split(", ")]

    def list_stores(self, caller: str) -> list[str]:
        return [store for store in self.stores if (caller, store) in self.calls]

    def list_locked_calls(self) -> Iterator[tuple[str, str, str]]:
        """Each caller, target and host name."""
        for caller, service in self.locked:
            for key, address in service.get("environment", {}).items():
                if key.endswith("_ADDR"):
                    yield caller, key.removesuffix("_ADDR").lower(), address.partition(":")[0]

    def list_attachments(self) -> dict[str, list[str]]:
        """The services on the network that each variable names."""
        attached = defaultdict(list)
        for name, service in self.locked:
            for network in service.get("networks", ()):
                attached[_find_first_variable(network)].append(name)
        return attached


def _find_first_variable(text: str) -> str:
    return re.findall(r"\w+", text)[0]


def _lay_out(task: _Task, search: Search) -> dict[str, Group]:
    """As few networks as the search manages."""
    joins = [
        *task.calls,
        *(pair for names in task.list_attachments().values() for pair in combinations(names, 2)),
    ]
    bans = task.read_pairs("with") + [
        (caller, name)
        for caller, target, host in task.list_locked_calls()
        for name, service in task.locked
        if service.get("hostname") == host and name != target
    ]
    online = sorted({*task.read_names(r"reached from (.*)\."), *(opening[0] for opening in task.openings)})
    room = int(re.findall(r"room for (\d+)", task.text)[0])
    pairs = [{tuple(sorted(pair)) for pair in listed} for listed in (joins, bans)]
    count = min(map(int, re.findall(r"at most (\d+) networks", task.text)))
    groups = search(*pairs, online, task.stores, room, count)
    return {f"net{number}": group for number, group in enumerate(groups, 1)}


def _write_service(task: _Task, name: str, layout: dict[str, Group]) -> dict[str, Any]:
    """It runs under a profile of its own, and others call it by an alias that nobody else has."""
    old = task.roots[BASE]["services"].get(name) or {"image": re.findall(r"the image (\S+)\.", task.text)[0]}
    variables = {key: value for key, value in old.get("environment", {}).items() if "_" not in key}
    variables["BIND"] = "0.0.0.0"
    if extends := old.get("extends"):
        variables["MODE"] = task.roots[extends["file"]]["services"][extends["service"]]["environment"]["MODE"]
    for target in (target.upper() for caller, target in task.calls if caller == name):
        variables[f"{target}_ADDR"] = f"{target.lower()}-direct:${{{target}_PORT}}"
    for store in task.stores:
        key = f"{store.upper()}_PASSWORD"
        variables[key] = f"${{{key}}}" if (name, store) in task.calls else ""
    # Whoever a locked file makes wait for this service relies on it to wait for their stores.
    heirs = [heir for heir, service in task.locked if name in service.get("depends_on", ())]
    waits = {store: {"condition": HEALTHY} for one in (name, *heirs) for store in task.list_stores(one)}
    hosts = {f"{name}-direct", *(host for _, target, host in task.list_locked_calls() if target == name)}
    service = {key: old[key] for key in ("image", "volumes") if key in old}
    return service | {
        "profiles": [f"only-{name}"],
        "environment": variables,
        "depends_on": waits,
        "healthcheck": {"test": "probe $${PORT:-8080}"},
        "networks": {key: {"aliases": sorted(hosts)} for key, members in layout.items() if name in members},
    }


def _publish(task: _Task, services: dict[str, Any]) -> dict[str, Any]:
    """A port of all stages goes in the base, with a variable address. Returns the override's services."""
    override: dict[str, Any] = {}
    for name, address, port, stages in task.openings:
        target = f"{port}:${{{name.upper()}_PORT}}"
        if sum((one[0], one[2]) == (name, port) for one in task.openings) > 1:
            services[name]["ports"] = [f"${{{name.upper()}_IP}}:{target}"]
        elif "dev" in _split(stages):
            override[name] = {"ports": [f"{address}:{target}"]}
    return override


def _list_variables(task: _Task, stage: str, layout: dict[str, Group]) -> dict[str, str]:
    """Every variable that the new base reads, with the value that its service has today."""
    running = [name for name in task.services if stage in task.runs.get(name, [stage])]
    variables = {"COMPOSE_PROFILES": ",".join(f"only-{name}" for name in running)}
    for name in task.services:
        service = task.stacks[stage].defined.get(name)
        given = service.environment if service else {}
        variables[f"{name.upper()}_PORT"] = given.get("PORT") or "8080"
        if name in task.stores:
            variables[f"{name.upper()}_PASSWORD"] = given["PASSWORD"]
    for variable, names in task.list_attachments().items():
        variables[variable] = next(key for key, members in layout.items() if set(names) <= set(members))
    return variables | {
        f"{name.upper()}_IP": address for name, address, _, stages in task.openings if stage in _split(stages)
    }


def _hold_values(task: _Task, stage: str, files: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Set the first variable of each value that is not what it must be. The caller writes each at once."""
    command, texts = task.commands[stage], {}
    for file in command.files or (BASE, OVERRIDE):
        for name, service in task.roots[file]["services"].items():
            texts |= {(name, key): text for key, text in service.get("environment", {}).items()}
    kept = task.read_names("keeps the values of (.*) that its")
    wanted = {
        (name, key): task.stacks[stage].defined[name].environment.get(key, "")
        for (name, key), text in texts.items()
        if key in kept and str(text).startswith("${")
    }
    wanted |= {
        (name, key): value
        for name, key, value in re.findall(rf"In {stage}, (\w+) gets (\w+)=(\w+)", task.text)
    }
    # One repair can move the values that fall back on it, so repeat until all are right.
    for _ in wanted:
        variables = command.read_variables(files, Budget())
        if not (
            wrong := [slot for slot, value in wanted.items() if interpolate(texts[slot], variables) != value]
        ):
            return
        # The shortest text has the fewest fallbacks, and others may fall back on it.
        slot = min(wrong, key=lambda one: texts[one].count("$"))
        yield _find_first_variable(texts[slot]), wanted[slot]


def repair(seen: ConfigObservation, search: Search = pack) -> dict[str, str]:
    """The new text of each file that changes."""
    task, files = _Task(seen), dict(seen.files)
    layout = _lay_out(task, search)
    services = {name: _write_service(task, name, layout) for name in task.services}
    networks = {
        key: {"internal": not set(members).isdisjoint(task.stores)} for key, members in layout.items()
    }
    roots = {
        OVERRIDE: {"services": _publish(task, services)},
        BASE: task.roots[BASE] | {"services": services, "networks": networks},
    }
    files |= {name: "\n".join(writing.to_block(root)) + "\n" for name, root in roots.items()}
    for stage, command in task.commands.items():
        own = (".env", *command.env_files)[-1]
        files[own] += "".join(
            f"{key}={value}\n" for key, value in _list_variables(task, stage, layout).items()
        )
        for key, value in _hold_values(task, stage, files):
            files[own] += f"{key}={value}\n"
    return {name: text for name, text in files.items() if text != seen.files[name]}


def play(env: Any) -> Iterator[ConfigAction]:
    """The score is 0 until the end, so there is nothing in it to use as an oracle."""
    for name, text in repair(env.observation).items():
        yield ConfigAction(operation="write", file=name, value=text)
    yield ConfigAction(operation="submit")
