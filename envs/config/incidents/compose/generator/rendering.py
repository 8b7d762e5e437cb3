"""Write a draft's files as text."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from truegym.envs.config.incidents.compose.generator.draft import ALIASES, IS_MISSING, REPLACES, Files
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.project import is_yaml
from truegym.envs.config.yaml_text import writing

PROFILES = "COMPOSE_PROFILES"
_KEY_ORDER = (
    "image",
    "extends",
    "container_name",
    "hostname",
    "profiles",
    "restart",
    "env_file",
    "environment",
)
# Mappings this deep go on one line.
_FLOW_DEPTH = 4

_write_scalar = lru_cache(maxsize=4096, typed=True)(writing.to_scalar)


def render(files: Files, commands: Mapping[str, Command], known: Files | None = None) -> dict[str, str]:
    """The text of each file, but for YAML files that are the very ones in `known`."""
    texts = {}
    for name, content in files.items():
        if not is_yaml(name):
            texts[name] = _write_variables(content, _find_inherited_profiles(name, files, commands))
        elif known is None or content is not known.get(name):
            texts[name] = "".join(_write_mapping(_finish_file(content), 0))
    return texts


def _find_inherited_profiles(name: str, files: Files, commands: Mapping[str, Command]) -> Mapping[str, bool]:
    earlier = next((one.env_files[-2:-1] for one in commands.values() if one.env_files[-1] == name), ())
    inherited: Mapping[str, bool] = files[earlier[0]].get(PROFILES, {}) if earlier else {}
    return inherited


def _write_variables(content: Mapping[str, Any], inherited: Mapping[str, bool]) -> str:
    """A draft holds the profiles that are on in each stage. A file lists them where it must."""
    lines = [f"{name}={value}\n" for name, value in content.items() if name != PROFILES]
    if (profiles := content.get(PROFILES, {})) != inherited:
        lines.insert(0, f"{PROFILES}={','.join(sorted(profiles))}\n")
    return "".join(lines)


def _finish_file(root: Mapping[str, Any]) -> dict[str, Any]:
    services = {name: _finish_service(one) for name, one in root["services"].items() if IS_MISSING not in one}
    return {**root, "services": services}


def _finish_service(service: Mapping[str, Any]) -> dict[str, Any]:
    finished = {key: service[key] for key in _KEY_ORDER if key in service} | dict(service)
    if aliases := finished.pop(ALIASES, None):
        finished["networks"] = {network: {"aliases": list(aliases)} for network in service["networks"]}
    return finished


def _write_mapping(mapping: Mapping[str, Any], depth: int) -> Iterator[str]:
    for key, value in mapping.items():
        if key == REPLACES:
            continue
        head = f"{'  ' * depth}{key}:{' !override' * (key in mapping.get(REPLACES, ()))}"
        if isinstance(value, dict) and value and depth + 1 < _FLOW_DEPTH:
            yield f"{head}\n"
            yield from _write_mapping(value, depth + 1)
        else:
            yield f"{head}\n" if value is None else f"{head} {_write_inline(value, False)}\n"


def _write_inline(value: Any, in_flow: bool) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_write_inline(item, True)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(_write_inline(item, True) for item in value) + "]"
    return _write_scalar(value, None, in_flow)
