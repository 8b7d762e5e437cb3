"""Draw a project that works but for its networks: stages, services and the calls between them."""

from collections.abc import Iterator
from random import Random
from typing import Any

from truegym.core.tasks.ids import Split
from truegym.envs.config import datafiles
from truegym.envs.config.incidents.compose.generator.draft import (
    BASE,
    OVERRIDE,
    SERVER,
    Cause,
    Draft,
    Edit,
    Slot,
    edit,
)
from truegym.envs.config.incidents.compose.generator.levels import Level
from truegym.envs.config.incidents.compose.generator.search import Layout
from truegym.envs.config.incidents.compose.generator.topology import INTERNET, draw_topology
from truegym.envs.config.incidents.compose.generator.values import draw_value
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.model.ports import ANY_ADDRESS
from truegym.envs.config.incidents.compose.model.stack import HEALTHY
from truegym.envs.config.incidents.compose.needs import Opening
from truegym.envs.config.incidents.compose.programs import name_variable

LOOPBACK = "127.0.0.1"
REGIONS = ("eu-1", "eu-2", "us-1", "us-2", "ap-1", "ap-2")
_TOOLS = ("exporter", "auditor", "backup", "reporter", "janitor", "importer")
_FRONTS = ("web", "gateway", "portal", "proxy")
_APPS = (
    *("api", "auth", "cart", "billing", "search", "worker", "mailer", "media", "pricing", "feed"),
    *("admin", "notify", "geo", "stock", "rating", "render", "ingest", "policy", "tax", "quota"),
)
_STORES = ("db", "cache", "queue", "index", "blobs", "events", "sessions", "ledger")
_NETWORKS = ("amber", "blue", "coral", "green", "grey", "ivory", "olive", "plum", "red", "teal", "violet")
# Each further stage, with the stage whose files it starts from and the one whose env files it also reads.
_STAGES = {
    "ci": ("dev", "dev"),
    "canary": ("prod", "prod"),
    "eu": ("prod", "prod"),
    "demo": ("staging", "prod"),
    "preview": ("staging", "staging"),
    "sandbox": ("staging", None),
    "standby": ("prod", "staging"),
}


def draw_skeleton(rng: Random, split: Split, level: Level) -> Draft:
    vocabulary = datafiles.load("tasks/builtin/vocabulary.yaml")
    apps = [rng.choice(_TOOLS), rng.choice(_FRONTS), *rng.sample(_APPS, level.apps - 2)]
    stores = rng.sample(_STORES, level.stores)
    draft = Draft(
        rng,
        level,
        rng.choice(vocabulary["projects"][split]),
        rng.choice(vocabulary["owners"]),
        _draw_commands(rng, level.stages),
        apps,
        stores,
        draw_topology(rng, level, apps, stores),
        rng.sample(_NETWORKS, level.networks),
    )
    draft.witnesses |= {apps[1], *draft.topology.breach}
    for name in [*stores, *(app for app in apps[2:] if rng.random() < 0.6)]:
        for key in ("PORT", "PASSWORD")[: 1 + (name in stores)]:
            draft.slots[name, key] = Slot(name, key, name_variable(name, key), draw_value(draft, key))
    services = {name: _draw_service(draft, name) for name in [*apps[1:], apps[0], *stores]}
    draft.files = {BASE: {"services": services}, OVERRIDE: {"services": {}}}
    draft.files |= {name: {"services": {}} for name in draft.list_overlays()}
    draft.files |= {draft.get_env_file(stage): {} for stage in draft.commands}
    draft.write(*_list_layout_edits(draft, draft.topology.start), *_draw_stage_settings(draft))
    draft.write(Edit((BASE, "volumes"), dict.fromkeys(stores)))
    return draft


