"""Mistakes in Compose files."""

import re
from collections.abc import Iterator
from functools import partial

from truegym.envs.config.faults.slips import (
    Family,
    Slip,
    Survey,
    changed,
    misspelt_reference,
    misspelt_word,
    removed,
    respelt,
    written,
)
from truegym.envs.config.rules.findings import mapping, names
from truegym.envs.config.yaml_text.paths import Path

_PUBLISHED = r"(\d+):(\d+)"
_DURATIONS = ("interval", "timeout", "start_period", "stop_grace_period", "delay")


def _published(file: Survey) -> Iterator[tuple[Path, str, str, str]]:
    for path, port in file.matching(_PUBLISHED, "ports.*"):
        yield path, port[1], port[2], f"{path[2]} publishes its port {port[2]} on the host's port {port[1]}."


def _container_name_for_service(file: Survey) -> Iterator[Slip]:
    for use in file.shuffled(use for use in file.references if use.noun == "service"):
        container = file.at((0, "services", use.name, "container_name"))
        if isinstance(container, str) and container not in use.declared:
            yield Slip(use.path, partial(respelt, path=use.path, old=use.name, new=container))


def _undeclared(file: Survey) -> Iterator[Slip]:
    for use in file.shuffled(use for use in file.references if use.noun in ("volume", "network")):
        if use.home and not file.at(use.home):
            yield removed(use.home if len(use.declared) > 1 else use.home[:-1])


def _circular_dependency(file: Survey) -> Iterator[Slip]:
    for use in file.shuffled(use for use in file.references if use.path[3] == "depends_on"):
        first = (0, "services", use.name)
        if not names(mapping(file.at(first)), "depends_on", first):
            requirement = f"{use.name} starts before {use.path[2]}, and waits for nothing itself."
            yield changed((*first, "depends_on"), [use.path[2]], requirement)


def _port_separator(file: Survey) -> Iterator[Slip]:
    for path, host, target, _ in _published(file):
        yield changed(path, host + file.rng.choice(["->", ";", "=", " : ", ","]) + target)


def _port_as_mapping(file: Survey) -> Iterator[Slip]:
    for path, host, target, _ in _published(file):
        yield written(path, f"{host}: {target}")


def _port_out_of_range(file: Survey) -> Iterator[Slip]:
    for path, host, target, requirement in _published(file):
        yield changed(path, f"{host}{host if len(host) < 4 else '00'}0:{target}", requirement)


def _host_port_taken(file: Survey) -> Iterator[Slip]:
    ports = list(_published(file))
    for path, host, target, requirement in ports:
        if taken := next((other[1] for other in ports if other[0][2] != path[2] and other[1] != host), None):
            yield changed(path, f"{taken}:{target}", requirement)


def _misspelt_suffix(pattern: str, key: str) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, found in file.matching(pattern, key):
            yield misspelt_word(path, found[1], file.rng)

    return family


def _missing_image(file: Survey) -> Iterator[Slip]:
    for path, image in file.under("image", of=str):
        if len(path) == 4 and "build" not in file.at(path[:-1]) and len(file.at(path[:-1])) > 1:
            yield removed(path, f"{path[2]} runs the image {image}.")


def _duration_without_unit(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"([1-9]\d*)s", *_DURATIONS):
        setting = " ".join(map(str, path[3:])).replace("_", " ")
        yield written(path, found[1], f"The {setting} of {path[2]} is {found[1]} seconds.")


def _duration_in_words(file: Survey) -> Iterator[Slip]:
    words = {"s": ["sec", " seconds", "secs"], "m": ["min", " minutes"]}
    for path, found in file.matching(r"(\d+)([sm])", *_DURATIONS):
        yield changed(path, found[1] + file.rng.choice(words[found[2]]))


def _kubernetes_size(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(
        r"(?i)(\d+)([mg])b?", "memory", "mem_limit", "mem_reservation", "shm_size"
    ):
        yield changed(path, f"{found[1]}{found[2].upper()}i")


def _millicores(file: Survey) -> Iterator[Slip]:
    for path, cpus in file.under("cpus"):
        if re.fullmatch(r"\d{1,3}(\.\d{1,3})?", str(cpus)):
            yield changed(path, f"{round(float(cpus) * 1000)}m")


def _variable_as_mapping(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(\w+)=([A-Za-z][\w./-]*)", "environment.*"):
        yield written(path, f"{found[1]}: {found[2]}")


def _spaces_around_equals(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(\w+)=(\w[\w./-]*)", "environment.*"):
        yield changed(path, f"{found[1]} = {found[2]}")


def _health_test_without_kind(file: Survey) -> Iterator[Slip]:
    for path, test in file.under("test", of=list):
        if test[:1] == ["CMD"] and len(test) > 2:
            yield Slip(path, removed((*path, 0)).make)


def _relative_mount(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"([^:]+):/(\w[^:]*(?::\w+)?)", "volumes.*"):
        yield changed(path, f"{found[1]}:{found[2]}")


def _mount_mode(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"(.+):ro", "volumes.*"):
        yield changed(path, f"{found[1]}:{file.rng.choice(['readonly', 'read-only', 'RO'])}")


def _unclosed_variable(file: Survey) -> Iterator[Slip]:
    for path, value in file.shuffled(file.entries):
        if isinstance(value, str) and re.fullmatch(r"[^${}]*\$\{\w+(:-[\w.]+)?\}", value):
            yield changed(path, value[:-1])


def image_in_capitals(file: Survey) -> Iterator[Slip]:
    for path, found in file.matching(r"([\w./-]*/)?([a-z][a-z0-9-]+)(:[\w.-]+)?", "image"):
        yield changed(path, f"{found[1] or ''}{found[2].title()}{found[3] or ''}")


# These erase what the author meant, so the task states it.
STATED: dict[str, Family] = {
    "circular-dependency": _circular_dependency,
    "port-out-of-range": _port_out_of_range,
    "host-port-taken": _host_port_taken,
    "missing-image": _missing_image,
    "duration-without-unit": _duration_without_unit,
}
FAMILIES: dict[str, Family] = {
    **STATED,
    "unknown-service": misspelt_reference("service"),
    "unknown-network": misspelt_reference("network"),
    "unknown-volume": misspelt_reference("volume"),
    "unknown-secret": misspelt_reference("secret", "config"),
    "container-name-for-service": _container_name_for_service,
    "undeclared-volume-or-network": _undeclared,
    "port-separator": _port_separator,
    "port-as-mapping": _port_as_mapping,
    "unknown-protocol": _misspelt_suffix(r".*\d/(tcp|udp)", "ports.*"),
    "image-in-capitals": image_in_capitals,
    "duration-in-words": _duration_in_words,
    "size-in-kubernetes-units": _kubernetes_size,
    "cpus-in-millicores": _millicores,
    "variable-as-mapping": _variable_as_mapping,
    "spaces-around-equals": _spaces_around_equals,
    "health-test-without-cmd": _health_test_without_kind,
    "relative-mount": _relative_mount,
    "unknown-mount-mode": _mount_mode,
    "unclosed-variable": _unclosed_variable,
}
