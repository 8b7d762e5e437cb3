"""The environments by name. One loads only when it is asked for."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING, Any

from truegym.core.errors import BadInput

if TYPE_CHECKING:
    from truegym.envs.spec import EnvSpec

ENTRY_POINT_GROUP = "truegym.envs"

_BUILT_IN = {
    "config": "truegym.envs.config.spec:SPEC",
    "rust": "truegym.envs.rust.spec:SPEC",
    "skills": "truegym.envs.skills.spec:SPEC",
    "algebra": "truegym.envs.algebra.spec:SPEC",
    "gui": "truegym.envs.gui.spec:SPEC",
    "crates": "truegym.envs.crates.spec:SPEC",
}


@cache
def _find_entry_points() -> dict[str, EntryPoint]:
    sources = {name: EntryPoint(name, value, ENTRY_POINT_GROUP) for name, value in _BUILT_IN.items()}
    for point in entry_points(group=ENTRY_POINT_GROUP):
        sources.setdefault(point.name, point)
    return sources


def list_built_in() -> list[str]:
    """truegym's own environments."""
    return list(_BUILT_IN)


def list_names() -> list[str]:
    """Ours, then those that other packages registered."""
    return list(_find_entry_points())


def check_name(name: str) -> str:
    """`name`, if an environment has it."""
    if name not in _find_entry_points():
        raise BadInput(f"there is no environment {name!r:.60}; choose from {', '.join(list_names())}")
    return name


def load(name: str) -> "EnvSpec[Any]":
    """The environment's spec."""
    spec: EnvSpec[Any] = _find_entry_points()[check_name(name)].load()
    return spec
