"""Compare the model of Compose with `docker-compose config`, on every deployment of 200 projects.

A quarter are tasks as they start, a quarter are repaired, and half have random additions in the forms that
an agent might write: tags, short and long syntax, variables and env-file quoting.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

from benchmarks.config_tools import run_in_folder
from benchmarks.harness import Figure
from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.compose.generator.generate import generate
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.stack import is_true, load_stacks
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.project import Project

PROJECTS = 200
_LEVELS = (5, 8, 5, 6, 12)
_PLAIN_KEYS = ("image", "hostname", "container_name")
# What the model says where it declines to judge. The episode then hands the project back.
_DECLINES = re.compile("does not cover|ignores a tag")
# APP and NET stand for a service and a network of the project.
_SETTINGS = """\
environment: [PORT=1, X_ONE, "X_TWO=a=b"]
environment: {PORT: , X_ONE: 5, X_TWO: true, BIND: ""}
environment: !override {A: "${X_ONE:+set}${X_TWO+known}", B: "$$X_ONE $X_ONE ${X_NONE-${X_ONE:-d}}"}
environment: !reset {}
environment: {PORT: !reset null}
env_file: [prod.env, .env]
env_file: !override staging.env
env_file: [{path: none.env, required: false}, {path: ./prod.env}]
networks: [NET, default]
networks: !override [NET]
networks: !reset []
networks: {NET: {aliases: [one, two]}}
networks: {NET: !reset null}
networks: {NET: }
ports: []
ports: !reset []
ports: !override ["127.0.0.1:81:80", "82:80/udp", 83, "84-85:94-95", "[::1]:86:80"]
ports: [{target: 8080, published: "443"}, {target: 80, published: 87, host_ip: 127.0.0.1}]
depends_on: [APP]
depends_on: !override {APP: {condition: service_healthy}}
depends_on: {APP: {condition: service_started, required: false}}
depends_on: !reset null
links: ["APP:other"]
profiles: [debug]
profiles: !reset []
profiles: !override [tools, ops]
healthcheck: {test: "probe $$PORT", interval: 5s}
healthcheck: {test: [CMD-SHELL, "probe ${X_ONE:-1}"]}
volumes: ["./here:/data", "./logs:/logs"]
extends: {file: shared/base.yaml, service: child}
container_name: the-one""".splitlines()
_MISTAKES = """\
environment: {A: "${X_ONE:?needed}"}
environment: {A: "${X_ONE"}
env_file: none.env
networks: [nowhere]
ports: ["localhost:80:80"]
healthcheck: {test: [probe]}
volumes: ["lost:/lost"]
image: !reset null
imgae: x""".splitlines()
_VARIABLES = (
    *(
        "X_ONE=1",
        "X_ONE=",
        "export X_TWO = two # note",
        "X_TWO='${X_ONE} # kept'",
        'X_TWO="a\\n${X_ONE:-b}\\$c"',
    ),
    *("X_ONE=${X_ONE}more", "X_TWO", "X_TWO: yaml", "COMPOSE_PROFILES=debug, tools", "COMPOSE_PROFILES=*"),
    *("# X_ONE=3", "COMPOSE_FILE=compose.yaml:compose.server.yaml"),
)
_BAD_VARIABLES = ("X ONE=1", 'X_ONE="open')
_SHARED = {
    "shared/base.yaml": """\
x-common: &common {restart: always, environment: {A: "1", PORT: "${X_ONE:-2}"}}
services:
  parent: {<<: *common, env_file: base.env, networks: [default], ports: ["70:70"]}
  child: {extends: parent, environment: [B=3]}
