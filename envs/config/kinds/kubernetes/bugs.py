"""The bugs that can be injected into Kubernetes manifests."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace

from truegym.envs.config.kinds import common_bugs, mutate, units
from truegym.envs.config.kinds.allowances import Allowance, Attempt
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.yaml_text.dialects import KUBECTL
from truegym.envs.config.yaml_text.paths import Path, as_dict, get

_CONTAINER_LISTS = ("containers", "initContainers")
_TEXT_KEYS = ("value", "annotations", "labels", "data")
_OBJECTS = ("ConfigMap", "Secret", "Service", "Deployment", "PersistentVolumeClaim")
_OLD_VERSIONS = {
    "apps/v1": ["extensions/v1beta1", "apps/v1beta2", "v1", "app/v1"],
    "batch/v1": ["batch/v1beta1", "v1"],
    "networking.k8s.io/v1": ["networking.k8s.io/v1beta1", "extensions/v1beta1"],
    "policy/v1": ["policy/v1beta1"],
    "autoscaling/v2": ["autoscaling/v2beta2"],
    "v1": ["core/v1", "apps/v1"],
}


def _state(file: FileIndex, path: Path, predicate: str) -> str:
    """Make a sentence about the object or the container that `path` is in."""
    name = f"{file.get(path[0], 'kind')} {file.get(path[0], 'metadata', 'name')}"
    for at, key in enumerate(path[:-2]):
        if key in _CONTAINER_LISTS:
            return f"The container {file.get(*path[: at + 2], 'name')} of the {name} {predicate}."
    return f"The {name} {predicate}."


def _inject_size_unit(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"(\d+)([MG])i", "memory", "storage", "sizeLimit"):
        upper, lower = found[2], found[2].lower()
        unit = file.rng.choice([f"{upper}B", f"{lower}b", f"{upper}iB", f"{lower}i"])
        yield mutate.set_value(path, found[1] + unit)


def _inject_request_above_limit(file: FileIndex) -> Iterator[Mutation]:
    for path, request in file.find_under("memory", "cpu"):
        limit = file.get(*path[:-2], "limits", path[-1])
        has_limit = path[-2] == "requests" and units.parse_quantity(limit)
        if has_limit and (found := re.fullmatch(r"(\d+)(\D*)", str(limit))):
            noun = "memory" if path[-1] == "memory" else "CPU"
            requirement = _state(file, path, f"requests {request} of {noun} and may use {limit}")
            yield mutate.set_value(path, f"{int(found[1]) * 2}{found[2]}", requirement)


def _remove_quotes(keys: tuple[str, ...], *types: type) -> Injector:
    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, value in file.find_strings():
            if type(KUBECTL(value)) in types and (path[-1] in keys or path[-2] in keys):
                yield mutate.set_raw(path, value)

    return inject


def _misspell_selector(parent: str) -> Injector:
    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, labels in file.find_under(parent, of=dict):
            for key, value in labels.items():
                if isinstance(value, str) and path[1:3] == ("spec", "selector"):
                    yield mutate.misspell((*path, key), value, file.rng)

    return inject


def _inject_missing_selector(file: FileIndex) -> Iterator[Mutation]:
    for path, selector in file.find_under("selector", of=dict):
        if selector == {"matchLabels": file.get(*path[:-1], "template", "metadata", "labels")}:
            yield mutate.delete(path, _state(file, path, "selects its pods by all of their labels"))


def _inject_port_out_of_range(file: FileIndex) -> Iterator[Mutation]:
    for path, port in file.find_under("containerPort", "nodePort", of=int):
        verb = "listens on port" if path[-1] == "containerPort" else "has the node port"
        factor = 1000 if port < 1000 else 100 if port < 6554 else 10
        yield mutate.set_value(path, port * factor, _state(file, path, f"{verb} {port}"))


def _inject_wrong_target_port(file: FileIndex) -> Iterator[Mutation]:
    for path, port in file.find_under("targetPort", of=int):
        if [number for _, number in file.find_under("containerPort")] == [port]:
            yield mutate.set_value(path, file.rng.choice([n for n in (80, 8000, 8080, 3000) if n != port]))


def _inject_invalid_name(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"[a-z]+(-[a-z]+)+", "name"):
        if path[1:] == ("metadata", "name") or path[-3:-2] in (("containers",), ("initContainers",)):
            yield mutate.set_value(path, file.rng.choice([found[0].replace("-", "_"), found[0].title()]))


def _inject_old_api_version(file: FileIndex) -> Iterator[Mutation]:
    for path, version in file.find_under("apiVersion", of=str):
        if len(path) == 2 and version in _OLD_VERSIONS:
            yield mutate.set_value(path, file.rng.choice(_OLD_VERSIONS[version]))


def _inject_restart_policy(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_matches("Never|OnFailure", "restartPolicy"):
        yield file.rng.choice([mutate.set_value(path, "Always"), mutate.delete(path)])


def _inject_replica_range(file: FileIndex) -> Iterator[Mutation]:
    for path, low in file.find_under("minReplicas", of=int):
        if type(high := file.get(*path[:-1], "maxReplicas")) is int:
            requirement = _state(file, path, f"keeps between {low} and {high} replicas")
            yield mutate.set_value(path, high + file.rng.randint(1, 4), requirement)


def _inject_missing_image(file: FileIndex) -> Iterator[Mutation]:
    for path, image in file.find_under("image", of=str):
        if path[-3:-2] in (("containers",), ("initContainers",)):
            yield mutate.delete(path, _state(file, path, f"runs the image {image}"))


def _inject_missing_path_type(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_matches("Prefix", "pathType"):
        route = file.get(*path[:-1], "path")
        yield mutate.delete(path, _state(file, path, f"routes {route} and everything below it"))


def _inject_relative_route(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"/(\w.*)", "path"):
        if "backend" in file.get(*path[:-1]):
            yield mutate.set_value(path, found[1])


def _inject_recreate_with_rolling_update(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_matches("RollingUpdate", "type"):
        if path[-2] == "strategy" and "rollingUpdate" in file.get(*path[:-1]):
            yield mutate.set_value(path, "Recreate", _state(file, path, "replaces its pods a few at a time"))


def _inject_secret_not_encoded(file: FileIndex) -> Iterator[Mutation]:
    for path, data in file.find_under("data"):
        for key, encoded in as_dict(data).items() if file.get(*path[:-1], "kind") == "Secret" else ():
            try:
                plain = base64.b64decode(encoded, validate=True).decode("ascii")
            except (ValueError, TypeError):
                continue
            if plain.isprintable() and not re.fullmatch(r"[A-Za-z0-9+/=]*", plain):
                allowance = _allow_string_data(path[:-1], key, plain, is_only_key=len(data) == 1)
                yield replace(mutate.set_value((*path, key), plain), allowances=(allowance,))


def _allow_string_data(secret: Path, key: str, plain: str, is_only_key: bool) -> Allowance:
    places = [(*secret, "data", key), (*secret, "stringData"), *[(*secret, "data")] * is_only_key]

    def allows(path: Path, attempt: Attempt) -> bool:
        root = as_dict(get(attempt.data, secret))
        is_moved = root.get("stringData") == {key: plain} and key not in as_dict(root.get("data"))
        return is_moved and path in places

    return allows


STATED_BUGS: dict[str, Injector] = {
    "missing-selector": _inject_missing_selector,
    "request-above-limit": _inject_request_above_limit,
    "port-out-of-range": _inject_port_out_of_range,
    "min-above-max-replicas": _inject_replica_range,
    "invalid-schedule": mutate.break_schedule(
        "schedule", lambda file, at, when: _state(file, at, f"runs {when}")
    ),
    "missing-image": _inject_missing_image,
    "missing-path-type": _inject_missing_path_type,
    "recreate-with-rolling-update": _inject_recreate_with_rolling_update,
}
BUGS: dict[str, Injector] = {
    **common_bugs.KEY_BUGS,
    **common_bugs.PLACEMENT_BUGS,
    "missing-list": common_bugs.inject_missing_list,
    **common_bugs.DASH_BUGS,
    **common_bugs.CHOICE_BUGS,
    **common_bugs.make_quote_bugs(),
    **STATED_BUGS,
    "unknown-volume": mutate.misspell_reference("volume"),
    "unknown-port-name": mutate.misspell_reference("port"),
    "unknown-object": mutate.misspell_reference(*_OBJECTS),
    "unknown-data-key": mutate.misspell_reference("ConfigMap key", "Secret key"),
    "selector-misses-template": _misspell_selector("matchLabels"),
    "service-selects-nothing": _misspell_selector("selector"),
    "memory-in-millibytes": mutate.reformat("memory", r"(\d+)Mi", "{}m"),
    "size-unit": _inject_size_unit,
    "cpu-unit": mutate.reformat("cpu", r"(\d+)m", "{}M", "{}Mi", "{}mc", "{} millicores"),
    "unquoted-number": _remove_quotes((*_TEXT_KEYS, "args", "command"), int, float),
    "unquoted-boolean": _remove_quotes(_TEXT_KEYS, bool),
    "wrong-target-port": _inject_wrong_target_port,
    "invalid-name": _inject_invalid_name,
    "old-api-version": _inject_old_api_version,
    "job-restart-policy": _inject_restart_policy,
    "image-in-capitals": common_bugs.inject_image_in_capitals,
    "relative-route": _inject_relative_route,
    "secret-not-encoded": _inject_secret_not_encoded,
}
