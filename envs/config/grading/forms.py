"""The other forms in which each tool accepts a setting. defaults.yaml explains the tables' patterns."""

import base64
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from truegym.core.errors import Refusal
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.kubernetes.manifests import find_manifests, find_named_ports
from truegym.envs.config.kinds.training.arguments import Arguments
from truegym.envs.config.yaml_text.editing import copy_with
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, as_list, find_dicts, get

Rewrite = Callable[[Any, list[Any], Path], Any]
"""From a value, the intended file and the value's path, gives the one form in which it is compared."""
Settings = dict[str, Any]


class Merge(NamedTuple):
    """Keys of one mapping that say the same thing, and how to say it under just one of them."""

    keys: tuple[str, ...]
    apply: Callable[[Settings], Settings]


def has_plain_defaults(kind: Kind, data: list[Any], path: Path) -> bool:
    """False where a setting that is left out comes from another file, or from an unknown program."""
    root = as_dict(get(data, path[:1]))
    if kind.name == "training":
        is_adapter = str(path[-1]).startswith("lora_")
        return "model_name_or_path" in root and ("use_peft" in root or not is_adapter)
    if kind.name == "kubernetes":
        return all(manifest.is_built_in for manifest in find_manifests([root]))
    return not kind.inherits and "extends" not in as_dict(get(data, path[:3]))


def _wrap(key: str) -> Rewrite:
    """A string is short for a mapping with this one key."""
    return lambda value, *_: {key: value} if isinstance(value, str) else value


def _unwrap(key: str, **defaults: Any) -> Rewrite:
    def rewrite(value: Any, *_: object) -> Any:
        is_short = (
            isinstance(value, dict) and key in value and defaults | value == defaults | {key: value[key]}
        )
        return value[key] if is_short else value

    return rewrite


def _sort(value: Any, *_: object) -> Any:
    return sorted(value, key=repr) if isinstance(value, list) else value


def _expand_image(image: Any, *_: object) -> Any:
    if not isinstance(image, str) or "$" in image:
        return image
    name = re.sub(r"^docker\.io/", "", image).removeprefix("library/")
    return name if re.search(r"[:@][^/]*$", name) else f"{name}:latest"


def _clean_path(path: Any, *_: object) -> Any:
    return (
        posixpath.normpath(path) if isinstance(path, str) and path and not re.search("[$:]", path) else path
    )


def _read_hosts(hosts: Any, *_: object) -> Any:
    if isinstance(hosts, dict):
        return sorted(f"{name}={one}" for name, given in hosts.items() for one in as_list(given) or [given])
    if isinstance(hosts, list):
        return sorted(re.sub("[:=]", "=", str(host), count=1) for host in hosts)
    return hosts


def _read_ulimit(limit: Any, *_: object) -> Any:
    return limit if isinstance(limit, dict) else {"soft": limit, "hard": limit}


def _move_into_deploy(service: Settings) -> Settings:
    for key, place in _DEPLOY_PLACES.items():
        if key in service and get(service, place) in (ABSENT, service[key]):
            with suppress(Refusal):
                service = copy_with(copy_with(service, place, service[key]), (key,), ABSENT)
    return service


def _merge_selector(selector: Settings) -> Settings:
    labels, terms = selector.get("matchLabels", {}), selector.get("matchExpressions", [])
    if not (isinstance(labels, dict) and isinstance(terms, list) and (labels or terms)):
        return selector
    terms = terms + [{"key": key, "operator": "In", "values": [value]} for key, value in labels.items()]
    forms = {
        repr(sorted((key, _sort(part)) for key, part in term.items()) if isinstance(term, dict) else term)
        for term in terms
    }
    rest = {key: value for key, value in selector.items() if key != "matchLabels"}
    return rest | {"matchExpressions": sorted(forms)}


def _encode_string_data(secret: Settings) -> Settings:
    plain = secret.get("stringData")
    if not isinstance(plain, dict) or not all(isinstance(text, str) for text in plain.values()):
        return secret
    encoded = {key: base64.b64encode(text.encode(errors="replace")).decode() for key, text in plain.items()}
    rest = {key: value for key, value in secret.items() if key != "stringData"}
    return rest | {"data": as_dict(secret.get("data")) | encoded}


def _join_command(container: Settings) -> Settings:
    """Without a command, the arguments go to the image's own, so they can't be joined."""
    command, arguments = container.get("command"), container.get("args")
    if not (as_list(command) and isinstance(arguments, list)):
        return container
    rest = {key: value for key, value in container.items() if key != "args"}
    return rest | {"command": as_list(command) + arguments}


def _number_container_port(port: Any, data: list[Any], path: Path) -> Any:
    """A probe names a port of its own container, and a service one of the pods that it selects."""
    if not isinstance(port, str):
        return port
    if path[-1] == "targetPort":
        selector = as_dict(get(data, (*path[:-3], "selector"))).items()
        pods = [pod for pod in find_manifests(data) if selector and selector <= pod.pod_labels.items()]
        containers = [container for pod in pods for container in pod.containers]
    else:
        containers = [(path[:-3], as_dict(get(data, path[:-3])))]
    return find_named_ports(containers).get(port, port)


def _number_service_port(port: Any, data: list[Any], path: Path) -> Any:
    name = get(data, (*path[:-1], "name"))
    for service in find_manifests(data):
        if service.kind == "Service" and service.name == name:
            for _, offered in find_dicts(as_dict(service.root.get("spec")), "ports", ()):
                if "name" in offered and port == {"name": offered["name"]}:
                    return {"number": offered.get("port")}
    return port