""",
    "shared/base.env": "A=file\nC=${A}${X_TWO}\n",
}


def make_project(number: int) -> tuple[Project, list[Command]]:
    incident = generate(TaskId("config", "train", _LEVELS[number % len(_LEVELS)], number, "compose"))
    project = incident.project.apply(incident.repair or {}) if number % 2 else incident.project
    commands = [Command.parse(line) for line in re.findall(r"^- \w+: (.* up -d)$", incident.briefing, re.M)]
    return _add_at_random(project, Random(number)) if number % 4 > 1 else project, commands


def _add_at_random(project: Project, rng: Random) -> Project:
    base, texts = project.documents["compose.yaml"].data[0], {**project.texts, **_SHARED}
    for setting in [*rng.sample(_SETTINGS, 7), *rng.sample(_MISTAKES, rng.random() < 0.2)]:
        name = rng.choice([name for name in texts if name.startswith("compose.")])
        service, other = rng.sample(list(base["services"]), 2)
        setting = setting.replace("APP", other).replace("NET", rng.choice(list(base["networks"])))
        texts[name] += f"---\nservices:\n  {service}:\n    {setting}\n"
    for line in [*rng.sample(_VARIABLES, 4), *rng.sample(_BAD_VARIABLES, rng.random() < 0.05)]:
        texts[rng.choice([name for name in texts if name.endswith(".env")])] += line + "\n"
    return project.apply(texts)


def ask_model(project: Project, command: Command) -> dict[str, Any] | str:
    """What runs, or why the project is refused."""
    try:
        stack = load_stacks(project, {"it": command})["it"]
    except Rejected as rejection:
        return str(rejection)
    summary: dict[str, Any] = {
        f"network {k}": is_true(one.get("internal")) for k, one in stack.networks.items()
    }
    for name, service in stack.services.items():
        test = service.settings.get("healthcheck", {}).get("test")
        summary[name] = {
            "environment": service.environment,
            "networks": {key: sorted(aliases) for key, aliases in service.networks.items()},
            "ports": sorted(map(tuple, service.ports)),
            "waits": service.waits,
            "test": ["CMD-SHELL", test] if isinstance(test, str) else test,
            "mounts": len(service.settings.get("volumes", ())),
            **{key: service.settings.get(key) for key in _PLAIN_KEYS},
        }
    return summary


def ask_compose(project: Project, command: Command) -> dict[str, Any] | str:
    line = ["docker-compose", "-p", "check", *command.list_flags(), "config", "--format", "json"]
    done = run_in_folder(line, "", project.texts, command.shell)
    if done.returncode:
        return done.stderr.decode()
    config = json.loads(done.stdout.decode().replace("$$", "$"))
    summary = {f"network {k}": one.get("internal", False) for k, one in config.get("networks", {}).items()}
    for name, service in config["services"].items():
        ports = {
            (one.get("host_ip", "0.0.0.0"), one.get("published", ""), one["target"], one["protocol"])
            for one in service.get("ports", ())
        }
        waits = service.get("depends_on", {})
        summary[name] = {
            "environment": {k: v for k, v in service.get("environment", {}).items() if v is not None},
            "networks": {k: sorted((one or {}).get("aliases", ())) for k, one in service["networks"].items()},
            "ports": sorted(ports),
            "waits": {other: one["condition"] for other, one in waits.items() if other in config["services"]},
            "test": service.get("healthcheck", {}).get("test"),
            "mounts": len(service.get("volumes", ())),
            **{key: service.get(key) for key in _PLAIN_KEYS},
        }
    return summary


def compare(project: Project, command: Command) -> str:
    """`same`, `both refuse`, `declined`, or the disagreement."""
    ours, theirs = ask_model(project, command), ask_compose(project, command)
    if isinstance(ours, str) and isinstance(theirs, str):
        return "both refuse"
    if isinstance(ours, str):
        return "declined" if _DECLINES.search(ours) else f"only the model refuses: {ours}"
    if isinstance(theirs, str):
        return f"only Compose refuses: {theirs}"
    differing = (key for key in ours | theirs if ours.get(key) != theirs.get(key))
    return next((f"{key}: {ours.get(key)} against {theirs.get(key)}" for key in differing), "same")


def measure() -> Iterator[Figure]:
    verdicts: Counter[str] = Counter()
    for number in range(PROJECTS):
        project, commands = make_project(number)
        for command in commands:
            verdict = compare(project, command)
            if verdict not in ("same", "both refuse", "declined"):
                print(f"    project {number}, {command}: {verdict}", flush=True)
                verdict = "differ"
            verdicts[verdict] += 1
    detail = ", ".join(f"{verdict} {count}" for verdict, count in verdicts.most_common())
    name = f"disagreements with docker-compose, in {verdicts.total()} deployments of {PROJECTS} projects"
    yield Figure(name, verdicts["differ"], detail, at_most=0)
