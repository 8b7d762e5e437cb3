"""Merge a command's files into one, with variables filled in and `extends` followed."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from truegym.envs.config.incidents.compose.model.budget import Budget
from truegym.envs.config.incidents.compose.model.command import locate
from truegym.envs.config.incidents.compose.model.variables import interpolate
from truegym.envs.config.incidents.incident import Rejected
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.kinds.compose.project import Layer, find_mount_point, read_layers
from truegym.envs.config.yaml_text.editing import copy_with
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, get, show

Tree = dict[str, Any]

_MAX_FILES = 32
_MAX_EXTENDS = 16
# A later file's list takes the place of these. To any other it adds.
_REPLACED = ("command", "entrypoint", "test")


class _Listed(dict[str, Any]):
    """Settings that Compose holds as a list of NAME=value, as it does once it has merged them."""


def _list_names(value: list[Any]) -> list[str]:
    if not all(isinstance(item, str) for item in value):
        raise Rejected("must be a mapping, or a list of strings")
    return value


def _to_settings(value: list[Any]) -> Tree:
    pairs = (item.partition("=") for item in _list_names(value))
    return _Listed((name, text if sign else None) for name, sign, text in pairs)


# The mapping that each short form stands for.
_LONG_FORMS: dict[str, Callable[[list[Any]], Tree]] = {
    "environment": _to_settings,
    "labels": _to_settings,
    "networks": lambda names: dict.fromkeys(_list_names(names)),
    "depends_on": lambda names: {
        n: {"condition": "service_started", "required": True} for n in _list_names(names)
    },
}


class Merger:
    """Merges for one set of variables. `layers` caches each file's documents across such sets."""

    def __init__(
        self,
        project: Project,
        variables: Mapping[str, str],
        layers: dict[str, Sequence[Layer]],
        budget: Budget,
    ) -> None:
        self._project, self._layers, self._budget = project, layers, budget
        # Many services repeat a text, such as the address of a store.
        self._interpolate = cache(partial(interpolate, variables=variables))

    def merge(self, names: Sequence[str]) -> Tree:
        if len(names) > _MAX_FILES:
            raise Rejected(f"the model of Compose does not cover more than {_MAX_FILES} files")
        merged: Tree = {}
        folder = posixpath.dirname(names[0])
        for name in names:
            try:
                for layer in self._read(name):
                    root = self._fill({key: value for key, value in layer.root.items() if key != "services"})
                    if "services" in layer.root:
                        if not isinstance(services := layer.root["services"], dict):
                            raise Rejected("services must be a mapping")
                        root["services"] = {one: self._extend(layer, one, folder, 0) for one in services}
                    merged = _merge(_clear(merged, layer.cleared), root, "")
            except Rejected as rejection:
                raise Rejected(f"{name}: {rejection}") from None
        return merged

    def _read(self, name: str) -> Sequence[Layer]:
        if name not in self._layers:
            document = self._project.documents.get(name)
            if (
                document is None
                or not document.data
                or not all(isinstance(one, dict) for one in document.data)
            ):
                raise Rejected(f"{name} must be a .yaml file that holds a mapping")
            if len(document.data) > _MAX_FILES:
                raise Rejected(f"the model of Compose does not cover more than {_MAX_FILES} documents")
            self._layers[name] = read_layers(document)
        return self._layers[name]

    def _fill(self, value: Any) -> Any:
        if isinstance(value, str):
            filled = self._interpolate(value) if "$" in value else value
            self._budget.spend(value.count("$"), len(filled))
            return filled
        if not isinstance(value, dict | list):
            return value
        self._budget.spend(len(value))
        if isinstance(value, dict):
            return {key: self._fill(item) for key, item in value.items()}
        return [self._fill(item) for item in value]

    def _extend(self, layer: Layer, name: str, folder: str, depth: int) -> Any:
        written = as_dict(layer.root.get("services")).get(name, ABSENT)
        if written is ABSENT or depth > _MAX_EXTENDS:
            raise Rejected(f"cannot extend {name!r:.80}: there is no such service, or it extends itself")
        if not isinstance(written, dict):
            return written
        service = _to_long_forms(name, self._fill(written), folder)
        if (base := service.pop("extends", None)) is None:
            return service
        file, other = (base.get("file"), base.get("service")) if isinstance(base, dict) else (None, base)
        if not isinstance(other, str) or not isinstance(file, str | None):
            raise Rejected(f"services.{name:.80}.extends needs the name of a service")
        cleared = [path[2:] for path in layer.cleared if path[:2] == ("services", name) and path[2:]]
        if file is not None:
            file = locate(self._project.texts, folder, file)
            (layer, *more), folder = self._read(file), posixpath.dirname(file)
            if more:
                raise Rejected("the model of Compose does not cover extending a file of several documents")
        return _merge(_clear(as_dict(self._extend(layer, other, folder, depth + 1)), cleared), service, "")


def _to_long_forms(name: str, service: Tree, folder: str) -> Tree:
    for key, convert in _LONG_FORMS.items():
        if isinstance(service.get(key), list):
            try:
                service[key] = convert(service[key])
            except Rejected as rejection:
                raise Rejected(f"services.{name:.80}.{key} {rejection}") from None
    if isinstance(files := service.get("env_file"), str | list):
        entries = [
            {"path": one} if isinstance(one, str) else one
            for one in ([files] if isinstance(files, str) else files)
        ]
        service["env_file"] = [
            one | {"path": posixpath.normpath(posixpath.join(folder, one["path"]))}
            if isinstance(as_dict(one).get("path"), str)
            else one
            for one in entries
        ]
    return service


def _clear(tree: Tree, paths: Iterable[Path]) -> Tree:
    """Remove what a later file's `!reset` and `!override` name."""
    for path in paths:
        if get(tree, path) is ABSENT:
            continue
        # This differs from its documentation, so an answer that relies on either is not judged.
        if isinstance(get(tree, path[:-1]), _Listed):
            raise Rejected(
                f"Compose ignores a tag on {show(path, []):.120}, since an earlier file merges or lists "
                "those settings; give it a value, or put !override on the whole mapping"
            )
        tree = copy_with(tree, path, ABSENT)
    return tree


def _merge(earlier: Any, later: Any, key: str) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        if key in ("environment", "labels"):
            return _Listed(earlier | later)
        return earlier | {k: _merge(earlier[k], v, k) if k in earlier else v for k, v in later.items()}
    if isinstance(earlier, list) and isinstance(later, list) and key not in _REPLACED:
        # An item that comes again takes the place of the first.
        return list({_identify(key, item): item for item in (*earlier, *later)}.values())
    return earlier if later is None and key not in _REPLACED else later


def _identify(key: str, item: Any) -> str:
    if key == "env_file":
        return repr(as_dict(item).get("path"))
    return (key == "volumes" and find_mount_point(item)) or repr(item)
