"""A task while it is being composed: sound manifests, and the faults that turn them into the start."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from random import Random
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.incidents.kubernetes.generator.levels import Level
from truegym.envs.config.incidents.kubernetes.generator.manifests import Files, make, match
from truegym.envs.config.incidents.kubernetes.needs import Need

NODES, PLATFORM, BASELINE = "platform/nodes.yaml", "platform/servers.yaml", "platform/baseline.yaml"
NAMESPACES, CONFIG, NETWORK, ACCESS = "namespaces.yaml", "config.yaml", "network.yaml", "access.yaml"
LOCKED = (NODES, PLATFORM, BASELINE)
ADMIN_PORT = "admin"


def load_words(name: str) -> Any:
    return datafiles.load("incidents/kubernetes/generator/words.yaml")[name]


@dataclass(slots=True, eq=False)
class App:
    name: str
    namespace: str
    port: int
    is_worker: bool = False
    # Without `app`: as the task starts, and in the planted solution.
    labels: dict[str, str] = field(default_factory=dict)
    planted_labels: dict[str, str] = field(default_factory=dict)
    planted_nodes: list[str] = field(default_factory=list)
    # Set if the planted solution depends on which account the app runs as.
    planted_account: str | None = None

    @property
    def file(self) -> str:
        return f"apps/{self.name}.yaml"


@dataclass(frozen=True, slots=True)
class Call:
    client: App
    server: App

    @property
    def variable(self) -> str:
        return f"{self.server.name.upper()}_ADDR"


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    apply: Callable[[Files], object]
    # Whether it alone would fail the reference repair, which makes it a near miss.
    is_fatal: bool = True


@dataclass(slots=True)
class Draft:
    rng: Random
    level: Level
    parts: Collection[str]
    namespaces: list[str]
    platform: str
    apps: list[App] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    # Without the team's NetworkPolicies and RBAC objects, which a repair writes anew.
    sound: Files = field(default_factory=Files)
    faults: list[Fault] = field(default_factory=list)
    needs: list[Need] = field(default_factory=list)
    structure: list[str] = field(default_factory=list)

    @property
    def labelled_apps(self) -> list[App]:
        return [app for app in self.apps if not app.is_worker]

    def note(self, part: str, *apps: App) -> None:
        """Record a part, with the places in the call graph that it touches."""
        self.structure.append(" ".join([part, *(str(self.apps.index(app)) for app in apps)]))

    def add_fault(
        self, name: str, apply: Callable[[Files], object], *apps: App, is_fatal: bool = True
    ) -> None:
        self.faults.append(Fault(name, apply, is_fatal))
        self.note(name, *apps)

    def list_parts(self, table: Collection[str]) -> list[str]:
        return [part for part in self.parts if part in table]


def start_draft(rng: Random, level: Level, parts: Collection[str], project: str) -> Draft:
    """Apps in two namespaces, some of which are called by an earlier one, and then the workers."""
    namespaces = [f"{project}-{area}" for area in rng.sample(load_words("areas"), 2)]
    draft = Draft(rng, level, parts, namespaces, rng.choice(load_words("platforms")))
    for file in (*LOCKED, NAMESPACES):
        draft.sound.add(file)
    for index, name in enumerate(rng.sample(load_words("apps"), level.apps)):
        # The first two are apart, so that some call crosses namespaces.
        namespace = namespaces[index] if index < 2 else rng.choice(namespaces)
        app = App(name, namespace, rng.choice([3000, 5000, 8000, 8080, 8443]))
        if 0 < index <= level.calls:
            draft.calls.append(Call(rng.choice(draft.apps), app))
        _deploy(draft, app, project)
    for name in rng.sample(load_words("workers"), level.workers):
        _deploy(draft, App(name, rng.choice(namespaces), port=0, is_worker=True), project)
    for call in draft.calls:
        draft.note("call", call.client, call.server)
    return draft


def _deploy(draft: Draft, app: App, project: str) -> None:
    draft.apps.append(app)
    version = f"{draft.rng.randint(1, 9)}.{draft.rng.randint(0, 9)}"
    container = {"name": "main", "image": f"{project}/{app.name}:{version}"}
    template = {"metadata": {"labels": {"app": app.name}}, "spec": {"containers": [container]}}
    spec = {"replicas": 1, "selector": match(app=app.name), "template": template}
    draft.sound.add(app.file, make("Deployment", app.name, app.namespace, spec=spec))
