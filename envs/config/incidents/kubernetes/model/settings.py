"""What a container is given from ConfigMaps and Secrets: its variables and its files."""

import base64
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject, Body
from truegym.envs.config.incidents.kubernetes.model.workloads import Workload

# The data of each ConfigMap and Secret, by kind, namespace and name.
Stores = Mapping[tuple[str, str, str], Mapping[str, str]]

_REFERENCE = re.compile(r"\$\$|\$\(([^)$]*)\)")
# A variable that repeats the one before it doubles in length.
_MAX_EXPANDED = 100_000
_MAX_SETTINGS = 5_000


class Setting(NamedTuple):
    text: str
    # The kind, name and key that it was taken from.
    origin: tuple[str, str, str] | None = None


@dataclass(slots=True)
class Settings:
    # For each container, its variables by name and its files by path.
    values: dict[str, dict[str, Setting]] = field(default_factory=dict)
    # What keeps the pod from starting.
    errors: list[str] = field(default_factory=list)


def read_stores(objects: Iterable[ApiObject]) -> Stores:
    stores = {}
    for one in objects:
        if one.kind == "ConfigMap":
            stores[one.key] = one.body.get("binaryData", {}) | one.body.get("data", {})
        elif one.kind == "Secret":
            encoded = one.body.get("data", {})
            decoded = {key: base64.b64decode(text).decode(errors="replace") for key, text in encoded.items()}
            stores[one.key] = decoded | one.body.get("stringData", {})
    return stores


def read_settings(workload: Workload, stores: Stores) -> Settings:
    reader = _Reader(workload, stores)
    volumes = {volume["name"]: reader.read_volume(volume) for volume in workload.pod.get("volumes", ())}
    for container in workload.containers:
        values = reader.read_variables(container)
        for mount in container.get("volumeMounts", ()):
            files = volumes.get(mount["name"], {})
            if part := mount.get("subPath"):
                files = {"": files[part]} if part in files else {}
            values |= {posixpath.normpath(f"{mount['mountPath']}/{path}"): one for path, one in files.items()}
        reader.settings.values[container["name"]] = values
    return reader.settings


class _Reader:
    def __init__(self, workload: Workload, stores: Stores) -> None:
        self.workload, self.stores, self.settings = workload, stores, Settings()
        self.count = 0

    def take(self, kind: str, reference: Body, keys: list[str] | None, status: str) -> dict[str, Setting]:
        """The given keys of a store, or all of them."""
        name = reference.get("name") or reference.get("secretName", "")
        data = self.stores.get((kind, self.workload.namespace, name))
        if not reference.get("optional"):
            if data is None:
                self.settings.errors.append(f'{status}: {kind.lower()} "{name}" not found')
            elif missing := [key for key in keys or () if key not in data]:
                self.settings.errors.append(f"{status}: couldn't find key {missing[0]} in {kind} {name}")
        data = data or {}
        self.count += len(keys or data)
        if self.count > _MAX_SETTINGS:
            raise self.workload.source.reject(f"more than {_MAX_SETTINGS} settings are too many to simulate")
        return {key: Setting(data[key], (kind, name, key)) for key in keys or data if key in data}

    def read_volume(self, volume: Body) -> dict[str, Setting]:
        for kind, source in (("ConfigMap", volume.get("configMap")), ("Secret", volume.get("secret"))):
            if source is not None:
                paths = {item["path"]: item["key"] for item in source.get("items", ())}
                found = self.take(kind, source, list(paths.values()), "ContainerCreating: FailedMount")
                return {path: found[key] for path, key in paths.items() if key in found} if paths else found
        # Of any other volume, only where it is mounted is known.
        return {"": Setting(f"the volume {volume['name']}")}

    def read_variables(self, container: Body) -> dict[str, Setting]:
        """A later source wins, and `$(NAME)` sees only what comes before it."""
        values: dict[str, Setting] = {}
        status = "CreateContainerConfigError"
        for source in container.get("envFrom", ()):
            if ("configMapRef" in source) == ("secretRef" in source):
                raise self.workload.source.reject("an item of envFrom needs either configMapRef or secretRef")
            kind = "Secret" if "secretRef" in source else "ConfigMap"
            found = self.take(kind, source.get("secretRef") or source.get("configMapRef", {}), None, status)
            values |= {source.get("prefix", "") + key: one for key, one in found.items()}
        for variable in container.get("env", ()):
            name, source = variable["name"], variable.get("valueFrom", {})
            if len(source) > 1:
                raise self.workload.source.reject(f"the variable {name} has more than one source")
            if reference := source.get("configMapKeyRef") or source.get("secretKeyRef"):
                kind = "Secret" if "secretKeyRef" in source else "ConfigMap"
                key = reference["key"]
                if setting := self.take(kind, reference, [key], status).get(key):
                    values[name] = setting
            else:
                values[name] = (
                    Setting(str(source)) if source else self.expand(variable.get("value", ""), values)
                )
        return values

    def expand(self, text: str, values: Mapping[str, Setting]) -> Setting:
        if (whole := _REFERENCE.fullmatch(text)) and whole[1] in values:
            return values[whole[1]]
        length = 0

        def replace(found: re.Match[str]) -> str:
            nonlocal length
            part = "$" if found[1] is None else values[found[1]].text if found[1] in values else found[0]
            length += len(part)
            if length > _MAX_EXPANDED:
                raise self.workload.source.reject("a variable expands too far to simulate")
            return part

        return Setting(_REFERENCE.sub(replace, text))