def _draw_commands(rng: Random, count: int) -> dict[str, Command]:
    commands = {
        "dev": Command((BASE, OVERRIDE), (".env",)),
        "staging": Command((BASE, SERVER, "compose.staging.yaml"), (".env", "staging.env")),
        "prod": Command((BASE, SERVER, "compose.prod.yaml"), ("prod.env",)),
    }
    for stage in rng.sample(list(_STAGES), count - len(commands)):
        like, heir_of = _STAGES[stage]
        own = (f"compose.{stage}.yaml",) if rng.random() < 0.6 else ()
        inherited = commands[heir_of].env_files if heir_of else ()
        commands[stage] = Command((*commands[like].files, *own), (*inherited, f"{stage}.env"))
    return commands


def _draw_service(draft: Draft, name: str) -> dict[str, Any]:
    rng, slots = draft.rng, draft.slots
    environment = {slot.key: str(slot) for slot in slots.values() if slot.service == name}
    service: dict[str, Any] = {"image": f"{draft.owner}/{name}:{rng.randint(1, 9)}.{rng.randint(0, 9)}"}
    for caller, target in draft.topology.calls:
        if caller == name:
            environment[name_variable(target, "ADDR")] = f"{target}:{draft.get_port(target)}"
            if target in draft.stores:
                environment[name_variable(target, "PASSWORD")] = str(slots[target, "PASSWORD"])
                service.setdefault("depends_on", {})[target] = {"condition": HEALTHY}
    if name in draft.stores:
        service["volumes"] = [f"{name}:/data"]
        service["healthcheck"] = {"test": ["CMD", "probe", draft.get_port(name)]}
    return service | ({"environment": environment} if environment else {})


def _draw_stage_settings(draft: Draft) -> Iterator[Edit]:
    rng, front = draft.rng, draft.apps[1]
    for file, address, port in ((OVERRIDE, LOOPBACK, "8000"), (SERVER, ANY_ADDRESS, "443")):
        written = f"{address}:{port}:8080".removeprefix(f"{ANY_ADDRESS}:")
        yield edit(file, front, "ports", to=[written])
        draft.openings.append(Opening(front, address, port, tuple(draft.list_stages(file))))
    for file in draft.list_overlays():
        yield edit(file, front, "environment", "REGION", to=rng.choice(REGIONS))
    pinned: dict[str, list[str]] = {}
    for name, at in draft.topology.pins:
        pinned.setdefault(name, []).append(draft.networks[at])
    for name, networks in pinned.items():
        yield edit(rng.choice(draft.list_overlays()), name, "networks", to=networks)
    env_files = [draft.get_env_file(stage) for stage in draft.commands]
    for slot in draft.slots.values():
        if slot.key == "PASSWORD":
            yield Edit(("prod.env", slot.variable), draw_value(draft, slot.key))
        if rng.random() < 0.5:
            yield Edit((rng.choice(env_files), slot.variable), draw_value(draft, slot.key))
    yield from (
        Edit((file, "DEPLOYMENT"), stage) for stage, file in zip(draft.commands, env_files, strict=True)
    )


def _list_layout_edits(draft: Draft, layout: Layout) -> list[Edit]:
    named = dict(sorted(zip(draft.networks, layout, strict=True)))
    declared = {name: None if INTERNET in members else {"internal": True} for name, members in named.items()}
    return [
        Edit((BASE, "networks"), declared),
        *(
            edit(
                BASE, service, "networks", to=[name for name, members in named.items() if service in members]
            )
            for service in (*draft.apps, *draft.stores)
        ),
    ]


def make_layout_cause(draft: Draft) -> Cause:
    topology = draft.topology
    repair = _list_layout_edits(draft, topology.solution)
    declared, joins = repair[0].value, [*topology.calls, *((app, INTERNET) for app in topology.online)]
    # A member that talks to nobody on a network may as well leave it.
    lean = [
        {name for join in joins if network.issuperset(join) for name in join} for network in topology.solution
    ]
    return Cause(
        "layout",
        repair,
        {"only the members that a network needs": [*_list_layout_edits(draft, lean), repair[0]]},
        {"no network is internal": [*repair, Edit((BASE, "networks"), dict.fromkeys(declared))]},
    )
