"""The bugs that can be injected into a Compose file."""

import re
from collections.abc import Iterator
from functools import partial

from truegym.envs.config.kinds import common_bugs, mutate
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.yaml_text import reshaping
from truegym.envs.config.yaml_text.paths import Path, as_dict, find_names

_PUBLISHED = r"(\d+):(\d+)"
_SIZES = ("memory", "mem_limit", "mem_reservation", "shm_size")
_DURATIONS = ("interval", "timeout", "start_period", "stop_grace_period", "delay")


def _find_published(file: FileIndex) -> Iterator[tuple[Path, str, str, str]]:
    for path, port in file.find_matches(_PUBLISHED, "ports.*"):
        yield path, port[1], port[2], f"{path[2]} publishes its port {port[2]} on the host's port {port[1]}."


def _inject_container_name_for_service(file: FileIndex) -> Iterator[Mutation]:
    for use in file.find_uses("service"):
        container = file.get(0, "services", use.name, "container_name")
        if isinstance(container, str) and container not in use.declared:
            yield Mutation(use.path, partial(reshaping.respell, path=use.path, old=use.name, new=container))


def _inject_undeclared(file: FileIndex) -> Iterator[Mutation]:
    for use in file.find_uses("volume", "network"):
        if use.home and not file.get(*use.home):
            yield mutate.delete(use.home if len(use.declared) > 1 else use.home[:-1])


def _inject_circular_dependency(file: FileIndex) -> Iterator[Mutation]:
    for use in file.shuffle(use for use in file.references if use.path[3] == "depends_on"):
        first = (0, "services", use.name)
        if not find_names(as_dict(file.get(*first)), "depends_on", first):
            requirement = f"{use.name} starts before {use.path[2]}, and waits for nothing itself."
            yield mutate.set_value((*first, "depends_on"), [use.path[2]], requirement)


def _inject_port_out_of_range(file: FileIndex) -> Iterator[Mutation]:
    for path, host, target, requirement in _find_published(file):
        yield mutate.set_value(path, f"{host}{host if len(host) < 4 else '00'}0:{target}", requirement)


def _inject_host_port_taken(file: FileIndex) -> Iterator[Mutation]:
    ports = list(_find_published(file))
    for path, host, target, requirement in ports:
        if taken := next((other[1] for other in ports if other[0][2] != path[2] and other[1] != host), None):
            yield mutate.set_value(path, f"{taken}:{target}", requirement)


def _inject_misspelt_protocol(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r".*\d/(tcp|udp)", "ports.*"):
        yield mutate.misspell(path, found[1], file.rng)


def _inject_missing_image(file: FileIndex) -> Iterator[Mutation]:
    for path, image in file.find_under("image", of=str):
        if len(path) == 4 and "build" not in file.get(*path[:-1]) and len(file.get(*path[:-1])) > 1:
            yield mutate.delete(path, f"{path[2]} runs the image {image}.")


def _inject_duration_without_unit(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"([1-9]\d*)s", *_DURATIONS):
        setting = " ".join(map(str, path[3:])).replace("_", " ")
        yield mutate.set_raw(path, found[1], f"The {setting} of {path[2]} is {found[1]} seconds.")


def _inject_duration_in_words(file: FileIndex) -> Iterator[Mutation]:
    words = {"s": ["sec", " seconds", "secs"], "m": ["min", " minutes"]}
    for path, found in file.find_matches(r"(\d+)([sm])", *_DURATIONS):
        yield mutate.set_value(path, found[1] + file.rng.choice(words[found[2]]))


def _inject_kubernetes_size(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"(?i)(\d+)([mg])b?", *_SIZES):
        yield mutate.set_value(path, f"{found[1]}{found[2].upper()}i")


def _inject_millicores(file: FileIndex) -> Iterator[Mutation]:
    for path, cpus in file.find_under("cpus"):
        if re.fullmatch(r"\d{1,3}(\.\d{1,3})?", str(cpus)):
            yield mutate.set_value(path, f"{round(float(cpus) * 1000)}m")


def _inject_health_test_without_cmd(file: FileIndex) -> Iterator[Mutation]:
    for path, test in file.find_under("test", of=list):
        if test[:1] == ["CMD"] and len(test) > 2:
            yield Mutation(path, mutate.delete((*path, 0)).apply)


def _inject_unclosed_variable(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_strings():
        if re.fullmatch(r"[^${}]*\$\{\w+(:-[\w.]+)?\}", value):
            yield mutate.set_value(path, value[:-1])


STATED_BUGS: dict[str, Injector] = {
    "circular-dependency": _inject_circular_dependency,
    "port-out-of-range": _inject_port_out_of_range,
    "host-port-taken": _inject_host_port_taken,
    "missing-image": _inject_missing_image,
    "duration-without-unit": _inject_duration_without_unit,
}
BUGS: dict[str, Injector] = {
    **common_bugs.KEY_BUGS,
    **common_bugs.PLACEMENT_BUGS,
    "missing-list": common_bugs.inject_missing_list,
    **common_bugs.CHOICE_BUGS,
    **STATED_BUGS,
    "unknown-service": mutate.misspell_reference("service"),
    "unknown-network": mutate.misspell_reference("network"),
    "unknown-volume": mutate.misspell_reference("volume"),
    "unknown-secret": mutate.misspell_reference("secret", "config"),
    "container-name-for-service": _inject_container_name_for_service,
    "undeclared-volume-or-network": _inject_undeclared,
    "port-separator": mutate.reformat("ports.*", _PUBLISHED, "{}->{}", "{};{}", "{}={}", "{} : {}", "{},{}"),
    "port-as-mapping": mutate.reformat("ports.*", _PUBLISHED, "{}: {}", raw=True),
    "unknown-protocol": _inject_misspelt_protocol,
    "image-in-capitals": common_bugs.inject_image_in_capitals,
    "duration-in-words": _inject_duration_in_words,
    "size-in-kubernetes-units": _inject_kubernetes_size,
    "cpus-in-millicores": _inject_millicores,
    "variable-as-mapping": mutate.reformat("environment.*", r"(\w+)=([A-Za-z][\w./-]*)", "{}: {}", raw=True),
    "spaces-around-equals": mutate.reformat("environment.*", r"(\w+)=(\w[\w./-]*)", "{} = {}"),
    "health-test-without-cmd": _inject_health_test_without_cmd,
    "relative-mount": mutate.reformat("volumes.*", r"([^:]+):/(\w[^:]*(?::\w+)?)", "{}:{}"),
    "unknown-mount-mode": mutate.reformat("volumes.*", r"(.+):ro", "{}:readonly", "{}:read-only", "{}:RO"),
    "unclosed-variable": _inject_unclosed_variable,
}