def _get_pull_policy(data: list[Any], path: Path) -> str:
    image = _expand_image(str(get(data, (*path[:-1], "image"))))
    return "Always" if image.endswith(":latest") else "IfNotPresent"


def _read_filter(patterns: Any, *_: object) -> Any:
    """The order of patterns matters only if one of them excludes."""
    patterns = [patterns] if isinstance(patterns, str) else patterns
    return patterns if any(str(one).startswith("!") for one in as_list(patterns)) else _sort(patterns)


def _get_input_default(data: list[Any], path: Path) -> Any:
    action = str(get(data, (*path[:-2], "uses"))).partition("@")[0]
    return _INPUT_DEFAULTS.get(action, {}).get(str(path[-1]), ABSENT)


def _get_best_metric(data: list[Any], path: Path) -> Any:
    return "loss" if get(data, (*path[:-1], "load_best_model_at_end")) is True else ABSENT


def _get_trainer_default(data: list[Any], path: Path) -> Any:
    """A file with no key of a TRL trainer may still be for one, so only the keys that it has can tell."""
    root = as_dict(get(data, path[:-1]))
    args = Arguments({key: ((*path[:-1], key), value) for key, value in root.items()}, ())
    return ABSENT if args.trainer in ("plain", "other") else args.defaults.get(path[-1], ABSENT)


def _change_text(change: Callable[[str], Any]) -> Rewrite:
    return lambda value, *_: change(value) if isinstance(value, str) else value


_DEPLOY_PLACES: dict[str, Path] = {
    "mem_limit": ("deploy", "resources", "limits", "memory"),
    "mem_reservation": ("deploy", "resources", "reservations", "memory"),
    "cpus": ("deploy", "resources", "limits", "cpus"),
    "pids_limit": ("deploy", "resources", "limits", "pids"),
    "scale": ("deploy", "replicas"),
}
_INPUT_DEFAULTS: dict[str, Settings] = {
    "actions/checkout": {"fetch-depth": 1, "submodules": False, "lfs": False, "persist-credentials": True},
    "actions/upload-artifact": {"name": "artifact", "if-no-files-found": "warn", "overwrite": False},
    "docker/build-push-action": {"push": False, "load": False, "no-cache": False},
}

REWRITES: dict[str, dict[str, Rewrite]] = {
    "compose": {
        "services.*.image": _expand_image,
        "services.*.build": _wrap("context"),
        "build.context secrets.*.file configs.*.file": _clean_path,
        "services.*.secrets.* services.*.configs.*": _unwrap("source"),
        "env_file.*": _unwrap("path", required=True),
        "services.*.extends": _wrap("service"),
        "services.*.extra_hosts": _read_hosts,
        "services.*.configs services.*.links services.*.devices services.*.security_opt": _sort,
        "services.*.dns_search": _change_text(lambda domain: [domain]),
        "services.*.cap_add.* services.*.cap_drop.*": _change_text(lambda name: name.removeprefix("CAP_")),
        "ulimits.*": _read_ulimit,
    },
    "kubernetes": {
        "containers.*.image initContainers.*.image": _expand_image,
        "ports.*.targetPort httpGet.port tcpSocket.port": _number_container_port,
        "backend.service.port defaultBackend.service.port": _number_service_port,
        "spec.imagePullSecrets spec.policyTypes rules.*.resources rules.*.apiGroups": _sort,
    },
    "workflow": {
        "^.concurrency ^.jobs.*.concurrency": _wrap("group"),
        "^.jobs.*.environment": _wrap("name"),
        "^.jobs.*.container ^.jobs.*.services.*": _wrap("image"),
        "^.jobs.*.runs-on": _unwrap("labels"),
        "container.image services.*.image": _expand_image,
        "on.*.branches on.*.tags on.*.paths": _read_filter,
        "on.*.branches-ignore on.*.tags-ignore on.*.paths-ignore": _read_filter,
        "steps.*.run": _change_text(lambda script: script.rstrip("\n")),
        "^.jobs.*.strategy.matrix.* ^.on.schedule": lambda value, data, path: (
            value if path[-1] == "include" else _sort(value)
        ),
    },
    "training": {
        "lora_target_modules lora_modules_to_save": _sort,
        "report_to": lambda value, *_: "none" if value == [] else value,
        "metric_for_best_model": _change_text(lambda metric: metric.removeprefix("eval_")),
        "output_dir logging_dir": _clean_path,
    },
}
MERGES: dict[str, dict[str, tuple[Merge, ...]]] = {
    "compose": {"^.services.*": (Merge(("deploy", *_DEPLOY_PLACES), _move_into_deploy),)},
    "kubernetes": {
        "selector labelSelector podSelector namespaceSelector": (
            Merge(("matchLabels", "matchExpressions"), _merge_selector),
        ),
        "^Secret": (Merge(("data", "stringData"), _encode_string_data),),
        "containers.* initContainers.*": (Merge(("command", "args"), _join_command),),
    },
}
# Defaults that depend on another setting.
COMPUTED_DEFAULTS: dict[str, dict[str, Callable[[list[Any], Path], Any]]] = {
    # Compose ignores `version`.
    "compose": {"^.version": get},
    "kubernetes": {
        "containers.*.imagePullPolicy initContainers.*.imagePullPolicy": _get_pull_policy,
        "ports.*.targetPort": lambda data, path: get(data, (*path[:-1], "port")),
        "containers.*.resources.requests.*": lambda data, path: get(data, (*path[:-2], "limits", path[-1])),
    },
    "workflow": {"steps.*.with.*": _get_input_default},
    "training": {
        "^.metric_for_best_model": _get_best_metric,
        "^.learning_rate ^.logging_steps ^.num_generations": _get_trainer_default,
    },
}
