"""Mistakes in Kubernetes manifests."""

import base64
import re
from collections.abc import Iterator

from truegym.envs.config.faults.compose import image_in_capitals
from truegym.envs.config.faults.slips import (
    Family,
    Slip,
    Survey,
    broken_schedule,
    changed,
    misspelt_reference,
    misspelt_word,
    removed,
    schedule_in_words,
    written,
)
from truegym.envs.config.goal import Allowance, Attempt
from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import mapping
from truegym.envs.config.yaml_text.dialects import KUBECTL
from truegym.envs.config.yaml_text.paths import Path, get

_OLD_VERSIONS = {
    "apps/v1": ["extensions/v1beta1", "apps/v1beta2", "v1", "app/v1"],
    "batch/v1": ["batch/v1beta1", "v1"],
    "networking.k8s.io/v1": ["networking.k8s.io/v1beta1", "extensions/v1beta1"],
    "policy/v1": ["policy/v1beta1"],
    "autoscaling/v2": ["autoscaling/v2beta2"],
    "v1": ["core/v1", "apps/v1"],
}


def _owner(file: Survey, path: Path) -> str:
    """The object, or the container, that `path` is in."""
    name = f"the {file.at((path[0], 'kind'))} {file.at((path[0], 'metadata', 'name'))}"
    for at, key in enumerate(path[:-2]):
        if key in ("containers", "initContainers"):
            return f"the container {file.at((*path[: at + 2], 'name'))} of {name}"
    return name


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _memory_in_millibytes(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(\d+)Mi", "memory"):
        yield changed(path, f"{found[1]}m")


def _size_unit(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(\d+)([MG])i", "memory", "storage", "sizeLimit"):
        unit = file.rng.choice(
            [f"{found[2]}B", f"{found[2].lower()}b", f"{found[2]}iB", f"{found[2].lower()}i"]
        )
        yield changed(path, found[1] + unit)


def _cpu_unit(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(\d+)m", "cpu"):
        yield changed(path, found[1] + file.rng.choice(["M", "Mi", "mc", " millicores"]))


def _request_above_limit(file: Survey) -> Iterator[Slip]:
    for path, request in file.under("memory", "cpu"):
        limit = file.at((*path[:-2], "limits", path[-1]))
        if (
            path[-2] == "requests"
            and units.quantity(limit)
            and (found := re.fullmatch(r"(\d+)(\D*)", str(limit)))
        ):
            noun = "memory" if path[-1] == "memory" else "CPU"
            requirement = _sentence(f"{_owner(file, path)} requests {request} of {noun} and may use {limit}")
            yield changed(path, f"{int(found[1]) * 2}{found[2]}", requirement)


def _unquoted(keys: tuple[str, ...], *types: type) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, value in file.shuffled(file.entries):
            if (
                isinstance(value, str)
                and type(KUBECTL(value)) in types
                and (path[-1] in keys or path[-2] in keys)
            ):
                yield written(path, value)

    return family


def _selector(parent: str) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, labels in file.under(parent, of=dict):
            for key, value in labels.items():
                if isinstance(value, str) and path[1:3] == ("spec", "selector"):
                    yield misspelt_word((*path, key), value, file.rng)

    return family


def _missing_selector(file: Survey) -> Iterator[Slip]:
    for path, selector in file.under("selector", of=dict):
        if selector == {"matchLabels": file.at((*path[:-1], "template", "metadata", "labels"))}:
            yield removed(path, _sentence(f"{_owner(file, path)} selects its pods by all of their labels"))


def _port_out_of_range(file: Survey) -> Iterator[Slip]:
    for path, port in file.under("containerPort", "nodePort", of=int):
        verb = "listens on port" if path[-1] == "containerPort" else "has the node port"
        yield changed(
            path,
            port * (1000 if port < 1000 else 100 if port < 6554 else 10),
            _sentence(f"{_owner(file, path)} {verb} {port}"),
        )


def _wrong_target_port(file: Survey) -> Iterator[Slip]:
    for path, port in file.under("targetPort", of=int):
        opened = [number for _, number in file.under("containerPort")]
        if opened == [port]:
            yield changed(path, file.rng.choice([usual for usual in (80, 8000, 8080, 3000) if usual != port]))


def _invalid_name(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"[a-z]+(-[a-z]+)+", "name"):
        if path[1:] == ("metadata", "name") or path[-3:-2] in (("containers",), ("initContainers",)):
            yield changed(path, file.rng.choice([found[0].replace("-", "_"), found[0].title()]))


def _old_api_version(file: Survey) -> Iterator[Slip]:
    for path, version in file.under("apiVersion", of=str):
        if len(path) == 2 and version in _OLD_VERSIONS:
            yield changed(path, file.rng.choice(_OLD_VERSIONS[version]))


def _restart_policy(file: Survey) -> Iterator[Slip]:
    for path, _ in file.matching("Never|OnFailure", "restartPolicy"):
        yield file.rng.choice([changed(path, "Always"), removed(path)])


def _replica_range(file: Survey) -> Iterator[Slip]:
    for path, least in file.under("minReplicas", of=int):
        if type(most := file.at((*path[:-1], "maxReplicas"))) is int:
            requirement = _sentence(f"{_owner(file, path)} keeps between {least} and {most} replicas")
            yield changed(path, most + file.rng.randint(1, 4), requirement)


def _schedule(file: Survey) -> Iterator[Slip]:
    for path, cron in file.under("schedule", of=str):
        if words := schedule_in_words(cron):
            yield changed(
                path, broken_schedule(cron, file.rng), _sentence(f"{_owner(file, path)} runs {words}")
            )


def _missing_image(file: Survey) -> Iterator[Slip]:
    for path, image in file.under("image", of=str):
        if path[-3:-2] in (("containers",), ("initContainers",)):
            yield removed(path, _sentence(f"{_owner(file, path)} runs the image {image}"))


def _missing_path_type(file: Survey) -> Iterator[Slip]:
    for path, _ in file.matching("Prefix", "pathType"):
        route = file.at((*path[:-1], "path"))
        yield removed(path, _sentence(f"{_owner(file, path)} routes {route} and everything below it"))


def _relative_route(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"/(\w.*)", "path"):
        if "backend" in file.at(path[:-1]):
            yield changed(path, found[1])


def _recreate_with_rolling_update(file: Survey) -> Iterator[Slip]:
    for path, _ in file.matching("RollingUpdate", "type"):
        if path[-2] == "strategy" and "rollingUpdate" in file.at(path[:-1]):
            yield changed(
                path, "Recreate", _sentence(f"{_owner(file, path)} replaces its pods a few at a time")
            )


def _secret_not_encoded(file: Survey) -> Iterator[Slip]:
    for path, data in file.under("data"):
        for key, encoded in mapping(data).items() if file.at((*path[:-1], "kind")) == "Secret" else ():
            try:
                plain = base64.b64decode(encoded, validate=True).decode("ascii")
            except (ValueError, TypeError):
                continue
            if plain.isprintable() and not re.fullmatch(r"[A-Za-z0-9+/=]*", plain):
                allowance = _moved_to_string_data(path[:-1], key, plain, is_only_key=len(data) == 1)
                yield Slip((*path, key), changed((*path, key), plain).make, allowances=(allowance,))


def _moved_to_string_data(secret: Path, key: str, plain: str, is_only_key: bool) -> Allowance:
    places = [(*secret, "data", key), (*secret, "stringData"), *[(*secret, "data")] * is_only_key]

    def allows(path: Path, attempt: Attempt) -> bool:
        root = mapping(get(attempt.data, secret))
        is_moved = root.get("stringData") == {key: plain} and key not in mapping(root.get("data"))
        return is_moved and path in places

    return allows


# These erase what the author meant, so the task states it.
STATED: dict[str, Family] = {
    "missing-selector": _missing_selector,
    "request-above-limit": _request_above_limit,
    "port-out-of-range": _port_out_of_range,
    "min-above-max-replicas": _replica_range,
    "invalid-schedule": _schedule,
    "missing-image": _missing_image,
    "missing-path-type": _missing_path_type,
    "recreate-with-rolling-update": _recreate_with_rolling_update,
}
FAMILIES: dict[str, Family] = {
    **STATED,
    "unknown-volume": misspelt_reference("volume"),
    "unknown-port-name": misspelt_reference("port"),
    "unknown-object": misspelt_reference(
        "ConfigMap", "Secret", "Service", "Deployment", "PersistentVolumeClaim"
    ),
    "unknown-data-key": misspelt_reference("ConfigMap key", "Secret key"),
    "selector-misses-template": _selector("matchLabels"),
    "service-selects-nothing": _selector("selector"),
    "memory-in-millibytes": _memory_in_millibytes,
    "size-unit": _size_unit,
    "cpu-unit": _cpu_unit,
    "unquoted-number": _unquoted(("value", "args", "command", "annotations", "labels", "data"), int, float),
    "unquoted-boolean": _unquoted(("value", "annotations", "labels", "data"), bool),
    "wrong-target-port": _wrong_target_port,
    "invalid-name": _invalid_name,
    "old-api-version": _old_api_version,
    "job-restart-policy": _restart_policy,
    "image-in-capitals": image_in_capitals,
    "relative-route": _relative_route,
    "secret-not-encoded": _secret_not_encoded,
}
