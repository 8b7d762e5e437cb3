"""A project while it is being composed: its files as values, its causes, and what its owner needs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from random import Random
from typing import Any, NamedTuple, Self, TypeVar

from truegym.envs.config.incidents.compose.generator.levels import Level
from truegym.envs.config.incidents.compose.generator.topology import Topology
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.needs import Opening, Pair, Request
from truegym.envs.config.yaml_text.editing import copy_with
from truegym.envs.config.yaml_text.paths import ABSENT, get

BASE, OVERRIDE, SERVER, COMMON = "compose.yaml", "compose.override.yaml", "compose.server.yaml", "common.yaml"
# Keys of a service that `rendering` turns into something else, so that no two causes edit one place.
ALIASES, IS_MISSING, REPLACES = "(aliases)", "(is missing)", "(replaces)"

ItemT = TypeVar("ItemT")
Files = dict[str, Any]


class NoRoom(Exception):
    """The other parts have taken every place where this one could go."""


class Edit(NamedTuple):
    # It starts with the file's name.
    path: tuple[str, ...]
    value: Any = ABSENT


def edit(file: str, service: str, *keys: str, to: Any = ABSENT) -> Edit:
    return Edit((file, "services", service, *keys), to)


def apply_edits(files: Files, edits: Iterable[Edit]) -> Files:
    for path, value in edits:
        if value is not ABSENT or get(files, path) is not ABSENT:
            files = copy_with(files, path, value)
    return files


@dataclass(frozen=True, slots=True)
class Cause:
    """Something that is wrong in the draft, with the ways to repair it."""

    name: str
    repair: Sequence[Edit]
    other_repairs: Mapping[str, Sequence[Edit]] = field(default_factory=dict)
    # What looks like a repair, and breaks or leaves something.
    temptations: Mapping[str, Sequence[Edit]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Slot:
    """A variable in one service's environment, with the project's variable that is meant to set it."""

    service: str
    key: str
    variable: str
    default: str

    def __str__(self) -> str:
        return f"${{{self.variable}:-{self.default}}}"


@dataclass(frozen=True, slots=True)
class Drift:
    """A cause that is repaired in the env files. How can be worked out only once the other parts are in."""

    name: str
    slot: Slot
    # Without one, those who use the slot's variable must be given the slot's value.
    request: Request | None = None


@dataclass(slots=True)
class Draft:
    rng: Random
    level: Level
    project: str
    owner: str
    # Each stage comes after those whose env files it reads, and its own is its last.
    commands: dict[str, Command]
    # The first is kept for the part that adds a service, and the second is the front door.
    apps: list[str]
    stores: list[str]
    topology: Topology
    files: Files = field(default_factory=dict)
    # A slot may fall back on the variables of earlier ones.
    slots: dict[Pair, Slot] = field(default_factory=dict)
    # The stages of the services that don't run in all.
    runs: dict[str, list[str]] = field(default_factory=dict)
    openings: list[Opening] = field(default_factory=list)
    additions: dict[str, str] = field(default_factory=dict)
    # The services that must run everywhere, since a cause shows only where they do.
    witnesses: set[str] = field(default_factory=set)
    _claims: set[tuple[str, object]] = field(default_factory=set)

    def copy(self) -> Self:
        """For a part that may fail halfway. Edits never change a file in place, so a shallow copy will do."""
        values = ((one.name, getattr(self, one.name)) for one in fields(self))
        copies: dict[str, Any] = {k: v.copy() for k, v in values if isinstance(v, dict | list | set)}
        return replace(self, **copies)

    def write(self, *edits: Edit) -> None:
        self.files = apply_edits(self.files, edits)

    def claim(self, purpose: str, options: Iterable[ItemT]) -> ItemT:
        """One of the options that no other part has taken for the same purpose."""
        chosen = self.choose(option for option in options if (purpose, option) not in self._claims)
        self._claims.add((purpose, chosen))
        return chosen

    def choose(self, options: Iterable[ItemT]) -> ItemT:
        if not (listed := list(options)):
            raise NoRoom
        return self.rng.choice(listed)

    def claim_call(self, purpose: str, targets: Iterable[str]) -> Pair:
        """A call that is made in every stage, to a service that is then taken for that purpose."""
        steady = set(self.list_steady_apps())
        called = {target for caller, target in self.topology.calls if caller in steady}
        target = self.claim(purpose, (one for one in targets if one not in self.runs and one in called))
        caller = self.choose(self.list_callers(target))
        self.witnesses |= {caller, target}
        return caller, target

    def list_callers(self, target: str) -> list[str]:
        """Those that exist from the start, and run everywhere."""
        steady = self.list_steady_apps()
        return [caller for caller, called in self.topology.calls if called == target and caller in steady]

    def list_steady_apps(self) -> list[str]:
        return [app for app in self.apps[1:] if app not in self.runs]

    def list_stores(self, caller: str) -> list[str]:
        return [target for one, target in self.topology.calls if one == caller and target in self.stores]

    def list_overlays(self) -> list[str]:
        """The locked files that stages merge over the base."""
        names = dict.fromkeys(name for command in self.commands.values() for name in command.files)
        return [name for name in names if name not in (BASE, OVERRIDE)]

    def list_stages(self, file: str) -> list[str]:
        return [
            stage for stage, command in self.commands.items() if file in (*command.files, *command.env_files)
        ]

    def get_env_file(self, stage: str) -> str:
        return self.commands[stage].env_files[-1]

    def get_port(self, service: str) -> str:
        """How others refer to the port that it listens on."""
        return str(self.slots.get((service, "PORT"), "8080"))
