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
    Draft,
    Edit,
    Slot,
    edit,
)
from truegym.envs.config.incidents.compose.generator.levels import Level
from truegym.envs.config.incidents.compose.generator.networks import list_layout_edits
from truegym.envs.config.incidents.compose.generator.topology import draw_topology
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
    *("orders", "fraud", "upload", "chat", "invoice"),
)
_STORES = ("db", "cache", "queue", "index", "blobs", "events", "sessions", "ledger")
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
    apps = [rng.choice(_TOOLS), rng.choice(_FRONTS), *rng.sample(_APPS, level.services - level.stores - 2)]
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
    )
    draft.witnesses.add(apps[1])
    for name in [*stores, *rng.sample(apps[2:], level.movable)]:
        for key in ("PORT", "PASSWORD")[: 1 + (name in stores)]:
            draft.slots[name, key] = Slot(name, key, name_variable(name, key), draw_value(draft, key))
    services = {name: _draw_service(draft, name) for name in [*apps[1:], apps[0], *stores]}
    draft.files = {BASE: {"services": services}, OVERRIDE: {"services": {}}}
    draft.files |= {name: {"services": {}} for name in draft.list_overlays()}
    draft.files |= {draft.get_env_file(stage): {} for stage in draft.commands}
    draft.write(*list_layout_edits(draft, draft.topology.start), *_draw_stage_settings(draft))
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
        if caller == name and (target, "PORT") in slots:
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
    env_files = [draft.get_env_file(stage) for stage in draft.commands]
    for slot in draft.slots.values():
        if slot.key == "PASSWORD":
            yield Edit(("prod.env", slot.variable), draw_value(draft, slot.key))
        if rng.random() < 0.5:
            yield Edit((rng.choice(env_files), slot.variable), draw_value(draft, slot.key))
    yield from (
        Edit((file, "DEPLOYMENT"), stage) for stage, file in zip(draft.commands, env_files, strict=True)
    )
